"""What counts as drift."""

import pytest

from capi_normalizers import compare
from support.objects import AWS_CLUSTER, CLUSTER, PLANE, THING, applied_as, drift, make, owned


@pytest.mark.parametrize(
    ("desired", "live"), [(0, False), (1, True), (0, "0"), ([0], [False]), ({"a": 1}, {"a": True}), ("", {}), ([], {})]
)
def test_equality_knows_types(desired, live):
    assert compare([make(THING, {"spec": {"v": desired}})], [make(THING, {"spec": {"v": live}})]).has_drift


@pytest.mark.parametrize(
    ("manager", "cause"),
    [
        ("argocd-controller Apply", "removed-from-git"),
        ("my-pipeline-controller Apply", "removed-from-git"),
        ("kubectl-edit Update", "edited-in-cluster"),
        ("Mozilla Update", "edited-in-cluster"),
        ("helm Update", "unknown"),
        ("manager Update", None),
    ],
)
def test_a_field_that_only_the_cluster_has_is_judged_by_its_owner(manager, cause):
    live = owned(make(THING, "{spec: {a: 1}}"), f"{manager} {{f:spec: {{f:a: {{}}}}}}")
    found = compare([make(THING, "{spec: {}}")], [live]).objects[0].drift
    assert [finding.cause.name for finding in found] == [cause] * bool(cause)


def test_a_persons_label_is_no_drift_and_one_removed_from_git_is():
    live = make(THING, labels={"a": "1", "b": "2"})
    live = owned(
        live,
        "kubectl Apply {f:metadata: {f:labels: {f:a: {}}}}",
        "kubectl-label Update {f:metadata: {f:labels: {f:b: {}}}}",
    )
    assert drift(compare([make(THING)], [live])) == ["metadata.labels.a"]


def test_with_no_record_removals_cannot_be_seen_and_the_report_says_so_once():
    report = compare([make(THING, name=n) for n in "ab"], [make(THING, "{spec: {a: 1}}", n) for n in "ab"])
    assert not report.has_drift and len(report.warnings) == 1 and "--show-managed-fields" in report.warnings[0]


def test_an_empty_struct_that_git_dropped_is_drift_though_the_provider_filled_it():
    live = make(AWS_CLUSTER, "{spec: {network: {vpc: {ipv6: {cidrBlock: c}}}}}")
    before = make(AWS_CLUSTER, "{spec: {network: {vpc: {ipv6: {}}}}}")
    recorded = owned(
        live,
        "kubectl Apply {f:spec: {f:network: {f:vpc: {f:ipv6: {}}}}}",
        "manager Update {f:spec: {f:network: {f:vpc: {f:ipv6: {f:cidrBlock: {}}}}}}",
    )
    for one in (recorded, applied_as(live, before)):
        assert drift(compare([make(AWS_CLUSTER)], [one])) == ["spec.network.vpc.ipv6"]
        assert drift(compare([before], [one])) == []


def test_a_blank_does_not_excuse_a_value_that_git_used_to_set():
    live = make(AWS_CLUSTER, "{spec: {network: {vpc: {id: vpc-1}}}}")
    blank = make(AWS_CLUSTER, "{spec: {network: {vpc: {id: ''}}}}")
    assert drift(compare([blank], [applied_as(live, blank)])) == []
    assert drift(compare([blank], [applied_as(live, live)])) == ["spec.network.vpc.id"]


def test_a_field_added_inside_an_atomic_list_is_drift_with_only_the_annotation():
    desired = make(PLANE, "{spec: {kubeadmConfigSpec: {users: [{name: a}]}}}")
    live = applied_as(make(PLANE, "{spec: {kubeadmConfigSpec: {users: [{name: a, sudo: ALL}]}}}"), desired)
    assert drift(compare([desired], [live])) == ["spec.kubeadmConfigSpec.users[0].sudo"]


def test_without_the_class_variables_are_defaults_only_if_git_sets_none():
    none, some, live = (
        make(CLUSTER, f"{{spec: {{topology: {{classRef: {{name: c}}, variables: {variables}}}}}}}")
        for variables in ("null", "[{name: a}]", "[{name: a}, {name: b}]")
    )
    assert drift(compare([none], [applied_as(live, none)])) == []
    assert drift(compare([some], [applied_as(live, some)])) == ["spec.topology.variables[name=b]"]


@pytest.mark.parametrize("kind", ["AzureManagedControlPlane", "GCPManagedControlPlane", "OCIManagedControlPlane"])
def test_the_eks_rule_reaches_no_other_control_plane(kind):
    sides = (
        [make(f"infrastructure.cluster.x-k8s.io/v1beta1 {kind}", f"{{spec: {{version: {v}}}}}")]
        for v in ("v1.33.1", "v1.33")
    )
    assert drift(compare(*sides)) == ["spec.version"]


@pytest.mark.parametrize(
    "body",
    [
        "{stringData: {a: '**SOPS**'}}",
        "{data: {a: KipTT1BTKio=}}",
        "{data: {a: 'ENC[AES256_GCM,data:x]'}, sops: {mac: m}}",
    ],
)
def test_a_sops_value_is_unknown_but_its_key_is_compared(body):
    assert len(compare([make("v1 Secret", body)], [make("v1 Secret", "{data: {a: eA==}}")]).skipped) == 1
    assert drift(compare([make("v1 Secret", body)], [make("v1 Secret", "{data: {b: eA==}}")])) == ["data.a"]


def test_an_object_without_a_namespace_finds_its_one_counterpart():
    bare = make(THING, namespace="")
    assert not compare([bare], [make(THING)]).has_drift
    assert compare([bare], [make(THING)], namespace="other").has_drift
    assert compare([bare], [make(THING), make(THING, namespace="other")]).has_drift
