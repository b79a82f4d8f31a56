"""`diff --explain` says which explained differences keep a dashboard red. docs/without-webhook.md has Argo CD's own verdicts."""

import json

import pytest

from support.objects import AUTOSCALED, AWS_CLUSTER, WORKERS, make, owned
from support.repository import Repository, application

BOTH = ["client-side", "server-side"]
POOL = "infrastructure.cluster.x-k8s.io/v1beta2 AWSMachinePool"
GITS_SUBNETS = 'argocd-controller Apply {f:spec: {f:network: {f:subnets: {\'k:{"id":"a"}\': {.: {}, f:id: {}}}}}}'


def subnets(items):
    return make(AWS_CLUSTER, f"{{spec: {{network: {{subnets: {items}}}}}}}")


def cooling(time):
    return make(POOL, f"{{spec: {{defaultCoolDown: {time}}}}}")


def workers(replicas):
    return make(WORKERS, {"spec": {"replicas": replicas}}, annotations=AUTOSCALED)


SCALED = owned(workers(5), "cluster-autoscaler Update /scale {f:spec: {f:replicas: {}}}")


def red(done):
    return [found.get("redUnder", []) for obj in json.loads(done.stdout)["objects"] for found in obj["explained"]]


@pytest.mark.parametrize(
    ("desired", "live", "expected"),
    [
        pytest.param(workers(2), SCALED, BOTH, id="an autoscaler's count"),
        pytest.param(
            subnets("[{id: a}]"), owned(subnets("[{id: a, routeTableId: r}]"), GITS_SUBNETS), [], id="filled in"
        ),
        pytest.param(
            subnets("[{id: a, availabilityZone: x}, {id: b}]"),
            subnets("[{id: b}, {id: a, availabilityZone: x}]"),
            BOTH,
            id="another order",
        ),
        pytest.param(
            cooling("2m"),
            owned(cooling("2m0s"), "manager Update {f:spec: {f:defaultCoolDown: {}}}"),
            BOTH,
            id="a controller's spelling",
        ),
        pytest.param(
            cooling("2m"),
            owned(cooling("2m0s"), "argocd-controller Apply {f:spec: {f:defaultCoolDown: {}}}"),
            ["client-side"],
            id="a webhook's spelling",
        ),
    ],
)
def test_which_diff_counts_a_difference(diff, desired, live, expected):
    assert red(diff([desired], [live], "--explain", "-o", "json", status=0)) == [expected]
    assert ("can keep a dashboard red" in diff([desired], [live], "--explain").stdout) == bool(expected)


def test_what_an_application_ignores_keeps_nothing_red(tmp_path):
    repo = Repository(tmp_path / "repo")
    ignored = [{"group": "cluster.x-k8s.io", "kind": "MachineDeployment", "jsonPointers": ["/spec/replicas"]}]
    repo.save("app/a.yaml", workers(2))
    live = repo.save("../live.yaml", SCALED)
    for entries, expected in (([], BOTH), (ignored, [])):
        repo.save("hosts/all.yaml", application("{path: app}", ignoreDifferences=entries))
        assert red(repo.run("diff", "--follow", "hosts", "--live", live, "--explain", "-o", "json")) == [expected]
