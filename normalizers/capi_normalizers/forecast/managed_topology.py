"""The groups of a Cluster that has a class: make each before and after, and compare as the controllers do."""

import contextlib
from collections.abc import Iterable, Iterator

from ..drift.impacts import Change
from ..machines import NO_MACHINES, Size
from ..model import objects, paths
from ..model.errors import RefusedWrite, Stall, Unknowable
from ..model.values import ABSENT, Location, Object, dig, merged, same
from ..refusals import Refusal, by_rules
from ..results import Effect, Finding
from ..rules import rule as engine_rules
from ..rules.rule import REFUSALS, EffectName
from ..topology import desired_state, patches
from ..topology.blueprint import Blueprint, ClusterScope
from ..topology.desired_state import GroupTopology
from ..topology.patches import PatchResult
from ..topology.sections import TOPOLOGY, WORKERS, Section, Slot
from . import attribution, doubts, generated, groups, obstacles, sizes
from .attribution import GroupChange
from .cluster_forecast import ClusterForecast, Outcome
from .generated import Generator
from .groups import EditedField, ManagedTopologies, Reason, StalledCluster, TemplateDiff
from .scopes import Scopes
from .states import States


def forecast(states: States) -> ManagedTopologies:
    scopes, forecaster, found = Scopes(states), Forecaster(states), ManagedTopologies([], [], [], [], set())
    scopes.settle_refusals()
    for identity in scopes.touched():
        before, after = scopes.before(identity), None if identity in states.recreated else scopes.after(identity)
        one = forecaster.of_cluster(before, after)
        found.notices.extend((identity, notice) for notice in one.notices)
        for cause in states.changes_reaching(identity)[:1] if one.unchecked else ():
            states.refuse({cause: one.unchecked})
        if one.stalls:
            found.stalled.append(StalledCluster(identity, one.stalls[0], list(filter(one.waits, one.groups))))
        if not one.halts:
            found.groups.extend(group for group in one.groups if not one.waits(group))
            found.infrastructure.extend(one.infrastructure)
        if before and before.blueprint and after and after.blueprint and not one.stalls:
            found.computed.add(identity)
    return found


class Forecaster:
    def __init__(self, states: States) -> None:
        self._states = states
        self.generator = Generator(states)
        self._same_parts: dict[tuple[Blueprint | None, Blueprint | None, Section, str], bool] = {}

    def of_cluster(self, before: ClusterScope | None, after: ClusterScope | None) -> ClusterForecast:
        """In the order of cluster-api core/reconcilers/topology/cluster/reconcile_state.go."""
        invalid = list(obstacles.of(before, after, self._states)) if after else []
        stalls = [str(refusal) for refusal in invalid if refusal.is_certain]
        found = ClusterForecast(stalls=stalls, halts=bool(stalls))
        found.unchecked += (refusal for refusal in invalid if not refusal.is_certain)
        old, new = (desired_state.groups_of(*side) if side else {} for side in (before, after))
        old_shared = new_shared = desired_state.shared_variables(before.cluster) if before else {}
        if not before or not after or before.cluster is not after.cluster:
            new_shared = desired_state.shared_variables(after.cluster) if after else {}
        see_the_same = old_shared is new_shared or same(old_shared, new_shared)
        for key, group in (old | new).items():
            if key not in new:
                edit = _whole(group, is_whole_cluster=not after)
                removal = Reason(EffectName.DELETE, edit, self._states.removal(edit.identity))
                found.take(group, self._size(group), NO_MACHINES, [removal])
            elif key not in old:
                outcomes = self._of_new(group, desired_state.variables_of(group, new_shared))
                creation = Reason(EffectName.CREATE, _whole(group, is_whole_cluster=not before), "added")
                found.take(group, NO_MACHINES, self._size(group), [creation, *outcomes])
            elif not see_the_same or not self._is_made_alike(old[key], group):
                seen = _variables(old[key], group, old_shared, new_shared)
                size = self._size(old[key])
                resized = size if self._is_hosted(group) else sizes.after_sync(_sized(old[key]), _sized(group), size)
                outcomes = self._of_change(GroupChange(old[key], group, *seen))
                if group.hold and old[key].version != group.version:
                    found.notices.append(f"{group.hold} holds back the upgrade of {group.name}, and all else of it")
                    outcomes = _behind_a_hold(group.hold, outcomes)
                found.take(group, size, resized, [*outcomes, *obstacles.of_workers(old[key], group)])
        return found

    def _is_made_alike(self, old: GroupTopology, new: GroupTopology) -> bool:
        """Most changes to a class leave most groups as they are, and that is cheap to see."""
        if old.hold != new.hold or not same(old.entry, new.entry):
            return False
        if (part := (old.blueprint, new.blueprint, new.section, new.worker_class)) not in self._same_parts:
            self._same_parts[part] = _has_the_same_part(old, new)
        return self._same_parts[part]

    def _size(self, group: GroupTopology) -> Size | None:
        """A hosted control plane has no machines."""
        if group.section in WORKERS:
            return self._live_size(group) or sizes.of_manifest(_sized(group))
        if group.section is Section.INFRASTRUCTURE or self._is_hosted(group):
            return NO_MACHINES
        is_stated = dig(group.entry, "replicas") is not ABSENT
        return sizes.of_manifest({"spec": group.entry}) if is_stated or Slot.MACHINES in group.templates else None

    def _is_hosted(self, group: GroupTopology) -> bool:
        own = group.templates.get(Slot.OWN)
        kind = (own.identity.group, own.identity.kind.removesuffix("Template")) if own else None
        return kind is not None and self._states.knowledge.catalog.is_hosted(kind)

    def _live_size(self, group: GroupTopology) -> Size | None:
        """Where the Cluster states a count, its controller enforces that."""
        if self._states.is_plan or dig(group.entry, "replicas") is not ABSENT:
            return None
        key = objects.identify(group.cluster), desired_state.WORKER_KINDS[group.section], group.name
        return self._states.knowledge.context.index(sizes.made_by_topologies).get(key)

    def _of_new(self, group: GroupTopology, seen: Object) -> Iterator[Outcome]:
        yield from self._of_refused_settings("control plane", group, None)
        with contextlib.suppress(Unknowable):  # It is created, whatever it holds.
            for slot, template in group.templates.items():
                patched = self.generator.patch(template, seen)
                yield from _failing_patches(group, None, patched.result)
                if not _has_external_patches(group):
                    kind = generated.made(group, slot, patched.stored)["kind"]
                    yield from _refused_writes(kind, self.generator.refusals(group, slot, patched, None))
            for made in self.generator.objects_of(group, seen).values():
                yield from _refused_writes(made["kind"], by_rules.of_creation(self._states.changes_between(None, made)))

    def _of_change(self, change: GroupChange) -> Iterator[Outcome]:
        yield from self._of_upgrade(change)
        yield from self._of_settings(change)
        yield from doubts.of(change, self.generator, self._states.knowledge.catalog)
        for slot in change.new.templates:
            if slot not in change.old.templates or not _may_differ(change, slot):
                continue
            try:
                yield from list(self._of_template(change, slot))
            except Unknowable as unknown:
                yield from _unknown(change, slot, set(change.new.templates[slot].reads), str(unknown))

    def _of_template(self, change: GroupChange, slot: Slot) -> Iterator[Outcome]:
        old_template, new_template, group = change.old.templates[slot], change.new.templates[slot], change.new
        is_replaced = desired_state.stays_a_template(group.section, slot)
        if old_template.identity.group_kind != new_template.identity.group_kind:
            yield RefusedWrite(f"its {old_template.identity.kind} cannot become a {new_template.identity.kind}")
            return
        new = self.generator.patch(new_template, change.new_variables)
        old = self.generator.patch(old_template, change.old_variables)
        yield from _failing_patches(group, old.result, new.result)
        yield from _of_patches_left_out(change, slot, old.result, new.result)
        if same(old.result.template, new.result.template):
            return
        yield from doubts.of_validation(group)
        before, after = generated.made_of_each(group, slot, [old.stored, new.stored])
        yield from _refused_writes(after["kind"], self.generator.refusals(group, slot, new, (change.old, old)))
        found = [] if same(before, after) else self._states.changes_between(before, after, as_stored=is_replaced)
        # A template is never edited: a new one takes its place.
        refusals = by_rules.of_creation(found) if is_replaced else by_rules.of_update(found)
        yield from _refused_writes(after["kind"], refusals)
        if is_replaced and found:
            yield from doubts.of_rotation(after)
            replacement = self._of_new_machines(change)
            found = [
                one if one.impact.rule is engine_rules.STATED_DEFAULT else one._replace(impact=replacement)
                for one in found
            ]
        culprits = attribution.Culprits(change, slot, old.result.writes, new.result.writes)
        yield from _reasons(found, before, after, culprits)

    def _of_new_machines(self, change: GroupChange) -> Effect:
        """What the group's own kind does when it is told to make its machines of another template."""
        holder = self.generator.holder(change.new, change.new, change.new_variables)
        place = "template" if change.new.section in WORKERS else "machineTemplate"
        moved = merged(holder, {"spec": {place: {"spec": {"infrastructureRef": {"name": "another"}}}}})
        return _gravest(self._states.changes_between(holder, moved))

    def _of_upgrade(self, change: GroupChange) -> Iterator[Reason]:
        old, new = change.old, change.new
        if new.section is Section.INFRASTRUCTURE:
            return
        if old.version != new.version:
            before = self.generator.holder(new._replace(cluster=old.cluster), new, change.new_variables)
            after = self.generator.holder(new, new, change.new_variables)
            upgrades = [one for one in self._states.changes_between(before, after) if one.finding.path[-1] == "version"]
            impact = Effect(EffectName.IN_PLACE) if self._is_hosted(new) and not upgrades else _gravest(upgrades)
            caveat = groups.caveat(impact) if impact.rule else ""
            changes = (f"the machines' version from {old.version} to {new.version}",)
            yield Reason(impact.name, change.in_cluster(*TOPOLOGY, "version"), caveat, changes)
        elif old.hold and not new.hold and self._may_be_behind(old):
            path = ("metadata", "annotations", old.hold)
            edit = change.in_cluster(*path) if old.hold in objects.annotations(old.cluster) else change.in_entry(*path)
            yield Reason(EffectName.ROLLOUT, edit, f"it no longer holds back an upgrade to {new.version}")

    def _may_be_behind(self, group: GroupTopology) -> bool:
        live = self._states.before(objects.identify(group.cluster))
        return desired_state.is_behind(live, group.section) is not False

    def _of_settings(self, change: GroupChange) -> Iterator[Outcome]:
        """What the Cluster and the class say outright, apart from the version."""
        old, new = change.old._replace(cluster=change.new.cluster), change.new
        if not old.blueprint or not new.blueprint:
            old, new = old._replace(blueprint=None), new._replace(blueprint=None)
        if new.section is Section.INFRASTRUCTURE or same([old.entry, old.defaults], [new.entry, new.defaults]):
            return
        before, after = (self.generator.holder(group, new, change.new_variables) for group in (old, new))
        found = [
            one for one in self._states.changes_between(before, after) if not sizes.is_idle_scaling(one, before, after)
        ]
        yield from _refused_writes(after["kind"], by_rules.of_update(found))
        yield from self._of_count(old, new, change.new_variables)
        yield from self._of_refused_settings(after["kind"], new, old)
        for finding, impact in found:
            edit, changed = attribution.for_setting(change, finding.path), paths.show_named(finding.path)
            yield Reason(impact.name, edit, groups.caveat(impact), (f"{after['kind']} {changed}",), impact.could_be)
        if not same(desired_state.health_check(old), desired_state.health_check(new)):
            edit = attribution.for_setting(change, ("healthCheck",))
            yield Reason(EffectName.IN_PLACE, edit, "", ("MachineHealthCheck spec",))

    def _of_refused_settings(self, kind: str, new: GroupTopology, old: GroupTopology | None) -> Iterator[Outcome]:
        yield from _refused_writes(kind, self.generator.homeless_settings(new, old))
        for made, refusals in self.generator.refused_settings(new, old):
            yield from _refused_writes(made, refusals)

    def _of_count(self, old: GroupTopology, new: GroupTopology, seen: Object) -> Iterator[Outcome]:
        """A control plane's schema may have limits for its count, or no such field."""
        if Slot.OWN in new.templates and not same(dig(old.entry, "replicas"), dig(new.entry, "replicas")):
            with contextlib.suppress(Unknowable):
                patched = self.generator.patch(new.templates[Slot.OWN], seen)
                kind = patched.stored["kind"].removesuffix("Template")
                yield from _refused_writes(kind, self.generator.refusals(new, Slot.OWN, patched, (old, patched)))


def _variables(old: GroupTopology, new: GroupTopology, old_shared: Object, new_shared: Object) -> tuple[Object, Object]:
    """What the group's patches see before and after. An edit to the patches themselves leaves that alone."""
    before = desired_state.variables_of(old, old_shared)
    if old.cluster is new.cluster and same(old.defaults, new.defaults):
        return before, before
    return before, desired_state.variables_of(new, new_shared)


def _behind_a_hold(hold: str, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Its patches are still applied. The plan that lifts the hold shows the rollout, and none would show a new size."""
    for outcome in outcomes:
        if isinstance(outcome, Reason) and outcome.effect is EffectName.SCALE:
            yield outcome.deferred(f"remove {hold} to deliver this")
        elif isinstance(outcome, Stall) and not isinstance(outcome, RefusedWrite):
            yield outcome


def _whole(group: GroupTopology, is_whole_cluster: bool) -> EditedField:
    return EditedField(objects.identify(group.cluster), () if is_whole_cluster else group.path)


def _sized(group: GroupTopology) -> Object:
    return {"metadata": group.metadata, "spec": group.entry}


def _gravest(changes: list[Change]) -> Effect:
    """The Cluster's own webhook judges a version, and its class may plan the steps in between."""
    impacts = [one.impact for one in changes if one.impact.name not in (*REFUSALS, EffectName.UNKNOWN)]
    return min(impacts, key=lambda impact: impact.name.rank, default=Effect(EffectName.ROLLOUT, engine_rules.ROLLS))


def _reasons(found: list[Change], before: Object, after: Object, culprits: attribution.Culprits) -> Iterator[Reason]:
    """One for all the fields that share an effect and a place, so that many items of one list cost no more than one."""
    alike: dict[tuple[Effect, paths.Path], list[Finding]] = {}
    for finding, impact in found:
        alike.setdefault((impact, attribution.inside_template(finding.path)), []).append(finding)
    for (impact, place), findings in alike.items():
        changes = tuple(dict.fromkeys(f"{after['kind']} {paths.show_named(finding.path)}" for finding in findings))
        template = TemplateDiff(before, after, findings, culprits.variables_at(place))
        words, may_shrink = groups.caveat(impact), impact.may_shrink and impact.name is EffectName.SCALE
        for edit in culprits.of(place):
            yield Reason(impact.name, edit, words, changes, impact.could_be, template=template, may_shrink=may_shrink)


def _has_external_patches(group: GroupTopology) -> bool:
    return bool(group.blueprint and group.blueprint.external_patches)


def _has_the_same_part(old: GroupTopology, new: GroupTopology) -> bool:
    """Whether both classes say the same of the group, and give it the same templates and patches."""
    if not old.blueprint or not new.blueprint or old.blueprint.external_patches != new.blueprint.external_patches:
        return False
    old_digests, new_digests = ({slot: one.digest for slot, one in group.templates.items()} for group in (old, new))
    return old_digests == new_digests and same(old.defaults, new.defaults)


def _may_differ(change: GroupChange, slot: Slot) -> bool:
    old, new = change.old.templates[slot], change.new.templates[slot]
    return old.digest != new.digest or _sees_a_change(change, new.reads)


def _sees_a_change(change: GroupChange, reads: list[Location]) -> bool:
    return patches.digest(change.old_variables, reads) != patches.digest(change.new_variables, reads)


def _failing_patches(group: GroupTopology, old: PatchResult | None, new: PatchResult) -> Iterator[Stall]:
    """A cluster had settled, so a failure that was there before is one of our reading, and not the controller's."""
    if not _has_external_patches(group):
        known = set(old.failures if old else ())
        yield from (Stall(failure) for failure in new.failures if failure not in known)


def _of_patches_left_out(change: GroupChange, slot: Slot, old: PatchResult, new: PatchResult) -> Iterator[Reason]:
    """What such a patch really writes is not known, so neither is the effect of an edit that reaches it."""
    earlier = {patch.name: patch for patch in old.left_out}
    for patch in (patch for patch in new.left_out if patch.name in earlier):
        if patch != earlier[patch.name] or _sees_a_change(change, sorted(patch.reads(), key=str)):
            yield from _unknown(change, slot, patch.reads(), f"the patch {patch.name} fails, and did so before")


def _unknown(change: GroupChange, slot: Slot, reads: set[Location], reason: str) -> Iterator[Reason]:
    edits = attribution.for_variables(change, reads) or attribution.Culprits(change, slot, [], []).of(())
    return (Reason(EffectName.UNKNOWN, edit, reason) for edit in edits)


def _refused_writes(kind: str, refusals: Iterable[Refusal]) -> Iterator[Stall | Refusal]:
    for refusal in refusals:
        if refusal.is_certain:
            yield RefusedWrite(f"its {kind} is refused: {refusal}")
        else:
            yield refusal._replace(path=(), complaint=f"in the {kind} that is made of it, {refusal}")
