"""Which values are secrets, and a value's copy without them."""

import re
from collections.abc import Sequence

from capi_normalizers import ABSENT
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Json, Location, dig, same

from .shown import MASK

_TOKEN = re.compile(r"(?<![A-Za-z0-9])[a-z0-9]{6}\.[a-z0-9]{16}(?![A-Za-z0-9])")
_SECRET_SECTIONS = ("data", "stringData")
_CREDENTIAL_FIELDS = ("token", "tlsBootstrapToken", "passwd", "certificateKey", "protectedSettings")


def masked(
    kind: GroupKind, location: Location, value: Json, other: Json = ABSENT, side: str = "", mask: str = MASK
) -> Json:
    """A copy of the value at a location of an object, without secrets. One that differs from `other` says its side."""
    if value is ABSENT or value is None:
        return value
    is_secret = _is_secret(kind, location, value)
    if isinstance(value, dict):
        if dig(value, "kind") == "Secret" and not is_secret:
            kind, location = objects.SECRET, ()
        return {k: masked(kind, (*location, k), v, dig(other, k), side, mask) for k, v in value.items()}
    if isinstance(value, list):
        return [masked(kind, (*location, i), v, dig(other, i), side, mask) for i, v in enumerate(value)]
    if is_secret:
        return mask if other is ABSENT or same(value, other) else f"{mask} ({side})"
    if not isinstance(value, str):
        return value
    known = set(_TOKEN.findall(other)) if isinstance(other, str) else None
    return _TOKEN.sub(lambda token: mask if known is None or token[0] in known else f"{mask} ({side})", value)


def _is_secret(kind: GroupKind, location: Location, value: Json) -> bool:
    if kind == objects.SECRET and location:
        # Tools keep copies of the applied manifest in annotations, under names of their own.
        is_copy = location[:2] == ("metadata", "annotations") and bool(
            re.search(r"\b(data|stringData)\W*:", str(value))
        )
        return location[0] in _SECRET_SECTIONS or (is_copy and isinstance(value, str))
    return objects.is_cluster_api(kind[0]) and any(step in _CREDENTIAL_FIELDS for step in location)


def scope(kind: GroupKind, location: Location, holders: Sequence[Json]) -> tuple[GroupKind, Location]:
    """A Secret may lie inside another object. `holders` are the containers on the way to the location."""
    for depth, holder in enumerate(holders):
        if depth and dig(holder, "kind") == "Secret":
            return objects.SECRET, location[depth:]
    return kind, location
