"""One lint over all built-in packs, and their own cases."""

import json
import re

import jsonschema
import pytest

from capi_normalizers import Catalog, format_path, load_pack
from capi_normalizers.authoring import cases, lint
from capi_normalizers.rules import catalog
from capi_normalizers.rules.rule import ENGINE_RULES
from capi_normalizers.rules.rule_types import ANY_KIND, Moved
from capi_normalizers.schemas import registry
from support.places import ROOT

PACK_SCHEMA = json.loads((ROOT / "docs/pack.schema.json").read_text())
CATALOG = Catalog()


RULES = CATALOG.typed_rules()


OF_NAMED_PROVIDERS = [typed for typed in RULES if not typed.rule.id.startswith("contracts/")]
each_rule = pytest.mark.parametrize("typed", RULES, ids=lambda typed: typed.rule.id)


@pytest.mark.parametrize("name", catalog.built_in_names())
def test_a_built_in_pack_loads_as_a_users_would(name):
    pack = load_pack(catalog.built_in_text(name), name)
    jsonschema.Draft202012Validator(PACK_SCHEMA).validate(pack.data)
    assert {entry["id"].partition("/")[0] for entry in pack.data["rules"]} == {name.removesuffix(".yaml")}


@pytest.mark.parametrize("name", catalog.built_in_names())
def test_no_source_loses_an_issue_to_a_comment(name):
    assert re.findall(r"source: [^\"'].* #[0-9].*", catalog.built_in_text(name)) == []


def test_the_published_schema_is_one():
    jsonschema.Draft202012Validator.check_schema(PACK_SCHEMA)


def test_ids_are_unique():
    ids = [rule.id for rule in (*CATALOG.rules(), *ENGINE_RULES)]
    assert len(ids) == len(set(ids))


@each_rule
def test_a_rule_has_both_cases_and_they_pass(typed):
    assert list(cases.failures(typed, CATALOG, [])) == []


@pytest.mark.parametrize("typed", OF_NAMED_PROVIDERS, ids=lambda typed: typed.rule.id)
def test_a_rule_names_real_kinds_and_paths_and_loads_on_demand(typed):
    kinds = {("", "ConfigMap"): ((),)} if ANY_KIND in typed.scope.kinds else typed.scope.kinds
    assert [kind for kind in kinds if not registry.bundled_facts(kind) or typed not in CATALOG.for_kind(kind)] == []
    places = [(kind, root) for kind, roots in kinds.items() for root in roots]
    paths = (*typed.scope.paths, *(typed.targets if isinstance(typed, Moved) else ()))
    assert [format_path(p) for p in paths if not any(lint.is_known(kind, root + p) for kind, root in places)] == []
    assert [format_path(root) for kind, root in places if not lint.is_known(kind, root)] == []


def test_a_users_rule_keeps_an_id_that_a_later_built_in_pack_took():
    entry = CATALOG.spelling("talos/version-prefix") | {"reason": "Ours."}
    rules = Catalog([load_pack(json.dumps({"format": 1, "rules": [entry]}), "mine")]).rules()
    assert [rule.reason for rule in rules if rule.id == "talos/version-prefix"] == ["Ours."]
