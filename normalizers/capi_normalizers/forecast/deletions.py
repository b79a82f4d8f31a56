"""Deletions that no comparison of objects shows: what a host deletes although Git holds it, and what goes with it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..clusterapi import references
from ..drift.compare import Compared, Comparison
from ..machines import Group
from ..model.objects import CRD, Identity
from ..model.values import Object, text_at
from ..results import Deleted, Deletion, Status
from ..rules.rule import EffectName
from . import run

_NAMESPACE = ("", "Namespace")
_KEEP_IT = (
    "Leave it in Git until nothing depends on it. To stop managing it, first merge a mark that spares it from "
    "pruning: Prune=false and Delete=false for Argo CD, kustomize.toolkit.fluxcd.io/prune: disabled for Flux, "
    "or helm.sh/resource-policy: keep."
)


def forecast(
    comparison: Comparison,
    by_hosts: Sequence[Deletion],
    known: Sequence[Group],
    deferred: Collection[Identity],
) -> Deleted:
    """`known` are the groups of the comparison itself. A deletion is left out if it only repeats a removed object."""
    before = {identity: one.stored for identity, one in comparison.compared.items() if one.stored}
    removed = {identity for identity, one in comparison.compared.items() if one.status is Status.EXTRA}
    certainty = {identity: deletion.is_certain for deletion in by_hosts for identity in deletion.objects}
    every = [
        *by_hosts,
        *_of_dependents({identity: identity not in deferred for identity in removed} | certainty, before),
    ]
    hidden = {identity for deletion in every for identity in deletion.objects if identity in before} - removed
    taken = [group for group in known if group.effect is EffectName.DELETE]
    if hidden:
        gone = {identity: Compared(identity, Status.EXTRA, None, before[identity]) for identity in sorted(hidden)}
        names = {_name(group) for group in taken}
        found = run.forecast(comparison._replace(compared=gone), (), {}).groups
        more = [group for group in found if group.effect is EffectName.DELETE and _name(group) not in names]
    else:
        more = []
    clusters, uncounted = references.cluster_of_each(before.items()), _by_cluster([*taken, *more])
    told, causes = [], dict[Group, str]()
    for deletion in sorted(every, key=lambda one: not one.is_certain):
        own = sorted({clusters[identity] for identity in deletion.objects if identity in clusters} & uncounted.keys())
        groups = [group for cluster in own for group in uncounted.pop(cluster) if not group.waived]
        causes |= dict.fromkeys(groups, deletion.cause)
        if groups or not removed.issuperset(deletion.objects):
            told.append(deletion._replace(clusters=tuple(own), machines=sum(group.machines or 0 for group in groups)))
    return Deleted(tuple(told), tuple(g._replace(because=(causes[g],)) if g in causes else g for g in more))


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
        if left := tuple(other for other in dependents if other not in certainty):
            yield Deletion(cause, _KEEP_IT, left, is_certain)
