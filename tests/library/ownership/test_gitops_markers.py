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


ARGO, FLUX, HELM, KUBECTL = "argocd-controller", "kustomize-controller", "helm-controller", "kubectl"


def marked(applier, key, value):
    return owned(make(CONFIG_MAP, annotations={key: value}), f"{applier} Apply {{f:data: {{}}}}")


@pytest.mark.parametrize("applier", [ARGO, FLUX, HELM, KUBECTL])
@pytest.mark.parametrize(
    ("key", "value", "honouring"),
    [
        ("helm.sh/resource-policy", "keep", {HELM}),
        ("argocd.argoproj.io/sync-options", "Replace=true, Prune=false", {ARGO}),
        ("argocd.argoproj.io/sync-options", "Delete=false", set()),
        ("argocd.argoproj.io/compare-options", "IgnoreExtraneous", set()),
        ("kustomize.toolkit.fluxcd.io/prune", "disabled", {FLUX}),
        ("helm.sh/hook", "test", {ARGO, HELM}),
    ],
)
def test_a_keep_mark_counts_only_for_a_tool_that_honours_it(applier, key, value, honouring):
    assert compare([], [marked(applier, key, value)], prune=lambda _: True).has_drift == (applier not in honouring)


@pytest.mark.parametrize("applier", [ARGO, FLUX, HELM, KUBECTL])
@pytest.mark.parametrize(
    ("key", "value", "honouring"),
    [
        ("helm.sh/hook", "test", {ARGO, HELM}),
        ("argocd.argoproj.io/hook", "PreSync", {ARGO}),
        ("kustomize.toolkit.fluxcd.io/ssa", "Ignore", {FLUX}),
        ("helm.toolkit.fluxcd.io/driftDetection", "disabled", set()),
    ],
)
def test_a_skip_mark_counts_only_for_a_tool_that_honours_it(applier, key, value, honouring):
    desired = make(CONFIG_MAP, "{data: {a: b}}", annotations={key: value})
    assert compare([desired], [marked(applier, key, value)]).has_drift == (applier not in honouring)


def test_flux_creates_a_hook_like_any_other_object():
    built = make(CONFIG_MAP, annotations={"helm.sh/hook": "test"}, labels={"kustomize.toolkit.fluxcd.io/name": "a"})
    assert compare([built], []).objects[0].status == "missing"


def test_a_copy_in_another_namespace_is_not_extra():
    copy = make(THING, annotations={"argocd.argoproj.io/tracking-id": "app:acme.example/Thing:other/shop"})
    assert not compare([], [copy], prune=lambda _: True).has_drift


def test_an_object_that_shows_no_writer_is_a_warning():
    (warning,) = compare([], [make(THING)], prune=lambda _: True).warnings
    assert "Thing fleet/shop" in warning and "capi-diff plan" in warning


@pytest.mark.parametrize(
    "placeholder", ["{data: {a: eyJtYXNrIjoiKipTT1BTKioifQ==}}", "{stringData: {a: KipTT1BTKio=}}"]
)
def test_each_placeholder_of_flux_build_is_unknown(placeholder):
    report = compare([make("v1 Secret", placeholder)], [make("v1 Secret", "{data: {a: eA==}}")])
    assert (report.objects, len(report.skipped)) == ((), 1)
