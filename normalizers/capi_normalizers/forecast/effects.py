"""The effect of each change, read off the groups that it touches, so that the two cannot disagree."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..clusterapi import cluster_class
from ..drift.compare import Compared
from ..drift.impacts import MAY_ROLL, Change
from ..model import objects, paths
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.paths import Path
from ..pairing import moved_fields
from ..refusals import Refusal
from ..results import Effect
from ..rules import rule as engine_rules
from ..rules.rule import EffectName, RuleType
from .groups import EditedField, GroupForecast, ManagedTopologies
from .states import States

_THROUGH_A_TOPOLOGY = {
    EffectName.DELETE: engine_rules.DELETES_GROUP,
    EffectName.ROLLOUT: engine_rules.ROLLS,
    EffectName.CREATE: engine_rules.CREATES_GROUP,
    EffectName.SCALE: engine_rules.SCALES,
    EffectName.IN_PLACE: engine_rules.ROLLS_NOTHING,
}
_ALSO = {EffectName.UNKNOWN: MAY_ROLL, EffectName.CREATE: frozenset({EffectName.SCALE})}


class _Touch(NamedTuple):
    group: GroupForecast
    effect: EffectName


class Effects:
    def __init__(self, states: States, groups: Iterable[GroupForecast], managed: ManagedTopologies) -> None:
        self._states, self._computed = states, managed.computed
        self._stalled = {one.identity for one in managed.stalled}
        self._touches: dict[Identity, dict[Path, list[_Touch]]] = {}
        self._changes_at: dict[EditedField, list[Change]] = {}
        self._rolling_unexplained: set[Identity] = set()
        """The Clusters with a rollout that could not be traced to a finding."""
        for group in groups:
            for reason in group.reasons:
                by_path = self._touches.setdefault(reason.edit.identity, {})
                by_path.setdefault(reason.edit.path, []).append(_Touch(group, reason.effect))
                if reason.effect is EffectName.ROLLOUT and not self._changes_of(reason.edit):
                    self._rolling_unexplained.add(group.cluster)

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
        for edit in edits:
            rules = [change.finding.rule for change in self._changes_of(edit)]
            if not rules or not all(rule and rule.type is RuleType.WAIVER for rule in rules):
                return False
        return True

    def _changes_of(self, edit: EditedField) -> list[Change]:
        if edit not in self._changes_at:
            one = self._states.changed.get(edit.identity)
            self._changes_at[edit] = (
                [change for change in one.changes if self._is_at(one, change, edit.path)] if one else []
            )
        return self._changes_at[edit]

    def _is_at(self, one: Compared, change: Change, path: Path) -> bool:
        own = change.finding.path
        if paths.overlap(own, path):
            return True
        if one.identity.group_kind not in (CLUSTER, CLUSTER_CLASS):
            return False
        kind, version = one.identity.group_kind, objects.version(one.desired or {})
        moves = self._states.knowledge.catalog.moves(kind)
        return paths.overlap(moved_fields.path_at(own, kind, version, objects.TOPOLOGY_VERSION, moves), path)

    def _refused(self, one: Compared, change: Change, refusals: Sequence[Refusal]) -> Effect:
        exact = (refusal for refusal in refusals if refusal.path == change.finding.path)
        near = (refusal for refusal in refusals if refusal.path and self._is_at(one, change, refusal.path))
        if refusal := next(exact, None) or next(near, None):
            return Effect(refusal.effect, refusal.rule)
        return Effect(EffectName.REFUSED, engine_rules.REFUSED_WITH_OBJECT)

    def _admitted(self, one: Compared, change: Change) -> Effect:
        impact, is_topology = change.impact, self._states.concerns_a_topology(one.identity)
        by_path: Mapping[Path, list[_Touch]] = self._touches.get(one.identity, {})
        touches = [touch for path, own in by_path.items() if self._is_at(one, change, path) for touch in own]
        if touches:
            name = min((touch.effect for touch in touches), key=lambda effect: effect.rank)
            machines = _machines([touch.group for touch in touches if touch.effect is name], name)
            others = frozenset(touch.effect for touch in touches) - {name, EffectName.IN_PLACE}
            if is_topology:
                return Effect(name, _THROUGH_A_TOPOLOGY.get(name), machines, others | _ALSO.get(name, frozenset()))
            return Effect(name, impact.rule, machines, others | impact.could_be)
        if self._states.leaves_the_size(one, change):
            return Effect(EffectName.IN_PLACE, engine_rules.SAME_SIZE)
        return (
            self._touching_no_group(one, change)
            if is_topology
            else Effect(impact.name, impact.rule, None, impact.could_be)
        )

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
        if is_computed and self._rolling_unexplained.isdisjoint(reached):
            return Effect(EffectName.IN_PLACE, engine_rules.ROLLS_NOTHING)
        is_a_setting = one.identity.group_kind == CLUSTER_CLASS and impact.name is EffectName.IN_PLACE
        return impact if is_a_setting else Effect(EffectName.UNKNOWN, engine_rules.NOT_COMPUTED, could_be=MAY_ROLL)


def _held_by_host(effect: Effect, deferral: str) -> Effect:
    """A gate still sees what the change does once it is delivered, since no later plan shows that."""
    rule = engine_rules.HELD_BY_HOST._replace(reason=deferral)
    return Effect(EffectName.DEFERRED, rule, could_be=effect.could_be | {effect.name})


def _machines(groups: list[GroupForecast], effect: EffectName) -> int | None:
    """How many are replaced or deleted, if that is known."""
    counts = {group.key: group.machines for group in groups if group.machines is not None}
    return sum(counts.values()) if counts and effect in (EffectName.ROLLOUT, EffectName.DELETE) else None
