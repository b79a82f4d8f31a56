"""Objects of one name in several sources, and the untouched sources that a forecast needs."""

import pytest

from support import fleet
from support.changes import NEW, marked, synced, workers
from support.repository import SOURCE, config, kustomization

ROLLS = ["rollout web"]
*CLASS, PROD, STAGE = fleet.objects()
LARGER = {"ClusterClass/standard /spec/workers/machineDeployments/0/metadata": {"labels": {"tier": "a"}}}


def upgraded(cluster):
    return fleet.edited([cluster], {f"Cluster/{cluster['metadata']['name']} /spec/topology/version": "v1.33.99"})[0]


def test_an_example_beside_the_real_thing_is_no_error(repo):
    base = {"clusters/web.yaml": workers(), "examples/web.yaml": workers("v1.30.0")}
    assert repo.change(base, {"clusters/web.yaml": workers(NEW)}).plan(".", status=1).groups == ROLLS


def test_a_copy_elsewhere_does_not_hide_a_deletion(repo):
    base = {"clusters/web.yaml": workers(), "backup/web.yaml": workers()}
    assert repo.change(base, {"clusters/web.yaml": None}).plan(".").groups == ["delete web"]


def test_a_new_copy_in_the_same_folder_is_doubted(repo):
    repo.change({"c/web.yaml": workers()}, {"c/web-2.yaml": workers(NEW)})
    assert "stands twice" in repo.plan("--fail-on", "rollout", status=1).doubts


def two_management_clusters():
    return {f"{name}/sync.yaml": [SOURCE, kustomization(f"{{path: {name}/clusters}}")] for name in ("east", "west")} | {
        "east/clusters/a.yaml": config("a"),
        "west/clusters/a.yaml": config("a"),
    }


def test_each_management_cluster_has_its_own_forecast(repo):
    base = two_management_clusters() | {"east/clusters/web.yaml": workers(), "west/clusters/web.yaml": workers()}
    head = {"east/clusters/web.yaml": workers(NEW), "west/clusters/web.yaml": workers(NEW)}
    assert repo.change(base, head).plan(status=1).groups == ROLLS * 2


def test_a_move_to_the_other_management_cluster_deletes(repo):
    base = two_management_clusters() | {"east/clusters/web.yaml": workers()}
    head = {"east/clusters/web.yaml": None, "west/clusters/web.yaml": workers()}
    assert repo.change(base, head).plan().groups == ["create web", "delete web"]


def test_an_overlay_cannot_patch_a_change_back(repo):
    base = {"prod/kustomization.yaml": {"resources": ["web.yaml"]}, "prod/web.yaml": workers()}
    trial = {
        "trial/kustomization.yaml": {"resources": ["../prod"], "patches": [{"path": "old.yaml"}]},
        "trial/old.yaml": workers(),
    }
    assert "rollout web" in repo.change(base, trial | {"prod/web.yaml": workers(NEW)}).plan().groups


def test_a_new_host_cannot_patch_a_change_back(repo):
    base = {"prod/kustomization.yaml": {"resources": ["web.yaml"]}, "prod/web.yaml": workers()}
    patch = {
        "target": {"name": "web"},
        "patch": '[{"op": "add", "path": "/spec/template/spec/version", "value": "v1.33.1"}]',
    }
    head = {"prod/web.yaml": workers(NEW), "app.yaml": synced("prod", source={"kustomize": {"patches": [patch]}})}
    assert "rollout web" in repo.change(base, head).plan().groups


def test_a_folder_that_its_kustomization_drops_is_deleted(repo):
    base = {"c/kustomization.yaml": {"resources": ["web", "a.yaml"]}, "c/a.yaml": config("a")}
    base |= {"c/web/kustomization.yaml": {"resources": ["web.yaml"]}, "c/web/web.yaml": workers()}
    assert repo.change(base, {"c/kustomization.yaml": {"resources": ["a.yaml"]}}).plan().groups == ["delete web"]


def test_a_file_that_leaves_its_hosts_folder_is_deleted(repo):
    base = {"app.yaml": synced("c"), "c/a.yaml": config("a"), "c/web.yaml": workers()}
    assert "delete web" in repo.change(base, {"c/web.yaml": None, "archive/web.yaml": workers()}).plan().groups


def test_a_move_into_an_excluded_folder_is_not_understood(repo):
    base = {".capi-diff.yaml": {"version": 1, "exclude": ["play"]}, "app.yaml": synced("c"), "c/web.yaml": workers()}
    head = {"app.yaml": synced("play"), "c/web.yaml": None, "play/web.yaml": workers(NEW)}
    assert "takes it out of the comparison" in repo.change(base, head).plan(status=2).errors


@pytest.mark.parametrize("hosts", [{}, {"app.yaml": synced("c")}])
@pytest.mark.parametrize(
    ("key", "value"), [("kustomize.toolkit.fluxcd.io/reconcile", "disabled"), ("argocd.argoproj.io/hook", "Sync")]
)
def test_a_new_mark_does_not_hide_a_rollout(repo, hosts, key, value):
    plan = repo.change(hosts | {"c/web.yaml": workers()}, {"c/web.yaml": marked(key, value, NEW)}).plan()
    is_recreated_as_a_hook = hosts and value == "Sync"
    assert plan.groups == (["delete web", *ROLLS] if is_recreated_as_a_hook else ROLLS)


def hosted_apart(**more):
    files = {"class/all.yaml": CLASS, "prod/cluster.yaml": PROD, "stage/cluster.yaml": STAGE}
    return files | {"apps/all.yaml": [*(synced(name, name) for name in ("class", "prod", "stage")), *more.values()]}


def clusters(plan):
    return {one["cluster"] for one in plan.report["groups"]}


def test_a_changed_cluster_gets_its_class(repo):
    plan = repo.change(hosted_apart(), {"prod/cluster.yaml": upgraded(PROD)}).plan()
    assert {one.partition(" ")[0] for one in plan.groups} == {"rollout"}
    assert {one["name"] for one in plan.report["objects"] if one["kind"] == "Cluster"} == {"prod"}


def test_a_changed_class_gets_its_clusters(repo):
    assert clusters(repo.change(hosted_apart(), {"class/all.yaml": fleet.edited(CLASS, LARGER)}).plan()) == {
        "prod",
        "stage",
    }


@pytest.mark.parametrize(("name", "status"), [("aws-cluster", 1), ("dns", 0)])
def test_the_reach_of_a_class_is_in_doubt_beside_an_unread_source(repo, name, status):
    remote = synced(
        "", "remote", source={"repoURL": "https://charts.example.com", "chart": name, "targetRevision": "1.0.0"}
    )
    repo.change(hosted_apart(remote=remote), {"class/all.yaml": fleet.edited(CLASS, LARGER)})
    assert "Application fleet/remote" in repo.plan("--fail-on", "rollout", status=status).doubts
    assert "no machine" not in repo.headline()


def test_a_cluster_takes_the_nearest_class_of_its_name(repo):
    other = fleet.edited(CLASS, {"ClusterClass/standard /spec/workers/machineDeployments/0/class": "unheard-of"})
    base = {"east/class.yaml": other, "west/class.yaml": CLASS, "west/prod.yaml": PROD}
    plan = repo.change(base, {"west/prod.yaml": upgraded(PROD)}).plan("-n", "fleet")
    assert {one.partition(" ")[0] for one in plan.groups} == {"rollout"} and not plan.report["refused"]


@pytest.mark.parametrize(("contents", "fate"), [(config("a", size="2"), "excluded"), (workers(NEW), "read")])
def test_another_cluster_counts_only_if_it_manages_clusters(repo, contents, fate):
    before = config("a") if fate == "excluded" else workers()
    repo.change({"app.yaml": synced("c", destination={"name": "edge"}), "c/a.yaml": before}, {"c/a.yaml": contents})
    assert repo.plan().fates == {"c/a.yaml": fate}


def test_a_removed_host_is_seen_in_a_kustomization_that_cannot_be_built(repo):
    base = {"argo/kustomization.yaml": {"resources": ["https://example.com/install.yaml", "apps.yaml"]}}
    base |= {"argo/apps.yaml": [synced("c"), synced("d", "other")], "c/web.yaml": workers(), "d/a.yaml": config("a")}
    assert repo.change(base, {"argo/apps.yaml": synced("d", "other")}).plan(status=2).groups == ["delete web"]
