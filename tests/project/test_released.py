"""What users stored with a released version keeps working. Never edit tests/released."""

import json

import pytest

from support.places import ROOT, SHARED
from support.programs import capi_diff, save

RELEASES = [*sorted(ROOT.glob("tests/released/*")), *sorted(SHARED.glob("stored/*"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: f"{folder.parent.name}/{folder.name}")


def snapshot_report(release):
    arguments = ("diff", release / "snapshot-desired.yaml", "--live", release / "snapshot.json")
    return json.loads(capi_diff(*arguments, "--explain", "-o", "json", status=1).stdout)


@each_release
def test_a_stored_pack_works(release):
    arguments = ("diff", release / "acme-desired.yaml", "--live", release / "acme-live.yaml")
    capi_diff(*arguments, status=1)
    capi_diff(*arguments, "--rules", release / "acme.yaml", status=0)
    capi_diff("rules", "test", release / "acme.yaml", status=0)


@each_release
def test_a_stored_snapshot_gives_the_same_drift(release):
    found = [[finding["path"] for finding in obj["drift"]] for obj in snapshot_report(release)["objects"]]
    assert found == json.loads((release / "snapshot-drift.json").read_text())


def test_a_stored_pack_may_disable_a_rule_that_is_gone(tmp_path):
    pack = save(tmp_path / "a.yaml", "{format: 1, rules: [], disable: [core/class-rollout, aws/eks-version]}")
    assert "aws/eks-version" not in capi_diff("rules", "list", "--rules", pack, status=0).stdout
