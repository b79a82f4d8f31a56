"""What a report for people says, and in which order: the gravest first, and each fact once."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Finding, Report, Result
from capi_normalizers.model.objects import CLUSTER, is_cluster_api
from capi_normalizers.results import Deletion, Refused, Stalled, Status
from capi_normalizers.rules import rule as engine_rules
from capi_normalizers.rules.rule import EffectName

from ..system.console import Style, count
from . import folding, forecast_wording, group_blocks, lines, telling, values, wording
from .folding import Change
from .lines import Line, Strong, Words
from .telling import Teller

_GENERAL_REFUSALS = (engine_rules.BY_CLASS, engine_rules.OUTSIDE_SCHEMA)
Section = list[Line]


class Outline(NamedTuple):
    verdict: str
    """It is empty if nothing happens to machines in a `diff`. The tally is then all there is to say."""
    foremost: list[Section]
    """What was not read, what is refused or deleted, and what happens to machines."""
    rest: list[Section]
    remarks: list[Section]
    explained: list[Section]
    tally: str
    legend: str


def of(report: Report, explain: bool, fold: bool) -> Outline:
    teller = Teller(report, fold)
    foremost = list(filter(None, _foremost(teller)))
    rest = list(_rest(teller, follows_others=bool(foremost)))
    explained = [telling.explained(result) for result in report.objects if explain and result.explained]
    effects = ", ".join(f"{number:,} {name}" for name, number in wording.effect_counts(report.objects))
    return Outline(
        forecast_wording.total(report) if forecast_wording.has_news(report) else "",
        foremost,
        rest,
        list(filter(None, _remarks(report))),
        [[Line(("explained differences",), "cyan", explained)]] if explained else [],
        wording.tally(report) + (f" Effects: {effects}." if effects else ""),
        " ".join(_legend(teller, explain)),
    )


def _sentences(texts: Iterable[str], style: Style) -> list[Line]:
    return [Line((values.cut(text),), style) for text in texts]


def _foremost(teller: Teller) -> Iterator[Section]:
    report = teller.report
    yield _sentences([*wording.unseen(report), *forecast_wording.breaches(report)], "red")
    yield from ([_refusal(alike, teller)] for alike in _alike_refusals(report.refused, teller.fold))
    yield from ([_stall(alike, teller)] for alike in _alike_stalls(report.stalled))
    yield from ([_deletion(alike, teller)] for alike in _alike_deletions(report.deletions))
    told = {cluster for deletion in report.deletions for cluster in deletion.clusters}
    groups = [
        group
        for group in report.groups
        if group.effect is not EffectName.DELETE or group_blocks.cluster_of(group) not in told
    ]
    blocks = group_blocks.blocks(groups, teller.fold)
    yield from ([group_blocks.tell(block, teller)] for block in blocks if block.gravest is EffectName.DELETE)
    if deleted := teller.tell((Change(result) for result in report.objects if _is_a_loss(result)), _never):
        yield [Line(("deleted objects",), "red", deleted)]
    yield _sentences([*forecast_wording.overwrites(report), *forecast_wording.doubts(report)], "red")
    yield from ([group_blocks.tell(block, teller)] for block in blocks if block.gravest is not EffectName.DELETE)
    changes = (change for result in report.objects for change in folding.changes_of(result))
    if uncounted := teller.tell(filter(_may_take_machines, changes), _never):
        yield [Line(("changes that may replace machines",), "cyan", uncounted)]


def _may_take_machines(change: Change) -> bool:
    if not change.finding or not is_cluster_api(change.result.identity.group):
        return False
    return EffectName.ROLLOUT in change.finding.effect.gated


def _never(finding: Finding) -> bool:
    return False


def _is_a_loss(result: Result) -> bool:
    """Each new machine template leaves an old one to delete, which nobody misses."""
    is_a_template = is_cluster_api(result.identity.group) and result.identity.kind.endswith("Template")
    return result.status is Status.EXTRA and not is_a_template


def _alike_refusals(refused: Sequence[Refused], fold: bool) -> Iterable[list[Refused]]:
    alike: dict[Hashable, list[Refused]] = {}
    for number, one in enumerate(refused):
        alike.setdefault((one.identity.kind, one.reason, one.waived) if fold else number, []).append(one)
    return alike.values()


def _refusal(alike: Sequence[Refused], teller: Teller) -> Line:
    reason = alike[0].reason

    def is_known(finding: Finding) -> bool:
        rule = finding.effect.rule
        return not rule or rule in _GENERAL_REFUSALS or rule.reason.removesuffix(".") in reason

    results = [result for one in alike for result in teller.results(one.identity) if result.is_refused]
    told = teller.tell((change for result in results for change in folding.changes_of(result)), is_known)
    subject: Words = telling.identity_words(alike[0].identity)
    if alike[1:]:
        names = lines.names(telling.identity_words(one.identity)[-1] for one in alike)
        subject = (f"{count(len(alike), f'{alike[0].identity.kind} object')}: ", *names)
    elif len(told) == 1 and results[0].drift:
        subject, told = told[0].words, list(told[0].beneath)
    why = _sentences([wording.sentence(reason)], "")
    if alike[0].waived:
        why += _sentences(["A waiver accepts this, so no gate sees it."], "yellow")
    return Line(("refused: ", *subject), "red", [*why, *told])


def _alike_stalls(stalled: Sequence[Stalled]) -> Iterable[list[Stalled]]:
    alike: dict[str, list[Stalled]] = {}
    for one in stalled:
        alike.setdefault(one.reason, []).append(one)
    return alike.values()


def _stall(alike: Sequence[Stalled], teller: Teller) -> Line:
    clusters = [f"{one.namespace}/{one.cluster}" for one in alike]
    beneath = _sentences([wording.sentence(alike[0].reason)], "")
    waiting = group_blocks.parts([group for one in alike for group in one.waiting], teller)
    changes = [change for result in _reaching(set(clusters), teller.report) for change in folding.changes_of(result)]
    beneath += teller.tell((one for one in changes if one.finding and _stalls(one.finding)), _stalls)
    if waiting:
        beneath.append(Line(("Once that is mended:",), "", waiting))
    return Line(("stalled: ", *telling.cluster_words(clusters)), "red", beneath)


def _stalls(finding: Finding) -> bool:
    return finding.effect.rule is engine_rules.STALLS


def _reaching(clusters: set[str], report: Report) -> Iterator[Result]:
    for result in report.objects:
        if result.cluster in clusters or any(f"{one.namespace}/{one.name}" in clusters for one in result.reaches):
            yield result


def _alike_deletions(deletions: Sequence[Deletion]) -> Iterable[list[Deletion]]:
    """Many causes may have one safe way, which is then told once."""
    alike: dict[Hashable, list[Deletion]] = {}
    for one in deletions:
        alike.setdefault((one.is_certain, one.safe_way, bool(one.clusters)), []).append(one)
    return alike.values()


def _deletion(alike: Sequence[Deletion], teller: Teller) -> Line:
    clusters = list(dict.fromkeys(cluster for one in alike for cluster in one.clusters))
    identities = [identity for one in alike for identity in one.objects]
    whole, in_part = _whole_and_in_part(clusters, teller.report)
    beneath = _sentences(dict.fromkeys(one.cause for one in alike), "")
    beneath += _deleted_groups(whole or in_part, teller)
    if whole and in_part:
        subject = (*telling.cluster_words(whole), ", and part of ", *telling.cluster_words(in_part))
        beneath.append(Line(("of ", *telling.cluster_words(in_part)), "", _deleted_groups(in_part, teller)))
    elif clusters:
        subject = telling.cluster_words(whole) if whole else ("part of ", *telling.cluster_words(in_part))
    else:
        subject = lines.listed(map(telling.identity_words, identities))
    results = (result for identity in identities for result in teller.results(identity))
    beneath += teller.tell((Change(result) for result in results if result.status is Status.EXTRA), _never)
    beneath.append(Line((Strong("The safe way"), f": {alike[0].safe_way}"), "green"))
    return Line(("deleted: " if alike[0].is_certain else "may be deleted: ", *subject), "red", beneath)


def _whole_and_in_part(clusters: Sequence[str], report: Report) -> tuple[list[str], list[str]]:
    """A cluster is lost with its Cluster object or its control plane, and outlives any of its workers."""
    identities = (identity for one in report.deletions for identity in one.objects)
    lost = {f"{one.namespace}/{one.name}".removeprefix("/") for one in identities if one.group_kind == CLUSTER}
    deleted = (group for group in report.groups if group.effect is EffectName.DELETE)
    lost |= {group_blocks.cluster_of(group) for group in deleted if group.kind == "ControlPlane"}
    return [one for one in clusters if one in lost], [one for one in clusters if one not in lost]


def _deleted_groups(clusters: Sequence[str], teller: Teller) -> list[Line]:
    wanted = set(clusters)
    groups = [one for one in teller.report.groups if group_blocks.cluster_of(one) in wanted]
    return group_blocks.parts([one for one in groups if one.effect is EffectName.DELETE], teller)


def _rest(teller: Teller, follows_others: bool) -> Iterator[Section]:
    changes = teller.untold(change for result in teller.report.objects for change in folding.changes_of(result))
    labels, folds = list[list[Change]](), list[list[Change]]()
    if teller.fold:
        labels, changes = folding.chart_labels(changes)
        folds, changes = folding.across_clusters(changes)
    lead = ("other changes in ",) if follows_others else ()
    by_clusters: dict[tuple[str, ...], list[Line]] = {}
    for fold in folds:
        clusters = tuple(sorted({change.result.cluster for change in fold}))
        by_clusters.setdefault(clusters, []).append(teller.tell_fold(fold, _never))
    by_cluster: dict[str, list[Change]] = {}
    for change in sorted(changes, key=lambda one: one.result.cluster):
        by_cluster.setdefault(change.result.cluster, []).append(change)
    of_no_cluster = teller.tell(by_cluster.pop("", []), _never)
    by_clusters |= {(cluster,): teller.tell(own, _never) for cluster, own in by_cluster.items()}
    for clusters, told in by_clusters.items():
        yield [Line((*lead, *telling.cluster_words(clusters)), "cyan", told)]
    if of_no_cluster:
        yield [Line(("other changes",), "cyan", of_no_cluster)] if follows_others or by_clusters else of_no_cluster
    if labels:
        yield list(map(teller.tell_labels, labels))


def _remarks(report: Report) -> Iterator[Section]:
    yield _sentences((f"notice: {notice}" for notice in wording.notices(report)), "yellow")
    yield _sentences(forecast_wording.waivers(report), "yellow")
    yield _sentences((f"not compared: {left.identity}: {left.reason}" for left in report.skipped), "yellow")


def _legend(teller: Teller, explain: bool) -> Iterator[str]:
    report = teller.report
    yield from wording.ledger(report)
    if explained := wording.explained_count(report):
        if not explain:
            yield f"{count(explained, 'difference')} explained (--explain lists them)."
        elif red := sum(bool(finding.red_under) for result in report.objects for finding in result.explained):
            yield f"{count(explained, 'difference')} explained, of which {red:,} can keep a dashboard red."
        else:
            yield f"{count(explained, 'difference')} explained."
    if any(result.drift for result in report.objects):
        yield "Values read base -> head." if report.is_plan else "Values read live -> desired."
    if teller.has_folded:
        yield "--no-fold lists every object."
