"""The named tests that a rule's `when.test` may ask for: what data cannot say cleanly."""

from collections.abc import Callable
from typing import NamedTuple

from . import evidence, objects, patterns, topology, units
from .objects import Context, Identity
from .ownership import APPLIER, PERSON
from .spots import Spot
from .values import ABSENT, Json, Object, dig, leaves, same, text_at

Bounds = tuple[int, int]


class Predicate(NamedTuple):
    about: str
    holds: Callable[..., bool]
    arguments: tuple[str, ...] = ()


def _kept_annotation(spot: Spot, key: str) -> tuple[Json, Json]:
    """An annotation's live value and the value that it will have after a sync."""
    *_, top = spot.lineage()
    assert top.parent
    annotation = top.parent.field("metadata").field("annotations").field(key)
    if annotation.desired is not ABSENT or annotation.live is ABSENT:
        return annotation.live, annotation.desired
    dropped = evidence.origin(annotation) in (evidence.Origin.CLAIMED, evidence.Origin.DOUBTFUL)
    return annotation.live, ABSENT if dropped else annotation.live


def _annotated(spot: Spot, key: str, unless: str) -> bool:
    return all(value is not ABSENT and value != unless for value in _kept_annotation(spot, key))


def annotated_bounds(spot: Spot, low: str, high: str) -> Bounds | None:
    """The bounds that two annotations give now, provided that both outlive a sync."""
    pairs = _kept_annotation(spot, low), _kept_annotation(spot, high)
    if all(isinstance(value, str) and value.isdecimal() and len(value) < 10 for pair in pairs for value in pair):
        return int(pairs[0][0]), int(pairs[1][0])
    return None


def _autoscalers(context: Context) -> dict[Identity, Object]:
    found = {}
    for identity, scaler in (context.desired.all(objects.AUTOSCALER) | context.live.all(objects.AUTOSCALER)).items():
        target = dig(scaler, "spec", "scaleTargetRef")
        if isinstance(target, dict):
            found[Identity(*objects.group_kind(target), identity.namespace, text_at(target, "name"))] = scaler
    return found


def autoscaler_bounds(spot: Spot) -> Bounds | None:
    """The bounds of the HorizontalPodAutoscaler that targets the object."""
    scaler = spot.scene.context.index(_autoscalers).get(objects.identify(spot.scene.live))
    low, high = dig(scaler, "spec", "minReplicas"), dig(scaler, "spec", "maxReplicas")
    low = 1 if low is ABSENT else low
    return (low, high) if type(low) is int and type(high) is int else None


def _within(spot: Spot, bounds: Bounds | None) -> bool:
    return bounds is not None and type(spot.live) is int and bounds[0] <= spot.live <= bounds[1]


def _class_default(spot: Spot) -> bool:
    variable = next((place for place in reversed(list(spot.lineage())) if _is_variable(place)), None)
    if variable is None or spot.desired is not ABSENT:
        return False
    schemas = topology.variable_schemas(spot.scene.context, spot.scene.live, text_at(variable.live, "name"))
    if spot is not variable:
        inner = spot.live_location[len(variable.live_location) :]
        return inner[0] == "value" and any(same(topology.default_at(s, inner[1:]), spot.live) for s in schemas)
    if spot.parent is None or spot.parent.step != "variables" or spot.live.keys() - {"name", "value", "definitionFrom"}:
        return False
    defaults = [value for schema in schemas if (value := topology.default_at(schema, ())) is not ABSENT]
    if any(same(value, dig(spot.live, "value")) for value in defaults):
        return True
    # A value stays when the class's default changes, and only managedFields can tell that from an edit.
    known_class = topology.class_of(spot.scene.context, spot.scene.live) is not None
    origin = evidence.origin(spot)
    unclaimed = origin in (evidence.Origin.NOBODY, evidence.Origin.CONTROLLER)
    unclaimed |= origin is evidence.Origin.NEVER_APPLIED and spot.parent.desired is ABSENT and not known_class
    return unclaimed and (bool(defaults) or not known_class)


def _is_variable(spot: Spot) -> bool:
    return bool(spot.indexes and spot.parent and spot.parent.step in ("variables", "overrides"))


def _rewritten(spot: Spot) -> bool:
    record = spot.scene.record
    if spot.scene.converted or _has_owner(spot, PERSON):
        return False
    if record.last_applied is not ABSENT:
        return not same(record.applied(spot), spot.live)
    return not _has_owner(spot, APPLIER)


def _has_owner(spot: Spot, role: str) -> bool:
    return any(claim.manager.role == role for claim in spot.scene.record.claims(spot))


def _cidr_within(spot: Spot, field: str, block: str) -> bool:
    from ipaddress import IPv4Network

    try:
        inner = IPv4Network(text_at(spot.live, field))
        return any(inner.subnet_of(IPv4Network(str(outer))) for outer in patterns.select(spot, block, "live"))
    except ValueError:
        return False


def _holds_reference(spot: Spot) -> bool:
    values = (value for side in (spot.desired, spot.live) for _, value in leaves(side))
    return any(isinstance(value, str) and "$(" in value for value in values)


def _copied_from(spot: Spot, path: str) -> bool:
    return any(same(dig(source, str(spot.step)), spot.live) for source in patterns.select(spot, path, "live"))


def _follows(spot: Spot, argument: str) -> bool:
    if not spot.parent or not spot.indexes or min(spot.indexes) < 1:
        return False
    return bool(spot.parent.desired[spot.indexes[0] - 1] == argument == spot.parent.live[spot.indexes[1] - 1])


def _under_a_second(spot: Spot) -> bool:
    length = units.nanoseconds(spot.desired)
    return length is not None and 0 <= length < units.SECOND


def _applied_by(spot: Spot, prefix: str) -> bool:
    return any(m.role == APPLIER and m.name.startswith(prefix) for m in spot.scene.record.managers)


PREDICATES = {
    "annotated": Predicate(
        "the live object has the annotation `key`, will keep it after a sync, and its value is not `unless`",
        _annotated,
        ("key", "unless"),
    ),
    "applied-by": Predicate(
        "an applier in managedFields has a name that starts with `prefix`", _applied_by, ("prefix",)
    ),
    "autoscaled": Predicate(
        "a HorizontalPodAutoscaler among the inputs targets the object, and the live value is within its bounds",
        lambda spot: _within(spot, autoscaler_bounds(spot)),
    ),
    "cidr-within": Predicate(
        "the item's `field` is a CIDR inside the one at the live path `block`", _cidr_within, ("field", "block")
    ),
    "class-default": Predicate(
        "the topology variable, or the key in one, is the ClusterClass's default", _class_default
    ),
    "converted": Predicate("the live object was converted from another API version", lambda s: s.scene.converted),
    "converted-struct": Predicate(
        "the live object was converted, and the schema has a struct here",
        lambda spot: spot.scene.converted and bool(spot.schema.fields),
    ),
    "copied-from": Predicate("the live map at `path` has the same key with the same value", _copied_from, ("path",)),
    "follows": Predicate("on both sides, the item before this one is `argument`", _follows, ("argument",)),
    "has-last-applied": Predicate(
        "the live object has a last-applied annotation and no person owns the value",
        lambda spot: spot.scene.record.last_applied is not ABSENT and not _has_owner(spot, PERSON),
    ),
    "holds-reference": Predicate("a string inside holds `$(`", _holds_reference),
    "rewritten": Predicate(
        "both sides have one API version, and nothing shows that Git or a person wrote the live value", _rewritten
    ),
    "predicted": Predicate("the desired side is a dry run's answer", lambda spot: bool(spot.scene.prediction)),
    "removed": Predicate("only the live side has the value", lambda spot: spot.desired is ABSENT),
    "under-a-second": Predicate("Git gives a duration shorter than a second", _under_a_second),
    "used-by-class": Predicate(
        "a ClusterClass among the inputs refers to the object",
        lambda spot: bool(topology.classes_using(spot.scene.context, objects.identify(spot.scene.live))),
    ),
    "within-annotations": Predicate(
        "the live value lies between those of the annotations `low` and `high`, which both outlive a sync",
        lambda spot, low, high: _within(spot, annotated_bounds(spot, low, high)),
        ("low", "high"),
    ),
}
