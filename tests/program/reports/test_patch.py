"""A patch is whole or withheld, and fails on an object that has changed."""

import json

import jsonpatch
import pytest

from support.objects import AWS_CLUSTER, THING, applied_as, make


def entry(diff, desired, live):
    return json.loads(diff([desired], [live], "-o", "patch", status=1).stdout)[0]


@pytest.mark.parametrize("version", [{}, {"resourceVersion": "1"}], ids=["by content", "by version"])
def test_an_add_never_overwrites_what_was_added_since(diff, version):
    live = make(AWS_CLUSTER, "{spec: {region: r}}", **version)
    operations = entry(diff, make(AWS_CLUSTER, "{spec: {region: r, additionalTags: {a: b}}}"), live)["patch"]
    assert jsonpatch.apply_patch(live, operations)["spec"]["additionalTags"] == {"a": "b"}
    later = make(AWS_CLUSTER, "{spec: {region: r, additionalTags: {c: d}}}", resourceVersion="2")
    with pytest.raises(jsonpatch.JsonPatchTestFailed):
        jsonpatch.apply_patch(later, operations)


def test_if_a_part_is_withheld_the_whole_change_is(diff):
    old = make("v1 Secret", "{data: {old: eA==}}")
    found = entry(diff, make("v1 Secret", "{data: {new: eA==}}"), applied_as(old, old))
    assert (found["patch"], found["withheld"]) == ([], ["/data/new", "/data/old"])


def test_an_item_that_becomes_a_secret_is_withheld(diff):
    desired, live = (make(THING, {"r": [{"kind": kind, "data": {"a": kind}}]}) for kind in ("Secret", "ConfigMap"))
    assert entry(diff, desired, live)["patch"] == []


def test_a_dropped_mapping_goes_with_its_defaults(diff):
    def pod(**more):
        return make("v1 Pod", {"spec": {"containers": [{"name": "a", **more}]}})

    probe = {"exec": {"command": ["a"]}}
    live = applied_as(pod(livenessProbe=probe | {"periodSeconds": 10}), pod(livenessProbe=probe))
    assert jsonpatch.apply_patch(live, entry(diff, pod(), live)["patch"])["spec"] == pod()["spec"]
