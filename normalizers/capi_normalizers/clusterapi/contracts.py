"""Which of Cluster API's contracts a provider's kind meets, by its group and name or by who refers to it."""

from enum import StrEnum

from ..model import objects
from ..model.objects import CLUSTER, CORE_GROUP, MACHINE_DEPLOYMENT, MACHINE_POOL, Context, GroupKind
from . import references


class Contract(StrEnum):
    CLUSTER = "cluster"
    CONTROL_PLANE = "control-plane"
    MACHINE = "machine"
    MACHINE_POOL = "machine-pool"
    BOOTSTRAP = "bootstrap"
    MACHINE_TEMPLATE = "machine-template"
    BOOTSTRAP_TEMPLATE = "bootstrap-template"
    CLASS_TEMPLATE = "class-template"
    """Only a ClusterClass makes anything of it."""
    REMEDIATION_TEMPLATE = "remediation-template"


_BY_NAME = (
    ("controlplane", "ControlPlane", Contract.CONTROL_PLANE),
    ("infrastructure", "ControlPlane", Contract.CONTROL_PLANE),
    ("infrastructure", "Cluster", Contract.CLUSTER),
    ("infrastructure", "Machine", Contract.MACHINE),
    ("infrastructure", "MachinePool", Contract.MACHINE_POOL),
    ("infrastructure", "MachineTemplate", Contract.MACHINE_TEMPLATE),
    ("controlplane", "ControlPlaneTemplate", Contract.CLASS_TEMPLATE),
    ("infrastructure", "ControlPlaneTemplate", Contract.CLASS_TEMPLATE),
    ("infrastructure", "ClusterTemplate", Contract.CLASS_TEMPLATE),
    ("infrastructure", "MachinePoolTemplate", Contract.CLASS_TEMPLATE),
    ("infrastructure", "RemediationTemplate", Contract.REMEDIATION_TEMPLATE),
    ("bootstrap", "Config", Contract.BOOTSTRAP),
    ("bootstrap", "ConfigTemplate", Contract.BOOTSTRAP_TEMPLATE),
)
_BY_REFERENCE = {
    CLUSTER: {"infrastructureRef": Contract.CLUSTER, "controlPlaneRef": Contract.CONTROL_PLANE},
    MACHINE_DEPLOYMENT: {"infrastructureRef": Contract.MACHINE_TEMPLATE, "configRef": Contract.BOOTSTRAP_TEMPLATE},
    MACHINE_POOL: {"infrastructureRef": Contract.MACHINE_POOL, "configRef": Contract.BOOTSTRAP},
    objects.MACHINE: {"infrastructureRef": Contract.MACHINE, "configRef": Contract.BOOTSTRAP},
}


def _referred(context: Context) -> dict[GroupKind, set[Contract]]:
    found: dict[GroupKind, set[Contract]] = {}
    for kind, by_field in _BY_REFERENCE.items():
        for location, target, _ in (one for obj in context.all(kind).values() for one in references.of(obj)):
            if contract := by_field.get(str(location[-1])):
                found.setdefault(target.group_kind, set()).add(contract)
    return found


def met_by(kind: GroupKind, context: Context) -> set[Contract]:
    group, name = kind
    if "." not in group or group == objects.CORE_GROUP or group.endswith(".k8s.io"):
        return set()
    named = {one for prefix, ending, one in _BY_NAME if group == f"{prefix}.{CORE_GROUP}" and name.endswith(ending)}
    return named or context.index(_referred).get(kind, set())
