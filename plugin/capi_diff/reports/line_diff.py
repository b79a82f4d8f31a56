"""A line diff whose time grows in step with its input. Past a work limit, a stretch shows as replaced."""

import bisect
import difflib
from collections import Counter
from collections.abc import Iterator, Sequence

_CONTEXT = 3
_MOST_PAIRS = 10_000
Row = tuple[str, str]


def hunks(live: Sequence[str], desired: Sequence[str]) -> Iterator[str]:
    """The lines of a unified diff, without file names."""
    rows = list(_rows(live, desired))
    shown = {
        near for at, (mark, _) in enumerate(rows) if mark != " " for near in range(at - _CONTEXT, at + _CONTEXT + 1)
    }
    live_line = desired_line = 0
    hunk: list[Row] = []
    for index, (mark, text) in enumerate([*rows, (" ", "")]):
        if index in shown and index < len(rows):
            hunk.append((mark, text))
        elif hunk:
            spans = [
                _span(end, sum(m != other for m, _ in hunk)) for end, other in ((live_line, "+"), (desired_line, "-"))
            ]
            yield f"@@ -{spans[0]} +{spans[1]} @@"
            yield from (m + line for m, line in hunk)
            hunk = []
        live_line += mark != "+"
        desired_line += mark != "-"


def _span(end: int, length: int) -> str:
    return f"{end - length + bool(length)},{length}"


def _rows(live: Sequence[str], desired: Sequence[str]) -> Iterator[Row]:
    at_live = at_desired = 0
    for i, d in [*_anchors(live, desired), (len(live), len(desired))]:
        yield from _stretch(live[at_live:i], desired[at_desired:d])
        yield from ((" ", line) for line in live[i : i + 1])
        at_live, at_desired = i + 1, d + 1


def _anchors(live: Sequence[str], desired: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that stand exactly once on each side (patience diff)."""
    live_counts, desired_counts = Counter(live), Counter(desired)
    places = {line: d for d, line in enumerate(desired) if desired_counts[line] == 1 and live_counts[line] == 1}
    ends: list[int] = []
    before: dict[int, int | None] = {}
    partner = {places[line]: i for i, line in enumerate(live) if line in places}
    for d in partner:
        length = bisect.bisect_left(ends, d)
        before[d] = ends[length - 1] if length else None
        ends[length : length + 1] = [d]
    run = []
    last = ends[-1] if ends else None
    while last is not None:
        run.append((partner[last], last))
        last = before[last]
    return run[::-1]


def _stretch(live: Sequence[str], desired: Sequence[str]) -> Iterator[Row]:
    shorter = min(len(live), len(desired))
    head = next((n for n in range(shorter) if live[n] != desired[n]), shorter)
    tail = next((n for n in range(shorter - head) if live[-n - 1] != desired[-n - 1]), shorter - head)
    old, new = live[head : len(live) - tail], desired[head : len(desired) - tail]
    yield from ((" ", line) for line in live[:head])
    blocks = [(len(old), len(new), 0)]
    if 1 < len(old) * len(new) <= _MOST_PAIRS:
        blocks = list(difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    at_old = at_new = 0
    for i, d, length in blocks:
        yield from (("-", line) for line in old[at_old:i])
        yield from (("+", line) for line in new[at_new:d])
        yield from ((" ", line) for line in old[i : i + length])
        at_old, at_new = i + length, d + length
    yield from ((" ", line) for line in live[len(live) - tail :])
