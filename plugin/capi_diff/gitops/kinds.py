"""Every kind of host."""

from collections.abc import Iterable

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

from .argocd.application import Application
from .argocd.application_set import ApplicationSet
from .flux.helm_release import HelmRelease
from .flux.instance import FluxInstance
from .flux.kustomization import Kustomization
from .flux.resource_set import ResourceSet
from .host import Host

HOSTS: tuple[type[Host], ...] = (HelmRelease, Kustomization, ResourceSet, ApplicationSet, Application, FluxInstance)
"""Where a live object has the marks of several, the first of them applied it."""
BY_KIND = {host.kind: host for host in HOSTS}


def hosts_among(found: Iterable[Object], parent: Host) -> list[Host]:
    return [kind(obj, parent) for obj in found if (kind := BY_KIND.get(objects.group_kind(obj)))]


def mark_on(live: Object) -> tuple[type[Host], str] | None:
    """The kind of host that applied a live object, and the mark that it left."""
    return next(((kind, mark) for kind in HOSTS if (mark := kind.mark_on(live))), None)


def without_marks(obj: Object) -> Object:
    """An object without the labels that name its host."""
    prefixes = tuple(host.label_prefix for host in HOSTS if host.label_prefix)
    labels = {key: value for key, value in objects.labels(obj).items() if not key.startswith(prefixes)}
    return obj | {"metadata": obj["metadata"] | {"labels": labels}}
