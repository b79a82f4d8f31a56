"""A parsed rule: one type for each `type` that a pack may write. docs/rules.md says what each one explains."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeVar

from ..clusterapi.conversion import Conversion
from ..model import paths
from ..model.objects import GroupKind
from ..model.paths import Path
from ..model.values import ABSENT, Json
from .comparators import Comparator
from .rule import EffectName, Rule

ANY_KIND = ("*", "*")
ANYTHING = "${*}"
Patterns = tuple[Json, ...]
"""A choice of content patterns (see `engine.patterns`)."""
Bounds = tuple[int, int]


class Side(StrEnum):
    DESIRED = "desired"
    LIVE = "live"


class Rewrite(StrEnum):
    """Whether `normalize` may use a rule offline."""

    NEVER = "never"
    OPT_IN = "opt-in"
    ALWAYS = "always"


class Order(StrEnum):
    ANY = "any"
    KEPT = "kept"


class Expectation(NamedTuple):
    """That one side has a value at a path which holds one of the patterns; or, if not `wanted`, that it has none."""

    side: Side
    path: str
    patterns: Patterns
    wanted: bool = True


class Test(NamedTuple):
    """A call of one of `engine.predicates`."""

    name: str
    arguments: Mapping[str, str]


class Scope(NamedTuple):
    """Where and when a rule applies. `kinds` maps each kind to the roots from which `paths` start."""

    kinds: Mapping[GroupKind, tuple[Path, ...]]
    paths: tuple[Path, ...]
    versions: tuple[str, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    test: Test | None = None
    releases: tuple[tuple[str, str], ...] = ()
    """Each provider's label, with the releases of it for which the rule holds."""

    @property
    def is_conditional(self) -> bool:
        return bool(self.versions or self.expectations or self.test or self.releases)

    def roots(self, kind: GroupKind) -> tuple[Path, ...]:
        return self.kinds.get(kind) or self.kinds.get(ANY_KIND) or ()

    def places(self, kind: GroupKind) -> list[Path]:
        """Its paths, each from the top of an object of that kind."""
        return [root + path for root in self.roots(kind) for path in self.paths]

    def covers(self, version: str) -> bool:
        return not self.versions or version in self.versions


class Equivalent(NamedTuple):
    rule: Rule
    scope: Scope
    comparator: Comparator | None
    aliases: Mapping[str, str]
    rewrite: Rewrite


class Keyed(NamedTuple):
    rule: Rule
    scope: Scope
    keys: tuple[tuple[str, ...], ...]
    order: Order
    within: tuple[str, ...]
    """Even under Order.ANY, order counts among the items that agree in these fields."""


class Filled(NamedTuple):
    rule: Rule
    scope: Scope
    values: Patterns | None
    blanks: Patterns
    despite_owner: bool
    defaults: Mapping[Path, Patterns]
    """For a rule of defaults, which come back when Git drops them: each full path's own."""


class Added(NamedTuple):
    rule: Rule
    scope: Scope
    items: Patterns
    unique: tuple[str, ...]
    despite_owner: bool


class Omitted(NamedTuple):
    rule: Rule
    scope: Scope
    values: Patterns | None
    """None stands for Go's zeros."""
    rewrite: Rewrite


class Significant(NamedTuple):
    rule: Rule
    scope: Scope


class Delegated(NamedTuple):
    rule: Rule
    scope: Scope
    values: Patterns | None


class Moved(NamedTuple):
    rule: Rule
    scope: Scope
    targets: tuple[Path, ...]
    """The new place of each of the scope's paths."""
    between: tuple[str, ...]
    """The old and the new API version; empty for a move that a webhook makes within one version."""
    conversion: Conversion


class Impact(NamedTuple):
    rule: Rule
    scope: Scope
    effect: EffectName
    replicas: tuple[Path, ...]
    may_roll: bool


TypedRule = Equivalent | Keyed | Filled | Added | Omitted | Significant | Delegated | Moved | Impact
OfType = TypeVar("OfType", bound=TypedRule)


class Delegation(NamedTuple):
    bounds: Bounds | None = None
    bounds_after_sync: Bounds | None = None
    annotations: tuple[str, ...] = ()
    """The annotations that it rests on."""
    unless: str | None = None
    """The value of those annotations that ends it."""

    def covers(self, desired: Json, live: Json, is_the_actors: bool) -> bool:
        """Git's count must lie within the bounds, and so must a live one that anybody but the actor set.

        That holds before a sync and after it, or the next sync would undo what this one keeps.
        """
        live_fits = is_the_actors or (_within(self.bounds, live) and _within(self.bounds_after_sync, live))
        return live_fits and (desired is ABSENT or _within(self.bounds_after_sync, desired))


def _within(bounds: Bounds | None, count: Json) -> bool:
    return bounds is None or (type(count) is int and bounds[0] <= count <= bounds[1])


def asks_for_absence(expectation: Expectation) -> bool:
    """With a misspelt path such a condition always holds, and so widens its rule."""
    return (None in expectation.patterns) == expectation.wanted


def places_read(expectation: Expectation, scope: Scope, kind: GroupKind) -> Iterator[Path]:
    """The paths from the top of an object that a condition reads."""
    rest = expectation.path.lstrip(".")
    levels = len(expectation.path) - len(rest)
    if not levels:
        yield from paths.parse_all(rest)
        return
    for path in scope.places(kind):
        mappings = [path[:depth] for depth, step in enumerate((*path, "")) if not _is_item(step)]
        if not _is_item(path[-1]):
            mappings.pop()
        yield from (mappings[max(len(mappings) - levels, 0)] + one for one in paths.parse_all(rest))


def _is_item(step: paths.Step) -> bool:
    return step == paths.ANY_ITEM or isinstance(step, int | paths.Key)


def is_outside_schema(path: Path) -> bool:
    """Schema facts leave these out, and conditions may read them."""
    return path[0] in ("status", "apiVersion", "kind") or paths.BENEATH in path
