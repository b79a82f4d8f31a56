"""From a comparison to its report. The forecast runs here, and each finding gets its effect, once."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .clusterapi import cluster_class, references
from .drift.compare import Compared, Comparison
from .model.objects import Identity
from .ownership.gitops_markers import Tool
from .results import Deleted, Deletion, Doubt, Finding, Forecast, Report, Result, Skipped, Status
from .rules import rule as engine_rules
from .rules.rule import RuleType

if TYPE_CHECKING:
    from .forecast.tracing import Reveal


class ByHosts(NamedTuple):
    """What only the hosts know about the objects."""

    sources: Mapping[Identity, str] = {}
    """The name of each one's host."""
    tools: Mapping[Identity, Tool] = {}
    forced: Collection[Identity] = ()
    """Those that are deleted and created anew if a change is refused."""
    deferred: Mapping[Identity, str] = {}
    """Those whose changes are held back, each with a sentence that says what would deliver them."""
    deletions: Sequence[Deletion] = ()
    forced_by_the_base: Collection[Identity] = ()
    """Those of `forced` whose host stops forcing in the same change, which may be in time."""


_NO_HOSTS = ByHosts()


def build(
    comparison: Comparison, hosts: ByHosts = _NO_HOSTS, reveal: "Reveal | None" = None, folds: bool = False
) -> Report:
    compared, sources, deferred = comparison.compared.values(), hosts.sources, hosts.deferred
    forecast, deleted, doubts = Forecast((), {}, (), {}, {}), Deleted((), ()), list[Doubt]()
    if hosts.deletions or any(one.is_changed for one in compared):
        from .forecast import deletions, marks, run  # A run that finds nothing does not pay for loading them.

        if comparison.is_plan:
            deferred = {**marks.deferred(comparison, hosts.tools), **deferred}
            doubts += marks.doubts(comparison, hosts.tools)
        forecast = run.forecast(comparison, hosts.forced, deferred, sources, reveal, folds)
        deleted = deletions.forecast(comparison, hosts.deletions, forecast, deferred, hosts.forced_by_the_base)
    clusters = references.cluster_of_each(
        (one.identity, obj) for one in compared for obj in (one.desired, one.stored) if obj
    )
    results, skipped, notices = [], list(comparison.skipped), list[str]()
    for one in compared:
        cluster, source = clusters.get(one.identity, ""), sources.get(one.identity, "")
        result = _result(one, comparison, forecast, cluster, source, one.identity in deferred)
        notices += (f"{one.identity}: {notice}" for notice in result.notices)
        if one.status is Status.IN_SYNC and not one.changes and one.used(engine_rules.WITHHELD):
            reason = "its secret values are encrypted or withheld; the rest shows no drift"
            skipped.append(Skipped(one.identity, one.api_version, reason))
        else:
            results.append(result)
    return Report(
        tuple(results),
        tuple(sorted(skipped)),
        tuple(dict.fromkeys((*comparison.warnings, *notices))),
        groups=deleted.groups,
        deletions=deleted.deletions,
        doubts=tuple(doubts),
        refused=tuple(forecast.refused.values()),
        stalled=forecast.stalled,
        is_plan=comparison.is_plan,
        unchecked=forecast.unchecked,
    )


def _result(
    one: Compared, comparison: Comparison, forecast: Forecast, cluster: str, source: str, is_deferred: bool
) -> Result:
    drift: list[Finding] = []
    overwrites: list[Finding] = []
    waived = []
    for (finding, _), effect in zip(one.changes, forecast.effects.get(one.identity, ()), strict=True):
        if not finding.rule:
            drift.append(finding._replace(effect=effect))
        elif finding.rule.type is RuleType.WAIVER:
            waived.append(effect)
        else:
            overwrites.append(finding._replace(effect=effect))
    refused = forecast.refused.get(one.identity)
    return Result(
        one.identity,
        one.api_version,
        one.status,
        drift=tuple(drift),
        explained=one.explained,
        cluster=cluster,
        reaches=tuple(cluster_class.clusters_reached(comparison.knowledge.context, one.identity)) if drift else (),
        notices=(*one.notices(), *forecast.notices.get(one.identity, ())),
        is_refused=refused is not None and not refused.waived,
        source=source,
        overwrites=tuple(overwrites),
        waived=tuple(waived),
        is_deferred=is_deferred,
    )
