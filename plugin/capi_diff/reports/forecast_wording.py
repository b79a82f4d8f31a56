"""The forecast in sentences: the total, and a line for each thing that must not be missed."""

from collections.abc import Callable, Iterator

from capi_normalizers import Effect, Finding, Group, Report, Result, Size, format_path
from capi_normalizers.machines import NO_MACHINES
from capi_normalizers.model.objects import is_cluster_api
from capi_normalizers.results import Waived, WaiverState
from capi_normalizers.rules import rule as engine_rules
from capi_normalizers.rules.rule import EffectName

from ..system.console import count
from . import counts, values, wording
from .group_blocks import cluster_of

_TAKING_MACHINES = (EffectName.ROLLOUT, EffectName.DELETE)
_WAIVER_WORDS = {
    WaiverState.IN_FORCE: "waiver in force",
    WaiverState.EXPIRED: "expired waiver",
    WaiverState.UNMATCHED: "waiver that matches nothing",
}


def has_news(report: Report) -> bool:
    touches_machines = any(group.effect is not EffectName.IN_PLACE for group in report.groups)
    return report.is_plan or touches_machines or bool(obstacles(report))


def total(report: Report) -> str:
    def of(effect: EffectName) -> list[Group]:
        return [group for group in report.groups if group.effect is effect]

    has_unknown_group = _has_unknown_group(report)
    clauses = [*_what_goes(report), *_what_is_undone(report)]
    if may_roll_uncounted(report):
        clauses.append("may replace machines that cannot be counted from these inputs")
    if waiting := [group for one in report.stalled for group in one.waiting if group.effect in _TAKING_MACHINES]:
        clauses.append(f"replaces or deletes {counts.total(group.before for group in waiting)} once a stall is mended")
    if not clauses and not has_unknown_group and not report.unseen and not report.doubts:
        clauses.append("replaces no machine")
    if not (added := counts.total(group.added for group in report.groups if group.added)).is_none:
        clauses.append(f"adds {added}")
    for verb, groups in (
        ("creates", of(EffectName.CREATE)),
        ("scales", [group for group in of(EffectName.SCALE) if not _is_counted(group)]),
        ("does not yet reach", [group for group in report.groups if EffectName.DEFERRED in group.gated_effects(False)]),
        ("has an unknown effect on", of(EffectName.UNKNOWN)),
    ):
        if groups:
            clauses.append(f"{verb} {count(len(groups), 'group')}")
    if refused := len(report.refused):
        clauses.append(f"{count(refused, 'change')} {'is' if refused == 1 else 'are'} refused")
    if stalled := len(report.stalled):
        clauses.append(f"{count(stalled, 'cluster')} {'stalls' if stalled == 1 else 'stall'}")
    sentences = []
    if clauses:
        subject = "" if clauses[0][0].isdecimal() else "This change " if report.is_plan else "A sync "
        sentences.append(f"{subject}{'; '.join(clauses)}.")
    if report.unseen:
        sentences.append(wording.incomplete(report))
    elif report.doubts or not clauses:
        sentences.append(f"Not all effects of {'this change' if report.is_plan else 'a sync'} are known.")
    return " ".join(sentences)


def _what_goes(report: Report) -> Iterator[str]:
    known = len({result.cluster for result in report.objects if result.cluster}.union(map(cluster_of, report.groups)))
    deleted = [group for group in report.groups if group.effect is EffectName.DELETE]
    unsure = {cluster for deletion in report.deletions if not deletion.is_certain for cluster in deletion.clusters}
    rolled = [group for group in report.groups if group.effect is EffectName.ROLLOUT]
    shrunk = [
        group for group in report.groups if group.removed != NO_MACHINES and group.effect is not EffectName.DELETE
    ]
    if counts.total(group.removed for group in shrunk) == (Size.exactly(_removed_unasked(report)), 0):
        shrunk = []  # `_what_is_undone` tells of the very same machines.
    clauses: list[tuple[str, list[Group], Callable[[Group], Size | None]]] = [
        ("replaces", [group for group in rolled if group.replaced != NO_MACHINES], lambda group: group.replaced),
        ("deletes", [group for group in deleted if cluster_of(group) not in unsure], lambda group: group.before),
        ("may delete", [group for group in deleted if cluster_of(group) in unsure], lambda group: group.before),
        ("removes", [group for group in shrunk if group.removed], lambda group: group.removed),
        ("may remove", [group for group in shrunk if not group.removed], lambda group: None),
    ]
    for verb, groups, machines in clauses:
        clusters = len(set(map(cluster_of, groups)))
        if groups and groups[0].effect is EffectName.DELETE and counts.total(map(machines, groups)).is_none:
            if len({cluster_of(group) for group in groups if group.kind == "ControlPlane"}) == clusters:
                yield f"{verb} {count(clusters, 'cluster')} with a hosted control plane"
            else:
                yield f"{verb} {count(len(groups), 'group')} with no machine in {count(clusters, 'cluster')}"
        elif groups:
            is_a_share = report.has_every_cluster and known > 1
            where = f"{clusters:,} of {count(known, 'cluster')}" if is_a_share else count(clusters, "cluster")
            yield f"{verb} {'at least ' if report.doubts else ''}{counts.total(map(machines, groups))} in {where}"
    if others := [one for one in report.deletions if not one.clusters]:
        verb = "deletes" if all(one.is_certain for one in others) else "may delete"
        yield f"{verb} {count(sum(len(one.objects) for one in others), 'object')} that Git still holds"
    if empty := [group for group in rolled if group.before == NO_MACHINES]:
        yield f"rolls {count(len(empty), 'group')} with no machine"


def _is_counted(group: Group) -> bool:
    return group.removed != NO_MACHINES or group.added != NO_MACHINES


def _what_is_undone(report: Report) -> Iterator[str]:
    if removed := _removed_unasked(report):
        yield f"removes {count(removed, 'machine')} that no commit asked to remove"
    if erased := sum(any(found.is_endpoint for found in result.overwrites) for result in report.objects):
        yield f"erases {count(erased, 'endpoint')}"


def _removed_unasked(report: Report) -> int:
    return sum(_machines_removed(found) for result in report.objects for found in result.overwrites)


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
    change = f"{format_path(found.path)}: {values.inline(found.live)} -> {values.inline(found.desired)}"
    return f"overwritten: {result.identity} {change}: this is no drift, but the apply writes it, which {harm}"


def _cluster_api_effects(report: Report) -> Iterator[Effect]:
    for result in report.objects:
        if is_cluster_api(result.identity.group):
            yield from (finding.effect for finding in result.drift)
            yield from result.waived


def may_roll_uncounted(report: Report) -> bool:
    """Whether a change may replace machines although no group among the inputs shows it."""
    has_unsized_group = any(group.effect is EffectName.ROLLOUT and not group.before for group in report.groups)
    has_unknown_group = _has_unknown_group(report)
    for effect in _cluster_api_effects(report):
        if effect.name is EffectName.ROLLOUT and effect.replicas is None and not has_unsized_group:
            return True
        if effect.rule is engine_rules.NOT_COMPUTED or effect.rule is engine_rules.NO_SUCH_CLASS:
            return True
        if effect.name is EffectName.UNKNOWN and effect.may_roll and not has_unknown_group:
            return True
    return False


def _has_unknown_group(report: Report) -> bool:
    return any(EffectName.UNKNOWN in group.gated_effects() for group in report.groups)


def obstacles(report: Report) -> list[str]:
    """For the formats that have no outline."""
    by_reason: dict[str, list[str]] = {}
    for one in report.stalled:
        by_reason.setdefault(one.reason, []).append(f"{one.namespace}/{one.cluster}")
    refused = (f"refused: {one.identity}: {one.reason}" for one in report.refused)
    stalled = (f"stalled: {wording.some(names)}: {reason}" for reason, names in by_reason.items())
    return [*breaches(report), *_deletions(report), *refused, *stalled, *overwrites(report), *doubts(report)]


def overwrites(report: Report) -> list[str]:
    return [_overwrite(result, found) for result in report.objects for found in result.overwrites]


def doubts(report: Report) -> list[str]:
    return [f"not known: {one.what}: {one.reason}" for one in report.doubts]


def _deletions(report: Report) -> Iterator[str]:
    for one in report.deletions:
        what = wording.some(list(map(str, one.objects)))
        if one.clusters:
            what = (f"{count(one.machines, 'machine')} of " if one.machines else "") + wording.some(one.clusters)
        yield f"{'deletes' if one.is_certain else 'may delete'} {what}: {one.cause}"
        yield f"the safe way: {one.safe_way}"


def breaches(report: Report) -> list[str]:
    return [f"over a limit: {words}" for words in report.breaches]


def waivers(report: Report) -> list[str]:
    return list(map(_waiver, report.waivers))


def _waiver(one: Waived) -> str:
    subject = f"{one.kind} {f'{one.namespace}/{one.name}'.removeprefix('/')} {one.path}"
    line = f"{_WAIVER_WORDS[one.state]}: {subject}, until {one.until}: {one.reason}"
    return f"{line} ({one.owner})" if one.owner else line
