"""A text in the forms that indenting, quoting, escaping and letter case leave the same."""

import itertools
import re
from array import array
from collections.abc import Iterator
from functools import cached_property

from . import Span

_MOST_ESCAPINGS = 3
_DROPPED = " \a\b\t\n\v\f\r\x1b\"'`\\+$%_-"
_ENTITIES = {"amp;": "&", "lt;": "<", "gt;": ">", "quot;": '"', "apos;": "'"}
_ESCAPE = (
    r"\\++(?:U000[0-9a-fA-F]{5}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[abtnvfre])?"
    r"|(?i:%[C-F][0-9A-F](?:%[89AB][0-9A-F])++|%[0-7][0-9A-F])"
    r"|&(?:#[0-9]{2,5}|#[xX][0-9a-fA-F]{2,4}|amp|lt|gt|quot|apos);"
)


class _Folding(dict[int, str]):
    """For str.translate. A character stays one, as when Go changes its case."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code).upper().casefold()[0]
        return self[code]


_FOLDING = _Folding({ord(char): "" for char in _DROPPED})


class Spelling:
    """`text` is that of `escaped` with one layer of escapes less. Places are worked out only if one is asked for."""

    def __init__(self, text: str, escaped: "Spelling | None" = None) -> None:
        self.text, self._escaped = text, escaped
        self.bare = text.translate(_FOLDING)
        """In lower case, and without blanks, quotes and the signs that are doubled or put between words."""

    def origin(self, start: int, end: int) -> Span:
        """Where a part of `bare` stands in the text as it was written."""
        return self._written_at(self._kept[start]), self._written_at(self._kept[end - 1] + 1)

    def _written_at(self, position: int) -> int:
        return self._escaped._written_at(self._escaped._starts[position]) if self._escaped else position

    @cached_property
    def _kept(self) -> "array[int]":
        return array("I", itertools.compress(itertools.count(), map(_FOLDING.__getitem__, map(ord, self.text))))

    @cached_property
    def _starts(self) -> "array[int]":
        """Of each escape and each other character, and of the end."""
        starts, position = array("I"), 0
        for escape in re.finditer(_ESCAPE, self.text):
            starts.extend(range(position, escape.start() + 1))
            position = escape.end()
        starts.extend(range(position, len(self.text) + 1))
        return starts


def of(text: str) -> Iterator[Spelling]:
    """What looks like an escape may be a secret's own characters, so each layer counts."""
    yield (spelling := Spelling(text))
    for _ in range(_MOST_ESCAPINGS):
        if (text := re.sub(_ESCAPE, _unescaped, text)) == spelling.text:
            return
        yield (spelling := Spelling(text, spelling))


def _unescaped(found: re.Match[str]) -> str:
    """One character, which is a blank if it does not matter."""
    escape = found[0]
    if escape.startswith("%"):
        return bytes.fromhex(escape.replace("%", "")).decode(errors="replace")[0]
    if escape.lower().startswith("&#x"):
        return chr(int(escape[3:-1], 16))
    if escape.startswith("&"):
        return _ENTITIES.get(escape[1:]) or chr(int(escape[2:-1]))
    digits = escape.lstrip("\\")[1:]
    return chr(int(digits, 16)) if digits else " "
