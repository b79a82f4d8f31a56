"""Who wrote a live field, by managedFields and the last-applied annotation."""

import json
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from . import lists
from .objects import LAST_APPLIED
from .spots import Spot, remembered
from .values import ABSENT, Json, Location, Object, dig, fingerprint, map_at, text_at

APPLIER, CONTROLLER, PERSON = "applier", "controller", "person"


class Manager(NamedTuple):
    """One managedFields entry. A manager that is not known as anything else counts as a person."""

    name: str
    role: str
    applies: bool
    time: str
    version: str
    fields: Object

    @property
    def writes_last_applied(self) -> bool:
        return f"f:{LAST_APPLIED}" in map_at(self.fields, "f:metadata", "f:annotations")


class Claim(NamedTuple):
    """A manager's hold on a spot.

    `reach` is "whole" if it owns an atomic value that the spot lies in, "itself" if it owns the spot, and
    "part" if it only owns something inside it.
    """

    manager: Manager
    reach: str
    itemized: bool = False
    """Whether the entry lists what lies inside the spot."""


_Reach = tuple[Manager, Object, int]
"""A manager's fields at a spot, or at the leaf above it with the number of levels by which that falls short."""


def read_managers(entries: Sequence[Json], role_of: Callable[[str], str]) -> list[Manager]:
    """The entries of `metadata.managedFields`, each with its role."""
    managers = []
    for entry in entries:
        name, applies = text_at(entry, "manager"), dig(entry, "operation") == "Apply"
        role, subresource = role_of(name), text_at(entry, "subresource")
        if subresource == "status":
            role = CONTROLLER
        elif subresource and role == APPLIER:
            role = PERSON  # `kubectl scale` writes under the same name as `kubectl apply --server-side`.
        version = text_at(entry, "apiVersion").rpartition("/")[2]
        managers.append(Manager(name, role, applies, text_at(entry, "time"), version, map_at(entry, "fieldsV1")))
    if not any(manager.role == APPLIER for manager in managers):
        # `--field-manager` takes any name, so with no known applier, whoever applies may be the one.
        return [m._replace(role=APPLIER) if m.applies and "f:status" not in m.fields else m for m in managers]
    return managers


class Record:
    """What a live object records of its own history."""

    def __init__(
        self,
        managers: list[Manager],
        last_applied: Callable[[], Json],
        elsewhere: list[Manager],
        locate: Callable[[Location], tuple[Object, Location]],
        keyed: Callable[[Spot], list[Json]],
    ) -> None:
        """`elsewhere` are the managers that wrote at another API version; `locate` finds a spot in that version."""
        self._elsewhere = elsewhere
        self.managers = managers
        self._last_applied, self._locate = last_applied, locate
        self._items: dict[int, dict[tuple[str, ...] | None, dict[Hashable, Object]]] = {}
        self._applied_items = remembered(lambda spot: self._pair_applied(spot, keyed(spot)))

    @cached_property
    def last_applied(self) -> Json:
        """The manifest of the last client-side apply, in Git's shape, or ABSENT."""
        return self._last_applied()

    def applied(self, spot: Spot) -> Json:
        """What the last-applied annotation holds at a spot, or ABSENT."""
        if spot.parent is None or self.last_applied is ABSENT:
            return self.last_applied
        if spot.indexes is None:
            return dig(self.applied(spot.parent), str(spot.step))
        by_live, by_desired = self._applied_items(spot.parent)
        return by_live.get(spot.indexes[1], ABSENT) if spot.indexes[1] >= 0 else by_desired.get(spot.indexes[0], ABSENT)

    def _pair_applied(self, spot: Spot, rules: list[Json]) -> list[dict[int, Json]]:
        applied = self.applied(spot)
        sides = [side if isinstance(side, list) else [] for side in (spot.live, spot.desired)]
        if not isinstance(applied, list):
            return [{}, {}]
        pairings = (lists.pair(applied, side, spot.schema, rules) for side in sides)
        return [{i: applied[a] for a, i in pairing.pairs if a >= 0 and i >= 0} for pairing in pairings]

    def claims(self, spot: Spot) -> list[Claim]:
        """Each manager's hold on a spot that the live side has."""
        reached = self._reached(spot)
        for manager in self._elsewhere:
            reached = reached + self._reached_elsewhere(manager, spot)
        direct = [
            Claim(manager, "itself" if not fields or "." in fields else "part", len(fields) > ("." in fields))
            for manager, fields, short_by in reached
            if not short_by
        ]
        return direct or [Claim(manager, "whole") for manager, _, short_by in reached if _is_atomic(spot, short_by)]

    def only_a_controller_owns(self, spot: Spot) -> bool:
        """Whether that is plain from managedFields, with nothing else on record."""
        if self._elsewhere or self.last_applied is not ABSENT:
            return False
        reached = self._reached(spot)
        return len(reached) == 1 and reached[0][0].role == CONTROLLER and not reached[0][2]

    def _reached(self, spot: Spot) -> list[_Reach]:
        parent = spot.parent
        if parent is None:
            return [(m, m.fields, 0) for m in self.managers if m.fields and m not in self._elsewhere]
        if parent.owners is None:
            parent.owners = self._reached(parent)
        return self._step(parent.owners, None if spot.indexes else spot.step, spot.live)

    def _reached_elsewhere(self, manager: Manager, spot: Spot) -> list[_Reach]:
        value, location = self._locate(spot.live_location)
        reached = [(manager, manager.fields, 0)] if manager.fields else []
        for step in location:
            value = dig(value, step)
            reached = self._step(reached, step if isinstance(step, str) else None, value)
        return reached

    def _step(self, reached: list[_Reach], name: object, value: Json) -> list[_Reach]:
        """Go down to the field `name`, or if that is None to the item `value`."""
        further = []
        key = f"f:{name}"
        for manager, fields, short_by in reached:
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


def _is_atomic(spot: Spot, levels_up: int) -> bool:
    """An entry that stops at a container either owns all of it, or applied it empty."""
    lineage = list(spot.lineage())
    owned = lineage[min(levels_up, len(lineage) - 1)]
    return owned.schema.atomic or not owned.schema.type or bool(owned.desired is not ABSENT and owned.desired)


def _index_items(fields: Object) -> dict[tuple[str, ...] | None, dict[Hashable, Object]]:
    index: dict[tuple[str, ...] | None, dict[Hashable, Object]] = {}
    for name, inner in fields.items():
        if selector := _selector(name):
            index.setdefault(selector[0], {})[selector[1]] = inner
    return index


@lru_cache(maxsize=4096)
def _selector(name: str) -> tuple[tuple[str, ...] | None, Hashable] | None:
    """The key fields that an entry such as `k:{"id":"a"}` names, or None for a set member, and their values."""
    try:
        value = json.loads(name[2:])
    except (ValueError, RecursionError):
        return None
    if name.startswith("k:") and isinstance(value, dict):
        return tuple(value), fingerprint(list(value.values()))
    return (None, fingerprint(value)) if name.startswith("v:") else None
