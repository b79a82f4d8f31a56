"""A made-up provider that has no pack, and whose kinds are known only by who refers to them."""

import pytest

from capi_normalizers import compare, plan
from support import fleet
from support.objects import CLUSTER, drift, make

GROUP = "cloud.acme.example"


def reference(kind):
    return f"{{apiGroup: {GROUP}, kind: {kind}, name: shop}}"


def definition(kind):
    schema = {
        "openAPIV3Schema": {"type": "object", "properties": {"spec": {"x-kubernetes-preserve-unknown-fields": True}}}
    }
    spec = {
        "group": GROUP,
        "names": {"kind": kind},
        "scope": "Namespaced",
        "versions": [{"name": "v1", "schema": schema}],
    }
    return make("apiextensions.k8s.io/v1 CustomResourceDefinition", {"spec": spec}, kind.lower())


REFERRERS = [
    make(CLUSTER, f"{{spec: {{infrastructureRef: {reference('Site')}, controlPlaneRef: {reference('Brain')}}}}}"),
    make(
        "cluster.x-k8s.io/v1beta2 MachinePool",
        f"{{spec: {{clusterName: shop, template: {{spec: {{infrastructureRef: {reference('Herd')}}}}}}}}}",
    ),
    make(
        "cluster.x-k8s.io/v1beta2 MachineDeployment",
        f"{{spec: {{clusterName: shop, template: {{spec: {{infrastructureRef: {reference('PatchedTemplate')}}}}}}}}}",
    ),
]
OWN = [
    make(f"{GROUP}/v1 Site", "{spec: {controlPlaneEndpoint: {host: '', port: 0}}}"),
    make(f"{GROUP}/v1 Brain", "{spec: {version: v1.32.0, replicas: 3}}"),
    make(f"{GROUP}/v1 Herd", "{spec: {providerIDList: []}}"),
    make(f"{GROUP}/v1 PatchedTemplate", "{spec: {template: {spec: {size: small}}}}"),
]
CRDS = [definition(obj["kind"]) for obj in OWN]
FILLS = {"Site/shop /spec/controlPlaneEndpoint": {"host": "a", "port": 443}, "Herd/shop /spec/providerIDList": ["a"]}


def test_blanks_are_filled_only_in_kinds_that_meet_a_contract():
    live = fleet.edited(OWN, FILLS)
    assert drift(compare(OWN, [*live, *REFERRERS], crds=CRDS)) == []
    assert len(drift(compare(OWN, live, crds=CRDS))) == 3


def test_an_endpoint_that_git_states_is_compared():
    desired = fleet.edited(OWN, {"Site/shop /spec/controlPlaneEndpoint/host": "b"})
    assert drift(compare(desired, [*fleet.edited(OWN, FILLS), *REFERRERS], crds=CRDS)) == [
        "spec.controlPlaneEndpoint.host"
    ]


@pytest.mark.parametrize(
    ("edit", "groups", "refused"),
    [
        ({"Brain/shop /spec/version": "v1.33.0"}, [("control-plane", "rollout", 3)], []),
        ({"Brain/shop /spec/replicas": 5}, [("control-plane", "scale", 3)], []),
        ({"Brain/shop /spec/mood": "calm"}, [("control-plane", "unknown", 3)], []),
        ({"PatchedTemplate/shop /spec/template/spec/size": "large"}, [], ["PatchedTemplate"]),
    ],
)
def test_effects(edit, groups, refused):
    base = [*REFERRERS, *OWN]
    report = plan(fleet.edited(base, edit), base, crds=CRDS)
    assert [(one.group, one.effect, one.machines) for one in report.groups] == groups
    assert [one.identity.kind for one in report.refused] == refused
