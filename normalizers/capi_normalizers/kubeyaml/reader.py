"""Text to values, as kubectl reads it: YAML streams and concatenated JSON, within fixed limits.

Errors name a line and a cause but never quote the text, which may be a Secret.
"""

import contextlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..model.errors import ManifestError
from ..model.values import Json, Location, too_deep
from . import TOO_DEEP, Document, Problem, block_style, scalars

if TYPE_CHECKING:
    from .events import Builder

_MOST_REPEATS_LOCATED = 100
_MAY_BE_JSON = re.compile(r'\s*\{\s*["}]')
_MARKER = re.compile(r"\n---[^\n]*")


def read(text: str, name: str) -> list[Document]:
    """Every document that is neither empty nor null."""
    try:
        if not _MAY_BE_JSON.match(text):
            return list(_yaml_documents(text))
        try:
            return list(_json_documents(text))
        except json.JSONDecodeError as error:
            try:
                return list(_yaml_documents(text))
            except Problem:
                if not re.match(r'\s*\{\s*"', text):
                    raise
                raise Problem(error.lineno, f"broken JSON: {error.msg}") from None
    except Problem as problem:
        raise ManifestError(f"{name}:{problem.line}: {problem.cause}") from None


def line_of(text: str, document: Document, location: Location) -> int:
    """The line of a value in the stream `text`, or of the nearest one around it."""
    from .lines import Lines

    return Lines(text, document).of(location)


def _located_repeats(text: str, line: int, names: list[str]) -> tuple[tuple[int, str], ...]:
    """Python's JSON parser tells no positions, so libyaml looks again."""
    from . import editor

    with contextlib.suppress(editor.YAMLError):
        found = sorted(editor.repeated_keys(editor.parse(text, is_json=True)))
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
            raise Problem(line, TOO_DEEP) from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise Problem(line, "broken JSON: a number is out of range") from None
        if too_deep(value):
            raise Problem(line, TOO_DEEP)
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


def _yaml_documents(text: str) -> Iterator[Document]:
    """kubectl cuts a stream at each line that starts with `---`, and parses the pieces by themselves."""
    builder = None
    markers = [found.span() for found in _MARKER.finditer(text)]
    if opening := re.match(r"\ufeff?---[^\n]*", text):
        markers.insert(0, opening.span())
    start, line = 0, 1
    for marker_start, marker_end in [*markers, (len(text), len(text))]:
        end = min(marker_start + 1, len(text)) if text.startswith("\n", marker_start) else marker_start
        piece = text[start:end]
        if not (document := block_style.document(piece, line)):
            builder = builder or _builder()
            document = builder.document(piece, line)
        if document.value is not None:
            yield document._replace(start=start, end=end)
        line += text.count("\n", start, marker_end)
        rest = text[marker_start:marker_end].partition("---")[2].strip()
        if rest and not rest.startswith("#"):
            raise Problem(line, "only a comment may follow `---`; start the document on the next line")
        start = marker_end + 1
        line += 1


def _builder() -> "Builder":
    from .events import Builder  # PyYAML is slow to load, and what kubectl prints seldom needs it.

    return Builder()
