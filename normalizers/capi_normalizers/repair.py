"""The RFC 6902 operations that remove an object's drift and touch nothing else."""

from collections.abc import Iterator
from typing import NamedTuple

from . import paths, walk
from .findings import Finding, Result
from .spots import Spot
from .values import ABSENT, Json, Location, Object, dig

_ANNOTATIONS = ("metadata", "annotations")


class Operation(NamedTuple):
    op: str
    location: Location
    value: Json = ABSENT
    source: Location | None = None

    def as_json(self) -> Object:
        entry: Object = {"op": self.op, "path": paths.pointer(self.location)}
        if self.source is not None:
            entry["from"] = paths.pointer(self.source)
        return entry if self.value is ABSENT else entry | {"value": self.value}


def operations(result: Result, as_stored: bool = True) -> list[Operation]:
    """Guards first, then field edits, then list edits from the inside out, so that every index holds when used.

    Without `as_stored`, a value that a webhook moved is mended at Git's path.
    """
    guards: dict[Location, Operation] = {}
    edits: dict[Location, Operation] = {}
    lists: dict[Location, tuple[Spot, list[Finding]]] = {}
    theirs = (finding for finding in result.explained if finding.rule and finding.rule.type != "omitted")
    spared = {place.live_location for finding in theirs for place in finding.spot.lineage()} if result.drift else set()
    for finding in result.drift:
        spot = finding.spot
        guards |= {guard.location: guard for guard in _item_guards(spot)}
        if (spot.indexes and min(spot.indexes) < 0) or finding.is_order:
            holder = spot if finding.is_order else spot.parent
            assert holder
            if not _goes_whole(holder, spared) and holder.live is not ABSENT:
                lists.setdefault(holder.live_location, (holder, []))[1].append(finding)
                guards[holder.live_location] = Operation("test", holder.live_location, holder.live)
                continue
        for place in spot.lineage():
            # The stored annotations may hold bookkeeping that the comparison never saw, and that must stay.
            hidden = as_stored and place.path == _ANNOTATIONS and dig(result.stored, *_ANNOTATIONS) is not ABSENT
            if not place.indexes and not hidden and (place.live is ABSENT or _goes_whole(place, spared)):
                spot = place
        location = finding.stored_at if as_stored and finding.stored_at else spot.live_location
        if spot.live is not ABSENT:
            # A mapping may hold the copy of a moved value, which the cluster does not have there.
            is_stored = as_stored and isinstance(spot.live, dict) and not spot.scene.converted and not spot.in_metadata
            guards[location] = Operation("test", location, dig(result.stored, *location) if is_stored else spot.live)
        op = "add" if spot.live is ABSENT else "remove" if spot.desired is ABSENT else "replace"
        edits[location] = Operation(op, location, spot.desired)
    inside_out = sorted(lists.items(), key=lambda entry: -len(entry[0]))
    return [*guards.values(), *edits.values(), *(op for _, entry in inside_out for op in _list_edits(*entry))]


def _goes_whole(spot: Spot, spared: set[Location]) -> bool:
    """Whether only the live side has this, and nothing inside it is explained."""
    return spot.desired is ABSENT and spot.live_location not in spared


def _item_guards(spot: Spot) -> Iterator[Operation]:
    """An index means the same item only as long as that item's keys, or else its content, are still there."""
    for place in spot.lineage():
        if place.indexes and place.live is not ABSENT:
            names = [name for name, _ in place.step.fields] if isinstance(place.step, paths.Key) else []
            keys = [(name, value) for name in names if (value := dig(place.live, name)) is not ABSENT]
            yield from (Operation("test", (*place.live_location, name), value) for name, value in keys)
            if not keys:
                yield Operation("test", place.live_location, place.live)


def _list_edits(holder: Spot, drift: list[Finding]) -> Iterator[Operation]:
    location, pairs = holder.live_location, walk.pairing(holder).pairs
    removed = {f.spot.indexes[1] for f in drift if not f.is_order and f.spot.indexes and f.desired is ABSENT}
    for index in sorted(removed, reverse=True):
        yield Operation("remove", (*location, index))
    current = [index for index in range(len(holder.live)) if index not in removed]
    if any(finding.is_order for finding in drift):
        shared = [i for d, i in pairs if d >= 0 and i >= 0]
        in_git, turn = set(shared), iter(shared)
        for position, index in enumerate([next(turn) if index in in_git else index for index in current]):
            if current[position] != index:
                found = current.index(index, position)
                yield Operation("move", (*location, position), source=(*location, found))
                current.insert(position, current.pop(found))
    position = 0
    for d, i in pairs:
        if d >= 0 and i >= 0:
            position = current.index(i) + 1
        elif d >= 0:
            yield Operation("add", (*location, position), holder.desired[d])
            current.insert(position, -1)
            position += 1
