"""A pull-request comment: what matters in view, the rest folded away, and never more than GitHub accepts."""

import re
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers import Report

from ..system.console import count, inert
from . import outline, values, wording
from .lines import Line, Mark, Name, Strong, Words
from .outline import Section

LIMIT = 65_536
_ROOM_FOR_THE_FRAME = 1_000
_LONGEST_SECTION = LIMIT // 4
_MOST_DIFF_ROWS = 200
_LONGEST_IN_VIEW = 3_000
"""The other changes are folded away if they take more."""
_ARROW = "\u2192"
_VERBS = {Mark.ADDED: "Adds ", Mark.REMOVED: "Removes "}
_PLAIN_WORD = re.compile(r"(?:[A-Z][A-Za-z]*|[a-z]+)(?:[-'][A-Za-z]+)*|[0-9]+(?:,[0-9]{3})*|\?|")
_TOKEN = re.compile(r"`[^`]++`[.,;:)]*+(?![^ ])|[^ ]++")


def render(report: Report, explain: bool, fold: bool) -> str:
    told = outline.of(report, explain, fold)
    closing = " ".join(filter(None, (told.tally if told.verdict else "", _prose(told.legend))))
    title = told.verdict or f"{told.tally} {wording.incomplete(report) if report.unseen else ''}".strip()
    room = _Room(LIMIT - _ROOM_FOR_THE_FRAME - _size(title + closing))
    blocks = [f"### capi-diff: {title}", *room.take(told.foremost)]
    remarks, rest = room.take(told.remarks), room.take(told.rest)
    is_in_view = _size("".join(rest)) <= _LONGEST_IN_VIEW
    blocks += (
        [*rest, *remarks]
        if is_in_view
        else [*remarks, *_details("Other changes" if told.foremost else "The changes", rest)]
    )
    blocks += _details("Explained differences", room.take([list(one[0].beneath) for one in told.explained]))
    notices = set(wording.notices(report))
    warnings = [Line((values.cut(text),)) for text in report.warnings if text not in notices]
    blocks += _details(count(len(warnings), "warning"), room.take([warnings] if warnings else []))
    if room.left_out:
        blocks.append(f"{count(room.left_out, 'section')} did not fit in a comment; `--output text` has all of it.")
    return "\n\n".join(filter(None, (*blocks, closing))) + "\n"


def _size(text: str) -> int:
    return len(text.encode(errors="backslashreplace"))


class _Room:
    """What is taken first has the best chance to fit."""

    def __init__(self, size: int) -> None:
        self._left, self.left_out = size, 0

    def take(self, sections: Iterable[Section]) -> list[str]:
        taken = []
        for section in sections:
            text = _section(section) if self._left > 0 else ""
            self._left -= _size(text) + 2
            if self._left >= 0:
                taken.append(text)
            else:
                self.left_out += 1
        return taken


def _details(title: str, blocks: Sequence[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"] if blocks else []


def _section(section: Section) -> str:
    first, rows = section[0], []
    title = _line(first)
    if len(section) == 1 and first.beneath and not first.notes and _size(title) <= _LONGEST_SECTION:
        rows, section = [f"#### {title[0].upper()}{title[1:]}\n"], list(first.beneath)
    items, room = [row for line in section for row in _items(line, "")], _LONGEST_SECTION
    for number, item in enumerate(items):
        room -= _size(item)
        if room < 0:
            rows.append(f"- and {count(len(items) - number, 'more line')}, which `--output text` has")
            break
        rows.append(item)
    return "\n".join(rows)


def _items(line: Line, indent: str) -> Iterator[str]:
    text = _line(line)
    if line.style == "red" and not line.beneath and not isinstance(line.words[0], Mark):
        text = f":warning: {text}"
    for note in line.notes:
        is_a_place = note is line.notes[0] and note.words[0] in ("in ", "for ")
        text += f", {_words(note.words)}" if is_a_place else f"<br>{_line(note)}"
    yield f"{indent}- {text}"
    if line.diff:
        yield "\n".join(f"{indent}  {row}" for row in _fenced(line.diff))
    for inner in line.beneath:
        yield from _items(inner, f"{indent}  ")


def _fenced(diff: Sequence[str]) -> list[str]:
    rows, room = [], _LONGEST_SECTION // 2
    for row in map(inert, diff[:_MOST_DIFF_ROWS]):
        room -= _size(row)
        if room < 0:
            break
        rows.append(row)
    if len(rows) < len(diff):
        rows.append(f"... and {count(len(diff) - len(rows), 'more line')}")
    fence = _fence("\n".join(rows), 3)
    return [f"{fence}diff", *rows, fence]


def _line(line: Line) -> str:
    first, *rest = line.words
    if isinstance(first, Mark):
        is_a_value = bool(rest) and isinstance(rest[0], Name)  # A whole object's line has its own verb.
        return (_VERBS.get(first, "") if is_a_value else "") + _words(tuple(rest))
    return _words(line.words)


def _words(words: Words) -> str:
    return "".join(map(_word, words))


def _word(word: str | Mark) -> str:
    match word:
        case Mark():
            return f" {_ARROW} "
        case Name():
            return _code(values.cut(word))
        case Strong():
            return f"**{word}**"
    return _prose(values.cut(word))


def _prose(text: str) -> str:
    """A sentence may hold users' text. Whatever is no plain word gets code marks, and so is no link or mention."""
    return _TOKEN.sub(lambda token: _token(token[0]), inert(text))


def _token(token: str) -> str:
    opening = "(" if token.startswith("(") else ""
    word = token.removeprefix(opening).rstrip(".,;:)")
    if token == "->":
        return _ARROW
    if _PLAIN_WORD.fullmatch(word) and word not in ("true", "false"):
        return token
    is_marked = len(word) > 2 and word[0] == word[-1] == "`"
    return opening + _code(word[1:-1] if is_marked else word) + token[len(opening + word) :]


def _code(text: str) -> str:
    text = inert(text)
    fence, padding = _fence(text, 1), " " if text[:1] in "` " or text[-1:] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, *(len(run) + 1 for run in re.findall("`*", text)))
