"""What the runs of `monitor` have found, as Prometheus metrics. A label never holds a value out of a manifest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from capi_normalizers.model.values import Object, list_at, text_at
from capi_normalizers.results import Status, WaiverState
from capi_normalizers.rules.rule import EffectName


class RunResult(StrEnum):
    WHOLE = "whole"
    INCOMPLETE = "incomplete"
    """There is a report, and something could not be read."""
    FAILED = "failed"


class _Drift(NamedTuple):
    namespace: str
    cluster: str
    effect: str


class DriftMetrics(Collector):
    """Only a whole run can take drift away. Any other leaves what was known, and adds what it did see."""

    def __init__(self) -> None:
        self._runs = dict.fromkeys(RunResult, 0)
        self._last = RunResult.FAILED
        self._time_of_whole_run = 0.0
        self._drift_of_whole_run: Counter[_Drift] = Counter()
        self._drift: Counter[_Drift] = Counter()
        self._report: Object = {}

    def record(self, report: Object | None, now: float) -> RunResult:
        """`report` is the JSON report, if the run gave one."""
        self._last = RunResult.FAILED
        if report is not None:
            self._report, found = report, Counter(_drifts(report))
            self._last = RunResult.INCOMPLETE if report.get("unseen") else RunResult.WHOLE
            if self._last is RunResult.WHOLE:
                self._drift_of_whole_run, self._time_of_whole_run = found, now
            self._drift = self._drift_of_whole_run | found
        self._runs[self._last] += 1
        return self._last

    def collect(self) -> Iterator[Metric]:
        drifted = GaugeMetricFamily(
            "capi_diff_drifted_objects", "Objects that are not in sync, by their gravest effect.", labels=_Drift._fields
        )
        for labels, number in sorted(self._drift.items()):
            drifted.add_metric(_as_utf8(labels), number)
        runs = CounterMetricFamily("capi_diff_runs", "Runs by their result.", labels=["result"])
        for result, number in self._runs.items():
            runs.add_metric([result], number)
        yield from (drifted, runs, self._waivers())
        yield GaugeMetricFamily(
            "capi_diff_last_run_whole", "1 if the latest run read everything.", int(self._last is RunResult.WHOLE)
        )
        yield GaugeMetricFamily(
            "capi_diff_last_whole_run_timestamp_seconds",
            "When the latest run that read everything ended, or 0.",
            self._time_of_whole_run,
        )
        if self._report:
            unread, compared = len(list_at(self._report, "unseen")), self._report["summary"]["objects"]
            yield GaugeMetricFamily("capi_diff_unread_sources", "What the latest report could not read.", unread)
            yield GaugeMetricFamily("capi_diff_compared_objects", "The objects in the latest report.", compared)
            skipped = len(list_at(self._report, "skipped"))
            yield GaugeMetricFamily("capi_diff_skipped_objects", "The objects and hosts that it passed over.", skipped)

    def _waivers(self) -> Metric:
        ends: dict[tuple[str, ...], float] = {}
        for waiver in list_at(self._report, "waivers"):
            if waiver["state"] == WaiverState.IN_FORCE:
                end = (
                    datetime.fromisoformat(waiver["until"]).replace(tzinfo=UTC).timestamp()
                    + timedelta(1).total_seconds()
                )
                labels = waiver["kind"], waiver["namespace"], waiver["name"]
                ends[labels] = min(end, ends.get(labels, end))
        metric = GaugeMetricFamily(
            "capi_diff_waiver_expiry_timestamp_seconds",
            "When the first of an object's waivers in force ends.",
            labels=["kind", "namespace", "name"],
        )
        for names, end in sorted(ends.items()):
            metric.add_metric(_as_utf8(names), end)
        return metric


def _as_utf8(labels: Iterable[str]) -> list[str]:
    """JSON can spell half a surrogate pair, over which the whole page would fail."""
    return [label.encode(errors="backslashreplace").decode() for label in labels]


def _drifts(report: Object) -> Iterator[_Drift]:
    for one in list_at(report, "objects"):
        if one["status"] != Status.IN_SYNC:
            gravest = next((name for name in EffectName if name in list_at(one, "effects")), EffectName.UNKNOWN)
            yield _Drift(one["namespace"], text_at(one, "cluster").rpartition("/")[2], gravest)
