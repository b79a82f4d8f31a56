"""What callers get: plain values that compare equal, can be pickled, and hold neither input."""

from enum import StrEnum
from typing import NamedTuple

from .model.objects import Identity
from .model.paths import Path
from .model.values import ABSENT, Json, Location, is_zero
from .rules.rule import REFUSALS, EffectName, Rule


class Status(StrEnum):
    IN_SYNC = "in-sync"
    DRIFTED = "drifted"
    MISSING = "missing"
    EXTRA = "extra"


class CauseName(StrEnum):
    CHANGED_IN_GIT = "changed-in-git"
    REMOVED_FROM_GIT = "removed-from-git"
    EDITED_IN_CLUSTER = "edited-in-cluster"
    WRITTEN_BY_CONTROLLER = "written-by-controller"
    UNKNOWN = "unknown"


class Effect(NamedTuple):
    """What a sync would do about a drift."""

    name: EffectName = EffectName.UNKNOWN
    rule: Rule | None = None
    replicas: int | None = None


class Cause(NamedTuple):
    """Who made a drift, as far as the object's history shows.

    `time` is that of the manager's latest write to the object, which may have been to another field.
    """

    name: CauseName = CauseName.UNKNOWN
    manager: str = ""
    time: str = ""


class Finding(NamedTuple):
    """One difference. It is drift unless `rule` explains it. A side that lacks the value is ABSENT."""

    path: Path
    desired: Json
    live: Json
    rule: Rule | None
    positions: tuple[tuple[int, int], ...] = ()
    """For each list item on the path, its desired and its live index; -1 on a side that lacks it."""
    is_order: bool = False
    effect: Effect = Effect()
    cause: Cause = Cause()
    hint: str = ""

    @property
    def desired_location(self) -> Location:
        return self._location(0)

    @property
    def live_location(self) -> Location:
        return self._location(1)

    @property
    def takes_away(self) -> bool:
        """Whether writing the desired side lowers a number or erases a value."""
        if type(self.desired) is type(self.live) is int:
            return bool(self.desired < self.live)
        return self.live is not ABSENT and (self.desired is ABSENT or is_zero(self.desired))

    def _location(self, side: int) -> Location:
        positions = iter(self.positions)
        return tuple([step if isinstance(step, str) else next(positions)[side] for step in self.path])


class Result(NamedTuple):
    """The verdict on one object."""

    identity: Identity
    api_version: str
    status: Status
    drift: tuple[Finding, ...] = ()
    explained: tuple[Finding, ...] = ()
    cluster: str = ""
    """The workload cluster that it belongs to, as `namespace/name`, if that is known."""
    reaches: tuple[Identity, ...] = ()
    """For a changed ClusterClass, or a template that one uses: the Clusters built from it."""
    notices: tuple[str, ...] = ()
    """What a reader must know even if there is no drift: that the object is paused, or being deleted."""
    is_refused: bool = False
    source: str = ""
    """The Application, Kustomization or HelmRelease that delivers it, if that is known."""
    overwrites: tuple[Finding, ...] = ()
    """Explained differences that a predicted apply still writes, and that move machines or erase an endpoint."""

    @property
    def effects(self) -> set[EffectName]:
        whole = {Status.MISSING: {EffectName.CREATE}, Status.EXTRA: {EffectName.DELETE}}
        own = whole.get(self.status) or {finding.effect.name for finding in (*self.drift, *self.overwrites)}
        if any(finding.takes_away for finding in self.overwrites):
            own.add(EffectName.DELETE)  # No commit asked for that, so a gate that allows scaling must still see it.
        return own | {EffectName.REFUSED} if self.is_refused and own.isdisjoint(REFUSALS) else own


class Skipped(NamedTuple):
    """An object that is not known to be in sync, because it was not compared, or not in full."""

    identity: Identity
    api_version: str
    reason: str


class Unseen(NamedTuple):
    """Something that should have been read and could not be, so that the report is not the whole truth."""

    what: str
    reason: str


class Group(NamedTuple):
    """What a sync does to a cluster's control plane, or to one group of its workers."""

    namespace: str
    cluster: str
    group: str
    effect: EffectName
    machines: int | None
    """How many it has before the sync, if that is known."""
    because: tuple[str, ...]


class Refused(NamedTuple):
    """A change that the API server or a webhook will turn down, so that nothing of it happens."""

    identity: Identity
    reason: str
    rules: tuple[str, ...]


class Stalled(NamedTuple):
    """A cluster whose changes are admitted, after which its topology cannot be reconciled."""

    namespace: str
    cluster: str
    reason: str


class WaiverState(StrEnum):
    IN_FORCE = "in-force"
    EXPIRED = "expired"
    UNMATCHED = "unmatched"


class Waived(NamedTuple):
    """One of a project's waivers, without its values, and what became of it."""

    state: WaiverState
    kind: str
    namespace: str
    name: str
    path: str
    until: str
    owner: str
    reason: str


class Report(NamedTuple):
    """The result of a comparison, with objects in the order of their identities."""

    objects: tuple[Result, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    identical: int = 0
    """How many more objects were the same byte for byte, and so were never parsed."""
    unseen: tuple[Unseen, ...] = ()
    groups: tuple[Group, ...] = ()
    refused: tuple[Refused, ...] = ()
    stalled: tuple[Stalled, ...] = ()
    waivers: tuple[Waived, ...] = ()
    is_plan: bool = False
    """Whether the live side is an earlier revision of Git."""

    @property
    def has_drift(self) -> bool:
        """Between revisions an edit that is explained may still touch a group."""
        touches_groups = self.is_plan and bool(self.groups)
        return touches_groups or any(result.status is not Status.IN_SYNC for result in self.objects)

    @property
    def has_overwrites(self) -> bool:
        return any(result.overwrites for result in self.objects)

    @property
    def effects(self) -> set[EffectName]:
        """All that a sync would do. Any refusal counts under both of its names, and so does a stall."""
        found = {group.effect for group in self.groups}.union(*(result.effects for result in self.objects))
        return found.union(REFUSALS) if self.refused or self.stalled or not found.isdisjoint(REFUSALS) else found

    def with_status(self, status: Status) -> int:
        unparsed = self.identical if status is Status.IN_SYNC else 0
        return unparsed + sum(result.status is status for result in self.objects)
