"""What a pack says of an external patch narrows what is unknown."""

import json

import pytest

from capi_normalizers import Catalog, load_pack, plan
from support import fleet

BASE = fleet.edited(
    fleet.objects(),
    {
        "ClusterClass/standard /spec/patches/-": {"name": "own", "external": {"generatePatchesExtension": "own.fleet"}},
        "ClusterClass/standard /spec/variables/-": {
            "name": "image",
            "required": False,
            "schema": {"openAPIV3Schema": {"type": "string"}},
        },
    },
)
HEAD = fleet.edited(BASE, {"Cluster/prod /spec/topology/variables/-": {"name": "image", "value": "new"}})
EVERYTHING_UNKNOWN = {"control-plane": "unknown", "web": "unknown", "train": "unknown"}


@pytest.mark.parametrize(
    ("entry", "groups"),
    [
        ({"reaches": {"worker_classes": ["gpu"]}}, {"train": "unknown"}),
        ({"reaches": {"control_plane": True}, "effect": "rollout"}, {"control-plane": "rollout"}),
        ({"reaches": {}}, {}),
        ({"reaches": {}, "variables": ["another"]}, EVERYTHING_UNKNOWN),
        ({"reaches": {}, "extension": "another.fleet"}, EVERYTHING_UNKNOWN),
    ],
)
def test_a_variable_reaches_only_the_groups_that_a_pack_names(entry, groups):
    declared = {"extension": "own.*", "variables": ["image"], "reason": "It picks the image."} | entry
    catalog = Catalog([load_pack(json.dumps({"format": 1, "external_patches": [declared]}), "ours")])
    report = plan(HEAD, BASE, namespace="fleet", catalog=catalog)
    assert {one.group: one.effect for one in report.groups} == groups
    assert ("rollout" in report.effects) == bool(groups)
