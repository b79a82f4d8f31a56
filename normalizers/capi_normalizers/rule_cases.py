"""Running the cases that a rule carries: the noise that it explains, and the nearest real change."""

import json
from collections.abc import Iterator

from . import comparison, objects, paths, rule_parser, schema, stage
from .catalog import Catalog, Pack
from .findings import Result
from .matching import Pair
from .objects import Inventory
from .rules import ANY_KIND, Rule
from .values import ABSENT, Json, Object, leaves

_NEVER_SILENCES = ("impact", "significant")


def failures(rule: Rule, in_force: Catalog, crds: list[Object]) -> Iterator[str]:
    """What is wrong with a rule's cases; nothing if they pass."""
    cases = rule.option("cases", [])
    silences = rule.type not in _NEVER_SILENCES and rule.option("order") != "kept"
    if not cases or (silences and not any("noise" in case for case in cases)):
        yield "it needs a case with `noise` and `real`" if silences else "it needs a case with `real`"
    without = Catalog((*in_force.packs, Pack("cases", {"disable": [rule.id]})))
    for number, case in enumerate(cases, 1):
        name = case.get("about", f"case {number}")
        if "noise" in case:
            noise = play(rule, case, "noise", in_force, crds)
            if noise.drift:
                yield f"{name}: the noise is reported at {paths.show(noise.drift[0].path)}"
            elif _verdicts(noise) == _verdicts(play(rule, case, "noise", without, crds)):
                yield f"{name}: the noise comes out the same without this rule"
        real = play(rule, case, "real", in_force, crds)
        if not real.drift:
            yield f"{name}: the real change is not reported"
        elif rule.type == "impact" and not any(f.effect.rule and f.effect.rule.id == rule.id for f in real.drift):
            yield f"{name}: the change is not labelled by this rule"
        elif not silences and rule.type != "impact" and play(rule, case, "real", without, crds).drift:
            yield f"{name}: the change is reported without this rule too"


def _verdicts(result: Result) -> list[tuple[str, str]]:
    return [(paths.show(f.path), f.rule.id if f.rule else "") for f in (*result.drift, *result.explained)]


def sides(rule: Rule, case: Object, which: str) -> tuple[Object, Object]:
    """The desired and the live object of a case's "noise" or "real" half."""
    kind = rule_parser.parse_kind(case["kind"]) if "kind" in case else next(iter(rule.kinds))
    kind = ("", "ConfigMap") if kind == ANY_KIND else kind
    versions = rule.data.get("when", {}).get("versions") or rule.option("between", [])
    version = case.get("version") or next(iter(versions), max(schema.bundled_facts(kind).get("versions", ["v1"])))
    live_version = case.get("live_version") or rule.option("between", [version])[-1]

    def build(value: Json, at_version: str) -> Object:
        head = {"apiVersion": f"{kind[0]}/{at_version}".removeprefix("/"), "kind": kind[1]}
        named = head | {"metadata": {"name": "example", "namespace": "fleet"}}
        return _merged(_merged(named, case.get("both", {})), _nested(case.get("at", ""), value))  # type: ignore[no-any-return]

    def pick(name: str) -> Json:
        return case.get(f"real_{name}", case.get(name, ABSENT)) if which == "real" else case.get(name, ABSENT)

    desired, live = build(case[which], version), build(pick("live"), live_version)
    if pick("applied") is not ABSENT:
        annotation = {objects.LAST_APPLIED: json.dumps(build(pick("applied"), version))}
        live = _merged(live, {"metadata": {"annotations": annotation}})
    if "managed_by" in case:
        fields: Object = {}
        for location, _ in leaves(live):
            inner = fields
            for step in location[: next((n for n, step in enumerate(location) if isinstance(step, int)), None)]:
                inner = inner.setdefault(f"f:{step}", {})
        entry = {"manager": case["managed_by"], "operation": "Update", "apiVersion": live["apiVersion"]}
        live = _merged(live, {"metadata": {"managedFields": [entry | {"fieldsV1": fields}]}})
    return desired, live


def play(rule: Rule, case: Object, which: str, in_force: Catalog, crds: list[Object]) -> Result:
    desired, live = sides(rule, case, which)
    others = Inventory.of(case.get("context", ()))
    knowledge = stage.gather(others, others, in_force, crds)
    prediction = "server" if case.get("predicted") else ""
    return comparison.compare_pair(Pair(objects.identify(desired), desired, live), knowledge, prediction)


def _nested(at: str, value: Json) -> Json:
    if value is ABSENT or value is None:
        return {}
    for step in reversed(paths.parse(at) if at else ()):
        value = {step: value} if isinstance(step, str) else [value]
    return value if isinstance(value, dict) else {}


def _merged(base: Json, over: Json) -> Json:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {name: _merged(base.get(name), value) for name, value in over.items()}
    return over
