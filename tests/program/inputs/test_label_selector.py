"""Label selectors."""

import pytest

from capi_diff.sources import label_selector
from support.objects import THING, make


@pytest.mark.parametrize(
    ("text", "meets"), [("a=b", True), ("a!=b", False), ("a in (c, b),!x", True), ("x notin (b)", True), ("a,x", False)]
)
def test_selectors(text, meets):
    assert label_selector.parse(text)(make(THING, labels={"a": "b"})) == meets
