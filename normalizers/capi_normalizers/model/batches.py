"""Long runs of independent work, which a caller may spread over its cores."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")


class Map(Protocol):
    """Gives what `in_turn` gives. A job may run in another process, so it has no side effect and its result pickles."""

    def __call__(self, job: Callable[[_T], _R], inputs: Sequence[_T]) -> list[_R]: ...


def in_turn(job: Callable[[_T], _R], inputs: Sequence[_T]) -> list[_R]:
    return list(map(job, inputs))
