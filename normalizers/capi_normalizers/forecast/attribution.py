"""Which edits in Git lie behind a change in what the topology controller makes."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model import objects
from ..model.paths import Path, overlap
from ..model.values import Location, Object, dig, same
from ..topology import variables
from ..topology.desired_state import GroupTopology
from ..topology.patches import EVERYTHING, Write
from ..topology.sections import TOPOLOGY, Slot
from .groups import EditedField


class GroupChange(NamedTuple):
    """One group before and after, each with the variables that its patches see."""

    old: GroupTopology
    new: GroupTopology
    old_variables: Object
    new_variables: Object

    def in_cluster(self, *path: str) -> EditedField:
        return EditedField(objects.identify(self.new.cluster), path)

    def in_entry(self, *path: str) -> EditedField:
        return EditedField(objects.identify(self.new.cluster), (*self.new.path, *path))

    def in_class(self, path: Path) -> EditedField:
        """A place in the class, unless the edit was to choose another class."""
        old, new = self.old.blueprint, self.new.blueprint
        if self.old.worker_class != self.new.worker_class:
            return self.in_entry("class")
        if not old or not new or old.identity != new.identity:
            return self.in_cluster(*TOPOLOGY, "classRef")
        return EditedField(new.identity, path)


def for_setting(change: GroupChange, field: Path) -> EditedField:
    """For a field of a MachineDeployment, a MachinePool or a control plane that no patch can set."""
    old, new = change.old, change.new
    names = [step for step in reversed(field) if isinstance(step, str)]
    for name in (name for name in names if not same(dig(old.entry, name), dig(new.entry, name))):
        return change.in_entry(name)
    changed = (name for name in names if not same(dig(old.defaults, name), dig(new.defaults, name)))
    return change.in_class((*new.class_path, *list(changed)[:1]))


def for_template(
    change: GroupChange, slot: Slot, writes: tuple[list[Write], list[Write]], field: Path
) -> list[EditedField]:
    """For a field that comes from a template and its patches. Those that write near the field are preferred."""
    differing = [write for side, other in (writes, writes[::-1]) for write in side if write not in other]
    near = [write for write in differing if overlap(_inside_template(write.location), _inside_template(field))]
    own = list(_of_template_itself(change, slot))
    culprits = dict.fromkeys(write.patch for write in near or ([] if own else differing or writes[1]))
    edits = [edit for name in culprits for edit in _of_patch(change, slot, name)]
    return list(dict.fromkeys([*([] if near and edits else own), *edits])) or [change.in_class(("spec", "patches"))]


def _inside_template(path: Path) -> Path:
    """Only the names of fields, from the place at which a template and its object agree."""
    names = [step for step in path if isinstance(step, str) and step != "-" and not step.isdecimal()]
    return tuple(names[3:] if names[:3] == ["spec", "template", "spec"] else names[1:])


def _of_template_itself(change: GroupChange, slot: Slot) -> Iterator[EditedField]:
    old, new = change.old.templates[slot], change.new.templates[slot]
    if not same(old.template, new.template) or (old.identity != new.identity and not new.template):
        reference = (*change.new.class_path, slot.value or "templateRef")
        yield EditedField(new.identity, ("spec",)) if old.identity == new.identity else change.in_class(reference)


def _of_patch(change: GroupChange, slot: Slot, name: str) -> Iterator[EditedField]:
    old, new = (
        next((patch for patch in group.templates[slot].patches if patch.name == name), None)
        for group in (change.old, change.new)
    )
    if old != new:
        yield change.in_class(("spec", "patches", variables.key(name)))
    if old and new and change.old_variables != change.new_variables:
        yield from for_variables(change, old.reads() & new.reads())


def for_variables(change: GroupChange, reads: set[Location]) -> list[EditedField]:
    """The edits to those variables that are read, and have changed."""
    changed = [
        (location, edit)
        for location, edit in _variable_sources(change)
        if not same(dig(change.old_variables, *location), dig(change.new_variables, *location))
    ]
    named = [edit for location, edit in changed if any(overlap(location, one) for one in reads - {EVERYTHING})]
    return list(dict.fromkeys(named or ([edit for _, edit in changed] if EVERYTHING in reads else [])))


def _variable_sources(change: GroupChange) -> Iterator[tuple[Location, EditedField]]:
    old, new = change.old, change.new
    overridden = {name for group in (old, new) for name in variables.values(group.entry, "variables", "overrides")}
    for name in sorted((change.old_variables.keys() | change.new_variables.keys()) - {"builtin"}):
        holder = (*new.path, "variables", "overrides") if name in overridden else variables.VARIABLES
        yield (name,), EditedField(objects.identify(new.cluster), (*holder, variables.key(name)))
        if new.blueprint and old.blueprint and _definition(old, name) != _definition(new, name):
            yield (name,), change.in_class(("spec", "variables", variables.key(name)))
    cluster, own = ("builtin", "cluster"), ("builtin", new.section.singular)
    yield from (
        ((*cluster, "metadata", part), change.in_cluster("metadata", part)) for part in ("labels", "annotations")
    )
    yield (*cluster, "network"), change.in_cluster("spec", "clusterNetwork")
    for version in ((*cluster, "topology", "version"), (*own, "version")):
        yield version, change.in_cluster(*TOPOLOGY, "version")
    for name in ("class", "classNamespace", "classRef"):
        yield (*cluster, "topology", name), change.in_cluster(*TOPOLOGY, "classRef")
    yield from (((*own, name), for_setting(change, (name,))) for name in ("replicas", "metadata", "class"))


def _definition(group: GroupTopology, name: str) -> variables.Definition | None:
    return group.blueprint.definitions.by_name.get(name) if group.blueprint else None
