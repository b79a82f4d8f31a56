"""Running the cases that a rule carries: the noise that it explains, and the nearest real change."""

import json
from collections.abc import Iterator
from enum import StrEnum

from ..drift import compare
from ..drift.compare import Compared
from ..knowledge import Knowledge
from ..model import objects, paths
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, leaves, map_at, merged
from ..pairing.objects import Basis, Pair
from ..results import Finding
from ..rules import parser
from ..rules.catalog import Catalog, Pack
from ..rules.rule_types import ANY_KIND, Impact, Keyed, Moved, Order, Significant, TypedRule
from ..schemas import registry


class Half(StrEnum):
    NOISE = "noise"
    REAL = "real"


def of(typed: TypedRule, in_force: Catalog) -> list[Object]:
    return list(in_force.spelling(typed.rule.id).get("cases", ()))


def failures(typed: TypedRule, in_force: Catalog, crds: list[Object]) -> Iterator[str]:
    """What is wrong with a rule's cases; nothing if they pass."""
    cases = of(typed, in_force)
    if not cases or (_silences(typed) and not any(Half.NOISE in case for case in cases)):
        yield "it needs a case with `noise` and `real`" if _silences(typed) else "it needs a case with `real`"
    without = Catalog((*in_force.packs, Pack("cases", {"disable": [typed.rule.id]})))
    for number, case in enumerate(cases, 1):
        for half, find_fault in ((Half.NOISE, _fault_of_noise), (Half.REAL, _fault_of_real_change)):
            if half in case:
                results = (_play(typed, case, half, catalog, crds) for catalog in (in_force, without))
                if fault := find_fault(typed, case, *results):
                    yield f"{case.get('about', f'case {number}')}: {fault}"


def _silences(typed: TypedRule) -> bool:
    return not isinstance(typed, Impact | Significant) and not (isinstance(typed, Keyed) and typed.order is Order.KEPT)


def _fault_of_noise(typed: TypedRule, case: Object, result: Compared, without_rule: Compared) -> str:
    if result.drift:
        return f"the noise is reported at {paths.show(result.drift[0].path)}"
    return "the noise comes out the same without this rule" if _verdicts(result) == _verdicts(without_rule) else ""


def _fault_of_real_change(typed: TypedRule, case: Object, result: Compared, without_rule: Compared) -> str:
    if not result.drift:
        return "the real change is not reported"
    if not any(_concerns(finding, _at(case)) for finding in result.drift):
        return f"the real change is not reported; the drift is elsewhere, at {paths.show(result.drift[0].path)}"
    if isinstance(typed, Impact):
        is_labelled = any(change.impact.rule == typed.rule for change in result.changes)
        return "" if is_labelled else "the change is not labelled by this rule"
    return "the change is reported without this rule too" if not _silences(typed) and without_rule.drift else ""


def _concerns(finding: Finding, at: Path) -> bool:
    """Whether a finding lies on the way to a case's place, or beneath it."""
    return all(ours == theirs for ours, theirs in zip(at, finding.path, strict=False) if isinstance(ours, str))


def _verdicts(result: Compared) -> list[tuple[str, str]]:
    return [(paths.show(f.path), f.rule.id if f.rule else "") for f in (*result.drift, *result.explained)]


def _at(case: Object) -> Path:
    return paths.parse(case["at"]) if "at" in case else ()


def sides(typed: TypedRule, case: Object, half: Half) -> tuple[Object, Object]:
    """The desired and the live object of one half of a case."""
    kind = parser.parse_kind(case["kind"]) if "kind" in case else next(iter(typed.scope.kinds))
    kind = ("", "ConfigMap") if kind == ANY_KIND else kind
    between = typed.between if isinstance(typed, Moved) else ()
    newest = max(registry.bundled_facts(kind).get("versions", ["v1"]))
    version = case.get("version") or next(iter(typed.scope.versions or between), newest)
    live_version = case.get("live_version") or (between or [version])[-1]

    def build(value: Json, at_version: str) -> Object:
        head = {"apiVersion": f"{kind[0]}/{at_version}".removeprefix("/"), "kind": kind[1]}
        named = head | {"metadata": {"name": "example", "namespace": "fleet"}}
        return map_at(merged(merged(named, case.get("both", {})), _nested(_at(case), value)))

    def pick(name: str) -> Json:
        return case.get(f"real_{name}", case.get(name, ABSENT)) if half is Half.REAL else case.get(name, ABSENT)

    desired, live = build(case[half], version), build(pick("live"), live_version)
    if pick("applied") is not ABSENT:
        annotation = {objects.LAST_APPLIED: json.dumps(build(pick("applied"), version))}
        live = merged(live, {"metadata": {"annotations": annotation}})
    if "managed_by" in case:
        entry = {"manager": case["managed_by"], "operation": "Update", "apiVersion": live["apiVersion"]}
        live = merged(live, {"metadata": {"managedFields": [entry | {"fieldsV1": _all_fields(live)}]}})
    return desired, live


def _all_fields(obj: Object) -> Object:
    """A field set that owns all of an object, and each list whole."""
    fields: Object = {}
    for location, _ in leaves(obj):
        inner = fields
        for step in location:
            if isinstance(step, int):
                break
            inner = inner.setdefault(f"f:{step}", {})
    return fields


def _play(typed: TypedRule, case: Object, half: Half, in_force: Catalog, crds: list[Object]) -> Compared:
    desired, live = sides(typed, case, half)
    others = case.get("context", ())
    basis = Basis.SERVER_SIDE_PREDICTION if case.get("predicted") else Basis.MANIFEST
    pair = Pair(objects.identify(desired), desired, live, basis)
    return compare.compare_pair(pair, Knowledge.of(others, others, in_force, crds))


def _nested(at: Path, value: Json) -> Object:
    if value is ABSENT or value is None:
        return {}
    for step in reversed(at):
        value = {step: value} if isinstance(step, str) else [value]
    return value if isinstance(value, dict) else {}
