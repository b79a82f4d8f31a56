"""Names, labels and annotations, as in apimachinery pkg/api/validation/objectmeta.go."""

from collections.abc import Iterator

from ..model import objects
from ..model.values import Json, Location, Object, dig, map_at, text_at
from ..schemas import registry
from . import formats
from .misfits import Misfit, is_placeholder


def of_object(new: Object, old: Object | None) -> Iterator[Misfit]:
    """Kubernetes' own kinds each have their own rule for names."""
    name, kind = text_at(new, "metadata", "name"), objects.group_kind(new)
    if not old and objects.is_cluster_api(kind[0]) and registry.is_custom(kind) and not is_placeholder(name):
        if name and not formats.is_dns_subdomain(name):
            yield Misfit(("metadata", "name"), "may hold only lower-case letters, digits, `-` and `.`")
        elif kind in (objects.CLUSTER, objects.MACHINE_DEPLOYMENT, objects.MACHINE_POOL) and len(name) > 63:
            yield Misfit(("metadata", "name"), "is longer than 63 characters")
    yield from of_labels(new.get("metadata"), dig(old, "metadata"), ("metadata",))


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
