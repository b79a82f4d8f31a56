"""The fields that only the webhook protects, each beside the manifest that is safe."""

import pytest

from capi_normalizers import report
from capi_normalizers.checks import run as checks
from capi_normalizers.drift.compare import with_live
from capi_normalizers.knowledge import Knowledge
from support.objects import AUTOSCALED, AWS_CLUSTER, CLUSTER, WORKERS, make, owned

ATOMIC = "infrastructure.cluster.x-k8s.io/v1beta1 AWSCluster"
FLUX = "kustomize-controller Apply {f:spec: {f:region: {}}}"
SUBNETS = "{f:spec: {f:network: {f:subnets: {}}}}"
IN_GIT, FILLED = (f"{{spec: {{network: {{subnets: [{{id: a{more}}}]}}}}}}" for more in ("", ", routeTableId: r"))


def fixes(desired, *live):
    comparison = with_live(Knowledge.of([desired], live), [desired], live, None)
    remarks = checks.remarks(comparison, report.build(comparison))
    found = [remark for remark in remarks if remark.id == "only-webhook-protects"]
    assert all(remark.level == "notice" for remark in found)
    return [remark.fix for remark in found]


@pytest.mark.parametrize("live", [[], [2], [5]], ids=["not yet there", "not yet scaled", "scaled"])
def test_a_count_under_an_autoscaler(live):
    def pool(spec, annotations=AUTOSCALED):
        return make(WORKERS, {"spec": spec}, annotations=annotations)

    stored = [pool({"replicas": count}) for count in live]
    assert [fix.partition(",")[0] for fix in fixes(pool({"replicas": 2}), *stored)] == ["remove spec.replicas from Git"]
    assert fixes(pool({}), *stored) == fixes(pool({"replicas": 2}, {})) == []


def test_a_count_with_no_bounds_comes_with_its_condition():
    pool = make("cluster.x-k8s.io/v1beta2 MachinePool", "{spec: {replicas: 1}}")
    pool["metadata"]["annotations"] = {"cluster.x-k8s.io/replicas-managed-by": "external"}
    assert fixes(pool)[0].endswith("any other sync sets it to 1")


def test_a_blank_may_be_removed_only_if_a_server_side_apply_leaves_the_value():
    blank, live = (make(CLUSTER, {"spec": {"controlPlaneEndpoint": {"host": host}}}) for host in ("", "private"))
    copy = "copy the live spec.controlPlaneEndpoint.host into Git"
    assert fixes(blank, live) == [copy]
    assert fixes(blank, owned(live, FLUX)) == [f"remove spec.controlPlaneEndpoint.host from Git, or {copy}"]
    defaulted = owned(live, "kustomize-controller Apply {f:spec: {f:controlPlaneEndpoint: {f:host: {}}}}")
    assert fixes(blank, defaulted) == [copy]
    assert fixes(live, live) == fixes(make(CLUSTER, "{spec: {}}"), owned(live, FLUX)) == []


def test_a_list_that_a_sync_replaces_whole():
    copy = "copy the live spec.network.subnets into Git"
    assert fixes(make(ATOMIC, IN_GIT), owned(make(ATOMIC, FILLED), FLUX, f"manager Update {SUBNETS}")) == [copy]
    assert fixes(make(AWS_CLUSTER, IN_GIT), make(AWS_CLUSTER, FILLED)) == [f"{copy}, or sync by server-side apply"]
    assert fixes(make(AWS_CLUSTER, IN_GIT), owned(make(AWS_CLUSTER, FILLED), FLUX)) == []
