"""What the hosts' marks say about a whole object."""

import pytest

from capi_normalizers import compare
from support.objects import CLUSTER, CONFIG_MAP, THING, applied_as, make, owned


@pytest.mark.parametrize(
    ("in_git", "in_cluster"),
    [
        ({"argocd.argoproj.io/hook": "Skip"}, {}),
        ({"helm.sh/hook": "test"}, {}),
        ({"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"}, {}),
        ({}, {"kustomize.toolkit.fluxcd.io/ssa": "IGNORE"}),
        ({}, {"kustomize.toolkit.fluxcd.io/reconcile": "disabled"}),
    ],
)
def test_what_a_host_leaves_alone_is_listed_and_never_in_sync(in_git, in_cluster):
    report = compare(
        [make(CONFIG_MAP, "{data: {a: b}}", annotations=in_git)], [make(CONFIG_MAP, annotations=in_cluster)]
    )
    assert (report.objects, len(report.skipped)) == ((), 1)


@pytest.mark.parametrize(
    "marks", [{"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"}, {"helm.sh/hook": "crd-install"}]
)
def test_marks_that_still_create_an_object_leave_it_missing(marks):
    assert compare([make(CONFIG_MAP, annotations=marks)], []).objects[0].status == "missing"


@pytest.mark.parametrize(
    ("live", "is_extra"),
    [
        (owned(make(THING), "kustomize-controller Apply {f:spec: {}}"), True),
        (
            owned(make(THING, labels={"kustomize.toolkit.fluxcd.io/name": "a"}), "capi-topology Apply {f:spec: {}}"),
            False,
        ),
        (
            owned(
                make(THING, labels={"kustomize.toolkit.fluxcd.io/prune": "disabled"}), "kustomize-controller Apply {}"
            ),
            False,
        ),
        (applied_as(make(THING), make(THING)), True),
        (applied_as(make(THING), make(CLUSTER)), False),
        (make(THING, annotations={"argocd.argoproj.io/tracking-id": "app:acme.example/Thing:fleet/shop"}), True),
        (make(THING, annotations={"argocd.argoproj.io/tracking-id": "app:cluster.x-k8s.io/Cluster:fleet/shop"}), False),
        (make(THING), False),
    ],
)
def test_only_what_an_applier_owns_is_extra(live, is_extra):
    assert compare([], [live], prune=lambda _: True).has_drift == is_extra
