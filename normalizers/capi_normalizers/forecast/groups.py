"""Why a group of machines is touched, and what its reasons add up to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..drift.impacts import Change
from ..model import objects, paths
from ..model.objects import AUTOSCALER_BOUNDS, Identity
from ..model.paths import Path
from ..model.values import Object, dig, text_at
from ..results import Effect, Group
from ..rules.rule import EffectName

CONTROL_PLANE = "ControlPlane"
"""The kind of a cluster's first group, whichever provider's kind it is."""
_MOST_FIELDS_NAMED = 3


class EditedField(NamedTuple):
    """A place in Git. In a Cluster or a ClusterClass the path is spelled as at v1beta2."""

    identity: Identity
    path: Path = ()

    def __str__(self) -> str:
        return f"{self.identity} {paths.show_named(self.path)}".rstrip()


class Reason(NamedTuple):
    effect: EffectName
    edit: EditedField
    words: str = ""
    changes: str = ""
    """The kind and the field that the edit changes in a generated object."""


class GroupForecast(NamedTuple):
    """One control plane, MachineDeployment or MachinePool, with every reason for which it is touched."""

    cluster: Identity
    kind: str
    name: str
    machines: int | None
    reasons: Sequence[Reason]

    @property
    def key(self) -> tuple[Identity, bool, str, str]:
        """Sorts a cluster's control plane before its workers."""
        return self.cluster, self.kind != CONTROL_PLANE, self.name, self.kind

    @property
    def deciding_reasons(self) -> list[Reason]:
        gravest = min((reason.effect for reason in self.reasons), key=lambda effect: effect.rank)
        return [reason for reason in self.reasons if reason.effect is gravest]

    def deferring(self, deferred: Mapping[Identity, str]) -> "GroupForecast":
        """The same group, if the changes of some objects do not arrive for now."""
        reasons = []
        for reason in self.reasons:
            if reason.edit.identity in deferred and reason.effect is not EffectName.IN_PLACE:
                words = f"{deferred[reason.edit.identity].removesuffix('.')} (then: {reason.effect})"
                reason = Reason(EffectName.DEFERRED, reason.edit, words, reason.changes)
            reasons.append(reason)
        return self._replace(reasons=reasons)

    def as_group(self, waived: bool) -> Group:
        reasons = self.deciding_reasons
        because = tuple(dict.fromkeys(_sentences(reasons)))
        namespace, cluster = self.cluster.namespace, self.cluster.name
        return Group(namespace, cluster, self.name, reasons[0].effect, self.machines, because, self.kind, waived)


class StalledCluster(NamedTuple):
    identity: Identity
    reason: str
    waiting: list[GroupForecast]


class ManagedTopologies(NamedTuple):
    """The forecast for the Clusters that have a class."""

    groups: list[GroupForecast]
    stalled: list[StalledCluster]
    notices: list[tuple[Identity, str]]
    computed: set[Identity]
    """The Clusters of which every group's fate is known."""


def merged(groups: Iterable[GroupForecast]) -> list[GroupForecast]:
    """In order. A control plane that gives way to another is one group with the reasons of both."""
    by_key: dict[tuple[Identity, bool, str, str], GroupForecast] = {}
    for group in groups:
        first = by_key.setdefault(group.key, group)
        if first is not group:
            machines, reasons = first.machines or group.machines, [*first.reasons, *group.reasons]
            by_key[group.key] = GroupForecast(group.cluster, group.kind, group.name, machines, reasons)
    return [by_key[key] for key in sorted(by_key)]


def _sentences(reasons: Iterable[Reason]) -> Iterator[str]:
    fields: dict[tuple[EditedField, str], list[str]] = {}
    for reason in reasons:
        changed = fields.setdefault((reason.edit, reason.words), [])
        if reason.changes and reason.changes not in changed:
            changed.append(reason.changes)
    for (edit, words), changed in fields.items():
        sentence = str(edit)
        if changed:
            sentence += " changes " + ", ".join(changed[:_MOST_FIELDS_NAMED])
        if len(changed) > _MOST_FIELDS_NAMED:
            sentence += f" and {len(changed) - _MOST_FIELDS_NAMED} more"
        yield f"{sentence}: {words}" if words else sentence


def caveat(impact: Effect) -> str:
    """What a reader must know beside an effect."""
    if impact.rule:
        return impact.rule.reason if impact.may_roll else ""
    return "no rule says what this does to machines"


def size(obj: Object, before: int | None = None) -> int:
    """How many machines a group gets. An autoscaled one counts with its least size.

    This restates calculateMachineDeploymentReplicas in cluster-api core/webhooks/admission/machinedeployment.go.
    """
    if type(stated := dig(obj, "spec", "replicas")) is int:
        return stated
    low, high = (text_at(objects.annotations(obj), name) for name in AUTOSCALER_BOUNDS)
    if not all(bound.isdecimal() and len(bound) < 10 for bound in (low, high)):
        return 1
    return min(max(before or 0, int(low)), int(high))


def is_idle_scaling(change: Change, before: Object, after: Object) -> bool:
    """Git may start or cease to state a size, and the size stay."""
    is_scaling = change.finding.path == ("spec", "replicas") and change.impact.name is EffectName.SCALE
    return is_scaling and size(after, size(before)) == size(before)
