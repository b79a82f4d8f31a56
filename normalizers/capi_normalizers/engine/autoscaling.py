"""Finding out how far an autoscaler may move a count."""

from functools import cache
from typing import NamedTuple

from ..model import objects
from ..model.objects import Context, GroupKind, Identity
from ..model.values import ABSENT, Json, Object, map_at, text_at
from ..rules.parser import parse_kind
from ..rules.rule_types import Bounds, Delegation
from . import origin
from .cursor import Cursor
from .origin import Origin

_A_DEPLOYMENT = {"apiVersion": "apps/v1", "kind": "Deployment"}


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


class _Scalers(NamedTuple):
    """A kind of autoscaler, and the fields of its spec that hold its bounds, each as `field:-default`."""

    kind: GroupKind
    low: str
    high: str

    def delegations(self, context: Context) -> dict[Identity, Delegation]:
        found = {}
        desired, live = context.desired.all(self.kind), context.live.all(self.kind)
        for identity, scaler in (desired | live).items():
            target = _A_DEPLOYMENT | map_at(scaler, "spec", "scaleTargetRef")
            now, after_sync = self._bounds(scaler), self._bounds(desired.get(identity, scaler))
            if now and after_sync:
                scaled = Identity(*objects.group_kind(target), identity.namespace, text_at(target, "name"))
                found[scaled] = Delegation(now, after_sync)
        return found

    def _bounds(self, scaler: Object) -> Bounds | None:
        fields = (bound.partition(":-") for bound in (self.low, self.high))
        spec = map_at(scaler, "spec")
        low, high = (spec.get(name, int(default) if default.isdecimal() else None) for name, _, default in fields)
        return (low, high) if type(low) is int and type(high) is int else None


_scalers = cache(_Scalers)
"""One for each rule, so that a context builds its index once."""


def by_autoscaler(cursor: Cursor) -> Delegation | None:
    """The bounds of the HorizontalPodAutoscaler that targets the object."""
    return by_scaler(cursor, "/".join(objects.AUTOSCALER), "minReplicas:-1", "maxReplicas")


def by_scaler(cursor: Cursor, kind: str, low: str, high: str) -> Delegation | None:
    by_target = cursor.pair.context.index(_scalers(parse_kind(kind), low, high).delegations)
    return by_target.get(objects.identify(cursor.pair.live))
