"""What Cluster API's webhook refuses in a Cluster, given its class. What needs no class is in the packs."""

from collections.abc import Iterator

from ..model.values import ABSENT, Object, dig, list_at, map_at
from . import generated, groups, sections
from .blueprint import Blueprint
from .groups import Group
from .sections import AUTOSCALER_BOUNDS, TOPOLOGY, WORKERS, Section, Slot
from .variables import Fault


def misfits(cluster: Object, blueprint: Blueprint) -> Iterator[Fault]:
    """What the class's own webhook also checks, for each Cluster that uses it."""
    found = groups.of(cluster, blueprint)
    offered = list_at(blueprint.obj, "spec", "kubernetesVersions")
    if offered and found[Section.INFRASTRUCTURE, ""].version not in offered:
        yield Fault((*TOPOLOGY, "version"), "is not among the class's kubernetesVersions")
    for group in found.values():
        yield from _group_misfits(group, blueprint)


def _group_misfits(group: Group, blueprint: Blueprint) -> Iterator[Fault]:
    if (group.section, group.worker_class) not in blueprint.parts:
        yield Fault((*group.path, "class"), f"names the worker class {group.worker_class}, which the class lacks")
    if dig(group.entry, "healthCheck", "enabled") is True and not generated.health_check(group):
        yield Fault((*group.path, "healthCheck"), "is enabled, and neither the Cluster nor the class defines one")
    has_no_machines = group.section is Section.CONTROL_PLANE and Slot.MACHINES not in group.moulds
    if has_no_machines and generated.defined_health_check(group.entry):
        yield Fault((*group.path, "healthCheck"), "needs a class whose control plane has machines")
    is_autoscaled = not map_at(group.metadata, "annotations").keys().isdisjoint(AUTOSCALER_BOUNDS)
    if group.section is Section.DEPLOYMENTS and is_autoscaled and dig(group.entry, "replicas") is not ABSENT:
        yield Fault((*group.path, "replicas"), "cannot be set on a group with the autoscaler's annotations")


def repeated_names(cluster: Object) -> Iterator[Fault]:
    for path in ((*TOPOLOGY, "workers", section.value) for section in WORKERS):
        if len(sections.named(list_at(cluster, *path))) < len(list_at(cluster, *path)):
            yield Fault(path, "holds a name twice")
