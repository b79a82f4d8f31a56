"""Stretches of a text that may be base64, base32 or hexadecimal, and what they decode to.

Decoding finds a secret wherever it lies in a longer encoded text, which a list of its own encodings would not.
"""

import base64
import binascii
import codecs
import contextlib
import io
import re
from collections.abc import Iterator

_FILLER = "\ue000"
"""It takes up the rest of an escape's place, so that a run is where it was."""
_LETTER = rf"[A-Za-z0-9+/_{_FILLER}-]"
# Lines are one wrapped run, unless the next word is a key.
_GOING_ON = rf"\s++(?={_LETTER}++(?![:.]))"
_RUN = rf"(?:{_LETTER}{{60,}}+{_GOING_ON})++{_LETTER}++=*+|{_LETTER}{{6,}}+=*+"
_RUN_IN_SHORT_LINES = rf"(?<!{_LETTER})(?:{_LETTER}{{16,59}}+{_GOING_ON})++{_LETTER}++=*+"
_RUN_OF_BYTES = r"\b[0-9a-fA-F]{2}(?:[ :][0-9a-fA-F]{2}\b){3,}+"
_ESCAPE = r"%(?:0[AD]|2[BF]|3D)|\\++(?:[/nrt\r\n]|u00(?:2[bBfF]|3[dD]))?"
"""How a URL, JSON or a shell spells a letter of base64, or the end of a line."""
_ESCAPED_LETTERS = {"2B": "+", "2F": "/", "\\/": "/", "3D": "="}
_GZIP = b"\x1f\x8b"
_MOST_GROWTH = 32
_MOST_UNPACKED = 4 << 20
_SHORTEST_FILE = 16
_FROM_URL_SAFE = str.maketrans("-_", "+/", f"=: \t\r\n{_FILLER}")


class TooLarge(Exception):
    """A run unpacks to more than is read, so nobody knows what it holds."""


def runs(text: str) -> Iterator[re.Match[str]]:
    """They may overlap, since short lines may as well be runs of their own."""
    for spelling in dict.fromkeys((text, re.sub(_ESCAPE, _in_its_place, text))):
        for pattern in (_RUN, _RUN_IN_SHORT_LINES, _RUN_OF_BYTES):
            yield from re.finditer(pattern, spelling)


def _in_its_place(escape: re.Match[str]) -> str:
    letter = _ESCAPED_LETTERS.get(escape[0][-2:].upper())
    return letter.rjust(len(escape[0]), _FILLER) if letter else " " * len(escape[0])


def as_file(value: str) -> str:
    """Empty unless the whole value is one run, and that is a text with words or lines, such as a script."""
    if len(run := value.strip()) < _SHORTEST_FILE or not re.fullmatch(_RUN, run):
        return ""
    try:
        text = Decoder(value).as_text(run)
    except TooLarge:
        return ""
    return text if "\ufffd" not in text and re.search(r"\s", text) and "".join(text.split()).isprintable() else ""


class Decoder:
    """For the runs of one text and of all texts inside it, which share one limit. Its methods raise TooLarge."""

    def __init__(self, text: str) -> None:
        self._room = min(_MOST_GROWTH * len(text), _MOST_UNPACKED)
        self._unpacked: dict[bytes, bytes] = {}

    def as_text(self, run: str) -> str:
        """Empty unless the run is the base64 of a text, which may have a few bytes that are no UTF-8."""
        try:
            text = _text(self._from_base64(run.translate(_FROM_URL_SAFE)))
        except ValueError:
            return ""
        return text if text.count("\ufffd") <= len(text) // 20 else ""

    def readings(self, run: str) -> Iterator[str]:
        """All that a run may stand for. Other letters may be joined to its start, so each alignment is tried."""
        letters = run.translate(_FROM_URL_SAFE)
        for start in range(4):
            with contextlib.suppress(ValueError):
                yield _text(self._from_base64(letters[start:]))
        for digits in re.findall(r"[0-9a-fA-F]{8,}+", letters):
            for rest in (digits, digits[1:]):
                yield bytes.fromhex(rest[: len(rest) // 2 * 2]).decode(errors="replace")
        for digits in re.findall(r"[A-Z2-7]{7,}+|(?<![a-z])(?=[a-z]*+[2-7])[a-z2-7]{7,}+", letters):
            for rest in (digits[start:].upper() for start in range(8)):
                yield base64.b32decode(rest + "A" * (-len(rest) % 8)).decode(errors="replace")

    def _from_base64(self, letters: str) -> bytes:
        whole = letters[:-1] if len(letters) % 4 == 1 else letters
        data = binascii.a2b_base64(whole.encode(errors="ignore") + b"==")
        if not data.startswith(_GZIP):  # cloud-init and Ignition take files in that form.
            return data
        if data not in self._unpacked:
            self._unpacked[data] = self._unpack(data) or data
        return self._unpacked[data]

    def _unpack(self, data: bytes) -> bytes:
        """Every member, as far as it is undamaged."""
        import gzip
        import zlib

        chunks = []
        with contextlib.suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(io.BytesIO(data)) as file:
            while self._room >= 0 and (chunk := file.read1(2**13)):
                self._room -= len(chunk)
                chunks.append(chunk)
        if self._room < 0:
            raise TooLarge
        return b"".join(chunks)


def _text(data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8", "replace")
