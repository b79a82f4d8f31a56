"""Argo CD's `ignoreDifferences`: jq expressions that are pinned by list key and by value or bounds."""

import json
import re
from collections.abc import Sequence

from capi_normalizers import ABSENT, Identity
from capi_normalizers.drift.noise import Noise, Stop
from capi_normalizers.model import paths
from capi_normalizers.model.values import Json, Object, dig
from capi_normalizers.rules.rule import RuleType
from capi_normalizers.rules.rule_types import Delegation

from .ignore_rules import IgnoreEntry, Mendable, NoRule, Syntax

_HAND_EDIT = "Git dropping the field; and, without ServerSideDiff=true, a hand edit while Git keeps this value."


def _literal(value: Json) -> str:
    return json.dumps(value, sort_keys=True)


def _field(name: str) -> str:
    return f".{name}?" if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else f".[{_literal(name)}]?"


def _annotation(key: str) -> str:
    return f".metadata.annotations[{_literal(key)}]"


def _selector(route: Sequence[Stop]) -> str:
    """Argo CD skips a rule for a side on which it fails, so every step is one that cannot fail."""
    stages: list[str] = []
    for place in route:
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
            raise NoRule("the list has no key, and Git has the item at another index. Order it as the cluster does.")
        else:
            stages.append(_field(step) if isinstance(step, str) else ".[]?")
    return " | ".join(stages)


def _one_of(place: Stop) -> str:
    values = [side for side in (place.desired, place.live) if side is not ABSENT]
    if place.desired == []:
        values.append(None)  # A dry run answers an empty list with null.
    return f"select({' or '.join(f'. == {_literal(value)}' for value in values)})"


def _entry(noise: Noise) -> IgnoreEntry:
    route = noise.route
    if noise.is_order and any(isinstance(item, dict) for item in route[-1].live):
        raise Mendable("no rule can ignore an order alone.")
    if noise.delegation:
        return _delegated_count(route, noise.delegation)
    if route[-1].indexes and route[-2].desired == [] and noise.rule.type is not RuleType.ADDED:
        route = route[:-1]  # An emptied list is told item by item, and a host sees it as one value.
    risk = "this very value, if Git comes to set it and later drops it." if route[-1].desired is ABSENT else _HAND_EDIT
    return IgnoreEntry(f"{_selector(route)} | {_one_of(route[-1])}", risk)


def _delegated_count(route: Sequence[Stop], terms: Delegation) -> IgnoreEntry:
    if terms.bounds is None:
        value = _annotation(terms.annotations[0])
        guard = f"select({value} != null and {value} != {_literal(terms.unless)})"
        return IgnoreEntry(f"{guard} | {_selector(route)}", "any count, as long as the annotation stays.")
    low, high = terms.bounds
    guards = "".join(f"select({_annotation(key)} != null) | " for key in terms.annotations)
    how_long = "." if terms.annotations else ", even once the autoscaler is gone."
    return IgnoreEntry(
        f"{guards}{_selector(route)} | select(. >= {low} and . <= {high})", f"any count from {low} to {high}{how_long}"
    )


def _target(identity: Identity) -> Object:
    named = {"group": identity.group, "kind": identity.kind, "name": identity.name}
    return named | ({"namespace": identity.namespace} if identity.namespace else {})


SYNTAX = Syntax(
    "For an Application's spec. Each rule holds only for the values that it names, so make them "
    "again when those change.\n"
    "Use them with ServerSideApply=true and ServerSideDiff=true, and never with RespectIgnoreDifferences=true.",
    "ignoreDifferences",
    "jqPathExpressions",
    _target,
    _entry,
)
