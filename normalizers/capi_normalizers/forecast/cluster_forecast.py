"""What the topology controller does to one Cluster's groups, and how far it gets."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..machines import Size
from ..model import objects
from ..model.errors import RefusedWrite, Stall
from ..refusals import Refusal
from ..rules.rule import EffectName
from ..topology import desired_state
from ..topology.desired_state import GroupTopology
from ..topology.sections import WORKERS, Section
from .groups import CONTROL_PLANE, GroupForecast, Reason

Outcome = Reason | Stall | Refusal
"""A Refusal here is a check that could not be made."""
_KINDS_IN_TURN = [CONTROL_PLANE, *(desired_state.WORKER_KINDS[section] for section in WORKERS)]
_CREATES, _UPDATES, _DELETES = range(3)


@dataclass
class ClusterForecast:
    groups: list[GroupForecast] = field(default_factory=list)
    """What Git asks for, whether or not the controller gets that far."""
    refused: list[GroupForecast] = field(default_factory=list)
    """Those of them whose objects it cannot write."""
    infrastructure: list[GroupForecast] = field(default_factory=list)
    stalls: list[str] = field(default_factory=list)
    halts: bool = False
    """Whether it stalls before it writes any group."""
    notices: list[str] = field(default_factory=list)
    unchecked: list[Refusal] = field(default_factory=list)

    def take(self, group: GroupTopology, before: Size | None, after: Size | None, outcomes: Iterable[Outcome]) -> None:
        reasons, stalls = [], []
        for outcome in outcomes:
            if isinstance(outcome, Reason):
                reasons.append(outcome)
            elif isinstance(outcome, Refusal):
                self.unchecked.append(outcome)
            else:
                stalls.append(outcome)
        for stall in stalls:
            self.stalls.append(f"{group.name or 'the infrastructure cluster'}: {stall}")
            # The controller makes everything first, and writes the workers last.
            self.halts |= not isinstance(stall, RefusedWrite) or group.section not in WORKERS
        if not reasons:
            return
        kind = desired_state.WORKER_KINDS.get(group.section, CONTROL_PLANE)
        touched = GroupForecast(objects.identify(group.cluster), kind, group.name, before, after, reasons)
        if group.section is Section.INFRASTRUCTURE:
            self.infrastructure.append(touched._replace(kind=""))
        else:
            self.groups.append(touched)
            if stalls:
                self.refused.append(touched)

    def waits(self, group: GroupForecast) -> bool:
        """Whether a stall keeps the controller from the group. Within one step, its order is random."""
        return self.halts or group in self.refused or any(_step(one) < _step(group) for one in self.refused)


def _step(group: GroupForecast) -> tuple[int, int]:
    """For each kind in turn, reconcile_state.go creates, then updates, then deletes, and ends at the first error."""
    effects = {reason.effect for reason in group.reasons if not reason.changes}
    turn = _KINDS_IN_TURN.index(group.kind)
    if EffectName.CREATE in effects:
        return turn, _CREATES
    return turn, _DELETES if EffectName.DELETE in effects else _UPDATES
