"""Both revisions are read as a host that clones the repository would get them."""

import pytest

from support.changes import NEW, Changing, chart, synced, workers
from support.programs import commit, git
from support.repository import SOURCE, config, kustomization

ROLLS = ["rollout web"]


def test_a_file_that_git_ignores_is_no_part_of_the_change(repo):
    repo.change(
        {".gitignore": "out/\n", "c/a.yaml": config("a")}, {"out/web.yaml": workers(), "c/out/b.yaml": config("b")}
    )
    assert repo.plan(status=0).fates == {}
    assert "Git ignores out" in repo.plan("out", status=2).errors


def test_an_ignored_copy_of_a_dependency_does_not_stand_in_for_it(repo):
    outer = {"apiVersion": "v2", "name": "outer", "version": "1.0.0"}
    outer["dependencies"] = [{"name": "chart", "version": "1.0.0", "repository": "file://../chart"}]
    repo.change(chart() | {"outer/Chart.yaml": outer, ".gitignore": "charts/\n"}, chart("outer/charts/chart"))
    repo.write({"chart/values.yaml": {"version": NEW}})
    assert repo.plan("outer").groups == ROLLS


def test_a_sparse_checkout_lacks_nothing(repo):
    repo.change({"one/a.yaml": config("a"), "two/web.yaml": workers()}, {})
    git(repo.root, "checkout", "-b", "change")
    repo.write({"two/web.yaml": workers(NEW)})
    git(repo.root, "commit", "-am", "Upgrade")
    git(repo.root, "sparse-checkout", "set", "one")
    assert not (repo.root / "two").exists()
    assert repo.plan().groups == ROLLS


def test_line_ends_that_git_converts_are_no_change(repo):
    repo.change({".gitattributes": "* text eol=crlf\n", "c/a.txt": "1\n2\n", "c/web.yaml": workers()}, {})
    (repo.root / "c/a.txt").unlink()
    git(repo.root, "checkout", ".")
    assert repo.plan(status=0).fates == {}


def test_a_link_is_read_with_what_it_leads_to(repo):
    repo.write({"app.yaml": synced("current"), "one/web.yaml": workers(), "two/web.yaml": workers(NEW)})
    (link := repo.root / "current").symlink_to("one")
    commit(repo.root)
    link.unlink()
    link.symlink_to("two")
    plan = repo.plan("--follow", "app.yaml")
    assert (plan.groups, plan.fates) == (ROLLS, {"current": "read"})


@pytest.mark.parametrize("folder", ["fleet", "all/fleet"])
def test_a_renamed_folder_keeps_its_past(repo, folder):
    repo.change(
        {"clusters/web.yaml": workers(), "all/a.yaml": config("a")},
        {"clusters/web.yaml": None, f"{folder}/web.yaml": workers(NEW)},
    )
    git(repo.root, "add", "-A")
    assert repo.plan(folder.partition("/")[0]).groups == ROLLS


@pytest.fixture
def with_submodule(repo, tmp_path):
    library = Changing(tmp_path / "library").change({"web.yaml": workers()}, {"web.yaml": workers(NEW)})
    git(library.root, "commit", "-am", "Upgrade")
    git(repo.root, "-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "c/shared")
    git(repo.root / "c/shared", "checkout", "HEAD~")
    return repo.change({"c/a.yaml": config("a")}, {})


def bump(repo):
    git(repo.root / "c/shared", "checkout", "main")
    git(repo.root, "add", "-A")


@pytest.mark.parametrize(
    "afterwards", [(), ("-C", "c/shared", "checkout", "HEAD~"), ("submodule", "deinit", "-f", "--all")]
)
def test_a_submodule_is_read_at_each_commit(with_submodule, afterwards):
    assert with_submodule.plan(status=0).fates == {}
    bump(with_submodule)
    if afterwards:
        git(with_submodule.root, *afterwards)
    assert with_submodule.plan().groups == ROLLS


def test_a_submodule_that_was_never_fetched_matters_only_if_it_moves(with_submodule, tmp_path):
    git(with_submodule.root, "checkout", "-b", "change")
    bump(with_submodule)
    git(with_submodule.root, "commit", "-m", "Bump")
    git(tmp_path, "clone", str(with_submodule.root), "clone")
    with_submodule.root = tmp_path / "clone"
    assert "git submodule update" in with_submodule.run("plan", "--base-ref", "origin/main", status=2).stderr
    with_submodule.run("plan", "--base-ref", "HEAD", status=0)


@pytest.mark.parametrize(("recurses", "groups"), [(True, ROLLS), (False, [])])
def test_flux_gets_a_submodule_only_if_it_asks(with_submodule, recurses, groups):
    source = SOURCE | {"spec": SOURCE["spec"] | {"recurseSubmodules": recurses}}
    with_submodule.write({"hosts.yaml": [source, kustomization("{path: c}")]})
    git(with_submodule.root, "add", "hosts.yaml")
    git(with_submodule.root, "commit", "-m", "Deliver it")
    bump(with_submodule)
    assert with_submodule.plan("--follow", "hosts.yaml").groups == groups


def test_another_branch_is_read_from_git(repo):
    repo.change({"app.yaml": synced("c"), "c/web.yaml": workers()}, {"c/web.yaml": workers(NEW)})
    git(repo.root, "checkout", "-b", "next")
    git(repo.root, "commit", "-am", "Upgrade")
    git(repo.root, "checkout", "main")
    repo.write({"app.yaml": synced("c", source={"targetRevision": "next"})})
    assert repo.plan().groups == ROLLS
    repo.write({"app.yaml": synced("c", source={"targetRevision": "unheard-of"})})
    assert "fetch it" in repo.plan(status=2).errors


@pytest.mark.parametrize("is_deleted", [True, False], ids=["it is deleted", "a checkout converts it"])
def test_the_base_is_read_with_its_own_attributes(repo, is_deleted):
    base = {"hosts/a.yaml": synced("c"), "c/web.yaml": workers(), "c/a.yaml": config("a")}
    repo.change(base, {".gitattributes": "web.yaml working-tree-encoding=UTF-7-IMAP\n"})
    git(repo.root, "add", ".gitattributes")
    (repo.root / "c/web.yaml").unlink()
    if not is_deleted:
        git(repo.root, "checkout-index", "--force", "--index", "c/web.yaml")
    plan = repo.plan("--fail-on", "delete")
    assert plan.groups == ["delete web"] if is_deleted else plan.status != 0
