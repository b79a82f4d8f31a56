"""Each finding of `check`, beside the nearest input that is fine."""

import pytest

from capi_normalizers import ABSENT, feature_gates, report
from capi_normalizers.authoring import lint
from capi_normalizers.checks import run as checks
from capi_normalizers.drift.compare import with_live
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import paths
from capi_normalizers.schemas import registry
from support.objects import CLUSTER, PLANE, WORKERS, make

TOPOLOGY = make(CLUSTER, "{spec: {topology: {classRef: {name: a}, version: v1.33.0}}}")


POOL = make("cluster.x-k8s.io/v1beta2 MachinePool")


def remarks(desired, live, level="finding"):
    comparison = with_live(Knowledge.of(desired, live), desired, live, None)
    return [remark.id for remark in checks.remarks(comparison, report.build(comparison)) if remark.level == level]


def controller(
    *args, label="cluster-api", version="v1.14.0", name="capi-controller-manager", key="cluster.x-k8s.io/provider"
):
    containers = [
        {"name": "proxy"},
        {"name": "manager", "image": f"r:5000/capi:{version}@sha256:0", "args": list(args)},
    ]
    return make(
        "apps/v1 Deployment", {"spec": {"template": {"spec": {"containers": containers}}}}, name, labels={key: label}
    )


@pytest.mark.parametrize(
    ("args", "found"),
    [
        ([], ["gate-off"]),
        (["--feature-gates=ClusterTopology=T"], []),
        (["--feature-gates", " A=true,, ClusterTopology = 1"], []),
        (["--feature-gates=ClusterTopology=true", "--feature-gates=ClusterTopology=false"], ["gate-off"]),
        (["--feature-gates=AllAlpha=true"], []),
        (["--feature-gates=AllAlpha=true,ClusterTopology=false"], ["gate-off"]),
        (["--feature-gates=ClusterTopology=${CLUSTER_TOPOLOGY:=false}"], ["gate-placeholder"]),
        (["--feature-gates=ClusterTopology=yes"], ["gate-invalid"]),
    ],
)
def test_the_gate_flag_is_read_as_the_controller_reads_it(args, found):
    assert remarks([TOPOLOGY], [controller(*args)]) == found


def test_an_unlisted_gate_takes_the_default_of_its_release():
    assert remarks([POOL], [controller(version="v1.6.3")]) == ["gate-off"]
    assert remarks([POOL], [controller(version="v1.7.0")]) == []
    assert "gate-off" in remarks([POOL], [controller(version="dev")], "unchecked")
    assert "gate-off" in remarks([POOL], [], "unchecked")


def test_a_gate_that_the_sync_turns_on_is_no_finding():
    provider = make(
        "operator.cluster.x-k8s.io/v1alpha2 CoreProvider",
        "{spec: {manager: {featureGates: {ClusterTopology: true}}}}",
        "cluster-api",
    )
    assert remarks([TOPOLOGY, controller("--feature-gates=ClusterTopology=true")], [controller()]) == []
    assert remarks([TOPOLOGY, provider], [controller()]) == []


def test_a_gate_that_needs_another_stops_the_controller():
    def aws(gates):
        return [controller(f"--feature-gates={gates}", label="infrastructure-aws")]

    assert remarks([POOL], aws("EKSAllowAddRoles=true")) == ["gate-invalid"]
    assert remarks([POOL], aws("EKSAllowAddRoles=true,EKSEnableIAM=true")) == []


NEEDS = [(gate.provider, gate.name, need) for gate in feature_gates.known() for need in gate.needs]


@pytest.mark.parametrize(("label", "gate", "need"), NEEDS, ids=[f"{label}-{name}" for label, name, _ in NEEDS])
def test_every_row_of_the_gate_table(label, gate, need):
    kinds = sorted(need.kinds)
    assert [kind for kind in kinds if not registry.bundled_facts(kind)] == []
    body = {}
    if need.paths:
        candidates = (paths.parse(one) for one in paths.alternatives(need.paths[0]))
        body = {"a": "b"} if need.value is ABSENT else need.value
        for step in reversed(next(path for path in candidates if lint.is_known(kinds[0], path))):
            body = {step: body} if isinstance(step, str) else [body]
    desired = [make(f"{kinds[0][0]}/v1beta1 {kinds[0][1]}", body)]
    version = "v1.11.0" if gate == "ClusterResourceSet" else "v1.14.0"
    for value, which, expected in (("false", label, ["gate-off"]), ("true", label, []), ("false", "addon-helm", [])):
        flag = f"--feature-gates=AllAlpha=true,AllBeta=true,{gate}={value}"
        found = remarks(desired, [controller(flag, label=which, version=version)])
        assert [name for name in found if name.startswith("gate")] == expected


def provider(kind, name, body="{spec: {fetchConfig: {url: u}}}"):
    return make(f"operator.cluster.x-k8s.io/v1alpha2 {kind}", body, name)


@pytest.mark.parametrize(
    ("release", "other", "level"),
    [
        ("v0.17.0", "infrastructure-aws", "finding"),
        ("v0.17.1", "infrastructure-aws", None),
        ("v0.17.0", "aws", None),
        ("v0.17.0", "acme", "unchecked"),
    ],
)
def test_an_upgrade_under_an_old_operator(release, other, level):
    operator = controller(key="clusterctl.cluster.x-k8s.io/core", label="capi-operator", version=release)
    live = [
        operator,
        provider("AddonProvider", "helm", "{status: {installedVersion: v1.0.0}}"),
        provider("InfrastructureProvider", other),
    ]
    desired = [provider("AddonProvider", "helm", "{spec: {version: v1.1.0}}")]
    assert [one for one in ("finding", "unchecked") if remarks(desired, live, one)] == [level] * bool(level)


def test_a_provider_named_after_its_label_needs_a_fetch_config():
    assert remarks([provider("InfrastructureProvider", "infrastructure-aws", "{}")], []) == [
        "provider-named-after-label"
    ]
    assert remarks([provider("InfrastructureProvider", "infrastructure-aws")], []) == []


def test_references_need_a_served_version_and_a_contract_label():
    def crd(**labels):
        spec = (
            "{spec: {group: a.io, names: {kind: T}, versions: [{name: v1, served: false}, {name: v2, served: true}]}}"
        )
        return [make("apiextensions.k8s.io/v1 CustomResourceDefinition", spec, labels=labels)]

    def workers(version):
        reference = {"apiVersion": f"a.io/{version}", "kind": "T", "name": "t"}
        machine = {"clusterName": "a", "bootstrap": {}, "infrastructureRef": reference}
        return [make(WORKERS, {"spec": {"clusterName": "a", "selector": {}, "template": {"spec": machine}}})]

    labelled = crd(**{"cluster.x-k8s.io/v1beta1": "v1_v2"})
    assert remarks(workers("v2"), labelled) == []
    assert remarks(workers("v1"), labelled) == ["reference-version-not-served"]
    assert remarks(workers("v2"), crd()) == ["contract-label-missing"]
    assert remarks([make("a.io/v1 T")], labelled) == ["version-not-served"]
    assert "reference-version-not-served" in remarks(workers("v1"), [], "unchecked")
    assert remarks(workers("v2"), [controller()], "notice") == ["v1beta1-ending"]
    assert remarks(workers("v2"), [controller(version="v1.10.0")], "notice") == []


@pytest.mark.parametrize(
    ("version", "found"), [("v1.34.0", ["minor-version-skipped"]), ("v1.33.9", []), (1.3, ["unquoted-string"])]
)
def test_a_control_plane_version(version, found):
    assert remarks([make(PLANE, {"spec": {"version": version}})], [make(PLANE, "{spec: {version: v1.32.4}}")]) == found


def test_a_class_that_plans_upgrades_may_skip_a_minor():
    desired, live = (
        make(CLUSTER, f"{{spec: {{topology: {{classRef: {{name: shop}}, version: {v}}}}}}}")
        for v in ("v1.34.0", "v1.32.0")
    )
    assert remarks([desired], [live]) == ["minor-version-skipped"]
    assert (
        remarks(
            [desired],
            [
                live,
                make(
                    "cluster.x-k8s.io/v1beta2 ClusterClass", "{spec: {kubernetesVersions: [v1.32.0, v1.33.0, v1.34.0]}}"
                ),
            ],
        )
        == []
    )


def test_an_object_with_a_withheld_value_is_still_checked():
    desired, live = (
        make(PLANE, {"spec": {"kubeadmConfigSpec": {"format": "ignition", "users": [{"passwd": value}]}}})
        for value in ("a", "**WITHHELD**")
    )
    assert remarks([desired], [live, controller(label="control-plane-kubeadm")]) == ["gate-off"]
