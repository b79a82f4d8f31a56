"""Argo CD's `ignoreDifferences`: jq expressions that are pinned by list key and by value or bounds."""

import json
import re

from capi_normalizers import ABSENT, Result, conditions, paths, predicates
from capi_normalizers.spots import Spot
from capi_normalizers.values import Json, Object, dig

from .ignore_rules import Host, Noise, Refusal

_HAND_EDIT = "Git dropping the field; and, without ServerSideDiff=true, a hand edit while Git keeps this value."


def _literal(value: Json) -> str:
    return json.dumps(value, sort_keys=True)


def _field(name: str) -> str:
    return f".{name}?" if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else f".[{_literal(name)}]?"


def _annotation(key: str) -> str:
    return f".metadata.annotations[{_literal(key)}]"


def _selector(spot: Spot) -> str:
    """Argo CD skips a rule for a side on which it fails, so every step is one that cannot fail."""
    stages: list[str] = []
    for place in reversed(list(spot.lineage())):
        step = place.step
        if isinstance(step, paths.Key):
            item = place.live if place.desired is ABSENT else place.desired
            tests = (
                f"({_field(name)} | . == null or . == {_literal(value)})"
                if dig(item, name) is ABSENT
                else f"{_field(name)} == {_literal(value)}"
                for name, value in step.fields
            )
            stages.append(f".[]? | select({' and '.join(tests)})")
        elif isinstance(step, int) and place.indexes and (min(place.indexes) < 0 or len(set(place.indexes)) == 1):
            stages.append(f".[{step}]?")
        elif isinstance(step, int):
            raise Refusal("the list has no key, and Git has the item at another index. Run normalize --cluster.")
        else:
            stages.append(_field(step) if isinstance(step, str) else ".[]?")
    return " | ".join(stages)


def _one_of(spot: Spot) -> str:
    values = [side for side in (spot.desired, spot.live) if side is not ABSENT]
    values += [None] * (spot.desired == [])  # A dry run answers an empty list with null.
    return f"select({' or '.join(f'. == {_literal(value)}' for value in values)})"


def _entry(noise: Noise) -> tuple[str, str]:
    spot = noise.spot
    if noise.is_order and any(isinstance(item, dict) for item in spot.live):
        raise Refusal("no rule can ignore an order alone. Run normalize --cluster, or reorder the list in Git.")
    # An emptied list is told item by item, and a host sees it as one value.
    whole = (
        spot.parent
        if spot.indexes and spot.parent and spot.parent.desired == [] and noise.rule.type != "added"
        else spot
    )
    test, arguments = conditions.named_test(noise.rule)
    if test == "annotated":
        value = _annotation(arguments["key"])
        guard = f"select({value} != null and {value} != {_literal(arguments['unless'])})"
        return f"{guard} | {_selector(spot)}", "any count, as long as the annotation stays."
    if test in ("within-annotations", "autoscaled"):
        bounds = predicates.annotated_bounds(spot, **arguments) if arguments else predicates.autoscaler_bounds(spot)
        assert bounds
        guards = "".join(f"select({_annotation(key)} != null) | " for key in arguments.values())
        within = f"select(. >= {bounds[0]} and . <= {bounds[1]})"
        if spot.desired is not ABSENT and not (type(spot.desired) is int and bounds[0] <= spot.desired <= bounds[1]):
            raise Refusal("Git's count lies outside the autoscaler's bounds. Drop the field from Git.")
        gone = "." if arguments else ", even once the autoscaler is gone."
        return f"{guards}{_selector(spot)} | {within}", f"any count from {bounds[0]} to {bounds[1]}{gone}"
    risk = "this very value, if Git comes to set it and later drops it." if whole.desired is ABSENT else _HAND_EDIT
    return f"{_selector(whole)} | {_one_of(whole)}", risk


def _target(result: Result) -> Object:
    identity = result.identity
    named = {"group": identity.group, "kind": identity.kind, "name": identity.name}
    return named | ({"namespace": identity.namespace} if identity.namespace else {})


HOST = Host(
    "For an Application's spec. Each rule holds only for the values that it names, so make them "
    "again when those change.\n"
    "Use them with ServerSideApply=true and ServerSideDiff=true, and never with RespectIgnoreDifferences=true.",
    "ignoreDifferences",
    "jqPathExpressions",
    _target,
    _entry,
)
