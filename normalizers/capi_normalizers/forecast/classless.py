"""The groups that Git holds as objects of their own: control planes, MachineDeployments and MachinePools."""

from collections.abc import Iterator

from ..clusterapi import contracts, references
from ..clusterapi.contracts import Contract
from ..drift.compare import Compared
from ..model import objects
from ..model.objects import CLUSTER, MACHINE_DEPLOYMENT, MACHINE_POOL, Context, Identity
from ..model.values import ABSENT, Object, dig, text_at
from ..results import Status
from ..rules.rule import REFUSALS, EffectName
from ..topology.sections import CONTROL_PLANE_GROUP, OWNED
from . import reasons
from .reasons import Edit, Outlook, Reason
from .worlds import Worlds

_Holders = dict[Identity, list[Identity]]


def outlooks(worlds: Worlds, recreated: set[Identity]) -> Iterator[Outlook]:
    found: dict[Identity, list[Reason]] = {}
    for identity, one in worlds.changed.items():
        if worlds.is_changed(identity):
            for group, reason in _reasons(one, worlds, identity in recreated):
                found.setdefault(group, []).append(reason)
    for identity, why in found.items():
        yield _outlook(identity, why, worlds)


def _holders(context: Context) -> _Holders:
    """The Clusters of each control plane, and the MachinePools of each object that a pool is made of."""
    found: _Holders = {}
    for side in (context.desired, context.live):
        for identity, obj in (side.all(CLUSTER) | side.all(MACHINE_POOL)).items():
            for location, target, _ in references.of(obj):
                if identity.group_kind == MACHINE_POOL or location == ("spec", "controlPlaneRef"):
                    found.setdefault(target, []).append(identity)
    return found


def _members(context: Context) -> _Holders:
    """The groups of each Cluster that exist, but for those that a topology made."""
    found: _Holders = {}
    for identity, obj in (context.live.all(MACHINE_DEPLOYMENT) | context.live.all(MACHINE_POOL)).items():
        if OWNED not in objects.labels(obj):
            found.setdefault(_cluster_named(identity, text_at(obj, "spec", "clusterName")), []).append(identity)
    for identity, cluster in context.live.all(CLUSTER).items():
        if dig(cluster, *("spec", "topology")) is ABSENT:
            planes = (one.target for one in references.of(cluster) if one.location == ("spec", "controlPlaneRef"))
            found.setdefault(identity, []).extend(planes)
    return found


def _cluster_named(beside: Identity, name: str) -> Identity:
    return Identity(*CLUSTER, beside.namespace, name)


def is_group(identity: Identity, context: Context) -> bool:
    is_workers = identity.group_kind in (MACHINE_DEPLOYMENT, MACHINE_POOL)
    return is_workers or Contract.CONTROL_PLANE in contracts.met_by(identity.group_kind, context)


def _reasons(one: Compared, worlds: Worlds, is_recreated: bool) -> Iterator[tuple[Identity, Reason]]:
    identity, status, context = one.result.identity, one.result.status, worlds.knowledge.context
    is_gone = is_recreated or status is Status.EXTRA
    gone = Reason(EffectName.DELETE, Edit(identity), "Flux deletes and recreates it" if is_recreated else "removed")
    if identity.group_kind == CLUSTER:
        yield from ((member, gone) for member in (context.index(_members).get(identity, ()) if is_gone else ()))
    elif not is_group(identity, context):
        pools = context.index(_holders).get(identity, ()) if _is_part_of_a_pool(identity, context) else ()
        yield from ((pool, reason) for pool in dict.fromkeys(pools) for reason in _of_findings(one, worlds))
    elif is_gone:
        yield identity, gone
    elif status is Status.MISSING:
        yield identity, Reason(EffectName.CREATE, Edit(identity), "added")
    else:
        yield from ((identity, reason) for reason in _of_findings(one, worlds))


def _is_part_of_a_pool(identity: Identity, context: Context) -> bool:
    return not contracts.met_by(identity.group_kind, context).isdisjoint((Contract.MACHINE_POOL, Contract.BOOTSTRAP))


def _of_findings(one: Compared, worlds: Worlds) -> Iterator[Reason]:
    identity, found = one.result.identity, [*one.result.drift, *one.result.overwrites]
    if one.stored and any(finding.effect.name is EffectName.SCALE for finding in found):
        found = reasons.without_idle_scaling(found, one.stored, worlds.after(identity) or {})
    for finding in found:
        effect = EffectName.UNKNOWN if finding.effect.name in REFUSALS else finding.effect.name
        yield Reason(effect, Edit(identity, finding.path), reasons.caveat(finding))


def cluster_of(identity: Identity, obj: Object, worlds: Worlds) -> Identity:
    """A control plane that no Cluster among the inputs refers to goes by its label, or else by its own name."""
    if identity.group_kind in (MACHINE_DEPLOYMENT, MACHINE_POOL):
        return _cluster_named(identity, text_at(obj, "spec", "clusterName"))
    labelled = text_at(objects.labels(obj), f"{objects.CORE_GROUP}/cluster-name")
    holders = worlds.knowledge.context.index(_holders).get(identity, ())
    return next(iter(holders), _cluster_named(identity, labelled or identity.name))


def _outlook(identity: Identity, why: list[Reason], worlds: Worlds) -> Outlook:
    before = worlds.before(identity)
    obj = before or worlds.after(identity) or {}
    is_workers = identity.group_kind in (MACHINE_DEPLOYMENT, MACHINE_POOL)
    machines: int | None = reasons.size(before) if before else 0
    if not is_workers and dig(obj, "spec", "replicas") is ABSENT and dig(obj, "spec", "machineTemplate") is ABSENT:
        machines = None  # A hosted control plane, or one that no input holds.
    name = identity.name if is_workers else CONTROL_PLANE_GROUP
    return Outlook(cluster_of(identity, obj, worlds), name, machines, why)
