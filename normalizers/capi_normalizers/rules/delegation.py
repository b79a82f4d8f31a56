"""The terms on which another actor, such as an autoscaler, owns a count."""

from typing import NamedTuple

from ..model.values import Json


class Delegation(NamedTuple):
    bounds: tuple[int, int] | None = None
    annotations: tuple[str, ...] = ()
    """The annotations that it rests on."""
    unless: str | None = None
    """The value of those annotations that ends it."""

    def allows(self, count: Json) -> bool:
        return self.bounds is None or (type(count) is int and self.bounds[0] <= count <= self.bounds[1])
