"""The entry point: choose the external diff or the command line, print the outcome, and map every failure to 2."""

import contextlib
import gc
import os
import re
import sys
from typing import NoReturn

FAILURE = 2
COMMANDS = ("diff", "plan", "render", "normalize", "ignore-rules", "check", "snapshot", "argocd", "rules", "webhook")


def main() -> NoReturn:
    if sys.argv[1:2] != ["webhook"]:
        gc.disable()  # Only the webhook lives long, and collecting while manifests load costs a third of a run.
    sys.setrecursionlimit(10_000)
    try:
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _fail("interrupted")
    except BrokenPipeError:
        status = FAILURE
    except MemoryError:
        status = _fail("out of memory; compare fewer objects at a time")
    except Exception as error:
        status = _fail(_describe(error))
    with contextlib.suppress(OSError, AttributeError):
        sys.stderr.flush()
    # A normal exit would flush a broken stdout again, and spend long on freeing a large input.
    os._exit(status)


def _run(arguments: list[str]) -> int:
    from .system import console

    if is_external_diff(arguments):
        from .hosts import external_diff

        outcome = external_diff.run(arguments)
    else:
        import signal

        from . import cli

        # Ended like an interrupt, a run stops its children and removes its temporary files.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        outcome = cli.execute(arguments)
    console.emit(outcome._replace(notes=list(map(_masked, outcome.notes))))
    return outcome.status


def is_external_diff(arguments: list[str]) -> bool:
    """Two paths and no command; or `diff` followed by the pair of files that `argocd app diff` appends."""
    if len(arguments) > 2 and arguments[0] == "diff" and arguments[-2] == f"{arguments[-1]}-live.yaml":
        return "--live" not in arguments
    if len(arguments) < 2 or _is_meant_as_command(arguments[0]) or "--help" in arguments or "-h" in arguments:
        return False
    return any(os.path.exists(word) or os.sep in word for word in arguments if not word.startswith("-"))


def _is_meant_as_command(word: str) -> bool:
    """A mistyped one counts, so that it gets a suggestion and not "no such file"."""
    return word in COMMANDS or (bool(re.fullmatch(r"[a-z][a-z-]*", word)) and not os.path.exists(word))


def _describe(error: Exception) -> str:
    from capi_normalizers import InputError

    from .system import failures

    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'cannot write the output'}: {error.strerror}"
    return failures.internal(error)


def _masked(message: str) -> str:
    """A message may pass on what another program said."""
    from .reports import redact

    return redact.text(message)


def _fail(message: str) -> int:
    from .system import console

    with contextlib.suppress(OSError):
        console.say(f"error: {_masked(message)}")
    return FAILURE
