import os

import pytest

from capi_normalizers import Catalog, plan
from capi_normalizers.model import objects, paths
from capi_normalizers.model.drafts import Draft
from capi_normalizers.schemas import registry
from capi_normalizers.versions import NEW, Log, fields
from support.objects import PLANE, make

KINDS = [tuple(reversed(name.removesuffix(".json").split(".", 1))) for name in sorted(os.listdir(registry.FOLDER))]
OWN = [(kind, old) for kind in KINDS for old in ("v1alpha1", "v1beta1") if fields.is_convertible(kind, old)]


def locations(node, location):
    yield location
    for name, inner in node.fields.items():
        yield from locations(inner, (*location, name))
    if node.items:
        yield from locations(node.items, (*location, 0))


def test_only_the_core_and_kubeadm_kinds_are_converted():
    groups = {group.removesuffix("cluster.x-k8s.io") for (group, _), _ in OWN}
    assert groups == {"", "addons.", "bootstrap.", "controlplane.", "ipam.", "runtime."}
    assert all(kind.startswith("Kubeadm") for (group, kind), _ in OWN if group.startswith(("bootstrap", "control")))


@pytest.mark.parametrize(("kind", "version"), OWN)
def test_each_field_has_a_new_place_or_a_reason_to_go(kind, version):
    own, lost = fields.of(kind, version, Catalog()), []
    for location in locations(registry.bundled(kind, version).field("spec"), ("spec",)):
        dissolves = any(edit.startswith("move") for edit in own.edits_within(location))
        if not (own.exists(own.new_location(location)) or own.why_gone(location) or dissolves):
            lost.append(paths.show(location))
    assert lost == []


@pytest.mark.parametrize(("file", "effects"), [("{path: a}", []), ("{path: a, append: false}", ["rollout"])])
def test_a_false_that_v1beta1_dropped_replaces_machines_once_v1beta2_states_it(file, effects):
    def plane(version, one):
        return make(
            PLANE.replace("v1beta1", version), f"{{spec: {{replicas: 1, kubeadmConfigSpec: {{files: [{one}]}}}}}}"
        )

    report = plan([plane(NEW, file)], [plane("v1beta1", "{path: a, append: false}")])
    assert [group.effect for group in report.groups] == effects


@pytest.mark.parametrize(("kind", "version"), OWN)
def test_an_empty_mapping_leaves_no_field_that_v1beta2_lacks(kind, version):
    own, strays = fields.of(kind, version, Catalog()), []
    mappings = {one[:-1] for one in locations(registry.bundled(kind, version).field("spec"), ("spec",)) if one[1:]}
    for location in mappings:
        value = [] if own.with_items((*location, "a"))[-2] == 0 != location[-1] else {}
        for step in reversed(location):
            value = {step: value} if isinstance(step, str) else [value]
        strays += (at for at, _ in Draft.of(own.converted(value)).walk() if not own.exists(at))
    assert strays == []


@pytest.mark.parametrize(
    ("field", "is_left"),
    [
        ("append: '${APPEND}'", True),
        ("owner: '${OWNER:=}'", True),
        ("owner: '${OWNER:=root}'", False),
        ("content: '${TEXT}'", False),
    ],
)
def test_a_variable_that_may_give_a_zero_which_v1beta1_dropped_is_left_to_the_user(field, is_left):
    plane, log = make(PLANE, f"{{spec: {{kubeadmConfigSpec: {{files: [{{path: a, {field}}}]}}}}}}"), Log()
    fields.of(objects.group_kind(plane), "v1beta1", Catalog()).convert(Draft.of(plane), log)
    assert bool(log.obstacles) == is_left
