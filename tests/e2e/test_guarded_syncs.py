"""What the webhook promises of real syncs under its default settings, on a real API server."""

import json

import pytest

import webhook_process
from support.objects import AUTOSCALED, CLUSTER, WORKERS, load, make
from support.programs import run, save

ARGO_CD = ("--server-side", "--force-conflicts", "--field-manager=argocd-controller")
FLUX = ("--server-side", "--force-conflicts", "--field-manager=kustomize-controller")
TERRAFORM = ("--server-side", "--force-conflicts", "--field-manager=Terraform")
EACH_APPLIER = pytest.mark.parametrize("flags", [ARGO_CD, FLUX, TERRAFORM, ()], ids=["argo", "flux", "tf", "client"])


class Synced:
    """One object that Git's applier keeps. Each sync must do just what its preview showed."""

    def __init__(self, server, file, flags):
        self.server, self.file, self.flags = server, file, flags

    def sync(self, manifest):
        apply = ("apply", "-f", save(self.file, manifest), *self.flags, "-o", "json")
        preview = json.loads(self.server.kubectl(*apply, "--dry-run=server"))
        self.server.kubectl(*apply)
        assert self.live()["spec"] == preview["spec"]
        return preview["spec"]

    def live(self):
        return json.loads(self.kubectl("get", "-o", "json", "--show-managed-fields"))

    def kubectl(self, verb, *flags):
        return self.server.kubectl(verb, "-f", str(self.file), *flags)

    def autoscale(self, count):
        scale = json.dumps({"spec": {"replicas": count}})
        self.kubectl("patch", "--subresource=scale", "--field-manager=cluster-autoscaler", "--type=merge", "-p", scale)

    def owners(self, field):
        entries = self.live()["metadata"]["managedFields"]
        return [entry["manager"] for entry in entries if f"f:{field}" in entry["fieldsV1"].get("f:spec", {})]


def pool(count, version="v1.33.1", **labels):
    spec = {"clusterName": "a", "template": {"spec": {"version": version}}}
    spec |= {} if count is None else {"replicas": count}
    return make(WORKERS, {"spec": spec}, "guarded", annotations=AUTOSCALED, labels={"team": "a", **labels})


@pytest.fixture
def synced(server, tmp_path, flags):
    one = Synced(server, tmp_path / "a.yaml", flags)
    yield one
    one.kubectl("delete")


class TestWhileItRuns:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def webhook(cls, server):
        with webhook_process.registered(server) as running:
            yield running

    @EACH_APPLIER
    def test_an_autoscaled_pool_keeps_its_size_and_every_edit_arrives(self, synced):
        synced.sync(pool(1))
        assert synced.sync(pool(2))["replicas"] == 2
        synced.autoscale(5)
        before = synced.live()
        assert synced.sync(pool(2))["replicas"] == 5
        assert synced.live() == before
        assert synced.sync(pool(2, tier="gold"))["replicas"] == 5
        assert synced.live()["metadata"]["labels"]["tier"] == "gold"
        upgraded = synced.sync(pool(2, "v1.34.0"))
        assert (upgraded["replicas"], upgraded["template"]["spec"]["version"]) == (5, "v1.34.0")
        assert synced.owners("replicas") == ["cluster-autoscaler"]
        assert synced.sync(pool(None))["replicas"] == 5
        assert synced.sync(pool(9))["replicas"] == 9

    @EACH_APPLIER
    def test_and_so_does_a_pool_that_has_been_at_zero(self, synced):
        synced.sync(pool(1))
        for count in (0, 3):
            synced.autoscale(count)
            assert [synced.sync(pool(1, sync=n))["replicas"] for n in "ab"] == [count, count]

    @EACH_APPLIER
    def test_an_endpoint_outlives_gits_blank_and_the_blanks_removal(self, synced):
        def cluster(spec):
            return make(CLUSTER, {"spec": {"paused": True, **spec}}, "guarded")

        blank, filled = (
            load(f"controlPlaneEndpoint: {text}") for text in ("{host: '', port: 0}", "{host: a, port: 1}")
        )
        synced.sync(cluster(blank))
        synced.kubectl("patch", "--field-manager=manager", "--type=merge", "-p", json.dumps({"spec": filled}))
        assert synced.sync(cluster(blank)) == synced.sync(cluster({})) == cluster(filled)["spec"]


@pytest.mark.parametrize("flags", [ARGO_CD])
def test_an_outage_pauses_syncs_and_nothing_else(server, synced):
    with webhook_process.registered(server) as webhook:
        synced.sync(pool(1))
        synced.autoscale(3)
        webhook.process.kill()
        webhook.process.wait()
        for flags in (ARGO_CD, FLUX, ()):
            with pytest.raises(RuntimeError, match="failed calling webhook"):
                synced.kubectl("apply", *flags)
        assert synced.live()["spec"]["replicas"] == 3
        synced.autoscale(4)
        synced.kubectl("scale", "--replicas=5")
        synced.kubectl("label", "by=hand")
        for manager in ("manager", "capi-topology", "kubectl-patch"):
            change = json.dumps({"spec": {"clusterName": manager}})
            synced.kubectl("patch", f"--field-manager={manager}", "--type=merge", "-p", change)
        editor = {"KUBE_EDITOR": "sed -i.old s/v1.33.1/v1.33.2/"}
        run("kubectl", "edit", "-n", "fleet", "-f", synced.file, env=server.env | editor, status=0)
        expected = {"clusterName": "kubectl-patch", "replicas": 5, "template": {"spec": {"version": "v1.33.2"}}}
        assert synced.live()["spec"].items() >= expected.items()
