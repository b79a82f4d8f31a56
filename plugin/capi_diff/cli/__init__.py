"""From arguments to an exit status: choose the external diff or a command, print what it ends with, and fail with 2."""

import contextlib
import os
import re

from capi_normalizers import InputError

from ..diagnostics import Diagnostics, internal_error
from ..reports.redact import Redactor
from ..system import console
from ..system.console import FAILURE, Outcome
from ..system.watchdog import Overworked

COMMANDS = (
    "diff",
    "plan",
    "init",
    "render",
    "normalize",
    "migrate",
    "ignore-rules",
    "check",
    "snapshot",
    "argocd",
    "rules",
    "webhook",
    "monitor",
    "comment",
)


def run(arguments: list[str]) -> int:
    diagnostics = Diagnostics()
    redactor = Redactor(diagnostics.secrets)
    try:
        outcome = _outcome(arguments, diagnostics)
        notes = [f"warning: {warning}" for warning in diagnostics.warnings]
        notes += outcome.notes
        if not (outcome.names_the_unseen and os.path.sameopenfile(1, 2)):  # Or else a reader would see each twice.
            notes += (f"error: not seen: {what}: {reason}" for what, reason in diagnostics.unseen)
        console.emit(outcome.output, map(redactor.text, notes))
        return FAILURE if diagnostics.unseen else outcome.status
    except BrokenPipeError:
        return FAILURE
    except (KeyboardInterrupt, Overworked, Exception) as error:
        with contextlib.suppress(OSError):
            console.say(f"error: {redactor.text(_describe(error))}")
        return FAILURE


def _outcome(arguments: list[str], diagnostics: Diagnostics) -> Outcome:
    """Each way in is loaded only when it is taken, since the external diff is started once for every object."""
    if _is_external_diff(arguments):
        from . import external_diff

        return external_diff.run(arguments, diagnostics)
    from . import app

    return app.execute(arguments, diagnostics)


def _is_external_diff(arguments: list[str]) -> bool:
    """Two paths and no command; or `diff` followed by the pair of files that `argocd app diff` appends."""
    if len(arguments) > 2 and arguments[0] == "diff" and arguments[-2] == f"{arguments[-1]}-live.yaml":
        return "--live" not in arguments
    if len(arguments) < 2 or _is_meant_as_command(arguments[0]) or "--help" in arguments or "-h" in arguments:
        return False
    return any(os.path.exists(word) or os.sep in word for word in arguments if not word.startswith("-"))


def _is_meant_as_command(word: str) -> bool:
    """A mistyped one counts, so that it gets a suggestion and not "no such file"."""
    return word in COMMANDS or (bool(re.fullmatch(r"[a-z][a-z-]*", word)) and not os.path.exists(word))


def _describe(error: KeyboardInterrupt | Overworked | Exception) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "interrupted"
    if isinstance(error, MemoryError):
        return "out of memory; compare fewer objects at a time"
    if isinstance(error, InputError | Overworked):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'cannot write the output'}: {error.strerror}"
    return internal_error(error)
