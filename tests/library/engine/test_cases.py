"""Plays the cases in tests/cases. Adding one needs no Python.

A case has a `name`, the bodies `desired` and `live`, and what to `expect`: each path with its rule id, or `drift`.
It may have a `kind`, the manifest last `applied`, `owners` (see `support.objects.owned`), `context` objects and the
`basis` of a prediction. In a file that names a `table`, a case with a row's name must be decided by that row.
"""

import re

import pytest

from capi_normalizers import format_path
from capi_normalizers.drift.compare import compare_pair
from capi_normalizers.engine import origin, verdicts
from capi_normalizers.engine.table import Table
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.pairing.objects import Basis, Pair
from support.invented import CATALOG
from support.objects import THING, applied_as, load_all, make, owned
from support.places import ROOT

TABLES = {one.title: one for module in (verdicts, origin) for one in vars(module).values() if isinstance(one, Table)}
GROUPS = [group for path in sorted((ROOT / "tests/cases").glob("*.yaml")) for group in load_all(path.read_text())]
CASES = [(group.get("table"), group.get("defaults", {}) | case) for group in GROUPS for case in group["cases"]]


def play(case):
    kind = case.get("kind", THING)
    desired, live = make(kind, case["desired"]), make(case.get("live_kind", kind), case["live"])
    if "applied" in case:
        live = applied_as(live, make(kind, case["applied"]))
    if "owners" in case:
        live = owned(live, *case["owners"])
    pair = Pair(objects.identify(desired), desired, live, Basis(case.get("basis", Basis.MANIFEST)))
    result = compare_pair(pair, Knowledge.of([], case.get("context", []), CATALOG))
    return {format_path(f.path): f.rule.id if f.rule else "drift" for f in (*result.drift, *result.explained)}


@pytest.mark.parametrize(("table", "case"), CASES, ids=[f"{table or ''}: {case['name']}" for table, case in CASES])
def test_a_case(table, case, monkeypatch):
    decided, first = set(), Table.first

    def watched(self, subject):
        row, found = first(self, subject)
        decided.add((self.title, row.name))
        return row, found

    monkeypatch.setattr(Table, "first", watched)
    assert play(case) == case["expect"]
    if table and case["name"] in [row.name for row in TABLES[table].rows]:
        assert (table, case["name"]) in decided


@pytest.mark.parametrize("title", TABLES)
def test_each_row_has_a_case_and_the_same_place_in_the_manual(title):
    names = [row.name for row in TABLES[title].rows]
    assert set(names) <= {case["name"] for table, case in CASES if table == title}
    section = (ROOT / "docs/verdicts.md").read_text().partition(f"### {title}\n")[2].partition("\n#")[0]
    assert re.findall(r"^\| \d+ \| (.*?) \|", section, re.MULTILINE) == names
