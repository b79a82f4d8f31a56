"""A cursor: one field or item on both sides of a pair of objects, with its schema and its rules."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ..model.objects import Context
from ..model.paths import Path, Step
from ..model.values import ABSENT, Json, Location, Object
from ..ownership.field_sets import Trail, Walker
from ..ownership.managers import Manager
from ..pairing.moved_fields import Move
from ..pairing.objects import Basis
from ..rules.index import RuleIndex
from ..rules.rule_types import Keyed
from ..schemas.registry import Node

_T = TypeVar("_T")


class History(NamedTuple):
    """What a live object records of its writers. The functions of `history` read it."""

    managers: list[Manager]
    last_applied: Json
    """The manifest of the last client-side apply, in Git's shape, or ABSENT."""
    elsewhere: list[Manager]
    """The managers whose field sets describe `stored`, which `version_moves` brought into Git's shape."""
    stored: Object
    version_moves: Sequence[Move]
    walker: Walker
    keyed_rules: Callable[["Cursor"], list[Keyed]]
    """A callback, since last-applied items pair by `keyed` rules, whose conditions may ask for history."""


class ObjectPair(NamedTuple):
    """What holds for a whole pair of objects. `live` has been brought into Git's shape."""

    desired: Object
    live: Object
    context: Context
    history: History
    basis: Basis
    converted: bool
    """Whether `moved` rules converted `live` from another API version."""
    described: bool
    """Whether the kind's schema is known, from the bundled facts or a CRD."""
    is_prediction: bool
    is_between_revisions: bool


class Cursor:
    """One field or item on both sides. A side that lacks it is ABSENT."""

    __slots__ = (
        "desired",
        "indexes",
        "live",
        "memo",
        "pair",
        "parent",
        "path",
        "positions",
        "rules",
        "schema",
        "step",
        "trails",
    )

    def __init__(
        self,
        pair: ObjectPair,
        parent: "Cursor | None",
        step: Step,
        desired: Json,
        live: Json,
        schema: Node,
        rules: RuleIndex,
        indexes: tuple[int, int] | None = None,
    ) -> None:
        self.pair = pair
        self.parent = parent
        self.step = step
        self.desired = desired
        self.live = live
        self.schema = schema
        self.rules = rules
        self.indexes = indexes
        """For a list item, its desired and its live index; -1 on a side that lacks it."""
        self.memo: dict[object, Any] | None = None
        self.trails: list[Trail] | None = None
        """Where each manager's field set stands here, once `history` has needed that."""
        self.path: Path = (*parent.path, step) if parent else ()
        above = parent.positions if parent else ()
        self.positions: tuple[tuple[int, int], ...] = (*above, indexes) if indexes else above
        """The indexes of each list item on the way here."""

    def field(self, name: str) -> "Cursor":
        """A null counts as absent, as it does for the server, except in a value that the schema leaves opaque."""
        schema = self.schema.fields.get(name) or self.schema.field(name)
        desired = self.desired.get(name, ABSENT) if type(self.desired) is dict else ABSENT
        live = self.live.get(name) if type(self.live) is dict else None
        if desired is None and not (schema.opaque and live is not None):
            desired = ABSENT
        return type(self)(
            self.pair, self, name, desired, ABSENT if live is None else live, schema, self.rules.field(name)
        )

    def item(self, step: Step, indexes: tuple[int, int]) -> "Cursor":
        desired = self.desired[indexes[0]] if indexes[0] >= 0 else ABSENT
        live = self.live[indexes[1]] if indexes[1] >= 0 else ABSENT
        rules = self.rules.item(indexes[1] if indexes[1] >= 0 else indexes[0], desired, live)
        return type(self)(self.pair, self, step, desired, live, self.schema.item(), rules, indexes)

    def with_desired(self, desired: Json) -> "Cursor":
        return Cursor(self.pair, self.parent, self.step, desired, self.live, self.schema, self.rules, self.indexes)

    def as_stock_item(self, described: Json) -> "StockCursor":
        """This live item, against the part of it that an `added` rule describes."""
        return StockCursor(
            self.pair, self.parent, self.step, described, self.live, self.schema, self.rules, self.indexes
        )

    def lineage(self) -> Iterator["Cursor"]:
        """This cursor and its ancestors, without the object itself."""
        cursor = self
        while cursor.parent:
            yield cursor
            cursor = cursor.parent

    @property
    def root(self) -> "Cursor":
        return self.parent.root if self.parent else self

    @property
    def in_metadata(self) -> bool:
        return self.path[:1] == ("metadata",)

    @property
    def in_list(self) -> bool:
        return any(cursor.indexes for cursor in self.lineage())

    @property
    def in_atomic_list(self) -> bool:
        """Whether a list above is replaced whole by any apply, as far as the schema tells."""
        return any(cursor.indexes and cursor.parent and not cursor.parent.schema.merges for cursor in self.lineage())

    @property
    def in_list_that_git_sets(self) -> bool:
        return any(cursor.indexes and cursor.git_sets_parent for cursor in self.lineage())

    @property
    def is_null_in_git(self) -> bool:
        holder = self.parent and self.parent.desired
        return type(holder) is dict and holder.get(self.step, ABSENT) is None

    @property
    def git_sets_parent(self) -> bool:
        return self.parent is not None and self.parent.desired is not ABSENT

    @property
    def desired_location(self) -> Location:
        return self._location(0)

    @property
    def live_location(self) -> Location:
        return self._location(1)

    def _location(self, side: int) -> Location:
        return tuple(cursor.indexes[side] if cursor.indexes else str(cursor.step) for cursor in self.lineage())[::-1]


class StockCursor(Cursor):
    """A cursor at or inside a stock item. Its desired side is what the rule describes, and not Git's."""

    __slots__ = ()


def remembered(compute: Callable[[Cursor], _T]) -> Callable[[Cursor], _T]:
    """Compute once per cursor, so that the rows of a table, and the items of a long list, share the work."""

    def recall(cursor: Cursor) -> _T:
        memo = cursor.memo
        if memo is None:
            memo = cursor.memo = {}
        elif compute in memo:
            return memo[compute]  # type: ignore[no-any-return]
        found = memo[compute] = compute(cursor)
        return found

    return recall
