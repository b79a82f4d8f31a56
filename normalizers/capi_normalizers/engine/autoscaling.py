"""Finding out how far an autoscaler may move a count."""

from ..model import objects
from ..model.objects import Context, Identity
from ..model.values import ABSENT, Json, Object, dig, map_at, text_at
from ..rules.delegation import Bounds, Delegation
from . import origin
from .cursor import Cursor
from .origin import Origin


def _kept_annotation(cursor: Cursor, key: str) -> tuple[Json, Json]:
    """An annotation's live value and the value that it will have after a sync."""
    annotation = cursor.root.field("metadata").field("annotations").field(key)
    if annotation.desired is not ABSENT or annotation.live is ABSENT:
        return annotation.live, annotation.desired
    dropped = origin.of(annotation) in (Origin.CLAIMED, Origin.DOUBTFUL, Origin.UPDATED)
    return annotation.live, ABSENT if dropped else annotation.live


def by_annotation(cursor: Cursor, key: str, unless: str) -> Delegation | None:
    holds = all(value is not ABSENT and value != unless for value in _kept_annotation(cursor, key))
    return Delegation(annotations=(key,), unless=unless) if holds else None


def by_annotated_bounds(cursor: Cursor, low: str, high: str) -> Delegation | None:
    """The bounds that two annotations give now, provided that both outlive a sync."""
    lows, highs = _kept_annotation(cursor, low), _kept_annotation(cursor, high)
    if all(isinstance(value, str) and value.isdecimal() and len(value) < 10 for value in (*lows, *highs)):
        return Delegation((int(lows[0]), int(highs[0])), (int(lows[1]), int(highs[1])), (low, high))
    return None


def _bounds(scaler: Object) -> Bounds | None:
    low, high = dig(scaler, "spec", "minReplicas"), dig(scaler, "spec", "maxReplicas")
    low = 1 if low is ABSENT else low
    return (low, high) if type(low) is int and type(high) is int else None


def _autoscaled(context: Context) -> dict[Identity, Delegation]:
    found = {}
    desired, live = context.desired.all(objects.AUTOSCALER), context.live.all(objects.AUTOSCALER)
    for identity, scaler in (desired | live).items():
        target = map_at(scaler, "spec", "scaleTargetRef")
        now, after_sync = _bounds(scaler), _bounds(desired.get(identity, scaler))
        if now and after_sync:
            scaled = Identity(*objects.group_kind(target), identity.namespace, text_at(target, "name"))
            found[scaled] = Delegation(now, after_sync)
    return found


def by_autoscaler(cursor: Cursor) -> Delegation | None:
    """The bounds of the HorizontalPodAutoscaler that targets the object."""
    return cursor.pair.context.index(_autoscaled).get(objects.identify(cursor.pair.live))
