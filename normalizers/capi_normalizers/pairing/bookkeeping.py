"""What of an object is compared: not its identity, its status or the server's bookkeeping."""

import binascii

from ..model import objects
from ..model.values import Json, Object, map_at

_BOOKKEEPING = frozenset(
    ("creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generateName", "generation")
) | {"managedFields", "name", "namespace", "resourceVersion", "selfLink", "uid"}


def comparable(obj: Object) -> Object:
    """An object without its identity, status and bookkeeping, and a Secret as the server stores it."""
    body = {key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "status")}
    metadata = body["metadata"] = {k: v for k, v in map_at(obj, "metadata").items() if k not in _BOOKKEEPING}
    if objects.LAST_APPLIED in map_at(metadata, "annotations"):
        metadata["annotations"] = {k: v for k, v in metadata["annotations"].items() if k != objects.LAST_APPLIED}
        if not metadata["annotations"]:
            del metadata["annotations"]
    if is_encrypted(obj):
        del body["sops"]
    if isinstance(body.get("stringData"), dict) and objects.group_kind(obj) == objects.SECRET:
        encoded = {key: _encode(value) for key, value in body.pop("stringData").items()}
        body["data"] = map_at(body, "data") | encoded
    return body


def is_encrypted(obj: Object) -> bool:
    return "mac" in map_at(obj, "sops")


def _encode(value: Json) -> Json:
    if not isinstance(value, str) or value.startswith(
        (objects.ENCRYPTED, objects.WITHHELD, *objects.SOPS_PLACEHOLDERS)
    ):
        return value
    return binascii.b2a_base64(value.encode(errors="replace"), newline=False).decode()
