"""The one step before the walk: bringing a live object into Git's shape, by `moved` rules."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..clusterapi import conversion
from ..model import paths
from ..model.objects import GroupKind
from ..model.paths import Path
from ..model.values import ABSENT, Json, Location, Object, clone, dig, same
from ..rules.rule_types import Moved


class Move(NamedTuple):
    """A live value that the comparison sees at `target`, and that is stored at `source`."""

    by: Moved
    source: Location
    target: Location
    convert: Callable[[Json], Json] = conversion.unchanged


def routes_of(moved: Moved, kind: GroupKind) -> Iterator[tuple[Path, Path]]:
    """Each old path with its new one."""
    for root in moved.scope.roots(kind):
        for old, new in zip(moved.scope.paths, moved.targets, strict=True):
            yield root + old, root + new


def _bind(pattern: Path, source_pattern: Path, source: Location) -> Location:
    indexes = (step for step, wanted in zip(source, source_pattern, strict=True) if wanted == paths.ANY_ITEM)
    return tuple(step if isinstance(step, str | int) else next(indexes) for step in pattern)


def version_moves(body: Object, kind: GroupKind, have: str, want: str, rules: list[Moved]) -> list[Move] | None:
    """The moves that take a body from one API version to another, or None if no rule covers the two."""
    fitting = [moved for moved in rules if moved.between in ((have, want), (want, have))]
    if not fitting:
        return None
    moves = []
    for moved in fitting:
        backward = moved.between[0] == want
        convert = moved.conversion.to_old if backward else moved.conversion.to_new
        for old, new in routes_of(moved, kind):
            source, target = (new, old) if backward else (old, new)
            moves += [Move(moved, at, _bind(target, source, at), convert) for at, _ in paths.find(body, source)]
    return moves


def path_at(path: Path, kind: GroupKind, have: str, want: str, rules: list[Moved]) -> Path:
    """A finding's path as another API version spells it."""
    routes = [(old, new) for moved in rules if moved.between == (have, want) for old, new in routes_of(moved, kind)]
    for old, new in sorted(routes, key=lambda route: -len(route[0])):
        steps = list(zip(old, path, strict=False))
        if len(steps) == len(old) and all(wanted in (step, paths.ANY_ITEM) for wanted, step in steps):
            items = (step for wanted, step in steps if wanted == paths.ANY_ITEM)
            return (*(next(items) if step == paths.ANY_ITEM else step for step in new), *path[len(old) :])
    return path


def convert(body: Object, moves: list[Move]) -> Object:
    """Carry out version moves: inner values leave first and arrive last, so that nested moves compose."""
    result: Object = clone(body)
    carried: dict[Location, Json] = {}
    for source in sorted({move.source for move in moves}, key=len, reverse=True):
        carried[source] = dig(result, *source)
        _take(result, source)
    for move in sorted(moves, key=lambda move: (len(move.target), move.by.rule.id)):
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


def stored_location(body: Object, moves: Sequence[Move], location: Location) -> Location:
    """Where the stored body keeps what the reshaped one has at a location."""
    fitting = [move for move in moves if location[: len(move.target)] == move.target]
    if not fitting:
        return location
    move = max(fitting, key=lambda move: len(move.target))
    rest, stored = location[len(move.target) :], dig(body, *move.source)
    if rest and move.by.conversion is conversion.NAME_VALUE_LIST:
        if isinstance(stored, list):
            rest = tuple(index for index, item in enumerate(stored) if dig(item, "name") == rest[0])[:1]
        elif isinstance(stored, dict) and isinstance(rest[0], int):
            rest = (sorted(stored)[rest[0]],)
    return move.source + rest


def webhook_moves(desired: Object, live: Object, kind: GroupKind, rules: list[Moved]) -> list[Move]:
    """Values that a webhook moved within one version, unless Git has moved to the new place itself."""
    moves = []
    for moved in (moved for moved in rules if not moved.between):
        for old, new in routes_of(moved, kind):
            for source, _ in paths.find(live, new):
                target = _bind(old, new, source)
                stated = dig(desired, *target) is not ABSENT or dig(desired, *source) is ABSENT
                if stated and dig(live, *target) is ABSENT:
                    moves.append(Move(moved, source, target))
    return moves


def copy_back(live: Object, moves: list[Move]) -> Object:
    result: Object = clone(live)
    for move in moves:
        _put(result, move.target, dig(live, *move.source))
    return result
