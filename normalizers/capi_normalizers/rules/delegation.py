"""The terms on which another actor, such as an autoscaler, owns a count."""

from typing import NamedTuple

from ..model.values import ABSENT, Json

Bounds = tuple[int, int]


class Delegation(NamedTuple):
    bounds: Bounds | None = None
    bounds_after_sync: Bounds | None = None
    annotations: tuple[str, ...] = ()
    """The annotations that it rests on."""
    unless: str | None = None
    """The value of those annotations that ends it."""

    def covers(self, desired: Json, live: Json) -> bool:
        """A sync sets Git's count, so that must lie within bounds too."""
        return _within(self.bounds, live) and (desired is ABSENT or _within(self.bounds_after_sync, desired))


def _within(bounds: Bounds | None, count: Json) -> bool:
    return bounds is None or (type(count) is int and bounds[0] <= count <= bounds[1])
