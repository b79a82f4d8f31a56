"""A Cluster's groups, the variables that their patches see, and the objects that the controller makes for each.

This restates cluster-api exp/topology/desiredstate/desired_state.go, and for the variables
core/reconcilers/topology/cluster/patches/variables.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..clusterapi import cluster_class
from ..model import objects
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from . import sections, variables
from .blueprint import Blueprint, PatchedTemplate
from .sections import DEFER_UPGRADE, HOLD_UPGRADES, TOPOLOGY, WORKERS, Section, Slot

_RANDOM = "xxxxx"
"""Stands for the random part of a generated name, which never changes once an object exists."""
_UPGRADE_HOOK = f"before-upgrade.hook.cluster.{objects.CORE_GROUP}"
TIMEOUTS = ("nodeDrainTimeoutSeconds", "nodeVolumeDetachTimeoutSeconds", "nodeDeletionTimeoutSeconds")
WORKER_KINDS = {Section.DEPLOYMENTS: "MachineDeployment", Section.POOLS: "MachinePool"}


class GroupTopology(NamedTuple):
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
    def templates(self) -> dict[Slot, PatchedTemplate]:
        return self.blueprint.templates(self.section, self.worker_class) if self.blueprint else {}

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
        return version_of(self.cluster)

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
        labels |= {objects.CLUSTER_NAME: text_at(self.cluster, "metadata", "name"), objects.TOPOLOGY_OWNED: ""}
        if self.section in WORKERS:
            labels[name_label(self.section)] = self.name
        annotations = {name: value for name, value in annotations.items() if name not in (DEFER_UPGRADE, HOLD_UPGRADES)}
        return present({"labels": labels, "annotations": annotations})


def version_of(cluster: Object) -> str:
    return "v" + text_at(cluster, *TOPOLOGY, "version").removeprefix("v")


def upgrade_hook(cluster: Object) -> str:
    """The annotation that holds back every upgrade of a Cluster, if it has one."""
    return next((name for name in objects.annotations(cluster) if name.startswith(_UPGRADE_HOOK)), "")


def is_behind(cluster: Object | None, section: Section) -> bool | None:
    """Whether a live Cluster has machines that still wait for its version, or None if it does not say."""
    listed = list_at(cluster, "status", "workers" if section in WORKERS else "controlPlane", "versions")
    versions = {text_at(entry, "version") for entry in listed}
    return versions != {text_at(cluster, *TOPOLOGY, "version")} if versions else None


def name_label(section: Section) -> str:
    return f"topology.{objects.CORE_GROUP}/{'deployment' if section is Section.DEPLOYMENTS else 'pool'}-name"


def present(fields: Object) -> Object:
    """Without the fields that Go would leave out."""
    return {name: value for name, value in fields.items() if value is not ABSENT and value not in ({}, [], "")}


def groups_of(cluster: Object, blueprint: Blueprint | None) -> dict[tuple[Section, str], GroupTopology]:
    return {(group.section, group.name): group for group in _groups(cluster, blueprint)}


def _groups(cluster: Object, blueprint: Blueprint | None) -> Iterator[GroupTopology]:
    topology = map_at(cluster, *TOPOLOGY)
    hook = upgrade_hook(cluster)
    yield GroupTopology(Section.INFRASTRUCTURE, "", cluster, {}, blueprint, "")
    plane = map_at(topology, "controlPlane")
    yield GroupTopology(Section.CONTROL_PLANE, objects.CONTROL_PLANE_GROUP, cluster, plane, blueprint, hook)
    for section in WORKERS:
        hold = hook
        for name, entry in sections.named(list_at(topology, "workers", section.value)).items():
            annotations = map_at(entry, "metadata", "annotations")
            if not hold and HOLD_UPGRADES in annotations:
                hold = HOLD_UPGRADES  # It holds the groups after it too.
            deferral = DEFER_UPGRADE if DEFER_UPGRADE in annotations else ""
            yield GroupTopology(section, name, cluster, entry, blueprint, hold or deferral)


def shared_variables(cluster: Object) -> Object:
    """What the patches of every group see."""
    identity, used = objects.identify(cluster), cluster_class.class_identity(cluster)
    assert used
    network, unseen = map_at(cluster, "spec", "clusterNetwork"), (objects.LAST_APPLIED, objects.CONVERSION_DATA)
    metadata = {
        "labels": objects.labels(cluster) | {objects.CLUSTER_NAME: identity.name, objects.TOPOLOGY_OWNED: ""},
        "annotations": {name: value for name, value in objects.annotations(cluster).items() if name not in unseen},
    }
    topology = {"version": version_of(cluster)}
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


def variables_of(group: GroupTopology, shared: Object) -> Object:
    """An override takes the place of the Cluster's whole value."""
    if group.section is Section.INFRASTRUCTURE:
        return shared
    name = {"name": group.object_name}
    own = name | {"version": group.version, "replicas": dig(group.entry, "replicas"), "metadata": group.metadata}
    if group.section in WORKERS:
        own |= {"class": group.worker_class, "topologyName": group.name}
        own |= {"bootstrap": {"configRef": name}, "infrastructureRef": name}
    elif Slot.MACHINES in group.templates:
        own["machineTemplate"] = {"infrastructureRef": name}
    builtin = shared["builtin"] | {group.section.singular: present(own)}
    return shared | variables.values(group.entry, "variables", "overrides") | {"builtin": builtin}


def _named(group: GroupTopology, api_version: str, kind: str, spec: Object, metadata: Object | None = None) -> Object:
    own = {"name": group.object_name, "namespace": objects.identify(group.cluster).namespace}
    return {"apiVersion": api_version, "kind": kind, "metadata": own | (metadata or {}), "spec": spec}


def from_template(group: GroupTopology, slot: Slot, template: Object) -> Object:
    """Machines get a copy of their template, which is replaced when it changes. All else gets an object."""
    if stays_a_template(group.section, slot):
        return _named(group, template["apiVersion"], template["kind"], map_at(template, "spec"))
    kind, inner = template["kind"].removesuffix("Template"), map_at(template, "spec", "template")
    return _named(group, template["apiVersion"], kind, map_at(inner, "spec"), map_at(inner, "metadata"))


def stays_a_template(section: Section, slot: Slot) -> bool:
    return section is Section.DEPLOYMENTS or slot is Slot.MACHINES


def _reference(group: GroupTopology, slot: Slot) -> Object:
    if slot not in group.templates:
        return {}
    target = group.templates[slot].identity
    kind = target.kind if stays_a_template(group.section, slot) else target.kind.removesuffix("Template")
    return {"apiGroup": target.group, "kind": kind, "name": group.object_name}


def _machine_settings(group: GroupTopology) -> Object:
    deletion = present({name: group.setting("deletion", name) for name in TIMEOUTS})
    return {"deletion": deletion, "readinessGates": group.setting("readinessGates"), "taints": group.setting("taints")}


def control_plane_settings(group: GroupTopology) -> Object:
    """What the Cluster and the class say, which wins over the template and over any patch."""
    metadata = group.metadata
    machines = _machine_settings(group) | {"infrastructureRef": _reference(group, Slot.MACHINES)}
    spec = {
        "version": group.version,
        "replicas": dig(group.entry, "replicas"),
        "rollout": present({"after": dig(group.entry, "rollout", "after")}),
        "machineTemplate": {"metadata": metadata, "spec": present(machines)}
        if Slot.MACHINES in group.templates
        else {},
    }
    return {"metadata": metadata, "spec": present(spec)}


def workers(group: GroupTopology) -> Object:
    """The group's MachineDeployment or MachinePool."""
    cluster_name, metadata = objects.identify(group.cluster).name, group.metadata
    machine = _machine_settings(group) | {
        "clusterName": cluster_name,
        "version": group.version,
        "bootstrap": present({"configRef": _reference(group, Slot.BOOTSTRAP)}),
        "infrastructureRef": _reference(group, Slot.INFRASTRUCTURE),
        "failureDomain": group.setting("failureDomain"),
        "minReadySeconds": group.setting("minReadySeconds"),
    }
    spec = {
        "clusterName": cluster_name,
        "replicas": dig(group.entry, "replicas"),
        "template": {"metadata": metadata, "spec": present(machine)},
        "failureDomains": group.setting("failureDomains"),
    }
    if group.section is Section.DEPLOYMENTS:
        spec |= {
            "selector": {
                "matchLabels": {
                    objects.CLUSTER_NAME: cluster_name,
                    objects.TOPOLOGY_OWNED: "",
                    name_label(group.section): group.name,
                }
            },
            "rollout": group.setting("rollout"),
            "deletion": present({"order": group.setting("deletion", "order")}),
            "remediation": present({"maxInFlight": group.setting("healthCheck", "remediation", "maxInFlight")}),
        }
    return _named(
        group, f"{objects.CORE_GROUP}/{objects.TOPOLOGY_VERSION}", WORKER_KINDS[group.section], present(spec), metadata
    )


def health_check(group: GroupTopology) -> Object:
    """The checks and the remediation of its MachineHealthCheck, or nothing if it gets none."""
    if dig(group.entry, "healthCheck", "enabled") is False:
        return {}
    return defined_health_check(group.entry) or defined_health_check(group.defaults)


def machine_health_check(group: GroupTopology) -> Object | None:
    """Without the labels that its selector would have."""
    if not (checks := health_check(group)):
        return None
    spec = checks | {"clusterName": objects.identify(group.cluster).name, "selector": {}}
    return _named(group, f"{objects.CORE_GROUP}/{objects.TOPOLOGY_VERSION}", "MachineHealthCheck", spec)


def defined_health_check(entry: Object) -> Object:
    remediation = map_at(entry, "healthCheck", "remediation") | {"maxInFlight": ABSENT}
    return present({"checks": dig(entry, "healthCheck", "checks"), "remediation": present(remediation)})
