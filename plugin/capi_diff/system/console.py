"""Standard output and error: users' text stays text, and a result is written whole or not at all."""

import os
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from . import workflow_commands

FAILURE = 2
Style = Literal["", "bold", "dim", "red", "green", "yellow", "cyan"]
_CODES: dict[Style, str] = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Colour(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


class Outcome(NamedTuple):
    """What a command ends with. `notes` go to standard error."""

    output: str | bytes = ""
    status: int = 0
    notes: Sequence[str] = ()
    names_the_unseen: bool = False
    """Whether the output itself says what could not be read."""


def inert(text: str) -> str:
    """Spell out what a terminal would act on or hide, line breaks included, and what a CI runner would obey."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
    return workflow_commands.out_of_text(text)


class Painter(NamedTuple):
    """Makes a line inert, and colours it if colour is on."""

    colour: bool

    def __call__(self, text: str, style: Style = "") -> str:
        return f"\x1b[{_CODES[style]}m{inert(text)}\x1b[0m" if self.colour and style else inert(text)


def painter(choice: Colour) -> Painter:
    automatic = os.isatty(1) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Painter(choice is Colour.ALWAYS or (choice is Colour.AUTO and automatic))


def _write(descriptor: int, data: str | bytes) -> None:
    with open(descriptor, "wb", closefd=False) as stream:
        stream.write(data.encode(errors="backslashreplace") if isinstance(data, str) else data)


def say(message: str) -> None:
    _write(2, f"capi-diff: {inert(message)}\n")


def emit(output: str | bytes, notes: Iterable[str]) -> None:
    sys.stdout.flush()
    _write(1, output)
    for note in notes:
        say(note)


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
