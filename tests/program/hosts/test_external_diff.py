"""The external diff of `kubectl diff` and `argocd app diff`, on files."""

import json
import sys

import pytest

from support.objects import AUTOSCALED, AWS_CLUSTER, CLUSTER, CONFIG_MAP, WORKERS, applied_as, make
from support.programs import FORMATS, capi_diff, run, save

GIT = "{spec: {network: {subnets: [{id: a, isIpv6: false, tags: {team: x}}]}}}"


STORED = "{spec: {network: {subnets: [{id: a, routeTableId: r, tags: {team: x}}]}}}"


def directories(tmp_path, live, merged):
    for side, files in (("LIVE", live), ("MERGED", merged)):
        (tmp_path / side).mkdir()
        for name, content in files.items():
            save(tmp_path / side / name, content)
    return tmp_path / "LIVE", tmp_path / "MERGED"


def test_empty_null_and_pruned_files(tmp_path):
    a, b, c, d = (make(CONFIG_MAP, name=name) for name in "abcd")
    paths = directories(tmp_path, {"a": "", "b": "null\n", "c": c, "d": d}, {"a": a, "b": b, "d": d})
    report = json.loads(capi_diff(*paths, "-o", "json", status=1).stdout)
    assert {o["name"]: o["status"] for o in report["objects"]} == {"a": "missing", "b": "missing", "c": "extra"}
    assert report["summary"]["objects"] == 4


@pytest.mark.parametrize("before", [[], ["--output", "json"], ["diff"], ["-u", "-N"]])
def test_argocd_passes_options_first_and_then_two_files(tmp_path, before):
    live = save(tmp_path / "shop-live.yaml", make(CONFIG_MAP, "{data: {a: old}}"))
    done = capi_diff(*before, live, save(tmp_path / "shop", make(CONFIG_MAP, "{data: {a: new}}")), status=1)
    assert "old" in done.stdout and "new" in done.stdout
    capi_diff(*before, live, save(tmp_path / "shop", ""), status=1)


def test_a_value_that_kubectl_dropped_names_the_variable(tmp_path):
    assert "CAPI_DIFF_RULES" in capi_diff(*directories(tmp_path, {}, {}), "--rules", status=2).stderr


def test_a_fill_in_a_keyed_list_is_noise_only_for_a_client_side_apply(tmp_path):
    paths = directories(tmp_path, {"a": make(AWS_CLUSTER, STORED)}, {"a": make(AWS_CLUSTER, GIT)})
    capi_diff(*paths, status=1)
    capi_diff(*paths, "--apply=client", status=0)


def test_a_fill_that_git_used_to_set_is_drift(tmp_path):
    old = make(AWS_CLUSTER, STORED)
    capi_diff(
        *directories(tmp_path, {"a": applied_as(old, old)}, {"a": applied_as(make(AWS_CLUSTER, GIT), old)}), status=1
    )


def test_an_unchanged_file_still_serves_as_context(tmp_path):
    used = make(
        "cluster.x-k8s.io/v1beta2 ClusterClass",
        "{spec: {variables: [{name: v, schema: {openAPIV3Schema: {default: 1}}}]}}",
    )
    live, merged = (
        make(CLUSTER, f"{{spec: {{topology: {{classRef: {{name: shop}}, variables: [{v}]}}}}}}")
        for v in ("{name: v, value: 1}", "")
    )
    capi_diff(*directories(tmp_path, {"a": live, "b": used}, {"a": merged, "b": used}), status=0)


def test_it_loads_neither_typer_nor_a_way_to_run_kubectl(tmp_path):
    paths = directories(tmp_path, {"a": make(AWS_CLUSTER, STORED)}, {"a": make(AWS_CLUSTER, GIT)})
    imported = {
        line.split("|")[-1].strip()
        for line in run(sys.executable, "-X", "importtime", "-m", "capi_diff", *paths).stderr.splitlines()
    }
    assert "capi_normalizers.engine.walk" in imported and not imported & {
        "typer",
        "rich",
        "subprocess",
        "semver",
        "jsonpatch",
        "jsonschema",
    }


def resized(tmp_path, live, predicted):
    def pool(count):
        return {"a": make(WORKERS, {"spec": {"clusterName": "shop", "replicas": count}}, annotations=AUTOSCALED)}

    return directories(tmp_path, pool(live), pool(predicted))


@pytest.mark.parametrize("output", [name for name in FORMATS if name != "json"])
def test_an_explained_write_that_removes_machines_is_no_drift_and_is_shown(tmp_path, output):
    done = capi_diff(*resized(tmp_path, 5, 2), "-o", output, status=0)
    assert "which removes 3 machines" in done.stdout + done.stderr
    assert "replaces no machine" not in done.stdout


@pytest.mark.parametrize(("predicted", "failing"), [(2, {"scale", "delete"}), (7, {"scale"})])
def test_the_forecast_and_a_gate_see_it(tmp_path, predicted, failing):
    paths = resized(tmp_path, 5, predicted)
    report = json.loads(capi_diff(*paths, "-o", "json", status=0).stdout)
    assert [(group["effect"], group["machines"]) for group in report["groups"]] == [("scale", 5)]
    assert [(one["live"], one["desired"]) for one in report["objects"][0]["overwrites"]] == [(5, predicted)]
    assert {
        gate for gate in ("scale", "delete", "rollout") if capi_diff(*paths, "--fail-on", gate).returncode
    } == failing


def test_so_they_do_an_endpoint_that_is_blanked(tmp_path):
    live, blank = ({"a": make(CLUSTER, {"spec": {"controlPlaneEndpoint": {"host": host}}})} for host in ("a", ""))
    paths = directories(tmp_path, live, blank)
    assert capi_diff(*paths, status=0).stdout.startswith("A sync erases 1 endpoint.")
    capi_diff(*paths, "--fail-on=delete", status=1)


def test_but_no_write_that_is_harmless(tmp_path):
    paths = directories(tmp_path, {"a": make(AWS_CLUSTER, STORED)}, {"a": make(AWS_CLUSTER, GIT)})
    assert "overwritten" not in capi_diff(*paths, "--apply=client", "--fail-on=delete,scale,unknown", status=0).stdout
