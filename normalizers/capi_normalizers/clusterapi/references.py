"""The references by which one Cluster API object names another."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model import objects
from ..model.objects import Identity
from ..model.values import Json, Location, Object, text_at

_REFERENCE_FIELDS = ("ref", "templateRef", "infrastructureRef", "controlPlaneRef", "configRef", "remediationTemplate")
_NO_REFERENCES = ("variables", "patches", "network", "networkSpec", "kubeadmConfigSpec")


class Reference(NamedTuple):
    location: Location
    target: Identity
    version: str
    """The target's API version, or the empty string if the reference states none."""


def of(obj: Object) -> Iterator[Reference]:
    """Each reference of Cluster API's contracts in an object."""
    own = objects.identify(obj)
    pending: list[tuple[Location, Json]] = [(("spec",), obj.get("spec"))] if objects.is_cluster_api(own.group) else []
    while pending:
        location, value = pending.pop()
        if isinstance(value, list):
            pending += reversed([((*location, index), item) for index, item in enumerate(value)])
        elif isinstance(value, dict) and location[-1] in _REFERENCE_FIELDS and text_at(value, "name"):
            group, kind = objects.group_kind(value)
            namespace = text_at(value, "namespace") or own.namespace
            target = Identity(text_at(value, "apiGroup") or group, kind, namespace, value["name"])
            yield Reference(location, target, objects.version(value))
        elif isinstance(value, dict):
            inner = [
                ((*location, name), item)
                for name, item in value.items()
                if name not in _NO_REFERENCES and isinstance(item, dict | list)
            ]
            pending += reversed(inner)
