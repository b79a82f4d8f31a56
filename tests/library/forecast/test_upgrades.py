import pytest

from capi_normalizers import PackError, compare, load_pack, plan
from support.objects import WORKERS, make

OPERATOR = "operator.cluster.x-k8s.io/v1alpha2"
KINDS = {"cluster-api": "Core", "kubeadm": "ControlPlane"}


def provider(name, version):
    return make(f"{OPERATOR} {KINDS.get(name, 'Infrastructure')}Provider", {"spec": {"version": version}}, name)


def upgrade(name, before, after, *others):
    return plan([provider(name, after), *others], [provider(name, before), *others])


@pytest.mark.parametrize(
    ("name", "before", "after", "effect", "rule"),
    [
        ("cluster-api", "v1.11.3", "v1.14.0", "in-place", "operator/tested-upgrade"),
        ("cluster-api", "v1.10.3", "v1.14.0", "refused", "operator/too-many-minors"),
        ("cluster-api", "v1.14.0", "v1.15.0", "unknown", None),
        ("cluster-api", "v1.13.2", "v1.13.1", "unknown", None),
        ("aws", "v2.9.0", "v2.8.4", "refused", "operator/downgrade"),
        ("aws", "v2.4.0", "v2.11.0", "unknown", None),
        ("kubeadm", "v1.10.8", "v1.11.3", "rollout", "operator/kubeadm-timeout-conversion"),
        ("kubeadm", "v1.10.8", "v1.11.4", "in-place", "operator/tested-upgrade"),
        ("kubeadm", "v1.11.4", "v1.13.5", "rollout", "operator/kubeadm-join-mistaken"),
        ("kubeadm", "v1.11.4", "v1.13.6", "in-place", "operator/tested-upgrade"),
    ],
)
def test_the_effect_of_a_new_release(name, before, after, effect, rule):
    report = upgrade(name, before, after)
    (finding,) = report.objects[0].drift
    assert (finding.effect.name, finding.effect.rule and finding.effect.rule.id) == (effect, rule)
    assert effect in report.effects


@pytest.mark.parametrize(
    ("change", "other", "words"),
    [
        (("vsphere", "v1.15.0", "v1.16.0"), ("cluster-api", "v1.10.5"), "contract v1beta2, which cluster-api v1.10.5"),
        (("vsphere", "v1.15.0", "v1.16.0"), ("cluster-api", "v1.11.0"), ""),
        (
            ("cluster-api", "v1.14.0", "v1.16.0"),
            ("aws", "v2.11.1"),
            "infrastructure-aws v2.11.1 on the contract v1beta1",
        ),
        (("cluster-api", "v1.14.0", "v1.16.0"), ("aws", "v3.0.0"), ""),
        (("cluster-api", "v1.12.0", "v1.14.0"), ("aws", "v2.11.1"), ""),
    ],
)
def test_a_contract_that_the_other_side_lacks(change, other, words):
    reasons = [one.reason for one in upgrade(*change, provider(*other)).refused]
    assert [words in reason for reason in reasons] == ([True] if words else [])


def test_objects_and_references_at_a_version_that_the_release_drops():
    reference = "{apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: a}"
    workers = f"{{machineDeployments: [{{class: a, bootstrap: {{templateRef: {reference}}}}}]}}"
    others = [
        make(WORKERS, name="old"),
        make(WORKERS.replace("v1beta1", "v1beta2"), name="new"),
        make("infrastructure.cluster.x-k8s.io/v1beta1 AzureCluster"),
        make("cluster.x-k8s.io/v1beta2 ClusterClass", f"{{spec: {{workers: {workers}}}}}"),
    ]
    (refused,) = upgrade("cluster-api", "v1.14.0", "v1.16.0", *others).refused
    assert refused.identity.name == "old"
    assert "v1beta1, which cluster-api stops serving in v1.16.0" in refused.reason
    assert upgrade("cluster-api", "v1.12.0", "v1.14.0", *others).refused == ()
    sides = [make(f"{OPERATOR} BootstrapProvider", {"spec": {"version": v}}, "kubeadm") for v in ("v1.16.0", "v1.14.0")]
    (refused,) = plan([sides[0], *others], [sides[1], *others]).refused
    assert refused.reason.startswith("spec.workers.machineDeployments[0].bootstrap.templateRef names v1beta1")


def controller(tag):
    pod = {"spec": {"containers": [{"name": "manager", "image": f"example.com/capmox:{tag}"}]}}
    labels = {"cluster.x-k8s.io/provider": "infrastructure-proxmox"}
    return make("apps/v1 Deployment", {"spec": {"template": pod}}, "capmox-controller-manager", labels=labels)


@pytest.mark.parametrize(
    ("running", "effect"),
    [
        ([], "immutable"),
        ([provider("proxmox", "v0.7.5")], "deferred"),
        ([provider("proxmox", "v0.8.0")], "immutable"),
        ([provider("proxmox", "v0.8.0") | {"status": {"installedVersion": "v0.7.5"}}], "deferred"),
        (
            [make("clusterctl.cluster.x-k8s.io/v1alpha3 Provider", "{version: v0.7.5}", "infrastructure-proxmox")],
            "deferred",
        ),
        ([controller("v0.7.5")], "deferred"),
        ([controller("latest")], "immutable"),
    ],
)
def test_a_rule_holds_for_the_release_that_runs(running, effect):
    def template(memory):
        spec = {"template": {"spec": {"sourceNode": "a", "templateID": 100, "memoryMiB": memory}}}
        return make("infrastructure.cluster.x-k8s.io/v1alpha1 ProxmoxMachineTemplate", {"spec": spec})

    (result,) = compare([template(16384)], [template(8192), *running]).objects
    assert result.effects == {effect}


def test_a_range_of_releases_that_cannot_be_read_is_refused():
    rule = (
        "{id: a/b, type: omitted, kinds: [a.io/B], paths: [spec.a], reason: a, source: a, when: {releases: {a: v1.2}}}"
    )
    with pytest.raises(PackError, match=r">=1\.11\.0"):
        load_pack(f"format: 1\nrules: [{rule}]", "pack.yaml")
