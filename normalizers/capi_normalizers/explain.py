"""What each type of silencing rule explains: one small function a type, giving the rule or None."""

from collections.abc import Iterator

from . import conditions, paths, patterns, rules
from .comparators import COMPARATORS
from .rules import Rule
from .spots import Spot
from .values import ABSENT, Json, dig, is_zero, same

BLANKS: list[Json] = ["", 0, [], {}]
WITHHELD = "**WITHHELD**"
"""Stands for a secret that was left out of the input."""
_SOPS = ("**SOPS**", "KipTT1BTKio=")


def withheld(spot: Spot) -> Rule | None:
    if not isinstance(spot.desired, str) or not isinstance(spot.live, str):
        return None
    if spot.desired in _SOPS or spot.desired.startswith("ENC[AES256_GCM,"):
        return rules.WITHHELD
    if WITHHELD in spot.live and paths.joins(spot.live.split(WITHHELD), spot.desired):
        return rules.WITHHELD
    return None


def equivalent(spot: Spot) -> Rule | None:
    for rule in conditions.applying(spot, "equivalent"):
        if name := rule.option("comparator", ""):
            if COMPARATORS[name].equivalent(spot.desired, spot.live):
                return rule
        elif isinstance(spot.desired, str) and same(rule.option("aliases").get(spot.desired, ABSENT), spot.live):
            return rule
    if spot.schema.quantity and COMPARATORS["quantity"].equivalent(spot.desired, spot.live):
        return rules.QUANTITY
    return None


def _value_fits(rule: Rule, spot: Spot) -> bool:
    return "value" not in rule.data or _is_one_of(rule.data["value"], spot.live, spot)


def _is_one_of(choices: Json, value: Json, spot: Spot) -> bool:
    return any(patterns.describes(one, value, spot) for one in (choices if isinstance(choices, list) else [choices]))


def delegated(spot: Spot) -> Rule | None:
    found = (
        rule for place in spot.lineage() for rule in conditions.applying(place, "delegated") if _value_fits(rule, place)
    )
    return next(found, None)


def significant(spot: Spot) -> bool:
    """Whether Git states an empty value above the spot, in a place where that means "nothing in here"."""
    return any(is_zero(place.desired) and conditions.applying(place, "significant") for place in spot.lineage())


def omitted(spot: Spot, value: Json) -> Rule | None:
    """The rule by which `value` on one side is the same as nothing on the other."""
    if spot.indexes or spot.parent is None or conditions.applying(spot, "significant"):
        return None
    default = spot.schema.default
    zero = is_zero(value) and (default is ABSENT or is_zero(default) or (value == {} and not spot.in_list))
    for rule, path in conditions.placed(spot, "omitted"):
        if "value" in rule.data:
            if _is_one_of(rule.data["value"], value, spot):
                return rule
        elif zero and (path[-1] != paths.BENEATH or spot.step in spot.parent.schema.plain):
            return rule
    return None


def _is_blank(rule: Rule, spot: Spot, value: Json) -> bool:
    return value is ABSENT or _is_one_of(rule.option("blanks", BLANKS), value, spot)


def fills(spot: Spot) -> Iterator[Rule]:
    """The `filled` rules for the live value here, or for one around it that Git leaves absent or blank."""
    for place in spot.lineage():
        for rule in conditions.applying(place, "filled"):
            if _is_blank(rule, place, place.desired) and _value_fits(rule, place):
                yield rule
        if place.desired is not ABSENT:
            return


def filled(spot: Spot, applied: Json) -> Rule | None:
    """A fill, unless the last-applied annotation shows that the value came from Git."""
    return next((rule for rule in fills(spot) if _is_blank(rule, spot, applied)), None)


def default(spot: Spot) -> Rule | None:
    """The schema's default, for this field or for a mapping around it that Git leaves out."""
    inner: list[str] = []
    for place in spot.lineage():
        if place.desired is not ABSENT or place.indexes:
            break
        if same(dig(place.schema.default, *inner), spot.live):
            return rules.DEFAULT
        inner.insert(0, str(place.step))
    return None


def added(spot: Spot) -> tuple[Rule, Json] | None:
    """The rule that knows a live item as a stock item, and the part of the item that it describes."""
    listed = spot.parent.desired if spot.parent and isinstance(spot.parent.desired, list) else []
    for rule in conditions.applying(spot, "added"):
        unique = rule.option("unique", ())
        if unique and any(all(same(dig(item, name), dig(spot.live, name)) for name in unique) for item in listed):
            continue
        for pattern in rule.option("items", ["${*}"]):
            if (part := patterns.project(pattern, spot.live, spot)) is not ABSENT:
                return rule, part
    return None
