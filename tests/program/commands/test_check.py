"""`capi-diff check` as a command."""

import json

import pytest

from support.objects import CLUSTER, CONFIG_MAP, dump, make
from support.places import SHARED, needs_shared
from support.programs import capi_diff, save

TOPOLOGY = make(CLUSTER, "{spec: {topology: {version: v1.33.0}}}")


def controller(
    *args, label="cluster-api", version="v1.14.0", name="capi-controller-manager", key="cluster.x-k8s.io/provider"
):
    containers = [
        {"name": "proxy"},
        {"name": "manager", "image": f"r:5000/capi:{version}@sha256:0", "args": list(args)},
    ]
    return make(
        "apps/v1 Deployment", {"spec": {"template": {"spec": {"containers": containers}}}}, name, labels={key: label}
    )


def test_diff_mentions_a_finding_and_check_reports_it_as_json(diff, tmp_path):
    assert "gate-off; see capi-diff check" in diff([TOPOLOGY], [TOPOLOGY, controller()], status=0).stderr
    forgotten = save(tmp_path / "a.yaml", dump(make(CONFIG_MAP, name="a")) + dump(make(CONFIG_MAP)))
    (finding,) = json.loads(capi_diff("check", forgotten, "--live", "/dev/null", "-o", "json", status=1).stdout)[
        "findings"
    ]
    assert (finding["id"], finding["object"]["name"]) == ("duplicate-key", "shop") and "---" in finding["fix"]


@needs_shared
@pytest.mark.parametrize("folder", sorted(SHARED.glob("checks/*")), ids=lambda folder: folder.name)
def test_the_recorded_inputs(folder):
    case = json.loads((folder / "case.json").read_text())
    text = capi_diff(
        "check", folder / "desired.yaml", "--live", folder / "live.yaml", status=int(case["finding"])
    ).stdout
    assert [word for word in case["mentions"] if word not in text] == []
