"""Each class is converted, and then planned against itself for Clusters that enable each choice of its patches."""

import itertools

import pytest

from capi_normalizers import Catalog, plan
from capi_normalizers.migration.converter import Converter
from capi_normalizers.model import objects
from capi_normalizers.model.drafts import Draft
from support.objects import load, make

PLANE = {"apiVersion": "controlplane.cluster.x-k8s.io/v1beta1", "kind": "KubeadmControlPlaneTemplate"}
CONFIG = "/spec/template/spec/kubeadmConfigSpec"
SERVER = f"{CONFIG}/clusterConfiguration/apiServer"
ARGUMENTS = "{clusterConfiguration: {apiServer: {extraArgs: {m: base, b: base}}}}"
NO_ARGUMENTS = "{clusterConfiguration: {imageRepository: example.com}}"


def patch(enabled_if, *operations):
    listed = []
    for op, path, *source in operations:
        listed.append({"op": op, "path": path} | (load(source[0]) if source else {}))
    definition = {"selector": PLANE | {"matchResources": {"controlPlane": True}}, "jsonPatches": listed}
    return {"definitions": [definition]} | ({"enabledIf": enabled_if} if enabled_if else {})


def fleet(config, patches):
    infrastructure = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "DevClusterTemplate"}
    spec = {
        "infrastructure": {"ref": infrastructure | {"name": "shop"}},
        "controlPlane": {"ref": PLANE | {"name": "shop"}},
        "variables": [
            {"name": name, "required": False, "schema": {"openAPIV3Schema": {"type": "string"}}} for name in "xy"
        ],
        "patches": [{"name": f"p{number}"} | one for number, one in enumerate(patches)],
    }
    made = [
        make("cluster.x-k8s.io/v1beta1 ClusterClass", {"spec": spec}),
        make(" ".join(PLANE.values()), f"{{spec: {{template: {{spec: {{kubeadmConfigSpec: {config}}}}}}}}}"),
        make(" ".join(infrastructure.values()), "{spec: {template: {spec: {backend: {inMemory: {}}}}}}"),
    ]
    for number, values in enumerate(itertools.product(("", "5"), repeat=2)):
        variables = [{"name": name, "value": value} for name, value in zip("xy", values, strict=True)]
        topology = {"class": "shop", "version": "v1.33.1", "controlPlane": {"replicas": 1}, "variables": variables}
        made.append(make("cluster.x-k8s.io/v1beta1 Cluster", {"spec": {"topology": topology}}, f"c{number}"))
    return made


IF_X, IF_Y = "{{ if .x }}true{{ end }}", '{{ ne .y "" }}'
UNLESS_X = "{{- if .x }}false{{ else }}true{{ end -}}"
RANGE = '{valueFrom: {template: "{{- range list .x }}\\na{{ . }}: one\\n{{- end }}"}}'
SORTED_IF = '{valueFrom: {template: "a: one\\n{{- if .x }}\\nb: two\\n{{- end }}\\nc: three"}}'
CONVERTED = {
    "last in order": (ARGUMENTS, patch(IF_X, ("add", f"{SERVER}/extraArgs/z", "{valueFrom: {variable: x}}"))),
    "in the middle": (ARGUMENTS, patch(IF_X, ("add", f"{SERVER}/extraArgs/c", "{value: new}"))),
    "overrides": (
        ARGUMENTS,
        patch(IF_X, ("add", f"{SERVER}/extraArgs/m", "{value: first}")),
        patch(IF_Y, ("add", f"{SERVER}/extraArgs/m", "{valueFrom: {template: '{{- .y | quote -}}'}}")),
        patch(UNLESS_X, ("remove", f"{SERVER}/extraArgs/b")),
    ),
    "a map and then an entry": (
        NO_ARGUMENTS,
        patch("", ("add", f"{SERVER}/extraArgs", "{value: {}}")),
        patch(IF_X, ("add", f"{SERVER}/extraArgs/z", "{value: one}")),
        patch(IF_Y, ("add", f"{SERVER}/extraArgs/a", "{value: two}")),
    ),
    "a struct and then an entry": (
        NO_ARGUMENTS,
        patch("", ("add", SERVER, "{value: {extraArgs: {z: one, b: two}, certSANs: [a]}}")),
        patch(IF_Y, ("add", f"{SERVER}/extraArgs/c", "{value: three}")),
    ),
    "a templated map and then an entry": (
        NO_ARGUMENTS,
        patch("", ("add", f"{SERVER}/extraArgs", "{valueFrom: {template: \"z: 'v{{ .x }}'\"}}")),
        patch(IF_Y, ("add", f"{SERVER}/extraArgs/c", "{value: three}")),
    ),
    "a parent that two patches need": (
        NO_ARGUMENTS,
        patch(IF_X, ("add", f"{SERVER}/certSANs", "{value: [a]}")),
        patch(IF_Y, ("add", f"{SERVER}/extraArgs", "{value: {b: one, a: two}}")),
    ),
    "a parent that a patch writes empty": (
        NO_ARGUMENTS,
        patch("", ("add", f"{CONFIG}/joinConfiguration", "{value: {skipPhases: [a], nodeRegistration: {}}}")),
        patch(IF_X, ("add", f"{CONFIG}/joinConfiguration/nodeRegistration/name", "{value: a}")),
    ),
    "a struct that is replaced and no longer stored": (
        NO_ARGUMENTS,
        patch(IF_X, ("replace", SERVER, "{value: {certSANs: [a], timeoutForControlPlane: 8m}}")),
    ),
    "a range over one entry": (NO_ARGUMENTS, patch(IF_X, ("add", f"{SERVER}/extraArgs", RANGE))),
    "a condition in a sorted map": (NO_ARGUMENTS, patch("", ("add", f"{SERVER}/extraArgs", SORTED_IF))),
    "a field that moves": (
        NO_ARGUMENTS,
        patch(IF_X, ("add", "/spec/template/spec/remediationStrategy", "{value: {maxRetry: 2, retryPeriod: 1m}}")),
    ),
    "a list that a later patch empties": (
        NO_ARGUMENTS,
        patch(IF_X, ("add", f"{CONFIG}/preKubeadmCommands", "{value: [a]}")),
        patch(IF_Y, ("add", f"{CONFIG}/preKubeadmCommands", "{value: []}")),
    ),
    "a flag that a later patch turns off": (
        NO_ARGUMENTS,
        patch("", ("add", f"{CONFIG}/files", "{value: [{path: /a, content: b, append: true}]}")),
        patch(IF_Y, ("replace", f"{CONFIG}/files/0/append", "{value: false}")),
    ),
    "every argument is removed": (
        ARGUMENTS.replace("base}}", "base}, certSANs: [a]}"),
        patch(IF_X, ("remove", f"{SERVER}/extraArgs/m"), ("remove", f"{SERVER}/extraArgs/b")),
    ),
    "text that only looks like a builtin": (
        NO_ARGUMENTS,
        patch("", ("add", f"{CONFIG}/bootCommands", "{valueFrom: {template: '- builtin.cluster.topology.class'}}")),
    ),
    "a field that is gone": (NO_ARGUMENTS, patch("", ("add", f"{CONFIG}/useExperimentalRetryJoin", "{value: true}"))),
}
UNSORTED_IF = '{valueFrom: {template: "c: one\\n{{- if .x }}\\nb: two\\n{{- end }}"}}'
BY_HAND = {
    "whole number of seconds": (patch("", ("add", f"{SERVER}/timeoutForControlPlane", "{valueFrom: {variable: x}}")),),
    "sorted by name": (patch("", ("add", f"{SERVER}/extraArgs", UNSORTED_IF)),),
    "extraArgs as a list": (patch("", ("add", SERVER, "{valueFrom: {template: '{{ toJson .x }}'}}")),),
    "filled again later": (
        patch(IF_X, ("add", f"{CONFIG}/preKubeadmCommands", "{value: [a]}")),
        patch(IF_Y, ("add", f"{CONFIG}/preKubeadmCommands", "{value: []}")),
        patch("", ("add", f"{CONFIG}/preKubeadmCommands/-", "{value: b}")),
    ),
    "too complex": (
        patch("{{ with .x }}{{ if . }}true{{ end }}{{ end }}", ("add", f"{SERVER}/extraArgs/c", "{value: a}")),
        patch("", ("add", f"{SERVER}/extraArgs/a", "{value: a}")),
    ),
    "has builtin.cluster.network.ipFamily": (
        patch("", ("add", f"{CONFIG}/format", "{valueFrom: {variable: builtin.cluster.network.ipFamily}}")),
    ),
}


@pytest.mark.parametrize("name", CONVERTED)
def test_a_converted_class_makes_the_same_machines(name):
    config, *patches = CONVERTED[name]
    before = fleet(config, patches)
    find, converter = {objects.identify(obj): obj for obj in before}.get, Converter(Catalog())
    after = [converter.converted(obj, find) for obj in before]
    assert "v1beta1" not in str(after)
    report = plan(after, before)
    assert (report.groups, report.refused, report.stalled) == ((), (), ())
    assert [converter.converted(obj, find) for obj in after] == after


def test_the_same_check_sees_an_argument_that_is_merely_appended():
    before = fleet(*CONVERTED["in the middle"][:1], CONVERTED["in the middle"][1:])
    after = [Converter(Catalog()).converted(obj, {objects.identify(one): one for one in before}.get) for obj in before]
    appended = {"op": "add", "path": f"{SERVER}/extraArgs/-", "value": {"name": "c", "value": "new"}}
    after[0]["spec"]["patches"][0]["definitions"][0]["jsonPatches"] = [appended]
    assert [(group.cluster, group.effect) for group in plan(after, before).groups] == [
        ("c2", "rollout"),
        ("c3", "rollout"),
    ]


@pytest.mark.parametrize("words", BY_HAND)
def test_what_cannot_be_converted_names_its_patch_and_the_edit(words):
    owner, template, *_ = fleet(ARGUMENTS, BY_HAND[words])
    log = Converter(Catalog()).convert(Draft.of(owner, ()), lambda identity: template)
    assert any(words in step.words for step in log.obstacles), log.obstacles
    assert {step.location[:3] for step in log.obstacles} == {("spec", "patches", int("later" in words))}


def test_patches_are_not_converted_without_their_template():
    owner = fleet(ARGUMENTS, CONVERTED["last in order"][1:])[0]
    (obstacle,) = Converter(Catalog()).convert(Draft.of(owner, ()), lambda identity: None).obstacles
    assert "KubeadmControlPlaneTemplate fleet/shop" in obstacle.words
