"""The objects that the topology controller makes of a class's templates, as the API server stores and judges them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model import objects
from ..model.errors import Unknowable
from ..model.values import ABSENT, Object, dig, merged, same
from ..refusals import Refusal, origin
from ..topology import desired_state, patches
from ..topology.blueprint import PatchedTemplate
from ..topology.desired_state import GroupTopology
from ..topology.patches import PatchResult
from ..topology.sections import WORKERS, Section, Slot
from .states import States

_ANY_CONTROL_PLANE = {"apiVersion": f"controlplane.{objects.CORE_GROUP}/v1", "kind": "ControlPlaneTemplate", "spec": {}}
"""Stands for a template that no input holds. The contract's rules cover it."""
_SET_BY_THE_CONTROLLER = ("machineTemplate", "infrastructureTemplate", "version")
"""Each contract lays these out in its own way, so their absence is no fault."""
_PLACES: dict[tuple[str, ...], list[tuple[str, ...]]] = {
    ("rollout", "after"): [("rollout", "after")],
    **{
        (name,): [("machineTemplate", "spec", name), ("machineTemplate", name)] for name in ("readinessGates", "taints")
    },
    **{
        ("deletion", name): [
            ("machineTemplate", "spec", "deletion", name),
            ("machineTemplate", name.removesuffix("Seconds")),
        ]
        for name in desired_state.TIMEOUTS
    },
}
"""Where each contract has a setting in a control plane's spec (cluster-api internal/contract/controlplane.go)."""


class Patched(NamedTuple):
    """One template with its patches applied."""

    result: PatchResult
    stored: Object
    """As the API server stores it, at the version at which the forecast compares."""


class Generator:
    def __init__(self, states: States) -> None:
        self._states = states
        self._patcher = patches.Patcher()
        self._patched: dict[tuple[str, str], Patched] = {}

    def is_enabled(self, condition: str, seen: Object) -> bool:
        return self._patcher.may_be_enabled(condition, seen)

    def patch(self, template: PatchedTemplate, seen: Object) -> Patched:
        """Raises Unknowable."""
        if template.template is None:
            raise Unknowable(f"{template.identity} is not among the inputs")
        key = template.digest, patches.digest(seen, template.reads)
        if key not in self._patched:
            result = self._patcher.apply(template.template, template.patches, seen)
            self._patched[key] = Patched(result, self._states.stored_at(result.template, objects.TOPOLOGY_VERSION))
        return self._patched[key]

    def objects_of(self, group: GroupTopology, seen: Object) -> dict[Slot | None, Object]:
        """All that the controller makes for a group, under None its MachineDeployment or MachinePool."""
        found: dict[Slot | None, Object] = {None: desired_state.workers(group)} if group.section in WORKERS else {}
        return found | {slot: made(group, slot, self.patch(one, seen).stored) for slot, one in group.templates.items()}

    def holder(self, group: GroupTopology, like: GroupTopology, seen: Object) -> Object:
        """The object that holds a group's settings. A control plane is made of the template of `like`."""
        if group.section in WORKERS:
            return desired_state.workers(group)
        try:
            return made(group, Slot.OWN, self.patch(like.templates[Slot.OWN], seen).stored)
        except (Unknowable, KeyError):
            return made(group, Slot.OWN, _ANY_CONTROL_PLANE)

    def refusals(
        self, group: GroupTopology, slot: Slot, new: Patched, old: tuple[GroupTopology, Patched] | None
    ) -> list[Refusal]:
        """By its schema. Even a template that is replaced is first tried as an update of the old one."""
        before = old and _written(old[0], slot, old[1].result.template)
        after = _written(group, slot, new.result.template)
        if before:
            before = self._states.in_version(before, objects.version(after))
        supplied = _SET_BY_THE_CONTROLLER if _is_control_plane(group, slot) else ()
        return self._states.validation.of_write(after, before, supplied=supplied)

    def refused_settings(self, group: GroupTopology, old: GroupTopology | None) -> Iterator[tuple[str, list[Refusal]]]:
        """By the kind that is made of them. A Cluster or a class at v1beta1 admits more than v1beta2 does."""
        makers = [desired_state.machine_health_check, *([desired_state.workers] if group.section in WORKERS else [])]
        for make in makers:
            before, after = old and make(old), make(group)
            if after and not same(before, after):
                yield after["kind"], self._states.validation.of_write(after, before)

    def homeless_settings(self, group: GroupTopology, old: GroupTopology | None) -> Iterator[Refusal]:
        """The controller writes a Cluster's settings into its control plane, whether or not that kind has them."""
        if group.section is not Section.CONTROL_PLANE or Slot.OWN not in group.templates:
            return
        template = group.templates[Slot.OWN].template
        gained = _stated_settings(group) - (_stated_settings(old) if old else set())
        if not template or not gained:
            return
        kind = objects.group_kind(template)[0], template["kind"].removesuffix("Template")
        if served := self._states.validation.knowledge.schemas.served(kind, objects.version(template)):
            for setting in sorted(gained):
                if not any(served.root.has(("spec", *place)) for place in _PLACES[setting]):
                    yield Refusal((), f"it has no field for {'.'.join(setting)}{origin(served.release)}")


def _stated_settings(group: GroupTopology) -> set[tuple[str, ...]]:
    return {setting for setting in _PLACES if group.setting(*setting) is not ABSENT}


def made(group: GroupTopology, slot: Slot, template: Object) -> Object:
    return made_of_each(group, slot, [template])[0]


def made_of_each(group: GroupTopology, slot: Slot, templates: list[Object]) -> list[Object]:
    found = [desired_state.from_template(group, slot, template) for template in templates]
    if not _is_control_plane(group, slot):
        return found
    settings = desired_state.control_plane_settings(group)
    return [merged(obj, settings) for obj in found]


def _is_control_plane(group: GroupTopology, slot: Slot) -> bool:
    return (group.section, slot) == (Section.CONTROL_PLANE, Slot.OWN)


def _written(group: GroupTopology, slot: Slot, template: Object) -> Object:
    """What the controller sends, at the template's own API version, less what depends on the provider's contract."""
    obj = desired_state.from_template(group, slot, template)
    if _is_control_plane(group, slot):
        own = desired_state.present({"version": group.version, "replicas": dig(group.entry, "replicas")})
        return obj | {"spec": obj["spec"] | own}
    if not obj["spec"] and dig(template, "spec", "template", "spec") is ABSENT:
        del obj["spec"]  # v1beta2 stores none of an empty template, and the controller then sends none.
    return obj
