"""The errors that stand for bad input."""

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
