"""The walk: where two objects differ. It judges nothing and changes nothing."""

from collections.abc import Iterator

from . import conditions, lists
from .spots import Pairing, Spot, remembered
from .values import ABSENT, same


@remembered
def _pairing(spot: Spot) -> Pairing:
    desired, live = (side if isinstance(side, list) else [] for side in (spot.desired, spot.live))
    return lists.pair(desired, live, spot.schema, conditions.applying(spot, "keyed"))


def pairing(spot: Spot) -> Pairing:
    """How the items of the lists at a spot pair up."""
    return _pairing(spot)  # type: ignore[no-any-return]


def children(spot: Spot, equal_too: bool = False) -> Iterator[Spot]:
    """The fields, by name, or the items that lie directly inside a spot."""
    desired, live = spot.desired, spot.live
    container = live if desired is ABSENT else desired
    if type(container) is dict:
        desired, live = desired if type(desired) is dict else {}, live if type(live) is dict else {}
        for name in sorted(desired.keys() | live.keys()):
            ours, theirs = desired.get(name, ABSENT), live.get(name, ABSENT)
            if equal_too or ours != theirs or not (type(ours) is str or same(ours, theirs)):
                child = spot.field(name)
                if child.desired is not ABSENT or child.live is not ABSENT:
                    yield child
    elif type(container) is list:
        paired = pairing(spot)
        for (d, i), step in zip(paired.pairs, paired.steps, strict=True):
            if equal_too or d < 0 or i < 0 or not same(desired[d], live[i]):
                yield spot.item(step, (d, i))


def differences(spot: Spot) -> list[Spot]:
    """The topmost spots at which the sides differ. A spot with a list on both sides stands for their order."""
    kind = type(spot.desired)
    if kind is not type(spot.live) or (kind is not dict and kind is not list):
        return [spot]
    found = [spot] if kind is list and pairing(spot).reordered else []
    for child in children(spot):
        if child.desired is ABSENT:
            found.append(child)
        else:
            found += differences(child)
    return found
