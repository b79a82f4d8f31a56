"""Secrets in YAML or JSON that is held as text: manifests, a patch, Helm values or a Go template.

Only the secrets' own characters are named, so that the text around them can be shown as it was written.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from capi_normalizers.model.values import MAX_DEPTH, Json, list_at

from . import Span, zones
from .shapes import names_a_secret
from .zones import Zone

ACTION = re.compile(r"\{\{(?:[^{}]|\{(?!\{)|\}(?!\}))*+\}\}")
_CONTROL_LINE = re.compile(rf"^[ \t]*+(?:{ACTION.pattern}[ \t]*+)++$", re.MULTILINE)
_KEY = re.compile(r"""[ \t-]*+["']?([\w./-]++)["']?[ \t]*+:(?:\s++|$)""")
_KIND_SECRET = re.compile(
    r"""kind\\*+["']?\s*+:\s*+(?:[&!]\S{1,40}+\s++){,2}+\\*+["']?Secret(?:List)?\b|stringData\\*+["']?\s*+:"""
)
_SPOILT = re.compile(
    r"""(?m)["']kind: *+Secret[ \t\r]*+$|^[ \t]*+kind: *+Secret["']"""
    r"""|\}\}["' \t]*+(?:kind|Secret|data|stringData)\b|\b(?:Secret["' \t]*+|(?:kind|data|stringData):?)\{\{"""
)
"""A script's quote or a template's action spoils the kind, or a key, of what still reads as YAML."""
_SECRET_AFTER_AN_ACTION = re.compile(r"""\}\}["' \t]*+Secret\b""")
_IN_BRACES = r"""\\.|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|\{\{[^{}]*+\}\}|\{[^{}]*+\}|[^}]"""
_FLOW_DATA = re.compile(
    rf"""(?:[dD]ata|annotations)\\*+["']?\s*+:(?:[ \t]*+|\s*+(?!\{{[{{%]))\{{((?:{_IN_BRACES})++)"""
)
_ONLY_DATA = r"""[ \t]*+(?:["']?(?:data|stringData)["']?:\s*+)++"""
_VALUE = re.compile(r"""value\\*+["']?:[ \t]*+(\S.*)""")
_END_OF_A_DOCUMENT = r"""[\w-]++\s*+|["'].*"""
"""A marker, the end of a here-document or a closing quote. Any other line with no key may be filled in by a shell."""


class Scalar(NamedTuple):
    zone: Zone
    value: str
    span: Span
    """Without its quotes, or the header of its block."""
    is_block: bool


class _Located(str):
    span: Span
    is_block: bool


class _Unreadable(Exception):
    pass


def scalars(text: str, zone: Zone) -> Iterator[Scalar]:
    """Those of every document. Of one that is no YAML, the secrets that its lines give away."""
    for start, end in _documents(text):
        try:
            found = list(zones.scalars(zone, _tree(text[start:end])))
        except (yaml.YAMLError, UnicodeError, _Unreadable):
            found = []
        if not found or _SPOILT.search(text[start:end]):
            for first, last in _by_lines(text[start:end], zone):
                span = (start + first, start + last)
                yield Scalar(Zone.HIDDEN, text[span[0] : span[1]], span, False)
        for inner, one in found:
            yield Scalar(inner, str(one), (start + one.span[0], start + one.span[1]), one.is_block)


def _documents(text: str) -> Iterator[Span]:
    """The text may be the inside of a block, whose lines are all indented alike."""
    indent, start = text[: len(text) - len(text.lstrip(" "))], 0
    for marker in re.finditer(rf"^{indent}---(?!\S)", text, re.MULTILINE):
        yield start, marker.start()
        start = marker.end()
    yield start, len(text)


def without_actions(text: str) -> str:
    """Of the same length, and YAML if the template's output is."""
    text = _CONTROL_LINE.sub(lambda found: " " * len(found[0]), text.replace("\ufeff", " "))
    return ACTION.sub(lambda found: "x" * len(found[0]), text)


def _tree(text: str) -> Json:
    """With every scalar as a string that knows its place. Aliases may not make it much larger than the text."""
    holders: list[list[Json]] = [[]]
    anchors: dict[str | None, Json] = {}
    opened: list[str | None] = []
    room = len(text)
    event: Any
    for event in yaml.parse(without_actions(text), yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            holders.append([])
            opened.append(event.anchor)
            if len(opened) > MAX_DEPTH:
                raise _Unreadable
        elif isinstance(event, yaml.CollectionEndEvent):
            items = holders.pop()
            anchors[opened.pop()] = built = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
            holders[-1].append(built)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = located = _located(event, text)
            holders[-1].append(located)
        elif isinstance(event, yaml.AliasEvent):
            room -= _size(target := anchors.get(event.anchor, []), len(opened))
            if room < 0:
                raise _Unreadable
            holders[-1].append(target)
    if len(holders[0]) != 1 or isinstance(holders[0][0], str):
        raise _Unreadable
    return holders[0][0]


def _size(value: Json, depth: int) -> int:
    if depth > MAX_DEPTH:
        raise _Unreadable
    if isinstance(value, str):
        return 1 + len(value) // 16
    return 1 + sum(_size(inner, depth + 1) for inner in (value.values() if isinstance(value, dict) else value))


def _mapping(items: list[Json]) -> Json:
    """A value that a repeated key overrides is still in the text, so it gets a mapping of its own, with the kind."""
    if not all(isinstance(key, str) for key in items[::2]):
        raise _Unreadable
    pairs = [(str(key), value) for key, value in zip(items[::2], items[1::2], strict=True)]
    built = dict(pairs)
    has_repeats = len(built) < len(pairs)
    for merged in list_at(built, "<<") or [built.get("<<")]:
        if isinstance(merged, dict) and "kind" in merged:
            built.setdefault("kind", merged["kind"])
    if not has_repeats:
        return built
    kind = {"kind": built["kind"]} if isinstance(built.get("kind"), str) else {}
    return [built, *(kind | {key: value} for key, value in pairs if built[key] is not value)]


def _located(event: Any, text: str) -> _Located:
    start, end = event.start_mark.index, event.end_mark.index
    properties = re.match(r"(?:[&!]\S*+\s*+)*+", text[start:end])
    start += properties.end() if properties else 0
    if event.style in ("|", ">"):
        start = text.find("\n", start, end) + 1 or end
        end = start + len(text[start:end].rstrip())
    elif event.style:
        start, end = start + 1, end - 1
    located = _Located(text[start:end] if "{{" in text[start:end] else event.value)
    located.span, located.is_block = (start, end), event.style in ("|", ">")
    return located


def _by_lines(text: str, zone: Zone) -> Iterator[Span]:
    """What is indented beneath a Secret's data or a telling name, as in a script or a patch with a slip."""
    says_so = _KIND_SECRET.search(ACTION.sub(" ", text)) or _KIND_SECRET.search(text)
    is_of_a_secret = zone is Zone.SECRET_PATCH or bool(says_so or _SECRET_AFTER_AN_ACTION.search(text))
    if is_of_a_secret:
        yield from (found.span(1) for found in _FLOW_DATA.finditer(text))
    if zone is Zone.SECRET_PATCH:
        yield from (found.span(1) for found in _VALUE.finditer(text))
    yield from _in_lines(text, zone, is_of_a_secret)
    if is_of_a_secret and r"\n" in text:  # As printf takes it.
        yield from _in_lines(text.replace(r"\n", " \n"), zone, is_of_a_secret)


def _in_lines(text: str, zone: Zone, is_of_a_secret: bool) -> Iterator[Span]:
    beneath, keys_at, is_named = None, None, False
    for line in re.finditer(r"^([ \t]*+)(\S.*)", text, re.MULTILINE):
        indent, key = len(line[1]), _KEY.match(line[0])
        name, rest = (key[1], line[0][key.end() :].strip()) if key else ("", "")
        value = (line.start() + (key.end() if key else indent), line.end())
        printed = ACTION.sub("", line[0])
        if line[2].startswith("{{") and printed.strip():
            indent = len(printed) - len(printed.lstrip())
        if beneath is not None and indent > beneath:
            keys_at = indent if keys_at is None else keys_at
            if not key or indent > keys_at:
                yield line.span(2)
            elif rest.strip("|>+-"):
                yield value
            continue
        if is_of_a_secret and printed != line[0] and re.fullmatch(_ONLY_DATA, printed):
            beneath, keys_at = indent, None
            continue
        if not key and not re.fullmatch(_END_OF_A_DOCUMENT, line[2]):
            continue
        beneath = None
        is_value = name == "value" and (is_named or zone is Zone.SECRET_PATCH)
        is_data = is_of_a_secret and name.lower() in ("data", "stringdata", "annotations")
        if is_value and rest.strip("|>+-"):
            yield value
        elif is_value or is_data or (names_a_secret(name) and rest.startswith(("|", ">"))):
            beneath, keys_at = indent, -1 if rest else None
        is_named = name in ("name", "path") and names_a_secret(rest.strip("\"'"))
