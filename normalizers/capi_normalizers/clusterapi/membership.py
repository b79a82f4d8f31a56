"""Which workload cluster each object belongs to."""

from collections.abc import Iterable

from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, CORE_GROUP, Identity
from ..model.values import Object, list_at, text_at
from . import references

_SHARED = ""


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


def clusters(known: Iterable[tuple[Identity, Object]]) -> dict[Identity, str]:
    """`namespace/name` of each object's cluster: by its own marks, else by the one cluster that refers to it."""
    found: dict[Identity, str] = {}
    links: list[tuple[Identity, Identity]] = []
    for identity, obj in known:
        if identity not in found and (name := _stated(identity, obj)):
            found[identity] = f"{identity.namespace}/{name}".removeprefix("/")
        if identity.group == CORE_GROUP or identity.group.startswith("controlplane."):
            targets = (reference.target for reference in references.of(obj))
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
