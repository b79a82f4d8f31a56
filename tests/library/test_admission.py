"""What the webhook's pure decision keeps, and what it lets through."""

import pickle

import pytest

from capi_normalizers import Catalog, InputError, admit, format_path, load_pack
from support.objects import AUTOSCALED, AWS_CLUSTER, THING, WORKERS, applied_as, load, make, owned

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
    assert answer["metadata"]["labels"] == {"new": "label"}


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


COUNT = "{f:spec: {f:replicas: {}}}"
NAME = "{f:spec: {f:clusterName: {}}}"
BOTH = "{f:spec: {f:clusterName: {}, f:replicas: {}}}"
SCALED = f"cluster-autoscaler Update /scale {COUNT}"


def pool(count, *entries, **spec):
    return owned(make(WORKERS, {"spec": {"replicas": count, **spec}}, annotations=AUTOSCALED), *entries)


@pytest.mark.parametrize(
    ("owners", "in_git", "answered"),
    [
        pytest.param([f"{FLUX} Apply {NAME}", SCALED], 2, 5, id="the autoscaler's count stays"),
        pytest.param([f"{FLUX} Apply {NAME}", SCALED], 9, 9, id="a count out of bounds arrives"),
        pytest.param([f"{FLUX} Apply {BOTH}"], 2, 2, id="Git changes its own count"),
        pytest.param([f"{FLUX} Apply {BOTH}", SCALED], 2, 5, id="an ignore rule had the applier copy it"),
        pytest.param([f"{FLUX} Apply {NAME}"], 2, 5, id="a pool that was once at zero has no owner"),
        pytest.param([f"kubectl-create Update {BOTH}"], 2, 5, id="a pool that was restored from a backup"),
    ],
)
def test_ownership_tells_gits_new_count_from_the_autoscalers(owners, in_git, answered):
    admission = admit(pool(in_git, f"{FLUX} Apply {BOTH}"), pool(5, *owners), manager=FLUX)
    assert admission.object["spec"]["replicas"] == answered


@pytest.mark.parametrize(("owner", "answered"), [(SCALED, 7), (f"kubectl Update /scale {COUNT}", 2)])
def test_a_maximum_below_the_live_count_gets_one_answer_at_every_sync(owner, answered):
    def lowered(obj):
        bounds = {name: "6" if "max" in name else size for name, size in AUTOSCALED.items()}
        return obj | {"metadata": obj["metadata"] | {"annotations": bounds}}

    requested, live = lowered(pool(2, f"{FLUX} Apply {BOTH}")), pool(7, owner)
    assert [admit(requested, one, manager=FLUX).object["spec"]["replicas"] for one in (live, lowered(live))] == [
        answered
    ] * 2


@pytest.mark.parametrize(("last_applied", "answered"), [(5, 2), (2, 5), (3, 5)])
def test_and_so_does_the_last_applied_annotation(last_applied, answered):
    live, requested = applied_as(pool(5), pool(last_applied)), applied_as(pool(2), pool(2))
    assert admit(requested, live, manager="kubectl-client-side-apply").object["spec"]["replicas"] == answered


def test_what_looks_like_a_secrets_placeholder_arrives_and_the_count_still_stays():
    placeholder = "ENC[AES256_GCM,data:x]"
    requested = pool(2, f"{FLUX} Apply {BOTH}", clusterName=placeholder)
    answer = admit(requested, pool(5, SCALED, clusterName="a"), manager=FLUX).object
    assert answer["spec"] == {"replicas": 5, "clusterName": placeholder}


def owners_after(requested, live, manager=FLUX):
    entries = admit(requested, live, manager=manager).object["metadata"]["managedFields"]
    return {entry["manager"]: entry["fieldsV1"] for entry in entries}


def test_a_kept_count_goes_back_to_its_owner_and_a_changed_field_does_not():
    live = pool(5, SCALED, f"kubectl-edit Update {NAME}", clusterName="a")
    requested = pool(2, f"{FLUX} Apply {BOTH}", clusterName="b")
    assert owners_after(requested, live) == {"cluster-autoscaler": load(COUNT), FLUX: load(NAME)}


def test_an_atomic_list_that_holds_gits_items_and_a_providers_fields_belongs_to_both():
    fields = "{f:spec: {f:network: {f:subnets: {}}}}"
    requested = owned(subnets("[{id: a, tags: {team: y}}]"), f"{FLUX} Apply {fields}")
    assert owners_after(requested, LIVE) == {"manager": load(fields), FLUX: load(fields)}


def test_gits_own_value_in_another_spelling_is_the_appliers():
    fields = "{f:spec: {f:template: {f:spec: {f:nodeDrainTimeout: {}}}}}"
    live, requested = (make(WORKERS, {"spec": {"template": {"spec": {"nodeDrainTimeout": t}}}}) for t in ("2m0s", "2m"))
    assert owners_after(owned(requested, f"{FLUX} Apply {fields}"), live) == {FLUX: load(fields)}


def test_a_blank_in_a_keyed_item_goes_back_and_the_item_stays_shared():
    def item(fields):
        return f"""{{f:spec: {{f:network: {{f:subnets: {{'k:{{"id":"a"}}': {fields}}}}}}}}}"""

    gits, providers = item("{.: {}, f:id: {}}"), item("{f:routeTableId: {}}")
    live = owned(
        subnets("[{id: a, routeTableId: r}]", AWS_CLUSTER), f"{FLUX} Apply {gits}", f"manager Update {providers}"
    )
    taken = item("{.: {}, f:id: {}, f:routeTableId: {}}")
    requested = owned(subnets("[{id: a, routeTableId: ''}]", AWS_CLUSTER), f"{FLUX} Apply {taken}")
    assert owners_after(requested, live) == {FLUX: load(gits), "manager": load(providers)}


def test_an_entry_of_another_version_loses_the_field_that_git_changed_under_its_other_name():
    drain = "{f:spec: {f:template: {f:spec: {f:deletion: {f:nodeDrainTimeoutSeconds: {}}}}}}"
    edited = f"kubectl-edit Update cluster.x-k8s.io/v1beta2 {drain}"
    live = pool(5, SCALED, edited, template={"spec": {"nodeDrainTimeout": "1m0s"}})
    requested = pool(2, f"{FLUX} Apply {BOTH}", template={"spec": {"nodeDrainTimeout": "2m"}})
    assert owners_after(requested, live).keys() == {"cluster-autoscaler", FLUX}


@pytest.mark.parametrize(("namespace", "answered"), [("fleet", "fleet"), ("other", None)])
def test_a_reference_keeps_its_own_namespace_which_only_a_conversion_would_put_back(namespace, answered):
    def cluster(**more):
        body = {"spec": {"infrastructureRef": {"kind": "DevCluster", "name": "a", **more}}}
        return owned(
            make("cluster.x-k8s.io/v1beta1 Cluster", body), f"{FLUX} Apply {{f:spec: {{f:infrastructureRef: {{}}}}}}"
        )

    answer = admit(cluster(), cluster(namespace=namespace), manager=FLUX).object
    assert answer["spec"]["infrastructureRef"].get("namespace") == answered


def test_with_no_drift_even_a_null_gives_way_to_the_live_spec():
    live = make(THING, "{spec: {a: 1}}")
    assert admit(applied_by(make(THING, "{spec: {a: 1, b: null}}")), live, manager=FLUX).object["spec"] == {"a": 1}


@pytest.mark.parametrize(
    ("requested", "live"),
    [
        (make("v1 Secret", "{data: {a: YQ==}}"), make("v1 Secret", "{data: {a: Yg==}}")),
        (subnets("[{id: a}]", name="other"), LIVE),
        (subnets("[{id: a}]", AWS_CLUSTER), LIVE),
    ],
    ids=["a Secret", "another name", "another version"],
)
def test_in_doubt_the_request_stays_and_the_reason_is_given(requested, live):
    admission = admit(applied_by(requested), live, manager=FLUX)
    assert (admission.ruling, admission.object, bool(admission.doubt)) == ("doubt", applied_by(requested), True)


def test_what_is_no_object_is_an_input_error():
    with pytest.raises(InputError):
        admit({}, LIVE, manager=FLUX)
