"""The Action's scripts and those of the GitLab job, run on a real repository and against a stand-in for the API."""

import re
import shutil
import sys

import pytest

from support import code_hosts, fleet
from support.code_hosts import OWNER, TOKEN
from support.objects import WORKERS, load, make
from support.places import ROOT
from support.programs import capi_diff, commit, git, require, run, save

ACTION = load((ROOT / "action.yml").read_text())
GITLAB = load((ROOT / "examples/ci/gitlab-ci.yaml").read_text())["capi-diff"]


class Job:
    def __init__(self, checkout, home, service):
        self.checkout, self.home, self.service = checkout, home, service
        self.base = self.head = git(checkout, "rev-parse", "HEAD")
        self.merged_into = ""
        home.mkdir()


class OnGitHub(Job):
    def step(self, name, job="plan", **inputs):
        (step,) = (one for one in ACTION["runs"]["steps"] if one["name"] == name)
        known = {"runner.temp": self.home, "github.token": TOKEN, "github.event.number": 7, "strategy.job-index": 0}
        known |= {"github.workflow": "capi-diff", "github.job": job}
        known |= {"github.event.pull_request.base.sha": self.base, "github.event.pull_request.head.sha": self.head}

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: str(known[found[1]]), text)

        known |= {f"inputs.{key}": inputs.get(key, filled(one["default"])) for key, one in ACTION["inputs"].items()}
        env = {key: filled(value) for key, value in step.get("env", {}).items()}
        env |= {"RUNNER_TEMP": str(self.home), "GITHUB_STEP_SUMMARY": str(self.home / "summary")}
        env |= {"GITHUB_API_URL": self.service.url, "GITHUB_GRAPHQL_URL": f"{self.service.url}/graphql"}
        env |= {"GITHUB_REPOSITORY": "platform/fleet", "GITHUB_ACTION_PATH": str(ROOT)}
        folder = filled(step.get("working-directory", str(self.checkout)))
        return run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, env=env)

    def __call__(self, job="plan", **inputs):
        if not (self.home / "capi-diff").exists():
            (self.home / "capi-diff").symlink_to(sys.prefix)
        planned, self.posted = (self.step(name, job, **inputs) for name in ("Plan", "Post it"))
        return planned.returncode


class OnGitLab(Job):
    def __call__(self, job="plan"):
        if not (self.home / "env").exists():
            (self.home / "env").symlink_to(sys.prefix)
        env = {"GITLAB_CI": "true", "TOOLS": str(self.home), "CI_PROJECT_DIR": str(self.checkout), "CI_JOB_NAME": job}
        env |= {"CI_API_V4_URL": self.service.url, "CI_MERGE_REQUEST_PROJECT_ID": "3", "CI_MERGE_REQUEST_IID": "7"}
        env |= {"CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": self.merged_into}
        planned, self.posted = (
            run("bash", "-ec", "\n".join(GITLAB[part]), cwd=self.checkout, env=env | {"NOTES_TOKEN": TOKEN})
            for part in ("script", "after_script")
        )
        return planned.returncode


@pytest.fixture(autouse=True)
def outside_any_job(monkeypatch):
    monkeypatch.delenv("GITLAB_CI", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def service():
    with code_hosts.serving() as serving:
        yield serving


def scale(checkout, replicas):
    save(checkout / "workers.yaml", make(WORKERS, {"spec": {"clusterName": "shop", "replicas": replicas}}))
    return commit(checkout)


@pytest.fixture(params=[OnGitHub, OnGitLab])
def job(request, tmp_path, service):
    require("git")
    scale(tmp_path / "checkout", 3)
    return request.param(tmp_path / "checkout", tmp_path / "runner", service)


def test_a_later_run_updates_its_own_comment_and_no_other(job, service):
    scale(job.checkout, 4)
    assert job() == 1
    ((_, first),) = service.comments
    others = [("stranger", first), (OWNER, f"> {first}"), (OWNER, "another workflow's"), *[("stranger", "+1")] * 200]
    service.comments[:] = [*others, (OWNER, first), *others]
    scale(job.checkout, 5)
    job()
    assert "3 → 4" in first and "3 → 5" in service.comments.pop(len(others))[1] and service.comments == others * 2


def test_two_jobs_keep_a_comment_each(job, service):
    for name, replicas in [("east", 4), ("west", 5), ("east", 6)]:
        scale(job.checkout, replicas)
        job(name)
    assert [re.findall("3 → (.)", body) for _, body in service.comments] == [["6"], ["5"]]


def test_a_failed_run_leaves_no_earlier_all_clear_standing(job, service):
    assert job() == 0
    job.base = "0" * 40
    assert job() == 2
    ((_, body),) = service.comments
    assert "capi-diff failed" in body


def test_a_token_that_may_not_comment_is_told_and_never_printed(job, service):
    service.is_read_only = True
    assert job() == 0 and "403" in job.posted.stderr and TOKEN not in job.posted.stdout + job.posted.stderr
    assert job.posted.returncode == (0 if isinstance(job, OnGitHub) else 2)


@pytest.mark.parametrize("has_a_change", [False, True])
def test_on_a_merge_commit_only_the_requests_own_change_counts(job, service, has_a_change):
    git(job.checkout, "checkout", "-b", "topic")
    save(job.checkout / ("a.yaml" if has_a_change else "README.md"), make("v1 ConfigMap"))
    job.head = commit(job.checkout)
    git(job.checkout, "checkout", "main")
    job.merged_into = scale(job.checkout, 9)
    git(job.checkout, "merge", "--no-ff", "--message=a", "topic")
    assert job() == has_a_change and "replicas" not in service.comments[0][1]


def plant_programs(checkout):
    ran = checkout.parent / "ran"
    for name in ("venv", "pip", "ensurepip", "sitecustomize", "capi_diff", "yaml", "json", "setup"):
        save(checkout / f"{name}.py", f"open({str(ran)!r}, 'w')")
    return ran


def test_planning_and_posting_neither_run_nor_follow_a_file_of_the_checkout(job, service, tmp_path):
    ran, outside = plant_programs(job.checkout), tmp_path / "outside"
    outside.write_text("the runner's own")
    (job.checkout / "plan.md").symlink_to(outside)
    assert job() == 0 and not ran.exists()
    assert outside.read_text() == "the runner's own" and "runner's" not in service.comments[0][1]


@pytest.mark.parametrize("job", [OnGitHub], indirect=True)
def test_the_action_installs_itself_without_running_a_file_of_the_checkout(job, monkeypatch):
    monkeypatch.setenv("PIP_COMPILE", "false")  # That would take half of the time.
    ran = plant_programs(job.checkout)
    done = job.step("Install capi-diff")
    assert done.returncode == 0 and (job.home / "capi-diff/bin/capi-diff").exists() and not ran.exists()


@pytest.mark.parametrize("job", [OnGitHub], indirect=True)
def test_a_use_that_fails_before_it_plans_posts_no_plan_of_an_earlier_use(job, service, tmp_path, monkeypatch):
    assert job() == 0
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert job.step("Install capi-diff").returncode == 1
    job.step("Post it", "other")
    assert "capi-diff failed" in service.comments[1][1]


@pytest.mark.parametrize("job", [OnGitHub], indirect=True)
@pytest.mark.parametrize(("installs", "status"), [("true", 2), ("false", 1)])
def test_the_renderers_of_an_earlier_use_serve_only_one_that_asks_for_them(job, installs, status):
    require("kustomize")
    save(job.checkout / "app/kustomization.yaml", "configMapGenerator: [{name: a}]")
    save(broken := job.home / "capi-diff-renderers/bin/kustomize", "#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    assert job(paths="app", **{"install-renderers": installs}) == status


def test_both_jobs_pin_the_same_renderers():
    scripts = ("".join(step.get("run", "") for step in ACTION["runs"]["steps"]), "".join(GITLAB["before_script"]))
    action, gitlab = (re.findall(r"(?:kubernetes-helm|kustomize|flux)=[0-9]+\.[0-9]+\.[0-9]+", one) for one in scripts)
    assert action == gitlab and len(action) == 3 and action[0].startswith("kubernetes-helm=4.")


@pytest.mark.parametrize(("inputs", "status"), [({}, 0), ({"paths": "flux\n", "fail-on": "rollout"}, 1)])
def test_the_action_plans_the_example_fleet(tmp_path, service, inputs, status):
    require("git", "helm", "kustomize", "flux")
    job = OnGitHub(fleet.repository(tmp_path / "fleet"), tmp_path / "runner", service)
    job.base = ""
    fleet.replace(job.checkout / "clusters/prod.yaml", "m6i", "m7i")
    assert job(**inputs, **{"base-ref": "main"}) == status
    summary = (job.home / "summary").read_text()
    assert "replaces 6 machines in 1 cluster" in summary and service.comments[0][1].endswith(summary)


def test_outside_a_job_comment_names_what_it_lacks(tmp_path):
    done = capi_diff("comment", save(tmp_path / "plan.md", "a"), "--request=7", env={"GH_TOKEN": ""}, status=2)
    assert "GH_TOKEN is not set" in done.stderr


@pytest.mark.parametrize("odd", [{"POST": (301, {})}, {"GET": (200, {"message": "maintenance"})}], ids=str)
def test_an_odd_answer_is_neither_a_posted_comment_nor_an_empty_thread(job, service, odd):
    service.odd_answers = odd
    job()
    assert "check the address" in job.posted.stderr and not service.comments


@pytest.mark.parametrize("job", [OnGitLab], indirect=True)
def test_a_job_that_fails_before_it_plans_posts_no_file_of_the_checkout(job, service, monkeypatch):
    monkeypatch.setitem(GITLAB, "script", ["false"])
    save(job.checkout / "plan.md", "All is well.")
    job()
    assert service.comments[0][1].endswith("capi-diff failed; see the job's log.\n")
