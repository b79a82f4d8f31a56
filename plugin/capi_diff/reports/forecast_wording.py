"""The forecast in words: the total, what must not be missed, and a block for each cluster or for many alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Effect, Finding, Group, Report, Result, format_path
from capi_normalizers.model.objects import is_cluster_api
from capi_normalizers.results import Waived, WaiverState
from capi_normalizers.rules import rule as engine_rules
from capi_normalizers.rules.rule import EffectName

from ..system.console import count
from . import wording

_MOST_REASONS = 6
_TAKING_MACHINES = (EffectName.ROLLOUT, EffectName.DELETE)
_WAIVER_WORDS = {
    WaiverState.IN_FORCE: "waiver in force",
    WaiverState.EXPIRED: "expired waiver",
    WaiverState.UNMATCHED: "waiver that matches nothing",
}


class Part(NamedTuple):
    """The groups of a block that share an effect."""

    effect: EffectName
    groups: list[str]
    machines: int | None
    because: list[str]

    @property
    def summary(self) -> str:
        is_counted = self.machines is not None and self.effect is not EffectName.CREATE
        return wording.some(self.groups, 8) + (f" ({count(self.machines or 0, 'machine')})" if is_counted else "")


class Block(NamedTuple):
    clusters: list[str]
    parts: list[Part]

    @property
    def title(self) -> str:
        return (
            f"{count(len(self.clusters), 'cluster')}: {wording.some(self.clusters)}"
            if self.clusters[1:]
            else self.clusters[0]
        )


def _notable(groups: Sequence[Group]) -> list[Group]:
    return [group for group in groups if group.effect is not EffectName.IN_PLACE]


def has_news(report: Report) -> bool:
    return report.is_plan or bool(_notable(report.groups) or report.refused or report.stalled or report.has_overwrites)


def _cluster(group: Group) -> str:
    return f"{group.namespace}/{group.cluster}".removeprefix("/")


def total(report: Report) -> str:
    known = len({result.cluster for result in report.objects if result.cluster}.union(map(_cluster, report.groups)))

    def of(effect: EffectName) -> list[Group]:
        return [group for group in report.groups if group.effect is effect]

    def machines(groups: list[Group]) -> str:
        counted = count(sum(group.machines or 0 for group in groups), "machine")
        hosted = sum(group.machines is None for group in groups)
        return counted + (f" and {count(hosted, 'group')} of unknown size" if hosted else "")

    clauses = [
        f"{verb} {machines(groups)} in {len(set(map(_cluster, groups))):,} of {count(known, 'cluster')}"
        for verb, effect in (("replaces", EffectName.ROLLOUT), ("deletes", EffectName.DELETE))
        if (groups := of(effect))
    ]
    clauses += _what_is_undone(report)
    if _may_roll_uncounted(report):
        clauses.append("may replace machines that cannot be counted from these inputs")
    if waiting := [group for one in report.stalled for group in one.waiting if group.effect in _TAKING_MACHINES]:
        clauses.append(f"replaces or deletes {machines(waiting)} once a stall is mended")
    if not clauses and not of(EffectName.UNKNOWN) and not report.unseen:
        is_known = all(effect.name is not EffectName.UNKNOWN for effect in _cluster_api_effects(report))
        clauses.append("replaces no machine" if is_known else "replaces no machine, as far as its effects are known")
    for verb, effect in (
        ("creates", EffectName.CREATE),
        ("scales", EffectName.SCALE),
        ("does not yet reach", EffectName.DEFERRED),
        ("has an unknown effect on", EffectName.UNKNOWN),
    ):
        if groups := of(effect):
            clauses.append(f"{verb} {count(len(groups), 'group')}")
    if refused := len(report.refused):
        clauses.append(f"{count(refused, 'change')} {'is' if refused == 1 else 'are'} refused")
    if stalled := len(report.stalled):
        clauses.append(f"{count(stalled, 'cluster')} {'stalls' if stalled == 1 else 'stall'}")
    if report.unseen:
        clauses.append(f"is not known in full, since {count(len(report.unseen), 'input')} could not be read")
    is_its_own_subject = clauses[0][0].isdecimal()
    return f"{'' if is_its_own_subject else 'This change ' if report.is_plan else 'A sync '}{'; '.join(clauses)}."


def _what_is_undone(report: Report) -> Iterator[str]:
    if removed := sum(_machines_removed(found) for result in report.objects for found in result.overwrites):
        yield f"removes {count(removed, 'machine')} that no commit asked to remove"
    if erased := sum(any(found.is_endpoint for found in result.overwrites) for result in report.objects):
        yield f"erases {count(erased, 'endpoint')}"


def _machines_removed(found: Finding) -> int:
    has_counts = found.effect.name is EffectName.SCALE and type(found.live) is type(found.desired) is int
    return max(found.live - found.desired, 0) if has_counts else 0


def _overwrite(result: Result, found: Finding) -> str:
    if found.is_endpoint:
        harm = "erases the control plane's endpoint"
    elif removed := _machines_removed(found):
        harm = f"removes {count(removed, 'machine')}"
    else:
        harm = "replaces machines" if found.effect.name is EffectName.ROLLOUT else "changes the number of machines"
    change = f"{format_path(found.path)}: {wording.inline(found.live)} -> {wording.inline(found.desired)}"
    return f"overwritten: {result.identity} {change}: this is no drift, but the apply writes it, which {harm}"


def _cluster_api_effects(report: Report) -> Iterator[Effect]:
    for result in report.objects:
        if is_cluster_api(result.identity.group):
            yield from (finding.effect for finding in result.drift)
            yield from result.waived


def _may_roll_uncounted(report: Report) -> bool:
    """Whether a change may replace machines although no group among the inputs shows it."""
    for effect in _cluster_api_effects(report):
        if effect.name is EffectName.ROLLOUT and effect.replicas is None:
            return not any(group.effect is effect.name and group.machines is None for group in report.groups)
        if effect.rule is engine_rules.NOT_COMPUTED:
            return True
    return False


def obstacles(report: Report) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for one in report.stalled:
        waiting = "; ".join(f"{part.effect}: {part.summary}" for part in _parts(_notable(one.waiting)))
        reason = f"{one.reason.removesuffix('.')}. Once that is mended: {waiting}" if waiting else one.reason
        by_reason.setdefault(reason, []).append(f"{one.namespace}/{one.cluster}")
    refused = (f"refused: {one.identity}: {one.reason}" for one in report.refused)
    stalled = (f"stalled: {wording.some(names)}: {reason}" for reason, names in by_reason.items())
    overwritten = (_overwrite(result, found) for result in report.objects for found in result.overwrites)
    return [*refused, *stalled, *overwritten]


def waivers(report: Report) -> list[str]:
    return list(map(_waiver, report.waivers))


def _waiver(one: Waived) -> str:
    subject = f"{one.kind} {f'{one.namespace}/{one.name}'.removeprefix('/')} {one.path}"
    line = f"{_WAIVER_WORDS[one.state]}: {subject}, until {one.until}: {one.reason}"
    return f"{line} ({one.owner})" if one.owner else line


def blocks(report: Report, fold: bool) -> list[Block]:
    """The largest first. Clusters fold into one block where they differ only in their own names."""
    by_cluster: dict[str, list[Group]] = {}
    for group in _notable(report.groups):
        by_cluster.setdefault(_cluster(group), []).append(group)
    alike: dict[object, list[str]] = {}
    for cluster, groups in by_cluster.items():
        alike.setdefault(tuple(map(_in_any_cluster, groups)) if fold else cluster, []).append(cluster)
    found = []
    for clusters in sorted(alike.values(), key=lambda names: -len(names)):
        groups = [group for cluster in clusters for group in by_cluster[cluster]]
        general = (
            [_in_any_cluster(group)._replace(machines=group.machines) for group in groups] if clusters[1:] else groups
        )
        found.append(Block(clusters, list(_parts(general))))
    return found


def _in_any_cluster(group: Group) -> Group:
    own = f" {_cluster(group)}"
    because = tuple(reason.replace(own, " <cluster>") for reason in group.because)
    name = (
        "<cluster>" + group.group.removeprefix(group.cluster)
        if group.group.startswith(f"{group.cluster}-")
        else group.group
    )
    return Group("", "", name, group.effect, None, because, group.kind, group.waived)


def _parts(groups: Sequence[Group]) -> Iterator[Part]:
    for effect in EffectName:
        if own := [group for group in groups if group.effect is effect]:
            counts = [group.machines for group in own if group.machines is not None]
            because = list(dict.fromkeys(reason for group in own for reason in group.because))
            shown = list(map(wording.cut, because[:_MOST_REASONS]))
            if len(because) > _MOST_REASONS:
                shown.append(f"and {count(len(because) - _MOST_REASONS, 'more reason')}")
            if all(group.waived for group in own):
                shown.append("a waiver accepts this, so no gate sees it")
            yield Part(
                effect, list(dict.fromkeys(group.group for group in own)), sum(counts) if counts else None, shown
            )
