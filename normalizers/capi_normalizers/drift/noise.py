"""Noise: the explained differences that a host would count, as plain records to write ignore rules from."""

from collections.abc import Iterator
from typing import NamedTuple

from ..engine import conditions, explainers
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..model.paths import Step
from ..model.values import ABSENT, Json
from ..results import Finding
from ..rules import rule as engine_rules
from ..rules.rule import Rule, RuleType
from ..rules.rule_types import Delegation
from . import judgement
from .judgement import Judgement


class Stop(NamedTuple):
    """One step of a path, with what both sides hold there."""

    step: Step
    indexes: tuple[int, int] | None
    desired: Json
    live: Json


class Noise(NamedTuple):
    """An explained difference, at the outermost place that holds nothing else."""

    finding: Finding
    """Its values are those of the place, even where only their order differs."""
    rule: Rule
    is_order: bool
    route: tuple[Stop, ...]
    delegation: Delegation | None


def of(judged: Judgement) -> Iterator[Noise]:
    drifted = {place.path for verdict in judged.drift for place in verdict.cursor.lineage()}
    seen = set()
    for inner, rule, is_order in judged.explained:
        one_sided = [place for place in inner.lineage() if ABSENT in (place.desired, place.live)]
        cursor = next((place for place in reversed(one_sided) if place.path not in drifted), inner)
        if rule is engine_rules.WITHHELD or (rule and rule.type in (RuleType.IGNORED, RuleType.WAIVER)):
            continue  # The host sees both values, and a waiver must not outlive its day.
        if rule and cursor.path not in seen and (cursor.desired is not ABSENT or _inside_what_git_sets(cursor)):
            seen.add(cursor.path)
            route = tuple(Stop(place.step, place.indexes, place.desired, place.live) for place in cursor.lineage())
            yield Noise(judgement.explained(Verdict(cursor, rule)), rule, is_order, route[::-1], _delegation(inner))


def _inside_what_git_sets(cursor: Cursor) -> bool:
    """Every host leaves a field alone that Git does not set, unless it is an item or lies in an atomic value."""
    holders = [place.parent for place in cursor.lineage() if place.parent and place.git_sets_parent]
    if cursor.in_metadata or not holders:
        return False
    return bool(cursor.indexes) or cursor.in_atomic_list or any(holder.schema.atomic for holder in holders)


def _delegation(cursor: Cursor) -> Delegation | None:
    typed = explainers.delegation(cursor)
    return typed and conditions.delegation(typed.scope, cursor)
