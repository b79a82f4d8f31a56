"""capi-diff under the real `kubectl diff`."""

import json

import pytest

from support.objects import AWS_CLUSTER, dump, make
from support.programs import run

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
