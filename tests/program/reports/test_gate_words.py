"""Which gates and limits a change fails. A limit of no machine fails wherever its word does."""

from types import SimpleNamespace

import pytest

from capi_diff.limits import Limit
from capi_diff.reports import gate
from capi_normalizers import plan
from support.fleet import edited
from support.objects import CLUSTER, CONFIG_MAP, WORKERS, make

CORE, INFRASTRUCTURE = "cluster.x-k8s.io/v1beta2", "infrastructure.cluster.x-k8s.io/v1beta2"
OF_MACHINES = {"rollout", "delete", "scale-down"}


def workers(kind=WORKERS, replicas=4, made_of="AcmeMachinePool", **metadata):
    reference = {"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": made_of, "name": "web"}
    spec = {"clusterName": "shop", "template": {"spec": {"version": "v1.33.1", "infrastructureRef": reference}}}
    return make(kind, {"spec": spec | ({"replicas": replicas} if replicas else {})}, "web", **metadata)


POOL = workers(f"{CORE} MachinePool")
UNKNOWN = make(f"{INFRASTRUCTURE} AcmeMachinePool", {"spec": {"most": 5}}, "web")
MANAGED_POOL = workers(f"{CORE} MachinePool", made_of="AWSManagedMachinePool")
MANAGED = make(f"{INFRASTRUCTURE} AWSManagedMachinePool", {"spec": {"scaling": {"minSize": 1, "maxSize": 9}}}, "web")
HELD = workers(annotations={"kustomize.toolkit.fluxcd.io/reconcile": "disabled"})
CLOUDS_OWN = workers(replicas=None, annotations={"cluster.x-k8s.io/replicas-managed-by": "cloud"})
SET = workers(f"{CORE} MachineSet")
MACHINE = make(f"{CORE} Machine", {"spec": {"clusterName": "shop"}}, "web")
OWNED = make(f"{CORE} Machine", {"spec": {"clusterName": "shop"}}, "a", ownerReferences=[{"controller": True}])
SETTINGS = make(CONFIG_MAP, {"data": {"size": "a"}}, "web")
SECRET = make("v1 Secret", {"stringData": {"motd": "a"}}, "web")
READS_IT = make(
    "bootstrap.cluster.x-k8s.io/v1beta2 KubeadmConfigTemplate",
    {"spec": {"template": {"spec": {"files": [{"contentFrom": {"secret": {"name": "web", "key": "motd"}}}]}}}},
)


def failing(report, allow_unknown, **given):
    settings = SimpleNamespace(**{"fail_on": (), "limits": (), "allow_unknown": allow_unknown} | given)
    return gate.judge(report, [], settings).fails


@pytest.mark.parametrize(
    ("base", "edits", "certain", "possible"),
    [
        ([SET], {"MachineSet/web /spec/replicas": 1}, {"scale-down"}, set()),
        ([SET], {"MachineSet/web /spec/replicas": 5}, set(), set()),
        ([SET], {"MachineSet/web": None}, {"delete", "scale-down"}, set()),
        ([MACHINE], {"Machine/web": None}, {"delete", "scale-down"}, set()),
        ([POOL, UNKNOWN], {"AcmeMachinePool/web": None}, {"delete", "scale-down"}, set()),
        ([POOL, UNKNOWN], {"AcmeMachinePool/web /spec/most": 1}, set(), {"rollout", "scale-down"}),
        ([UNKNOWN], {"AcmeMachinePool/web /spec/most": 1}, set(), {"rollout", "scale-down"}),
        ([UNKNOWN], {"AcmeMachinePool/web /spec/most": None}, set(), OF_MACHINES),
        ([MANAGED_POOL, MANAGED], {"AWSManagedMachinePool/web /spec/scaling/maxSize": 20}, set(), set()),
        ([HELD], {"MachineDeployment/web /spec/replicas": 1}, {"scale-down"}, set()),
        ([HELD], {"MachineDeployment/web /spec/replicas": 9}, set(), set()),
        ([HELD], {"MachineDeployment/web /spec/template/spec/version": "v1.33.2"}, {"rollout"}, set()),
    ],
)
def test_a_gate_and_a_limit_agree(base, edits, certain, possible):
    report = plan(edited(base, edits), base)
    for allow_unknown, expected in ((True, certain), (False, certain | possible)):
        assert {word for word in OF_MACHINES if failing(report, allow_unknown, fail_on={word})} == expected
        limits = {word: [Limit(word, {}, None, 0)] for word in OF_MACHINES}
        assert {word for word in OF_MACHINES if failing(report, allow_unknown, limits=limits[word])} == expected


@pytest.mark.parametrize(
    ("base", "edits"),
    [
        ([MANAGED], {"AWSManagedMachinePool/web /spec/scaling/maxSize": 2}),
        ([MANAGED_POOL, MANAGED], {"AWSManagedMachinePool/web /spec/scaling/maxSize": 2}),
        ([CLOUDS_OWN], {"MachineDeployment/web /spec/replicas": 1}),
        ([make(CLUSTER, {"spec": {}}, "shop")], {"Cluster/shop": None}),
    ],
)
def test_machines_that_go_uncounted_are_over_any_limit(base, edits):
    report, limits = plan(edited(base, edits), base), [Limit("scale-down", {}, None, 1000)]
    assert failing(report, True, fail_on={"scale-down"})
    assert failing(report, False, limits=limits)
    assert not failing(report, True, limits=limits)


def test_a_machine_counts_once():
    base = [make(CLUSTER, {"spec": {}}, "shop"), workers(), OWNED, MACHINE]
    assert [(group.kind, group.machines) for group in plan([], base).groups] == [
        ("Machine", 1),
        ("MachineDeployment", 4),
    ]


@pytest.mark.parametrize(
    ("base", "edits", "effects"),
    [
        ([SETTINGS], {"ConfigMap/web /data/size": "b"}, {"in-place"}),
        ([SETTINGS], {"ConfigMap/web /data/a b": "b"}, {"refused", "immutable"}),
        ([SETTINGS], {"ConfigMap/web /data/size": "b", "ConfigMap/web /immutable": True}, {"in-place"}),
        ([SETTINGS | {"immutable": True}], {"ConfigMap/web /data/size": "b"}, {"refused", "immutable"}),
        ([SECRET], {"Secret/web /stringData/motd": "b"}, {"in-place"}),
        ([SECRET, READS_IT], {"Secret/web /stringData/motd": "b"}, {"deferred"}),
    ],
)
def test_plain_data_is_refused_only_where_the_api_server_refuses_it(base, edits, effects):
    assert plan(edited(base, edits), base).effects == effects
