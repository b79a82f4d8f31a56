"""The facts about one difference that the tables of `verdicts` ask for: rules and history, taken together."""

from ..model.values import ABSENT, is_zero, leaves, same
from ..ownership.managers import Role
from ..rules import rule as engine_rules
from ..rules.rule import Rule
from ..rules.rule_types import Added
from . import defaults, explainers, history, origin
from .cursor import Cursor, StockCursor, remembered
from .explainers import Stock
from .history import Reach
from .origin import Origin

_UNCLAIMED = {
    Origin.CONTROLLER: engine_rules.CONTROLLER,
    Origin.NOBODY: engine_rules.NOBODY,
    Origin.METADATA: engine_rules.METADATA,
    Origin.NEVER_APPLIED: engine_rules.NEVER_APPLIED,
    Origin.UNRECORDED: engine_rules.UNRECORDED,
}

_NOT_ON_RECORD = frozenset((Origin.UNRECORDED, Origin.NEVER_APPLIED))


@remembered
def origin_of(cursor: Cursor) -> Origin:
    """History's answer, made stricter beneath an empty value that means something, a null and a stock item."""
    if explainers.significant(cursor):
        return Origin.CLAIMED
    written = origin.of(cursor)
    if written in _NOT_ON_RECORD and _git_removes(cursor):
        return Origin.DOUBTFUL
    return Origin.DOUBTFUL if type(cursor) is StockCursor and written is not Origin.CLAIMED else written


def _git_removes(cursor: Cursor) -> bool:
    """Charts often leave `annotations:` null, and mean nothing by it."""
    return not cursor.in_metadata and any(place.is_null_in_git for place in cursor.lineage())


def is_claimed(cursor: Cursor) -> bool:
    return origin_of(cursor) is Origin.CLAIMED


def nobody_claims(cursor: Cursor) -> Rule | None:
    """The rule that says why history clears a value, if it does."""
    return _UNCLAIMED.get(origin_of(cursor))


def known_fill(cursor: Cursor) -> Rule | None:
    """What a provider makes up never belongs to an applier that updates, so there the rule must name the value."""
    return explainers.filled(cursor, named_value_only=origin_of(cursor) is Origin.UPDATED)


def fill_over_blank(cursor: Cursor) -> Rule | None:
    rule = explainers.filled(cursor, history.applied(cursor))
    return rule if rule and not history.a_person_wrote(cursor) else None


def fill_over_former_blank(cursor: Cursor) -> Rule | None:
    applied = history.applied(cursor)
    return None if applied is ABSENT or same(applied, cursor.live) else fill_over_blank(cursor)


def fill_over_added_zero(cursor: Cursor) -> Rule | None:
    """A webhook writes out each field that Go never omits, so a prediction has zeros that Git did not give."""
    parent = cursor.parent
    if not parent or not cursor.pair.is_prediction or not is_zero(cursor.desired):
        return None
    is_always_written = cursor.step in parent.schema.plain - parent.schema.dropped
    was_left_out = history.applied(parent) is not ABSENT and history.applied(cursor) is ABSENT
    return fill_over_blank(cursor.with_desired(ABSENT)) if is_always_written and was_left_out else None


def default_that_returns(cursor: Cursor) -> Rule | None:
    """A prediction holds every default that does return, except a reference's namespace that a conversion adds."""
    if history.a_person_wrote(cursor) or explainers.significant(cursor):
        return None
    if cursor.pair.is_prediction:
        return defaults.own_namespace(cursor) and explainers.filled(cursor, default_only=True)
    return defaults.after_sync(cursor)


def null_stored_as_empty(cursor: Cursor) -> Rule | None:
    """Go reads a null in a map of strings as the empty string. Anywhere else a null removes the field."""
    if cursor.live != "" or cursor.parent is None or cursor.parent.schema.values is None:
        return None
    return engine_rules.NULL if cursor.is_null_in_git else None


def is_claimed_empty_struct(cursor: Cursor) -> bool:
    """Whether Git or a person set an optional struct with nothing in it, such as `ipv6: {}`."""
    if explainers.omitted(cursor, {}) or origin.of(cursor) is not Origin.CLAIMED:
        return False
    applied = history.applied(cursor)
    if cursor.pair.is_prediction or applied is not ABSENT:
        return applied is ABSENT or not any(value for _, value in leaves(applied))
    return any(
        claim.manager.role is not Role.CONTROLLER and claim.reach is Reach.ITSELF and not claim.itemized
        for claim in history.claims(cursor)
    )


def is_list_of_known_items(cursor: Cursor) -> bool:
    """A list that Git does not set is one value, unless rules know its items or managers own them one by one."""
    if type(cursor.live) is not list or not cursor.live:
        return False
    if explainers.filled(cursor) and origin.of(cursor) is not Origin.CLAIMED:
        return False
    if cursor.rules.item(0, cursor.live[0]).here(Added):
        return True
    return not cursor.in_metadata and history.is_owned_item_by_item(cursor)


@remembered
def is_claimed_item(cursor: Cursor) -> bool:
    """Setting one field of a provider's item does not make the item one's own."""
    if not is_claimed(cursor):
        return False
    claims = history.claims(cursor)
    only_parts = bool(claims) and all(c.reach is Reach.PART or c.manager.role is Role.CONTROLLER for c in claims)
    return history.applied(cursor) is not ABSENT or not only_parts


def stock_item(cursor: Cursor) -> Stock | None:
    stock = explainers.stock(cursor)
    return stock if stock and (stock.by.despite_owner or not is_claimed_item(cursor)) else None


def filled_item(cursor: Cursor) -> Rule | None:
    return None if is_claimed_item(cursor) else explainers.filled(cursor)


def is_stranger_among_stock(cursor: Cursor) -> bool:
    """A rule names all that the provider appends here. With no history, a list that Git leaves out may be anyone's."""
    has_stock_items = bool(cursor.rules.here(Added))
    return has_stock_items and (cursor.git_sets_parent or origin_of(cursor) is not Origin.UNRECORDED)


def unclaimed_outside_gits_lists(cursor: Cursor) -> Rule | None:
    return nobody_claims(cursor) if cursor.in_metadata or not cursor.git_sets_parent else None


def no_persons_item(cursor: Cursor) -> Rule | None:
    """In a list that Git sets, only managedFields can show that an item is not a person's."""
    if cursor.parent and history.is_owned_item_by_item(cursor.parent):
        return nobody_claims(cursor) if origin_of(cursor) in (Origin.CONTROLLER, Origin.NOBODY) else None
    return None
