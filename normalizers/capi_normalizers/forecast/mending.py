"""The changes that mend a manifest which no cluster can have taken, so that the base was never applied."""

from collections.abc import Collection, Sequence

from ..drift import compare
from ..drift.compare import Compared, Comparison
from ..knowledge import Knowledge
from ..model.objects import Identity
from ..model.paths import Path
from ..model.values import Object
from ..refusals import by_discovery
from . import run
from .scopes import Scopes
from .states import States


def mended(comparison: Comparison) -> set[Identity]:
    """The manifest itself may stay as it is, while its class or its CRD changes."""
    compared = comparison.compared.values()
    faults = _faults([one.stored for one in compared if one.stored], comparison.knowledge)
    if faults:
        faults -= _faults([one.desired for one in compared if one.desired], comparison.knowledge)
        replaced = _removed_at_a_version_in_use(compared)
        faults = {fault for fault in faults if fault[0] not in replaced or fault[1] != by_discovery.API_VERSION}
    return {identity for identity, _, _ in faults}


def _removed_at_a_version_in_use(compared: Collection[Compared]) -> set[Identity]:
    """A version that the head still uses is one of a later release than ours, or else it still stops the host."""
    in_use = {(one.identity.kind, one.api_version) for one in compared if one.desired}
    return {one.identity for one in compared if not one.desired and (one.identity.kind, one.api_version) in in_use}


def _faults(revision: Sequence[Object], knowledge: Knowledge) -> set[tuple[Identity, Path, str]]:
    """What an empty cluster would refuse of it."""
    states = States(compare.with_base(knowledge, revision, [], None))
    run.refuse_each_alone(states)
    Scopes(states).settle_refusals()
    return {(identity, one.path, one.complaint) for identity, found in states.refusals.items() for one in found}
