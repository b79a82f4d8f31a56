"""Where in a document's text each value stands, and which comments lie between them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml
from yaml._yaml import CParser

from ..model.values import Location


@dataclass
class Span:
    """A value's place in the text. `entry` is where its key starts, if it has one."""

    start: int
    end: int
    style: str = ""
    flow: bool = False
    shared: bool = False
    entry: int = 0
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
    if not isinstance(event, yaml.CollectionStartEvent):
        return span
    span.flow = bool(event.flow_style)
    inner: Any
    while not isinstance(inner := parser.get_event(), yaml.CollectionEndEvent):
        child = _compose(parser, inner)
        if isinstance(event, yaml.MappingStartEvent):
            key, child = child, _compose(parser, parser.get_event())
            child.entry, name = key.start, getattr(inner, "value", f"?{key.start}")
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


def comments(text: str) -> Counter[str]:
    """Each comment of a YAML document: what starts with # outside a scalar, or in a block scalar's header."""
    gaps, position = [], 0
    for token in yaml.scan(text, yaml.CSafeLoader):
        if isinstance(token, yaml.ScalarToken):
            start = token.start_mark.index
            gaps.append(text[position : text.find("\n", start) if token.style in ("|", ">") else start])
            position = token.end_mark.index
    return Counter(found.rstrip() for gap in (*gaps, text[position:]) for found in re.findall("#.*", gap))
