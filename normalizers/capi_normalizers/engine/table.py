"""Ordered tables: named rows, of which the first that holds decides."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

_Subject = TypeVar("_Subject")
_Outcome = TypeVar("_Outcome")


class Row(NamedTuple, Generic[_Subject, _Outcome]):
    """`name` is also the row's line in docs/drift.md, and the name of its case in tests/cases."""

    name: str
    holds: Callable[[_Subject], object]
    outcome: _Outcome


def always(subject: object) -> bool:
    return True


class Table(Generic[_Subject, _Outcome]):
    def __init__(self, title: str, *rows: Row[_Subject, _Outcome]) -> None:
        self.title = title
        self.rows = rows
        self._tests = [(row.holds, row) for row in rows]

    def first(self, subject: _Subject) -> tuple[Row[_Subject, _Outcome], Any]:
        """The first row that holds, and what its test found."""
        for holds, row in self._tests:
            if found := holds(subject):
                return row, found
        raise AssertionError(f"the last row of {self.title!r} must always hold")
