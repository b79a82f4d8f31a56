"""A Cluster's groups, each with its place in the class and the variables that its patches see."""

from collections.abc import Iterator
from typing import NamedTuple

from ..clusterapi import cluster_class
from ..model import objects
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from . import sections, variables
from .blueprint import Blueprint, Mould
from .sections import CLUSTER_NAME, DEFER_UPGRADE, HOLD_UPGRADES, OWNED, TOPOLOGY, WORKERS, Section, Slot

_RANDOM = "xxxxx"
"""Stands for the random part of a generated name, which never changes once an object exists."""
_UPGRADE_HOOK = f"before-upgrade.hook.cluster.{objects.CORE_GROUP}"


class Group(NamedTuple):
    """The control plane, a group of workers, or the infrastructure cluster, which has no machines."""

    section: Section
    name: str
    cluster: Object
    """At v1beta2, with its variables defaulted."""
    entry: Object
    """What the Cluster says of it."""
    blueprint: Blueprint | None
    """None if the class is not among the inputs."""
    hold: str
    """The annotation that holds its upgrades back, if one does."""

    @property
    def worker_class(self) -> str:
        return text_at(self.entry, "class") if self.section in WORKERS else ""

    @property
    def defaults(self) -> Object:
        """What the class says of it."""
        return self.blueprint.parts.get((self.section, self.worker_class), {}) if self.blueprint else {}

    @property
    def moulds(self) -> dict[Slot, Mould]:
        return self.blueprint.moulds(self.section, self.worker_class) if self.blueprint else {}

    @property
    def path(self) -> Path:
        """Its place in the Cluster."""
        if self.section in WORKERS:
            return (*TOPOLOGY, "workers", self.section.value, variables.key(self.name))
        return (*TOPOLOGY, self.section.value)

    @property
    def class_path(self) -> Path:
        return sections.class_path(self.section, self.worker_class)

    @property
    def version(self) -> str:
        return "v" + text_at(self.cluster, *TOPOLOGY, "version").removeprefix("v")

    @property
    def object_name(self) -> str:
        own = [self.name] if self.section in WORKERS else []
        return "-".join([text_at(self.cluster, "metadata", "name"), *own, _RANDOM])

    def setting(self, *location: str) -> Json:
        """The Cluster's value, else the class's, else ABSENT."""
        own = dig(self.entry, *location)
        return dig(self.defaults, *location) if own is ABSENT or own == "" else own

    @property
    def metadata(self) -> Object:
        """The labels and annotations of its MachineDeployment, MachinePool or control plane."""
        labels, annotations = (
            map_at(self.defaults, "metadata", part) | map_at(self.entry, "metadata", part)
            for part in ("labels", "annotations")
        )
        labels |= {CLUSTER_NAME: text_at(self.cluster, "metadata", "name"), OWNED: ""}
        if self.section in WORKERS:
            labels[name_label(self.section)] = self.name
        annotations = {name: value for name, value in annotations.items() if name not in (DEFER_UPGRADE, HOLD_UPGRADES)}
        return present({"labels": labels, "annotations": annotations})


def name_label(section: Section) -> str:
    return f"topology.{objects.CORE_GROUP}/{'deployment' if section is Section.DEPLOYMENTS else 'pool'}-name"


def present(fields: Object) -> Object:
    """Without the fields that Go would leave out."""
    return {name: value for name, value in fields.items() if value is not ABSENT and value not in ({}, [], "")}


def of(cluster: Object, blueprint: Blueprint | None) -> dict[tuple[Section, str], Group]:
    return {(group.section, group.name): group for group in _groups(cluster, blueprint)}


def _groups(cluster: Object, blueprint: Blueprint | None) -> Iterator[Group]:
    topology = map_at(cluster, *TOPOLOGY)
    hook = next((name for name in objects.annotations(cluster) if name.startswith(_UPGRADE_HOOK)), "")
    yield Group(Section.INFRASTRUCTURE, "", cluster, {}, blueprint, "")
    plane = map_at(topology, "controlPlane")
    yield Group(Section.CONTROL_PLANE, sections.CONTROL_PLANE_GROUP, cluster, plane, blueprint, hook)
    for section in WORKERS:
        hold = hook
        for name, entry in sections.named(list_at(topology, "workers", section.value)).items():
            annotations = map_at(entry, "metadata", "annotations")
            hold = hold or HOLD_UPGRADES * (HOLD_UPGRADES in annotations)  # It holds the groups after it too.
            yield Group(
                section, name, cluster, entry, blueprint, hold or DEFER_UPGRADE * (DEFER_UPGRADE in annotations)
            )


def shared_variables(cluster: Object) -> Object:
    """What the patches of every group see."""
    identity, used = objects.identify(cluster), cluster_class.class_identity(cluster)
    assert used
    network, unseen = map_at(cluster, "spec", "clusterNetwork"), (objects.LAST_APPLIED, objects.CONVERSION_DATA)
    metadata = {
        "labels": objects.labels(cluster) | {CLUSTER_NAME: identity.name, OWNED: ""},
        "annotations": {name: value for name, value in objects.annotations(cluster).items() if name not in unseen},
    }
    topology = {"version": "v" + text_at(cluster, *TOPOLOGY, "version").removeprefix("v")}
    topology |= {"class": used.name, "classNamespace": used.namespace}
    ranges = {name: dig(network, name, "cidrBlocks") for name in ("services", "pods")}
    builtin = {
        "name": identity.name,
        "namespace": identity.namespace,
        "uid": _RANDOM,
        "metadata": present(metadata),
        "topology": topology | {"classRef": {"name": used.name, "namespace": used.namespace}},
        "network": present(ranges | {"serviceDomain": dig(network, "serviceDomain")}),
    }
    return variables.values(cluster, *TOPOLOGY, "variables") | {"builtin": {"cluster": present(builtin)}}


def variables_of(group: Group, shared: Object) -> Object:
    """An override takes the place of the Cluster's whole value."""
    if group.section is Section.INFRASTRUCTURE:
        return shared
    name = {"name": group.object_name}
    own = name | {"version": group.version, "replicas": dig(group.entry, "replicas"), "metadata": group.metadata}
    if group.section in WORKERS:
        own |= {"class": group.worker_class, "topologyName": group.name}
        own |= {"bootstrap": {"configRef": name}, "infrastructureRef": name}
    elif Slot.MACHINES in group.moulds:
        own["machineTemplate"] = {"infrastructureRef": name}
    builtin = shared["builtin"] | {group.section.singular: present(own)}
    return shared | variables.values(group.entry, "variables", "overrides") | {"builtin": builtin}
