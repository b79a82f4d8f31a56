"""`capi-diff plan` on the example fleet, in a real Git repository."""

import json
import shutil

import pytest

from support import fleet
from support.objects import CONFIG_MAP, WORKERS, make
from support.programs import FORMATS, capi_diff, commit, git, require, save

each_host = pytest.mark.parametrize("host", ["argocd", "flux"])


@pytest.fixture
def repo(tmp_path):
    require("git", "helm", "kustomize", "flux")
    return fleet.repository(tmp_path / "fleet")


def plan(repo, *arguments, **options):
    return capi_diff("plan", *arguments, "--base-ref", "main", cwd=repo, **options)


def groups(repo, *arguments, **options):
    report = json.loads(plan(repo, *arguments, "-o", "json", **options).stdout)
    return {f"{one['cluster']}/{one['group']}": f"{one['effect']} {one['machines']}" for one in report["groups"]}


@each_host
def test_an_unchanged_repository_changes_nothing(repo, host):
    assert plan(repo, host, status=0).stdout.startswith("This change replaces no machine.\n")


@each_host
def test_a_value_is_followed_to_its_machines_and_the_work_tree_stays(repo, host):
    fleet.replace(repo / "clusters/prod.yaml", "m6i", "m7i")
    before = git(repo, "status", "--porcelain", "--ignored")
    text = plan(repo, host, "--fail-on", "rollout", status=1).stdout
    assert text.startswith("This change replaces 6 machines in 1 cluster.\n")
    assert f"(from {'Application argocd' if host == 'argocd' else 'HelmRelease fleet'}/prod)" in text
    assert git(repo, "status", "--porcelain", "--ignored") == before


def test_the_base_is_the_merge_base(repo):
    git(repo, "branch", "topic")
    fleet.replace(repo / "clusters/prod.yaml", "m6i", "m7i")
    commit(repo)
    git(repo, "checkout", "topic")
    assert groups(repo) == {}


def test_a_project_may_lie_in_a_folder_of_a_repository(tmp_path):
    require("git", "helm", "kustomize")
    shutil.copytree(fleet.EXAMPLE, project := tmp_path / "platform")
    commit(tmp_path)
    fleet.replace(project / "clusters/prod.yaml", "m6i", "m7i")
    assert groups(project) == {"prod/web": "rollout 6"}


@pytest.mark.parametrize(
    "arguments", [["--base", "../base"], ["argocd", "--base", "../base/argocd", "--follow", "--repo", f"{fleet.URL}=."]]
)
def test_two_copies_outside_git_each_read_their_own_sources(tmp_path, arguments):
    require("helm", "kustomize")
    head, _ = (shutil.copytree(fleet.EXAMPLE, tmp_path / name) for name in ("head", "base"))
    fleet.replace(head / "clusters/prod.yaml", "m6i", "m7i")
    assert "replaces 6 machines" in capi_diff("plan", *arguments, cwd=head).stdout


def test_a_removed_file_deletes_its_cluster(repo):
    (repo / "clusters/stage.yaml").unlink()
    assert groups(repo, status=1) == {"stage/control-plane": "delete 1", "stage/web": "delete 2"}


def test_a_host_that_does_not_prune_leaves_it_behind(repo):
    fleet.replace(
        repo / "argocd/clusters.yaml",
        "  goTemplate:",
        "  syncPolicy: {preserveResourcesOnDeletion: true}\n  goTemplate:",
    )
    commit(repo)
    (repo / "clusters/stage.yaml").unlink()
    assert "Cluster fleet/stage: it is gone from Git, and is left behind" in plan(repo, status=0).stdout


@pytest.mark.parametrize("output", FORMATS)
def test_what_cannot_be_rendered_is_no_deletion(repo, output):
    save(repo / "clusters/stage.yaml", "version: '['")
    done = plan(repo, "-o", output, status=2)
    assert "Application argocd/stage" in done.stderr and "helm failed" in done.stderr
    assert "delete" not in done.stdout and "no drift" not in done.stdout
    assert output == "patch" or "argocd/stage" in done.stdout


@pytest.mark.parametrize(
    ("old", "new"), [("goTemplate: true", "goTemplate: ["), ("  name: clusters", "  nam: clusters")]
)
def test_a_broken_host_is_no_deletion(repo, old, new):
    fleet.replace(repo / "argocd/clusters.yaml", old, new)
    text = plan(repo, status=2).stdout
    assert "not seen: the file argocd/clusters.yaml" in text and "delete" not in text


def test_a_class_without_its_clusters_is_not_called_harmless(repo):
    fleet.replace(repo / "class/class.yaml", "g5", "g6")
    assert plan(repo, "--no-follow", "class").stdout.startswith("This change may replace machines that cannot")


def test_a_change_cannot_loosen_its_own_gate(repo):
    (repo / "clusters/stage.yaml").unlink()
    fleet.replace(
        repo / ".capi-diff.yaml", "fail-on: [delete, immutable]", "fail-on: [scale]\nexclude: [Application/stage]"
    )
    assert "the base's is the one in force" in plan(repo, status=1).stderr
    plan(repo, "--fail-on", "scale", status=0)


def test_the_gate_immutable_covers_every_refusal(repo):
    save(repo / "clusters/stage.yaml", "{controlPlane: 1, version: v1.35.0}")
    report = json.loads(plan(repo, "-o", "json", status=1).stdout)
    assert [(one["kind"], one["namespace"], one["name"]) for one in report["refused"]] == [
        ("Cluster", "fleet", "stage")
    ]


def test_an_empty_head_is_a_deletion_only_if_git_shows_one(tmp_path):
    require("git")
    save(tmp_path / "clusters/a.yaml", make(WORKERS, "{spec: {clusterName: shop, replicas: 2}}"))
    commit(tmp_path)
    save(tmp_path / "clusters/a.yaml", "")
    plan(tmp_path, "clusters", status=2)
    shutil.rmtree(tmp_path / "clusters")
    assert groups(tmp_path, "clusters", status=1) == {"shop/shop": "delete 2"}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--base-ref", "nowhere"], "nowhere"),
        (["--base-ref=--help"], "--help"),
        (["typo", "--base-ref", "main"], "typo"),
    ],
)
def test_a_wrong_revision_or_path_is_named(repo, arguments, says):
    assert says in capi_diff("plan", *arguments, cwd=repo, status=2).stderr


@pytest.mark.parametrize("output", FORMATS)
def test_two_files_are_compared_with_secrets_masked(tmp_path, output):
    def side(name, value):
        return save(
            tmp_path / name, make("v1 Secret", {"stringData": {"key": value}}), make(CONFIG_MAP, {"data": {"a": name}})
        )

    done = capi_diff("plan", side("head", "hunter2"), "--base", side("base", "hunter1"), "-o", output, status=1)
    assert "head" in done.stdout and "hunter" not in done.stdout + done.stderr
