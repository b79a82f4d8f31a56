"""Git histories that the real Argo CD and Flux controllers were given. hosts/README.md describes the files."""

import os
from pathlib import Path

import pytest

from support.changes import Changing
from support.histories import after
from support.objects import load
from support.programs import commit

FOLDER = Path(__file__).with_name("hosts")


def steps():
    """Each commit that is replayed, with the files of every revision up to it."""
    fleet = load((FOLDER / "fleet.yaml").read_text())
    for file in sorted(set(FOLDER.glob("*.yaml")) - {FOLDER / "fleet.yaml"}):
        recorded = load(file.read_text())
        for case in recorded["cases"]:
            history = [after(after(fleet, recorded["start"]), case.get("base", {}))]
            for number, step in enumerate(case["steps"], 1):
                history.append(after(history[-1], step))
                missed = [pytest.mark.xfail(reason=step["missed"], strict=True)] if "missed" in step else []
                if os.environ.get("EVERY_HISTORY") or step.get("always"):
                    yield pytest.param(list(history), step, id=f"{file.stem}: {case['name']}, {number}", marks=missed)


def planned(folder, history):
    repo, earlier = Changing(folder), {}
    for files in history:
        if earlier:
            commit(folder)
        repo.write(dict.fromkeys(earlier.keys() - files.keys()) | files)
        earlier = files
    plan = repo.plan()
    assert plan.status < 2, plan.errors
    return plan


def raises_a_version(before, files):
    def versions(side):
        return {text for text in ("v1.33.1", "v1.33.2") if text in str(side)}

    return "v1.33.2" in versions(files) - versions(before)


@pytest.mark.parametrize(("history", "step"), list(steps()))
def test_a_plan_says_what_the_real_hosts_did(tmp_path, history, step):
    plan = planned(tmp_path / "repo", history)
    deletions = [one for one in plan.deletions if one["clusters"]]
    doubted = {effect for one in plan.report.get("doubts", ()) for effect in one["couldBe"]}
    groups = plan.report["groups"]
    effects = {one["effect"] for one in groups}
    if "unknown" in step:
        assert plan.doubts and not deletions and set(step["unknown"]) <= doubted
        return
    most = max(step.get("may", 0), *step["deleted"])
    assert sum(one["machines"] for one in deletions) == most
    assert sum(one["machines"] for one in groups if one["effect"] == "delete") == most
    certain = sum(one["machines"] for one in deletions if one["certain"])
    assert certain <= min(step["deleted"]) or "by_hand" in step
    assert all(one["safeWay"] for one in deletions)
    assert most or "delete" not in doubted
    assert [one["group"] for one in groups if one["effect"] == "rollout"] == step.get("rolled", [])
    assert "deferred" in effects or step.get("rolled") or not raises_a_version(*history[-2:])
