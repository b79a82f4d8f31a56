"""The one step before the walk: drop the server's bookkeeping, and bring a live object into Git's shape."""

import binascii
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import comparators, objects, paths, units
from .paths import Path
from .rules import Rule
from .values import ABSENT, Json, Location, Object, clone, dig, map_at, same

_BOOKKEEPING = frozenset(
    ("creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generateName", "generation")
) | {"managedFields", "name", "namespace", "resourceVersion", "selfLink", "uid"}


def comparable(obj: Object) -> Object:
    """An object without its identity, status and bookkeeping, and a Secret as the server stores it."""
    body = {key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "status")}
    metadata = body["metadata"] = {k: v for k, v in map_at(obj, "metadata").items() if k not in _BOOKKEEPING}
    if objects.LAST_APPLIED in map_at(metadata, "annotations"):
        metadata["annotations"] = {k: v for k, v in metadata["annotations"].items() if k != objects.LAST_APPLIED}
        if not metadata["annotations"]:
            del metadata["annotations"]
    if is_encrypted(obj):
        del body["sops"]
    if objects.group_kind(obj) == objects.SECRET and isinstance(body.get("stringData"), dict):
        encoded = {key: _encode(value) for key, value in body.pop("stringData").items()}
        body["data"] = map_at(body, "data") | encoded
    return body


def is_encrypted(obj: Object) -> bool:
    return "mac" in map_at(obj, "sops")


def _encode(value: Json) -> Json:
    if not isinstance(value, str) or value.startswith((objects.ENCRYPTED, objects.WITHHELD)):
        return value
    return binascii.b2a_base64(value.encode(errors="replace"), newline=False).decode()


def secret_fields(fields: Object) -> Object:
    """managedFields still say `stringData` for what is stored under `data`."""
    if "f:stringData" not in fields:
        return fields
    return fields | {"f:data": map_at(fields, "f:data") | map_at(fields, "f:stringData")}


def _to_seconds(value: Json) -> Json:
    length = units.nanoseconds(value)
    return value if length is None else length // units.SECOND


def _from_seconds(value: Json) -> Json:
    return units.spell_duration(value * units.SECOND) if type(value) is int else value


def _to_pairs(value: Json) -> Json:
    return [{"name": name, "value": value[name]} for name in sorted(value)] if isinstance(value, dict) else value


def _from_pairs(value: Json) -> Json:
    if not isinstance(value, list) or not all(isinstance(dig(item, "name"), str) for item in value):
        return value
    grouped: dict[str, list[Json]] = {}
    for item in value:
        grouped.setdefault(item["name"], []).append(item.get("value", ""))
    # A repeated name has no place in a map. As a list it can equal nothing that Git says.
    return {name: values[0] if len(values) == 1 else values for name, values in grouped.items()}


def _unchanged(value: Json) -> Json:
    return value


CONVERSIONS: dict[str, tuple[Callable[[Json], Json], Callable[[Json], Json]]] = {
    "seconds": (_to_seconds, _from_seconds),
    "name-value-list": (_to_pairs, _from_pairs),
    "api-group": (lambda value: comparators.api_group(value) if isinstance(value, str) else value, _unchanged),
}
"""For each `convert` of a `moved` rule: the way to the new shape and the way back."""


class Move(NamedTuple):
    """A live value that the comparison sees at `target`, and that is stored at `source`."""

    rule: Rule
    source: Location
    target: Location
    convert: Callable[[Json], Json] = _unchanged


def _routes(rule: Rule, kind: objects.GroupKind) -> Iterator[tuple[Path, Path]]:
    for root in rule.roots(kind):
        for old, new in zip(rule.paths, moved_to(rule), strict=True):
            yield root + old, root + new


def moved_to(rule: Rule) -> list[Path]:
    """The new place of each of a `moved` rule's paths."""
    return [paths.parse(text) for pair in rule.data["paths"] for text in paths.alternatives(pair["new"])]


def _bind(pattern: Path, source_pattern: Path, source: Location) -> Location:
    indexes = (step for step, wanted in zip(source, source_pattern, strict=True) if wanted == paths.ANY_ITEM)
    return tuple(step if isinstance(step, str | int) else next(indexes) for step in pattern)


def version_moves(body: Object, kind: objects.GroupKind, have: str, want: str, rules: list[Rule]) -> list[Move] | None:
    """The moves that take a body from one API version to another, or None if no rule covers the two."""
    fitting = [rule for rule in rules if rule.option("between", None) in ([have, want], [want, have])]
    if not fitting:
        return None
    moves = []
    for rule in fitting:
        backward = rule.option("between")[0] == want
        convert = CONVERSIONS.get(rule.option("convert", ""), (_unchanged, _unchanged))[backward]
        for old, new in _routes(rule, kind):
            source, target = (new, old) if backward else (old, new)
            moves += [Move(rule, at, _bind(target, source, at), convert) for at, _ in paths.find(body, source)]
    return moves


def convert(body: Object, moves: list[Move]) -> Object:
    """Carry out version moves: inner values leave first and arrive last, so that nested moves compose."""
    result: Object = clone(body)
    carried: dict[Location, Json] = {}
    for source in sorted({move.source for move in moves}, key=len, reverse=True):
        carried[source] = dig(result, *source)
        _take(result, source)
    for move in sorted(moves, key=lambda move: (len(move.target), move.rule.id)):
        if carried[move.source] is not ABSENT:
            _put(result, move.target, move.convert(clone(carried[move.source])))
    return result


def _take(document: Object, location: Location) -> None:
    """Remove a field, and the mappings that held nothing else."""
    holder = dig(document, *location[:-1])
    if isinstance(holder, dict) and location[-1] in holder:
        del holder[location[-1]]
        if not holder and len(location) > 2:
            _take(document, location[:-1])


def _put(document: Json, location: Location, value: Json) -> None:
    for step in location[:-1]:
        document = document.setdefault(step, {}) if isinstance(document, dict) else dig(document, step)
    if not isinstance(document, dict):
        return
    there = dig(document, location[-1])
    if isinstance(there, dict) and isinstance(value, dict):
        for name, inner in value.items():
            _put(there, (name,), inner)
    else:
        # Two stored fields that share one place, and disagree, can equal nothing that Git says.
        document[location[-1]] = value if there is ABSENT or same(there, value) else [there, value]


def stored_location(body: Object, moves: list[Move], location: Location) -> Location:
    """Where the stored body keeps what the reshaped one has at a location."""
    fitting = [move for move in moves if location[: len(move.target)] == move.target]
    if not fitting:
        return location
    move = max(fitting, key=lambda move: len(move.target))
    rest, stored = location[len(move.target) :], dig(body, *move.source)
    if rest and move.rule.option("convert") == "name-value-list":
        if isinstance(stored, list):
            rest = tuple(index for index, item in enumerate(stored) if dig(item, "name") == rest[0])[:1]
        elif isinstance(stored, dict) and isinstance(rest[0], int):
            rest = (sorted(stored)[rest[0]],)
    return move.source + rest


def webhook_moves(desired: Object, live: Object, kind: objects.GroupKind, rules: list[Rule]) -> list[Move]:
    """Values that a webhook moved within one version, unless Git has moved to the new place itself."""
    moves = []
    for rule in (rule for rule in rules if "between" not in rule.data):
        for old, new in _routes(rule, kind):
            for source, _ in paths.find(live, new):
                target = _bind(old, new, source)
                stated = dig(desired, *target) is not ABSENT or dig(desired, *source) is ABSENT
                if stated and dig(live, *target) is ABSENT:
                    moves.append(Move(rule, source, target))
    return moves


def copy_back(live: Object, moves: list[Move]) -> Object:
    result: Object = clone(live)
    for move in moves:
        _put(result, move.target, dig(live, *move.source))
    return result
