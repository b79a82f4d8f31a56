"""What Cluster API's webhooks turn down in Clusters and ClusterClasses, each in the light of the other."""

from collections.abc import Container, Iterator

from ..clusterapi import cluster_class
from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.values import list_at, text_at
from ..rules import rule as engine_rules
from ..topology import class_faults, cluster_faults, sections, variables
from ..topology.sections import TOPOLOGY, Section
from ..topology.variables import Fault
from . import classed
from .refusals import Objection
from .topologies import Topologies, Topology
from .worlds import Worlds

_NO_VERSION_CHECK = f"unsafe.topology.{objects.CORE_GROUP}/disable-update-version-check"


def next_round(worlds: Worlds, topologies: Topologies, settled: Container[Identity]) -> dict[Identity, list[Objection]]:
    """The changes that are turned down, given those that already are.

    A host tries again until nothing more goes through, so each object meets the others as they will be.
    """
    for kind, find_faults in ((CLUSTER_CLASS, _of_class), (CLUSTER, _of_cluster)):
        changed = [one for one in worlds.changed if one.group_kind == kind and one not in settled]
        judged = [one for one in changed if not worlds.changed[one].basis.is_prediction]
        if found := {one: faults for one in judged if (faults := list(find_faults(one, worlds, topologies)))}:
            return {
                identity: [Objection(fault.path, str(fault).strip(), engine_rules.BY_CLASS) for fault in faults]
                for identity, faults in found.items()
            }
    return {}


def _of_class(identity: Identity, worlds: Worlds, topologies: Topologies) -> Iterator[Fault]:
    before, after = topologies.class_before(identity), topologies.class_after(identity)
    reached = cluster_class.clusters_reached(worlds.knowledge.context, identity)
    stated = ((one, worlds.after(one)) for one in reached)
    users = {one: obj for one, obj in stated if obj and cluster_class.class_identity(obj) == identity}
    if not after:
        yield from (Fault((), f"it cannot be deleted while {user} uses it") for user in list(users)[:1])
        return
    known = set(class_faults.faults(before, before)) if before else set()
    yield from (fault for fault in class_faults.faults(after, before) if fault not in known)
    if not before:
        return
    yield from class_faults.incompatibilities(before, after)
    if before.parts == after.parts and not list_at(after.obj, "spec", "kubernetesVersions"):
        return
    for user, obj in users.items():
        cluster = worlds.in_version(obj, sections.VERSION)
        if faults := list(cluster_faults.misfits(cluster, after)):
            known = set(cluster_faults.misfits(cluster, before))
            yield from (Fault((), f"{user} uses it, and its {fault}") for fault in faults if fault not in known)


def _of_cluster(identity: Identity, worlds: Worlds, topologies: Topologies) -> Iterator[Fault]:
    before, after = topologies.before(identity), topologies.after(identity)
    if not after:
        return
    yield from cluster_faults.repeated_names(after.cluster)
    if before and _version(before) != _version(after) and _is_still_upgrading(identity, worlds):
        yield Fault((*TOPOLOGY, "version"), "cannot change before every machine has the present one")
    if not after.blueprint:
        return
    yield from cluster_faults.misfits(after.cluster, after.blueprint)
    yield from variables.faults(after.cluster, after.blueprint.definitions, before.cluster if before else None)
    if before and before.blueprint and before.blueprint.identity != after.blueprint.identity:
        for fault in class_faults.incompatibilities(before.blueprint, after.blueprint):
            yield Fault((*TOPOLOGY, "classRef"), f"names a class that does not fit the old one: {fault}")


def _version(topology: Topology) -> str:
    return text_at(topology.cluster, *TOPOLOGY, "version").removeprefix("v")


def _is_still_upgrading(identity: Identity, worlds: Worlds) -> bool:
    is_unchecked = objects.annotations(worlds.after(identity) or {}).keys() & {_NO_VERSION_CHECK}
    sides = (Section.CONTROL_PLANE, Section.DEPLOYMENTS)
    return not is_unchecked and any(classed.is_behind(worlds.before(identity), side) for side in sides)
