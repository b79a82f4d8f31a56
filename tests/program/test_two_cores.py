"""A large run shares its work with a second process, and gives the answers of a small one."""

import json
import os
import signal
import sys
import time

import pytest

import plans
from capi_diff.system import two_cores
from capi_normalizers import plan
from support import fleet
from support.objects import CONFIG_MAP, make
from support.programs import run, save

MANY = range(600)
needs_two_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="needs a second core")


ALWAYS_SPREAD = (
    "from capi_diff import main; from capi_diff.system import two_cores; two_cores._FEWEST_SECONDS = 0; main.main()"
)


@pytest.fixture
def long_run(monkeypatch):
    monkeypatch.setattr(two_cores, "_expected_seconds", lambda *_: 60)


def after_the_child_has_begun(mark, in_child):
    """A job that holds the parent back, so that the child is sure to take a share."""
    parent = os.getpid()

    def job(number):
        if os.getpid() != parent:
            mark.touch()
            in_child()
        while not mark.exists():
            time.sleep(0.01)
        return number, os.getpid()

    return job


@needs_two_cores
def test_two_processes_give_every_result_in_order(long_run, tmp_path):
    numbers, processes = zip(*two_cores.spread(after_the_child_has_begun(tmp_path / "a", int), MANY), strict=True)
    assert numbers == tuple(MANY) and set(processes) != {os.getpid()}


@needs_two_cores
@pytest.mark.parametrize("end", [lambda: os.kill(os.getpid(), signal.SIGKILL), lambda: 1 / 0], ids=["killed", "raises"])
def test_what_the_child_fails_to_do_is_done_again(long_run, tmp_path, end):
    results = two_cores.spread(after_the_child_has_begun(tmp_path / "a", end), MANY)
    assert results == [(number, os.getpid()) for number in MANY]


def test_the_work_is_done_if_no_process_can_be_started(long_run, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert two_cores.spread(str, MANY) == list(map(str, MANY))


def test_the_first_fault_is_the_one_raised(long_run):
    with pytest.raises(KeyError, match="300"):
        two_cores.spread(dict.fromkeys(range(300)).__getitem__, MANY)


def test_a_forecast_is_the_same_from_two_processes(tmp_path):
    base = [*fleet.objects(), *map(plans.cluster, MANY)]
    head = fleet.edited(base, {"KubeadmConfigTemplate/standard /spec/template/spec/preKubeadmCommands": ["a"]})
    files = save(tmp_path / "head.yaml", *head), "--base", save(tmp_path / "base.yaml", *base)
    done = run(sys.executable, "-c", ALWAYS_SPREAD, "plan", *files, "-n", "fleet", "-o", "json", status=1)
    found = [(one["cluster"], one["group"], one["effect"]) for one in json.loads(done.stdout)["groups"]]
    assert found == [(one.cluster, one.group, "rollout") for one in plan(head, base, namespace="fleet").groups]
    assert len(found) > len(MANY)


def test_drift_withheld_secrets_and_waivers_count_whichever_process_meets_them(tmp_path):
    def side(value, secret):
        maps = [make(CONFIG_MAP, {"data": {"a": value}}, f"n{number}") for number in MANY]
        return [*maps, *(make("v1 Secret", {"data": {"a": secret}}, f"n{number}") for number in MANY)]

    waiver = {"kind": "ConfigMap", "path": "data.a", "desired": "x", "live": "z", "until": "2999-01-01", "reason": "a"}
    waivers = [waiver | {"name": f"n{number}"} for number in MANY[::10]]
    save(tmp_path / ".capi-diff.yaml", {"version": 1, "accept": waivers})
    files = save(tmp_path / "a.yaml", *side("x", "**SOPS**")), save(tmp_path / "b.yaml", *side("z", "YQ=="))
    command = (sys.executable, "-c", ALWAYS_SPREAD, "diff", files[0], "--live", files[1], "-o", "json")
    report = json.loads(run(*command, cwd=tmp_path, status=1).stdout)
    in_sync = {obj["name"] for obj in report["objects"] if obj["status"] == "in-sync"}
    assert in_sync == {one["name"] for one in waivers}
    assert len(report["objects"]) == len(report["skipped"]) == len(MANY)
    assert {one["state"] for one in report["waivers"]} == {"in-force"}
