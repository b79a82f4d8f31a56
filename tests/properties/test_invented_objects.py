"""Properties over objects that are drawn from the bundled schemas."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capi_diff.diagnostics import Diagnostics
from capi_diff.rewriting import documents
from capi_diff.rewriting.files import Overlays
from capi_diff.sources.manifests import Reader
from capi_diff.system.texts import Source
from capi_normalizers import compare, normalize
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model.values import clone, same
from support.invented import CATALOG, VERSIONED_KINDS, objects_of, scrambled
from support.objects import applied_as, dump, load, make
from support.promises import check_normalize, check_patch, hidden_edits, verdicts


@pytest.mark.parametrize("kind", VERSIONED_KINDS)
@given(data=st.data())
def test_what_must_hold_of_any_object(kind, data):
    """One test, since drawing an object takes as long as checking it."""
    obj = data.draw(objects_of(kind))
    respelled = data.draw(scrambled(obj))
    check_that_no_single_edit_is_hidden(obj)
    check_that_orders_change_nothing(respelled, applied_as(obj, obj))
    check_that_normalize_can_edit_the_text(obj, [respelled])


def check_that_no_single_edit_is_hidden(obj):
    live = applied_as(obj, obj)
    assert verdicts(compare([obj], [live], catalog=CATALOG)) == []
    assert list(hidden_edits(obj, live)) == []


def with_keys_reversed(value):
    if isinstance(value, dict):
        return {key: with_keys_reversed(value[key]) for key in reversed(value)}
    return list(map(with_keys_reversed, value)) if isinstance(value, list) else value


def check_that_orders_change_nothing(desired, live):
    """And that the patch and normalize keep their word."""
    extra = make("a.io/v1 A", "{spec: {a: 1}}")
    before = clone([desired, live])
    reordered = compare([extra, with_keys_reversed(desired)], [extra, with_keys_reversed(live)], catalog=CATALOG)
    assert verdicts(reordered) == verdicts(compare([desired, extra], [live, extra], catalog=CATALOG))
    check_patch(desired, live)
    check_normalize([desired], [live], given=[live])
    assert same([desired, live], before)


def check_that_normalize_can_edit_the_text(obj, live):
    for text in (dump(obj), json.dumps(obj, indent=1), "#\n" + json.dumps(obj)):
        (file,) = documents.parse(Reader(2**30, Diagnostics()), [Source("/a", text, "utf-8")])
        desired = documents.objects_of([file])
        edits = documents.edits_for(desired, live, Knowledge.of(desired, live, CATALOG), None, [])
        result, notes = documents.in_place(file, edits, Overlays())
        assert notes == [] and same([load(result)], normalize(desired, live, catalog=CATALOG))
