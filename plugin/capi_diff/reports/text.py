"""The default report, for a terminal."""

from collections.abc import Iterator

from capi_normalizers import Report

from ..system.console import Painter, Style
from . import outline, values, wording
from .lines import Line, Words, plain

_DIFF_COLOURS: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}


def render(report: Report, paint: Painter, explain: bool, fold: bool) -> str:
    told = outline.of(report, explain, fold)
    opening = told.verdict or (wording.incomplete(report) if report.unseen else "")
    blocks = [[paint(opening, "bold")]] if opening else []
    for section in (*told.foremost, *told.rest, *told.remarks, *told.explained):
        blocks.append([row for line in section for row in _rows(line, "", paint)])
    blocks.append([paint(told.tally, "bold"), *([paint(told.legend, "dim")] if told.legend else [])])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _rows(line: Line, indent: str, paint: Painter) -> Iterator[str]:
    yield indent + paint(_spelled(line.words), line.style)
    yield from (f"{indent}    {paint(row, _DIFF_COLOURS.get(row[0], ''))}" for row in line.diff)
    yield from (f"{indent}    {paint(_spelled(note.words), note.style)}" for note in line.notes)
    for inner in line.beneath:
        yield from _rows(inner, f"{indent}  ", paint)


def _spelled(words: Words) -> str:
    return "".join(values.cut(plain((word,))) for word in words)
