"""One changed value as a line, or as a diff where it is long, has several lines or is an encoded file."""

import json

from capi_normalizers import ABSENT, Finding, format_path
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Json, same
from capi_normalizers.traces import TemplateChange

from .. import encoded
from ..system.console import Style
from .lines import Line, Mark, Name, Words
from .redact import MASK

_ONE_LINE = 110
_LONGEST = 2000
COLOURS: dict[Mark, Style] = {Mark.ADDED: "green", Mark.REMOVED: "red", Mark.CHANGED: "yellow"}


def cut(text: str) -> str:
    """What has been cut is not cut again."""
    if len(text) <= _LONGEST:
        return text
    ending = f"... ({len(text):,} characters)"
    return text[: _LONGEST - len(ending)] + ending


def inline(value: Json) -> str:
    if value is ABSENT:
        return "(absent)"
    if isinstance(value, str):
        return cut(value if value.startswith(MASK) else writer.scalar(value))
    return cut(json.dumps(value, ensure_ascii=False))


def line(change: Finding | TemplateChange) -> Line:
    live, desired, path = change.live, change.desired, Name(cut(format_path(change.path)))
    if change.is_order:
        orders = [cut("- " + " ".join(live)), cut("+ " + " ".join(desired))]
        return Line((Mark.CHANGED, path, ": the order differs"), "yellow", diff=orders)
    mark = Mark.ADDED if live is ABSENT else Mark.REMOVED if desired is ABSENT else Mark.CHANGED
    decoded = [_decoded(live), _decoded(desired)]
    if not same(decoded, [live, desired]) and not same(*decoded):
        return Line((mark, path, ", with its base64 decoded"), COLOURS[mark], diff=_diff(*decoded))
    sides = [side for side in (live, desired) if side is not ABSENT]
    first, *second = (Name(inline(side)) for side in sides)
    if len(" -> ".join((first, *second))) > _ONE_LINE or any(map(_has_lines, sides)):
        return Line((mark, path), COLOURS[mark], diff=_diff(live, desired))
    values: Words = (first, Mark.BECOMES, *second) if second else (first,)
    return Line((mark, path, ": ", *values), COLOURS[mark])


def _has_lines(value: Json) -> bool:
    return isinstance(value, str) and "\n" in value.strip("\n")


def _diff(live: Json, desired: Json) -> list[str]:
    from . import line_diff

    if isinstance(live, str) and isinstance(desired, str) and (_has_lines(live) or _has_lines(desired)):
        return list(map(cut, line_diff.hunks(live.split("\n"), desired.split("\n"))))
    marked = [(mark, side) for mark, side in (("-", live), ("+", desired)) if side is not ABSENT]
    return [cut(f"{mark} {row}") for mark, side in marked for row in writer.lines(side)]


def _decoded(value: Json) -> Json:
    """With each encoded file as its text. Masking has taken every one that holds a secret."""
    if isinstance(value, dict):
        return {key: _decoded(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_decoded, value))
    return encoded.as_file(value) or value if isinstance(value, str) else value
