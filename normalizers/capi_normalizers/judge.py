"""The verdict on each difference: drift, or explained by a rule. Doubt means drift."""

from . import conditions, evidence, explain, rules, walk
from .evidence import Origin
from .findings import Finding
from .ownership import CONTROLLER
from .rules import Rule
from .spots import Spot
from .values import ABSENT, Json, leaves

_UNCLAIMED = {
    Origin.CONTROLLER: rules.CONTROLLER,
    Origin.NOBODY: rules.NOBODY,
    Origin.METADATA: rules.METADATA,
    Origin.NEVER_APPLIED: rules.NEVER_APPLIED,
    Origin.UNRECORDED: rules.UNRECORDED,
}


def findings(root: Spot) -> list[Finding]:
    """Every difference beneath a spot, with its verdict."""
    return [finding for spot in walk.differences(root) for finding in _judge(spot)]


def _one(spot: Spot, rule: Rule | None) -> list[Finding]:
    return [Finding(spot.path, spot.desired, spot.live, rule, spot)]


def _judge(spot: Spot, in_stock: bool = False) -> list[Finding]:
    if "delegated" in spot.state.around and (rule := explain.delegated(spot)):
        return _one(spot, rule)
    if spot.desired is ABSENT:
        return _live_only(spot, in_stock)
    if spot.live is ABSENT:
        return _desired_only(spot)
    if type(spot.desired) is list and type(spot.live) is list:
        return [_order(spot)]
    rule = explain.withheld(spot) or explain.equivalent(spot)
    return _one(spot, rule or explain.filled(spot, spot.scene.record.applied(spot)))


def _order(spot: Spot) -> Finding:
    paired = walk.pairing(spot)
    shared = [(i, step) for (d, i), step in zip(paired.pairs, paired.steps, strict=True) if d >= 0 and i >= 0]
    desired = [step for _, step in shared]
    live = [step for _, step in sorted(shared, key=lambda entry: entry[0])]
    free = [rule for rule in conditions.applying(spot, "keyed") if rule.option("order", "any") != "kept"]
    rule = None if paired.order_matters else next(iter(free), rules.ORDER)
    return Finding(spot.path, desired, live, rule, spot, is_order=True)


def _inside(spot: Spot, in_stock: bool = False) -> list[Finding]:
    return [finding for child in walk.children(spot) for finding in _judge(child, in_stock)]


def _has_drift(found: list[Finding]) -> bool:
    return None in [finding.rule for finding in found]


def _desired_only(spot: Spot) -> list[Finding]:
    if rule := explain.omitted(spot, spot.desired):
        return _one(spot, rule)
    if spot.indexes or type(spot.desired) is not dict:
        return _one(spot, None)
    found = _inside(spot)
    if _has_drift(found):
        return found
    # Even with nothing in it, an optional struct may switch something on.
    rule = explain.omitted(spot, {})
    return found if rule and found else _one(spot, rule)


def _live_only(spot: Spot, in_stock: bool) -> list[Finding]:
    live = spot.live
    if (not live or spot.state.omits_values) and (rule := explain.omitted(spot, live) or _null_in_git(spot)):
        return _one(spot, rule)
    if "despite_owner" in spot.state.around and (rule := explain.filled(spot, despite_owner=True)):
        return _one(spot, rule)
    if spot.indexes:
        return _extra_item(spot, in_stock)
    if type(live) is dict and live:
        found = _inside(spot, in_stock)
        if found and (_has_drift(found) or not _empty_struct_claimed(spot)):
            return found
    elif type(live) is list and live and _judged_by_item(spot):
        return _inside(spot, in_stock)
    return [Finding(spot.path, ABSENT, live, _unclaimed(spot, _origin(spot, in_stock)), spot)]


def _null_in_git(spot: Spot) -> Rule | None:
    holder = spot.parent.desired if spot.parent and not spot.live else None
    return rules.NULL if isinstance(holder, dict) and spot.step in holder else None


def _origin(spot: Spot, in_stock: bool) -> Origin:
    if "significant" in spot.state.around and explain.significant(spot):
        return Origin.CLAIMED
    origin = evidence.origin(spot)
    return Origin.DOUBTFUL if in_stock and origin is not Origin.CLAIMED else origin


def _unclaimed(spot: Spot, origin: Origin) -> Rule | None:
    """The rule that explains a live-only value, given what the record says of it."""
    if origin is not Origin.CLAIMED:
        return explain.filled(spot) or explain.default(spot) or _UNCLAIMED.get(origin)
    applied = spot.scene.record.applied(spot)
    if applied is ABSENT:
        return None
    # Git used to give a blank, which was filled, or an item's default, which any sync brings back.
    return explain.filled(spot, applied) or (explain.default(spot) if spot.in_atomic_list else None)


def _empty_struct_claimed(spot: Spot) -> bool:
    """Whether Git or a person set an optional struct whose content is all explained, such as `ipv6: {}`."""
    if explain.omitted(spot, {}) or evidence.origin(spot) is not Origin.CLAIMED:
        return False
    record = spot.scene.record
    applied: Json = record.applied(spot)
    if spot.scene.prediction or applied is not ABSENT:
        return applied is ABSENT or not any(value for _, value in leaves(applied))
    return any(c.manager.role != CONTROLLER and c.reach == "itself" and not c.itemized for c in record.claims(spot))


def _judged_by_item(spot: Spot) -> bool:
    """A list that Git does not set is one value, unless rules know its items or managers own them one by one."""
    if explain.filled(spot) and evidence.origin(spot) is not Origin.CLAIMED:
        return False
    if "added" in spot.state.item(0, spot.live[0]).here:
        return True
    return not spot.in_metadata and any(claim.itemized for claim in spot.scene.record.claims(spot))


def _extra_item(spot: Spot, in_stock: bool) -> list[Finding]:
    assert spot.parent
    record = spot.scene.record
    origin = _origin(spot, in_stock)
    claims = record.claims(spot)
    only_parts = bool(claims) and all(c.reach == "part" or c.manager.role == CONTROLLER for c in claims)
    claimed = origin is Origin.CLAIMED and (record.applied(spot) is not ABSENT or not only_parts)
    if stock := explain.added(spot):
        rule, part = stock
        if rule.option("despite_owner", False) or not claimed:
            leftovers = walk.differences(spot.with_desired(part)) if part is not spot.live else ()
            found = [finding for inner in leftovers for finding in _judge(inner, in_stock=True)]
            return found + _one(spot, rule) if _has_drift(found) else _one(spot, rule)
    if not claimed and (rule_found := explain.filled(spot)):
        return _one(spot, rule_found)
    if "added" in spot.state.here and (spot.parent.desired is not ABSENT or origin is not Origin.UNRECORDED):
        return _one(spot, None)
    if spot.in_metadata or spot.parent.desired is ABSENT:
        return _one(spot, _UNCLAIMED.get(origin))
    # In a list that Git sets, only managedFields can show that an item is not a person's.
    itemized = any(claim.itemized for claim in record.claims(spot.parent))
    return _one(spot, _UNCLAIMED[origin] if itemized and origin in (Origin.CONTROLLER, Origin.NOBODY) else None)
