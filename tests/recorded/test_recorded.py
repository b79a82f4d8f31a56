"""Cases that were recorded on a real API server, one to a line. docs/accuracy.md says how."""

import json
import re
from pathlib import Path

import jsonpatch
import pytest

from capi_normalizers import compare, format_path, plan


def lines(name):
    return list(map(json.loads, Path(__file__).with_name(f"{name}.jsonl").read_text().splitlines()))


def each(name):
    return pytest.mark.parametrize("case", lines(name), ids=lambda case: case["name"])


def reported(report):
    """Each drift as `Kind/name path`, without list selectors. A missing object has no path."""
    for result in report.objects:
        name = f"{result.identity.kind}/{result.identity.name}"
        yield from [name] * (result.status == "missing")
        yield from (name + " " + re.sub(r'\[(?!")[^]]*\]', "", format_path(found.path)) for found in result.drift)


@each("drift")
def test_the_labelled_drift_is_reported_and_no_other(case):
    def label_of(found):
        return next(
            (label for label in case["drift"] if found == label or found.startswith((f"{label}.", f"{label}["))), found
        )

    assert set(map(label_of, reported(compare(case["desired"], case["live"])))) == set(case["drift"])


@each("plans")
def test_a_plan_says_what_the_real_controllers_did(case):
    base = jsonpatch.apply_patch(lines("fleets")[case["fleet"]], case["to_base"])
    report = plan(jsonpatch.apply_patch(base, case["to_head"]), base)
    touched = (one for one in report.groups if one.effect != "in-place")
    assert {f"{one.cluster}/{one.group}": [one.effect, one.machines] for one in touched} == case["groups"]
    assert sorted(f"{one.identity.kind}/{one.identity.name}" for one in report.refused) == case["refused"]
    assert sorted(one.cluster for one in report.stalled) == case["stalled"]
