"""Finding out how far an autoscaler may move a count."""

from ..model import objects
from ..model.objects import Context, Identity
from ..model.values import ABSENT, Json, Object, dig, text_at
from ..rules.delegation import Delegation
from . import origin
from .cursor import Cursor
from .origin import Origin


def _kept_annotation(cursor: Cursor, key: str) -> tuple[Json, Json]:
    """An annotation's live value and the value that it will have after a sync."""
    annotation = cursor.root.field("metadata").field("annotations").field(key)
    if annotation.desired is not ABSENT or annotation.live is ABSENT:
        return annotation.live, annotation.desired
    dropped = origin.of(annotation) in (Origin.CLAIMED, Origin.DOUBTFUL)
    return annotation.live, ABSENT if dropped else annotation.live


def by_annotation(cursor: Cursor, key: str, unless: str) -> Delegation | None:
    holds = all(value is not ABSENT and value != unless for value in _kept_annotation(cursor, key))
    return Delegation(None, (key,), unless) if holds else None


def by_annotated_bounds(cursor: Cursor, low: str, high: str) -> Delegation | None:
    """The bounds that two annotations give now, provided that both outlive a sync."""
    lows, highs = _kept_annotation(cursor, low), _kept_annotation(cursor, high)
    if all(isinstance(value, str) and value.isdecimal() and len(value) < 10 for value in (*lows, *highs)):
        return Delegation((int(lows[0]), int(highs[0])), (low, high))
    return None


def _autoscalers(context: Context) -> dict[Identity, Object]:
    found = {}
    for identity, scaler in (context.desired.all(objects.AUTOSCALER) | context.live.all(objects.AUTOSCALER)).items():
        target = dig(scaler, "spec", "scaleTargetRef")
        if isinstance(target, dict):
            found[Identity(*objects.group_kind(target), identity.namespace, text_at(target, "name"))] = scaler
    return found


def by_autoscaler(cursor: Cursor) -> Delegation | None:
    """The bounds of the HorizontalPodAutoscaler that targets the object."""
    scaler = cursor.pair.context.index(_autoscalers).get(objects.identify(cursor.pair.live))
    low, high = dig(scaler, "spec", "minReplicas"), dig(scaler, "spec", "maxReplicas")
    low = 1 if low is ABSENT else low
    return Delegation((low, high)) if type(low) is int and type(high) is int else None
