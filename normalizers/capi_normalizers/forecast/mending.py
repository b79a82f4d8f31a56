"""The changes that mend a manifest which no cluster can have taken, so that the base was never applied."""

from collections.abc import Sequence

from ..drift import compare
from ..drift.compare import Comparison
from ..knowledge import Knowledge
from ..model.objects import Identity
from ..model.values import Object
from . import run
from .scopes import Scopes
from .states import States


def mended(comparison: Comparison) -> set[Identity]:
    """The manifest itself may stay as it is, while its class or its CRD changes."""
    compared = comparison.compared.values()
    faults = _faults([one.stored for one in compared if one.stored], comparison.knowledge)
    if faults:
        faults -= _faults([one.desired for one in compared if one.desired], comparison.knowledge)
    return {identity for identity, _ in faults}


def _faults(revision: Sequence[Object], knowledge: Knowledge) -> set[tuple[Identity, str]]:
    """What an empty cluster would refuse of it."""
    states = States(compare.with_base(knowledge, revision, [], None))
    run.refuse_each_alone(states)
    Scopes(states).settle_refusals()
    return {(identity, str(refusal)) for identity, refusals in states.refusals.items() for refusal in refusals}
