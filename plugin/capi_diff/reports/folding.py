"""Which changes are one and the same: a change that many clusters share, and the labels that a chart bump changes."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Result
from capi_normalizers.model.objects import is_cluster_api
from capi_normalizers.model.values import Json, fingerprint
from capi_normalizers.results import CauseName, Status
from capi_normalizers.rules.rule import EffectName

from .redact import MASK

FEWEST_CLUSTERS = 3
_ANY_CLUSTER = "<cluster name>"
_LONGEST_LABEL = 63
_CHART_LABELS = ("helm.sh/chart", "chart")
_APP_VERSION = "app.kubernetes.io/version"
_VERSION = re.compile("v?[0-9]")
_LabelChange = tuple[str, str, str]
"""A label's name, and its value before and after."""


class Change(NamedTuple):
    """One drift of an object. There is no finding if only one side has the object."""

    result: Result
    finding: Finding | None = None

    @property
    def key(self) -> int:
        return id(self.finding or self.result)


def changes_of(result: Result) -> list[Change]:
    if result.status in (Status.MISSING, Status.EXTRA):
        return [Change(result)]
    return [Change(result, finding) for finding in result.drift]


def in_any_cluster(value: Json, cluster: str) -> Json:
    """Names such as `shop-md-1` differ from cluster to cluster, and still stand for one thing."""
    name = cluster.rpartition("/")[2]
    return _ANY_CLUSTER + value.removeprefix(name) if isinstance(value, str) and value.startswith(f"{name}-") else value


def general(finding: Finding, cluster: str) -> Finding:
    desired, live = (in_any_cluster(side, cluster) for side in (finding.desired, finding.live))
    is_named_after_it = desired != finding.desired and live != finding.live
    return finding._replace(desired=desired, live=live) if is_named_after_it else finding


def sides_mark(desired: Json, live: Json) -> Hashable:
    return fingerprint([None if side is ABSENT else [side] for side in (desired, live)])


def across_clusters(changes: Sequence[Change]) -> tuple[list[list[Change]], list[Change]]:
    """The changes that enough clusters share, the most widely shared first; and the others."""
    alike: dict[Hashable, list[Change]] = {}
    for change in changes:
        if mark := _mark(change):
            alike.setdefault(mark, []).append(change)
    folds = [one for one in alike.values() if len({change.result.cluster for change in one}) >= FEWEST_CLUSTERS]
    return sorted(folds, key=lambda fold: -len(fold)), _without(changes, (one for fold in folds for one in fold))


def _mark(change: Change) -> Hashable:
    """None for what is never folded. Each deleted object is named, and masked values only look alike."""
    result, finding = change
    if not result.cluster or result.reaches or result.status is Status.EXTRA:
        return None
    if not finding:
        return result.identity.group_kind, frozenset(result.effects)
    finding = general(finding, result.cluster)
    if MASK in str((finding.desired, finding.live)):
        return None
    sides, effect = sides_mark(finding.desired, finding.live), finding.effect
    return result.identity.group_kind, finding.path, sides, effect.name, effect.rule, finding.cause.name


def chart_labels(changes: Sequence[Change]) -> tuple[list[list[Change]], list[Change]]:
    """The label changes of each chart bump, and the other changes. Sources with the same bump share a list."""
    by_source: dict[str, list[Change]] = {}
    for change in filter(_is_a_harmless_label, changes):
        by_source.setdefault(change.result.source, []).append(change)
    by_bump: dict[Hashable, list[Change]] = {}
    for own in (list(_of_a_bump(labels)) for labels in by_source.values()):
        by_bump.setdefault(frozenset(label_changes(own)), []).extend(own)
    folds = [one for one in by_bump.values() if len(one) > len(label_changes(one))]
    return folds, _without(changes, (one for fold in folds for one in fold))


def label_changes(changes: Iterable[Change]) -> list[_LabelChange]:
    return sorted({(str(one.path[-1]), one.live, one.desired) for _, one in changes if one})


def _is_a_harmless_label(change: Change) -> bool:
    """Cluster API passes a template's labels on in place, whereas those of a pod template replace the pods."""
    result, finding = change
    if not finding or finding.path[-3:-1] != ("metadata", "labels"):
        return False
    return (
        type(finding.live) is type(finding.desired) is str
        and (len(finding.path) == 3 or is_cluster_api(result.identity.group))
        and finding.effect.name in (EffectName.IN_PLACE, EffectName.DEFERRED, EffectName.UNKNOWN)
        and not finding.effect.may_roll
        and finding.cause.name is not CauseName.EDITED_IN_CLUSTER
    )


def _of_a_bump(labels: Sequence[Change]) -> Iterator[Change]:
    """Among one source's. Many charts repeat their version under a name of their own, and then on all their objects."""
    changed: dict[_LabelChange, list[Change]] = {}
    for change in labels:
        changed.setdefault(label_changes([change])[0], []).append(change)
    objects = {label: {id(change.result) for change in own} for label, own in changed.items()}
    bumps = {label: set(_versions(*label[1:])) for label in changed if label[0] in _CHART_LABELS}
    bumped = {versions: objects[label] for label, found in bumps.items() for versions in found}
    for label, own in changed.items() if bumped else ():
        is_on_all = label[1:] in bumped and objects[label] >= bumped[label[1:]]
        if bumps.get(label) or label[0] == _APP_VERSION or is_on_all:
            yield from own


def _versions(old: str, new: str) -> Iterator[tuple[str, str]]:
    """In `name-version`, any dash that both sides share may be the one after the chart's name."""
    for end, char in enumerate(old[:_LONGEST_LABEL], 1):
        if char == "-" and new.startswith(old[:end]) and _VERSION.match(old, end) and _VERSION.match(new, end):
            yield old[end:], new[end:]


def _without(changes: Iterable[Change], folded: Iterable[Change]) -> list[Change]:
    keys = {change.key for change in folded}
    return [change for change in changes if change.key not in keys]
