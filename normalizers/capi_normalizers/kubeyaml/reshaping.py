"""Writing a draft in the text that it came from, for edits that move, add and rename.

What is untouched is copied. A comment follows its field, and that of a field which goes stays where it was. An alias
stays as long as its anchor has the right value. The caller reads the result back: nothing here is trusted to be right.
"""

import contextlib
import json
import re
from collections.abc import Iterator

from ..model.drafts import Draft
from ..model.values import ABSENT, Json, dig, same
from . import editor, layout, writer
from .editor import Span
from .layout import MERGE, Layout, Written

_STEP = 2
_UNSAFE_IN_FLOW = re.compile(r"[][{},?]|:(?![\w/])")


def rewritten(text: str, value: Json, draft: Draft, is_json: bool = False) -> str:
    """`text` is one document, and `draft` began as its `value`. Raises yaml.YAMLError."""
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    body = body.replace("\r\n", "\n")
    if is_json or _is_a_json_list(body):
        indent = re.search(r"\n([ \t]+)", body)
        result = json.dumps(draft.value(), indent=indent and indent[1], ensure_ascii=False)
        result += body[len(body.rstrip()) :]
    else:
        result = _Printer(Layout(body.removesuffix("\n") + "\n", value), value, draft).document()
        if not body.endswith("\n") and not _ends_in_a_line_break(draft):
            result = result.removesuffix("\n")
    return mark + (result.replace("\n", "\r\n") if "\r\n" in text else result)


def _is_a_json_list(text: str) -> bool:
    """kubectl reads it as YAML, but kustomize wants a patch that starts with a bracket to be JSON."""
    with contextlib.suppress(ValueError):
        return isinstance(json.loads(text), list)
    return False


def _ends_in_a_line_break(draft: Draft) -> bool:
    *_, (_, last) = draft.walk()
    return isinstance(last.content, str) and last.content.endswith("\n")


def _shifted(lines: list[str], by: int) -> list[str]:
    if by >= 0:
        return [" " * by + line if line else line for line in lines]
    return [line[min(-by, len(line) - len(line.lstrip(" "))) :] for line in lines]


def _at_column(comments: list[str], column: int) -> list[str]:
    return [" " * column + line.strip() if line.strip() else "" for line in comments]


def _is_untouched(draft: Draft, value: Json) -> bool:
    if not isinstance(value, dict | list):
        return same(draft.content, value)
    children = draft.children()
    steps = list(value) if isinstance(value, dict) else list(range(len(value)))
    if type(draft.content) is not type(value) or [step for step, _ in children] != steps:
        return False
    origin = draft.origin or ()
    return all(one.origin == (*origin, step) and _is_untouched(one, value[step]) for step, one in children)  # type: ignore[index]


class _Printer:
    def __init__(self, written: Layout, value: Json, draft: Draft) -> None:
        self._layout, self._value, self._draft = written, value, draft
        self._anchors: dict[str, Json] = {}
        """What each anchor printed so far stands for."""
        self._places: dict[Draft, Written] = {}
        """Of several parts with one origin, only the first has its comments and its anchor."""
        unclaimed = dict(written.places)
        for _, part in draft.walk():
            if part.origin is not None and (place := unclaimed.pop(part.origin, None)):
                self._places[part] = place
        self._stray = self._hand_comments_on({one for at, one in unclaimed.items() if at[-1] != MERGE})
        sequences = (one for one in written.places.values() if one.is_block and 0 in one.span.children)
        first = next((one for one in sequences if not one.is_item), None)
        self._dash_step = self._step_within(first) if first else 0

    def _hand_comments_on(self, dropped: set[Written]) -> list[str]:
        """The next field takes those of a dropped one. Gives back what is left at the end."""
        waiting: list[str] = []
        for place in self._layout.places.values():
            if place in dropped:
                waiting += place.comments()
            elif waiting and not place.in_flow:
                place.above, waiting = _at_column(waiting, place.column) + place.above, []
        return waiting

    def document(self) -> str:
        written = self._layout
        if written.root.flow or not self._draft.children():
            above = [comment for _, comment in editor.located_comments(written.text)]
            return "".join(f"{line}\n" for line in (*above, self._flow(self._draft)))
        column = next(iter(written.places.values())).column
        lines = [*self._block(self._draft, written.root, column), *self._stray]
        return written.header + "".join(f"{line}\n" for line in lines) + written.footer

    def _step_within(self, place: Written) -> int:
        """How much further in than its key or dash a block stands."""
        step, first = next(iter(place.span.children.items()))
        start = self._layout.text.rfind("-", 0, first.start) if isinstance(step, int) else first.entry
        return start - editor.line_start(self._layout.text, start) - place.column

    def _block(self, draft: Draft, span: Span | None, column: int) -> list[str]:
        lines, children = list[str](), draft.children()
        if span and (merge := self._layout.places.get((*(draft.origin or ()), MERGE))):
            inherited = self._inherited(draft, span)
            if inherited is None:
                lines += _at_column(merge.comments(), column)
            else:
                lines += _shifted(merge.above, column - merge.column) + self._copied(MERGE, merge, column)
                children = [(name, one) for name, one in children if name not in inherited]
        for step, child in children:
            lines += self._entry(step, child, column)
        return lines

    def _inherited(self, draft: Draft, span: Span) -> set[str] | None:
        """The fields that a mapping still gets through its `<<`, or None if that has to go."""
        sources = [self._anchors.get(one.alias) for one in layout.merged_into(span)]
        offered: dict[str, Json] = {}
        for source in sources:
            if not isinstance(source, dict) or not isinstance(draft.content, dict):
                return None
            offered = source | offered
        if not offered.keys() <= draft.content.keys():
            return None
        unwritten = (name for name in offered if draft.content[name] not in self._places)
        return {name for name in unwritten if same(offered[name], draft.content[name].value())}

    def _entry(self, step: str | int, draft: Draft, column: int) -> list[str]:
        place = self._places.get(draft)
        above = self._take_above(draft, column)
        is_in_kind = place and not place.in_flow and place.is_item == isinstance(step, int)
        if place and is_in_kind and _is_untouched(draft, place.value) and self._aliases_hold(place.span, place.value):
            return above + self._copied(step, place, column)
        label = " " * column + self._label(step, place) + ("" if isinstance(step, int) else ":")
        within, beside = (place.within, place.beside) if place else ([], "")
        above += _at_column(within, column)
        if self._kept_alias(draft) or not draft.children() or self._is_flow(draft):
            first, *rest = self._inline(draft)
            gone = self._comments_beneath(draft)
            return [*above, *_at_column(gone, column), f"{label} {first}".rstrip() + beside, *_shifted(rest, column)]
        anchor, step_in = self._anchor(draft), _STEP
        if isinstance(draft.content, list) and isinstance(step, str):
            step_in = self._dash_step
        if place and is_in_kind and place.is_block and type(place.value) is type(draft.content):
            step_in = self._step_within(place)
        lines = self._block(draft, place.span if place else None, column + step_in)
        if isinstance(step, str) or anchor or beside:
            return [*above, f"{label} {anchor}".rstrip() + beside, *lines]
        first_field = next(at for at, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
        lines[first_field] = label + lines[first_field][len(label) :]
        return above + lines

    def _take_above(self, draft: Draft, column: int) -> list[str]:
        """A new mapping takes the lines above the first field that moves into it."""
        place = next((self._places[part] for _, part in draft.walk() if part in self._places), None)
        if not place:
            return []
        above, place.above = place.above, []
        return above if place.column == column else _at_column(above, column)

    def _comments_beneath(self, draft: Draft) -> list[str]:
        """Those of the fields that move from a block onto one line."""
        places = (self._places.get(part) for location, part in draft.walk() if location)
        return [comment for place in places if place for comment in place.comments()]

    def _label(self, step: str | int, place: Written | None) -> str:
        if isinstance(step, int):
            return "-"
        stated = self._layout.text[place.start : place.label_end] if place else ""
        return stated if stated.strip("'\"") == step else writer.scalar(step)

    def _copied(self, step: str | int, place: Written, column: int) -> list[str]:
        text = self._layout.text
        end = editor.line_end(text, max(place.span.end, place.label_end))
        first, *rest = text[place.label_end : end].removesuffix("\n").split("\n")
        self._anchors |= {span.anchor: value for span, value in _spans(place.span, place.value) if span.anchor}
        return [" " * column + self._label(step, place) + first, *_shifted(rest, column - place.column)]

    def _aliases_hold(self, top: Span, value: Json) -> bool:
        """Whether each alias in a text would still stand for what it did."""
        anchors = dict(self._anchors)
        for span, stated in _spans(top, value):
            if span.anchor:
                anchors[span.anchor] = stated
            elif span.alias and not same(anchors.get(span.alias, ABSENT), self._meant_by(span.alias, stated)):
                return False
        return True

    def _meant_by(self, alias: str, stated: Json) -> Json:
        """An alias under `<<` has no value of its own in the document."""
        if stated is not ABSENT:
            return stated
        return next((one.value for one in self._layout.places.values() if one.span.anchor == alias), None)

    def _kept_alias(self, draft: Draft) -> str:
        place = self._places.get(draft)
        alias = place.span.alias if place else ""
        return f"*{alias}" if alias in self._anchors and same(self._anchors[alias], draft.value()) else ""

    def _anchor(self, draft: Draft) -> str:
        place = self._places.get(draft)
        if not place or not place.span.anchor:
            return ""
        self._anchors[place.span.anchor] = draft.value()
        return f"&{place.span.anchor} "

    def _is_flow(self, draft: Draft) -> bool:
        """A new mapping is written as the one was that its first field comes from. New lines of text need a block."""
        texts = (part for _, part in draft.walk() if isinstance(part.content, str) and "\n" in part.content)
        if not all(map(self._stated, texts)):
            return False
        if place := self._places.get(draft):
            return place.span.flow
        inner = next((self._places[part] for _, part in draft.walk() if part in self._places), None)
        return bool(inner and inner.in_flow)

    def _stated(self, draft: Draft) -> str | None:
        """A scalar's own text, if it has not changed and fits on a line. Quotes around `${VAR}` mean something."""
        if draft.origin is None or draft.content is None or not same(dig(self._value, *draft.origin), draft.content):
            return None
        span = self._layout.span_at(draft.origin)
        text = self._layout.scalar_text(span) if span and span.style not in ("|", ">") else "\n"
        return None if "\n" in text else text

    def _inline(self, draft: Draft) -> list[str]:
        """What follows a key: one line, or a block scalar."""
        if draft.children() or self._kept_alias(draft):
            return [self._flow(draft)]
        is_text = isinstance(draft.content, str) and "\n" in draft.content
        first, *rest = writer.lines(draft.content) if is_text else [self._scalar(draft)]
        return [self._anchor(draft) + first, *rest]

    def _scalar(self, draft: Draft) -> str:
        if isinstance(draft.content, dict | list):
            return writer.scalar(draft.value())
        if stated := self._stated(draft):
            return stated
        place = self._places.get(draft)
        is_quoted = place.span.style in ("'", '"') if place else "${" in str(draft.content)
        is_text = isinstance(draft.content, str)
        return writer.quoted(draft.content) if is_text and is_quoted else writer.scalar(draft.content)

    def _flow(self, draft: Draft) -> str:
        if alias := self._kept_alias(draft):
            return alias
        anchor = self._anchor(draft)
        if isinstance(draft.content, list):
            return anchor + "[" + ", ".join(map(self._flow, draft.content)) + "]"
        if isinstance(draft.content, dict):
            fields = (
                f"{_for_flow(writer.scalar(name), name)}: {self._flow(one)}" for name, one in draft.content.items()
            )
            return anchor + "{" + ", ".join(fields) + "}"
        return anchor + _for_flow(self._scalar(draft), draft.content)


def _for_flow(text: str, value: Json) -> str:
    return writer.quoted(value) if text == value and _UNSAFE_IN_FLOW.search(text) else text


def _spans(span: Span, value: Json) -> Iterator[tuple[Span, Json]]:
    yield span, value
    for step, inner in span.children.items():
        yield from _spans(inner, dig(value, step))
