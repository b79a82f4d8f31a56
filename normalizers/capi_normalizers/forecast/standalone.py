"""The groups that Git holds as objects of their own: control planes, and workers in any of their four kinds."""

from collections.abc import Iterator

from ..clusterapi import contracts, references
from ..clusterapi.contracts import Contract
from ..drift.compare import Compared
from ..machines import NO_MACHINES, Size
from ..model import objects
from ..model.objects import CLUSTER, MACHINE, MACHINE_DEPLOYMENT, MACHINE_POOL, MACHINE_SET, Context, Identity
from ..model.paths import Path
from ..model.values import ABSENT, Object, dig, list_at, text_at
from ..results import Status
from ..rules.rule import REFUSALS, EffectName
from . import groups, sizes
from .groups import CONTROL_PLANE, EditedField, GroupForecast, Reason, TemplateDiff
from .states import States

_WORKERS = (MACHINE_DEPLOYMENT, MACHINE_POOL, MACHINE_SET, MACHINE)


def forecast(states: States) -> Iterator[GroupForecast]:
    by_group: dict[Identity, list[Reason]] = {}
    for identity, one in states.changed.items():
        if states.is_changed(identity):
            for group, reason in _reasons(one, states):
                by_group.setdefault(group, []).append(reason)
    for identity, reasons in by_group.items():
        touched = _group(identity, reasons, states)
        is_deleted = any(reason.effect is EffectName.DELETE and not reason.edit.path for reason in reasons)
        yield touched._replace(after=NO_MACHINES) if is_deleted else touched


def _holders(context: Context) -> dict[Identity, list[Identity]]:
    """The Clusters of each control plane, and the MachinePools of each object that a pool is made of."""
    found: dict[Identity, list[Identity]] = {}
    for side in (context.desired, context.live):
        for identity, obj in (side.all(CLUSTER) | side.all(MACHINE_POOL)).items():
            for location, target, _ in references.of(obj):
                if identity.group_kind == MACHINE_POOL or location == ("spec", "controlPlaneRef"):
                    found.setdefault(target, []).append(identity)
    return found


def _members(context: Context) -> dict[Identity, list[Identity]]:
    """The groups of each Cluster that exist, but for those that a topology made."""
    found: dict[Identity, list[Identity]] = {}
    for identity, obj in (one for kind in _WORKERS for one in context.live.all(kind).items()):
        if objects.TOPOLOGY_OWNED not in objects.labels(obj) and is_group(identity, context):
            found.setdefault(_cluster_named(identity, text_at(obj, "spec", "clusterName")), []).append(identity)
    for identity, cluster in context.live.all(CLUSTER).items():
        if dig(cluster, "spec", "topology") is ABSENT:
            planes = (one.target for one in references.of(cluster) if one.location == ("spec", "controlPlaneRef"))
            found.setdefault(identity, []).extend(planes)
    return found


def _cluster_named(beside: Identity, name: str) -> Identity:
    return Identity(*CLUSTER, beside.namespace, name)


def is_group(identity: Identity, context: Context) -> bool:
    if identity.group_kind in (MACHINE_SET, MACHINE):  # Its controller's group counts one that has a controller.
        owners = list_at(context.live.get(identity), "metadata", "ownerReferences")
        return not any(dig(owner, "controller") is True for owner in owners)
    return identity.group_kind in _WORKERS or _is_control_plane(identity, context)


def _is_control_plane(identity: Identity, context: Context) -> bool:
    return Contract.CONTROL_PLANE in contracts.met_by(identity.group_kind, context)


def _reasons(one: Compared, states: States) -> Iterator[tuple[Identity, Reason]]:
    """Each with the group that it touches."""
    identity, context = one.identity, states.knowledge.context
    is_gone = identity in states.recreated or one.status is Status.EXTRA
    removal = Reason(EffectName.DELETE, EditedField(identity), states.removal(identity))
    if identity.group_kind == CLUSTER:
        if is_gone:
            members = context.index(_members).get(identity, [])
            if not members and dig(one.stored, "spec", "topology") is ABSENT:
                members = [identity]  # It stands for its groups, of which no input holds any.
            yield from ((member, removal) for member in members)
    elif not is_group(identity, context):
        has_the_instances = Contract.MACHINE_POOL in contracts.met_by(identity.group_kind, context)
        for group in _groups_made_of(one, states):
            if is_gone and has_the_instances and identity in _targets(states.after(group)):
                yield group, removal
            yield from ((group, reason) for reason in _of_changes(one, states))
    elif is_gone:
        yield identity, removal
    elif one.status is Status.MISSING:
        yield identity, Reason(EffectName.CREATE, EditedField(identity), "added")
    else:
        yield from ((identity, reason) for reason in _of_changes(one, states))


def _targets(obj: Object | None) -> list[Identity]:
    return [reference.target for reference in references.of(obj or {})]


def _groups_made_of(one: Compared, states: States) -> list[Identity]:
    """The pools that exist and refer to an object. An object whose rule counts its machines is a group itself."""
    context = states.knowledge.context
    if not contracts.met_by(one.identity.group_kind, context).isdisjoint((Contract.MACHINE_POOL, Contract.BOOTSTRAP)):
        holders = dict.fromkeys(context.index(_holders).get(one.identity, ()))
        if pools := list(filter(states.before, holders)):
            return pools
    return [] if _stated_count(one) is None else [one.identity]


def _stated_count(one: Compared) -> int | None:
    return next((change.impact.replicas for change in one.changes if change.impact.replicas is not None), None)


def _of_changes(one: Compared, states: States) -> Iterator[Reason]:
    for change in one.changes:
        effect = EffectName.UNKNOWN if change.impact.name in REFUSALS else change.impact.name
        if not states.leaves_the_size(one, change):
            edit = EditedField(one.identity, change.finding.path)
            template = _of_moved_reference(one, change.finding.path, states)
            words, may_shrink = groups.caveat(change.impact), groups.may_shrink_uncounted(change)
            yield Reason(effect, edit, words, could_be=change.impact.could_be, template=template, may_shrink=may_shrink)


def _of_moved_reference(one: Compared, path: Path, states: States) -> TemplateDiff | None:
    """How the template that a reference now names differs from the one that it named."""
    if path[-1] != "name" or not one.stored or not one.desired:
        return None
    old, new = (
        next((reference.target for reference in references.of(obj) if reference.location == path[:-1]), None)
        for obj in (one.stored, one.desired)
    )
    if not old or not new or old.group_kind != new.group_kind:
        return None
    before, after = states.before(old), states.after(new)
    if not before or not after:
        return None
    before, after = ({key: dig(obj, key) for key in ("apiVersion", "kind", "spec")} for obj in (before, after))
    return TemplateDiff(before, after, [change.finding for change in states.changes_between(before, after)])


def cluster_of(identity: Identity, obj: Object, states: States) -> Identity:
    """A control plane that no Cluster among the inputs refers to goes by its label, or else by its own name."""
    if identity.group_kind in _WORKERS:
        return _cluster_named(identity, text_at(obj, "spec", "clusterName"))
    for holder in states.knowledge.context.index(_holders).get(identity, ()):
        if holder.group_kind == CLUSTER:
            return holder
    return _cluster_named(identity, text_at(objects.labels(obj), objects.CLUSTER_NAME) or identity.name)


def _group(identity: Identity, reasons: list[Reason], states: States) -> GroupForecast:
    obj = states.before(identity) or states.after(identity) or {}
    cluster, one = cluster_of(identity, obj, states), states.changed.get(identity)
    stated = _stated_count(one) if one else None
    counted = None if stated is None else Size.exactly(stated)
    if identity.group_kind in _WORKERS:
        return GroupForecast(cluster, identity.kind, identity.name, *_sizes(identity, states), reasons)
    if not _is_control_plane(identity, states.knowledge.context):
        is_resized = any(reason.effect in (EffectName.SCALE, EffectName.DELETE) for reason in reasons)
        return GroupForecast(cluster, identity.kind, identity.name, counted, None if is_resized else counted, reasons)
    before: Size | None
    after: Size | None
    if states.knowledge.catalog.is_hosted(identity.group_kind):
        before, after = NO_MACHINES, NO_MACHINES
    elif dig(obj, "spec", "replicas") is not ABSENT or dig(obj, "spec", "machineTemplate") is not ABSENT:
        before, after = _sizes(identity, states)
    else:
        before, after = counted, None  # No input holds it, or nothing says whether it has machines.
    return GroupForecast(cluster, CONTROL_PLANE, objects.CONTROL_PLANE_GROUP, before, after, reasons)


def _sizes(identity: Identity, states: States) -> tuple[Size | None, Size | None]:
    old, new = states.before(identity), states.after(identity)
    if not old:
        return NO_MACHINES, sizes.of_manifest(new or {})
    present = sizes.of_manifest(old) if states.is_plan else sizes.of_live(old)
    return present, sizes.after_sync(old, new, present) if new else NO_MACHINES
