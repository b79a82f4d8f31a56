"""The groups of a Cluster that has a class: make each before and after, and compare as the controllers do."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model import objects
from ..model.values import ABSENT, Object, dig, list_at, same, text_at
from ..results import Finding
from ..rules import rule as engine_rules
from ..rules.rule import REFUSALS, EffectName
from ..topology import generated, groups, patches, sections, variables
from ..topology.blueprint import Mould
from ..topology.failures import RefusedWrite, Stall, Unknowable
from ..topology.groups import Group
from ..topology.patches import EVERYTHING, Patched
from ..topology.sections import TOPOLOGY, WORKERS, Section, Slot
from . import blame, reasons
from .blame import GroupChange
from .reasons import Edit, Outlook, Reason
from .topologies import Topology
from .worlds import Worlds

_ANY_CONTROL_PLANE = {"apiVersion": f"controlplane.{objects.CORE_GROUP}/v1", "kind": "ControlPlaneTemplate", "spec": {}}
"""Stands for a template that no input holds. The contract's rules cover it."""


class ClusterOutlook(NamedTuple):
    outlooks: list[Outlook]
    stalls: list[str]
    notices: list[str]
    had_its_class: bool
    """Whether the Cluster was there before, with its class among the inputs."""


class Forecaster:
    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self._patcher = patches.Patcher()
        self._patched: dict[tuple[str, str], Patched] = {}

    def outlook(self, before: Topology | None, after: Topology | None, removal: str = "removed") -> ClusterOutlook:
        old, new = (groups.of(*side) if side else {} for side in (before, after))
        old_shared, new_shared = (groups.shared_variables(side.cluster) if side else {} for side in (before, after))
        see_the_same = same(old_shared, new_shared)
        found = ClusterOutlook([], list(_invalid_variables(before, after)), [], bool(before and before.blueprint))
        for key, group in () if found.stalls else (old | new).items():
            edit = Edit(objects.identify(group.cluster), group.path if before and after else ())
            try:
                if key not in new:
                    why = [Reason(EffectName.DELETE, edit, removal)]
                elif key not in old:
                    self._check_new(group, groups.variables_of(group, new_shared))
                    why = [Reason(EffectName.CREATE, edit, "added")]
                elif group.hold and old[key].version != group.version:
                    found.notices.append(f"{group.hold} holds back the upgrade of {group.name}, and all else of it")
                    continue
                elif see_the_same and _is_made_alike(old[key], group):
                    continue
                else:
                    seen = groups.variables_of(old[key], old_shared), groups.variables_of(group, new_shared)
                    why = list(self._reasons(GroupChange(old[key], group, *seen)))
            except Stall as stall:
                found.stalls.append(f"{group.name or 'the infrastructure cluster'}: {stall}")
                if not isinstance(stall, RefusedWrite) or group.section not in WORKERS:
                    return found._replace(outlooks=[])  # It makes all first, and writes the workers last.
                why = []
            if why and group.section is not Section.INFRASTRUCTURE:
                found.outlooks.append(Outlook(edit.identity, group.name, _machines(old.get(key)), why))
        return found

    def objects_of(self, group: Group, seen: Object) -> dict[Slot | None, Object]:
        """All that the controller makes for a group, under None its MachineDeployment or MachinePool."""
        made: dict[Slot | None, Object] = {None: generated.workers(group)} if group.section in WORKERS else {}
        return made | {slot: self._made(group, slot, self._patch(one, seen)) for slot, one in group.moulds.items()}

    def _patch(self, mould: Mould, seen: Object) -> Patched:
        if mould.template is None:
            raise Unknowable(f"{mould.identity} is not among the inputs")
        key = mould.digest, patches.digest(seen, mould.reads)
        if key not in self._patched:
            schema = self._worlds.knowledge.schemas.root(mould.identity.group_kind, objects.version(mould.template))
            patched = self._patcher.apply(mould.template, schema, mould.patches, seen)
            self._patched[key] = patched._replace(template=self._worlds.in_version(patched.template, sections.VERSION))
        return self._patched[key]

    def _made(self, group: Group, slot: Slot, patched: Patched) -> Object:
        made = generated.from_template(group, slot, patched.template)
        return (
            generated.control_plane(group, made) if (group.section, slot) == (Section.CONTROL_PLANE, Slot.OWN) else made
        )

    def _check_new(self, group: Group, seen: Object) -> None:
        try:
            for mould in group.moulds.values():
                _check_patches(group, None, self._patch(mould, seen))
            for made in self.objects_of(group, seen).values():
                found = self._worlds.differences(None, made)
                _check_admitted(made, (one for one in found if one.effect.name is EffectName.REFUSED))
        except Unknowable:
            pass  # It is created, whatever it holds.

    def _reasons(self, change: GroupChange) -> Iterator[Reason]:
        yield from _upgrade(change, self._worlds)
        yield from self._of_settings(change)
        if doubt := _doubt(change):
            edits = blame.for_variables(change, {EVERYTHING})
            yield from (Reason(EffectName.UNKNOWN, edit, doubt) for edit in edits or [change.in_class(())])
        for slot in (slot for slot in change.new.moulds if slot in change.old.moulds and _may_differ(change, slot)):
            try:
                yield from list(self._of_template(change, slot))
            except Unknowable as unknown:
                edits = blame.for_variables(change, set(change.new.moulds[slot].reads))
                edits = edits or blame.for_template(change, slot, ([], []), ())
                yield from (Reason(EffectName.UNKNOWN, edit, str(unknown)) for edit in edits)

    def _of_template(self, change: GroupChange, slot: Slot) -> Iterator[Reason]:
        old_mould, new_mould, group = change.old.moulds[slot], change.new.moulds[slot], change.new
        if old_mould.identity.group_kind != new_mould.identity.group_kind:
            raise RefusedWrite(f"its {old_mould.identity.kind} cannot become a {new_mould.identity.kind}")
        new = self._patch(new_mould, change.new_variables)
        old = self._patch(old_mould, change.old_variables)
        _check_patches(group, old, new)
        before, after = self._made(group, slot, old), self._made(group, slot, new)
        is_replaced = generated.stays_a_template(group.section, slot)
        found = [] if same(before, after) else self._worlds.differences(before, after, any_order_counts=is_replaced)
        # A template is never edited: a new one takes its place.
        _check_admitted(after, (one for one in found if not is_replaced or one.effect.name is EffectName.REFUSED))
        for finding in found:
            rolls = is_replaced and finding.effect.rule != engine_rules.STATED_DEFAULT
            effect, words = (EffectName.ROLLOUT, "") if rolls else (finding.effect.name, reasons.caveat(finding))
            for edit in blame.for_template(change, slot, (old.writes, new.writes), finding.path):
                yield Reason(effect, edit, words, f"{after['kind']} {reasons.shown(finding.path)}")

    def _of_settings(self, change: GroupChange) -> Iterator[Reason]:
        """What the Cluster and the class say outright, apart from the version."""
        old, new = change.old._replace(cluster=change.new.cluster), change.new
        if new.section is Section.INFRASTRUCTURE or same([old.entry, old.defaults], [new.entry, new.defaults]):
            return
        before, after = (self._holder(group, change) for group in (old, new))
        found = reasons.without_idle_scaling(self._worlds.differences(before, after), before, after)
        _check_admitted(after, found)
        for finding in found:
            field = f"{after['kind']} {reasons.shown(finding.path)}"
            yield Reason(finding.effect.name, blame.for_setting(change, finding.path), reasons.caveat(finding), field)
        if not same(generated.health_check(old), generated.health_check(new)):
            yield Reason(
                EffectName.IN_PLACE, blame.for_setting(change, ("healthCheck",)), "", "MachineHealthCheck spec"
            )

    def _holder(self, group: Group, change: GroupChange) -> Object:
        """The object that holds a group's settings. A control plane is made of the new template on both sides."""
        if group.section in WORKERS:
            return generated.workers(group)
        try:
            patched = self._patch(change.new.moulds[Slot.OWN], change.new_variables)
        except (Unknowable, KeyError):
            patched = Patched(_ANY_CONTROL_PLANE, [], [])
        return self._made(group, Slot.OWN, patched)


def _is_made_alike(old: Group, new: Group) -> bool:
    """Most changes to a class leave most groups as they are, and that is cheap to see."""
    if not old.blueprint or not new.blueprint or old.blueprint.external_patches or new.blueprint.external_patches:
        return False
    old_moulds, new_moulds = ({slot: one.digest for slot, one in group.moulds.items()} for group in (old, new))
    return (
        old_moulds == new_moulds and old.hold == new.hold and same([old.entry, old.defaults], [new.entry, new.defaults])
    )


def _machines(group: Group | None) -> int | None:
    if group is None:
        return 0
    if group.section in WORKERS:
        return reasons.size({"metadata": group.metadata, "spec": group.entry})
    is_stated = dig(group.entry, "replicas") is not ABSENT
    return reasons.size({"spec": group.entry}) if is_stated or Slot.MACHINES in group.moulds else None


def _invalid_variables(before: Topology | None, after: Topology | None) -> Iterator[str]:
    """A class may change its schemas whatever its Clusters hold. Their controller then checks them again."""
    if before and before.blueprint and after and after.blueprint:
        old, new = before.blueprint.definitions, after.blueprint.definitions
        if old.by_name != new.by_name and (faults := list(variables.faults(after.cluster, new))):
            known = set(variables.faults(before.cluster, old))
            yield from (str(fault) for fault in faults if fault not in known)


def _may_differ(change: GroupChange, slot: Slot) -> bool:
    old, new = change.old.moulds[slot], change.new.moulds[slot]
    seen = (patches.digest(side, new.reads) for side in (change.old_variables, change.new_variables))
    return old.digest != new.digest or len(set(seen)) > 1


def _check_patches(group: Group, old: Patched | None, new: Patched) -> None:
    """A cluster had settled, so a failure that was there before is one of our reading, and not the controller's."""
    if group.blueprint and not group.blueprint.external_patches:
        for failure in (failure for failure in new.failures if not old or failure not in old.failures):
            raise Stall(failure)


def _check_admitted(made: Object, found: Iterable[Finding]) -> None:
    for finding in found:
        if finding.effect.name in REFUSALS and finding.effect.rule:
            raise RefusedWrite(
                f"its {made['kind']} is refused at {reasons.shown(finding.path)}. {finding.effect.rule.reason}"
            )


def _doubt(change: GroupChange) -> str:
    """Why what is made of the group's templates cannot be computed, if anything that it rests on has changed."""
    old, new = change.old.blueprint, change.new.blueprint
    if old and new and not old.external_patches and not new.external_patches:
        return ""
    same_variables = same(change.old_variables, change.new_variables)
    if not old or not new:
        return "" if same_variables and not old and not new else "the ClusterClass is not among the inputs"
    digests = ([mould.digest for mould in group.moulds.values()] for group in (change.old, change.new))
    if same_variables and old.external_patches == new.external_patches and next(digests) == next(digests):
        return ""
    return f"the patch {text_at((new.external_patches or old.external_patches)[0], 'name')} is external"


def _upgrade(change: GroupChange, worlds: Worlds) -> Iterator[Reason]:
    old, new = change.old, change.new
    if old.version != new.version:
        words = f"from {old.version} to {new.version}"
        yield Reason(EffectName.ROLLOUT, change.in_cluster(*TOPOLOGY, "version"), words, "the machines' version")
    elif (
        old.hold and not new.hold and is_behind(worlds.before(objects.identify(old.cluster)), old.section) is not False
    ):
        is_a_hook = old.hold in objects.annotations(old.cluster)
        path = ("metadata", "annotations", old.hold)
        edit = change.in_cluster(*path) if is_a_hook else change.in_entry(*path)
        yield Reason(EffectName.ROLLOUT, edit, f"it no longer holds back an upgrade to {new.version}")


def is_behind(cluster: Object | None, section: Section) -> bool | None:
    """Whether a live Cluster has machines that still wait for its version, or None if it does not say."""
    listed = list_at(cluster, "status", "workers" if section in WORKERS else "controlPlane", "versions")
    versions = {text_at(entry, "version") for entry in listed}
    return versions != {text_at(cluster, *TOPOLOGY, "version")} if versions else None
