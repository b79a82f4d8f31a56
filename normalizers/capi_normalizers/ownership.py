"""Who wrote a live field, by managedFields and the last-applied annotation."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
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
        locate: Callable[[Manager, Location], tuple[Object, Location]],
        keyed: Callable[[Spot], list[Json]],
    ) -> None:
        """`locate` gives the document and the location in it that a manager's API version has for a live spot."""
        self.managers = managers
        self._last_applied, self._locate = last_applied, locate
        self._items: dict[int, dict[tuple[str, ...] | None, dict[Hashable, Object]]] = {}
        self._applied_items = remembered(lambda spot: self._pair_applied(spot, keyed(spot)))

    @cached_property
    def last_applied(self) -> Json:
        """The manifest of the last client-side apply, in Git's shape, or ABSENT."""
        return self._last_applied()

    @property
    def is_empty(self) -> bool:
        return not self.managers and self.last_applied is ABSENT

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
        location = spot.live_location
        reached = [(manager, *self._descend(manager, location)) for manager in self.managers]
        claims = []
        for manager, fields, short_by in reached:
            if fields is None:
                continue
            if not short_by:
                itemized = bool(fields.keys() - {"."})
                claims.append(Claim(manager, "itself" if not fields or "." in fields else "part", itemized))
            elif not any(f is not None and not n for _, f, n in reached) and self._is_atomic(spot, short_by):
                claims.append(Claim(manager, "whole"))
        return claims

    @staticmethod
    def _is_atomic(spot: Spot, levels_up: int) -> bool:
        """An entry that stops at a container either owns all of it, or applied it empty."""
        lineage = list(spot.lineage())
        owned = lineage[min(levels_up, len(lineage) - 1)]
        if owned.schema.atomic or not owned.schema.type:
            return True
        return bool(owned.desired is not ABSENT and owned.desired)

    def _descend(self, manager: Manager, location: Location) -> tuple[Object | None, int]:
        """The entry's fields at a location, or at the leaf above it and how many levels short that falls."""
        value, location = self._locate(manager, location)
        fields = manager.fields
        for depth, step in enumerate(location):
            if not fields:
                return (fields, len(location) - depth) if depth else (None, 0)
            value = dig(value, step)
            inner = fields.get(f"f:{step}") if isinstance(step, str) else next(self._item_fields(fields, value), None)
            if not isinstance(inner, dict):
                return None, 0
            fields = inner
        return fields, 0

    def _item_fields(self, fields: Object, item: Json) -> Iterator[Object]:
        if id(fields) not in self._items:
            self._items[id(fields)] = _index_items(fields)
        for names, entries in self._items[id(fields)].items():
            mark = fingerprint(item if names is None else [dig(item, name) for name in names])
            if mark in entries:
                yield entries[mark]


def _index_items(fields: Object) -> dict[tuple[str, ...] | None, dict[Hashable, Object]]:
    index: dict[tuple[str, ...] | None, dict[Hashable, Object]] = {}
    for name, inner in fields.items():
        try:
            selector = json.loads(name[2:]) if name.startswith(("k:", "v:")) else ABSENT
        except (ValueError, RecursionError):
            continue
        if name.startswith("v:"):
            index.setdefault(None, {})[fingerprint(selector)] = inner
        elif isinstance(selector, dict):
            index.setdefault(tuple(selector), {})[fingerprint(list(selector.values()))] = inner
    return index
