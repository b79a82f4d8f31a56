"""What a sync would do about a drift, from `impact` rules. What no rule covers stays unknown."""

from . import conditions, objects, paths, walk
from .findings import Effect
from .rules import EFFECTS, Placed, Rule
from .spots import Spot
from .values import ABSENT


def effect(spot: Spot) -> Effect:
    """The most specific rule decides; among equals, the gravest."""
    candidates = list(conditions.placed(spot, "impact"))
    if not candidates:
        return _effect_inside(spot)
    rule, path = min(candidates, key=_rank)
    return Effect(rule.option("effect"), rule, _replicas(spot, rule, path) if "replicas" in rule.data else None)


def _replicas(spot: Spot, rule: Rule, path: paths.Path) -> int | None:
    """The sum of the counts at `replicas`, which starts at the rule's root, or at the item that came or went."""
    roots = rule.roots(objects.group_kind(spot.scene.desired))
    depth = max(len(root) for root in roots if path[: len(root)] == root)
    lineage = [spot, *(place.parent for place in spot.lineage() if place.parent)][::-1]
    start = lineage[depth + (path[depth:] == (paths.ANY_ITEM,))]
    for side in (start.live, start.desired):
        wanted = (paths.parse(text) for text in paths.alternatives(rule.data["replicas"]))
        if counts := [count for one in wanted for _, count in paths.find(side, one) if type(count) is int]:
            return sum(counts)
    return None


def _effect_inside(spot: Spot) -> Effect:
    """A whole list that comes or goes does what its items do."""
    if type(spot.live) is not list or spot.desired is not ABSENT:
        return Effect()
    return min(map(effect, walk.children(spot)), key=lambda found: EFFECTS.index(found.name), default=Effect())


def _rank(placed: Placed) -> tuple[int, bool, bool, int]:
    rule, path = placed
    exact = sum(step != paths.BENEATH for step in path)
    return -exact, path[-1] == paths.BENEATH, "when" not in rule.data, EFFECTS.index(rule.option("effect"))
