"""Why a group of machines is touched, and what its reasons add up to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..drift.impacts import Change
from ..machines import NO_MACHINES, Group, Size
from ..model import paths
from ..model.objects import Identity
from ..model.paths import Path
from ..model.values import Object
from ..results import Effect, Finding
from ..rules.rule import EffectName
from ..traces import Trace

CONTROL_PLANE = "ControlPlane"
"""The kind of a cluster's first group, whichever provider's kind it is."""
THROUGH_PATCHES = frozenset({EffectName.ROLLOUT, EffectName.REFUSED, EffectName.DEFERRED, EffectName.IN_PLACE})
"""What a change could be whose patches cannot be computed. No patch adds a group, removes one or sets its size."""
_MOST_FIELDS_NAMED = 3


class EditedField(NamedTuple):
    """A place in Git. In a Cluster or a ClusterClass the path is spelled as at v1beta2."""

    identity: Identity
    path: Path = ()

    def __str__(self) -> str:
        return f"{self.identity} {paths.show_named(self.path)}".rstrip()


class TemplateDiff(NamedTuple):
    """How the object that a group's machines are made from differs, with all that shows whether that is a secret."""

    before: Object
    after: Object
    findings: Sequence[Finding]
    variables: Sequence[Object] = ()
    """The name and the value, on each side, of each variable that a patch may have put there."""


class Reason(NamedTuple):
    effect: EffectName
    edit: EditedField
    words: str = ""
    changes: tuple[str, ...] = ()
    """The kind and the field of all that the edit changes in a generated object."""
    could_be: frozenset[EffectName] = THROUGH_PATCHES
    """It counts only if the effect is unknown."""
    held: frozenset[EffectName] = frozenset()
    """What it does once it is no longer held back."""
    template: TemplateDiff | None = None
    may_shrink: bool = False
    """Whether it may take machines away by something other than their count, such as a pool's bounds."""

    def deferred(self, until: str) -> "Reason":
        words = f"{until.removesuffix('.')} (then: {self.effect})"
        return self._replace(effect=EffectName.DEFERRED, words=words, held=self.possible | {self.effect})

    @property
    def possible(self) -> frozenset[EffectName]:
        return self.could_be if self.effect is EffectName.UNKNOWN else self.held


class GroupForecast(NamedTuple):
    """One control plane, MachineDeployment or MachinePool, with every reason for which it is touched."""

    cluster: Identity
    kind: str
    name: str
    before: Size | None
    after: Size | None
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
                reason = reason.deferred(deferred[reason.edit.identity])
            reasons.append(reason)
        return self._replace(reasons=reasons)

    def as_group(self, waived: bool, trace: Trace) -> Group:
        effect, is_told = self.deciding_reasons[0].effect, (EffectName.UNKNOWN, EffectName.DEFERRED)
        told = [one for one in self.reasons if one.effect is effect]
        if effect not in (EffectName.ROLLOUT, EffectName.DELETE):
            told += [one for one in self.reasons if one.effect is not effect and one.effect in is_told]
        effects = frozenset(one.effect for one in self.reasons)
        eventual = effects.union(*(one.held for one in self.reasons))
        is_resized = not eventual.isdisjoint((EffectName.SCALE, EffectName.CREATE, EffectName.DELETE))
        is_hosted = self.kind == CONTROL_PLANE and self.before == NO_MACHINES
        # A hosted control plane that rolls does so to machines which the cloud keeps to itself.
        before = None if is_hosted and effect is EffectName.ROLLOUT else self.before
        after = self.after if is_resized else before
        return Group(
            self.cluster.namespace,
            self.cluster.name,
            self.name,
            effect,
            before.least if before else None,
            tuple(dict.fromkeys(_sentences(told))),
            self.kind,
            waived,
            before,
            None if after == before and any(one.may_shrink for one in self.reasons) else after,
            also=effects - {effect, EffectName.IN_PLACE},
            could_be=frozenset(name for one in self.reasons for name in one.possible) - {EffectName.UNKNOWN},
            trace=trace,
        )


class StalledCluster(NamedTuple):
    identity: Identity
    reason: str
    waiting: list[GroupForecast]


class ManagedTopologies(NamedTuple):
    """The forecast for the Clusters that have a class."""

    groups: list[GroupForecast]
    infrastructure: list[GroupForecast]
    """What happens to each one's infrastructure cluster, which is no group of machines."""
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
            before, after = _larger(first.before, group.before), _larger(first.after, group.after)
            reasons = [*first.reasons, *group.reasons]
            by_key[group.key] = GroupForecast(group.cluster, group.kind, group.name, before, after, reasons)
    return [by_key[key] for key in sorted(by_key)]


def _larger(one: Size | None, other: Size | None) -> Size | None:
    return one and other and max(one, other)


def _sentences(reasons: Iterable[Reason]) -> Iterator[str]:
    """Many edits may share one long list of fields, so no list is copied."""
    fields: dict[tuple[EditedField, str], dict[str, tuple[str, ...]]] = {}
    for reason in reasons:
        lists = fields.setdefault((reason.edit, reason.words), {})
        if reason.changes:
            lists[reason.changes[0]] = reason.changes
    for (edit, words), lists in fields.items():
        sentence = str(edit)
        if named := list(islice(chain.from_iterable(lists.values()), _MOST_FIELDS_NAMED)):
            sentence += " changes " + ", ".join(named)
        if more := sum(map(len, lists.values())) - len(named):
            sentence += f" and {more} more"
        yield f"{sentence}: {words}" if words else sentence


def may_shrink_uncounted(change: Change) -> bool:
    impact = change.impact
    return impact.name is EffectName.SCALE and impact.may_shrink and change.finding.path != ("spec", "replicas")


def caveat(impact: Effect) -> str:
    """What a reader must know beside an effect."""
    if impact.rule:
        return impact.rule.reason if impact.may_roll or impact.name is EffectName.DEFERRED else ""
    return "no rule says what this does to machines"
