"""Stretches of a text that may be base64, base32 or hexadecimal, and what they decode to.

Decoding finds a secret wherever it lies in a longer encoded text, which a list of its own encodings would not.
"""

import base64
import binascii
import contextlib
import gzip
import io
import re
import zlib
from collections.abc import Iterator

_LETTER = r"[A-Za-z0-9+/_-]"
# Lines are one wrapped run, unless the next word is a key.
_GOING_ON = rf"\s++(?={_LETTER}++(?![:.]))"
_RUN = rf"(?:{_LETTER}{{60,}}+{_GOING_ON})++{_LETTER}++=*+|{_LETTER}{{6,}}+=*+"
_RUN_IN_SHORT_LINES = rf"(?<!{_LETTER})(?:{_LETTER}{{16,59}}+{_GOING_ON})++{_LETTER}++=*+"
_RUN_IN_A_URL = rf"(?:{_LETTER}|%2[BF]){{6,}}+(?:%3D)*+"
_GZIP = b"\x1f\x8b"
_MOST_GROWTH = 32
_MOST_UNPACKED = 4 << 20
_SHORTEST_FILE = 16
_FROM_URL_SAFE = str.maketrans("-_", "+/", "= \t\r\n")


class TooLarge(Exception):
    """A run unpacks to more than is read, so nobody knows what it holds."""


def runs(text: str) -> Iterator[re.Match[str]]:
    """They may overlap, since short lines may as well be runs of their own."""
    yield from re.finditer(_RUN, text)
    yield from re.finditer(_RUN_IN_SHORT_LINES, text)
    if "%2B" in text or "%2F" in text:
        yield from (run for run in re.finditer(_RUN_IN_A_URL, text) if "%2" in run[0])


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
            text = self._from_base64(_letters(run)).decode(errors="replace")
        except ValueError:
            return ""
        return text if text.count("\ufffd") <= len(text) // 20 else ""

    def readings(self, run: str) -> Iterator[str]:
        """All that a run may stand for. Other letters may be joined to its start, so each alignment is tried."""
        letters = _letters(run)
        for start in range(4):
            with contextlib.suppress(ValueError):
                yield self._from_base64(letters[start:]).decode(errors="replace")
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
        chunks = []
        with contextlib.suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(io.BytesIO(data)) as file:
            while self._room >= 0 and (chunk := file.read1(2**13)):
                self._room -= len(chunk)
                chunks.append(chunk)
        if self._room < 0:
            raise TooLarge
        return b"".join(chunks)


def _letters(run: str) -> str:
    return run.replace("%2B", "+").replace("%2F", "/").replace("%3D", "").translate(_FROM_URL_SAFE)
