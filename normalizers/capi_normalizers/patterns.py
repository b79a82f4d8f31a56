"""Content patterns, by which rules recognise a value.

A pattern is a value. In a string, `${*}` is any text (alone: any value), and `${path}` or `${path:-fallback}` is
what the live object holds there. `.name` starts at the nearest mapping and `..name` at the one above it.
"""

import re
from functools import cache

from . import paths
from .spots import Spot
from .values import ABSENT, Json, dig, same

REFERENCE = re.compile(r"\$\{([^{}]*)\}")
_pieces = cache(REFERENCE.split)


def select(spot: Spot, text: str, side: str) -> list[Json]:
    """The values at an absolute or relative path, on the side "desired" or "live"."""
    rest = text.lstrip(".")
    place: Spot | None = None
    levels = len(text) - len(rest)
    if levels:
        place = spot if spot.indexes else spot.parent
        while place and place.parent and (levels := levels - (type(place.live) is dict)):
            place = place.parent
    start = getattr(place if place and place.parent else spot.scene, side)
    if rest.isalnum():
        return [] if (value := dig(start, rest)) is ABSENT else [value]
    return [value for _, value in paths.find(start, paths.parse(rest))]


def _referenced(spot: Spot, reference: str) -> Json:
    path, has_fallback, fallback = reference.partition(":-")
    value = next(iter(select(spot, path, "live")), ABSENT)
    return fallback if has_fallback and (value is ABSENT or not value) else value


def _text_fits(pattern: str, value: Json, spot: Spot) -> bool:
    if pattern == "${*}":
        return True
    pieces = _pieces(pattern)
    if len(pieces) == 3 and not pieces[0] and not pieces[2] and ":-" not in pattern:
        return same(_referenced(spot, pieces[1]), value)
    parts = [pieces[0]]
    for reference, literal in zip(pieces[1::2], pieces[2::2], strict=True):
        if reference == "*":
            parts.append(literal)
        elif type(found := _referenced(spot, reference)) in (str, int):
            parts[-1] += f"{found}{literal}"
        else:
            return False
    return isinstance(value, str) and paths.joins(parts, value)


def project(pattern: Json, value: Json, spot: Spot) -> Json:
    """The part of `value` that the pattern describes, or ABSENT if it does not hold all of the pattern."""
    if value is ABSENT:
        return ABSENT
    if isinstance(pattern, str) and "${" in pattern:
        return value if _text_fits(pattern, value, spot) else ABSENT
    if isinstance(pattern, dict) and isinstance(value, dict):
        part = {}
        for name, inner in pattern.items():
            part[name] = project(inner, dig(value, name), spot)
            if part[name] is ABSENT:
                return ABSENT
        return part
    if isinstance(pattern, list) and isinstance(value, list):
        taken: dict[int, Json] = {}
        for inner in pattern:
            parts = ((i, project(inner, item, spot)) for i, item in enumerate(value) if i not in taken)
            found = next((entry for entry in parts if entry[1] is not ABSENT), None)
            if not found:
                return ABSENT
            taken[found[0]] = found[1]
        return [taken[index] for index in sorted(taken)]
    return value if same(pattern, value) else ABSENT


def describes(pattern: Json, value: Json, spot: Spot) -> bool:
    """Whether the pattern describes all of the value."""
    part = project(pattern, value, spot)
    return part is not ABSENT and (part is value or same(part, value))


def found_at(spot: Spot, text: str, side: str, choices: Json) -> bool:
    """Whether a value at the path holds the pattern, or one of a list of patterns. A null pattern is absence."""
    values = select(spot, text, side)
    return any(
        not values if pattern is None else any(project(pattern, value, spot) is not ABSENT for value in values)
        for pattern in (choices if isinstance(choices, list) else [choices])
    )
