"""What each type of silencing rule explains: one small function a type, giving the rule or None."""

from typing import NamedTuple

from ..model import objects, paths, units
from ..model.values import ABSENT, Json, dig, is_zero, same
from ..rules import rule as engine_rules
from ..rules.comparators import COMPARATORS
from ..rules.rule import Rule
from ..rules.rule_types import Added, Delegated, Equivalent, Filled, Keyed, Omitted, Order, Patterns, Significant
from ..schemas import registry
from . import conditions, patterns
from .cursor import Cursor

_FREE_FORM_ENDINGS = ("annotations", "labels", "args", "values", "value", "data", "tags", "env", "parameters")


def withheld(cursor: Cursor) -> Rule | None:
    """Between two revisions, another ciphertext is a change."""
    is_unknown = objects.is_placeholder_for(cursor.desired, cursor.live) and not cursor.pair.is_between_revisions
    return engine_rules.WITHHELD if is_unknown else None


def equivalence(cursor: Cursor) -> Equivalent | None:
    """The rule of a pack by which both sides spell one value."""
    desired, live = cursor.desired, cursor.live
    for typed in conditions.applying(cursor, Equivalent):
        if typed.comparator and typed.comparator.equivalent(desired, live):
            return typed
        if isinstance(desired, str) and same(typed.aliases.get(desired, ABSENT), live):
            return typed
    return None


def equivalent(cursor: Cursor) -> Rule | None:
    if cursor.schema.quantity and COMPARATORS["quantity"].equivalent(cursor.desired, cursor.live):
        return engine_rules.QUANTITY
    typed = equivalence(cursor)
    return typed.rule if typed else _respelled_duration(cursor)


def free_order(cursor: Cursor) -> Rule | None:
    """The rule by which a list's order means nothing."""
    return next((keyed.rule for keyed in conditions.applying(cursor, Keyed) if keyed.order is Order.ANY), None)


def _live_fits(values: Patterns | None, cursor: Cursor) -> bool:
    return values is None or patterns.describes(values, cursor.live, cursor)


def delegation(cursor: Cursor) -> Delegated | None:
    """The rule by which another actor owns this value, or one around it."""
    for place in cursor.lineage():
        for typed, _ in place.rules.here(Delegated):
            if _live_fits(typed.values, place) and conditions.holds(typed.scope, place):
                return typed
    return None


def delegated(cursor: Cursor) -> Rule | None:
    """Between two revisions no other actor has written anything."""
    typed = delegation(cursor) if Delegated in cursor.rules.around and not cursor.pair.is_between_revisions else None
    return typed and typed.rule


def significant(cursor: Cursor) -> bool:
    """Whether Git states an empty value above the cursor, in a place where that means "nothing in here"."""
    return Significant in cursor.rules.around and any(
        is_zero(place.desired) and conditions.applying(place, Significant) for place in cursor.lineage()
    )


def omission(cursor: Cursor, value: Json) -> Omitted | None:
    """The rule by which `value` on one side is the same as nothing on the other."""
    if cursor.indexes or (value and not cursor.rules.omits_values):
        return None
    for typed, path in cursor.rules.here(Omitted):
        if typed.values is None:
            fits = _zero_means_unset(cursor, value, by_name=path[-1] != paths.BENEATH)
        else:
            fits = patterns.describes(typed.values, value, cursor)
        if fits and conditions.holds(typed.scope, cursor) and not conditions.applying(cursor, Significant):
            return typed
    return None


def omitted(cursor: Cursor, value: Json) -> Rule | None:
    typed = omission(cursor, value)
    return typed and typed.rule


def omitted_by_git(cursor: Cursor) -> Rule | None:
    return omitted(cursor, cursor.live) if not cursor.live or cursor.rules.omits_values else None


def _zero_means_unset(cursor: Cursor, value: Json, by_name: bool) -> bool:
    """A rule that ends in `**` vouches only for the fields that the Go types hold plain."""
    if not is_zero(value):
        return False
    default = cursor.schema.default
    no_other_default = default is ABSENT or is_zero(default) or (value == {} and not cursor.in_list)
    return no_other_default and (by_name or bool(cursor.parent and cursor.step in cursor.parent.schema.plain))


def filled(
    cursor: Cursor,
    applied: Json = ABSENT,
    *,
    despite_owner: bool = False,
    named_value_only: bool = False,
    default_only: bool = False,
) -> Rule | None:
    """The rule for the live value here, or for one around it that Git leaves absent or blank.

    There is none if `applied`, the last-applied value, shows that it came from Git.
    """
    place: Cursor | None = cursor
    while place and Filled in place.rules.around:
        for typed, path in place.rules.here(Filled):
            if (despite_owner and not typed.despite_owner) or (default_only and not typed.defaults):
                continue
            values = typed.defaults[path] if typed.defaults else typed.values
            if named_value_only and values is None and not typed.scope.test:
                continue
            is_stated = place.desired is not ABSENT or applied is not ABSENT
            if is_stated and not (_is_blank(typed, place.desired, place) and _is_blank(typed, applied, cursor)):
                continue
            if _live_fits(values, place) and conditions.holds(typed.scope, place):
                return typed.rule
        place = place.parent
    return None


def _is_blank(typed: Filled, value: Json, cursor: Cursor) -> bool:
    """Defaulting cannot tell a zero from nothing in a field that is no Go pointer."""
    if value is ABSENT or patterns.describes(typed.blanks, value, cursor):
        return True
    return bool(typed.defaults and is_zero(value) and cursor.parent and cursor.step in cursor.parent.schema.plain)


def filled_despite_owner(cursor: Cursor) -> Rule | None:
    return filled(cursor, despite_owner=True) if cursor.rules.fills_despite_owner else None


def is_fillable(cursor: Cursor) -> bool:
    """Whether Git's value is a blank that the provider may fill."""
    return any(_is_blank(typed, cursor.desired, cursor) for typed, _ in cursor.rules.here(Filled))


class Stock(NamedTuple):
    """The rule that knows a live item as a stock item, and the part of the item that it describes."""

    by: Added
    described: Json


def stock(cursor: Cursor) -> Stock | None:
    listed = cursor.parent.desired if cursor.parent and isinstance(cursor.parent.desired, list) else []
    for typed in conditions.applying(cursor, Added):
        names = typed.unique
        if names and any(all(same(dig(item, name), dig(cursor.live, name)) for name in names) for item in listed):
            continue
        for pattern in typed.items:
            if (described := patterns.project(pattern, cursor.live, cursor)) is not ABSENT:
                return Stock(typed, described)
    return None


def _respelled_duration(cursor: Cursor) -> Rule | None:
    """Only Go's exact spelling of Git's duration counts, and only in a field that may have a Go type."""
    length = units.nanoseconds(cursor.desired)
    if length is None or units.spell_duration(length) != cursor.live or cursor.indexes:
        return None
    is_typed = registry.is_custom(objects.group_kind(cursor.pair.live)) and not _is_free_form(cursor)
    return engine_rules.DURATION if is_typed else None


def _is_free_form(cursor: Cursor) -> bool:
    if cursor.step == "value" or cursor.schema.opaque or (cursor.parent and cursor.parent.schema.values):
        return True
    # Without a schema, only the names above tell a map from a struct.
    names = (step.lower() for step in cursor.path if isinstance(step, str))
    return not cursor.schema.type and any(name.endswith(_FREE_FORM_ENDINGS) for name in names)
