"""Values that are secrets wherever they stand, and finding them in a text that a chart or an error has reshaped.

They are looked for in a form that indenting, quoting and escaping leave the same. `dependents` finds the other forms,
but only in what we render ourselves.
"""

import contextlib
import re
import threading
from collections import deque
from collections.abc import Iterator

from capi_normalizers import ManifestError
from capi_normalizers.model.values import Json, leaves

from .. import encoded
from ..encoded import Decoder
from . import Span, shapes, spellings

_SHORTEST_WORD = 4
"""Anything shorter would mask most ordinary values."""
SHORTEST_PART = 6
"""From this length on, a secret is found inside a word too."""
_PIECE = 32
"""A longer secret is kept as overlapping pieces, which bounds the work for each character of a text."""
_SHORTEST_CUT = 12
"""So many letters and digits in a row are found by themselves, as `trunc` leaves them."""
_LONGEST_IN_CUTS = 256
_PASSWORD_IN_AN_ADDRESS = r"(?:[\w+]++://)?[^\s:/]*+:(?![0-9]++(?:/|$)|//)(\S{6,}?)(?:@[^\s@]*+)?"
"""As in `user:password`, with or without a scheme and a host."""
_DEEPEST = 3
_NOT_TELLING = ("true", "false", "null")
_IN_A_WORD = r"[\w./-]"


class KnownSecrets:
    """Any thread may add to it."""

    def __init__(self) -> None:
        self._pending: deque[Iterator[Json]] = deque()
        self._added: set[str] = set()
        self._pieces: set[str] = set()
        self._lengths: dict[str, frozenset[int]] = {}
        """Those of the pieces, by how they start."""
        self._lock, self._catching_up = threading.Lock(), threading.RLock()

    @property
    def is_empty(self) -> bool:
        return not (self._pending or self._pieces)

    def has(self, text: str) -> bool:
        """Whether just this was added, by itself or as a part."""
        return text in self._added

    def add_later(self, values: Iterator[Json]) -> None:
        """They are worked out only if there is ever a text to search."""
        self._pending.append(values)

    def add(self, value: Json, decoder: Decoder | None = None, depth: int = 0) -> None:
        """A chart may use a secret whole, or parse or decode it and use a part."""
        if isinstance(value, str):
            self._add_text(value, decoder or Decoder(value), depth)
        elif isinstance(value, dict | list):
            for location, leaf in leaves(value):
                for key in (key for key in location if isinstance(key, str) and key not in self._added):
                    self._add_key(key)
                if leaf:
                    self.add(leaf, decoder, depth)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self.add_whole(str(value))
            self.add_whole(re.sub(r"\.?0*e", "e", f"{value:.14e}"))  # As Go prints a float, which helm makes of it.

    def _add_key(self, key: str) -> None:
        """As in a mapping from tokens to roles."""
        if shapes.looks_random(key):
            self._added.add(key)
            self.add_whole(key)

    def _add_text(self, text: str, decoder: Decoder, depth: int) -> None:
        if text in self._added:
            return
        self._added.add(text)
        self.add_whole(text)
        if depth < _DEEPEST:
            for part in _parts(text, decoder):
                self.add(part, decoder, depth + 1)

    def add_whole(self, text: str) -> None:
        if len(text := text.strip()) < _SHORTEST_WORD or text in _NOT_TELLING:
            return
        forms = {text, *(spelling.bare for spelling in spellings.of(text))}
        forms = {form for form in forms if len(form) >= _SHORTEST_WORD and form not in _NOT_TELLING}
        with self._lock:
            for piece in (piece for form in forms for piece in _pieces(form)):
                self._pieces.add(piece)
                start = piece[:_SHORTEST_WORD]
                self._lengths[start] = self._lengths.get(start, frozenset()) | {len(piece)}

    def spans(self, text: str) -> Iterator[Span]:
        """An encoded stretch that holds a secret goes whole."""
        with self._catching_up:
            while self._pending:
                for value in self._pending.popleft():
                    self.add(value)
        if self._pieces:
            yield from self._spans(text, Decoder(text), 0)

    def _spans(self, text: str, decoder: Decoder, depth: int) -> Iterator[Span]:
        for start, end in self._as_they_are(text):
            if end - start >= SHORTEST_PART or _stands_alone(text, start, end):
                yield start, end
        for spelling in spellings.of(text):
            for start, end in self._as_they_are(spelling.bare):
                span = spelling.origin(start, end)
                if end - start >= SHORTEST_PART or _stands_alone(text, *span):
                    yield span
        for run in encoded.runs(text) if depth < _DEEPEST else ():
            if self._may_encode_one(run[0], decoder, depth):
                yield run.span()

    def _may_encode_one(self, run: str, decoder: Decoder, depth: int) -> bool:
        try:
            return any(any(self._spans(reading, decoder, depth + 1)) for reading in decoder.readings(run))
        except encoded.TooLarge:
            return True

    def _as_they_are(self, text: str) -> Iterator[Span]:
        for start in range(len(text) - _SHORTEST_WORD + 1):
            for length in self._lengths.get(text[start : start + _SHORTEST_WORD], ()):
                end = start + length
                if end <= len(text) and text[start:end] in self._pieces:
                    yield start, end


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not re.search(_IN_A_WORD, text[max(start - 1, 0) : start] + text[end : end + 1])


def _pieces(text: str) -> Iterator[str]:
    for start in range(0, len(text) - _PIECE, _PIECE // 2):
        yield text[start : start + _PIECE]
    yield text[-_PIECE:]
    for word in re.findall(r"[^\W_]++", text) if len(text) <= _LONGEST_IN_CUTS else ():
        yield from (word[start : start + _SHORTEST_CUT] for start in range(len(word) - _SHORTEST_CUT + 1))


def _parts(text: str, decoder: Decoder) -> Iterator[Json]:
    """The values of a YAML or JSON text, or else its lines and what each assigns; and the text behind base64."""
    from capi_normalizers.kubeyaml import reader

    values = []
    with contextlib.suppress(ManifestError):
        values = [document.value for document in reader.read(text, "")]
    yield from values
    trees = (value for value in values if isinstance(value, dict | list))
    if all(leaf is None for tree in trees for _, leaf in leaves(tree)):
        lines = text.strip().splitlines()
        if len(lines) == 1:  # For a targetPath, helm reads `{a,b}` as a list and `a,b=c` as two settings.
            lines = re.split(r"(?<!\\),", lines[0])
        for line in lines:
            yield from (line.strip("{}"), line.partition("=")[2].strip("{}"))
    if len(text) <= _LONGEST_IN_CUTS and (address := re.fullmatch(_PASSWORD_IN_AN_ADDRESS, text)):
        yield address[1]
    if re.fullmatch(r"[A-Za-z0-9+/\n]++=*+\s*+", text):
        with contextlib.suppress(encoded.TooLarge):
            yield decoder.as_text(text)
