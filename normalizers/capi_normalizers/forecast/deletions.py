"""Deletions that no comparison of objects shows: what a host deletes although Git holds it, and what goes with it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..clusterapi import contracts, references
from ..clusterapi.contracts import Contract
from ..drift.compare import Compared, Comparison
from ..machines import Group
from ..model.objects import CLUSTER, CRD, Identity
from ..model.values import Object, text_at
from ..results import Deleted, Deletion, Forecast, Status
from ..rules.rule import EffectName
from . import run
from .groups import CONTROL_PLANE

_NAMESPACE = ("", "Namespace")
_KEEP_IT = (
    "Leave it in Git until nothing depends on it. To stop managing it, first merge a mark that spares it from "
    "pruning: Prune=false and Delete=false for Argo CD, kustomize.toolkit.fluxcd.io/prune: disabled for Flux, "
    "or helm.sh/resource-policy: keep."
)
_IS_FORCED = "is refused, and since it is forced, its host deletes it to create it anew."
_WAS_FORCED = "is refused, and its host deletes it if it sees the commit before it stops forcing."
_DO_NOT_FORCE = (
    "Mend that refusal. To be safe from the next, first merge a change that stops forcing: force: false in a "
    "Kustomization, and no force annotation or sync option Force=true on the object."
)


def forecast(
    comparison: Comparison,
    by_hosts: Sequence[Deletion],
    known: Forecast,
    deferred: Collection[Identity],
    forced_by_the_base: Collection[Identity],
) -> Deleted:
    """`known` is that of the comparison itself. A deletion is left out if it only repeats what that says of objects."""
    before = {identity: one.stored for identity, one in comparison.compared.items() if one.stored}
    removed = {identity for identity, one in comparison.compared.items() if one.status is Status.EXTRA}
    certainty = {identity: identity not in deferred for identity in removed}
    for deletion in sorted(by_hosts, key=lambda one: one.is_certain):
        certainty |= dict.fromkeys(deletion.objects, deletion.is_certain)
    forced = [_of_a_forced(one, one not in forced_by_the_base) for one in known.recreated]
    every = [*by_hosts, *_of_dependents(certainty, before), *forced]
    if not every:
        return Deleted((), known.groups)
    shown = removed.union(known.recreated)
    hidden = {identity for deletion in every for identity in deletion.objects if identity in before} - shown
    taken = [group for group in known.groups if group.effect is EffectName.DELETE]
    names = {_name(group) for group in taken}
    more = [group for group in _deleted_with(hidden, comparison) if _name(group) not in names]
    clusters, uncounted = references.cluster_of_each(before.items()), _by_cluster([*taken, *more])
    told, causes = [], dict[tuple[str, ...], str]()
    for deletion in sorted(every, key=lambda one: not one.is_certain):
        own = {}
        for identity in deletion.objects:
            for group in uncounted.get(clusters.get(identity, ""), ()):
                if _name(group) not in causes and _goes_with(group, identity, comparison):
                    own[group], causes[_name(group)] = clusters[identity], deletion.cause
        counted = [group for group in own if not group.waived]
        if counted or not shown.issuperset(deletion.objects):
            machines = sum(group.machines or 0 for group in counted)
            told.append(deletion._replace(clusters=tuple(sorted(set(own.values()))), machines=machines))
    more = [group._replace(because=(causes[_name(group)],)) if _name(group) in causes else group for group in more]
    rest = (group for group in known.groups if group.effect is not EffectName.IN_PLACE or _name(group) not in causes)
    return Deleted(tuple(told), (*rest, *more))


def _of_a_forced(identity: Identity, is_certain: bool) -> Deletion:
    cause = _IS_FORCED if is_certain else _WAS_FORCED
    return Deletion(f"{identity} {cause}", _DO_NOT_FORCE, (identity,), is_certain)


def _deleted_with(hidden: Collection[Identity], comparison: Comparison) -> list[Group]:
    """The groups that would go if these objects left Git."""
    if not hidden:
        return []
    gone = {one: Compared(one, Status.EXTRA, None, comparison.compared[one].stored) for one in sorted(hidden)}
    found = run.forecast(comparison._replace(compared=gone), (), {}).groups
    return [group for group in found if group.effect is EffectName.DELETE]


def _goes_with(group: Group, identity: Identity, comparison: Comparison) -> bool:
    """For an object of the group's cluster."""
    if identity.group_kind == CLUSTER or (identity.kind, identity.name) == (group.kind, group.group):
        return True
    met = contracts.met_by(identity.group_kind, comparison.knowledge.context)
    return group.kind == CONTROL_PLANE and Contract.CONTROL_PLANE in met


def _name(group: Group) -> tuple[str, ...]:
    return group.namespace, group.cluster, group.kind, group.group


def _by_cluster(groups: Iterable[Group]) -> dict[str, list[Group]]:
    found: dict[str, list[Group]] = {}
    for group in groups:
        found.setdefault(f"{group.namespace}/{group.cluster}".removeprefix("/"), []).append(group)
    return found


def _of_dependents(certainty: Mapping[Identity, bool], before: Mapping[Identity, Object]) -> Iterator[Deletion]:
    """Kubernetes deletes all that a Namespace holds, and each object of a CRD's kind."""
    for identity, is_certain in sorted(certainty.items()):
        if identity.group_kind == _NAMESPACE:
            dependents = [other for other in before if other.namespace == identity.name]
            cause = f"{identity} is deleted, and Kubernetes deletes everything in it."
        elif identity.group_kind == CRD and identity in before:
            kind = text_at(before[identity], "spec", "group"), text_at(before[identity], "spec", "names", "kind")
            dependents = [other for other in before if other.group_kind == kind]
            cause = f"{identity} is deleted, and Kubernetes deletes every {kind[1]}."
        else:
            continue
        is_told = {other for other in dependents if other in certainty and certainty[other] >= is_certain}
        if left := tuple(other for other in dependents if other not in is_told):
            yield Deletion(cause, _KEEP_IT, left, is_certain)
