"""A short cut for the YAML that kubectl and kustomize print: a field or an item on each line, nested by indentation.

A fleet repeats its lines, so each distinct one is read once, where libyaml's bindings would make three Python objects
for every key and value. Only a word or a plain phrase is read here, and libyaml reads any other value. This never
reports a fault: it declines a document that it is not sure of, and `events` then reads that whole.
"""

import re
from functools import lru_cache
from typing import Any

from ..model.values import MAX_DEPTH, Json, Object
from . import Document, Problem, scalars

_WORD = r'(?:\.?[\w/]|\.(?=:))[!-~]{0,200}|"[^"\\]{0,200}"'
_PHRASE = r"-[0-9]{1,18}|\w[\w ().,/=-]{0,31}(?<! )"  # A longer one may be the first line of a folded text.
_ROW = re.compile(rf"( *)(- )?(?:({_WORD}):(?: |$))?(?:({_WORD}|{_PHRASE})(?<!:)|(.*))", re.ASCII)
"""The indentation, a dash, a key, and either a simple value or whatever else is left."""
_MAX_DEPTH = MAX_DEPTH // 2
"""One half is for the nesting here, and the other for a value that libyaml reads."""

_Step = tuple[int, str | None, Json]
"""A level, a key or None for an item, and a value. The level is twice the column, and for an item one more."""
_NESTED = object()
"""Stands for the value that the deeper rows make, which is null if there are none."""
_FOR_LIBYAML = object()
_NO_WORD = {"": _NESTED, "{}": dict, "[]": list}


class _Unsure(Exception):
    pass


def document(text: str, line: int) -> Document | None:
    """What `events` would make of a text that starts at `line`, or None."""
    if text.startswith(("{", "[")):
        return None
    rows = text.removesuffix("\n").split("\n")
    try:
        value, item_rows = _build(rows)
    except (_Unsure, Problem, ValueError):
        return None
    if not value or (value.get("items") and not item_rows):
        return None
    first_row = 0
    while not _steps(rows[first_row]):
        first_row += 1
    return Document(value, line + first_row, 0, 0, item_lines=tuple([line + number for number in item_rows]))


@lru_cache(maxsize=2**16)
def _steps(row: str) -> tuple[_Step, ...]:
    """A comment or a blank row has no step, and an item's first field has two."""
    parts = _ROW.fullmatch(row)
    if not parts or not row.isprintable():  # YAML has other line breaks, and rules of its own for tabs.
        raise _Unsure
    indentation, dash, key, word, rest = parts.groups()
    level, value = 2 * len(indentation), _resolved(word) if word else _NO_WORD.get(rest, _FOR_LIBYAML)
    if key and isinstance(name := _resolved(key), str):
        return ((level + 1, None, _NESTED), (level + 4, name, value)) if dash else ((level, name, value),)
    if dash:
        return ((level + 1, None, _FOR_LIBYAML if key else value),)
    if key or word or rest[:1] not in ("", "#"):
        raise _Unsure
    return ()


@lru_cache(maxsize=2**12)
def _resolved(word: str) -> Json:
    return word[1:-1] if word[0] == '"' else scalars.resolve(word)


def _build(rows: list[str]) -> tuple[Object, list[int]]:
    """The mapping, and for a List the row of each item."""
    # This loop sets the speed of the whole program, which is why it is flat and keeps its state in locals.
    root: Object = {}
    item_rows: list[int] = []
    outer: list[tuple[int, Any]] = []
    container: Any = root
    container_level = first_unread = 0
    open_place: str | int | None = None
    for number, row in enumerate(rows):
        if number < first_unread:
            continue
        for level, key, value in _steps(row):
            if level > container_level:
                if open_place is None or len(outer) == _MAX_DEPTH:
                    raise _Unsure
                outer.append((container_level, container))
                container[open_place] = [] if key is None else {}
                container_level, container = level, container[open_place]
            while level != container_level:
                if level > container_level:
                    raise _Unsure
                container_level, container = outer.pop()

            open_place = None
            if type(value) is str:
                pass
            elif value is _NESTED:
                open_place, value = -1 if key is None else key, None
            elif value is dict or value is list:
                value = value()
            elif value is _FOR_LIBYAML:
                value, first_unread = _by_libyaml(rows, number, level // 2)

            if key is None:
                container.append(value)
                if container is root.get("items"):
                    item_rows.append(number)
            elif key in container:
                raise _Unsure
            else:
                container[key] = value
    return root, item_rows


def _by_libyaml(rows: list[str], start: int, column: int) -> tuple[Json, int]:
    """The value of the field or item at a column, which the deeper and blank rows belong to; and the row after them."""
    end, deeper = start + 1, " " * (column + 1)
    while end < len(rows) and (rows[end].startswith(deeper) or not rows[end].strip()):
        end += 1
    own = [" " * column + rows[start][column:], *rows[start + 1 : end]]
    if not all(map(str.isprintable, own)):
        raise _Unsure
    # Aliases count against a limit for the whole stream, so they are left to the builder that keeps that count.
    from . import events

    alone = events.Builder(_MAX_DEPTH, max_alias_nodes=0).document("\n".join(own) + "\n", 0)
    if alone.duplicates:
        raise _Unsure
    (value,) = alone.value.values() if isinstance(alone.value, dict) else alone.value
    return value, end
