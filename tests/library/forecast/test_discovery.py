"""Kinds, API versions and names that no API server takes."""

import pytest

import apiserver
from capi_normalizers import compare, plan
from capi_normalizers.refusals import by_discovery
from capi_normalizers.schemas import registry
from support import fleet
from support.objects import applied_as, make

INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io"


def reasons(report):
    return " ".join(one.reason for one in report.refused)


def template(version, name="a"):
    return make(f"{INFRASTRUCTURE}/{version} AzureMachineTemplate", "{spec: {template: {spec: {vmSize: big}}}}", name)


@pytest.mark.parametrize("forecast", [plan, compare])
def test_a_version_that_is_not_served_is_refused_though_no_field_changes(forecast):
    report = forecast([template("v1beta2")], [template("v1beta1")])
    assert "is v1beta2, at which AzureMachineTemplate is not served (by the CRD of azure-v" in reasons(report)
    assert "refused" in report.effects


def test_a_version_that_the_base_uses_is_one_of_a_later_release():
    assert not plan([template("v1beta2", "b")], [template("v1beta2")]).refused


def test_a_version_at_which_the_live_object_was_applied_is_served():
    live = applied_as(template("v1beta2"), template("v1beta2")) | {"apiVersion": f"{INFRASTRUCTURE}/v1beta3"}
    assert not compare([template("v1beta2")], [live]).refused


@pytest.mark.parametrize(
    ("version", "is_served", "is_refused"), [("v1", True, False), ("v1", False, True), ("v1beta1", True, True)]
)
def test_a_crd_among_the_inputs_decides(version, is_served, is_refused):
    crd = apiserver.open_crd(INFRASTRUCTURE, "AzureMachineTemplate")
    crd["spec"]["versions"][0]["served"] = is_served
    assert bool(plan([crd, template(version)], [crd]).refused) is is_refused


def test_a_version_of_one_of_kubernetes_own_kinds_is_not_checked():
    report = plan([make("policy/v1beta1 PodDisruptionBudget", "{}")], [])
    assert not report.refused and "refused" in report.effects
    assert "does not serve PodDisruptionBudget" in " ".join(report.warnings)


def test_a_class_that_asks_for_a_template_at_such_a_version_stalls_its_clusters():
    edit = {"ClusterClass/standard /spec/infrastructure/templateRef/apiVersion": f"{INFRASTRUCTURE}/v1beta9"}
    report = plan(fleet.edited(fleet.objects(), edit), fleet.objects(), namespace="fleet")
    assert report.stalled and all("whose apiVersion is v1beta9" in one.reason for one in report.stalled)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("cluster.x-k8s.io/v1beta2 MachineDeploymnet", "MachineDeployment in cluster.x-k8s.io"),
        (f"{INFRASTRUCTURE}/v1beta2 AwsMachineTemplate", f"AWSMachineTemplate in {INFRASTRUCTURE}"),
        (f"{INFRASTRUCTURE}/v1beta2 KubeadmConfigTemplate", "KubeadmConfigTemplate in bootstrap.cluster.x-k8s.io"),
        ("v1 Configmap", "ConfigMap?"),
    ],
)
def test_a_misspelt_kind_is_refused(written, meant):
    assert f"did you mean {meant}" in reasons(plan([make(written, "{}")], []))
    assert not plan([make(written, "{}", "b")], [make(written, "{}")]).refused


@pytest.mark.parametrize(
    "kind",
    [
        f"{INFRASTRUCTURE}/v1beta1 OscMachineTemplate",
        f"{INFRASTRUCTURE}/v1beta2 AWSManagedMachinePoolTemplate",
        f"vmware.{INFRASTRUCTURE}/v1beta1 VSphereCluster",
        "controlplane.cluster.x-k8s.io/v1alpha3 TalosControlPlaneTemplate",
        "cert-manager.io/v1 CertificateRequest",
    ],
)
def test_a_kind_of_which_nothing_is_known_is_not_refused(kind):
    assert not plan([make(kind, "{}")], []).refused


def test_no_real_kind_would_be_taken_for_a_misspelling_of_another(monkeypatch):
    known, mistaken = registry.bundled_kinds(), []
    for kind in known:
        monkeypatch.setattr(registry, "bundled_kinds", lambda kind=kind: [one for one in known if one != kind])
        if meant := by_discovery._meant_by(kind):
            mistaken.append((kind[1], meant[1]))
    assert mistaken == []
