"""Manifests of the same meaning, spelled as the cluster will store them.

An edit respells a value, drops a zero or reorders a list. None adds anything, and none copies a value that
another actor chose, so a result that has gone stale still means what Git meant.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from . import conditions, explain, matching, objects, reshape, stage, units, walk
from .catalog import Catalog
from .comparators import COMPARATORS
from .objects import Inventory
from .rules import Rule
from .spots import Spot
from .stage import Knowledge
from .values import ABSENT, Json, Location, Object, clone, dig, is_zero, same


class Edit(NamedTuple):
    """Put `value` at a location, drop the field if `value` is ABSENT, or give a list's items the `order`."""

    location: Location
    value: Json = ABSENT
    order: tuple[int, ...] = ()


def normalize(
    desired: Sequence[Object],
    live: Sequence[Object] = (),
    *,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    namespace: str | None = None,
    enable: Collection[str] = (),
) -> list[Object]:
    """New manifests, in the same order. `enable` holds the ids of rules whose rewrite is opt-in."""
    knowledge = stage.gather(Inventory.of(desired), Inventory.of(live), catalog, crds)
    return list(map(apply, desired, plan(desired, live, knowledge, namespace, enable)))


def plan(
    desired: Sequence[Object],
    live: Sequence[Object],
    knowledge: Knowledge,
    namespace: str | None,
    enabled: Collection[str],
) -> list[list[Edit]]:
    """The edits for each manifest, inner ones first."""
    pairs = matching.match(desired, live, knowledge.schemas, namespace)[0] if live else []
    counterparts = {id(pair.desired): pair.live for pair in pairs}
    return [_object_edits(obj, counterparts.get(id(obj)), knowledge, enabled) for obj in desired]


def _object_edits(desired: Object, live: Object | None, knowledge: Knowledge, enabled: Collection[str]) -> list[Edit]:
    if objects.group_kind(desired) == objects.SECRET or reshape.is_encrypted(desired):
        return []
    if live and objects.version(live) != objects.version(desired):
        live = None
    return list(_edits(stage.prepare(desired, live or {}, knowledge).root, enabled))


def apply(desired: Object, changes: list[Edit]) -> Object:
    result: Object = clone(desired)
    for edit in changes:
        holder, step = dig(result, *edit.location[:-1]), edit.location[-1]
        if edit.order:
            holder[step] = [holder[step][index] for index in edit.order]
        elif edit.value is ABSENT:
            del holder[step]
        else:
            holder[step] = edit.value
    return result


def _edits(spot: Spot, enabled: Collection[str]) -> Iterator[Edit]:
    desired = spot.desired
    if desired is ABSENT or (isinstance(desired, str) and "${" in desired):
        return
    if is_zero(desired) and _droppable(spot, enabled):
        yield Edit(spot.desired_location)
    elif isinstance(desired, dict | list):
        for child in walk.children(spot, equal_too=True):
            yield from _edits(child, enabled)
        if isinstance(desired, list) and (order := _live_order(spot)):
            yield Edit(spot.desired_location, order=order)
    elif not same(spelling := _spelling(spot, enabled), desired):
        yield Edit(spot.desired_location, spelling)


def _switched_on(rule: Rule, enabled: Collection[str]) -> bool:
    return bool(rule.option("rewrite", "") == "always" or (rule.option("rewrite", "") and rule.id in enabled))


def _droppable(spot: Spot, enabled: Collection[str]) -> bool:
    rule = explain.omitted(spot, spot.desired) if spot.live is ABSENT else None
    if not rule or not _switched_on(rule, enabled) or not spot.parent:
        return False
    if explain.is_fillable(spot):
        return False  # Git's applier owns what fills its blank, so dropping the blank would remove that.
    if spot.step not in spot.parent.schema.dropped and spot.parent.schema.plain:
        return False
    # A stated `paused: false` is what lets a sync undo somebody's `true`. Inside a list item a stated zero is
    # what never converges, so there it goes.
    return spot.in_list or type(spot.desired) not in (bool, int) or rule.id in enabled


def _spelling(spot: Spot, enabled: Collection[str]) -> Json:
    if spot.live is not ABSENT and (same(spot.desired, spot.live) or explain.equivalent(spot)):
        return spot.live
    for rule in conditions.applying(spot, "equivalent"):
        if not _switched_on(rule, enabled):
            continue
        if "comparator" in rule.data:
            return COMPARATORS[rule.data["comparator"]].spell(spot.desired) or spot.desired
        return rule.data["aliases"].get(spot.desired, spot.desired)
    if spot.schema.quantity and spot.scene.bundled:
        return units.spell_quantity(spot.desired) or spot.desired
    return spot.desired


def _live_order(spot: Spot) -> tuple[int, ...]:
    """Git's indexes in the live order. Items that only Git has keep their places."""
    if not isinstance(spot.live, list) or not (paired := walk.pairing(spot)).reordered or paired.order_matters:
        return ()
    shared = {d: i for d, i in paired.pairs if d >= 0 and i >= 0}
    turn = iter(sorted(shared, key=shared.__getitem__))
    return tuple(next(turn) if index in shared else index for index in range(len(spot.desired)))
