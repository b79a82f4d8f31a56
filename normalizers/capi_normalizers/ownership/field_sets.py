"""Managers' field sets (`fieldsV1`): following one down into an object, and taking one apart into its members."""

import json
from collections.abc import Hashable, Iterable
from functools import lru_cache

from ..model.values import Json, Location, Object, dig, fingerprint
from .managers import Manager

Trail = tuple[Manager, Object, int]
"""A manager's field set at a place, or at the leaf above it with the number of levels by which that falls short."""

Member = tuple[str, ...]
"""One thing that a manager owns, as the keys that lead to it, such as `("f:spec", "f:replicas")`."""

_KeyNames = tuple[str, ...] | None
"""The key fields that an entry such as `k:{"id":"a"}` names, or None for a member of a set."""
_Items = dict[_KeyNames, dict[Hashable, Object]]


def start(managers: Iterable[Manager]) -> list[Trail]:
    return [(manager, manager.fields, 0) for manager in managers if manager.fields]


class Walker:
    """Goes down the field sets of one object, and indexes each list's entries once."""

    def __init__(self) -> None:
        self._items: dict[int, _Items] = {}

    def step(self, trails: list[Trail], name: object, value: Json) -> list[Trail]:
        """Go down to the field `name`, or if that is None to the item `value`."""
        further = []
        key = f"f:{name}"
        for manager, fields, short_by in trails:
            if not fields:
                further.append((manager, fields, short_by + 1))
            elif type(inner := self._item_fields(fields, value) if name is None else fields.get(key)) is dict:
                further.append((manager, inner, 0))
        return further

    def _item_fields(self, fields: Object, item: Json) -> Json:
        if id(fields) not in self._items:
            self._items[id(fields)] = _index_items(fields)
        for names, entries in self._items[id(fields)].items():
            mark = _mark(item, names)
            if mark in entries:
                return entries[mark]
        return None


def members(fields: Object, above: Member = ()) -> set[Member]:
    """A key with nothing beneath it is a member, and so is one that holds a dot beside its parts."""
    found: set[Member] = set()
    for key, inner in fields.items():
        if key == ".":
            found.add(above)
        elif inner and isinstance(inner, dict):
            found |= members(inner, (*above, key))
        else:
            found.add((*above, key))
    return found


def of_members(owned: set[Member]) -> Object:
    fields: Object = {}
    for member in sorted(owned, key=lambda member: (-len(member), member)):
        place = fields
        for key in member:
            place = place.setdefault(key, {})
        if place:
            place["."] = {}
    return fields


class Locator:
    """Finds members in one object, and indexes each of its lists once."""

    def __init__(self, document: Object) -> None:
        self.document = document
        self._indexes: dict[tuple[Location, _KeyNames], dict[Hashable, int]] = {}

    def locate(self, member: Member) -> Location | None:
        """None if the object lacks an item on the way."""
        location: Location = ()
        for key in member:
            step = key[2:] if key.startswith("f:") else self._index(location, key)
            if step is None:
                return None
            location = (*location, step)
        return location

    def _index(self, location: Location, key: str) -> int | None:
        selector, items = _selector(key), dig(self.document, *location)
        if selector is None or not isinstance(items, list):
            return None
        names, mark = selector
        if (location, names) not in self._indexes:
            self._indexes[location, names] = {_mark(item, names): index for index, item in enumerate(items)}
        return self._indexes[location, names].get(mark)


def _mark(item: Json, names: _KeyNames) -> Hashable:
    return fingerprint(item if names is None else [dig(item, name) for name in names])


def _index_items(fields: Object) -> _Items:
    index: _Items = {}
    for name, inner in fields.items():
        if selector := _selector(name):
            index.setdefault(selector[0], {})[selector[1]] = inner
    return index


@lru_cache(maxsize=4096)
def _selector(name: str) -> tuple[_KeyNames, Hashable] | None:
    try:
        value = json.loads(name[2:])
    except (ValueError, RecursionError):
        return None
    if name.startswith("k:") and isinstance(value, dict):
        return tuple(value), fingerprint(list(value.values()))
    return (None, fingerprint(value)) if name.startswith("v:") else None
