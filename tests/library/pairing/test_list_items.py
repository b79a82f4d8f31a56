"""Which items of two lists are the same item."""

import pytest

from capi_normalizers import compare
from support.objects import AWS_CLUSTER, THING, drift, make


def test_one_inserted_item_is_one_difference():
    items = [{"n": n} for n in range(5000)]
    assert drift(compare([make(THING, {"v": [{"n": -1}, *items]})], [make(THING, {"v": items})])) == ["v[0]"]


def test_an_item_that_states_no_key_is_not_any_item():
    desired, live = (make(AWS_CLUSTER, f"{{spec: {{network: {{subnets: [{item}]}}}}}}") for item in ("{}", "{id: a}"))
    assert drift(compare([desired], [live])) == ["spec.network.subnets[0]", "spec.network.subnets[id=a]"]


def test_a_classs_variables_have_no_key_and_go_by_position():
    sides = (
        [make("cluster.x-k8s.io/v1beta2 ClusterClass", {"spec": {"variables": [{"name": n} for n in order]}})]
        for order in ("ab", "ba")
    )
    assert compare(*sides).has_drift


def test_a_repeated_key_hides_nothing():
    def env(*values):
        variables = [{"name": "A", "value": value} for value in values]
        return make("v1 Pod", {"spec": {"containers": [{"name": "c", "env": variables}]}})

    assert len(drift(compare([env("1", "2")], [env("2", "1")]))) == 2
    assert len(drift(compare([env("1")], [env("1", "2")]))) == 1


@pytest.mark.parametrize(
    "path",
    [
        "preKubeadmCommands",
        "postKubeadmCommands",
        "bootCommands",
        "files",
        "mounts",
        "diskSetup.partitions",
        "clusterConfiguration.apiServer.extraEnvs",
    ],
)
def test_swapping_items_of_an_ordered_list_is_reported(path):
    def config(items):
        for name in reversed(path.split(".")):
            items = {name: items}
        return [make("bootstrap.cluster.x-k8s.io/v1beta2 KubeadmConfig", {"spec": items})]

    assert drift(compare(config([{"name": "a"}, {"name": "b"}]), config([{"name": "b"}, {"name": "a"}])))
