"""The gate and the counts, through the command line."""

import json

import pytest

from capi_normalizers.model.objects import AUTOSCALER_BOUNDS
from support import fleet
from support.objects import CONFIG_MAP, WORKERS, make
from support.programs import capi_diff, commit, require, save

AUTOSCALED = dict(zip(AUTOSCALER_BOUNDS, ("0", "50"), strict=True))


def workers(replicas=None, version="v1.33.1", **metadata):
    size = {} if replicas is None else {"replicas": replicas}
    return make(
        WORKERS, {"spec": {"clusterName": "shop", "template": {"spec": {"version": version}}} | size}, "web", **metadata
    )


def plan(folder, base, head, *arguments, **options):
    save(folder / "base.yaml", *base)
    save(folder / "head.yaml", *head)
    return capi_diff("plan", "head.yaml", "--base", "base.yaml", *arguments, cwd=folder, **options)


@pytest.mark.parametrize(
    ("replicas", "headline", "sizes", "status"),
    [
        (0, "This change removes 6 machines in 1 cluster.", "web (6 -> 0 machines)", 1),
        (60, "This change replaces no machine; adds 54 machines.", "web (6 -> 60 machines)", 0),
    ],
)
def test_a_new_size_is_counted_and_only_a_smaller_one_is_a_scale_down(tmp_path, replicas, headline, sizes, status):
    done = plan(tmp_path, [workers(6)], [workers(replicas)], "--fail-on", "scale-down", status=status)
    assert done.stdout.splitlines()[0] == headline
    assert f"scale: {sizes}" in done.stdout


def test_an_autoscaled_group_gives_its_range_in_a_plan(tmp_path):
    base, head = workers(annotations=AUTOSCALED), workers(version="v1.33.2", annotations=AUTOSCALED)
    assert plan(tmp_path, [base], [head]).stdout.startswith("This change replaces 0 to 50 machines in")
    report = json.loads(plan(tmp_path, [base], [head], "-o", "json").stdout)
    assert report["groups"][0]["before"] == report["groups"][0]["after"] == {"least": 0, "most": 50}
    assert report["summary"]["machines"]["replaced"] == {"least": 0, "most": 50, "uncountedGroups": 0}


def test_an_autoscaled_group_of_a_topology_gives_its_live_size(tmp_path):
    group = {"name": "web", "class": "general", "metadata": {"annotations": AUTOSCALED}}
    live = fleet.edited(fleet.objects(), {"Cluster/stage /spec/topology/workers/machineDeployments": [group]})
    head = fleet.edited(
        live, {"Cluster/stage /spec/topology/variables": [{"name": "instanceType", "value": "c7i.large"}]}
    )
    made = make(
        WORKERS,
        {"spec": {"clusterName": "stage", "replicas": 17}},
        labels={"topology.cluster.x-k8s.io/deployment-name": "web"},
    )
    save(tmp_path / "head.yaml", *head)
    save(tmp_path / "live.yaml", *live, made)
    done = capi_diff("diff", "head.yaml", "--live", "live.yaml", "-n", "fleet", cwd=tmp_path)
    assert done.stdout.startswith("A sync replaces 17 machines in")


@pytest.mark.parametrize(
    ("kind", "arguments", "status"),
    [
        ("infrastructure.cluster.x-k8s.io/v1 AcmeMachinePool", ["rollout"], 1),
        ("infrastructure.cluster.x-k8s.io/v1 AcmeMachinePool", ["scale-down"], 1),
        ("infrastructure.cluster.x-k8s.io/v1 AcmeMachinePool", ["create"], 0),
        ("infrastructure.cluster.x-k8s.io/v1 AcmeMachinePool", ["rollout,scale-down", "--allow-unknown"], 0),
        ("infrastructure.cluster.x-k8s.io/v1 AcmeMachinePool", ["unknown", "--allow-unknown"], 1),
        (CONFIG_MAP, ["rollout,delete,scale-down"], 0),
        (CONFIG_MAP, ["refused"], 1),
    ],
)
def test_an_unknown_effect_fails_each_gate_that_it_could_be(tmp_path, kind, arguments, status):
    base, head = (make(kind, {"spec": {"size": size}}) for size in "ab")
    done = plan(tmp_path, [base], [head], "--fail-on", *arguments, status=status)
    assert ("--allow-unknown" in done.stderr) == (status == 1 and "unknown" not in arguments)


PRODUCTION = {f"Cluster/{name} /metadata/labels": {"env": "prod"} for name in ("prod", "stage")}
UPGRADE = {f"Cluster/{name} /spec/topology/version": "v1.33.9" for name in ("prod", "stage")}


def with_limits(folder, limits, edits, *arguments):
    require("git")
    base = fleet.edited(fleet.objects(), PRODUCTION)
    save(folder / "fleet.yaml", *base)
    save(folder / ".capi-diff.yaml", {"version": 1, "paths": ["fleet.yaml"], "limits": limits})
    commit(folder)
    save(folder / "fleet.yaml", *fleet.edited(base, edits))
    return capi_diff("plan", "--base-ref", "main", *arguments, cwd=folder)


@pytest.mark.parametrize(
    ("limit", "edits", "breach"),
    [
        ({"at-most": {"clusters": 0}, "labels": {"env": "test"}}, UPGRADE, ""),
        ({"at-most": {"clusters": 2}}, UPGRADE, ""),
        ({"at-most": {"clusters": 0}, "labels": {"cluster.x-k8s.io/cluster-name": "prod"}}, UPGRADE, "this one has 1"),
        (
            {"at-most": {"clusters": 1}},
            UPGRADE,
            "at most 1 cluster with env=prod may roll in one change, and this one has 2",
        ),
        ({"at-most": {"clusters": 1}}, UPGRADE | {"Cluster/stage /metadata/labels": {}}, "this one has 2"),
        ({"at-most": {"machines": 3}}, UPGRADE, "at most 3 machines in clusters with env=prod may be replaced"),
        ({"at-most": {"clusters": 0}}, {"Cluster/prod /spec/topology/classRef/name": "another"}, "this one has 1"),
        ({"at-most": {"machines": 1}, "effect": "scale-down"}, UPGRADE, ""),
        (
            {"at-most": {"machines": 1}, "effect": "scale-down"},
            {"Cluster/stage /spec/topology/workers/machineDeployments/0/replicas": 0},
            "this one has up to 2",
        ),
    ],
)
def test_a_limit_counts_the_clusters_that_have_its_labels(tmp_path, limit, edits, breach):
    done = with_limits(tmp_path, [{"effect": "rollout", "labels": {"env": "prod"}} | limit], edits)
    assert (done.returncode, "over a limit" in done.stdout) == (int(bool(breach)), bool(breach))
    assert breach in done.stdout


@pytest.mark.parametrize("most", [{"clusters": -1}, {"clusters": "five"}, {"cluster": 5}, {}])
def test_a_bad_limit_is_refused_with_its_line(tmp_path, most):
    done = with_limits(tmp_path, [{"effect": "rollout", "at-most": most}], UPGRADE)
    assert done.returncode == 2
    assert ".capi-diff.yaml" in done.stderr and "Traceback" not in done.stderr
