"""The RFC 6902 operations that remove an object's drift and touch nothing else."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ..engine import defaults, walk
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..model import paths
from ..model.values import ABSENT, Json, Location, Object, clone, dig, text_at
from ..rules import rule as engine_rules
from ..rules.rule import RuleType
from .judgement import Judgement

_ANNOTATIONS = ("metadata", "annotations")
_RESOURCE_VERSION = ("metadata", "resourceVersion")


class Op(StrEnum):
    TEST = "test"
    ADD = "add"
    REMOVE = "remove"
    REPLACE = "replace"
    MOVE = "move"


class Operation(NamedTuple):
    op: Op
    location: Location
    value: Json = ABSENT
    source: Location | None = None

    def as_json(self) -> Object:
        entry: Object = {"op": self.op.value, "path": paths.pointer(self.location)}
        if self.source is not None:
            entry["from"] = paths.pointer(self.source)
        return entry if self.value is ABSENT else entry | {"value": self.value}


def operations(judged: Judgement, as_stored: bool = True) -> list[Operation]:
    """Guards first, then field edits, then list edits from the inside out, so that every index holds when used.

    Without `as_stored` they are for the live object in Git's shape, with what a webhook moved back at Git's path.
    """
    guards: dict[Location, Operation] = {}
    edits: dict[Location, Operation] = {}
    lists: dict[Location, tuple[Cursor, list[Verdict]]] = {}
    spared = _holding_others_values(judged) if judged.drift else set()
    for verdict in judged.drift:
        guards |= {guard.location: guard for guard in _item_guards(verdict.cursor)}
        holder = _edited_list(verdict)
        if holder and holder.live is not ABSENT and not _goes_whole(holder, spared):
            lists.setdefault(holder.live_location, (holder, []))[1].append(verdict)
            guards[holder.live_location] = Operation(Op.TEST, holder.live_location, holder.live)
            continue
        # The stored annotations may hold bookkeeping that the comparison never saw, and that must stay.
        keeps_annotations = as_stored and dig(judged.stored, *_ANNOTATIONS) is not ABSENT
        cursor = _outermost_edit(verdict.cursor, spared, keeps_annotations)
        moved_to = judged.stored_at.get(verdict.cursor.live_location) if as_stored else None
        location = moved_to or cursor.live_location
        if cursor.live is not ABSENT:
            # A mapping may hold the copy of a moved value, which the cluster does not have there.
            may_hold_copy = as_stored and isinstance(cursor.live, dict) and not cursor.pair.converted
            expected = dig(judged.stored, *location) if may_hold_copy and not cursor.in_metadata else cursor.live
            guards[location] = Operation(Op.TEST, location, expected)
        op = Op.ADD if cursor.live is ABSENT else Op.REMOVE if cursor.desired is ABSENT else Op.REPLACE
        edits[location] = Operation(op, location, cursor.desired)
    inside_out = sorted(lists.items(), key=lambda entry: -len(entry[0]))
    return [*guards.values(), *edits.values(), *(op for _, entry in inside_out for op in _list_edits(*entry))]


def mended(judged: Judgement, as_stored: bool = True) -> Object:
    """A copy of the live object with the operations applied."""
    import jsonpatch

    edits = clone([op.as_json() for op in operations(judged, as_stored) if op.op is not Op.TEST])
    result: Object = jsonpatch.apply_patch(clone(judged.stored if as_stored else judged.root.live), edits, True)
    return result


def _holding_others_values(judged: Judgement) -> set[Location]:
    return {place.live_location for one in judged.explained if is_anothers(one) for place in one.cursor.lineage()}


def is_anothers(verdict: Verdict) -> bool:
    """A zero or a default is nobody's, and alone it would be the broken rest of a mapping that Git dropped."""
    cursor, rule, _ = verdict
    is_default = rule is engine_rules.DEFAULT or (cursor.desired is ABSENT and defaults.after_sync(cursor))
    return bool(rule and rule.type is not RuleType.OMITTED and not is_default)


def guarded(judged: Judgement) -> list[Operation]:
    """The operations, after a test that fails if the object has changed since it was read."""
    found = operations(judged)
    if version := text_at(judged.stored, *_RESOURCE_VERSION):
        return [Operation(Op.TEST, _RESOURCE_VERSION, version), *found]
    # No test says "absent", so without a version only the whole mapping can show that a field is still not there.
    holders = dict.fromkeys(op.location[:-1] for op in found if op.op is Op.ADD and isinstance(op.location[-1], str))
    return [
        *(Operation(Op.TEST, at, value) for at in holders if (value := dig(judged.stored, *at)) is not ABSENT),
        *found,
    ]


def _edited_list(verdict: Verdict) -> Cursor | None:
    """The list whose order, or whose set of items, has drifted."""
    cursor = verdict.cursor
    if verdict.is_order:
        return cursor
    return cursor.parent if cursor.indexes and min(cursor.indexes) < 0 else None


def _outermost_edit(cursor: Cursor, spared: set[Location], keeps_annotations: bool) -> Cursor:
    """A field is added with the mappings that live lacks, and removed with those that hold nothing else."""
    outermost = cursor
    for place in cursor.lineage():
        must_stay = place.indexes or (keeps_annotations and place.path == _ANNOTATIONS)
        if not must_stay and (place.live is ABSENT or _goes_whole(place, spared)):
            outermost = place
    return outermost


def _goes_whole(cursor: Cursor, spared: set[Location]) -> bool:
    """Whether only the live side has this, and nothing inside it is explained."""
    return cursor.desired is ABSENT and cursor.live_location not in spared


def _item_guards(cursor: Cursor) -> Iterator[Operation]:
    """An index means the same item only as long as that item's keys, or else its content, are still there."""
    for place in cursor.lineage():
        if place.indexes and place.live is not ABSENT:
            names = [name for name, _ in place.step.fields] if isinstance(place.step, paths.Key) else []
            keys = [(name, value) for name in names if (value := dig(place.live, name)) is not ABSENT]
            yield from (Operation(Op.TEST, (*place.live_location, name), value) for name, value in keys)
            if not keys:
                yield Operation(Op.TEST, place.live_location, place.live)


def _list_edits(holder: Cursor, drift: list[Verdict]) -> Iterator[Operation]:
    location, pairs = holder.live_location, walk.pairing(holder).pairs
    removed = {
        item.indexes[1] for item, _, is_order in drift if not is_order and item.indexes and item.desired is ABSENT
    }
    for index in sorted(removed, reverse=True):
        yield Operation(Op.REMOVE, (*location, index))
    current = [index for index in range(len(holder.live)) if index not in removed]
    if any(verdict.is_order for verdict in drift):
        shared = [i for d, i in pairs if d >= 0 and i >= 0]
        in_git, turn = set(shared), iter(shared)
        for position, index in enumerate([next(turn) if index in in_git else index for index in current]):
            if current[position] != index:
                found = current.index(index, position)
                yield Operation(Op.MOVE, (*location, position), source=(*location, found))
                current.insert(position, current.pop(found))
    position = 0
    for d, i in pairs:
        if d >= 0 and i >= 0:
            position = current.index(i) + 1
        elif d >= 0:
            yield Operation(Op.ADD, (*location, position), holder.desired[d])
            current.insert(position, -1)
            position += 1
