"""YAML text, as kubectl reads it."""

from typing import NamedTuple

from ..model.values import MAX_DEPTH, Json

TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels"


class Document(NamedTuple):
    """One document of a stream. `text[start:end]` is its source."""

    value: Json
    line: int
    start: int
    end: int
    is_json: bool = False
    item_lines: tuple[int, ...] = ()
    """For a List, the line of each item."""
    duplicates: tuple[tuple[int, str], ...] = ()
    """Line and name of each key that overrode an earlier one."""
    dropped_tail: bool = False
    """Whether text after a `...` line was ignored."""
    aliased: int = 0
    """About how many characters its aliases add when they are written out."""


class Problem(Exception):
    """`cause` never quotes the text, which may be a Secret."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause
