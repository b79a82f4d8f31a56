"""What Cluster API's webhooks refuse in a Cluster and in a ClusterClass, each in the light of the other.

This restates cluster.go and clusterclass.go in cluster-api core/webhooks/admission, and
internal/topology/check/compatibility.go. What needs no class is in the packs.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from ..model import objects
from ..model.objects import Identity
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at
from ..topology import desired_state, sections, variables
from ..topology.blueprint import Blueprint, ClusterScope
from ..topology.desired_state import GroupTopology
from ..topology.sections import SLOTS, TOPOLOGY, WORKERS, Section, Slot
from ..topology.variables import Definitions
from . import Refusal, by_schema, in_class

_NO_VERSION_CHECK = f"unsafe.topology.{objects.CORE_GROUP}/disable-update-version-check"
_CHECKED: WeakKeyDictionary[Definitions, dict[tuple[str, str], list[Refusal]]] = WeakKeyDictionary()


def of_class(
    before: Blueprint | None, after: Blueprint | None, users: Iterable[tuple[Identity, Object]]
) -> Iterator[Refusal]:
    """`users` are the Clusters that name the class when it is applied, at v1beta2. Few changes need them."""
    if not after:
        for user, _ in islice(users, 1):
            yield Refusal((), f"it cannot be deleted while {user} uses it")
        return
    known = set(in_class.refusals(before, before)) if before else set()
    yield from (refusal for refusal in in_class.refusals(after, before) if refusal not in known)
    if not before:
        return
    yield from _incompatibilities(before, after)
    if before.parts == after.parts and not list_at(after.obj, "spec", "kubernetesVersions"):
        return
    for user, cluster in users:
        for misfit in _misfits(cluster, after):
            if misfit not in _misfits(cluster, before):
                yield Refusal((), f"{user} uses it, and its {misfit}")


def of_cluster(
    before: ClusterScope | None, after: ClusterScope, live: Object | None, with_variables: bool = True
) -> Iterator[Refusal]:
    """`live` is the Cluster with its status."""
    yield from _repeated_names(after.cluster)
    yield from _bad_metadata(after.cluster, before.cluster if before else {})
    if before and desired_state.version_of(before.cluster) != desired_state.version_of(after.cluster):
        is_behind = any(desired_state.is_behind(live, one) for one in (Section.CONTROL_PLANE, Section.DEPLOYMENTS))
        if is_behind and _NO_VERSION_CHECK not in objects.annotations(after.cluster):
            yield Refusal((*TOPOLOGY, "version"), "cannot change before every machine has the present one")
    if not after.blueprint:
        return
    yield from _misfits(after.cluster, after.blueprint)
    if with_variables:
        yield from of_variables(after.cluster, after.blueprint.definitions, before.cluster if before else None)
    if before and before.blueprint and before.blueprint.identity != after.blueprint.identity:
        for misfit in _incompatibilities(before.blueprint, after.blueprint):
            yield Refusal((*TOPOLOGY, "classRef"), f"names a class that does not fit the old one: {misfit}")


def of_variables(cluster: Object, definitions: Definitions, before: Object | None = None) -> Iterator[Refusal]:
    """`cluster` has its defaults. `before` is for variables that may not change."""
    earlier = variables.lists_of(before) if before else {}
    for path, listed in variables.lists_of(cluster).items():
        stated, formerly = sections.named(listed), sections.named(earlier.get(path, []))
        if len(stated) < len(listed):
            yield Refusal(path, "holds a name twice")
        for name, entry in stated.items():
            place = (*path, variables.key(name))
            if name in definitions.by_name:
                for misfit in _value_misfits(definitions, name, entry.get("value"), dig(formerly, name, "value")):
                    yield misfit.beneath((*place, "value"))
            elif definitions.is_whole:
                yield Refusal(place, "is not defined in the class")
    stated = sections.named(list_at(cluster, *TOPOLOGY, "variables"))
    for name, definition in definitions.by_name.items():
        if definition.is_required and name not in stated:
            yield Refusal((*variables.VARIABLES, variables.key(name)), "is required by the class")


def _value_misfits(definitions: Definitions, name: str, value: Json, before: Json) -> list[Refusal]:
    """A fleet shares most of its values, so each is checked once."""
    checked = _CHECKED.setdefault(definitions, {})
    if (case := (name, repr((value, before)))) not in checked:
        checked[case] = list(by_schema.of_variable(value, definitions.facts(name), before))
    return checked[case]


def _incompatibilities(before: Blueprint, after: Blueprint) -> Iterator[Refusal]:
    """Only a bootstrap template may change its kind, be it in one class or from one class to another."""
    for (section, name), entry in after.parts.items():
        for slot in (slot for slot in SLOTS[section] if slot is not Slot.BOOTSTRAP and (section, name) in before.parts):
            old, new = (
                objects.group_kind(sections.reference(one, slot)) for one in (before.parts[section, name], entry)
            )
            if old != new:
                path = (*sections.class_path(section, name), *filter(None, [slot.value]))
                yield Refusal(path, f"cannot change its template's kind from {old[1] or 'none'} to {new[1] or 'none'}")


def _misfits(cluster: Object, blueprint: Blueprint) -> Iterator[Refusal]:
    """What the class's own webhook also checks, for each Cluster that uses it."""
    found = desired_state.groups_of(cluster, blueprint)
    offered = list_at(blueprint.obj, "spec", "kubernetesVersions")
    if offered and found[Section.INFRASTRUCTURE, ""].version not in offered:
        yield Refusal((*TOPOLOGY, "version"), "is not among the class's kubernetesVersions")
    for group in found.values():
        yield from _group_misfits(group, blueprint)


def _group_misfits(group: GroupTopology, blueprint: Blueprint) -> Iterator[Refusal]:
    if (group.section, group.worker_class) not in blueprint.parts:
        yield Refusal((*group.path, "class"), f"names the worker class {group.worker_class}, which the class lacks")
    if dig(group.entry, "healthCheck", "enabled") is True and not desired_state.health_check(group):
        yield Refusal((*group.path, "healthCheck"), "is enabled, and neither the Cluster nor the class defines one")
    has_no_machines = group.section is Section.CONTROL_PLANE and Slot.MACHINES not in group.templates
    if has_no_machines and desired_state.defined_health_check(group.entry):
        yield Refusal((*group.path, "healthCheck"), "needs a class whose control plane has machines")
    is_autoscaled = not map_at(group.metadata, "annotations").keys().isdisjoint(objects.AUTOSCALER_BOUNDS)
    if group.section is Section.DEPLOYMENTS and is_autoscaled and dig(group.entry, "replicas") is not ABSENT:
        yield Refusal((*group.path, "replicas"), "cannot be set on a group with the autoscaler's annotations")


def _repeated_names(cluster: Object) -> Iterator[Refusal]:
    for path in ((*TOPOLOGY, "workers", section.value) for section in WORKERS):
        if len(sections.named(list_at(cluster, *path))) < len(list_at(cluster, *path)):
            yield Refusal(path, "holds a name twice")


def _bad_metadata(cluster: Object, before: Object) -> Iterator[Refusal]:
    earlier = desired_state.groups_of(before, None)
    for key, group in desired_state.groups_of(cluster, None).items():
        for refusal in by_schema.of_labels(group.entry, earlier[key].entry if key in earlier else ABSENT):
            yield refusal.beneath(group.path)
