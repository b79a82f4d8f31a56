"""The walk: where two objects differ. It judges nothing and changes nothing."""

from collections.abc import Iterator

from ..model.values import ABSENT, same
from ..pairing import list_items
from ..rules.rule_types import Keyed
from . import conditions
from .cursor import Cursor, remembered


@remembered
def pairing(cursor: Cursor) -> list_items.Pairing:
    """How the items of the lists at a cursor pair up."""
    desired, live = (side if isinstance(side, list) else [] for side in (cursor.desired, cursor.live))
    return list_items.pair(desired, live, cursor.schema, conditions.applying(cursor, Keyed))


def children(cursor: Cursor, equal_too: bool = False) -> Iterator[Cursor]:
    """The fields, by name, or the items that lie directly inside a cursor."""
    desired, live = cursor.desired, cursor.live
    container = live if desired is ABSENT else desired
    if type(container) is dict:
        desired, live = desired if type(desired) is dict else {}, live if type(live) is dict else {}
        for name in sorted(desired | live):
            ours, theirs = desired.get(name, ABSENT), live.get(name, ABSENT)
            if equal_too or ours != theirs or not (type(ours) is str or same(ours, theirs)):
                child = cursor.field(name)
                if child.desired is not ABSENT or child.live is not ABSENT:
                    yield child
    elif type(container) is list:
        paired = pairing(cursor)
        for (d, i), step in zip(paired.pairs, paired.steps, strict=True):
            if equal_too or d < 0 or i < 0 or not same(desired[d], live[i]):
                yield cursor.item(step, (d, i))


def differences(cursor: Cursor) -> list[Cursor]:
    """The topmost cursors at which the sides differ. A cursor with a list on both sides stands for their order."""
    kind = type(cursor.desired)
    if kind is not type(cursor.live) or (kind is not dict and kind is not list):
        return [cursor]
    found = [cursor] if kind is list and pairing(cursor).reordered else []
    for child in children(cursor):
        if child.desired is ABSENT:
            found.append(child)
        else:
            found += differences(child)
    return found
