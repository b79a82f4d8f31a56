"""What callers get: plain values that compare equal, can be pickled, and hold neither input."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from .machines import Group
from .model.objects import GroupKind, Identity
from .model.paths import Path
from .model.values import ABSENT, Json, Location, is_zero
from .rules.rule import REFUSALS, EffectName, Rule

Unserved = dict[tuple[GroupKind, str], str | None]
"""For each kind and API version in Git that a cluster does not serve: one that it does, or None."""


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
    """How many machines it replaces or deletes, if that is known."""
    could_be: frozenset[EffectName] = frozenset()
    """What else it does, or may do where the inputs cannot tell for sure. A gate sees these too."""
    may_shrink: bool = False
    """Whether there may be fewer pods after it, or fewer machines of which no group tells."""

    @property
    def gated(self) -> frozenset[EffectName]:
        return self.could_be | {self.name}

    @property
    def may_roll(self) -> bool:
        return EffectName.ROLLOUT in self.could_be


class Cause(NamedTuple):
    """Who made a drift, as far as the object's history shows.

    `time` is that of the manager's latest write to the object, which may have been to another field.
    """

    name: CauseName = CauseName.UNKNOWN
    manager: str = ""
    time: str = ""


class Place(NamedTuple):
    """Where something is written in Git."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class HostDiff(StrEnum):
    """A way in which a host compares Git with the cluster."""

    CLIENT_SIDE = "client-side"
    """Argo CD's default."""
    SERVER_SIDE = "server-side"
    """Flux's, and Argo CD's with ServerSideDiff."""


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
    places: tuple[Place, ...] = ()
    """Several, if any of some changed files may be behind it."""
    red_under: tuple[HostDiff, ...] = ()
    """For an explained difference, the diffs that still count it unless the webhook answers."""

    @property
    def desired_location(self) -> Location:
        return self._location(0)

    @property
    def live_location(self) -> Location:
        return self._location(1)

    @property
    def is_endpoint(self) -> bool:
        return self.path[:2] == ("spec", "controlPlaneEndpoint")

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
    waived: tuple[Effect, ...] = ()
    """The effects of the drift that waivers accept."""
    is_deferred: bool = False
    """Whether its host holds the change back."""
    places: tuple[Place, ...] = ()
    """For an object that only one side has."""

    @property
    def effects(self) -> set[EffectName]:
        if self.status in (Status.MISSING, Status.EXTRA):
            whole = EffectName.CREATE if self.status is Status.MISSING else EffectName.DELETE
            if self.is_refused:
                return {EffectName.REFUSED}
            return {EffectName.DEFERRED, whole} if self.is_deferred else {whole}
        found = {finding.effect.name for finding in (*self.drift, *self.overwrites)}
        if any(finding.takes_away for finding in self.overwrites):
            found.add(EffectName.DELETE)  # No commit asked for that, so a gate that allows scaling must still see it.
        return found


class Skipped(NamedTuple):
    """An object that is not known to be in sync, because it was not compared, or not in full."""

    identity: Identity
    api_version: str
    reason: str


class Unseen(NamedTuple):
    """Something that should have been read and could not be, so that the report is not the whole truth."""

    what: str
    reason: str


class Doubt(NamedTuple):
    """Something that was read, and whose effect is not known. No all-clear is given beside one."""

    what: str
    reason: str
    could_be: frozenset[EffectName] = frozenset()
    """The effects that there is a sign of. If there is any, a gate takes the doubt as an `unknown`."""


class Deletion(NamedTuple):
    """Objects that are deleted for one cause, whether or not Git still holds them."""

    cause: str
    safe_way: str
    """How to make the same change and keep the objects."""
    objects: tuple[Identity, ...] = ()
    is_certain: bool = True
    """False where two controllers race, or where somebody must confirm it."""
    clusters: tuple[str, ...] = ()
    machines: int = 0


class Fate(StrEnum):
    READ = "read"
    UNUSED = "unused"
    EXCLUDED = "excluded"
    NOT_UNDERSTOOD = "not-understood"


class Accounted(NamedTuple):
    """A path that a change touches, and what became of it."""

    path: str
    fate: Fate
    sources: tuple[str, ...] = ()
    """Those that read it."""
    reason: str = ""


class Refused(NamedTuple):
    """A change that the API server or a webhook will turn down, so that nothing of it happens."""

    identity: Identity
    reason: str
    rules: tuple[str, ...]
    waived: bool = False


class Stalled(NamedTuple):
    """A cluster whose changes are admitted, after which its topology cannot be reconciled."""

    namespace: str
    cluster: str
    reason: str
    waiting: tuple[Group, ...] = ()
    """What is stored all the same, and happens as soon as the stall is mended. No later plan shows it."""
    waived: bool = False


class Forecast(NamedTuple):
    """What a sync will do, before it is laid out as a report."""

    groups: tuple[Group, ...]
    refused: Mapping[Identity, Refused]
    stalled: tuple[Stalled, ...]
    effects: Mapping[Identity, tuple[Effect, ...]]
    """For each object, the effect of each of its changes."""
    notices: Mapping[Identity, Sequence[str]]
    unchecked: tuple[Identity, ...] = ()
    recreated: tuple[Identity, ...] = ()
    """The refused objects that are forced, and so deleted."""


class Deleted(NamedTuple):
    deletions: tuple[Deletion, ...]
    groups: tuple[Group, ...]
    """The forecast's, and those that only these deletions take."""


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
    deletions: tuple[Deletion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    ledger: tuple[Accounted, ...] = ()
    has_every_cluster: bool = True
    """False if sources that the change does not concern were left unrendered, and may hold more clusters."""
    unchecked: tuple[Identity, ...] = ()
    """The changed objects that may be refused by a rule which could not be evaluated. Their notices name it."""
    breaches: tuple[str, ...] = ()
    """A sentence for each of a project's limits that the change goes beyond."""

    @property
    def has_drift(self) -> bool:
        """Between revisions an edit that is explained may still touch a group."""
        touches_groups = self.is_plan and not all(group.waived for group in self.groups)
        if self.deletions or any(doubt.could_be for doubt in self.doubts):
            return True
        return touches_groups or any(result.status is not Status.IN_SYNC for result in self.objects)

    @property
    def has_overwrites(self) -> bool:
        return any(result.overwrites for result in self.objects)

    @property
    def effects(self) -> set[EffectName]:
        return self.gated_effects()

    def gated_effects(self, with_unknown: bool = True) -> set[EffectName]:
        """What a gate sees, with or without what the unknown could be. A refusal or a stall has both its names."""
        stalled = [one for one in self.stalled if not one.waived]
        found: set[EffectName] = set()
        for group in (*self.groups, *(group for one in self.stalled for group in one.waiting)):
            if not group.waived:
                found |= group.gated_effects(with_unknown)
        for result in self.objects:
            found |= result.effects
            for effect in (finding.effect for finding in result.drift):
                found |= effect.gated if with_unknown or EffectName.UNKNOWN not in effect.gated else {effect.name}
        for doubt in (doubt for doubt in self.doubts if doubt.could_be):
            found |= {EffectName.UNKNOWN, *doubt.could_be} if with_unknown else {EffectName.UNKNOWN}
        if self.deletions:
            found.add(EffectName.DELETE)
        if self.unchecked:
            found |= {EffectName.UNKNOWN, EffectName.REFUSED} if with_unknown else {EffectName.UNKNOWN}
        is_refused = not all(one.waived for one in self.refused) or not found.isdisjoint(REFUSALS)
        return found.union(REFUSALS) if is_refused or stalled else found

    def with_status(self, status: Status) -> int:
        unparsed = self.identical if status is Status.IN_SYNC else 0
        return unparsed + sum(result.status is status for result in self.objects)
