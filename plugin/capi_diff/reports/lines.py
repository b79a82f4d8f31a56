"""A report for people is a tree of lines, which the text and the Markdown format each spell in their own way."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from ..system.console import Style

_NAMES_SHOWN = 3


class Name(str):
    """A name or a value. Markdown puts code marks around it."""

    __slots__ = ()


class Strong(str):
    """A word of ours that Markdown sets in bold."""

    __slots__ = ()


class Mark(Enum):
    """Each value is the mark's spelling in a terminal."""

    CHANGED = "~ "
    ADDED = "+ "
    REMOVED = "- "
    EXPLAINED = "= "
    BECOMES = " -> "


Words = tuple[str | Mark, ...]


class Line(NamedTuple):
    words: Words
    style: Style = ""
    beneath: Sequence["Line"] = ()
    notes: Sequence["Line"] = ()
    """What else there is to say of this very line."""
    diff: Sequence[str] = ()
    """For values that are too long for the line."""


def plain(words: Words) -> str:
    return "".join(word.value if isinstance(word, Mark) else word for word in words)


def listed(items: Iterable[Words], shown: int = _NAMES_SHOWN) -> Words:
    """With commas between the first few, and a count of the rest."""
    every, words = list(items), list[str | Mark]()
    for item in every[:shown]:
        words += (", ", *item) if words else item
    return (*words, f" and {len(every) - shown:,} more") if every[shown:] else tuple(words)


def names(texts: Iterable[object], shown: int = _NAMES_SHOWN) -> Words:
    return listed(((Name(text),) for text in texts), shown)
