"""What a renderer makes of a secret, such as its hash or its reverse, which no search for the secret would find.

The renderer has run a second time, with `decoys`. A word that stands nowhere in that run, neither in what it read nor
in what it printed, may depend on a secret. So if that run fails, all that the renderer worked out is taken for one.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from capi_normalizers import ABSENT, ManifestError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, dig, map_at

from . import shapes
from .known import SHORTEST_PART

_WORD = r"[^\W_]++"
_ORDINARY = r"(?:[A-Z]*+[a-z]{2,}+)*+[A-Z]*+"
_SHORTEST_TELLING = 4
"""A shorter word may stand elsewhere by chance."""


class Dependents:
    """`innocent` are the texts that the run with decoys read and printed."""

    def __init__(self, innocent: Iterable[str]) -> None:
        self._innocent = {word for text in innocent for word in re.findall(_WORD, text.casefold())}

    def in_output(self, output: str, with_decoys: str, only_with_counterparts: bool = False) -> Iterator[str]:
        for ours, theirs in _differing_scalars(_documents(output), _documents(with_decoys)):
            if theirs or not only_with_counterparts:
                yield from self._in_text(ours, theirs)

    def in_errors(self, errors: str, with_decoys: str) -> Iterator[str]:
        """Unless both runs end alike, the renderer's own words are known only by being ordinary ones."""
        if len(errors.split()) == len(with_decoys.split()):
            yield from self._in_text(errors, with_decoys)
        else:
            yield from self._in_text(errors, re.sub(_WORD, _if_ordinary, errors))

    def _in_text(self, text: str, counterpart: str) -> Iterator[str]:
        """Words that follow each other are one secret, since each alone may be too short to look for."""
        words, theirs = list(re.finditer(_WORD, text)), re.findall(_WORD, counterpart)
        beside: dict[re.Match[str], str] = {}
        if len(theirs) == len(words):
            beside = dict(zip(words, theirs, strict=True))
        for depends, run in itertools.groupby(words, key=lambda word: self._depends(word[0], beside.get(word, ""))):
            if depends:
                found = list(run)
                yield _long_enough(text, found[0].start(), found[-1].end())

    def _depends(self, word: str, counterpart: str) -> bool:
        if counterpart and len(word) < _SHORTEST_TELLING:
            return word != counterpart
        return word != counterpart and word.casefold() not in self._innocent


def _if_ordinary(word: re.Match[str]) -> str:
    """A word of prose, a name in camel case, or a line's number. Anything else becomes another word."""
    return word[0] if len(word[0]) < _SHORTEST_TELLING or re.fullmatch(_ORDINARY, word[0]) else "x"


def _long_enough(text: str, start: int, end: int) -> str:
    """A part of a text, with so much of what is joined to it that it will be found there."""
    if end - start >= 2 * SHORTEST_PART or len(re.sub(r"[\W_]", "", text[start:end])) >= SHORTEST_PART:
        return text[start:end]
    before = re.split(r"\s", text[max(start - SHORTEST_PART, 0) : start])[-1]
    return before + text[start:end] + re.split(r"\s", text[end : end + SHORTEST_PART])[0]


def _differing_scalars(ours: Json, theirs: Json) -> Iterator[tuple[str, str]]:
    """Each with its counterpart, if it has one. Items have one only in a list of the same length."""
    if isinstance(ours, dict):
        lost = [name for name in ours if dig(theirs, name) is ABSENT]
        gained = [name for name in map_at(theirs) if name not in ours]
        renamed: dict[str, str] = dict(zip(lost, gained, strict=True)) if len(lost) == len(gained) else {}
        yield from ((name, renamed.get(name, "")) for name in lost if renamed or _may_be_made_of_one(name))
        for name, inner in ours.items():
            yield from _differing_scalars(inner, dig(theirs, renamed.get(name) or name))
    elif isinstance(ours, list):
        if not isinstance(theirs, list) or len(theirs) != len(ours):
            theirs = ABSENT
        for index, item in enumerate(ours):
            yield from _differing_scalars(item, dig(theirs, index))
    elif type(ours) in (str, int, float) and ours != theirs:
        yield str(ours), str(theirs) if type(theirs) in (str, int, float) else ""


def _may_be_made_of_one(key: str) -> bool:
    """Most keys that only one run has belong to a block that a decoy has switched off."""
    words = re.findall(_WORD, key)
    return shapes.looks_random(key) or any(len(word) >= SHORTEST_PART and not word.isalpha() for word in words)


def _documents(output: str) -> list[Json]:
    try:
        return [document.value for document in reader.read(output, "")]
    except ManifestError:
        return []
