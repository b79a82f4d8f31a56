"""Which edits in Git lie behind a change in what the topology controller makes."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..model import objects, paths
from ..model.path_index import PathIndex
from ..model.paths import Path
from ..model.values import Location, Object, dig, fingerprint, same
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


class Culprits:
    """For the fields that come from one template and its patches. Those that write near a field are preferred."""

    def __init__(self, change: GroupChange, slot: Slot, old: list[Write], new: list[Write]) -> None:
        self._change, self._own = change, list(_of_template_itself(change, slot))
        self._patches = [
            {patch.name: patch for patch in group.templates[slot].patches} for group in (change.old, change.new)
        ]
        old_ones, new_ones = (
            {write._replace(value=fingerprint(write.value)): None for write in one} for one in (old, new)
        )
        differing = [write for write in old_ones | new_ones if (write in old_ones) != (write in new_ones)]
        self._by_place: PathIndex[str] = PathIndex()
        for write in differing:
            self._by_place.add(inside_template(write.location), write.patch)
        self._writes = [*old, *new]
        self._otherwise = [] if self._own else [write.patch for write in differing or new]
        self._edits: dict[str, list[EditedField]] = {}

    def of(self, place: Path) -> list[EditedField]:
        """`place` is as `inside_template` gives it."""
        near = list(self._by_place.overlapping(place))
        edits = [edit for name in dict.fromkeys(near or self._otherwise) for edit in self._of_patch(name)]
        found = edits if near and edits else [*self._own, *edits]
        return list(dict.fromkeys(found)) or [self._change.in_class(("spec", "patches"))]

    def variables_at(self, place: Path) -> list[Object]:
        """The name and the value of each variable that a patch may have put at a place, changed or not."""
        near = {write.patch for write in self._writes if paths.overlap(inside_template(write.location), place)}
        near = near or {write.patch for write in self._writes}  # A conversion may have moved the field.
        found = []
        for by_name, seen in zip(self._patches, (self._change.old_variables, self._change.new_variables), strict=True):
            for location in {location for name in near & by_name.keys() for location in by_name[name].reads()}:
                if location == EVERYTHING:
                    found += [{"name": name, "value": value} for name, value in seen.items()]
                else:
                    read = location if location[0] == "builtin" else location[:1]
                    found.append({"name": read[-1], "value": dig(seen, *read)})
        return found

    def _of_patch(self, name: str) -> list[EditedField]:
        if name not in self._edits:
            old, new = (by_name.get(name) for by_name in self._patches)
            edits = [] if old == new else [self._change.in_class(("spec", "patches", variables.key(name)))]
            if old and new and self._change.old_variables != self._change.new_variables:
                edits += _reading(self._changed_variables, old.reads() & new.reads())
            self._edits[name] = edits
        return self._edits[name]

    @cached_property
    def _changed_variables(self) -> PathIndex[EditedField]:
        return _changed_variables(self._change)


def inside_template(path: Path) -> Path:
    """Only the names of fields, from the place at which a template and its object agree."""
    names = [step for step in path if isinstance(step, str) and step != "-" and not step.isdecimal()]
    return tuple(names[3:] if names[:3] == ["spec", "template", "spec"] else names[1:])


def _of_template_itself(change: GroupChange, slot: Slot) -> Iterator[EditedField]:
    old, new = change.old.templates[slot], change.new.templates[slot]
    if not same(old.template, new.template) or (old.identity != new.identity and not new.template):
        reference = (*change.new.class_path, slot.value or "templateRef")
        yield EditedField(new.identity, ("spec",)) if old.identity == new.identity else change.in_class(reference)


def for_variables(change: GroupChange, reads: set[Location]) -> list[EditedField]:
    """The edits to those variables that are read, and have changed."""
    return _reading(_changed_variables(change), reads)


def _reading(changed: PathIndex[EditedField], reads: set[Location]) -> list[EditedField]:
    named = [edit for location in sorted(reads - {EVERYTHING}, key=str) for edit in changed.overlapping(location)]
    return list(dict.fromkeys(named or (changed.overlapping(EVERYTHING) if EVERYTHING in reads else ())))


def _changed_variables(change: GroupChange) -> PathIndex[EditedField]:
    index: PathIndex[EditedField] = PathIndex()
    if change.old_variables != change.new_variables:
        for location, edit in _variable_sources(change):
            if not same(dig(change.old_variables, *location), dig(change.new_variables, *location)):
                index.add(location, edit)
    return index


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
