"""The groups of a Cluster that has a class: make each before and after, and compare as the controllers do."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..model import objects, paths
from ..model.errors import RefusedWrite, Stall, Unknowable
from ..model.values import ABSENT, Object, dig, same, text_at
from ..refusals import Refusal, by_class, by_rules
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from ..topology import desired_state, patches
from ..topology.blueprint import ClusterScope, PatchedTemplate
from ..topology.desired_state import GroupTopology
from ..topology.patches import EVERYTHING, PatchResult
from ..topology.sections import TOPOLOGY, WORKERS, Section, Slot
from . import attribution, groups
from .attribution import GroupChange
from .groups import CONTROL_PLANE, EditedField, GroupForecast, ManagedTopologies, Reason, StalledCluster
from .scopes import Scopes
from .states import States

_ANY_CONTROL_PLANE = {"apiVersion": f"controlplane.{objects.CORE_GROUP}/v1", "kind": "ControlPlaneTemplate", "spec": {}}
"""Stands for a template that no input holds. The contract's rules cover it."""


def forecast(states: States) -> ManagedTopologies:
    scopes, forecaster, found = Scopes(states), Forecaster(states), ManagedTopologies([], [], [], set())
    scopes.settle_refusals()
    for identity in scopes.touched():
        before, after = scopes.before(identity), None if identity in states.recreated else scopes.after(identity)
        one = forecaster.of_cluster(before, after)
        found.notices.extend((identity, notice) for notice in one.notices)
        if one.stalls:
            found.stalled.append(StalledCluster(identity, one.stalls[0], one.groups if one.halts else one.refused))
        if not one.halts:
            found.groups.extend(group for group in one.groups if group not in one.refused)
        has_doubt = any(reason.effect is EffectName.UNKNOWN for group in one.groups for reason in group.reasons)
        if before and before.blueprint and not has_doubt and not one.stalls:
            found.computed.add(identity)
    return found


@dataclass
class _ClusterForecast:
    groups: list[GroupForecast] = field(default_factory=list)
    """What Git asks for, whether or not the controller gets that far."""
    refused: list[GroupForecast] = field(default_factory=list)
    """Those of them whose objects it cannot write."""
    stalls: list[str] = field(default_factory=list)
    halts: bool = False
    """Whether it stalls before it writes any group."""
    notices: list[str] = field(default_factory=list)

    def take(self, group: GroupTopology, machines: int | None, outcomes: Iterable[Reason | Stall]) -> None:
        reasons, stalls = [], []
        for outcome in outcomes:
            if isinstance(outcome, Reason):
                reasons.append(outcome)
            else:
                stalls.append(outcome)
        for stall in stalls:
            self.stalls.append(f"{group.name or 'the infrastructure cluster'}: {stall}")
            # The controller makes everything first, and writes the workers last.
            self.halts |= not isinstance(stall, RefusedWrite) or group.section not in WORKERS
        if reasons and group.section is not Section.INFRASTRUCTURE:
            kind = desired_state.WORKER_KINDS.get(group.section, CONTROL_PLANE)
            self.groups.append(GroupForecast(objects.identify(group.cluster), kind, group.name, machines, reasons))
            if stalls:
                self.refused.append(self.groups[-1])


class Forecaster:
    def __init__(self, states: States) -> None:
        self._states = states
        self._patcher = patches.Patcher()
        self._patched: dict[tuple[str, str], PatchResult] = {}

    def of_cluster(self, before: ClusterScope | None, after: ClusterScope | None) -> _ClusterForecast:
        """In the order of cluster-api core/reconcilers/topology/cluster/reconcile_state.go."""
        invalid = _invalid_variables(before, after)
        found = _ClusterForecast(stalls=invalid, halts=bool(invalid))
        old, new = (desired_state.groups_of(*side) if side else {} for side in (before, after))
        old_shared, new_shared = (
            desired_state.shared_variables(side.cluster) if side else {} for side in (before, after)
        )
        see_the_same = same(old_shared, new_shared)
        for key, group in (old | new).items():
            edit = EditedField(objects.identify(group.cluster), group.path if before and after else ())
            if key not in new:
                removal = Reason(EffectName.DELETE, edit, self._states.removal(edit.identity))
                found.take(group, _machines(group), [removal])
            elif key not in old:
                stalls = self._of_new(group, desired_state.variables_of(group, new_shared))
                found.take(group, 0, [Reason(EffectName.CREATE, edit, "added"), *stalls])
            elif group.hold and old[key].version != group.version:
                found.notices.append(f"{group.hold} holds back the upgrade of {group.name}, and all else of it")
            elif not see_the_same or not _is_made_alike(old[key], group):
                seen = desired_state.variables_of(old[key], old_shared), desired_state.variables_of(group, new_shared)
                found.take(group, _machines(old[key]), self._of_change(GroupChange(old[key], group, *seen)))
        return found

    def objects_of(self, group: GroupTopology, seen: Object) -> dict[Slot | None, Object]:
        """All that the controller makes for a group, under None its MachineDeployment or MachinePool."""
        made: dict[Slot | None, Object] = {None: desired_state.workers(group)} if group.section in WORKERS else {}
        return made | {slot: self._made(group, slot, self._patch(one, seen)) for slot, one in group.templates.items()}

    def _patch(self, template: PatchedTemplate, seen: Object) -> PatchResult:
        if template.template is None:
            raise Unknowable(f"{template.identity} is not among the inputs")
        key = template.digest, patches.digest(seen, template.reads)
        if key not in self._patched:
            schema = self._states.knowledge.schemas.root(
                template.identity.group_kind, objects.version(template.template)
            )
            patched = self._patcher.apply(template.template, schema, template.patches, seen)
            self._patched[key] = patched._replace(
                template=self._states.in_version(patched.template, objects.TOPOLOGY_VERSION)
            )
        return self._patched[key]

    def _made(self, group: GroupTopology, slot: Slot, patched: PatchResult) -> Object:
        made = desired_state.from_template(group, slot, patched.template)
        return (
            desired_state.control_plane(group, made)
            if (group.section, slot) == (Section.CONTROL_PLANE, Slot.OWN)
            else made
        )

    def _of_new(self, group: GroupTopology, seen: Object) -> Iterator[Stall]:
        with contextlib.suppress(Unknowable):  # It is created, whatever it holds.
            for template in group.templates.values():
                yield from _failing_patches(group, None, self._patch(template, seen))
            for made in self.objects_of(group, seen).values():
                yield from _refused_writes(made, by_rules.of_creation(self._states.changes_between(None, made)))

    def _of_change(self, change: GroupChange) -> Iterator[Reason | Stall]:
        yield from _upgrade(change, self._states)
        yield from self._of_settings(change)
        if doubt := _doubt(change):
            edits = attribution.for_variables(change, {EVERYTHING})
            yield from (Reason(EffectName.UNKNOWN, edit, doubt) for edit in edits or [change.in_class(())])
        for slot in (
            slot for slot in change.new.templates if slot in change.old.templates and _may_differ(change, slot)
        ):
            try:
                yield from list(self._of_template(change, slot))
            except Unknowable as unknown:
                edits = attribution.for_variables(change, set(change.new.templates[slot].reads))
                edits = edits or attribution.for_template(change, slot, ([], []), ())
                yield from (Reason(EffectName.UNKNOWN, edit, str(unknown)) for edit in edits)

    def _of_template(self, change: GroupChange, slot: Slot) -> Iterator[Reason | Stall]:
        old_template, new_template, group = change.old.templates[slot], change.new.templates[slot], change.new
        if old_template.identity.group_kind != new_template.identity.group_kind:
            yield RefusedWrite(f"its {old_template.identity.kind} cannot become a {new_template.identity.kind}")
            return
        new = self._patch(new_template, change.new_variables)
        old = self._patch(old_template, change.old_variables)
        yield from _failing_patches(group, old, new)
        before, after = self._made(group, slot, old), self._made(group, slot, new)
        is_replaced = desired_state.stays_a_template(group.section, slot)
        found = [] if same(before, after) else self._states.changes_between(before, after, any_order_counts=is_replaced)
        # A template is never edited: a new one takes its place.
        yield from _refused_writes(after, by_rules.of_creation(found) if is_replaced else by_rules.of_update(found))
        for finding, impact in found:
            rolls = is_replaced and impact.rule != engine_rules.STATED_DEFAULT
            effect, words = (EffectName.ROLLOUT, "") if rolls else (impact.name, groups.caveat(impact))
            for edit in attribution.for_template(change, slot, (old.writes, new.writes), finding.path):
                yield Reason(effect, edit, words, f"{after['kind']} {paths.show_named(finding.path)}")

    def _of_settings(self, change: GroupChange) -> Iterator[Reason | Stall]:
        """What the Cluster and the class say outright, apart from the version."""
        old, new = change.old._replace(cluster=change.new.cluster), change.new
        if new.section is Section.INFRASTRUCTURE or same([old.entry, old.defaults], [new.entry, new.defaults]):
            return
        before, after = (self._holder(group, change) for group in (old, new))
        found = [
            one for one in self._states.changes_between(before, after) if not groups.is_idle_scaling(one, before, after)
        ]
        yield from _refused_writes(after, by_rules.of_update(found))
        for finding, impact in found:
            changed = f"{after['kind']} {paths.show_named(finding.path)}"
            yield Reason(impact.name, attribution.for_setting(change, finding.path), groups.caveat(impact), changed)
        if not same(desired_state.health_check(old), desired_state.health_check(new)):
            yield Reason(
                EffectName.IN_PLACE, attribution.for_setting(change, ("healthCheck",)), "", "MachineHealthCheck spec"
            )

    def _holder(self, group: GroupTopology, change: GroupChange) -> Object:
        """The object that holds a group's settings. A control plane is made of the new template on both sides."""
        if group.section in WORKERS:
            return desired_state.workers(group)
        try:
            patched = self._patch(change.new.templates[Slot.OWN], change.new_variables)
        except (Unknowable, KeyError):
            patched = PatchResult(_ANY_CONTROL_PLANE, [], [])
        return self._made(group, Slot.OWN, patched)


def _is_made_alike(old: GroupTopology, new: GroupTopology) -> bool:
    """Most changes to a class leave most groups as they are, and that is cheap to see."""
    if not old.blueprint or not new.blueprint or old.blueprint.external_patches or new.blueprint.external_patches:
        return False
    old_digests, new_digests = ({slot: one.digest for slot, one in group.templates.items()} for group in (old, new))
    return (
        old_digests == new_digests
        and old.hold == new.hold
        and same([old.entry, old.defaults], [new.entry, new.defaults])
    )


def _machines(group: GroupTopology) -> int | None:
    if group.section in WORKERS:
        return groups.size({"metadata": group.metadata, "spec": group.entry})
    is_stated = dig(group.entry, "replicas") is not ABSENT
    return groups.size({"spec": group.entry}) if is_stated or Slot.MACHINES in group.templates else None


def _invalid_variables(before: ClusterScope | None, after: ClusterScope | None) -> list[str]:
    """A class may change its schemas whatever its Clusters hold. Their controller then checks them again."""
    if not (before and before.blueprint and after and after.blueprint):
        return []
    old, new = before.blueprint.definitions, after.blueprint.definitions
    if old.by_name == new.by_name or not (found := list(by_class.of_variables(after.cluster, new))):
        return []
    known = set(by_class.of_variables(before.cluster, old))
    return [str(refusal) for refusal in found if refusal not in known]


def _may_differ(change: GroupChange, slot: Slot) -> bool:
    old, new = change.old.templates[slot], change.new.templates[slot]
    seen = (patches.digest(side, new.reads) for side in (change.old_variables, change.new_variables))
    return old.digest != new.digest or len(set(seen)) > 1


def _failing_patches(group: GroupTopology, old: PatchResult | None, new: PatchResult) -> Iterator[Stall]:
    """A cluster had settled, so a failure that was there before is one of our reading, and not the controller's."""
    if group.blueprint and not group.blueprint.external_patches:
        yield from (Stall(failure) for failure in new.failures if not old or failure not in old.failures)


def _refused_writes(made: Object, refusals: Iterable[Refusal]) -> Iterator[Stall]:
    for refusal in refusals:
        yield RefusedWrite(f"its {made['kind']} is refused at {paths.show_named(refusal.path)}. {refusal.rule.reason}")


def _doubt(change: GroupChange) -> str:
    """Why what is made of the group's templates cannot be computed, if anything that it rests on has changed."""
    old, new = change.old.blueprint, change.new.blueprint
    if old and new and not old.external_patches and not new.external_patches:
        return ""
    same_variables = same(change.old_variables, change.new_variables)
    if not old or not new:
        return "" if same_variables and not old and not new else "the ClusterClass is not among the inputs"
    digests = ([template.digest for template in group.templates.values()] for group in (change.old, change.new))
    if same_variables and old.external_patches == new.external_patches and next(digests) == next(digests):
        return ""
    return f"the patch {text_at((new.external_patches or old.external_patches)[0], 'name')} is external"


def _upgrade(change: GroupChange, states: States) -> Iterator[Reason]:
    old, new = change.old, change.new
    if old.version != new.version:
        words = f"from {old.version} to {new.version}"
        yield Reason(EffectName.ROLLOUT, change.in_cluster(*TOPOLOGY, "version"), words, "the machines' version")
    elif (
        old.hold
        and not new.hold
        and desired_state.is_behind(states.before(objects.identify(old.cluster)), old.section) is not False
    ):
        is_a_hook = old.hold in objects.annotations(old.cluster)
        path = ("metadata", "annotations", old.hold)
        edit = change.in_cluster(*path) if is_a_hook else change.in_entry(*path)
        yield Reason(EffectName.ROLLOUT, edit, f"it no longer holds back an upgrade to {new.version}")
