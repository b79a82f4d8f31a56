"""Refusals that depend on how the cluster is set up: its feature gates, and the way in which Git is applied."""

import pytest

from capi_normalizers import plan
from support import fleet
from support.objects import make

TAINTED = {
    "Cluster/stage /spec/topology/controlPlane/taints": [{"key": "a", "effect": "NoSchedule", "propagation": "Always"}]
}


@pytest.mark.parametrize("is_on", [True, False])
def test_the_operators_provider_settles_a_feature_gate(is_on):
    spec = {"manager": {"featureGates": {"MachineTaintPropagation": is_on}}}
    base = [*fleet.objects(), make("operator.cluster.x-k8s.io/v1alpha2 CoreProvider", {"spec": spec}, "cluster-api")]
    report = plan(fleet.edited(base, TAINTED), base, namespace="fleet")
    assert [one.rules for one in report.refused] == ([] if is_on else [("forecast/gate-off",)])
    assert not report.unchecked


def cluster(version, control_plane, labels):
    named = {"class": "a"} if version == "v1beta1" else {"classRef": {"name": "a"}}
    topology = named | {"version": "v1.33.1", "controlPlane": {"replicas": 1} | control_plane}
    return make(f"cluster.x-k8s.io/{version} Cluster", {"spec": {"topology": topology}}, labels=labels)


@pytest.mark.parametrize(
    ("version", "labels", "verdict"),
    [
        ("v1beta1", {"kustomize.toolkit.fluxcd.io/name": "fleet"}, "refused"),
        ("v1beta1", {"a": "b"}, "not checked"),
        ("v1beta2", {"kustomize.toolkit.fluxcd.io/name": "fleet"}, "admitted"),
    ],
)
def test_removing_a_groups_last_annotation(version, labels, verdict):
    """Watched on Cluster API v1.14.0, under a server-side apply."""
    report = plan([cluster(version, {}, labels)], [cluster(version, {"metadata": {"annotations": {"a": "b"}}}, labels)])
    assert (bool(report.refused), bool(report.unchecked)) == (verdict == "refused", verdict == "not checked")


def with_workers_of(kind, name, spec):
    reference = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "kind": kind, "name": name}
    edits = {
        "ClusterClass/standard /spec/patches": None,
        "ClusterClass/standard /spec/workers/machineDeployments/0/infrastructure/templateRef": reference,
    }
    template = make(f"{reference['apiVersion']} {kind}", {"spec": {"template": {"spec": spec}}}, name)
    return [*fleet.edited(fleet.objects(), edits), template]


def nutanix_class(memory):
    sizes = {"memorySize": memory, "systemDiskSize": "40Gi", "vcpuSockets": 2, "vcpusPerSocket": 1}
    return with_workers_of("NutanixMachineTemplate", memory.lower(), sizes | {"image": {"type": "name", "name": "a"}})


def test_a_webhook_that_sets_no_default_respells_nothing_so_another_spelling_rolls():
    """Watched with the provider's own webhook, at v1.10.3."""
    report = plan(nutanix_class("4096Mi"), nutanix_class("4Gi"), namespace="fleet")
    assert {one.effect for one in report.groups} == {"rollout"} and not report.refused


@pytest.mark.parametrize(("disk", "is_refused"), [({}, True), ({"nameSuffix": "data"}, False)])
def test_such_a_webhook_supplies_no_required_string(disk, is_refused):
    spec = {"vmSize": "a", "osDisk": {"osType": "Linux"}, "dataDisks": [{"diskSizeGB": 8, "lun": 0} | disk]}
    template = make(
        "infrastructure.cluster.x-k8s.io/v1beta1 AzureMachineTemplate", {"spec": {"template": {"spec": spec}}}
    )
    assert bool(plan([template], []).refused) is is_refused


def test_a_template_whose_webhook_refuses_the_controllers_dry_run_may_stall():
    """Watched with the provider's own webhook, at v1.12.0."""

    def side(size):
        return with_workers_of("GCPMachineTemplate", size, {"instanceType": size})

    report = plan(side("large"), side("small"), namespace="fleet")
    assert {one.effect for one in report.groups} == {"rollout"}
    assert "refused" in report.effects and "refuses the dry run" in " ".join(report.warnings)
