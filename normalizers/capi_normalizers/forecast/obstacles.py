"""What stops the topology controller before it makes any group of a Cluster, and what could not be checked of that."""

from collections.abc import Iterator

from ..clusterapi import cluster_class
from ..model import units
from ..model.errors import RefusedWrite, Stall, Unknowable
from ..model.objects import Identity
from ..model.values import list_at, text_at
from ..refusals import Refusal, by_class
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from ..topology import desired_state
from ..topology.blueprint import Blueprint, ClusterScope
from ..topology.desired_state import GroupTopology
from ..topology.sections import TOPOLOGY, WORKERS, Section
from .states import States

_VERSION = (*TOPOLOGY, "version")


def of(before: ClusterScope | None, after: ClusterScope, states: States) -> Iterator[Refusal]:
    """One that is certain is a stall."""
    if not after.blueprint:
        if lost := lost_class(None, after, states):
            yield lost
        elif not before or desired_state.groups_of(*after).keys() - desired_state.groups_of(*before).keys():
            yield _not_checked("what it adds was not checked against its class, which is not among the inputs")
        elif (used := cluster_class.class_identity(after.cluster)) != cluster_class.class_identity(before.cluster):
            yield _not_checked(f"{used} is not among the inputs; if no such class exists, the Cluster is refused")
        return
    yield from _unreadable_templates(before.blueprint if before else None, after.blueprint, states)
    yield from _names_in_common(before, after)
    if before and before.blueprint:
        yield from _invalid_variables(before, after)
        yield from _impossible_upgrade(before, after)


def lost_class(before: ClusterScope | None, after: ClusterScope, states: States) -> Refusal | None:
    """The webhook refuses an edit to a Cluster whose class does not exist. A new one is admitted, and stalls.

    Inputs that held a Cluster's class `before` are taken to hold its next one too, if that exists.
    """
    if after.blueprint:
        return None
    used, path = cluster_class.class_identity(after.cluster), (*TOPOLOGY, "classRef")
    if used in states.changed:
        return Refusal(path, f"names {used}, which is {_fate(used, states)}")
    if before and before.blueprint:
        return Refusal(path, f"names {used}, which exists nowhere in the inputs", engine_rules.NO_SUCH_CLASS)
    return None


def _fate(absent: Identity, states: States) -> str:
    return "refused" if absent in states.refusals else "removed"


def is_never_reconciled(old: Blueprint | None, new: Blueprint | None, states: States) -> bool:
    """Whether an edited class cannot be reconciled. The webhook then checks no variable of its Clusters."""
    if not new or not states.is_changed(new.identity):
        return False
    return any(refusal.is_certain for refusal in _unreadable_templates(old, new, states))


def _not_checked(words: str) -> Refusal:
    return Refusal((), words, effect=EffectName.UNKNOWN)


def _unreadable_templates(old: Blueprint | None, new: Blueprint, states: States) -> Iterator[Refusal]:
    """The controller reads every template of a class, even of a worker class that no group uses.

    Inputs that held all of them before the change are taken to hold all that exist.
    """
    if new.identity in states.changed:
        yield from _unserved_templates(old, new, states)
    for template in new.missing_templates:
        if template in states.changed:
            yield Refusal((), f"its class refers to {template}, which is {_fate(template, states)}")
        elif old and not old.missing_templates and new.identity in states.changed:
            yield Refusal((), f"its class refers to {template}, which exists nowhere in the inputs")
        elif not old or template not in old.missing_templates:
            yield _not_checked(f"{template} is not among the inputs; if no such template exists, each Cluster stalls")


def _unserved_templates(old: Blueprint | None, new: Blueprint, states: States) -> Iterator[Refusal]:
    for kind, version in sorted(new.template_versions - (old.template_versions if old else set())):
        for refusal in states.validation.of_kind(kind, version):
            yield refusal._replace(path=(), complaint=f"its class refers to a {kind[1]} whose {refusal}")


def _names_in_common(before: ClusterScope | None, after: ClusterScope) -> Iterator[Refusal]:
    """A naming template need not tell groups apart. A group that exists keeps the name that it has."""
    assert after.blueprint
    if not any(text_at(entry, "naming", "template") for entry in after.blueprint.parts.values()):
        return
    groups, earlier = desired_state.groups_of(*after), desired_state.groups_of(*before) if before else {}
    taken = {_fixed_name(earlier[key]) for key in earlier.keys() & groups.keys()}
    for group in (group for key, group in groups.items() if key not in earlier):
        if (name := _fixed_name(group)) and name in taken:
            yield Refusal(group.path, "gets the name of another group from its class's naming template")
        taken.add(name)


def _fixed_name(group: GroupTopology) -> tuple[Section, str] | None:
    template = text_at(group.defaults, "naming", "template")
    if group.section not in WORKERS or not template or "random" in template:
        return None
    from ..validation import naming

    try:
        own = {group.section.singular: {"topologyName": group.name}}
        return group.section, naming.name(template, text_at(group.cluster, "metadata", "name"), own)
    except (Stall, Unknowable):
        return None


def _invalid_variables(before: ClusterScope, after: ClusterScope) -> list[Refusal]:
    """A class may change its schemas whatever its Clusters hold. Their controller then checks them again."""
    assert before.blueprint and after.blueprint
    old, new = before.blueprint.definitions, after.blueprint.definitions
    if old.by_name == new.by_name or not (found := list(by_class.of_variables(after.cluster, new))):
        return []
    known = set(by_class.of_variables(before.cluster, old))
    return [refusal for refusal in found if refusal not in known]


def _impossible_upgrade(before: ClusterScope, after: ClusterScope) -> Iterator[Refusal]:
    """The controller is stricter than the webhook (cluster-api exp/topology/desiredstate/upgrade_plan.go)."""
    assert after.blueprint
    old, new = desired_state.version_of(before.cluster), desired_state.version_of(after.cluster)
    if old == new or desired_state.upgrade_hook(before.cluster):  # Behind a hook, the machines may have any version.
        return
    current, target = units.whole_version(old), units.whole_version(new)
    if not current or not target:
        return
    spec = after.blueprint.obj["spec"]
    has_steps = list_at(spec, "kubernetesVersions") or text_at(
        spec, "upgrade", "external", "generateUpgradePlanExtension"
    )
    if target < current or (target == current and _is_earlier_build(target.build, current.build)):
        yield Refusal(_VERSION, f"goes from {old} to {new}, which the controller takes for a downgrade")
    elif target.minor > current.minor + 1 and not has_steps:
        yield Refusal(_VERSION, "skips a minor version, and the class plans no steps in between")


def of_workers(old: GroupTopology, new: GroupTopology) -> Iterator[RefusedWrite]:
    """Once the control plane has the new build, upgrade_plan.go no longer knows which of the two came first."""
    if new.section not in WORKERS or old.version == new.version or desired_state.upgrade_hook(new.cluster):
        return
    current, target = units.whole_version(old.version), units.whole_version(new.version)
    if current and target and target == current and _is_earlier_build(target.build, current.build) is None:
        yield RefusedWrite(
            f"{old.version} and {new.version} differ only in a build that has no order, "
            "so Cluster API v1.14.0 fails once the control plane is upgraded"
        )


def _is_earlier_build(one: str | None, other: str | None) -> bool | None:
    """None for two words that differ, either of which may be the later (cluster-api util/version/version.go)."""
    ours, theirs = (build.split(".") if build else [] for build in (one, other))
    for our, their in zip(ours, theirs, strict=False):
        if our == their:
            continue
        if our.isdecimal() and their.isdecimal():
            return int(our) < int(their)
        return our.isdecimal() if our.isdecimal() or their.isdecimal() else None
    return len(ours) < len(theirs)
