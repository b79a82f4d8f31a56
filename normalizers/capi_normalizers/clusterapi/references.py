"""The references by which one Cluster API object names another."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model import objects
from ..model.objects import Identity
from ..model.values import Json, Location, Object, map_at, text_at

_REFERENCE_FIELDS = {"ref", "templateRef", "infrastructureRef", "controlPlaneRef", "configRef", "remediationTemplate"}
_NO_REFERENCES = {"variables", "patches", "network", "networkSpec", "kubeadmConfigSpec"}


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
