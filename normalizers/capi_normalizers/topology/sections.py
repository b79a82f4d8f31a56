"""The parts of a topology, as a Cluster and its class lay them out at v1beta2."""

from enum import StrEnum

from ..model import objects
from ..model.paths import Key, Path
from ..model.values import Json, Object, list_at, map_at, text_at

TOPOLOGY = ("spec", "topology")
DEFER_UPGRADE = f"topology.{objects.CORE_GROUP}/defer-upgrade"
HOLD_UPGRADES = f"topology.{objects.CORE_GROUP}/hold-upgrade-sequence"


class Section(StrEnum):
    INFRASTRUCTURE = "infrastructure"
    CONTROL_PLANE = "controlPlane"
    DEPLOYMENTS = "machineDeployments"
    POOLS = "machinePools"

    @property
    def singular(self) -> str:
        """Its name among the builtin variables."""
        return self.value.removesuffix("s")


WORKERS = (Section.DEPLOYMENTS, Section.POOLS)


class Slot(StrEnum):
    """Where a section of a class refers to a template."""

    OWN = ""
    MACHINES = "machineInfrastructure"
    BOOTSTRAP = "bootstrap"
    INFRASTRUCTURE = "infrastructure"


SLOTS = {
    Section.INFRASTRUCTURE: (Slot.OWN,),
    Section.CONTROL_PLANE: (Slot.OWN, Slot.MACHINES),
    Section.DEPLOYMENTS: (Slot.BOOTSTRAP, Slot.INFRASTRUCTURE),
    Section.POOLS: (Slot.BOOTSTRAP, Slot.INFRASTRUCTURE),
}


def named(items: list[Json], field: str = "name") -> dict[str, Object]:
    return {text_at(item, field): item for item in items if isinstance(item, dict)}


def of_class(owner: Object) -> dict[tuple[Section, str], Object]:
    """Each part of a class, by its section and, for workers, its name."""
    single = {(section, ""): map_at(owner, "spec", section.value) for section in Section if section not in WORKERS}
    return single | {
        (section, name): entry
        for section in WORKERS
        for name, entry in named(list_at(owner, "spec", "workers", section.value), "class").items()
    }


def reference(entry: Object, slot: Slot) -> Object:
    return map_at(entry, *filter(None, (slot.value, "templateRef")))


def class_path(section: Section, worker_class: str) -> Path:
    if section in WORKERS:
        return ("spec", "workers", section.value, Key((("class", worker_class),)))
    return ("spec", section.value)
