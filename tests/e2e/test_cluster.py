"""Reading a real API server."""

import json
import os
import pty
import signal
import socket
import subprocess

import pytest

from capi_diff import settings
from capi_diff.sources import cluster, kubectl
from support.objects import AWS_CLUSTER, CLUSTER, CONFIG_MAP, dump, load, load_all, make
from support.places import ROOT
from support.programs import capi_diff, commit, require, run, save

FLUX = ("--server-side", "--field-manager=kustomize-controller")


SUBNETS = "{spec: {region: eu, sshKeyName: key, network: {subnets: [{id: a, tags: {team: x}}]}}}"


def verdicts(server, desired, *flags, status=None):
    done = capi_diff(
        "diff", "-o", "json", *flags, stdin="---\n".join(map(dump, desired)), env=server.env, status=status
    )
    report = json.loads(done.stdout)
    return {o["name"]: [d["path"] for d in o["drift"]] or o["status"] for o in report["objects"]}, report


def grant(server, user, role):
    server.apply([role])
    server.kubectl("create", "clusterrolebinding", user, f"--clusterrole={role['metadata']['name']}", f"--user={user}")


def role(name, *rules):
    return make("rbac.authorization.k8s.io/v1 ClusterRole", {"rules": [load(rule) for rule in rules]}, name)


@pytest.mark.parametrize("flags", [FLUX, ()], ids=["server-side", "client-side"])
def test_a_removal_is_drift_and_a_fill_is_not(server, flags):
    name = f"fill-{len(flags)}"
    server.apply([make(AWS_CLUSTER, SUBNETS, name)], *flags)
    fill = '[{"op": "add", "path": "/spec/network/subnets/0/routeTableId", "value": "rtb-1"}]'
    server.kubectl("patch", "-n", "fleet", "awscluster", name, "--field-manager=manager", "--type=json", "-p", fill)
    assert verdicts(server, [make(AWS_CLUSTER, SUBNETS, name)], status=0)[0] == {name: "in-sync"}
    found, report = verdicts(server, [make(AWS_CLUSTER, SUBNETS.replace("sshKeyName: key, ", ""), name)], status=1)
    assert found == {name: ["spec.sshKeyName"]}
    assert report["objects"][0]["drift"][0]["cause"] == "removed-from-git"


@pytest.mark.parametrize("how", [("create",), ("apply",), ("apply", "--server-side")], ids=" ".join)
def test_built_in_defaults_are_quiet_however_the_objects_were_made(server, how):
    namespace = "-".join(word.strip("-") for word in how)
    text = (ROOT / "tests/e2e/built-in.yaml").read_text().replace("NAMESPACE", namespace)
    server.kubectl(*how, "-f", "-", stdin=text)
    assert "no drift" in capi_diff("diff", stdin=text, env=server.env, status=0).stdout


def test_what_does_not_exist_is_missing(server):
    desired = [make(AWS_CLUSTER, name="absent"), make("acme.example/v1 Widget", name="no-crd")]
    found, report = verdicts(server, desired, status=1)
    assert found == {"absent": "missing", "no-crd": "missing"}
    assert "Widget (acme.example/v1) is not installed in the cluster" in report["warnings"]


def test_a_version_that_is_not_served_is_read_at_another(server):
    server.apply([make(CLUSTER, "{spec: {topology: {classRef: {name: a}}}}", "older")])
    older = make("cluster.x-k8s.io/v1beta1 Cluster", "{spec: {topology: {class: b}}}", "older")
    assert verdicts(server, [older])[0] == {"older": ["spec.topology.class"]}


def test_check_says_each_fact_of_a_cluster_once(server):
    desired = [
        make("acme.example/v1 Widget"),
        make("cluster.x-k8s.io/v1beta1 Cluster"),
        make("apps/v1beta1 Deployment"),
    ]
    done = capi_diff("check", "-o", "json", stdin="---\n".join(map(dump, desired)), env=server.env, status=1)
    found = [finding["id"] for finding in json.loads(done.stdout)["findings"]]
    assert found == ["kind-not-installed", "version-not-served", "version-not-served"]
    assert done.stderr == "" and "--live" not in done.stdout


def test_the_namespace_comes_from_the_flag_or_the_context(server, tmp_path):
    server.apply([make(CONFIG_MAP, name="placed")])
    bare = make(CONFIG_MAP, name="placed", namespace="")
    assert verdicts(server, [bare])[0] == {"placed": "missing"}
    assert verdicts(server, [bare], "-n", "fleet")[0] == {"placed": "in-sync"}
    config = json.loads(server.kubeconfig.read_text())
    config["contexts"][0]["context"]["namespace"] = "fleet"
    assert verdicts(server, [bare], "--kubeconfig", save(tmp_path / "config", config))[0] == {"placed": "in-sync"}


def test_a_list_is_read_in_pages(server, monkeypatch):
    server.apply([make(CONFIG_MAP, name=f"page-{n}", labels={"paged": "a"}) for n in range(5)])
    monkeypatch.setattr(kubectl, "PAGE_SIZE", 2)
    monkeypatch.setenv("KUBECACHEDIR", server.env["KUBECACHEDIR"])
    with cluster.connect(settings.resolve({"kubeconfig": str(server.kubeconfig)})) as connection:
        found = connection.kubectl.list(connection.resource(("", "ConfigMap"), "v1"), "fleet", "paged=a")
    assert [obj["metadata"]["name"] for obj in found] == [f"page-{n}" for n in range(5)]


def test_the_example_role_is_enough(server):
    grant(server, "reader", load((ROOT / "examples/nightly/clusterrole.yaml").read_text()))
    variables = "{spec: {variables: [{name: v, schema: {openAPIV3Schema: {default: 1}}}]}}"
    desired = [make(AWS_CLUSTER, SUBNETS, f"role-{n}") for n in range(5)]
    desired.append(make(CLUSTER, "{spec: {topology: {classRef: {name: role}, variables: []}}}", "role"))
    server.apply([*desired, make("cluster.x-k8s.io/v1beta2 ClusterClass", variables, "role")], *FLUX)
    default = '{"spec": {"topology": {"variables": [{"name": "v", "value": 1}]}}}'
    server.kubectl("patch", "-n", "fleet", "cluster", "role", "--type=merge", "-p", default)
    assert verdicts(server, desired, "--context=reader", status=0)[1]["warnings"] == []
    verdicts(server, desired, "--context=reader", "--prune", "-l", "a=none", status=0)
    for command in ("check", "snapshot"):
        assert capi_diff(command, "--context=reader", stdin=dump(desired[-1]), env=server.env, status=0).stderr == ""
    assert run("kubectl", "--context=reader", "auth", "can-i", "patch", "awsclusters", env=server.env).stdout == "no\n"


def test_get_alone_is_enough_and_forbidden_context_is_a_warning(server):
    rules = "{apiGroups: ['', infrastructure.cluster.x-k8s.io], resources: [secrets, awsclusters], verbs: [get]}"
    grant(server, "narrow", role("narrow", rules))
    desired = [make(kind, name=f"{kind[0]}-get-{n}") for kind in (AWS_CLUSTER, "v1 Secret") for n in range(5)]
    server.apply(desired[:-1])
    found, report = verdicts(server, desired, "--context=narrow", status=1)
    assert sorted(found.values()) == ["in-sync"] * 9 + ["missing"]
    assert any("not allowed to read CustomResourceDefinitions" in warning for warning in report["warnings"])
    done = capi_diff(
        "diff", "--context=narrow", "--prune", "-l", "a=b", stdin=dump(desired[0]), env=server.env, status=2
    )
    assert "not seen: MachineDeployment objects" in done.stdout and "no drift" not in done.stdout


def test_secrets_are_never_listed_and_nothing_is_written(server, tmp_path):
    real = run("sh", "-c", "command -v kubectl").stdout.strip()
    save(tmp_path / "kubectl", f'#!/bin/sh\nprintf "%s\\\\n" "$*" >> {tmp_path}/log\nexec {real} "$@"\n')
    (tmp_path / "kubectl").chmod(0o755)
    text = "---\n".join(dump(make("v1 Secret", name=f"s-{n}")) for n in range(9))
    env = server.env | {"PATH": f"{tmp_path}:{server.env['PATH']}"}
    capi_diff("diff", "--prune", "-l", "a=b", stdin=text, env=env, status=1)
    calls = (tmp_path / "log").read_text().splitlines()
    assert {call.split()[0] for call in calls} == {"config", "get"}
    assert not [call for call in calls if "secrets?" in call]


@pytest.mark.parametrize("count", [1, 5])
def test_forbidden_is_a_failure_and_never_missing(server, count):
    text = "---\n".join(dump(make(AWS_CLUSTER, name=f"n{n}")) for n in range(count))
    done = capi_diff("diff", "--context=nobody", stdin=text, env=server.env, status=2)
    assert done.stdout == "" and "Forbidden" in done.stderr


def kubeconfig_for(server, port, folder):
    config = json.loads(server.kubeconfig.read_text())
    config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{port}"
    return save(folder / "config", config)


def test_a_server_that_is_down_or_silent_is_a_failure(server, tmp_path):
    text = dump(make(CONFIG_MAP))
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        flags = ("--kubeconfig", kubeconfig_for(server, ours.getsockname()[1], tmp_path))
        assert "refused" in capi_diff("diff", *flags, stdin=text, env=server.env, status=2).stderr
        ours.listen()
        assert (
            "no answer in 2 s" in capi_diff("diff", *flags, "--timeout=2", stdin=text, env=server.env, status=2).stderr
        )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_child(server, tmp_path, how):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        config = kubeconfig_for(server, silent.getsockname()[1], tmp_path)
        command = ["capi-diff", "diff", save(tmp_path / "a.yaml", make(CONFIG_MAP)), "--kubeconfig", config]
        process = subprocess.Popen(
            command,
            env=server.env,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        silent.settimeout(60)
        connection, _ = silent.accept()
        with connection, process:
            process.send_signal(how)
            assert (process.wait(), process.stderr.read()) == (2, b"capi-diff: error: interrupted\n")
            connection.settimeout(5)
            while connection.recv(4096):  # Only a kubectl that is still there would keep this open.
                pass


def test_a_slow_run_shows_progress_on_a_terminal(server, tmp_path):
    ours, theirs = pty.openpty()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        flags = ["--kubeconfig", kubeconfig_for(server, silent.getsockname()[1], tmp_path), "--timeout=3"]
        command = ["capi-diff", "diff", save(tmp_path / "a.yaml", make(CONFIG_MAP)), *flags]
        process = subprocess.Popen(command, env=server.env | {"TERM": "xterm"}, stderr=theirs)
        shown = b""
        while b"error" not in shown:
            shown += os.read(ours, 4096)
    assert process.wait() == 2 and b"Reading the cluster" in shown


def test_no_kubectl_and_no_context_are_failures(server, tmp_path):
    text = dump(make(CONFIG_MAP))
    program = run("sh", "-c", "command -v capi-diff").stdout.strip()
    assert "kubectl is not on PATH" in run(program, "diff", stdin=text, env={"PATH": str(tmp_path)}, status=2).stderr
    config = save(tmp_path / "config", json.loads(server.kubeconfig.read_text()) | {"current-context": ""})
    assert "no current context" in capi_diff("diff", "--kubeconfig", config, stdin=text, status=2).stderr


def test_prune_finds_what_an_applier_owns_in_the_cluster_and_in_a_snapshot(server, tmp_path):
    kept, gone = (
        make(kind, name=name, labels={"app": "pruned"}) for kind, name in ((CONFIG_MAP, "kept"), (AWS_CLUSTER, "gone"))
    )
    server.apply([kept, gone, make(AWS_CLUSTER, name="other-app")], *FLUX)
    server.apply(
        [make(AWS_CLUSTER, name="made", labels={"app": "pruned"})], "--server-side", "--field-manager=capi-topology"
    )
    flags = ("--prune", "-l", "app=pruned")
    assert verdicts(server, [kept], *flags, status=1)[0] == {"kept": "in-sync", "gone": "extra"}
    saved = save(tmp_path / "live.json", capi_diff("snapshot", *flags, stdin=dump(kept), env=server.env).stdout)
    assert verdicts(server, [kept], *flags, "--live", saved)[0] == {"kept": "in-sync", "gone": "extra"}


def test_a_snapshot_holds_context_and_no_secret(server, tmp_path):
    secret = make("v1 Secret", "{stringData: {password: hunter2-hunter2, region: eu-secret}}", "snap")
    desired = [secret, make(AWS_CLUSTER, SUBNETS, "snap-cluster")]
    server.apply(desired)
    text = capi_diff("snapshot", stdin="---\n".join(map(dump, desired)), env=server.env, status=0).stdout
    assert "hunter2" not in text and "aHVudGVy" not in text and "CustomResourceDefinition" in text
    saved = save(tmp_path / "live.json", text)
    found, report = verdicts(server, desired, "--live", saved, status=0)
    assert found == {"snap-cluster": "in-sync"} and [left["name"] for left in report["skipped"]] == ["snap"]
    del secret["stringData"]["region"]
    assert verdicts(server, [secret], "--live", saved)[0] == {"snap": ["data.region"]}


def test_an_autoscaler_and_the_users_of_a_template_are_fetched(server):
    pods = (
        "selector: {matchLabels: {a: b}}, template: "
        "{metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}"
    )
    scaler = "{spec: {maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}"
    web = make("apps/v1 Deployment", f"{{spec: {{replicas: 2, {pods}}}}}", "web")
    template = make(
        "infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate",
        "{spec: {template: {spec: {instanceType: a}}}}",
        "big",
    )
    reference = {"templateRef": {"apiVersion": template["apiVersion"], "kind": template["kind"], "name": "big"}}
    used = make(
        "cluster.x-k8s.io/v1beta2 ClusterClass", {"spec": {"controlPlane": {"machineInfrastructure": reference}}}, "big"
    )
    user = make(CLUSTER, "{spec: {topology: {classRef: {name: big}}}}", "big-user")
    server.apply([web, template, used, user, make("autoscaling/v2 HorizontalPodAutoscaler", scaler, "web")])
    server.kubectl("scale", "-n", "fleet", "deployment", "web", "--replicas=5")
    template["spec"]["template"]["spec"]["instanceType"] = "b"
    found, report = verdicts(server, [web, template])
    assert found == {"web": "in-sync", "big": ["spec.template.spec.instanceType"]}
    assert report["objects"][1]["reaches"] == ["fleet/big-user"]


def test_check_finds_the_gate_that_is_off_in_one_controller(server):
    def controller(name, label, gate):
        container = {"name": "manager", "image": "capi:v1.14.0", "args": [f"--feature-gates=ClusterTopology={gate}"]}
        pods = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [container]}}
        spec = {"spec": {"selector": {"matchLabels": {"a": "b"}}, "template": pods}}
        return make("apps/v1 Deployment", spec, name, namespace="default", labels={"cluster.x-k8s.io/provider": label})

    plane = "capi-kubeadm-control-plane-controller-manager"
    server.apply(
        [
            controller("capi-controller-manager", "cluster-api", "true"),
            controller(plane, "control-plane-kubeadm", "false"),
        ]
    )
    text = dump(make("controlplane.cluster.x-k8s.io/v1beta2 KubeadmControlPlaneTemplate"))
    assert (
        f"ClusterTopology, which is off in {plane}" in capi_diff("check", stdin=text, env=server.env, status=1).stdout
    )
    server.apply([controller(plane, "control-plane-kubeadm", "true")])
    capi_diff("check", stdin=text, env=server.env, status=0)


def test_kubectl_accepts_the_patch_and_a_stale_one_is_refused(server):
    first = "{spec: {sshKeyName: k, network: {subnets: [{id: a, tags: {team: x}}, {id: b}]}}}"
    server.apply([make(AWS_CLUSTER, first, "patched")], *FLUX)
    patch = ("patch", "-n", "fleet", "awscluster", "patched", "--type=json")
    fill = '[{"op": "add", "path": "/spec/network/subnets/0/routeTableId", "value": "r"}]'
    server.kubectl(*patch, "--field-manager=manager", "-p", fill)
    desired = make(
        AWS_CLUSTER,
        "{spec: {network: {subnets: [{id: c}, {id: a, tags: {team: z}}]}}}",
        "patched",
        annotations={"a/b": "c"},
    )
    operations = json.dumps(
        json.loads(capi_diff("diff", "-o", "patch", stdin=dump(desired), env=server.env).stdout)[0]["patch"]
    )
    stored = json.loads(server.kubectl(*patch, "-p", operations, "-o", "json"))
    assert stored["spec"]["network"]["subnets"] == [
        {"id": "c"},
        {"id": "a", "routeTableId": "r", "tags": {"team": "z"}},
    ]
    assert verdicts(server, [desired], status=0)[0] == {"patched": "in-sync"}
    with pytest.raises(RuntimeError, match="rejected"):
        server.kubectl(*patch, "-p", operations)


@pytest.mark.parametrize("example", ["github-actions.yaml", "gitlab-ci.yaml"])
def test_the_flux_jobs_run(server, tmp_path, example):
    require("flux")
    job = load((ROOT / "examples/flux" / example).read_text())
    script = job["jobs"]["diff"]["steps"][1]["run"] if "jobs" in job else "\n".join(job["capi-diff"]["script"])
    save(tmp_path / "fleet.yaml", (ROOT / "examples/flux/fleet.yaml").read_text())
    name = example.partition("-")[0]
    save(tmp_path / "clusters/a.yaml", make(AWS_CLUSTER, SUBNETS, name))
    env = server.env | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    build = "flux build kustomization fleet --path clusters --kustomization-file fleet.yaml --dry-run"
    server.kubectl("apply", "-f", "-", *FLUX, stdin=run(*build.split(), cwd=tmp_path, env=env, status=0).stdout)
    run("bash", "-ec", script, cwd=tmp_path, env=env, status=0)
    save(tmp_path / "clusters/a.yaml", make(AWS_CLUSTER, SUBNETS.replace("eu", "us"), name))
    run("bash", "-ec", script, cwd=tmp_path, env=env, status=1)
    save(tmp_path / "clusters/a.yaml", "broken: [")
    run("bash", "-ec", script, cwd=tmp_path, env=env, status=2)
    server.kubectl("delete", "-n", "fleet", "awscluster", name)


def test_the_nightly_job_sees_an_item_that_was_added_by_hand(server, tmp_path):
    job = load_all((ROOT / "examples/nightly/job.yaml").read_text())[-1]
    (container,) = job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    file = save(tmp_path / "git/clusters/a.yaml", make(AWS_CLUSTER, SUBNETS, "nightly"))
    commit(tmp_path / "git")
    server.kubectl("apply", "-f", file, *FLUX)
    server.kubectl(
        "patch",
        "-f",
        file,
        "--type=json",
        "-p",
        '[{"op": "add", "path": "/spec/network/subnets/-", "value": {"id": "by-hand"}}]',
    )
    env = server.env | {"HOME": str(tmp_path), "REPOSITORY": str(tmp_path / "git"), "FOLDER": "clusters"}
    assert "by-hand" in run(*container["command"], env=env, status=1).stdout
