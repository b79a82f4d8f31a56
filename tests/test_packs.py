"""One lint over all built-in packs, and their own cases."""

import json

import jsonschema
import pytest

import generate_docs
from capi_normalizers import Catalog, catalog, format_path, load_pack, pack_lint, reshape, rule_cases, schema
from capi_normalizers.rules import ANY_KIND, ENGINE_RULES
from support import ROOT

CATALOG = Catalog()
RULES = CATALOG.rules()
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)


@pytest.mark.parametrize("name", catalog.built_in_texts())
def test_a_built_in_pack_loads_as_a_users_would(name):
    pack = load_pack(catalog.built_in_texts()[name], name)
    jsonschema.validate(pack.data, json.loads((ROOT / "docs/pack.schema.json").read_text()))
    assert {entry["id"].partition("/")[0] for entry in pack.data["rules"]} == {name.removesuffix(".yaml")}


def test_ids_are_unique():
    ids = [rule.id for rule in (*RULES, *ENGINE_RULES)]
    assert len(ids) == len(set(ids))


@each_rule
def test_a_rule_has_both_cases_and_they_pass(rule):
    assert list(rule_cases.failures(rule, CATALOG, [])) == []


@each_rule
def test_a_rule_names_real_kinds_and_paths_and_loads_on_demand(rule):
    kinds = {("", "ConfigMap"): ((),)} if ANY_KIND in rule.kinds else rule.kinds
    assert [kind for kind in kinds if not schema.bundled_facts(kind) or rule not in CATALOG.for_kind(kind)] == []
    places = [(kind, root) for kind, roots in kinds.items() for root in roots]
    paths = (*rule.paths, *(reshape.moved_to(rule) if rule.type == "moved" else ()))
    assert [format_path(p) for p in paths if not any(pack_lint.is_known(kind, root + p) for kind, root in places)] == []
    assert [format_path(root) for kind, root in places if not pack_lint.is_known(kind, root)] == []


def test_generated_pages_are_current():
    assert [path.name for path, text in generate_docs.pages().items() if path.read_text(encoding="utf-8") != text] == []
