"""The changes that mend a manifest which no cluster can have taken, so that the base was never applied."""

from collections.abc import Iterable, Iterator

from ..drift.compare import Comparison
from ..model.objects import Identity
from ..model.paths import Path
from ..model.values import Object
from .states import States


def mended(comparison: Comparison, changed: Iterable[Identity]) -> Iterator[Identity]:
    states = States(comparison)
    for identity in changed:
        one = comparison.compared[identity]
        faults = _faults(one.stored, states)
        if faults and faults - _faults(one.desired, states):
            yield identity


def _faults(obj: Object | None, states: States) -> set[Path]:
    """Where it is refused, whatever the cluster holds."""
    if not obj:
        return set()
    found = (*states.validation.of_manifest(obj, None), *states.refusals_of_creation(obj))
    return {refusal.path for refusal in found if refusal.is_certain}
