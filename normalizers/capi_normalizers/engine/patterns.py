"""Content patterns, by which rules recognise a value.

A pattern is a value. In a string, `${*}` is any text (alone: any value), and `${path}` or `${path:-fallback}` is
what the live object holds there. `.name` starts at the nearest mapping and `..name` at the one above it.
"""

import re
from functools import lru_cache

from ..model import paths
from ..model.values import ABSENT, Json, dig, same
from ..rules.rule_types import ANYTHING, Expectation, Patterns, Side
from .cursor import Cursor

REFERENCE = re.compile(r"\$\{([^{}]*)\}")
_pieces = lru_cache(maxsize=4096)(REFERENCE.split)


def select(cursor: Cursor, text: str, side: Side) -> list[Json]:
    """The values at an absolute or relative path, or at each that its braces stand for."""
    rest = text.lstrip(".")
    place: Cursor | None = None
    levels = len(text) - len(rest)
    if levels:
        place = cursor if cursor.indexes else cursor.parent
        while place and place.parent and (levels := levels - (dict in (type(place.live), type(place.desired)))):
            place = place.parent
    holder = place if place and place.parent else cursor.pair
    start = holder.live if side is Side.LIVE else holder.desired
    if rest.isalnum():
        return [] if (value := dig(start, rest)) is ABSENT else [value]
    return [value for path in paths.parse_all(rest) for _, value in paths.find(start, path)]


def _referenced(cursor: Cursor, reference: str) -> Json:
    path, has_fallback, fallback = reference.partition(":-")
    value = next(iter(select(cursor, path, Side.LIVE)), ABSENT)
    return fallback if has_fallback and (value is ABSENT or not value) else value


def _text_fits(pattern: str, value: Json, cursor: Cursor) -> bool:
    if pattern == ANYTHING:
        return True
    pieces = _pieces(pattern)
    if len(pieces) == 3 and not pieces[0] and not pieces[2] and ":-" not in pattern:
        return same(_referenced(cursor, pieces[1]), value)
    parts = [pieces[0]]
    for reference, literal in zip(pieces[1::2], pieces[2::2], strict=True):
        if reference == "*":
            parts.append(literal)
        elif type(found := _referenced(cursor, reference)) in (str, int):
            parts[-1] += f"{found}{literal}"
        else:
            return False
    return isinstance(value, str) and paths.joins(parts, value)


def project(pattern: Json, value: Json, cursor: Cursor) -> Json:
    """The part of `value` that the pattern describes, or ABSENT if it does not hold all of the pattern."""
    if value is ABSENT:
        return ABSENT
    if isinstance(pattern, str) and "${" in pattern:
        return value if _text_fits(pattern, value, cursor) else ABSENT
    if isinstance(pattern, dict) and isinstance(value, dict):
        part = {}
        for name, inner in pattern.items():
            part[name] = project(inner, dig(value, name), cursor)
            if part[name] is ABSENT:
                return ABSENT
        return part
    if isinstance(pattern, list) and isinstance(value, list):
        taken: dict[int, Json] = {}
        for inner in pattern:
            parts = ((i, project(inner, item, cursor)) for i, item in enumerate(value) if i not in taken)
            found = next((entry for entry in parts if entry[1] is not ABSENT), None)
            if not found:
                return ABSENT
            taken[found[0]] = found[1]
        return [taken[index] for index in sorted(taken)]
    return value if same(pattern, value) else ABSENT


def describes(choices: Patterns, value: Json, cursor: Cursor) -> bool:
    """Whether one of the patterns describes all of the value."""
    for pattern in choices:
        part = project(pattern, value, cursor)
        if part is not ABSENT and (part is value or same(part, value)):
            return True
    return False


def is_met(expectation: Expectation, cursor: Cursor) -> bool:
    """A null pattern stands for absence."""
    values = select(cursor, expectation.path, expectation.side)
    found = any(
        not values if pattern is None else any(project(pattern, value, cursor) is not ABSENT for value in values)
        for pattern in expectation.patterns
    )
    return found == expectation.wanted
