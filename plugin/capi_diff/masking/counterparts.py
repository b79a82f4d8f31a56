"""What the cluster holds where Git's side has a value out of a Secret: an earlier value, or the decrypted one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers import ABSENT, Finding
from capi_normalizers.model import objects
from capi_normalizers.model.paths import Path
from capi_normalizers.model.values import Json, leaves

from . import texts
from .known import SHORTEST_PART, KnownSecrets

_LABEL = r"""[\s-]*+(?:["']?([\w.-]++)["']?\s*+[:=](?!//|=|$))?"""


def of(findings: Sequence[Finding], known: KnownSecrets) -> Iterator[Json]:
    """The findings are those of one object."""
    desired = _scalars((one.path, one.desired) for one in findings if one.desired is not ABSENT and not one.is_order)
    holders = {path: str(value) for path, value in desired.items() if _holds_one(str(value), known)}
    if not holders:
        return
    # An item of a list may have moved. It is then known by the way there and by its first word.
    by_start = {(_without_positions(path), _first_word(ours, known)): ours for path, ours in holders.items()}
    kept = set(desired.values())
    for path, theirs in _scalars((one.path, one.live) for one in findings if not one.is_order).items():
        moved = (by_start.get((_without_positions(path), word)) for word in (_first_word(str(theirs), known), ""))
        for ours in filter(None, {holders.get(path), *moved}) if theirs not in kept else ():
            if isinstance(theirs, str) and "\n" in theirs.strip() and "\n" in ours.strip():
                yield from _in_lines(ours, theirs, known)
            elif not _holds_one(str(theirs), known):
                yield _in_the_secrets_place(ours, theirs, known) if isinstance(theirs, str) else theirs


def _in_the_secrets_place(ours: str, theirs: str, known: KnownSecrets) -> str:
    """Without the text that stands around Git's secret too, which is then not masked wherever else it stands."""
    spans = texts.joined(known.spans(ours))
    if not spans or objects.is_placeholder_for(ours, ""):
        return theirs
    inner = theirs.removeprefix(ours[: spans[0][0]]).removesuffix(ours[spans[-1][1] :])
    return inner if len(re.sub(r"[\W_]", "", inner)) >= SHORTEST_PART else theirs


def _scalars(values: Iterable[tuple[Path, Json]]) -> dict[Path, Json]:
    found = (((*path, *location), leaf) for path, value in values for location, leaf in leaves(value))
    return {path: leaf for path, leaf in found if isinstance(leaf, str | int | float)}


def _without_positions(path: Path) -> Path:
    return tuple(step for step in path if not isinstance(step, int))


def _first_word(text: str, known: KnownSecrets) -> str:
    """Empty if that is the secret itself."""
    word = re.split(r"[\s=:]", text.lstrip(), maxsplit=1)[0]
    return "" if _holds_one(word, known) else word


def _holds_one(text: str, known: KnownSecrets) -> bool:
    return objects.is_placeholder_for(text, "") or any(known.spans(text))


def _in_lines(ours: str, theirs: str, known: KnownSecrets) -> Iterator[str]:
    """Lines correspond if they assign to the same key, or if neither assigns to any."""
    own_lines = set(ours.splitlines())
    keys = {_assigned(line)[0] for line in own_lines if _holds_one(line, known)}
    for line in theirs.splitlines():
        key, value = _assigned(line)
        if line not in own_lines and key in keys and not _holds_one(line, known):
            yield value


def _assigned(line: str) -> tuple[str | None, str]:
    label = re.match(_LABEL, line)
    assert label
    return label[1], line[label.end() :]
