"""The errors that stand for bad input, and the two ways in which working out a topology ends without an answer."""

from collections.abc import Iterable

_MOST_CHOICES_SHOWN = 20


class InputError(ValueError):
    """Input that cannot be used. The message says what failed, where and what to try, and quotes no secret."""


class ManifestError(InputError):
    """Text that cannot be read, or objects that cannot be compared."""


class PackError(InputError):
    """A rule pack that cannot be used."""


class UsageError(InputError):
    """An argument, an option or a variable that cannot be used."""


def suggestion(word: object, choices: Iterable[object]) -> str:
    """What to write in place of a word that is none of the choices."""
    import difflib

    names = sorted(map(str, choices))
    close = difflib.get_close_matches(str(word), names, 1)
    return f"did you mean {close[0]}?" if close else "use one of " + ", ".join(names[:_MOST_CHOICES_SHOWN])


class Stall(Exception):
    """The topology controller would fail here, at every try."""


class RefusedWrite(Stall):
    """It would get as far as writing an object, and what it wrote before stays."""


class Unknowable(Exception):
    """What the controller would make cannot be computed from the inputs."""

    def __init__(self, reason: str, is_runaway: bool = False) -> None:
        super().__init__(reason)
        self.is_runaway = is_runaway
