"""Values by path, for asking which lie on the way to a path or beneath it without looking at them all."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from .paths import Path, Step

_Value = TypeVar("_Value", bound=Hashable)


def in_any_item(path: Path) -> Path:
    """`paths.overlap` takes an index for any item, so one stands for all."""
    return tuple(0 if isinstance(step, int) else step for step in path)


class PathIndex(Generic[_Value]):
    def __init__(self) -> None:
        self._values: dict[_Value, None] = {}
        self._beneath: dict[type, dict[Step, PathIndex[_Value]]] = {}

    def add(self, path: Path, value: _Value) -> None:
        index = self
        for step in in_any_item(path):
            by_step = index._beneath.setdefault(type(step), {})
            index = by_step.get(step) or by_step.setdefault(step, PathIndex())
        index._values[value] = None

    def overlapping(self, path: Path) -> Iterator[_Value]:
        """The values whose paths overlap this one, in the sense of `paths.overlap`."""
        yield from self._values
        for kind, by_step in self._beneath.items():
            if path and kind is type(path[0]) and kind is not int:
                if path[0] in by_step:
                    yield from by_step[path[0]].overlapping(path[1:])
            else:
                for index in by_step.values():
                    yield from index.overlapping(path[1:])
