"""The verdict on each difference: drift, or explained by a rule.

The shape of a difference picks a table, and the first row of it that holds decides. A row's test gives back what it
found, such as a rule, and its outcome gets that. docs/drift.md lists the same rows.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..model.values import ABSENT
from ..rules import rule as engine_rules
from ..rules.rule import Rule
from . import defaults, explainers, facts, walk
from .cursor import Cursor
from .explainers import Stock
from .origin import Origin
from .table import Row, Table, always


class Verdict(NamedTuple):
    """The difference at a cursor is drift unless `rule` explains it."""

    cursor: Cursor
    rule: Rule | None
    is_order: bool = False


Outcome = Callable[[Cursor, Any], list[Verdict]]
VerdictTable = Table[Cursor, Outcome]


def beneath(cursor: Cursor) -> list[Verdict]:
    """The verdict on every difference beneath a cursor."""
    return _judge_each(walk.differences(cursor))


def _judge_each(differences: Iterable[Cursor]) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for cursor in differences:
        row, found = _table_for(cursor).first(cursor)
        verdicts += row.outcome(cursor, found)
    return verdicts


def _table_for(cursor: Cursor) -> VerdictTable:
    if cursor.desired is ABSENT:
        return EXTRA_ITEM if cursor.indexes else ONLY_LIVE
    if cursor.live is ABSENT:
        return ONLY_DESIRED
    return REORDERED if type(cursor.desired) is type(cursor.live) is list else CHANGED


def explained(cursor: Cursor, rule: Rule) -> list[Verdict]:
    return [Verdict(cursor, rule)]


def drift(cursor: Cursor, _: object) -> list[Verdict]:
    return [Verdict(cursor, None)]


def order_explained(cursor: Cursor, rule: Rule) -> list[Verdict]:
    return [Verdict(cursor, rule, is_order=True)]


def order_drift(cursor: Cursor, _: object) -> list[Verdict]:
    return [Verdict(cursor, None, is_order=True)]


def as_judged(_: Cursor, verdicts: list[Verdict]) -> list[Verdict]:
    return verdicts


def part_by_part(cursor: Cursor, _: object = None) -> list[Verdict]:
    return _judge_each(walk.children(cursor))


def by_origin(cursor: Cursor, origin: Origin) -> list[Verdict]:
    row, found = (CLAIMED if origin is Origin.CLAIMED else UNCLAIMED).first(cursor)
    return row.outcome(cursor, found)


def as_stock_item(cursor: Cursor, stock: Stock) -> list[Verdict]:
    """The item is explained, and whatever else it holds must be a default or a fill."""
    rest = [] if stock.described is cursor.live else beneath(cursor.as_stock_item(stock.described))
    return (rest if _has_drift(rest) else []) + explained(cursor, stock.by.rule)


def _has_drift(verdicts: list[Verdict]) -> bool:
    return None in [verdict.rule for verdict in verdicts]


def _desired_fields(cursor: Cursor) -> list[Verdict]:
    """The verdicts on a mapping's fields, unless they leave it unexplained: even empty, it may switch something on."""
    inner = part_by_part(cursor) if type(cursor.desired) is dict and not cursor.indexes else []
    return inner if inner and (_has_drift(inner) or explainers.omitted(cursor, {})) else []


def _live_fields(cursor: Cursor) -> list[Verdict]:
    """Likewise for a mapping that only the live side has."""
    inner = part_by_part(cursor) if type(cursor.live) is dict else []
    return inner if inner and (_has_drift(inner) or not facts.is_claimed_empty_struct(cursor)) else []


def _hollow_mapping(cursor: Cursor) -> Rule | None:
    """A mapping of nothing but nulls is an empty one."""
    return explainers.omitted(cursor, {}) if type(cursor.desired) is dict else None


_DELEGATED: Row[Cursor, Outcome] = Row("Another actor owns it", explainers.delegated, explained)
_STAMPED: Row[Cursor, Outcome] = Row("A mark that its tool always adds", explainers.filled_despite_owner, explained)
_DOUBT: Row[Cursor, Outcome] = Row("Anything else", always, drift)

CHANGED: VerdictTable = Table(
    "A value that both sides have",
    _DELEGATED,
    Row("One side is a secret's placeholder", explainers.withheld, explained),
    Row("Two spellings of one value", explainers.equivalent, explained),
    Row("A known fill over Git's blank", facts.fill_over_blank, explained),
    Row("A known fill over a zero that only the prediction has", facts.fill_over_added_zero, explained),
    _DOUBT,
)
REORDERED: VerdictTable = Table(
    "The same items in another order",
    _DELEGATED,
    Row("A rule says that order counts", lambda c: walk.pairing(c).order_matters, order_drift),
    Row("A rule says that it does not", explainers.free_order, order_explained),
    Row("The schema makes the list a map or a set", lambda _: engine_rules.ORDER, order_explained),
)
ONLY_DESIRED: VerdictTable = Table(
    "A value that only Git has",
    _DELEGATED,
    Row("A value that is not stored", lambda c: explainers.omitted(c, c.desired), explained),
    Row("A mapping with fields", _desired_fields, as_judged),
    Row("A mapping of nulls that is not stored", _hollow_mapping, explained),
    _DOUBT,
)
ONLY_LIVE: VerdictTable = Table(
    "A field that only the cluster has",
    _DELEGATED,
    Row("A value that means the same as none", explainers.omitted_by_git, explained),
    Row("An empty string where Git has null in a map", facts.null_stored_as_empty, explained),
    _STAMPED,
    Row("A mapping with fields", _live_fields, as_judged),
    Row("A list whose items are known one by one", facts.is_list_of_known_items, part_by_part),
    Row("Any other value", facts.origin_of, by_origin),
)
CLAIMED: VerdictTable = Table(
    "A value that is claimed",
    Row("A known fill over the blank that Git last gave", facts.fill_over_former_blank, explained),
    Row("The default that a sync puts back", facts.default_that_returns, explained),
    _DOUBT,
)
UNCLAIMED: VerdictTable = Table(
    "A value that is not claimed",
    Row("A known fill", facts.known_fill, explained),
    Row("The schema's default", defaults.of_schema, explained),
    Row("Its origin is not doubtful", facts.nobody_claims, explained),
    _DOUBT,
)
EXTRA_ITEM: VerdictTable = Table(
    "A list item that only the cluster has",
    _DELEGATED,
    _STAMPED,
    Row("A provider's stock item", facts.stock_item, as_stock_item),
    Row("A known fill", facts.filled_item, explained),
    Row("None of its list's stock items", facts.is_stranger_among_stock, drift),
    Row("Unclaimed, in metadata or a list that Git does not set", facts.unclaimed_outside_gits_lists, explained),
    Row("No person's, by managedFields", facts.no_persons_item, explained),
    _DOUBT,
)
