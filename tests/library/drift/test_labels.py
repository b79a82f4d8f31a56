"""The cause and the effect of a drift."""

import pytest

from capi_normalizers import compare
from support.objects import CLUSTER, PLANE, THING, WORKERS, applied_as, make, owned


def first(desired, live):
    return compare([desired], [live]).objects[0].drift[0]


def test_causes_claim_no_more_than_the_record_shows():
    one, two, three = (make(THING, {"spec": {"v": [n]}}) for n in (1, 2, 3))
    assert first(two, applied_as(one, one)).cause.name == "changed-in-git"
    assert first(one, applied_as(two, one)).cause.name == "edited-in-cluster"
    assert first(three, applied_as(two, one)).cause.name == "unknown"
    assert first(one, two).cause.name == "unknown"
    assert first(one, owned(two, "kubectl-edit Update {f:spec: {f:v: {}}}")).cause == (
        "unknown",
        "kubectl-edit",
        "2026-01-01T00:00:00Z",
    )


GROUPS = "{spec: {topology: {classRef: {name: k}, version: v1.32.0, controlPlane: {replicas: 3}, workers: {machineDeployments: [{name: a, replicas: 4, class: c}]}}}}"


@pytest.mark.parametrize(
    ("kind", "live", "change", "effect"),
    [
        (WORKERS, "{spec: {replicas: 4, template: {spec: {version: v1.32.0}}}}", ("32", "33"), ("rollout", 4)),
        (WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 1m}}}}", ("1m", "2m"), ("in-place", None)),
        (WORKERS, "{spec: {selector: {matchLabels: {a: x1}}}}", ("x1", "x2"), ("refused", None)),
        (WORKERS, "{spec: {novelty: x1}}", ("x1", "x2"), ("unknown", None)),
        (PLANE, "{spec: {replicas: 3, kubeadmConfigSpec: {files: [{path: a, content: x1}]}}}", ("x1", "x2"), ("rollout", 3)),
        (CLUSTER, GROUPS, ("32", "33"), ("rollout", 7)),
        (CLUSTER, GROUPS, ("class: c", "class: d"), ("unknown", None)),
        (CLUSTER, GROUPS, ("replicas: 4", "replicas: 5"), ("unknown", None)),  # A patch may read it.
        (CLUSTER, GROUPS, ("{name: a, replicas: 4, class: c}", ""), ("delete", 4)),
        (CLUSTER, GROUPS, (", workers: {machineDeployments: [{name: a, replicas: 4, class: c}]}", ""), ("delete", 4)),
    ],
)
def test_effects(kind, live, change, effect):
    found = first(make(kind, live.replace(*change)), applied_as(make(kind, live), make(kind, live))).effect
    assert (found.name, found.replicas) == effect
