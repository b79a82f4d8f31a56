"""The objects that the topology controller makes for a group, from its patched templates."""

from ..model import objects
from ..model.values import ABSENT, Object, dig, map_at, merged
from .groups import Group, name_label, present
from .sections import CLUSTER_NAME, OWNED, VERSION, Section, Slot

_TIMEOUTS = ("nodeDrainTimeoutSeconds", "nodeVolumeDetachTimeoutSeconds", "nodeDeletionTimeoutSeconds")
_WORKER_KINDS = {Section.DEPLOYMENTS: "MachineDeployment", Section.POOLS: "MachinePool"}


def _named(group: Group, api_version: str, kind: str, spec: Object, metadata: Object | None = None) -> Object:
    own = {"name": group.object_name, "namespace": objects.identify(group.cluster).namespace}
    return {"apiVersion": api_version, "kind": kind, "metadata": own | (metadata or {}), "spec": spec}


def from_template(group: Group, slot: Slot, template: Object) -> Object:
    """Machines get a copy of their template, which is replaced when it changes. All else gets an object."""
    if stays_a_template(group.section, slot):
        return _named(group, template["apiVersion"], template["kind"], template["spec"])
    kind, inner = template["kind"].removesuffix("Template"), map_at(template, "spec", "template")
    return _named(group, template["apiVersion"], kind, map_at(inner, "spec"), map_at(inner, "metadata"))


def stays_a_template(section: Section, slot: Slot) -> bool:
    return section is Section.DEPLOYMENTS or slot is Slot.MACHINES


def _reference(group: Group, slot: Slot) -> Object:
    if slot not in group.moulds:
        return {}
    target = group.moulds[slot].identity
    kind = target.kind if stays_a_template(group.section, slot) else target.kind.removesuffix("Template")
    return {"apiGroup": target.group, "kind": kind, "name": group.object_name}


def _machine_settings(group: Group) -> Object:
    deletion = present({name: group.setting("deletion", name) for name in _TIMEOUTS})
    return {"deletion": deletion, "readinessGates": group.setting("readinessGates"), "taints": group.setting("taints")}


def control_plane(group: Group, made: Object) -> Object:
    """What the Cluster and the class say wins over the template, and over any patch."""
    machines = _machine_settings(group) | {"infrastructureRef": _reference(group, Slot.MACHINES)}
    spec = {
        "version": group.version,
        "replicas": dig(group.entry, "replicas"),
        "rollout": present({"after": dig(group.entry, "rollout", "after")}),
        "machineTemplate": {"metadata": group.metadata, "spec": present(machines)}
        if Slot.MACHINES in group.moulds
        else {},
    }
    return merged(made, {"metadata": group.metadata, "spec": present(spec)})  # type: ignore[no-any-return]


def workers(group: Group) -> Object:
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
            "selector": {"matchLabels": {CLUSTER_NAME: cluster_name, OWNED: "", name_label(group.section): group.name}},
            "rollout": group.setting("rollout"),
            "deletion": present({"order": group.setting("deletion", "order")}),
            "remediation": present({"maxInFlight": group.setting("healthCheck", "remediation", "maxInFlight")}),
        }
    return _named(group, f"{objects.CORE_GROUP}/{VERSION}", _WORKER_KINDS[group.section], present(spec), metadata)


def health_check(group: Group) -> Object:
    """The checks and the remediation of its MachineHealthCheck, or nothing if it gets none."""
    if dig(group.entry, "healthCheck", "enabled") is False:
        return {}
    return defined_health_check(group.entry) or defined_health_check(group.defaults)


def defined_health_check(entry: Object) -> Object:
    remediation = map_at(entry, "healthCheck", "remediation") | {"maxInFlight": ABSENT}
    return present({"checks": dig(entry, "healthCheck", "checks"), "remediation": present(remediation)})
