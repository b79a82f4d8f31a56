"""What the webhook counts. No label holds anything of an object, so their number is fixed."""

from collections import Counter as Tally

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from capi_normalizers.model.objects import GroupKind

from ...cluster import mirror
from .review import Action, Answer

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        reviews = Counter("capi_diff_reviews", "Reviews, by what became of them.", ["action"], registry=registry)
        self._reviews = {action: reviews.labels(action.value) for action in Action}
        self._kept = Counter(
            "capi_diff_kept_differences", "Differences kept, or in observe mode to keep.", ["rule"], registry=registry
        )
        self._seconds = Histogram("capi_diff_review_seconds", "Time to answer.", buckets=_SECONDS, registry=registry)
        self._known = Gauge("capi_diff_known_objects", "Objects learnt from the cluster.", ["kind"], registry=registry)
        self._failures = Counter("capi_diff_read_failures", "Failed reads of the cluster.", ["kind"], registry=registry)

    def reviewed(self, answer: Answer, seconds: float) -> None:
        self._reviews[answer.action].inc()
        self._seconds.observe(seconds)
        for rule, number in Tally(found.rule.id for found in answer.kept if found.rule).items():
            self._kept.labels(rule).inc(number)

    def read_failed(self, kind: GroupKind) -> None:
        self._failures.labels(kind[1]).inc()

    def measure(self, copy: mirror.Mirror) -> None:
        for kind in mirror.KINDS:
            self._known.labels(kind[1]).set(len(copy.held[kind]))
