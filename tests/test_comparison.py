"""What counts as drift: ownership, lists, API versions, hosts' marks, causes and effects."""

import pytest

from capi_diff import selector
from capi_normalizers import compare
from support import AWS_CLUSTER, CLUSTER, CONFIG_MAP, PLANE, WORKERS, applied_as, drift, load, make

THING = "acme.example/v1 Thing"


def owned(live, *entries):
    """Each entry is `manager operation fieldsV1`, with an optional API version before the fields."""
    fields = []
    for entry in entries:
        head, _, tree = entry.partition(" {")
        manager, operation, *version = head.split()
        record = {
            "manager": manager,
            "operation": operation,
            "time": "2026-01-01T00:00:00Z",
            "fieldsV1": load("v: {" + tree)["v"],
        }
        fields.append(record | {"apiVersion": version[0] if version else live["apiVersion"]})
    return live | {"metadata": live["metadata"] | {"managedFields": fields}}


def first(desired, live):
    return compare([desired], [live]).objects[0].drift[0]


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


def test_one_inserted_item_is_one_difference():
    items = [{"n": n} for n in range(5000)]
    assert drift(compare([make(THING, {"v": [{"n": -1}, *items]})], [make(THING, {"v": items})])) == ["v[0]"]


def test_an_item_that_states_no_key_is_not_any_item():
    desired, live = (make(AWS_CLUSTER, f"{{spec: {{network: {{subnets: [{item}]}}}}}}") for item in ("{}", "{id: a}"))
    assert drift(compare([desired], [live])) == ["spec.network.subnets[0]", "spec.network.subnets[id=a]"]


def test_a_classs_variables_have_no_key_and_go_by_position():
    sides = (
        [make("cluster.x-k8s.io/v1beta2 ClusterClass", {"spec": {"variables": [{"name": n} for n in order]}})]
        for order in ("ab", "ba")
    )
    assert compare(*sides).has_drift


def test_without_the_class_variables_are_defaults_only_if_git_sets_none():
    none, some, live = (
        make(CLUSTER, f"{{spec: {{topology: {{classRef: {{name: c}}, variables: {variables}}}}}}}")
        for variables in ("null", "[{name: a}]", "[{name: a}, {name: b}]")
    )
    assert drift(compare([none], [applied_as(live, none)])) == []
    assert drift(compare([some], [applied_as(live, some)])) == ["spec.topology.variables[name=b]"]


def test_a_repeated_key_hides_nothing():
    def env(*values):
        variables = [{"name": "A", "value": value} for value in values]
        return make("v1 Pod", {"spec": {"containers": [{"name": "c", "env": variables}]}})

    assert len(drift(compare([env("1", "2")], [env("2", "1")]))) == 2
    assert len(drift(compare([env("1")], [env("1", "2")]))) == 1


@pytest.mark.parametrize("kind", ["AzureManagedControlPlane", "GCPManagedControlPlane", "OCIManagedControlPlane"])
def test_the_eks_rule_reaches_no_other_control_plane(kind):
    sides = (
        [make(f"infrastructure.cluster.x-k8s.io/v1beta1 {kind}", f"{{spec: {{version: {v}}}}}")]
        for v in ("v1.33.1", "v1.33")
    )
    assert drift(compare(*sides)) == ["spec.version"]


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


@pytest.mark.parametrize(
    ("text", "meets"), [("a=b", True), ("a!=b", False), ("a in (c, b),!x", True), ("x notin (b)", True), ("a,x", False)]
)
def test_selectors(text, meets):
    assert selector.parse(text)(make(THING, labels={"a": "b"})) == meets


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


GROUPS = "{spec: {topology: {version: v1.32.0, controlPlane: {replicas: 3}, workers: {machineDeployments: [{name: a, replicas: 4, class: c}]}}}}"


@pytest.mark.parametrize(
    ("kind", "live", "change", "effect"),
    [
        (WORKERS, "{spec: {replicas: 4, template: {spec: {version: v1.32.0}}}}", ("32", "33"), ("rollout", 4)),
        (WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 1m}}}}", ("1m", "2m"), ("in-place", None)),
        (WORKERS, "{spec: {selector: {matchLabels: {a: x1}}}}", ("x1", "x2"), ("unknown", None)),
        (PLANE, "{spec: {replicas: 3, kubeadmConfigSpec: {files: [{content: x1}]}}}", ("x1", "x2"), ("rollout", 3)),
        (CLUSTER, GROUPS, ("32", "33"), ("rollout", 7)),
        (CLUSTER, GROUPS, ("class: c", "class: d"), ("rollout", 4)),
        (CLUSTER, GROUPS, ("replicas: 4", "replicas: 5"), ("scale", None)),
        (CLUSTER, GROUPS, ("{name: a, replicas: 4, class: c}", ""), ("delete", 4)),
        (CLUSTER, GROUPS, (", workers: {machineDeployments: [{name: a, replicas: 4, class: c}]}", ""), ("delete", 4)),
    ],
)
def test_effects(kind, live, change, effect):
    found = first(make(kind, live.replace(*change)), applied_as(make(kind, live), make(kind, live))).effect
    assert (found.name, found.replicas) == effect
