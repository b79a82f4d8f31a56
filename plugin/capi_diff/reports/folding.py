"""Which changes are one and the same: a change that many clusters share, and the labels that a chart bump changes."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Result
from capi_normalizers.model.values import Json, fingerprint
from capi_normalizers.results import CauseName, Status
from capi_normalizers.rules.rule import EffectName

from .redact import MASK

FEWEST_CLUSTERS = 3
_ANY_CLUSTER = "<cluster name>"
_CHART = "helm.sh/chart"
_LONGEST_LABEL = 63
_LABELS_OF_A_CHART = (_CHART, "chart", "app.kubernetes.io/version")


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
    labels = [change for change in changes if change.finding and _is_a_harmless_label(change.finding)]
    bumps = {bump for _, one in labels if one and one.path[-1] == _CHART for bump in _versions(one.live, one.desired)}
    by_source: dict[str, list[Change]] = {}
    for change in labels:
        if change.finding and _tells_a_version(change.finding, bumps):
            by_source.setdefault(change.result.source, []).append(change)
    by_bump: dict[Hashable, list[Change]] = {}
    for own in by_source.values():
        by_bump.setdefault(frozenset(label_changes(own)), []).extend(own)
    folds = [one for one in by_bump.values() if len(one) > len(label_changes(one))]
    return folds, _without(changes, (one for fold in folds for one in fold))


def label_changes(changes: Iterable[Change]) -> list[tuple[str, str, str]]:
    """Each label's name, and its value before and after."""
    return sorted({(str(one.path[-1]), one.live, one.desired) for _, one in changes if one})


def _is_a_harmless_label(finding: Finding) -> bool:
    is_a_label = finding.path[-3:-1] == ("metadata", "labels") and type(finding.live) is type(finding.desired) is str
    is_harmless = finding.effect.name in (EffectName.IN_PLACE, EffectName.DEFERRED, EffectName.UNKNOWN)
    return (
        is_a_label
        and is_harmless
        and not finding.effect.may_roll
        and finding.cause.name is not CauseName.EDITED_IN_CLUSTER
    )


def _tells_a_version(label: Finding, bumps: set[tuple[str, str]]) -> bool:
    """Many charts repeat their version under a name of their own."""
    return label.path[-1] in _LABELS_OF_A_CHART or (label.live, label.desired) in bumps


def _versions(old: str, new: str) -> Iterator[tuple[str, str]]:
    """In `name-version`, any dash that both sides share may be the one after the chart's name."""
    for end, char in enumerate(old[:_LONGEST_LABEL], 1):
        if char == "-" and new.startswith(old[:end]):
            yield old[end:], new[end:]


def _without(changes: Iterable[Change], folded: Iterable[Change]) -> list[Change]:
    keys = {change.key for change in folded}
    return [change for change in changes if change.key not in keys]
