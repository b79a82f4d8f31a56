"""Objects at two API versions, and values that a webhook moves."""

import pytest

from capi_normalizers import compare
from support.objects import PLANE, THING, drift, make, owned

OLD = """{spec: {machineTemplate: {nodeDrainTimeout: 10m, infrastructureRef: {apiVersion: a.io/v1, name: t, namespace: fleet}},
  kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: {b: "2", a: "1"}}}}}}"""


NEW = """{spec: {machineTemplate: {spec: {deletion: {nodeDrainTimeoutSeconds: 600}, infrastructureRef: {apiGroup: a.io, name: t}}},
  kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: a, value: "1"}, {name: b, value: "2"}]}}}}}"""


NEW_PLANE = PLANE.replace("v1beta1", "v1beta2")


def test_either_generation_compares_with_the_other_at_gits_path():
    assert drift(compare([make(PLANE, OLD)], [make(NEW_PLANE, NEW)])) == []
    assert drift(compare([make(NEW_PLANE, NEW)], [make(PLANE, OLD)])) == []
    assert drift(compare([make(PLANE, OLD.replace("10m", "9m"))], [make(NEW_PLANE, NEW)])) == [
        "spec.machineTemplate.nodeDrainTimeout"
    ]
    reverse = drift(compare([make(NEW_PLANE, NEW.replace("600", "60"))], [make(PLANE, OLD)]))
    assert reverse == ["spec.machineTemplate.spec.deletion.nodeDrainTimeoutSeconds"]


@pytest.mark.parametrize(
    "entry",
    [
        "kubectl Apply controlplane.cluster.x-k8s.io/v1beta1 {f:spec: {f:kubeadmConfigSpec: {f:clusterConfiguration: {f:apiServer: {f:extraArgs: {f:b: {}}}}}}}",
        """kubectl-edit Update {f:spec: {f:kubeadmConfigSpec: {f:clusterConfiguration: {f:apiServer: {f:extraArgs: {'k:{"name":"b","value":"2"}': {.: {}}}}}}}}""",
    ],
)
def test_ownership_is_read_at_each_managers_own_version(entry):
    found = drift(compare([make(PLANE, OLD.replace('b: "2", ', ""))], [owned(make(NEW_PLANE, NEW), entry)]))
    assert found == ["spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.b"]


def test_another_pair_of_versions_reports_what_it_cannot_match():
    report = compare(
        [make("acme.example/v1alpha1 Thing", "{spec: {a: 1, old: 2}}")], [make(THING, "{spec: {a: 1, new: 2}}")]
    )
    assert drift(report) == ["spec.old"]
    assert any("kubectl get thing.v1alpha1.acme.example" in warning for warning in report.warnings)


def test_a_moved_value_that_git_dropped_is_drift_and_one_that_git_moved_too_is_not():
    kind = "infrastructure.cluster.x-k8s.io/v1beta1 AzureMachine"
    live = make(kind, "{spec: {vmSize: a, networkInterfaces: [{subnetName: web, privateIPConfigs: 1}]}}")
    recorded = owned(live, "kubectl Apply {f:spec: {f:vmSize: {}, f:subnetName: {}}}")
    assert drift(compare([make(kind, "{spec: {vmSize: a}}")], [recorded])) == ["spec.subnetName"]
    assert drift(compare([live], [recorded])) == []
