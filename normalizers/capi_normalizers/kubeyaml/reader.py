"""Text to values, as kubectl reads it: YAML streams and concatenated JSON, within fixed limits.

Errors name a line and a cause but never quote the text, which may be a Secret.
"""

import contextlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from yaml._yaml import CParser
from yaml.events import AliasEvent, MappingStartEvent, ScalarEvent, SequenceStartEvent, StreamEndEvent

from ..model.batches import Map, in_turn
from ..model.errors import ManifestError
from ..model.values import MAX_DEPTH, Json, Location, too_deep
from . import fast_fields_v1, scalars

MAX_ALIAS_NODES = 1_000_000
MAX_ALIAS_CHARACTERS = 64 * 2**20
_MOST_REPEATS_LOCATED = 100
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
_MARKER = re.compile(r"\n---[^\n]*")
_MAYBE_AN_ANCHOR = re.compile(r"&(?<![\w>]&)[\w-]")
_SLIPS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    ("\u00a0", "replace the no-break space with a plain one"),
    (r"^```", "remove the Markdown fence"),
    (r"^%", "kubectl does not accept a %YAML directive"),
    (r"^(<<<<<<<|=======)", "resolve the merge conflict"),
)
_MERGE = object()
_NO_KEY = object()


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


class _Problem(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


def read(text: str, name: str, each: Map = in_turn) -> list[Document]:
    """Every document that is neither empty nor null."""
    try:
        if not re.match(r"\s*\{", text):
            return _yaml_documents(text, each)
        try:
            return list(_json_documents(text))
        except json.JSONDecodeError as error:
            try:
                return _yaml_documents(text, each)
            except _Problem:
                if not re.match(r'\s*\{\s*"', text):
                    raise
                raise _Problem(error.lineno, f"broken JSON: {error.msg}") from None
    except _Problem as problem:
        raise ManifestError(f"{name}:{problem.line}: {problem.cause}") from None


def line_of(text: str, document: Document, location: Location) -> int:
    """The line of a value in the stream `text`, or of the nearest one around it."""
    from . import positions

    with contextlib.suppress(yaml.YAMLError):
        span = positions.route(positions.parse(text[document.start : document.end], document.is_json), location)[-1]
        return text.count("\n", 0, document.start + (span.entry or span.start)) + 1
    return document.line


def _located_repeats(text: str, line: int, names: list[str]) -> tuple[tuple[int, str], ...]:
    """Python's JSON parser tells no positions, so libyaml looks again."""
    from . import positions

    with contextlib.suppress(yaml.YAMLError):
        found = sorted(positions.repeated_keys(positions.parse(text, is_json=True)))
        return tuple((line + text.count("\n", 0, at), name) for at, name in found[:_MOST_REPEATS_LOCATED])
    return tuple((line, name) for name in names)


def _finite(text: str) -> int | float:
    if not math.isfinite(number := float(text)):
        raise ValueError
    return scalars.whole(number)


def _integer(text: str) -> int | float:
    return number if -(2**63) <= (number := int(text)) < 2**63 else _finite(text)


def _json_documents(text: str) -> Iterator[Document]:
    repeated: list[str] = []

    def mapping(pairs: list[tuple[str, Json]]) -> Json:
        built = dict(pairs)
        if len(built) != len(pairs):
            repeated.extend(key for key, uses in Counter(key for key, _ in pairs).items() if uses > 1)
        return built

    decoder = json.JSONDecoder(
        parse_int=_integer, parse_float=_finite, parse_constant=_finite, object_pairs_hook=mapping
    )
    content = re.compile(r"\S")
    end, line = 0, 1
    while found := content.search(text, end):
        start = found.start()
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise _Problem(line, _TOO_DEEP) from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise _Problem(line, "broken JSON: a number is out of range") from None
        if too_deep(value):
            raise _Problem(line, _TOO_DEEP)
        if value is not None:
            yield Document(
                value,
                line,
                start,
                end,
                True,
                duplicates=_located_repeats(text[start:end], line, repeated) if repeated else (),
            )
        repeated.clear()
        line += text.count("\n", start, end)


class _Piece(NamedTuple):
    start: int
    end: int
    line: int
    marker: str
    """The line that ends it, if one does."""


def _yaml_documents(text: str, each: Map) -> list[Document]:
    builder = _Builder()

    def parsed(piece: _Piece) -> Document:
        document = builder.document(text[piece.start : piece.end], piece.line)
        rest = piece.marker.partition("---")[2].strip()
        if rest and not rest.startswith("#"):
            line = piece.line + text.count("\n", piece.start, piece.end)
            raise _Problem(line, "only a comment may follow `---`; start the document on the next line")
        return document._replace(start=piece.start, end=piece.end)

    pieces = list(_pieces(text))
    # The limits on aliases hold for a whole stream, so one builder must see all of them.
    documents = in_turn(parsed, pieces) if _MAYBE_AN_ANCHOR.search(text) else each(parsed, pieces)
    return [document for document in documents if document.value is not None]


def _pieces(text: str) -> Iterator[_Piece]:
    """kubectl cuts a stream at each line that starts with `---`, and parses the pieces by themselves."""
    markers = [found.span() for found in _MARKER.finditer(text)]
    if opening := re.match(r"\ufeff?---[^\n]*", text):
        markers.insert(0, opening.span())
    start, line = 0, 1
    for marker_start, marker_end in [*markers, (len(text), len(text))]:
        end = min(marker_start + 1, len(text)) if text.startswith("\n", marker_start) else marker_start
        yield _Piece(start, end, line, text[marker_start:marker_end])
        line += text.count("\n", start, marker_end) + 1
        start = marker_end + 1


class _Builder:
    """Builds values from libyaml's events. One builder serves a stream, so alias limits hold for all of it."""

    def __init__(self) -> None:
        self.resolved: dict[str, Json] = {}
        self.alias_nodes = self.alias_characters = self.field_sets_met = 0
        self.field_sets: list[Json] = []

    def document(self, text: str, line: int) -> Document:
        shorter, self.field_sets = fast_fields_v1.lift(text)
        self.field_sets_met = 0
        if self.field_sets:
            # A look-alike inside a string is never met as a value, and then the text is read as it stands.
            with contextlib.suppress(_Problem):
                document = self._document(shorter, line)
                if self.field_sets_met == len(self.field_sets):
                    return document
            self.field_sets = []
        return self._document(text, line)

    def _tagged(self, tag: str, text: str) -> Json:
        if tag != fast_fields_v1.TAG or not self.field_sets:
            return scalars.resolve_tagged(tag, text)
        self.field_sets_met += 1
        return self.field_sets[int(text)]

    def _document(self, text: str, line: int) -> Document:
        try:
            parser = CParser(text if text.endswith("\n") else text + "\n")
            parser.get_event()
            if type(parser.get_event()) is StreamEndEvent:
                return Document(None, line, 0, 0)
            document = self._build(parser, line)
            end: Any = parser.get_event()
            if end.explicit:
                tail = text.splitlines()[end.start_mark.line + 1 :]
                return document._replace(dropped_tail=any(row.strip()[:1] not in ("", "#") for row in tail))
            if type(following := parser.get_event()) is not StreamEndEvent:
                raise _Problem(line + _line(following), "a second document starts here; put `---` on its own line")
            return document
        except yaml.MarkedYAMLError as error:
            at = min(error.problem_mark.line if error.problem_mark else 0, max(text.rstrip().count("\n"), 0))
            cause = " ".join(filter(None, (error.problem, error.context)))
            nearby = "\n".join(text.split("\n", at + 1)[max(at - 1, 0) : at + 1])
            cause += "".join(f"; {advice}" for sign, advice in _SLIPS if re.search(sign, nearby, re.MULTILINE))
            raise _Problem(line + at, f"broken YAML: {cause}") from None
        except UnicodeEncodeError as error:
            raise _Problem(line + text.count("\n", 0, error.start), "broken YAML: half a surrogate pair") from None
        except yaml.reader.ReaderError as error:
            at = text.encode().count(b"\n", 0, error.position)
            raise _Problem(line + at, f"broken YAML: {error.reason}") from None

    def _build(self, parser: CParser, line: int) -> Document:
        # This loop sets the speed of the whole program, which is why it is flat and keeps its state in locals.
        next_event: Any = parser.get_event
        resolved = self.resolved
        anchors: dict[str, Json] = {}
        stack: list[tuple[Any, Any, str | None]] = []
        item_lines: list[int] = []
        duplicates: list[tuple[int, str]] = []
        merged: dict[int, set[str]] = {}
        container: Any = None
        key: Any = _NO_KEY
        value: Json
        event = next_event()
        first_line = line + event.start_mark.line
        try:
            while True:
                kind = type(event)
                if kind is ScalarEvent:
                    value = event.value
                    if event.tag is not None:
                        value = self._tagged(event.tag, value)
                    elif not event.style:
                        try:
                            value = resolved[value]
                        except KeyError:
                            if value != "<<":
                                value = resolved.setdefault(value, scalars.resolve(value))
                            elif key is _NO_KEY and type(container) is dict:
                                value = _MERGE
                    if event.anchor is not None:
                        anchors[event.anchor] = event.value if value is _MERGE else value
                elif kind is MappingStartEvent or kind is SequenceStartEvent:
                    depth, anchor = len(stack), event.anchor
                    if depth == 2 and stack[1][1] == "items":
                        item_lines.append(line + event.start_mark.line)
                    elif depth >= MAX_DEPTH:
                        raise ValueError(_TOO_DEEP)
                    if anchor is not None:
                        anchors.pop(anchor, None)
                    stack.append((container, key, anchor))
                    container, key = {} if kind is MappingStartEvent else [], _NO_KEY
                    event = next_event()
                    continue
                elif kind is AliasEvent:
                    if event.anchor not in anchors:
                        raise ValueError("an alias names no finished anchor; quote a value that starts with *")
                    value = anchors[event.anchor]
                    self._charge(value, len(stack))
                else:
                    value = container
                    container, key, anchor = stack.pop()
                    if anchor is not None:
                        anchors[anchor] = value

                if type(container) is dict:
                    if key is _NO_KEY:
                        key = value
                        if type(key) is not str and key is not _MERGE:
                            key = scalars.as_key(value, getattr(event, "value", "0"))
                        if key in container and key not in merged.get(id(container), ()):
                            duplicates.append((line + event.start_mark.line, key))
                    else:
                        if key is _MERGE:
                            merged.setdefault(id(container), set()).update(_merge(container, value))
                        else:
                            container[key] = value
                        key = _NO_KEY
                elif container is None:
                    return Document(value, first_line, 0, 0, False, tuple(item_lines), tuple(duplicates))
                else:
                    container.append(value)
                event = next_event()
        except ValueError as error:
            raise _Problem(line + _line(event), str(error)) from None

    def _charge(self, value: Json, depth: int) -> None:
        """An alias costs its expanded size, since whoever walks the result pays that."""
        pending = [(value, depth)]
        while pending:
            value, depth = pending.pop()
            self.alias_nodes += 1
            if isinstance(value, str):
                self.alias_characters += len(value)
            elif isinstance(value, dict | list):
                if depth >= MAX_DEPTH:
                    raise ValueError(_TOO_DEEP)
                children = [*value, *value.values()] if isinstance(value, dict) else value
                pending += [(child, depth + 1) for child in children]
            if self.alias_nodes > MAX_ALIAS_NODES or self.alias_characters > MAX_ALIAS_CHARACTERS:
                raise ValueError(
                    f"aliases expand past the limit of {MAX_ALIAS_NODES:,} nodes or {MAX_ALIAS_CHARACTERS:,} characters"
                )


def _line(event: Any) -> int:
    return int(event.start_mark.line)


def _merge(target: dict[str, Json], value: Json) -> list[str]:
    """`<<` applies where it stands, and in a list of merges the first wins. Returns the keys that it set."""
    sources = value if isinstance(value, list) else [value]
    if not all(isinstance(source, dict) for source in sources):
        raise ValueError("`<<` takes a mapping or a list of mappings")
    for source in reversed(sources):
        target.update(source)
    return [key for source in sources for key in source]
