"""The effect of each change, read off the groups that it touches, so that the two cannot disagree."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..clusterapi import cluster_class
from ..drift.compare import Compared
from ..drift.impacts import Change
from ..model import objects, paths
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.path_index import PathIndex, in_any_item
from ..model.paths import Path
from ..pairing import moved_fields
from ..refusals import Refusal
from ..results import Effect
from ..rules import rule as engine_rules
from ..rules.rule import EffectName, Rule, RuleType
from .groups import THROUGH_PATCHES, EditedField, GroupForecast, ManagedTopologies, Reason
from .states import States

_THROUGH_A_TOPOLOGY = {
    EffectName.DELETE: engine_rules.DELETES_GROUP,
    EffectName.ROLLOUT: engine_rules.ROLLS,
    EffectName.CREATE: engine_rules.CREATES_GROUP,
    EffectName.SCALE: engine_rules.SCALES,
    EffectName.DEFERRED: engine_rules.DEFERS,
    EffectName.IN_PLACE: engine_rules.ROLLS_NOTHING,
}
_ALSO = {EffectName.CREATE: frozenset({EffectName.SCALE})}


class _Touch(NamedTuple):
    """What one edit does to one group."""

    group: tuple[Identity, bool, str, str]
    machines: int | None
    effect: EffectName
    could_be: frozenset[EffectName]
    shrinks: bool
    """Whether it may take machines away, and is no group that would say so itself."""
    doubt: str
    """Why the effect is unknown, where no group in the report will say so."""


class Effects:
    def __init__(self, states: States, groups: Iterable[GroupForecast], managed: ManagedTopologies) -> None:
        self._states, self._computed = states, managed.computed
        self._stalled = {one.identity for one in managed.stalled}
        self._touches: dict[Identity, PathIndex[_Touch]] = {}
        self._numbers: dict[Identity, PathIndex[int]] = {}
        self._changes: dict[EditedField, list[Change]] = {}
        self._found: dict[tuple[Identity, Path], list[_Touch]] = {}
        self._unexplained: set[Identity] = set()
        """The Clusters with a rollout, or a doubt, that could not be traced to a finding."""
        for group in (*groups, *managed.infrastructure):
            for reason in group.reasons:
                self._touches.setdefault(reason.edit.identity, PathIndex()).add(reason.edit.path, _touch(group, reason))
                if reason.effect in (EffectName.ROLLOUT, EffectName.UNKNOWN) and not self._are_waived(reason.edit):
                    self._unexplained.add(group.cluster)

    def of(self, one: Compared, deferral: str | None) -> tuple[Effect, ...]:
        """One for each of the object's changes. `deferral` says why its host holds them back, if it does."""
        if one.identity in self._states.recreated:
            found = tuple(Effect(EffectName.DELETE, engine_rules.RECREATED) for _ in one.changes)
        elif refusals := self._states.refusals.get(one.identity):
            return tuple(self._refused(one, change, refusals) for change in one.changes)
        else:
            found = tuple(self._admitted(one, change) for change in one.changes)
        return found if deferral is None else tuple(_held_by_host(effect, deferral) for effect in found)

    def is_waived(self, edits: Iterable[EditedField]) -> bool:
        """Whether a waiver accepts every change behind these edits."""
        return all(self._are_waived(edit) == {True} for edit in edits)

    def _are_waived(self, edit: EditedField) -> set[bool]:
        return {_is_waived(change) for change in self.changes_at(edit)}

    def changes_at(self, edit: EditedField) -> list[Change]:
        """There may be none."""
        one = self._states.changed.get(edit.identity)
        if not one:
            return []
        if edit.identity not in self._numbers:
            index = self._numbers[edit.identity] = PathIndex()
            for number, change in enumerate(one.changes):
                for path in self._spellings(edit.identity, change):
                    index.add(path, number)
        if edit not in self._changes:
            numbers = sorted(set(self._numbers[edit.identity].overlapping(edit.path)))
            self._changes[edit] = [one.changes[number] for number in numbers]
        return self._changes[edit]

    def _spellings(self, identity: Identity, change: Change) -> set[Path]:
        """A change's path as Git spells it and, in a Cluster or a class, as at v1beta2."""
        own, kind = change.finding.path, identity.group_kind
        if kind not in (CLUSTER, CLUSTER_CLASS):
            return {own}
        version = objects.version(self._states.changed[identity].desired or {})
        moves = self._states.knowledge.catalog.moves(kind)
        return {own, moved_fields.path_at(own, kind, version, objects.TOPOLOGY_VERSION, moves)}

    def _touches_of(self, identity: Identity, change: Change) -> list[_Touch]:
        key = identity, in_any_item(change.finding.path)
        if key not in self._found:
            index = self._touches.get(identity, PathIndex())
            self._found[key] = [one for path in self._spellings(identity, change) for one in index.overlapping(path)]
        return self._found[key]

    def _refused(self, one: Compared, change: Change, refusals: Sequence[Refusal]) -> Effect:
        exact = (refusal for refusal in refusals if refusal.path == change.finding.path)
        own = self._spellings(one.identity, change)
        near = (refusal for refusal in refusals if refusal.path and any(paths.overlap(at, refusal.path) for at in own))
        if refusal := next(exact, None) or next(near, None):
            is_presumed = refusal.rule is engine_rules.NO_SUCH_CLASS  # If the class does exist, it may roll anything.
            return Effect(refusal.effect, refusal.rule, could_be=THROUGH_PATCHES if is_presumed else frozenset())
        return Effect(EffectName.REFUSED, engine_rules.REFUSED_WITH_OBJECT)

    def _admitted(self, one: Compared, change: Change) -> Effect:
        impact, is_topology = change.impact, self._states.concerns_a_topology(one.identity)
        if touches := self._touches_of(one.identity, change):
            name = min((touch.effect for touch in touches), key=lambda effect: effect.rank)
            machines = _machines([touch for touch in touches if touch.effect is name], name)
            others = frozenset(touch.effect for touch in touches) - {name, EffectName.IN_PLACE}
            others = others.union(*(touch.could_be for touch in touches)) - {name}
            shrinks = any(touch.shrinks for touch in touches)
            if is_topology:
                return Effect(
                    name,
                    _rule_through_a_topology(name, touches),
                    machines,
                    others | _ALSO.get(name, frozenset()),
                    shrinks,
                )
            return Effect(name, impact.rule, machines, others | impact.could_be, shrinks)
        if self._states.leaves_the_size(one, change):
            return Effect(EffectName.IN_PLACE, engine_rules.SAME_SIZE)
        return self._touching_no_group(one, change) if is_topology else impact._replace(replicas=None)

    def _touching_no_group(self, one: Compared, change: Change) -> Effect:
        """For a Cluster, a class or its template. That is harmless only if all that it reaches was computed."""
        impact, path = change.impact, change.finding.path
        if one.identity.group_kind == CLUSTER:
            reached, reaches_machines = [one.identity], path[:2] == ("spec", "topology")
        else:
            reached = cluster_class.clusters_reached(self._states.knowledge.context, one.identity)
            reaches_machines = path[0] == "spec"
        if not reaches_machines:
            return impact
        if not self._stalled.isdisjoint(reached):
            return Effect(EffectName.REFUSED, engine_rules.STALLS)
        is_computed = bool(reached) and self._computed.issuperset(reached)
        if is_computed and self._unexplained.isdisjoint(reached):
            return Effect(EffectName.IN_PLACE, engine_rules.ROLLS_NOTHING)
        is_a_setting = one.identity.group_kind == CLUSTER_CLASS and impact.name is EffectName.IN_PLACE
        return (
            impact if is_a_setting else Effect(EffectName.UNKNOWN, engine_rules.NOT_COMPUTED, could_be=THROUGH_PATCHES)
        )


def _is_waived(change: Change) -> bool:
    return change.finding.rule is not None and change.finding.rule.type is RuleType.WAIVER


def _held_by_host(effect: Effect, deferral: str) -> Effect:
    """A gate still sees what the change does once it is delivered, since no later plan shows that."""
    rule = engine_rules.HELD_BY_HOST._replace(reason=deferral)
    return Effect(EffectName.DEFERRED, rule, could_be=effect.gated, may_shrink=effect.may_shrink)


def _rule_through_a_topology(name: EffectName, touches: list[_Touch]) -> Rule | None:
    doubts = [touch.doubt for touch in touches if touch.doubt]
    if name is EffectName.UNKNOWN and doubts:
        return engine_rules.NOT_COMPUTED._replace(reason=f"In the infrastructure cluster: {doubts[0]}.")
    return _THROUGH_A_TOPOLOGY.get(name)


def _touch(group: GroupForecast, reason: Reason) -> _Touch:
    is_unknown = reason.effect is EffectName.UNKNOWN
    shrinks = not group.kind and (reason.may_shrink or EffectName.SCALE in reason.possible)
    machines = group.before.least if group.before and group.kind else None
    could_be = reason.could_be if is_unknown else frozenset()
    doubt = reason.words if is_unknown and not group.kind else ""
    return _Touch(group.key, machines, reason.effect, could_be, shrinks, doubt)


def _machines(touches: list[_Touch], effect: EffectName) -> int | None:
    """How many are replaced or deleted, if that is known."""
    counts = {touch.group: touch.machines for touch in touches if touch.machines is not None}
    return sum(counts.values()) if counts and effect in (EffectName.ROLLOUT, EffectName.DELETE) else None
