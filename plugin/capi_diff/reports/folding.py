"""Grouping a report by workload cluster, and folding a change that many clusters share."""

from collections.abc import Hashable
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Report, Result, format_path
from capi_normalizers.model.values import fingerprint
from capi_normalizers.results import Status

from .redact import MASK

_FEWEST_CLUSTERS = 3
_ANY_CLUSTER = "<cluster>"


class Fold(NamedTuple):
    """One change in many clusters. `others` counts the clusters where the same field changes another way."""

    kind: str
    finding: Finding
    clusters: list[str]
    objects: int
    replicas: int | None
    others: int


class Layout(NamedTuple):
    folds: list[Fold]
    clusters: dict[str, list[Result]]
    """What is left to show, by cluster; objects of no known cluster come last, under the empty name."""


def _general(finding: Finding, cluster: str) -> Finding:
    """Names such as `shop-md-1` differ from cluster to cluster, and still stand for one change."""
    sides = (finding.desired, finding.live)
    name = cluster.rpartition("/")[2]
    if not all(isinstance(side, str) and side.startswith(f"{name}-") for side in sides):
        return finding
    desired, live = (_ANY_CLUSTER + side.removeprefix(name) for side in sides)
    return finding._replace(desired=desired, live=live)


def lay_out(report: Report, fold: bool, explained_too: bool = False) -> Layout:
    alike: dict[Hashable, list[tuple[Result, Finding]]] = {}
    at_field: dict[Hashable, set[str]] = {}
    for result in report.objects if fold else ():
        for finding in result.drift if result.cluster and not result.reaches else ():
            general, field = _general(finding, result.cluster), (result.identity.group_kind, format_path(finding.path))
            sides = [None if side is ABSENT else [side] for side in (general.desired, general.live)]
            at_field.setdefault(field, set()).add(result.cluster)
            if MASK not in str(sides):  # Masked values only look alike.
                mark = (field, fingerprint(sides), finding.effect.name, finding.cause.name)
                alike.setdefault(mark, []).append((result, finding))

    folds, folded = [], set()
    for members in alike.values():
        clusters = sorted({result.cluster for result, _ in members})
        if len(clusters) < _FEWEST_CLUSTERS:
            continue
        result, first = members[0]
        counts = [finding.effect.replicas for _, finding in members if finding.effect.replicas is not None]
        managers = {finding.cause.manager for _, finding in members}
        cause = first.cause._replace(manager=first.cause.manager if len(managers) == 1 else "", time="")
        others = len(at_field[result.identity.group_kind, format_path(first.path)]) - len(clusters)
        shared = _general(first, result.cluster)._replace(cause=cause)
        replicas = sum(counts) if len(counts) == len(members) else None
        folds.append(Fold(result.identity.kind, shared, clusters, len(members), replicas, others))
        folded |= {id(finding) for _, finding in members}

    groups: dict[str, list[Result]] = {}
    for result in sorted(report.objects, key=lambda result: (not result.cluster, result.cluster)):
        left = tuple(finding for finding in result.drift if id(finding) not in folded)
        if left or result.status in (Status.MISSING, Status.EXTRA) or (explained_too and result.explained):
            groups.setdefault(result.cluster, []).append(result._replace(drift=left))
    return Layout(sorted(folds, key=lambda fold: -len(fold.clusters)), groups)
