"""A pack's `external_patches`: which variables of a runtime extension reach which groups."""

from typing import NamedTuple

from ..model.values import Location, Object, dig, list_at
from .rule import EffectName


class Reach(NamedTuple):
    variables: tuple[Location, ...]
    control_plane: bool
    infrastructure: bool
    worker_classes: tuple[str, ...]
    effect: EffectName
    """What a change to one of the variables does to each group that it reaches."""
    reason: str


def parse(entry: Object) -> Reach:
    return Reach(
        tuple(tuple(name.split(".")) for name in entry["variables"]),
        dig(entry, "reaches", "control_plane") is True,
        dig(entry, "reaches", "infrastructure") is True,
        tuple(list_at(entry, "reaches", "worker_classes")),
        EffectName(entry.get("effect", EffectName.UNKNOWN)),
        entry["reason"],
    )
