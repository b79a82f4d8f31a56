"""Making edits in a document's own text, so that its comments, quoting and layout stay.

The caller reads the result back: nothing here is trusted to be right.
"""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml
from yaml._yaml import CParser

from ..model.values import ABSENT, Edit, Json, Location
from . import writer

YAMLError = yaml.YAMLError
_Splice = tuple[int, int, str]
_COMMENT = re.compile("#.*")


@dataclass
class Span:
    """A value's place in the text. `entry` and `key_end` are where its key starts and ends, if it has one."""

    start: int
    end: int
    style: str = ""
    flow: bool = False
    shared: bool = False
    anchor: str = ""
    alias: str = ""
    entry: int = 0
    key_end: int = 0
    children: dict[str | int, "Span"] = field(default_factory=dict)
    repeats: list[tuple[int, str]] = field(default_factory=list)
    """Where each key stands that overrode an earlier one."""


def parse(text: str, is_json: bool) -> Span:
    """Raises yaml.YAMLError."""
    # libyaml refuses the surrogate pairs that JSON allows, and only positions matter here.
    parser = CParser(re.sub(r"\\u[dD]", r"\\u0", text) if is_json else text)
    parser.get_event()
    parser.get_event()
    return _compose(parser, parser.get_event())


def _compose(parser: CParser, event: Any) -> Span:
    span = Span(event.start_mark.index, event.end_mark.index, getattr(event, "style", "") or "")
    span.shared = bool(event.anchor or getattr(event, "tag", None))
    if isinstance(event, yaml.AliasEvent):
        span.alias = event.anchor or ""
    else:
        span.anchor = event.anchor or ""
    if not isinstance(event, yaml.CollectionStartEvent):
        return span
    span.flow = bool(event.flow_style)
    inner: Any
    while not isinstance(inner := parser.get_event(), yaml.CollectionEndEvent):
        child = _compose(parser, inner)
        if isinstance(event, yaml.MappingStartEvent):
            key, child = child, _compose(parser, parser.get_event())
            child.entry, child.key_end, name = key.start, key.end, getattr(inner, "value", f"?{key.start}")
            if name in span.children:
                span.repeats.append((key.start, name))
            span.children[name] = child
        else:
            span.children[len(span.children)] = child
        span.end = child.end
    span.end = inner.end_mark.index if span.flow else span.end  # type: ignore[union-attr]
    return span


def route(root: Span, location: Location) -> list[Span]:
    """The spans from the root towards a location, as far as the text has them."""
    spans = [root]
    for step in location:
        if step not in spans[-1].children:
            break
        spans.append(spans[-1].children[step])
    return spans


def repeated_keys(span: Span) -> Iterator[tuple[int, str]]:
    yield from span.repeats
    for child in span.children.values():
        yield from repeated_keys(child)


def located_comments(text: str) -> list[tuple[int, str]]:
    """Each comment of a YAML document: what starts with # outside a scalar, or in a block scalar's header."""
    gaps, position = [], 0
    for token in yaml.scan(text, yaml.CSafeLoader) if "#" in text else ():
        if isinstance(token, yaml.ScalarToken):
            start = token.start_mark.index
            gaps.append((position, text.find("\n", start) if token.style in ("|", ">") else start))
            position = token.end_mark.index
    gaps.append((position, len(text)))
    return [(found.start(), found[0].rstrip()) for gap in gaps for found in _COMMENT.finditer(text, *gap)]


def comments(text: str) -> Counter[str]:
    return Counter(comment for _, comment in located_comments(text))


def _route(root: Span, location: Location) -> list[Span]:
    """The spans from the root to a location, or none if an anchor, an alias, a tag or a merge is in the way."""
    spans = route(root, location)
    return [] if len(spans) <= len(location) or any(span.shared for span in spans) else spans


def apply(text: str, edits: Sequence[Edit], is_json: bool) -> tuple[str, list[Edit]]:
    """The edited text, and the edits that it could not take. Edits that touch each other take a round each."""
    refused: list[Edit] = []
    while edits:
        root = parse(text, is_json)
        splices: list[_Splice] = []
        later: list[Edit] = []
        busy: set[Location] = set()
        for edit in edits:
            nodes = _route(root, edit.location)
            scope = edit.location if edit.order or edit.value is not ABSENT else edit.location[:-1]
            if not nodes:
                refused.append(edit)
            elif scope in busy:
                later.append(edit)
            elif edit.order:
                splices.append(_reorder(text, nodes[-1], edit.order))
            elif edit.value is ABSENT:
                splices.append(_drop(text, nodes[-2], nodes[-1]))
            else:
                splices.append(_respell(text, nodes[-2], nodes[-1], edit.value, is_json))
            busy.update(scope[:depth] for depth in range(len(scope) + 1))
        pieces, position = [], 0
        for start, end, replacement in sorted(splices):
            pieces += [text[position:start], replacement]
            position = end
        text, edits = "".join(pieces) + text[position:], later
    return text, refused


def _respell(text: str, parent: Span, node: Span, value: Json, is_json: bool) -> _Splice:
    spelled = writer.scalar(value)
    if is_json:
        spelled = json.dumps(value)
    elif isinstance(value, str) and node.style == "'" and value.isprintable():
        spelled = "'" + value.replace("'", "''") + "'"
    elif isinstance(value, str) and (node.style or (parent.flow and re.search(r"[][{},:?]", value))):
        spelled = writer.quoted(value)
    return node.start, node.start + len(text[node.start : node.end].rstrip()), spelled


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    """The start of the next line, unless the position is one already, as it is after a block scalar."""
    return text.find("\n", position - 1) + 1 or len(text)


def _drop(text: str, parent: Span, node: Span) -> _Splice:
    before = max((other.end for other in parent.children.values() if other.entry < node.entry), default=None)
    after = min((other.entry for other in parent.children.values() if other.entry > node.entry), default=None)
    if before is None and after is None:
        return node.entry, node.end, "" if parent.flow else "{}"
    if parent.flow:
        return (node.entry, after, "") if after is not None else (before or 0, node.end, "")
    if comment := re.match(r"[ \t]+(?=#)", text[node.end : line_end(text, node.end)]):
        return node.entry, node.end + comment.end(), ""
    if not text[line_start(text, node.entry) : node.entry].strip():
        return line_start(text, node.entry), line_end(text, node.end), ""
    # The field shares its line with an item's dash, so whatever comes next moves up.
    return node.entry, len(text) - len(text[node.end :].lstrip()), ""


def _reorder(text: str, node: Span, order: Sequence[int]) -> _Splice:
    items = list(node.children.values())
    if node.flow:
        spans = [(item.start, item.end) for item in items]
    else:
        ends = [line_end(text, item.end) for item in items]
        spans = list(zip([line_start(text, node.start), *ends], ends, strict=False))
    gaps = [text[one[1] : other[0]] for one, other in itertools.pairwise(spans)]
    moved = (text[slice(*spans[index])] + gap for index, gap in zip(order, [*gaps, ""], strict=True))
    return spans[0][0], spans[-1][1], "".join(moved)
