"""The gate: whether a report holds what `--fail-on` or a project's limits forbid. What is unknown does not pass."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Effect, Group, Identity, Report, Result
from capi_normalizers.machines import NO_MACHINES, Size
from capi_normalizers.model import objects
from capi_normalizers.model.objects import CLUSTER, Context
from capi_normalizers.rules.rule import EffectName

from ..limits import SCALE_DOWN, Limit
from ..settings import Settings
from ..system.console import count
from . import forecast_wording

_RESIZING = (EffectName.SCALE, EffectName.DELETE)
_VERBS = {EffectName.ROLLOUT: "roll", EffectName.DELETE: "lose a group", SCALE_DOWN: "scale down"}
_VERBS_FOR_MACHINES = {EffectName.ROLLOUT: "be replaced", EffectName.DELETE: "be deleted", SCALE_DOWN: "be removed"}


class Verdict(NamedTuple):
    fails: bool
    breaches: tuple[str, ...] = ()
    """A sentence for each limit that the change goes beyond."""
    notes: tuple[str, ...] = ()


def judge(report: Report, contexts: Sequence[Context], given: Settings) -> Verdict:
    """With no gate, any drift fails."""
    if not given.fail_on and not given.limits:
        return Verdict(report.has_drift)
    with_unknown = not given.allow_unknown
    breaches = tuple(words for limit in given.limits for words in _breaches(limit, report, contexts, with_unknown))
    if not _words(report, with_unknown=False).isdisjoint(given.fail_on):
        return Verdict(True, breaches)
    possible = sorted(_words(report, with_unknown=True).intersection(given.fail_on))
    if not possible:
        return Verdict(bool(breaches), breaches)
    doubt = f"what is unknown about this change could be: {', '.join(possible)}"
    if given.allow_unknown:
        return Verdict(bool(breaches), breaches, (f"warning: {doubt}; allow-unknown lets it pass the gate",))
    return Verdict(True, breaches, (f"the gate fails, since {doubt}; to let that pass, set --allow-unknown",))


def _words(report: Report, with_unknown: bool) -> set[str]:
    found: set[str] = {*report.gated_effects(with_unknown)}
    has_smaller_group = any(_has(group, SCALE_DOWN, with_unknown) for group in _gated_groups(report))
    has_fewer_of_anything = any(_shrinking(report.objects, with_unknown))
    if has_smaller_group or has_fewer_of_anything or (with_unknown and _has_uncounted(report, SCALE_DOWN)):
        found.add(SCALE_DOWN)
    return found


def _shrinking(results: Iterable[Result], with_unknown: bool) -> Iterator[Effect]:
    """The effects that may take away pods, or machines of no known group."""
    for result in results:
        for finding in (*result.drift, *result.overwrites):
            if finding.effect.may_shrink and (with_unknown or EffectName.UNKNOWN not in finding.effect.gated):
                yield finding.effect


def _gated_groups(report: Report) -> Iterator[Group]:
    """What waits for a stall to be mended counts now, since no later plan shows it."""
    waiting = (group for one in report.stalled for group in one.waiting)
    return (group for group in (*report.groups, *waiting) if not group.waived)


def _has(group: Group, effect: str, with_unknown: bool) -> bool:
    if effect == SCALE_DOWN:
        return _machines(group, effect, with_unknown) != NO_MACHINES
    return effect in _effects(group, with_unknown)


def _effects(group: Group, with_unknown: bool) -> frozenset[EffectName]:
    """Where nothing is unknown, all that a group could be is what is held back, and that is certain."""
    return group.gated_effects(with_unknown or EffectName.UNKNOWN not in group.gated_effects(False))


def _machines(group: Group, effect: str, with_unknown: bool) -> Size | None:
    """How many of its machines such an effect takes, or None if that cannot be counted."""
    effects = _effects(group, with_unknown)
    if effect == SCALE_DOWN:
        if with_unknown and EffectName.UNKNOWN in effects and not group.could_be.isdisjoint(_RESIZING):
            return group.before
        if group.effect is EffectName.CREATE or effects.isdisjoint(_RESIZING):
            return NO_MACHINES
        return group.before and group.after and group.before.beyond(group.after)
    if effect not in effects:
        return NO_MACHINES
    return group.replaced if effect == group.effect == EffectName.ROLLOUT else group.before


def _breaches(limit: Limit, report: Report, contexts: Sequence[Context], with_unknown: bool) -> Iterator[str]:
    touched = (group for group in _gated_groups(report) if _has(group, limit.effect, with_unknown))
    groups = [group for group in touched if _is_selected(group, limit, contexts)]
    labelled = " with " + ",".join(f"{key}={value}" for key, value in limit.labels.items()) if limit.labels else ""
    is_uncounted = with_unknown and _has_uncounted(report, limit.effect)
    uncounted = "this change may do that to some that cannot be counted from these inputs"
    if limit.clusters is not None:
        rule = f"at most {count(limit.clusters, 'cluster')}{labelled} may {_VERBS[limit.effect]} in one change"
        clusters = len({(group.namespace, group.cluster) for group in groups})
        if clusters > limit.clusters:
            yield f"{rule}, and this one has {clusters:,}"
        elif is_uncounted:
            yield f"{rule}, and {uncounted}"
    if limit.machines is not None:
        where = f" in clusters{labelled}" if labelled else ""
        rule = (
            f"at most {count(limit.machines, 'machine')}{where} may {_VERBS_FOR_MACHINES[limit.effect]} in one change"
        )
        sizes = [_machines(group, limit.effect, with_unknown) for group in groups]
        machines = sum(size.most for size in sizes if size)
        if machines > limit.machines:
            yield f"{rule}, and this one has up to {machines:,}"
        elif is_uncounted or (with_unknown and None in sizes):
            yield f"{rule}, and {uncounted}"


def _has_uncounted(report: Report, effect: str) -> bool:
    """Whether the change may have that effect on machines which no group of the report stands for."""
    in_doubt = {name for doubt in report.doubts for name in doubt.could_be}
    if effect == EffectName.ROLLOUT:
        return effect in in_doubt or forecast_wording.may_roll_uncounted(report)
    of_cluster_api = (result for result in report.objects if objects.is_cluster_api(result.identity.group))
    for one in _shrinking(of_cluster_api, with_unknown=True):
        in_doubt |= one.gated
    return EffectName.DELETE in in_doubt or (effect == SCALE_DOWN and EffectName.SCALE in in_doubt)


def _is_selected(group: Group, limit: Limit, contexts: Sequence[Context]) -> bool:
    """A change cannot take its Cluster out of a limit: either side's labels count, and so does an absent Cluster."""
    identity = Identity(*CLUSTER, group.namespace, group.cluster)
    sides = [cluster for one in contexts for side in (one.live, one.desired) if (cluster := side.get(identity))]
    own = {objects.CLUSTER_NAME: group.cluster}  # The controller sets it, so Git seldom does.
    return not sides or any(limit.labels.items() <= (objects.labels(cluster) | own).items() for cluster in sides)
