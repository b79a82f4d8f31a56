"""The gate: whether a report holds what `--fail-on` or a project's limits forbid. What is unknown does not pass."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Group, Identity, Report
from capi_normalizers.machines import NO_MACHINES, Size
from capi_normalizers.model import objects
from capi_normalizers.model.objects import CLUSTER, Context
from capi_normalizers.rules.rule import EffectName

from ..limits import SCALE_DOWN, Limit
from ..settings import Settings
from ..system.console import count
from . import forecast_wording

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
    effects = [one.effect for result in report.objects for one in (*result.drift, *result.overwrites)]
    groups = list(_gated_groups(report))
    if with_unknown and any(EffectName.SCALE in doubt.could_be for doubt in report.doubts):
        found.add(SCALE_DOWN)
    if any(effect.may_shrink and (with_unknown or effect.name is not EffectName.UNKNOWN) for effect in effects):
        found.add(SCALE_DOWN)
    if any(_machines(group, SCALE_DOWN, with_unknown) != NO_MACHINES for group in groups):
        found.add(SCALE_DOWN)
    if _has_uncounted(report, SCALE_DOWN, with_unknown):
        found.add(SCALE_DOWN)
    return found


def _gated_groups(report: Report) -> Iterator[Group]:
    """What waits for a stall to be mended counts now, since no later plan shows it."""
    waiting = (group for one in report.stalled for group in one.waiting)
    return (group for group in (*report.groups, *waiting) if not group.waived)


def _has(group: Group, effect: str, with_unknown: bool) -> bool:
    if effect == SCALE_DOWN:
        return _machines(group, effect, with_unknown) != NO_MACHINES
    return effect in group.gated_effects(with_unknown)


def _machines(group: Group, effect: str, with_unknown: bool) -> Size | None:
    """How many of its machines such an effect takes, or None if that cannot be counted."""
    if effect == SCALE_DOWN:
        return group.removed
    if effect not in group.gated_effects(with_unknown):
        return NO_MACHINES
    return group.replaced if effect == group.effect == EffectName.ROLLOUT else group.before


def _breaches(limit: Limit, report: Report, contexts: Sequence[Context], with_unknown: bool) -> Iterator[str]:
    touched = (group for group in _gated_groups(report) if _has(group, limit.effect, with_unknown))
    groups = [group for group in touched if _is_selected(group, limit, contexts)]
    labelled = " with " + ",".join(f"{key}={value}" for key, value in limit.labels.items()) if limit.labels else ""
    is_uncounted = _has_uncounted(report, limit.effect, with_unknown)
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


def _has_uncounted(report: Report, effect: str, with_unknown: bool) -> bool:
    """Whether the change may have that effect on machines which no group of the report stands for."""
    in_doubt = {name for doubt in report.doubts for name in doubt.could_be} if with_unknown else set()
    if effect == EffectName.ROLLOUT:
        return effect in in_doubt or (with_unknown and forecast_wording.may_roll_uncounted(report))
    return EffectName.DELETE in in_doubt or (effect == SCALE_DOWN and EffectName.SCALE in in_doubt)


def _is_selected(group: Group, limit: Limit, contexts: Sequence[Context]) -> bool:
    """A change cannot take its Cluster out of a limit: either side's labels count, and so does an absent Cluster."""
    identity = Identity(*CLUSTER, group.namespace, group.cluster)
    sides = [cluster for one in contexts for side in (one.live, one.desired) if (cluster := side.get(identity))]
    return not sides or any(limit.labels.items() <= objects.labels(cluster).items() for cluster in sides)
