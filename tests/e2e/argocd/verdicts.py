"""Argo CD's own code as the judge. `make test-argocd` runs this, and it prints the table in docs/without-webhook.md."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

import apiserver
import webhook_process
from support.objects import dump, load
from support.places import ROOT
from support.programs import capi_diff, run, save

MODULE = "github.com/argoproj/argo-cd/v3"
VERSION = "v3.2.12"
STRATEGIES = ("legacy", "structured-merge", "server-side")
AWS, EKS = "infrastructure.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"
POD_SUBNET = "{id: p, cidrBlock: 100.64.0.0/17, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}}"
BOUNDS = {
    f"cluster.x-k8s.io/cluster-api-autoscaler-node-group-{end}-size": n for end, n in (("min", "2"), ("max", "8"))
}
# Title, kind, spec in Git, what a controller writes over it, and a real change in Git.
SCENARIOS = [
    (
        "EKS version cut to `v1.22`",
        f"{EKS}/v1beta2 AWSManagedControlPlane",
        "{version: v1.22.10}",
        "{version: v1.22}",
        ("22.10", "23.0"),
    ),
    (
        "Duration respelled",
        f"{AWS}/v1beta2 AWSMachinePool",
        "{defaultCoolDown: 2m}",
        "{defaultCoolDown: 2m0s}",
        ("2m", "3m"),
    ),
    (
        "Fields filled in a keyed list",
        f"{AWS}/v1beta2 AWSCluster",
        "{network: {subnets: [{id: a, cidrBlock: x1}]}}",
        "{network: {subnets: [{id: a, cidrBlock: x1, routeTableId: r}]}}",
        ("x1", "x2"),
    ),
    (
        "Item appended to a keyed list",
        f"{EKS}/v1beta2 AWSManagedControlPlane",
        "{secondaryCidrBlock: 100.64.0.0/16, network: {subnets: [{id: a, cidrBlock: x1}]}}",
        f"{{network: {{subnets: [{{id: a, cidrBlock: x1}}, {POD_SUBNET}]}}}}",
        ("x1", "x2"),
    ),
    (
        "Keyed list in another order",
        f"{AWS}/v1beta2 AWSCluster",
        "{network: {subnets: [{id: a, availabilityZone: x1}, {id: b}]}}",
        "{network: {subnets: [{id: b}, {id: a, availabilityZone: x1}]}}",
        ("x1", "x2"),
    ),
    (
        "`isIpv6: false` dropped",
        f"{AWS}/v1beta2 AWSCluster",
        "{network: {subnets: [{id: a, isIpv6: false}]}}",
        "{network: {subnets: [{id: a}]}}",
        ("false", "true"),
    ),
    (
        "Fields filled in an atomic list",
        f"{AWS}/v1beta1 AWSClusterV1",
        "{network: {subnets: [{id: a, cidrBlock: x1}]}}",
        "{network: {subnets: [{id: a, cidrBlock: x1, routeTableId: r}]}}",
        ("x1", "x2"),
    ),
    (
        "Replicas under the autoscaler",
        "cluster.x-k8s.io/v1beta2 MachineDeployment",
        "{replicas: 2}",
        "{replicas: 5}",
        ("2", "9"),
    ),
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """Importers of Argo CD must repeat its `replace` block, so go.mod is made from the module's own."""
    home = tmp_path_factory.mktemp("judge")
    go = {"cwd": home, "check": True, "text": True, "stdout": subprocess.PIPE}
    theirs = Path(
        json.loads(subprocess.run(["go", "mod", "download", "-json", f"{MODULE}@{VERSION}"], **go).stdout)["GoMod"]
    )
    parts = re.findall(r"^go .*$|^replace \((?s:.*?)^\)", theirs.read_text(), re.MULTILINE)
    (home / "go.mod").write_text("\n".join(["module judge", *parts, f"require {MODULE} {VERSION}\n"]))
    shutil.copy(Path(__file__).with_name("main.go"), home)
    subprocess.run(["go", "build", "-mod=mod", "-o", "judge", "."], **go)
    return str(home / "judge")


def generate(judge, repo):
    with tempfile.TemporaryDirectory() as short:
        env = os.environ | {"ARGOCD_PLUGINSOCKFILEPATH": short, "ARGOCD_CMP_WORKDIR": short}
        command = [judge, "generate", ROOT, repo, "app", "ARGOCD_APP_SOURCE_PATH=app", "ARGOCD_APP_NAME=shop"]
        return subprocess.run(command, env=env, text=True, capture_output=True)


def test_the_plugin_server_gets_normalized_manifests(judge, tmp_path):
    save(tmp_path / "app/workers.yaml", (ROOT / "examples/kustomize/workers.yaml").read_text())
    save(tmp_path / "app/kustomization.yaml", "resources: [workers.yaml]")
    machine = json.loads(generate(judge, tmp_path).stdout)["spec"]["template"]["spec"]
    assert (machine["version"], machine["nodeDrainTimeout"]) == ("v1.33.1", "10m0s")


def test_the_plugin_server_fails_on_a_source_with_no_object(judge, tmp_path):
    save(tmp_path / "app/README.md", "nothing")
    done = generate(judge, tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "renders no object" in done.stderr


def manifest(number, kind, spec):
    api_version, name = kind.removesuffix("V1").split()
    metadata = {"name": f"case-{number}", "namespace": "default", "annotations": BOUNDS}
    return {"apiVersion": api_version, "kind": name, "metadata": metadata, "spec": load(spec)}


def play(judge, server, home, number, strategy):
    """Argo's verdicts: with each cure in the table's order, and then on a real change with the last three."""
    _, kind, spec, written, change = SCENARIOS[number]
    name = f"{number}-{strategy}"
    desired, changed = manifest(name, kind, spec), manifest(name, kind, spec.replace(*change))
    server.apply([desired], "--field-manager=argocd-controller", *["--server-side"] * (strategy != "legacy"))
    file = save(home / "desired.yaml", desired)
    server.kubectl(
        "patch", "-f", file, "--field-manager=manager", "--type=merge", "-p", json.dumps({"spec": load(written)})
    )
    live = json.loads(server.kubectl("get", "-f", file, "-o", "json", "--show-managed-fields"))

    def ours(*arguments, of=desired):
        return load(capi_diff(*arguments, stdin=dump(of), env=server.env, status=0).stdout)

    rules = ours("ignore-rules", "--for", "argocd")["ignoreDifferences"]
    asked = [(desired, []), (ours("normalize"), []), (ours("normalize", "--cluster"), []), (desired, rules)]
    asked += [(ours("normalize", "--cluster", of=changed), []), (changed, rules)]
    plain = ask(judge, server, strategy, live, asked)
    with webhook_process.registered(server):
        hooked = ask(judge, server, strategy, live, [(desired, []), (changed, [])], is_hooked=True)
    return [*plain[:4], hooked[0], *plain[4:], hooked[1]]


def ask(judge, server, strategy, live, asked, is_hooked=False):
    """`is_hooked` stands for the compare option IncludeMutationWebhook=true."""
    shared = {"strategy": strategy, "live": live, "hooked": is_hooked}
    questions = "".join(json.dumps(shared | {"desired": desired, "ignore": rules}) for desired, rules in asked)
    return run(judge, "verdicts", server.kubeconfig, stdin=questions, env=server.env, status=0).stdout.split()


def test_each_false_alarm_has_a_cure_that_keeps_a_real_change(judge, tmp_path):
    rows = {}
    for old in (False, True):
        numbers = [n for n, scenario in enumerate(SCENARIOS) if scenario[1].endswith("V1") == old]
        with apiserver.running() as server:
            samples = [manifest(n, SCENARIOS[n][1], "{}") for n in numbers]
            kinds = {
                ((one["apiVersion"].split("/")[0], one["kind"]), one["apiVersion"].split("/")[1]) for one in samples
            }
            server.install([apiserver.crd_from_facts(*kind) for kind in kinds])
            rows |= {n: [play(judge, server, tmp_path, n, strategy) for strategy in STRATEGIES] for n in numbers}
    print(
        "\n| Difference | As it is | `normalize` | `normalize --cluster` | `ignore-rules` | webhook |\n"
        + "| --- " * 6
        + "|"
    )
    for number, verdicts in sorted(rows.items()):
        cells = (
            " ".join(letter if one[n] == "Synced" else "-" for letter, one in zip("LMS", verdicts, strict=True))
            for n in range(5)
        )
        print(f"| {SCENARIOS[number][0]} | " + " | ".join(f"`{cell}`" for cell in cells) + " |")
    for number, verdicts in rows.items():
        for strategy, verdict in zip(STRATEGIES, verdicts, strict=True):
            assert "Synced" in verdict[:4], (SCENARIOS[number][0], strategy)
            assert verdict[4] == "Synced" or strategy != "server-side", SCENARIOS[number][0]
            assert verdict[5:] == ["OutOfSync"] * 3, (SCENARIOS[number][0], strategy)
