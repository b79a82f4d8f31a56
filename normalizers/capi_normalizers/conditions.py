"""Which rules apply at a spot, given their `when`."""

from collections.abc import Iterator

from . import patterns
from .predicates import PREDICATES
from .rules import Placed, Rule
from .spots import Spot
from .values import Json, Object


def named_test(rule: Rule) -> tuple[str, Object]:
    """The name and the arguments of a rule's `when.test`; the name is empty if it has none."""
    test: Json = rule.data.get("when", {}).get("test", "")
    return next(iter(test.items())) if isinstance(test, dict) else (test, {})


def holds(rule: Rule, spot: Spot) -> bool:
    when = rule.data.get("when")
    if not when:
        return True
    for side in ("live", "desired"):
        if not all(patterns.found_at(spot, path, side, wanted) for path, wanted in when.get(side, {}).items()):
            return False
    if any(patterns.found_at(spot, path, "desired", bad) for path, bad in when.get("unless_desired", {}).items()):
        return False
    name, arguments = named_test(rule)
    return not name or PREDICATES[name].holds(spot, **arguments)


def placed(spot: Spot, rule_type: str) -> Iterator[Placed]:
    """The rules of a type that apply here, each with the path by which it does."""
    return (entry for entry in spot.state.here.get(rule_type, ()) if holds(entry[0], spot))


def applying(spot: Spot, rule_type: str) -> list[Rule]:
    return [rule for rule, _ in placed(spot, rule_type)] if rule_type in spot.state.here else []
