"""What each type of silencing rule explains: one small function a type, giving the rule or None."""

from . import conditions, paths, patterns, rules
from .comparators import COMPARATORS
from .objects import ENCRYPTED, WITHHELD
from .rules import Rule
from .spots import Spot
from .values import ABSENT, Json, dig, is_zero, same

BLANKS: list[Json] = ["", 0, [], {}]
_SOPS = ("**SOPS**", "KipTT1BTKio=")


def withheld(spot: Spot) -> Rule | None:
    if not isinstance(spot.desired, str) or not isinstance(spot.live, str):
        return None
    if spot.desired in _SOPS or spot.desired.startswith(ENCRYPTED):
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
    if type(choices) is not list:
        return patterns.describes(choices, value, spot)
    return any(patterns.describes(one, value, spot) for one in choices)


def delegated(spot: Spot) -> Rule | None:
    for place in spot.lineage():
        for rule, _ in place.state.here.get("delegated", ()):
            if _value_fits(rule, place) and conditions.holds(rule, place):
                return rule
    return None


def significant(spot: Spot) -> bool:
    """Whether Git states an empty value above the spot, in a place where that means "nothing in here"."""
    return any(is_zero(place.desired) and conditions.applying(place, "significant") for place in spot.lineage())


def omitted(spot: Spot, value: Json) -> Rule | None:
    """The rule by which `value` on one side is the same as nothing on the other."""
    for rule, path in spot.state.here.get("omitted", ()) if spot.indexes is None else ():
        if "value" in rule.data:
            fits = _is_one_of(rule.data["value"], value, spot)
        else:
            fits = not value and _zero_means_unset(spot, value, by_name=path[-1] != paths.BENEATH)
        if fits and conditions.holds(rule, spot) and not conditions.applying(spot, "significant"):
            return rule
    return None


def _zero_means_unset(spot: Spot, value: Json, by_name: bool) -> bool:
    """A rule that ends in `**` vouches only for the fields that the Go types hold plain."""
    default = spot.schema.default
    no_other_default = default is ABSENT or is_zero(default) or (value == {} and not spot.in_list)
    return (
        is_zero(value) and no_other_default and (by_name or bool(spot.parent and spot.step in spot.parent.schema.plain))
    )


def _is_blank(rule: Rule, spot: Spot, value: Json) -> bool:
    return _is_one_of(rule.option("blanks", BLANKS), value, spot)


def filled(spot: Spot, applied: Json = ABSENT, despite_owner: bool = False) -> Rule | None:
    """The rule for the live value here, or for one around it that Git leaves absent or blank.

    There is none if `applied`, the last-applied value, shows that it came from Git.
    """
    place: Spot | None = spot
    while place and "filled" in place.state.around:
        for rule, _ in place.state.here.get("filled", ()):
            if despite_owner and not rule.data.get("despite_owner"):
                continue
            if place.desired is not ABSENT and not _is_blank(rule, place, place.desired):
                continue
            if applied is not ABSENT and not _is_blank(rule, spot, applied):
                continue
            if _value_fits(rule, place) and conditions.holds(rule, place):
                return rule
        place = place.parent
    return None


def is_fillable(spot: Spot) -> bool:
    """Whether Git's value is a blank that the provider may fill."""
    return any(_is_blank(rule, spot, spot.desired) for rule, _ in spot.state.here.get("filled", ()))


def default(spot: Spot) -> Rule | None:
    """The schema's default, for this field or for a mapping around it that Git leaves out."""
    place = spot
    while place.parent and place.desired is ABSENT and not place.indexes:
        given = place.schema.default
        if given is not ABSENT and same(dig(given, *map(str, spot.path[len(place.path) :])), spot.live):
            return rules.DEFAULT
        place = place.parent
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
