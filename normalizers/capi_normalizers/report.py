"""From a comparison to its report. The forecast runs here, and each finding gets its effect, once."""

from collections.abc import Collection, Iterable, Mapping

from .clusterapi import cluster_class, references
from .drift.compare import Compared, Comparison
from .model.objects import Identity
from .results import Finding, Forecast, Report, Result, Skipped, Status
from .rules import rule as engine_rules
from .rules.rule import RuleType


def build(
    comparison: Comparison,
    forced: Collection[Identity] = (),
    sources: Mapping[Identity, str] | None = None,
    unread: Iterable[Skipped] = (),
    deferred: Mapping[Identity, str] | None = None,
) -> Report:
    """The last four are what only hosts know.

    They are the objects that Flux recreates if a change is refused, each object's host, the hosts passed over, and
    the objects whose changes a host holds back, each with a sentence that says what would deliver them.
    """
    compared = comparison.compared.values()
    sources, deferred = sources or {}, deferred or {}
    forecast = _forecast(comparison, forced, deferred)
    clusters = references.cluster_of_each(
        (one.identity, obj) for one in compared for obj in (one.desired, one.stored) if obj
    )
    results, skipped, notices = [], [*comparison.skipped, *unread], list[str]()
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
        groups=forecast.groups,
        refused=tuple(forecast.refused.values()),
        stalled=forecast.stalled,
        is_plan=comparison.is_plan,
        unchecked=forecast.unchecked,
    )


def _forecast(comparison: Comparison, forced: Collection[Identity], deferred: Mapping[Identity, str]) -> Forecast:
    if not any(one.is_changed for one in comparison.compared.values()):
        return Forecast((), {}, (), {}, {})
    from .forecast import run  # A run that finds nothing does not pay for loading it.

    return run.forecast(comparison, forced, deferred)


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
