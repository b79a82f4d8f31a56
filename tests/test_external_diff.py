"""capi-diff as the external diff of `kubectl diff` and `argocd app diff`."""

import json
import sys

import pytest

from support import AWS_CLUSTER, CLUSTER, CONFIG_MAP, applied_as, capi_diff, dump, make, run, save

GIT = "{spec: {network: {subnets: [{id: a, isIpv6: false, tags: {team: x}}]}}}"
STORED = "{spec: {network: {subnets: [{id: a, routeTableId: r, tags: {team: x}}]}}}"
MODES = pytest.mark.parametrize("flags", [(), ("--server-side", "--force-conflicts")], ids=["client", "server"])


def kubectl_diff(server, manifest, *flags, program="capi-diff", **env):
    return run(
        "kubectl",
        "diff",
        "-f",
        "-",
        *flags,
        stdin=dump(manifest),
        env=server.env | {"KUBECTL_EXTERNAL_DIFF": program} | env,
    )


@MODES
def test_real_kubectl_is_quiet_about_noise_and_loud_about_drift(server, flags):
    name = f"external-{len(flags)}"
    server.apply([make(AWS_CLUSTER, GIT, name)], *flags)
    written = json.dumps({"spec": make(AWS_CLUSTER, STORED)["spec"]})
    server.kubectl("patch", "-n", "fleet", "awscluster", name, "--field-manager=manager", "--type=merge", "-p", written)
    assert kubectl_diff(server, make(AWS_CLUSTER, GIT, name), *flags, program="diff -r").returncode == 1
    quiet = kubectl_diff(server, make(AWS_CLUSTER, GIT, name), *flags)
    assert quiet.returncode == 0 and "would still write" in quiet.stderr
    loud = kubectl_diff(
        server, make(AWS_CLUSTER, GIT.replace("team: x", "team: z"), name), *flags, program="capi-diff --output=json"
    )
    assert loud.returncode == 1
    assert [d["path"] for d in json.loads(loud.stdout)["objects"][0]["drift"]] == [
        "spec.network.subnets[id=a].tags.team"
    ]


@pytest.mark.parametrize("output", ["text", "unified", "json", "patch", "markdown"])
def test_what_kubectl_leaks_of_new_changed_and_pruned_secrets_is_masked(server, output):
    def secret(name, value):
        return make("v1 Secret", {"stringData": {"key": value}}, f"{output}-{name}", labels={"leak": output})

    server.apply([secret("old", "hunter2-old"), secret("gone", "hunter2-gone")])
    both = {
        "apiVersion": "v1",
        "kind": "List",
        "items": [secret("old", "hunter2-changed"), secret("new", "hunter2-new")],
    }
    done = kubectl_diff(server, both, "--prune", "-l", f"leak={output}", CAPI_DIFF_OUTPUT=output, CAPI_DIFF_EXPLAIN="1")
    assert done.returncode == 1 and all(f"{output}-{name}" in done.stdout for name in ("old", "gone", "new"))
    assert "hunter2" not in done.stdout + done.stderr and "aHVudGVy" not in done.stdout + done.stderr


def test_it_runs_as_a_kubectl_plugin(server):
    assert run("kubectl", "capi-diff", "--version", env=server.env, status=0).stdout.startswith("capi-diff ")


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
    assert "yaml" in imported and not imported & {"typer", "rich", "subprocess", "semver", "jsonpatch"}
