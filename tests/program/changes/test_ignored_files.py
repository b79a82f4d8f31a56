"""What a job writes where Git ignores it, or outside the checkout, is out of a change's reach."""

import shutil

import pytest

from support.programs import commit, git, save
from support.repository import config

CANARY = "Canary7"
PROJECT = ".capi-diff.yaml"
OTHER = "https://git.example.com/platform/other"


@pytest.fixture
def job(repo):
    repo.chart()
    repo.save(".gitignore", "private/\n")
    repo.save("private/a.yaml", {"a": CANARY, CANARY: 1})
    commit(repo.root)
    repo.save("chart/values.yaml", "{a: changed}")
    return repo


def refusal(repo, *arguments):
    done = repo.run("plan", "--base-ref", "main", *arguments, status=2)
    assert CANARY not in done.stdout + done.stderr
    return done.stderr


@pytest.mark.parametrize("key", ["values", "cluster-secrets"])
def test_a_first_project_file_cannot_name_an_ignored_file(job, key):
    job.save(PROJECT, {"version": 1, key: ["private/a.yaml"]})
    assert "Git ignores private/a.yaml" in refusal(job)


def test_an_option_and_a_merged_project_file_can(job):
    job.run("plan", "--base-ref", "main", "--values", "private/a.yaml", status=0)
    job.save(PROJECT, {"version": 1, "values": ["private/a.yaml"]})
    commit(job.root)
    job.save("chart/values.yaml", "{a: again}")
    job.run("plan", "--base-ref", "main", status=0)


@pytest.mark.parametrize("url", [OTHER, "git@git.example.com:platform/fleet"])
def test_a_first_project_file_cannot_name_an_ignored_folder(job, url):
    job.save(PROJECT, {"version": 1, "repositories": {url: "private"}})
    assert "is not among Git's files" in refusal(job)


@pytest.mark.parametrize(
    ("link", "target", "arguments"),
    [
        ("mine.yaml", "private/a.yaml", ["--values", "mine.yaml"]),
        ("mine", "private", ["--values", "mine/a.yaml"]),
        ("mine.yaml", "private/a.yaml", ["--cluster-secrets", "mine.yaml"]),
        ("chart/mine.yaml", "../private/a.yaml", ["--rules", "chart"]),
        ("mine", "private", ["--crds", "mine"]),
        (PROJECT, "private/a.yaml", []),
    ],
)
def test_a_link_does_not_lead_to_an_ignored_file(job, link, target, arguments):
    (job.root / link).symlink_to(target)
    assert "to a file that Git ignores" in refusal(job, *arguments)


def test_a_change_to_the_rules_uncovers_no_file_until_it_is_added(job):
    job.save(".gitignore", "")
    assert "Git ignores private/a.yaml at the base" in refusal(job)
    job.save("private/a.yaml", config("a"))
    git(job.root, "add", "private")
    assert "ConfigMap" in job.run("plan", "--base-ref", "main", status=1).stdout


def test_nor_does_an_attribute_that_garbles_the_rules(job):
    job.save(".gitignore", "")
    job.save(".gitattributes", ".gitignore working-tree-encoding=UTF-16LE\n")
    assert "Git ignores private/a.yaml at the base" in refusal(job)


def test_nor_does_a_file_that_the_job_overwrites(job):
    git(job.root, "add", "--force", "private")
    job.save("private/a.yaml", config(CANARY.lower()))
    assert "Git ignores private/a.yaml at the base" in refusal(job)


@pytest.mark.parametrize("key", ["values", "cluster-secrets", "rules", "crds"])
def test_steps_up_from_a_link_do_not_lead_out(job, key):
    save(job.root.parent / "outside.yaml", {"a": CANARY})
    (job.root / "link").symlink_to("chart/templates")
    job.save(PROJECT, {"version": 1, key: ["link/../../outside.yaml"]})
    assert "lies outside the repository" in refusal(job)


def test_a_folder_that_became_a_link_is_not_read_through(repo):
    repo.change({"folder/a.yaml": config("a")}, {})
    save(repo.root.parent / "outside/a.yaml", config("canary"))
    shutil.rmtree(repo.root / "folder")
    (repo.root / "folder").symlink_to("../outside")
    done = repo.run("plan", "--base-ref", "main")
    assert done.returncode and "canary" not in done.stdout + done.stderr
