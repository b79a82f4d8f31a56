"""The references by which one Cluster API object names another, and the cluster to which they lead."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, CORE_GROUP, Identity
from ..model.values import Json, Location, Object, list_at, map_at, text_at

_REFERENCE_FIELDS = {
    "infrastructureTemplate",
    "ref",
    "templateRef",
    "infrastructureRef",
    "controlPlaneRef",
    "configRef",
    "remediationTemplate",
}
_NO_REFERENCES = {"variables", "patches", "network", "networkSpec", "kubeadmConfigSpec"}
_SHARED = ""


class Reference(NamedTuple):
    location: Location
    target: Identity
    version: str
    """The target's API version, or the empty string if the reference states none."""


def of(obj: Object) -> list[Reference]:
    """Each reference of Cluster API's contracts in an object."""
    if not objects.is_cluster_api(objects.group_kind(obj)[0]):
        return []
    own_namespace = text_at(obj, "metadata", "namespace")
    return [_reference(location, value, own_namespace) for location, value in _within(map_at(obj, "spec"), ("spec",))]


def _within(holder: Object | list[Json], location: Location) -> Iterator[tuple[Location, Json]]:
    entries: Iterable[tuple[str | int, Json]] = holder.items() if isinstance(holder, dict) else enumerate(holder)
    for step, value in entries:
        if (type(value) is not dict and type(value) is not list) or step in _NO_REFERENCES:
            continue
        if step in _REFERENCE_FIELDS and text_at(value, "name"):
            yield (*location, step), value
        else:
            yield from _within(value, (*location, step))


def _reference(location: Location, value: Object, own_namespace: str) -> Reference:
    group, kind = objects.group_kind(value)
    namespace = text_at(value, "namespace") or own_namespace
    target = Identity(text_at(value, "apiGroup") or group, kind, namespace, value["name"])
    return Reference(location, target, objects.version(value))


def _stated(identity: Identity, obj: Object) -> str:
    if identity.group_kind == CLUSTER:
        return identity.name
    if name := text_at(objects.labels(obj), f"{CORE_GROUP}/cluster-name"):
        return name
    if identity.group == CORE_GROUP and (name := text_at(obj, "spec", "clusterName")):
        return name
    owners = list_at(obj, "metadata", "ownerReferences")
    names = {text_at(owner, "name") for owner in owners if objects.group_kind(owner) == CLUSTER}
    return names.pop() if len(names) == 1 else ""


def cluster_of_each(known: Iterable[tuple[Identity, Object]]) -> dict[Identity, str]:
    """`namespace/name` of each object's cluster: by its own marks, else by the one cluster that refers to it."""
    found: dict[Identity, str] = {}
    links: list[tuple[Identity, Identity]] = []
    for identity, obj in known:
        if identity not in found and (name := _stated(identity, obj)):
            found[identity] = f"{identity.namespace}/{name}".removeprefix("/")
        if identity.group == CORE_GROUP or identity.group.startswith("controlplane."):
            targets = (reference.target for reference in of(obj))
            links += [
                (identity, target._replace(namespace=target.namespace or identity.namespace)) for target in targets
            ]
    for _ in range(2):  # A Cluster refers to its control plane, and that to a machine template.
        inherited: dict[Identity, str] = {}
        for source, target in links:
            if source in found or source.group_kind == CLUSTER_CLASS:
                name = found.get(source, _SHARED)
                inherited[target] = name if inherited.get(target, name) == name else _SHARED
        found = {target: name for target, name in inherited.items() if name} | found
    return found
