"""How a YAML document is written: each field and item with its text, its column and the comments that belong to it."""

import bisect
import re
from dataclasses import dataclass, field

from ..model.values import ABSENT, Json, Location
from . import editor
from .editor import Span

MERGE = "<<"
_UP_TO_A_DASH = re.compile(r"(?:\s+|#.*|[&!]\S+)*")


@dataclass(eq=False)
class Written:
    """A field or a list item. `start` is where its key or its dash stands, and `label_end` where that ends."""

    span: Span
    value: Json
    start: int
    label_end: int
    column: int
    is_item: bool
    in_flow: bool
    above: list[str] = field(default_factory=list)
    """The comments and blank lines before it."""
    within: list[str] = field(default_factory=list)
    """The comments inside its value, where that is in flow style."""
    beside: str = ""
    """The comment that ends its line, with the spaces before it."""

    @property
    def is_block(self) -> bool:
        return bool(self.span.children) and not self.span.flow

    def comments(self) -> list[str]:
        return [line.strip() for line in (*self.above, *self.within, self.beside) if line.strip()]


class Layout:
    """`text` has \\n for line breaks and ends with one. Raises yaml.YAMLError."""

    def __init__(self, text: str, value: Json) -> None:
        self.text, self.root = text, editor.parse(text, is_json=False)
        self.places: dict[Location, Written] = {}
        """In the order of the text. What an alias or a merge brings in has none."""
        self._anchors: dict[str, Span] = {self.root.anchor: self.root}
        self._targets: dict[int, Span] = {}
        self._comments = editor.located_comments(text)
        self._position = -1
        self.header = ""
        """All before the first field or item."""
        self._read(self.root, value, ())
        self.footer = text[self._position :] if self._position >= 0 else ""

    def _read(self, holder: Span, value: Json, location: Location) -> None:
        previous_end = holder.start
        for step, span in holder.children.items():
            start, label_end = span.entry, span.key_end
            if isinstance(step, int):
                dash = _UP_TO_A_DASH.match(self.text, previous_end)
                start = dash.end() if dash and not holder.flow else span.start
                label_end = start + 1
            inner = _part(value, step)
            column = start - editor.line_start(self.text, start)
            place = Written(span, inner, start, label_end, column, isinstance(step, int), holder.flow)
            self.places[(*location, step)] = place
            if not holder.flow:
                self._attach_comments(place)
            self._anchors[span.anchor] = span
            if span.alias:
                self._targets[id(span)] = self._anchors[span.alias]
            self._read(span, inner, (*location, step))
            previous_end = span.end

    def _attach_comments(self, place: Written) -> None:
        line_start = place.start - place.column
        if self._position < 0:
            self.header = self.text[:line_start]
        elif self._position <= line_start:
            gap = self.text[self._position : line_start].split("\n")[:-1]
            place.above = [line for line in gap if line.strip()[:1] in ("", "#")]
        end = editor.line_end(self.text, max(place.span.end, place.label_end))
        if place.is_block:
            step, first = next(iter(place.span.children.items()))
            inner_start = first.start if isinstance(step, int) else first.entry
            end = min(editor.line_end(self.text, place.label_end), inner_start)
        self._position = end
        own = self._comments[slice(*(bisect.bisect(self._comments, (at, "")) for at in (place.start, end)))]
        if own:
            at, last = own.pop()
            before = self.text[editor.line_start(self.text, at) : at]
            place.within, place.beside = [text for _, text in own], (before[len(before.rstrip()) :] or " ") + last

    def span_at(self, location: Location) -> Span | None:
        """Where a value is spelled out, which may be at an anchor."""
        span: Span | None = self.root
        for step in location:
            span = span and self._child(span, step)
        return span

    def _child(self, holder: Span, step: str | int) -> Span | None:
        if found := holder.children.get(step):
            return self._targets.get(id(found), found)
        inherited = (self._child(self._targets.get(id(one), one), step) for one in merged_into(holder))
        return next(filter(None, inherited), None)

    def scalar_text(self, span: Span) -> str:
        """Without its anchor."""
        return self.text[span.start : span.end].removeprefix(f"&{span.anchor}" if span.anchor else "").strip()


def merged_into(mapping: Span) -> list[Span]:
    """What its `<<` names."""
    merge = mapping.children.get(MERGE)
    if not merge:
        return []
    return list(merge.children.values()) if 0 in merge.children else [merge]


def _part(value: Json, step: str | int) -> Json:
    if isinstance(value, dict):
        return value.get(step, ABSENT)
    return value[step] if isinstance(value, list) and isinstance(step, int) else ABSENT
