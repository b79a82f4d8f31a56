"""A field that a webhook admits only behind a feature gate, which is off unless somebody turned it on."""

from collections.abc import Iterator
from functools import cache

from .. import feature_gates
from ..feature_gates import Gate
from ..model import objects
from ..model.objects import Context, GroupKind
from ..model.values import Object
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from . import Refusal

_TAKEN_TO_BE_ON = "ClusterTopology"
"""Nobody writes a class without it."""


def refusals(obj: Object, context: Context) -> Iterator[Refusal]:
    for gate in _gates_of(objects.group_kind(obj)):
        if not (path := gate.needed_by(obj)):
            continue
        is_on = context.index(_States)[gate]
        if is_on is False:
            complaint = f"needs the feature gate {gate.name}, which is off in {gate.provider}"
            yield Refusal(path, complaint, engine_rules.GATE_OFF)
        elif is_on is None:
            complaint = (
                f"needs the feature gate {gate.name}, which is off by default and was not checked, "
                f"since no input holds the Deployment of {gate.provider}"
            )
            yield Refusal(path, complaint, engine_rules.GATE_OFF, EffectName.UNKNOWN)


def concern(obj: Object) -> bool:
    """Whether the controllers' Deployments would settle something about the object."""
    return any(gate.needed_by(obj) for gate in _gates_of(objects.group_kind(obj)))


class _States(dict[Gate, bool | None]):
    """A gate is on if an object that was admitted needs it."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def __missing__(self, gate: Gate) -> bool | None:
        admitted = (obj for kind in sorted(gate.kinds) for obj in self._context.live.all(kind).values())
        is_in_use = any(gate.needed_by(obj) is not None for obj in admitted)
        self[gate] = is_in_use or gate.is_on(self._context)
        return self[gate]


@cache
def _gates_of(kind: GroupKind) -> list[Gate]:
    refusing = (gate for gate in feature_gates.known() if gate.default is False and "refuses" in gate.outcome)
    return [gate for gate in refusing if kind in gate.kinds and gate.name != _TAKEN_TO_BE_ON]
