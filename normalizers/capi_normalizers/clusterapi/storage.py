"""At which API version a cluster stores an object. Reading it at another loses what that version lacks."""

from ..model import objects
from ..model.objects import CRD, Context, GroupKind
from ..model.values import Object, dig, list_at, text_at


def _storage_versions(context: Context) -> dict[GroupKind, str]:
    return {
        (text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")): text_at(version, "name")
        for crd in context.live.all(CRD).values()
        for version in list_at(crd, "spec", "versions")
        if dig(version, "storage") is True
    }


def is_stored_at(version: str, live: Object, context: Context) -> bool:
    """By the copy that a conversion leaves in an annotation, or else by the cluster's CRD."""
    kind = objects.group_kind(live)
    copy = text_at(objects.annotations(live), objects.CONVERSION_DATA).replace(" ", "")
    return f'"apiVersion":"{kind[0]}/{version}"' in copy or context.index(_storage_versions).get(kind) == version
