"""What a sync does to a group of machines, and how many those are."""

from typing import NamedTuple

from .rules.rule import EffectName
from .traces import Trace

_RESIZING = (EffectName.SCALE, EffectName.DELETE)


class Size(NamedTuple):
    """A number of machines. Where an autoscaler decides, Git shows only its range."""

    least: int
    most: int

    @classmethod
    def exactly(cls, machines: int) -> "Size":
        return cls(machines, machines)

    def beyond(self, other: "Size") -> "Size":
        """How many have to go for this size to come within the other."""
        return Size(max(self.least - other.most, 0), max(self.most - other.most, 0))

    def short_of(self, other: "Size") -> "Size":
        return Size(max(other.least - self.most, 0), max(other.least - self.least, 0))


NO_MACHINES = Size(0, 0)


class Group(NamedTuple):
    """What a sync does to a cluster's control plane, or to one group of its workers."""

    namespace: str
    cluster: str
    group: str
    effect: EffectName
    machines: int | None
    """How many it has before the sync, if that is known; the least of `before`."""
    because: tuple[str, ...]
    kind: str = ""
    """MachineDeployment, MachinePool or ControlPlane; or the kind of an object whose rule counts its machines."""
    waived: bool = False
    """Whether waivers accept all that causes it. It still happens, and no gate sees it."""
    before: Size | None = None
    after: Size | None = None
    """Each is None if it is not known. `after` includes a new size that is only held back."""
    also: frozenset[EffectName] = frozenset()
    """The effects that `effect` outranks, such as a new size beside a rollout."""
    could_be: frozenset[EffectName] = frozenset()
    """What an unknown effect among them could be, and what a change does that its host holds back."""
    trace: Trace = Trace()

    def gated_effects(self, with_unknown: bool = True) -> frozenset[EffectName]:
        known = self.also | {self.effect}
        return known | self.could_be if with_unknown else known

    @property
    def replaced(self) -> Size | None:
        """A machine that goes and gets no successor is removed, and not replaced."""
        if self.effect is not EffectName.ROLLOUT:
            return NO_MACHINES
        if not self.before or not self.after:
            return self.before
        return Size(min(self.before.least, self.after.least), min(self.before.most, self.after.most))

    @property
    def removed(self) -> Size | None:
        if self.effect is EffectName.CREATE or self.gated_effects(False).isdisjoint(_RESIZING):
            return NO_MACHINES
        return self.before and self.after and self.before.beyond(self.after)

    @property
    def added(self) -> Size | None:
        if self.effect is EffectName.CREATE:
            return self.after
        if self.effect is EffectName.DELETE or EffectName.SCALE not in self.gated_effects(False):
            return NO_MACHINES
        return self.before and self.after and self.before.short_of(self.after)
