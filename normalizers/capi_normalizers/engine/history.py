"""Who wrote a live value, by managedFields and the last-applied annotation."""

from enum import StrEnum
from typing import NamedTuple

from ..model import objects
from ..model.values import ABSENT, Json, dig, same
from ..ownership import field_sets
from ..ownership.field_sets import Trail
from ..ownership.managers import Manager, Role
from ..pairing import list_items, moved_fields
from .cursor import Cursor, remembered


class Reach(StrEnum):
    """What a manager owns of the value at a cursor."""

    ITSELF = "itself"
    PART = "part"
    """Only something inside it."""
    WHOLE = "whole"
    """An atomic value that it lies in."""


class Claim(NamedTuple):
    """A manager's hold on the value at a cursor."""

    manager: Manager
    reach: Reach
    itemized: bool = False
    """Whether the field set lists what lies inside the value."""


def has_last_applied(cursor: Cursor) -> bool:
    return cursor.pair.history.last_applied is not ABSENT


def applied(cursor: Cursor) -> Json:
    """What the last-applied annotation holds at a cursor, or ABSENT."""
    manifest = cursor.pair.history.last_applied
    if cursor.parent is None or manifest is ABSENT:
        return manifest
    if cursor.pair.is_between_revisions:
        return cursor.live
    if cursor.indexes is None:
        return dig(applied(cursor.parent), str(cursor.step))
    by_desired, by_live = _applied_items(cursor.parent)
    desired_index, live_index = cursor.indexes
    return by_live.get(live_index, ABSENT) if live_index >= 0 else by_desired.get(desired_index, ABSENT)


@remembered
def _applied_items(cursor: Cursor) -> list[dict[int, Json]]:
    """The last-applied item for each desired index of a list, and for each live one."""
    items = applied(cursor)
    if not isinstance(items, list):
        return [{}, {}]
    rules = cursor.pair.history.keyed_rules(cursor)
    sides = (side if isinstance(side, list) else [] for side in (cursor.desired, cursor.live))
    pairings = (list_items.pair(items, side, cursor.schema, rules) for side in sides)
    return [{i: items[a] for a, i in pairing.pairs if a >= 0 and i >= 0} for pairing in pairings]


def claims(cursor: Cursor) -> list[Claim]:
    """Each manager's hold on a value that the live side has."""
    trails = _trails(cursor)
    if cursor.pair.history.elsewhere:
        trails = trails + _trails_elsewhere(cursor)
    direct = [
        Claim(manager, Reach.ITSELF if not fields or "." in fields else Reach.PART, len(fields) > ("." in fields))
        for manager, fields, short_by in trails
        if not short_by
    ]
    return direct or [Claim(manager, Reach.WHOLE) for manager, _, short_by in trails if _is_atomic(cursor, short_by)]


def has_owner(cursor: Cursor, role: Role) -> bool:
    return any(claim.manager.role is role for claim in claims(cursor))


def a_person_wrote(cursor: Cursor) -> bool:
    """This very value. Whoever last wrote an atomic value around it may have changed something else."""
    return any(claim.manager.role is Role.PERSON and claim.reach is Reach.ITSELF for claim in claims(cursor))


def is_gits_last_value(cursor: Cursor) -> bool:
    """Whether the record shows that the live value is the one that Git last gave, and that nobody else chose it.

    An applier that shares a value may have copied it from the cluster, as Argo CD does under RespectIgnoreDifferences.
    A count with no owner shows nothing: scaling to zero leaves none, and from then on the server records no scaler.
    """
    owners = [claim.manager for claim in claims(cursor)]
    if any(owner.role is not Role.APPLIER for owner in owners):
        return False
    if any(manager.applies_git for manager in cursor.pair.history.managers):
        return any(owner.applies_git for owner in owners)  # A last-applied annotation beside it may be years old.
    if has_last_applied(cursor):
        return same(applied(cursor), cursor.live)
    # Helm 3 updates, and keeps its manifest elsewhere. Whoever else created the object may have restored a backup.
    return bool(owners) and objects.HELM_RELEASE in objects.annotations(cursor.pair.live)


def is_owned_item_by_item(cursor: Cursor) -> bool:
    return any(claim.itemized for claim in claims(cursor))


def only_a_controller_owns(cursor: Cursor) -> bool:
    """Whether that is plain from managedFields, with nothing else on record."""
    history = cursor.pair.history
    if history.elsewhere or history.last_applied is not ABSENT:
        return False
    trails = _trails(cursor)
    return len(trails) == 1 and trails[0][0].role is Role.CONTROLLER and not trails[0][2]


def _trails(cursor: Cursor) -> list[Trail]:
    history, parent = cursor.pair.history, cursor.parent
    if parent is None:
        return field_sets.start(manager for manager in history.managers if manager not in history.elsewhere)
    if parent.trails is None:
        parent.trails = _trails(parent)
    return history.walker.step(parent.trails, None if cursor.indexes else cursor.step, cursor.live)


def _trails_elsewhere(cursor: Cursor) -> list[Trail]:
    history = cursor.pair.history
    value, trails = history.stored, field_sets.start(history.elsewhere)
    for step in moved_fields.stored_location(history.stored, history.version_moves, cursor.live_location):
        value = dig(value, step)
        trails = history.walker.step(trails, step if isinstance(step, str) else None, value)
    return trails


def _is_atomic(cursor: Cursor, levels_up: int) -> bool:
    """A field set that stops at a container either owns all of it, or applied it empty."""
    lineage = list(cursor.lineage())
    owned = lineage[min(levels_up, len(lineage) - 1)]
    return owned.schema.atomic or not owned.schema.type or bool(owned.desired is not ABSENT and owned.desired)
