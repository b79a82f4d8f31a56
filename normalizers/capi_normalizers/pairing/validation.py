"""Refusing objects that cannot be paired, for callers that did not get them from a checked file."""

from collections.abc import Sequence

from ..model import objects
from ..model.errors import ManifestError
from ..model.objects import Identity
from ..model.values import Object, same, text_at


def check_types(given: Sequence[Object], side: str) -> None:
    for number, obj in enumerate(given, 1):
        for field in ("apiVersion", "kind"):
            if not text_at(obj, field):
                raise ManifestError(f"{side} object {number} is no Kubernetes object: it has no {field}")


def check_names(given: Sequence[Object], side: str) -> None:
    for number, obj in enumerate(given, 1):
        if not text_at(obj, "metadata", "name") and not text_at(obj, "metadata", "generateName"):
            raise ManifestError(f"{side} object {number} is no Kubernetes object: it has no metadata.name")


def check_live(live: Sequence[Object]) -> None:
    """Copies may overlap, as long as they agree."""
    check_types(live, "live")
    seen: dict[Identity, Object] = {}
    for obj in live:
        first = seen.setdefault(objects.identify(obj), obj)
        if first is not obj and not same(first, obj):
            raise ManifestError(f"{objects.identify(obj)} stands twice in the live input, and the two differ")
