"""What the webhook's pure decision keeps, and what it lets through."""

import pickle

import pytest

from capi_normalizers import Catalog, InputError, admit, format_path, load_pack
from support.objects import AWS_CLUSTER, THING, WORKERS, applied_as, load, make, owned

ATOMIC = "infrastructure.cluster.x-k8s.io/v1beta1 AWSCluster"
FLUX = "kustomize-controller"


def applied_by(obj, manager=FLUX):
    return owned(obj, f"{manager} Apply {{f:spec: {{}}}}")


def subnets(text, kind=ATOMIC, **metadata):
    return make(kind, f"{{spec: {{network: {{subnets: {text}}}}}}}", **metadata)


LIVE = owned(
    subnets("[{id: a, routeTableId: r, tags: {team: x}}]"), "manager Update {f:spec: {f:network: {f:subnets: {}}}}"
)


def test_a_settled_object_is_answered_with_the_live_one():
    admission = admit(applied_by(subnets("[{id: a, tags: {team: x}}]")), LIVE, manager=FLUX)
    assert (admission.ruling, admission.object["spec"]) == ("kept", LIVE["spec"])
    assert [format_path(found.path) for found in admission.kept] == ["spec.network.subnets[id=a].routeTableId"]
    assert pickle.loads(pickle.dumps(admission)) == admission


def test_a_real_change_arrives_beside_the_providers_field_and_with_the_requests_metadata():
    requested = applied_by(subnets("[{id: b}, {id: a, tags: {team: y}}]", labels={"new": "label"}))
    answer = admit(requested, LIVE, manager=FLUX).object
    assert answer["spec"]["network"]["subnets"] == load("[{id: b}, {id: a, routeTableId: r, tags: {team: y}}]")
    assert answer["metadata"] == requested["metadata"]


def test_a_fill_that_git_last_applied_itself_is_removed():
    live = applied_as(
        subnets("[{id: a, routeTableId: r}]", AWS_CLUSTER), subnets("[{id: a, routeTableId: r}]", AWS_CLUSTER)
    )
    requested = applied_as(subnets("[{id: a}]", AWS_CLUSTER), subnets("[{id: a}]", AWS_CLUSTER))
    assert admit(requested, live, manager="kubectl-client-side-apply").ruling == "nothing-to-keep"


@pytest.mark.parametrize("manager", ["manager", "capi-topology", "kubectl-edit", "terraform", ""])
def test_a_write_by_a_controller_a_person_or_a_stranger_is_not_touched(manager):
    requested = applied_by(subnets("[{id: a, tags: {team: x}}]"), manager or "nobody")
    assert admit(requested, LIVE, manager=manager)[:2] == ("not-an-apply", requested)


def test_nor_is_a_plain_patch_under_an_appliers_name():
    assert admit(subnets("[{id: a, tags: {team: x}}]"), LIVE, manager="kubectl").ruling == "not-an-apply"


def test_a_pack_can_name_an_applier():
    catalog = Catalog([load_pack("{format: 1, managers: {appliers: [terraform]}}", "ours")])
    requested = applied_by(subnets("[{id: a, tags: {team: x}}]"), "terraform")
    assert admit(requested, LIVE, manager="terraform", catalog=catalog).ruling == "kept"


DISKS = """{format: 1, rules: [{id: acme/disk-id, type: filled, kinds: [acme.example/Thing], paths: ["spec.disks[*].id"],
  reason: Acme fills it., source: a}]}"""


def test_an_item_with_no_key_inherits_nothing_once_it_has_changed():
    live = make(THING, "{spec: {disks: [{size: 1, id: a}, {size: 2, id: b}]}}")
    requested = applied_by(make(THING, "{spec: {disks: [{size: 1}, {size: 3}]}}"))
    answer = admit(requested, live, manager=FLUX, catalog=Catalog([load_pack(DISKS, "ours")])).object
    assert answer["spec"] == load("{disks: [{size: 1, id: a}, {size: 3}]}")


def test_a_count_stays_only_within_the_autoscalers_bounds():
    bounds = {
        f"cluster.x-k8s.io/cluster-api-autoscaler-node-group-{end}-size": n for end, n in [("min", "2"), ("max", "8")]
    }

    def answered(count):
        requested, live = (make(WORKERS, {"spec": {"replicas": n}}, annotations=bounds) for n in (count, 5))
        return admit(applied_by(requested), live, manager=FLUX).object["spec"]["replicas"]

    assert (answered(2), answered(9)) == (5, 9)


@pytest.mark.parametrize(
    ("requested", "live"),
    [
        (make(THING, "{spec: {a: 'ENC[AES256_GCM,data:x]'}}"), make(THING, "{spec: {a: b}}")),
        (make("v1 Secret", "{data: {a: YQ==}}"), make("v1 Secret", "{data: {a: Yg==}}")),
        (subnets("[{id: a}]", name="other"), LIVE),
        (subnets("[{id: a}]", AWS_CLUSTER), LIVE),
    ],
    ids=["a placeholder", "a Secret", "another name", "another version"],
)
def test_in_doubt_the_request_stays_and_the_reason_is_given(requested, live):
    admission = admit(applied_by(requested), live, manager=FLUX)
    assert (admission.ruling, admission.object, bool(admission.doubt)) == ("doubt", applied_by(requested), True)


def test_what_is_no_object_is_an_input_error():
    with pytest.raises(InputError):
        admit({}, LIVE, manager=FLUX)
