"""Rules judge the untouched pair, so their order cannot matter."""

import functools

from hypothesis import given
from hypothesis import strategies as st

from capi_normalizers import Catalog, Pack, compare
from capi_normalizers.authoring import cases
from support.invented import CATALOG
from support.promises import verdicts

IDS = [rule.id for rule in CATALOG.rules()]
PAIRS = [
    cases.sides(typed, case, half)
    for typed in CATALOG.typed_rules()
    for case in cases.of(typed, CATALOG)
    for half in cases.Half
    if half in case
]


@functools.cache
def expected():
    return [verdicts(compare([desired], [live], catalog=CATALOG)) for desired, live in PAIRS]


@given(st.permutations(IDS))
def test_the_order_of_rules_changes_nothing(order):
    copies = [CATALOG.spelling(name) | {"id": f"z{name}"} for name in order]
    reordered = Catalog([Pack("shuffled", {"disable": IDS, "rules": copies})])
    for (desired, live), in_order in zip(PAIRS, expected(), strict=True):
        found = verdicts(compare([desired], [live], catalog=reordered))
        renamed = [(identity, path, rule and rule.removeprefix("z")) for identity, path, rule in found]
        assert renamed == in_order
