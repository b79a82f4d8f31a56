"""Following managers' field sets (`fieldsV1`) down into an object."""

import json
from collections.abc import Hashable, Iterable
from functools import lru_cache

from ..model.values import Json, Object, dig, fingerprint
from .managers import Manager

Trail = tuple[Manager, Object, int]
"""A manager's field set at a place, or at the leaf above it with the number of levels by which that falls short."""

_KeyNames = tuple[str, ...] | None
"""The key fields that an entry such as `k:{"id":"a"}` names, or None for a member of a set."""
_Items = dict[_KeyNames, dict[Hashable, Object]]


def start(managers: Iterable[Manager]) -> list[Trail]:
    return [(manager, manager.fields, 0) for manager in managers if manager.fields]


class Follower:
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
            mark = fingerprint(item if names is None else [dig(item, name) for name in names])
            if mark in entries:
                return entries[mark]
        return None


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
