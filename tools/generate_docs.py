"""Generate what restates the packs: their compiled form, the rule reference, and the JSON Schema for editors."""

import json
from collections.abc import Iterator
from pathlib import Path

import effect_coverage
from capi_diff import project_file
from capi_normalizers import Rule, load_pack
from capi_normalizers.authoring import format as pack_format
from capi_normalizers.engine.predicates import PREDICATES
from capi_normalizers.rules import catalog
from capi_normalizers.rules.comparators import COMPARATORS
from capi_normalizers.rules.rule import ENGINE_RULES
from capi_normalizers.rules.rule_types import Equivalent, Impact, Omitted, Rewrite, TypedRule

DOCS = Path(__file__).resolve().parent.parent / "docs"


def _packs() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(Path(catalog.FOLDER).glob("*.yaml"))}


def _compiled_packs() -> str:
    lines = []
    for name, text in _packs().items():
        data = load_pack(text, name).data
        rules = [{key: value for key, value in entry.items() if key != "cases"} for entry in data["rules"]]
        lines.append(f"{name} {json.dumps(data | {'rules': rules}, separators=(',', ':'))}\n")
    return "".join(lines)


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*").replace("$", "\\$")


def _detail(typed: TypedRule) -> str:
    if isinstance(typed, Equivalent | Omitted) and typed.rewrite is not Rewrite.NEVER:
        return f", rewrite {typed.rewrite}"
    return f", {typed.effect}" if isinstance(typed, Impact) else ""


def _table(rules: list[tuple[Rule, str]]) -> Iterator[str]:
    yield "\n| Id | Type | Reason | Source |\n| --- | --- | --- | --- |"
    for rule, detail in rules:
        yield f"| `{rule.id}` | {rule.type}{detail} | {_cell(rule.reason)} | {_cell(rule.source)} |"


def _coverage() -> Iterator[str]:
    yield "\n## Fields of unknown effect\n"
    yield "This counts the top-level `spec` fields of the Cluster API kinds that people keep in Git, at their newest"
    yield "version. A field is unknown if an edit somewhere beneath it has the effect `unknown`. A Cluster's topology"
    yield "and a ClusterClass count as known, since the forecast computes their effect."
    yield "\n| Schemas | Fields | Unknown |\n| --- | ---: | ---: |"
    yield from (f"| {name} | {total} | {unknown} |" for name, (total, unknown) in effect_coverage.by_project().items())


def _reference() -> Iterator[str]:
    yield "# Rule reference\n"
    yield "Generated from the packs by `make docs`. `capi-diff rules show ID` prints a rule's kinds, paths and cases."
    yield "\n## The engine\n\nThese follow from schemas and ownership, and cannot be disabled."
    yield from _table([(rule, "") for rule in ENGINE_RULES])
    rules = catalog.Catalog().typed_rules()
    for name, text in _packs().items():
        yield f"\n## {name.removesuffix('.yaml')}\n\n{load_pack(text, name).data['about']}"
        yield from _table([(typed.rule, _detail(typed)) for typed in rules if typed.rule.pack == name])
    yield from _coverage()
    yield "\n## Comparators\n\n| Name | Compares |\n| --- | --- |"
    yield from (f"| `{name}` | {comparator.about} |" for name, comparator in COMPARATORS.items())
    yield "\n## Tests\n\n| Name | Holds when |\n| --- | --- |"
    yield from (f"| `{name}` | {predicate.about} |" for name, predicate in PREDICATES.items())


def pages() -> dict[Path, str]:
    return {
        Path(catalog.COMPILED): _compiled_packs(),
        DOCS / "rule-reference.md": "\n".join(_reference()) + "\n",
        DOCS / "pack.schema.json": json.dumps(pack_format.for_editors(), indent=1) + "\n",
        DOCS / "project.schema.json": json.dumps(project_file.SCHEMA, indent=1) + "\n",
    }


if __name__ == "__main__":
    Path(catalog.COMPILED).write_text(_compiled_packs(), encoding="utf-8")  # The other pages are made from it.
    for path, content in pages().items():
        path.write_text(content, encoding="utf-8")
