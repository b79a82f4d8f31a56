"""Making edits in a document's own text, so that its comments, quoting and layout stay.

The caller reads the result back: nothing here is trusted to be right.
"""

import itertools
import json
import re
from collections.abc import Sequence

from ..model.edits import Edit
from ..model.values import ABSENT, Json, Location
from . import positions, writer
from .positions import Span

_Splice = tuple[int, int, str]


def _route(root: Span, location: Location) -> list[Span]:
    """The spans from the root to a location, or none if an anchor, an alias, a tag or a merge is in the way."""
    spans = positions.route(root, location)
    return [] if len(spans) <= len(location) or any(span.shared for span in spans) else spans


def apply(text: str, edits: Sequence[Edit], is_json: bool) -> tuple[str, list[Edit]]:
    """The edited text, and the edits that it could not take. Edits that touch each other take a round each."""
    refused: list[Edit] = []
    while edits:
        root = positions.parse(text, is_json)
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


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _line_end(text: str, position: int) -> int:
    """The start of the next line, unless the position is one already, as it is after a block scalar."""
    return text.find("\n", position - 1) + 1 or len(text)


def _drop(text: str, parent: Span, node: Span) -> _Splice:
    before = max((other.end for other in parent.children.values() if other.entry < node.entry), default=None)
    after = min((other.entry for other in parent.children.values() if other.entry > node.entry), default=None)
    if before is None and after is None:
        return node.entry, node.end, "" if parent.flow else "{}"
    if parent.flow:
        return (node.entry, after, "") if after is not None else (before or 0, node.end, "")
    if comment := re.match(r"[ \t]+(?=#)", text[node.end : _line_end(text, node.end)]):
        return node.entry, node.end + comment.end(), ""
    if not text[_line_start(text, node.entry) : node.entry].strip():
        return _line_start(text, node.entry), _line_end(text, node.end), ""
    # The field shares its line with an item's dash, so whatever comes next moves up.
    return node.entry, len(text) - len(text[node.end :].lstrip()), ""


def _reorder(text: str, node: Span, order: Sequence[int]) -> _Splice:
    items = list(node.children.values())
    if node.flow:
        spans = [(item.start, item.end) for item in items]
    else:
        ends = [_line_end(text, item.end) for item in items]
        spans = list(zip([_line_start(text, node.start), *ends], ends, strict=False))
    gaps = [text[one[1] : other[0]] for one, other in itertools.pairwise(spans)]
    moved = (text[slice(*spans[index])] + gap for index, gap in zip(order, [*gaps, ""], strict=True))
    return spans[0][0], spans[-1][1], "".join(moved)
