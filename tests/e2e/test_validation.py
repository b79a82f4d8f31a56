"""Our verdict on seeded random edits, held to that of a real API server with the same CRD."""

import json

import pytest

import apiserver
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.refusals.by_schema import Validation
from capi_normalizers.schemas import registry
from capi_normalizers.validation import metadata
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


def complaint_about(server, obj):
    try:
        server.kubectl("create", "--dry-run=server", "--validate=false", "-f", "-", stdin=json.dumps(obj))
    except RuntimeError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("name", ["No_te", "a.b"])
def test_we_refuse_the_names_that_the_api_server_refuses_for_its_own_kinds(server, name):
    """An empty object has other faults too, so only a complaint about the name counts."""
    own = [kind for kind in registry.bundled_kinds() if not registry.is_custom(kind) and kind != registry.METADATA]
    missed, invented = [], []
    for group, kind in own:
        version = min(registry.bundled_facts((group, kind))["versions"])
        obj = {"apiVersion": f"{group}/{version}".lstrip("/"), "kind": kind, "metadata": {"name": name}}
        theirs, ours = "metadata.name" in complaint_about(server, obj), any(metadata.of_object(obj, None))
        if theirs != ours:
            (missed if theirs else invented).append(kind)
    assert set(missed) <= {"APIService", "CSIDriver", "CustomResourceDefinition", "IPAddress"}  # Each has its own form.
    assert set(invented) <= {"Pod"}  # The server first complains that no ServiceAccount exists.
