"""Manifests of the same meaning, spelled as the cluster will store them.

An edit respells a value, drops a zero or reorders a list. None adds anything, and none copies a value that
another actor chose, so a result that has gone stale still means what Git meant.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from .engine import conditions, explainers, prepare, walk
from .engine.cursor import Cursor
from .knowledge import Knowledge
from .model import objects, units
from .model.errors import UsageError, suggestion
from .model.values import ABSENT, Edit, Json, Object, is_zero, same
from .pairing.objects import match
from .rules.catalog import Catalog
from .rules.rule_types import Equivalent, Omitted, Rewrite
from .schemas import registry


def _check_enabled(enabled: Collection[str], catalog: Catalog) -> None:
    if not enabled:
        return
    rules = [typed for typed in catalog.typed_rules() if isinstance(typed, Equivalent | Omitted)]
    known = {typed.rule.id for typed in rules if typed.rewrite is not Rewrite.NEVER or _guard(typed)}
    for name in sorted(set(enabled) - known):
        raise UsageError(f"cannot enable {name}, which is no rule with a rewrite; {suggestion(name, known)}")


def _guard(typed: Equivalent | Omitted | None) -> Callable[[Json, Json], bool] | None:
    return typed.comparator.may_copy if isinstance(typed, Equivalent) and typed.comparator else None


def edits_for(
    desired: Sequence[Object],
    live: Sequence[Object],
    knowledge: Knowledge,
    namespace: str | None,
    enabled: Collection[str],
) -> list[list[Edit]]:
    """The edits for each manifest, inner ones first."""
    _check_enabled(enabled, knowledge.catalog)
    pairs = match(desired, live, knowledge.schemas, namespace)[0] if live else []
    counterparts = {id(pair.desired): pair.live for pair in pairs}
    return [_object_edits(obj, counterparts.get(id(obj)), knowledge, enabled) for obj in desired]


def _object_edits(desired: Object, live: Object | None, knowledge: Knowledge, enabled: Collection[str]) -> list[Edit]:
    if objects.group_kind(desired) == objects.SECRET or objects.is_encrypted(desired):
        return []
    if live and objects.version(live) != objects.version(desired):
        live = None
    return list(_edits(prepare.prepare(desired, live or {}, knowledge).root, enabled))


def _edits(cursor: Cursor, enabled: Collection[str]) -> Iterator[Edit]:
    desired = cursor.desired
    if desired is ABSENT or (isinstance(desired, str) and "${" in desired):
        return
    if is_zero(desired) and _droppable(cursor, enabled):
        yield Edit(cursor.desired_location)
    elif isinstance(desired, dict | list):
        for child in walk.children(cursor, equal_too=True):
            yield from _edits(child, enabled)
        if isinstance(desired, list) and (order := _live_order(cursor)):
            yield Edit(cursor.desired_location, order=order)
    elif not same(spelling := _spelling(cursor, enabled), desired):
        yield Edit(cursor.desired_location, spelling)


def _switched_on(typed: Equivalent | Omitted, enabled: Collection[str]) -> bool:
    return typed.rewrite is Rewrite.ALWAYS or (typed.rewrite is Rewrite.OPT_IN and typed.rule.id in enabled)


def _droppable(cursor: Cursor, enabled: Collection[str]) -> bool:
    omitted = explainers.omission(cursor, cursor.desired) if cursor.live is ABSENT else None
    if not omitted or not _switched_on(omitted, enabled) or not cursor.parent:
        return False
    if explainers.is_fillable(cursor):
        return False  # Git's applier owns what fills its blank, so dropping the blank would remove that.
    if cursor.step not in cursor.parent.schema.dropped and cursor.parent.schema.plain:
        return False
    # A stated `paused: false` is what lets a sync undo somebody's `true`. Inside a list item a stated zero is
    # what never converges, so there it goes.
    return cursor.in_list or type(cursor.desired) not in (bool, int) or omitted.rule.id in enabled


def _spelling(cursor: Cursor, enabled: Collection[str]) -> Json:
    if cursor.live is not ABSENT and (same(cursor.desired, cursor.live) or _may_copy_live(cursor, enabled)):
        return cursor.live
    for typed in conditions.applying(cursor, Equivalent):
        if not _switched_on(typed, enabled):
            continue
        if typed.comparator:
            return typed.comparator.spell(cursor.desired) or cursor.desired
        return typed.aliases.get(cursor.desired, cursor.desired)
    if cursor.schema.quantity and registry.bundled_facts(objects.group_kind(cursor.pair.desired)):
        return units.spell_quantity(cursor.desired) or cursor.desired
    return cursor.desired


def _may_copy_live(cursor: Cursor, enabled: Collection[str]) -> bool:
    """Equivalent today is not always harmless to write down: another patch release, or an older API version."""
    typed = explainers.equivalence(cursor)
    if typed and (guard := _guard(typed)):
        return typed.rule.id in enabled or guard(cursor.desired, cursor.live)
    return explainers.equivalent(cursor) is not None


def _live_order(cursor: Cursor) -> tuple[int, ...]:
    """Git's indexes in the live order. Items that only Git has keep their places."""
    if not isinstance(cursor.live, list) or not (paired := walk.pairing(cursor)).reordered or paired.order_matters:
        return ()
    shared = {d: i for d, i in paired.pairs if d >= 0 and i >= 0}
    turn = iter(sorted(shared, key=shared.__getitem__))
    return tuple(next(turn) if index in shared else index for index in range(len(cursor.desired)))
