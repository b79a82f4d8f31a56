"""The real kubectl and flux through the webhook, on a real API server."""

import json

import pytest

import apiserver
import webhook_process
from apiserver import open_crd
from capi_normalizers import Catalog
from capi_normalizers.model import objects
from support.objects import AWS_CLUSTER, CLUSTER, load, load_all, make
from support.places import ROOT
from support.programs import require, run, save
from webhook_process import until

ATOMIC = "controlplane.cluster.x-k8s.io/v1beta1 AWSManagedControlPlane"
SUBNETS = "{spec: {network: {subnets: [{id: a, tags: {team: x}}]}}}"
FILL = '[{"op": "add", "path": "/spec/network/subnets/0/routeTableId", "value": "rtb-1"}]'
SERVER_SIDE = ("--server-side", "--force-conflicts")
EACH_WAY = pytest.mark.parametrize("flags", [(), SERVER_SIDE], ids=["client-side", "server-side"])


@pytest.fixture(scope="module")
def cluster(server):
    server.install([apiserver.crd_from_facts(objects.group_kind(make(ATOMIC)), "v1beta1")])
    return server


@pytest.fixture
def webhook(cluster):
    with webhook_process.registered(cluster) as running:
        yield running


def settled(server, folder, name, flags, kind=ATOMIC):
    file = save(folder / "a.yaml", make(kind, SUBNETS, name))
    server.kubectl("apply", "-f", file, *flags)
    server.kubectl("patch", "-f", file, "--field-manager=manager", "--type=json", "-p", FILL)
    return file


def subnets(server, file):
    return json.loads(server.kubectl("get", "-f", file, "-o", "json"))["spec"]["network"]["subnets"]


@EACH_WAY
def test_kubectl_diff_is_quiet_and_shows_a_real_change(cluster, webhook, tmp_path, flags):
    name = f"diff-{len(flags)}"
    file = settled(cluster, tmp_path, name, flags)
    run("kubectl", "diff", "-f", file, *flags, env=cluster.env, status=0)
    changed = save(tmp_path / "b.yaml", make(ATOMIC, SUBNETS.replace("team: x", "team: z"), name))
    shown = run("kubectl", "diff", "-f", changed, *flags, env=cluster.env, status=1).stdout
    assert [
        line[1:].strip() for line in shown.splitlines() if line.startswith(("- ", "+ ")) and "generation" not in line
    ] == ["team: x", "team: z"]
    assert webhook.metric('capi_diff_reviews_total{action="not-an-apply"}') == 0  # The controller never reached it.


@EACH_WAY
def test_each_change_arrives_and_the_providers_field_stays(cluster, webhook, tmp_path, flags):
    name = f"apply-{len(flags)}"
    file = settled(cluster, tmp_path, name, flags)
    for text, expected in [
        (SUBNETS.replace("team: x", "team: z"), "[{id: a, routeTableId: rtb-1, tags: {team: z}}]"),
        (SUBNETS.replace(", tags: {team: x}}", "}, {id: b}"), "[{id: a, routeTableId: rtb-1}, {id: b}]"),
        (SUBNETS.replace("id: a, tags: {team: x}", "id: b"), "[{id: b}]"),
    ]:
        cluster.kubectl("apply", "-f", save(tmp_path / "a.yaml", make(ATOMIC, text, name)), *flags)
        assert subnets(cluster, file) == load(expected)


def test_flux_diff_is_quiet_and_shows_a_real_change(cluster, tmp_path):
    require("flux")
    cluster.install([open_crd("kustomize.toolkit.fluxcd.io", "Kustomization")])
    cluster.apply([load((ROOT / "examples/flux/fleet.yaml").read_text().replace("flux-system", "fleet"))])
    target = ("kustomization", "fleet", "-n", "fleet", "--path", tmp_path / "git")
    file = save(tmp_path / "git/a.yaml", make(ATOMIC, SUBNETS, "flux"))
    built = run("flux", "build", *target, env=cluster.env, status=0).stdout
    cluster.kubectl("apply", "-f", "-", *SERVER_SIDE, "--field-manager=kustomize-controller", stdin=built)
    cluster.kubectl("patch", "-f", file, "--field-manager=manager", "--type=json", "-p", FILL)
    diff = ("flux", "diff", *target, "--progress-bar=false")
    run(*diff, env=cluster.env, status=1)
    with webhook_process.registered(cluster):
        run(*diff, env=cluster.env, status=0)
        save(tmp_path / "git/a.yaml", make(ATOMIC, SUBNETS.replace("team: x", "team: z"), "flux"))
        shown = run(*diff, env=cluster.env, status=1).stdout
    assert "team" in shown and "routeTableId" not in shown
    cluster.kubectl("delete", "-f", file)


def test_it_learns_of_a_new_crd_and_a_new_class_with_the_examples_rights(cluster, tmp_path):
    access = load_all((ROOT / "examples/webhook/access.yaml").read_text())
    cluster.apply([access[1], access[2] | {"subjects": [{"kind": "User", "name": "watcher"}]}])
    ports = {"type": "array", "items": {"type": "integer"}, "x-kubernetes-list-type": "set"}
    spec = {"type": "object", "properties": {"ports": ports}}
    with webhook_process.registered(cluster, "--context=watcher") as webhook:

        def known(kind):
            return webhook.metric(f'capi_diff_known_objects{{kind="{kind}"}}')

        crds, classes = known("CustomResourceDefinition"), known("ClusterClass")
        cluster.install([open_crd("infrastructure.cluster.x-k8s.io", "AcmeCluster", spec=spec)])
        used = make(CLUSTER + "Class", name="learnt")
        cluster.apply([used])
        until(lambda: (known("CustomResourceDefinition"), known("ClusterClass")) == (crds + 1, classes + 1))
        stored, reordered = (
            make("infrastructure.cluster.x-k8s.io/v1 AcmeCluster", {"spec": {"ports": order}})
            for order in ([1, 2], [2, 1])
        )
        cluster.apply([stored], *SERVER_SIDE)
        run("kubectl", "diff", "-f", save(tmp_path / "a.yaml", reordered), *SERVER_SIDE, env=cluster.env, status=0)
        cluster.kubectl("delete", "-f", save(tmp_path / "class.yaml", used))
        until(lambda: known("ClusterClass") == classes)
        assert "warning" not in webhook.log.read_text()


def test_without_rights_it_warns_and_goes_on_with_the_bundled_facts(cluster, tmp_path):
    with webhook_process.registered(cluster, "--context=nobody") as webhook:
        file = settled(cluster, tmp_path, "no-rights", (), AWS_CLUSTER)
        run("kubectl", "diff", "-f", file, env=cluster.env, status=0)
        assert "going on without news of CustomResourceDefinition" in webhook.log.read_text()


@pytest.mark.parametrize("example", ["webhook", "nightly"])
def test_the_server_accepts_the_example_in_a_dry_run(cluster, example):
    cluster.install([open_crd("cert-manager.io", kind) for kind in ("Issuer", "Certificate")])
    cluster.kubectl("apply", "-f", str(ROOT / "examples/webhook/namespace.yaml"))
    strict = ("--dry-run=server", "--validate=strict", "--warnings-as-errors")
    assert "created" in cluster.kubectl("apply", "-k", str(ROOT / "examples" / example), *strict)


def test_the_registration_lets_only_appliers_through():
    (condition,) = load(webhook_process.REGISTRATION.read_text())["webhooks"][0]["matchConditions"]
    names = load(condition["expression"].partition(" in ")[2])
    assert {Catalog().reputation_of(name) for name in names} == {"appliers"}
