"""Masking secrets after the comparison, so that a report shows which ones changed and never their values."""

import re
from collections.abc import Sequence

from capi_normalizers import ABSENT, Finding, Report, Result, objects, paths
from capi_normalizers.objects import GroupKind
from capi_normalizers.values import Json, Location, dig, same

MASK = "***"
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


def _step(step: paths.Step) -> paths.Step:
    if isinstance(step, paths.Key):
        return paths.Key(tuple((name, masked(("", ""), (), value)) for name, value in step.fields))
    return paths.Member(masked(("", ""), (), step.value)) if isinstance(step, paths.Member) else step


def finding(kind: GroupKind, found: Finding) -> Finding:
    """The finding as a report may show it. The sides of a reordering become the items' names."""
    path = tuple(map(_step, found.path))
    if found.is_order:
        desired, live = ([paths.show((_step(step),)) for step in side] for side in (found.desired, found.live))
        return found._replace(path=path, desired=desired, live=live)
    above = [place.parent for place in found.spot.lineage() if place.parent][::-1]
    holders = [place.desired if dig(place.desired, "kind") == "Secret" else place.live for place in above]
    kind, location = scope(kind, found.spot.live_location, holders)
    desired = masked(kind, location, found.desired, found.live, "desired")
    live = masked(kind, location, found.live, found.desired, "live")
    return found._replace(path=path, desired=desired, live=live)


def report(whole: Report, explained_too: bool) -> Report:
    """The report with its findings masked. Explained ones that will not be shown keep only their number."""

    def shown(result: Result) -> Result:
        kind, explained = result.identity.group_kind, result.explained
        if explained_too or not explained:
            explained = tuple(finding(kind, found) for found in explained)
        else:
            explained = (explained[0]._replace(path=(), desired=ABSENT, live=ABSENT),) * len(explained)
        drift = tuple(finding(kind, found) for found in result.drift)
        return result._replace(drift=drift, explained=explained, desired=None, live=None, stored=None)

    return whole._replace(objects=tuple(map(shown, whole.objects)))
