"""What a sync writes, and what `impact` rules say of each field by itself. The forecast makes effects of that."""

from collections.abc import Iterator
from typing import NamedTuple

from ..clusterapi import contracts
from ..engine import conditions, defaults, walk
from ..engine.cursor import Cursor
from ..model import objects, paths
from ..model.paths import Path
from ..model.values import ABSENT
from ..results import Effect, Finding
from ..rules import rule as engine_rules
from ..rules.rule import EffectName, RuleType
from ..rules.rule_types import ANY_KIND, Impact
from . import judgement
from .judgement import Judgement

MAY_ROLL = frozenset({EffectName.ROLLOUT})
_OF_ANY_OBJECT = frozenset({EffectName.REFUSED, EffectName.IN_PLACE})
_OF_CLUSTER_API = _OF_ANY_OBJECT | {EffectName.ROLLOUT, EffectName.SCALE, EffectName.DEFERRED}
_ANOTHERS_VALUE = (RuleType.FILLED, RuleType.ADDED, RuleType.DELEGATED)
_MOVES_MACHINES = (EffectName.DELETE, EffectName.ROLLOUT, EffectName.SCALE)


class Change(NamedTuple):
    """A difference that a sync writes. What no rule covers has an unknown impact."""

    finding: Finding
    impact: Effect


def changes(judged: Judgement) -> Iterator[Change]:
    """The drift, what a waiver accepts, and the harm that a predicted apply does to what others wrote."""
    for verdict in judged.drift:
        yield Change(judgement.drift(verdict), of(verdict.cursor))
    pair = judged.root.pair
    shows_each_write = pair.is_prediction and objects.is_cluster_api(objects.group_kind(pair.desired)[0])
    for verdict in judged.explained:
        cursor, rule, _ = verdict
        if rule and rule.type is RuleType.WAIVER:
            yield Change(judgement.explained(verdict), of(cursor))
        elif shows_each_write and rule and rule.type in _ANOTHERS_VALUE and not cursor.in_metadata:
            finding, impact = judgement.explained(verdict), of(cursor)
            if impact.name in _MOVES_MACHINES:
                yield Change(finding, impact)
            elif finding.is_endpoint and finding.takes_away:
                yield Change(finding, Effect())


def of(cursor: Cursor) -> Effect:
    """A refusal decides. Otherwise the most specific rule does, and among equals the gravest."""
    if defaults.is_newly_stated(cursor):
        return Effect(EffectName.IN_PLACE, engine_rules.STATED_DEFAULT)
    if cursor.live is ABSENT and cursor.rules.refuses_further_in:  # A new item is one change, whatever it holds.
        for inner in map(of, walk.children(cursor)):
            if inner.name is EffectName.REFUSED:
                return inner
    candidates = [
        (impact, path) for impact, path in cursor.rules.here(Impact) if conditions.holds(impact.scope, cursor)
    ]
    if not candidates:
        return _of_items(cursor)
    impact, path = min(candidates, key=lambda candidate: _rank(*candidate))
    if impact.effect is EffectName.UNKNOWN:
        return _unknown(cursor)._replace(rule=impact.rule)
    replicas = _replicas(cursor, impact, path) if impact.replicas else None
    grows = type(cursor.live) is type(cursor.desired) is int and cursor.desired > cursor.live
    may_shrink = impact.effect is EffectName.SCALE and not grows
    return Effect(impact.effect, impact.rule, replicas, MAY_ROLL if impact.may_roll else frozenset(), may_shrink)


def _unknown(cursor: Cursor) -> Effect:
    """With all that it could be. Only Cluster API's kinds reach machines, and only a removal deletes any."""
    kind = objects.group_kind(cursor.pair.desired)
    if not objects.is_cluster_api(kind[0]) and not contracts.met_by(kind, cursor.pair.context):
        return Effect(could_be=_OF_ANY_OBJECT)
    could_be = _OF_CLUSTER_API | {EffectName.DELETE} if cursor.desired is ABSENT else _OF_CLUSTER_API
    return Effect(could_be=could_be, may_shrink=True)


def _replicas(cursor: Cursor, impact: Impact, path: Path) -> int | None:
    """The sum of the counts at `replicas`, which starts at the rule's root, or at the item that came or went."""
    roots = impact.scope.roots(objects.group_kind(cursor.pair.desired))
    depth = max(len(root) for root in roots if path[: len(root)] == root)
    from_the_top = [*cursor.lineage(), cursor.root][::-1]
    start = from_the_top[depth + (path[depth:] == (paths.ANY_ITEM,))]
    for side in (start.live, start.desired):
        if counts := [count for one in impact.replicas for _, count in paths.find(side, one) if type(count) is int]:
            return sum(counts)
    return None


def _of_items(cursor: Cursor) -> Effect:
    """A whole list that comes or goes does what its items do."""
    if type(cursor.live) is not list or cursor.desired is not ABSENT:
        return _unknown(cursor)
    return min(map(of, walk.children(cursor)), key=lambda found: found.name.rank, default=_unknown(cursor))


def _rank(impact: Impact, path: Path) -> tuple[int, ...]:
    exact_steps = sum(step != paths.BENEATH for step in path)
    is_admitted, is_general = impact.effect is not EffectName.REFUSED, ANY_KIND in impact.scope.kinds
    return (
        is_admitted,
        -exact_steps,
        is_general,
        path[-1] == paths.BENEATH,
        not impact.scope.is_conditional,
        impact.effect.rank,
    )
