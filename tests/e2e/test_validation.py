"""Our verdict on seeded random edits, held to that of a real API server with the same CRD."""

import json

import pytest

import apiserver
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.refusals.by_schema import Validation
from support import mutations

INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io"
KINDS = [
    ("cluster.x-k8s.io", "Cluster", "v1beta2"),
    ("bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate", "v1beta2"),
    (INFRASTRUCTURE, "AWSMachineTemplate", "v1beta2"),
    (INFRASTRUCTURE, "OpenStackCluster", "v1beta1"),
    (INFRASTRUCTURE, "ProxmoxMachineTemplate", "v1alpha2"),
    (INFRASTRUCTURE, "NutanixFailureDomain", "v1beta1"),
]


@pytest.mark.parametrize(("group", "kind", "version"), KINDS)
def test_we_refuse_what_the_api_server_refuses(server, group, kind, version):
    crd = apiserver.crd_from_facts((group, kind), version, with_limits=True)
    crd["spec"]["group"] = "validation.example.com"  # Nothing then expects a provider's webhook.
    crd["metadata"]["name"] = f"{crd['spec']['names']['plural']}.validation.example.com"
    server.install([crd])
    validation = Validation(Knowledge.of([], [], crds=[crd]))
    trials = list(mutations.trials(server, crd, validation, seed=1, count=150))
    differing = [one for one in trials if bool(one.theirs) != bool(one.ours)]
    # Not all that a server-side apply makes of a stated `{}` is known; docs/forecast.md says so.
    assert [one for one in differing if "{}" not in json.dumps(one.new)] == []
    assert len(differing) <= 5
    assert all(refusal.is_certain for one in trials for refusal in one.ours)
    assert 10 < sum(bool(one.theirs) for one in trials) < 140
