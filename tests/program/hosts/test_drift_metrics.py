"""A name out of a manifest stays a label's text."""

import prometheus_client
from prometheus_client.parser import text_string_to_metric_families

from capi_diff.servers.drift_metrics import DriftMetrics


def test_no_name_breaks_the_page_or_adds_a_metric():
    metrics = DriftMetrics()
    drifted = {"status": "drifted", "namespace": "a\ud800", "cluster": 'b"} 1\nforged{c="'}
    metrics.record({"summary": {"objects": 1}, "objects": [drifted]}, 0)
    first, *_ = text_string_to_metric_families(prometheus_client.generate_latest(metrics).decode())
    assert [one.labels for one in first.samples] == [
        {"namespace": r"a\ud800", "cluster": drifted["cluster"], "effect": "unknown"}
    ]
