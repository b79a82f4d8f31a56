"""The frozen results of a comparison. Every report and the exit status derive from these."""

from typing import NamedTuple

from .objects import Identity
from .paths import Path
from .rules import Rule
from .spots import Spot
from .values import Json, Location, Object

IN_SYNC, DRIFTED, MISSING, EXTRA = "in-sync", "drifted", "missing", "extra"


class Effect(NamedTuple):
    """What a sync would do about a drift. `name` is one of `rules.EFFECTS`."""

    name: str = "unknown"
    rule: Rule | None = None
    replicas: int | None = None


class Cause(NamedTuple):
    """Who made a drift, as far as the record shows.

    `name` is changed-in-git, removed-from-git, edited-in-cluster, written-by-controller or unknown.
    `time` is that of the manager's latest write to the object, which may have been to another field.
    """

    name: str = "unknown"
    manager: str = ""
    time: str = ""


class Finding(NamedTuple):
    """One difference. It is drift unless `rule` explains it. A side that lacks the value is ABSENT."""

    path: Path
    desired: Json
    live: Json
    rule: Rule | None
    spot: Spot
    is_order: bool = False
    effect: Effect = Effect()
    cause: Cause = Cause()
    hint: str = ""
    stored_at: Location | None = None
    """Where the cluster keeps the value, if a webhook moved it."""


class Result(NamedTuple):
    """The verdict on one object."""

    identity: Identity
    api_version: str
    status: str
    drift: tuple[Finding, ...] = ()
    explained: tuple[Finding, ...] = ()
    desired: Object | None = None
    live: Object | None = None
    """The live object without bookkeeping, in Git's shape."""
    stored: Object | None = None
    """The live object as it was given."""
    cluster: str = ""
    """The workload cluster that it belongs to, as `namespace/name`, if that is known."""
    reaches: tuple[Identity, ...] = ()
    """For a changed ClusterClass, or a template that one uses: the Clusters built from it."""

    @property
    def effects(self) -> set[str]:
        whole = {MISSING: {"create"}, EXTRA: {"delete"}}
        return whole.get(self.status) or {finding.effect.name for finding in self.drift}


class Skipped(NamedTuple):
    """An object that is not known to be in sync, because it was not compared, or not in full."""

    identity: Identity
    api_version: str
    reason: str


class Report(NamedTuple):
    """The result of a comparison, with objects in the order of their identities."""

    objects: tuple[Result, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    identical: int = 0
    """How many more objects were the same byte for byte, and so were never parsed."""

    @property
    def has_drift(self) -> bool:
        return any(result.status != IN_SYNC for result in self.objects)

    def with_status(self, status: str) -> int:
        return sum(result.status == status for result in self.objects) + self.identical * (status == IN_SYNC)
