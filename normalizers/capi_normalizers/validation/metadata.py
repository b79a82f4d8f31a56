"""Names, labels and annotations, as in apimachinery pkg/api/validation/objectmeta.go."""

from collections.abc import Iterator

from ..model import objects
from ..model.objects import GroupKind
from ..model.values import Json, Location, Object, dig, map_at, text_at
from ..schemas import registry
from . import formats
from .misfits import Misfit, is_placeholder

_NAME = ("metadata", "name")
_NAMED_BY_A_DNS_LABEL = (("", "Namespace"), ("", "Service"), ("apps", "StatefulSet"))
_NAMED_IN_LABELS = (objects.CLUSTER, objects.MACHINE_DEPLOYMENT, objects.MACHINE_POOL)
_WITH_FREER_NAMES = {
    "": ("Event",),
    "apiregistration.k8s.io": ("APIService",),
    "certificates.k8s.io": ("CertificateSigningRequest",),
    "networking.k8s.io": ("IPAddress",),
    "policy": ("PodDisruptionBudget",),
    "rbac.authorization.k8s.io": ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"),
    "storage.k8s.io": ("CSIDriver",),
}


def of_object(new: Object, old: Object | None) -> Iterator[Misfit]:
    if not old:
        yield from _of_name(text_at(new, "metadata", "name"), objects.group_kind(new))
    yield from of_labels(new.get("metadata"), dig(old, "metadata"), ("metadata",))


def _of_name(name: str, kind: GroupKind) -> Iterator[Misfit]:
    """A kind of which nothing is known may come from an aggregated API server, which has rules of its own."""
    is_known = objects.is_cluster_api(kind[0]) or bool(registry.bundled_facts(kind))
    if not name or is_placeholder(name) or not is_known or kind[1] in _WITH_FREER_NAMES.get(kind[0], ()):
        return
    if kind in _NAMED_BY_A_DNS_LABEL and not formats.is_dns_label(name):
        yield Misfit(_NAME, "may hold only 63 lower-case letters, digits and `-`")
    elif not formats.is_dns_subdomain(name):
        yield Misfit(_NAME, "may hold only 253 lower-case letters, digits, `-` and `.`")
    elif kind in _NAMED_IN_LABELS and len(name) > 63:
        yield Misfit(_NAME, "is longer than 63 characters")


def of_labels(metadata: Json, before: Json, location: Location) -> Iterator[Misfit]:
    for part in ("labels", "annotations"):
        for key, value in map_at(metadata, part).items():
            if value == dig(before, part, key) or is_placeholder(key):
                continue
            place = (*location, part, key)
            if not formats.is_qualified_name(key if part == "labels" else key.lower()):
                yield Misfit(place, "has a key that Kubernetes does not allow")
            elif part == "labels" and not _may_be_a_label(value):
                yield Misfit(place, "may hold only 63 letters, digits, `-`, `_` and `.`, with no sign at an end")


def _may_be_a_label(value: Json) -> bool:
    """The schema refuses what is no string."""
    return not isinstance(value, str) or is_placeholder(value) or formats.is_label_value(value)
