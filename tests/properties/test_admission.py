"""What the webhook's answer must always be, over the recorded dry runs and over generated edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capi_normalizers import ABSENT, admit
from capi_normalizers.drift.judgement import judge
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import clone, leaves, same
from capi_normalizers.pairing.objects import Basis
from support.invented import CATALOG, VERSIONED_KINDS, edited, objects_of, other, scrambled, settable
from support.objects import applied_as, load, owned
from support.places import SHARED, needs_shared

CLIENT, SERVER = Basis.CLIENT_SIDE_PREDICTION, Basis.SERVER_SIDE_PREDICTION
MANAGERS = {CLIENT: "kubectl-client-side-apply", SERVER: "argocd-controller"}


def values(obj):
    return {json.dumps(value) for _, value in leaves(obj) if value not in ({}, [])}


def check_answer(requested, live, basis):
    """The answer, once it is known to keep each promise."""
    if basis is SERVER:
        requested = owned(requested, f"{MANAGERS[basis]} Apply {{f:spec: {{}}}}")
    before = clone([requested, live])
    admission = admit(requested, live, manager=MANAGERS[basis], catalog=CATALOG)
    answer = admission.object
    assert same([requested, live], before)
    assert answer["metadata"] | {"managedFields": []} == requested["metadata"] | {"managedFields": []}
    assert answer.get("status") == requested.get("status")
    assert values(answer) <= values(requested) | values(live)

    def drift(one, against):
        found = judge(one, against | {"metadata": live["metadata"]}, Knowledge.of([], [], CATALOG), basis).drift
        return [verdict.cursor.path for verdict in found if not verdict.cursor.in_metadata]

    assert admission.ruling != "doubt" or drift(requested, live) or live["kind"] == "Secret", admission.doubt
    assert drift(requested, answer) == []
    assert bool(drift(answer, live)) == bool(drift(requested, live))
    assert same(admit(answer, live, manager=MANAGERS[basis], catalog=CATALOG).object, answer)
    return answer


def recorded_pairs(folder):
    for file in sorted((folder / "MERGED").iterdir()):
        if (stored := folder / "LIVE" / file.name).exists() and stored.read_text().strip() not in ("", "null"):
            yield load(file.read_text()), load(stored.read_text())


FOLDERS = [folder for name in ("cases", "reported") for folder in sorted(SHARED.glob(f"{name}/*/kubectl-*-side"))]


@needs_shared
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_a_recorded_dry_run(folder):
    for requested, live in recorded_pairs(folder):
        is_client_side = "client" in folder.name and objects.LAST_APPLIED in objects.annotations(live)
        check_answer(requested, live, CLIENT if is_client_side else SERVER)


@needs_shared
@pytest.mark.parametrize(
    "folder",
    [one for one in FOLDERS if one.parent.name.endswith("--settled") and "server" in one.name],
    ids=lambda folder: folder.parent.name,
)
def test_each_single_edit_to_a_settled_dry_run(folder):
    for requested, live in recorded_pairs(folder):
        for location, value in [place for place in settable(requested) if place[0][0] == "spec"][:60]:
            for new in (other(value), ABSENT):
                check_answer(edited(requested, location, new), live, SERVER)


@pytest.mark.parametrize("kind", [kind for kind in VERSIONED_KINDS if objects.CORE_GROUP in kind])
@given(data=st.data())
def test_generated_edits(kind, data):
    obj = data.draw(objects_of(kind))
    requested = data.draw(scrambled(obj)) | {"metadata": obj["metadata"]}
    check_answer(requested, obj, SERVER)
    check_answer(applied_as(requested, requested), applied_as(obj, data.draw(scrambled(obj))), CLIENT)
