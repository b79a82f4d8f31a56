"""What a comparison says beside its verdict, and what it refuses."""

import pytest

from capi_normalizers import Catalog, ManifestError, PackError, UsageError, compare, load_pack, normalize
from support.objects import CLUSTER, PLANE, THING, make

PAUSED = make(CLUSTER, annotations={"cluster.x-k8s.io/paused": ""})


@pytest.mark.parametrize(
    ("desired", "live", "says"),
    [
        (make(CLUSTER), PAUSED, ["paused by hand"]),
        (make(CLUSTER), make(CLUSTER, "{spec: {paused: true}}"), ["paused by hand"]),
        (PAUSED, PAUSED, []),
        (make(THING), make(THING, deletionTimestamp="2026-01-01T00:00:00Z"), ["being deleted"]),
    ],
)
def test_notices(desired, live, says):
    notices = compare([desired], [live]).objects[0].notices
    assert all(words in notice for words, notice in zip(says, notices, strict=True))


@pytest.mark.parametrize(
    ("desired", "live", "says"),
    [
        ([make(THING)], [make(THING, "{a: 1}"), make(THING)], "stands twice in the live input"),
        ([{"kind": "A", "metadata": {"name": "a"}}], [], "desired object 1 .* no apiVersion"),
        ([make(THING)], [make(THING), "text"], "live object 2"),
        ([make(THING, name="")], [], "no metadata.name"),
    ],
)
def test_objects_that_cannot_be_paired_are_refused(desired, live, says):
    with pytest.raises(ManifestError, match=says):
        compare(desired, live)


def test_a_misspelt_rewrite_is_refused():
    with pytest.raises(UsageError, match="did you mean aws/eks-version"):
        normalize([make(THING)], enable=["aws/eks-versoin"])


def pack(kind, path):
    rule = f"{{id: a/r, type: delegated, kinds: [{kind}], paths: [spec.replicas], when: {{desired: {{{path}: null}}}}"
    return load_pack(f"format: 1\nrules: [{rule}, reason: r, source: s}}]", "a.yaml")


@pytest.mark.parametrize("path", ["spec.paused", ".paused"])
def test_a_misspelt_field_that_must_be_absent_is_refused(path):
    pack("apps/Deployment", path)
    with pytest.raises(PackError, match="pasued"):
        pack("apps/Deployment", path.replace("paused", "pasued"))


def test_where_no_schema_is_known_it_is_a_warning():
    sides = ([make(THING, {"spec": {"replicas": count}})] for count in (1, 2))
    (warning,) = compare(*sides, catalog=Catalog([pack("acme.example/Thing", "spec.pasued")])).warnings
    assert "a/r" in warning and "spec.pasued" in warning


def test_a_namespace_from_the_option_holds_for_every_lookup():
    reference = f"{{apiVersion: {PLANE.split()[0]}, kind: KubeadmControlPlane, name: cp, namespace: fleet}}"
    bare = [
        make(CLUSTER, f"{{spec: {{controlPlaneRef: {reference}}}}}", namespace=""),
        make(PLANE, "{}", "cp", namespace=""),
    ]
    assert {result.cluster for result in compare(bare, bare, namespace="fleet").objects} == {"fleet/shop"}
