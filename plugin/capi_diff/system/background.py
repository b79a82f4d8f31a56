"""Work on a second core. Threads cannot give that to Python code, so this forks."""

import contextlib
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from typing import TypeVar

_T = TypeVar("_T")


@contextlib.contextmanager
def meanwhile(job: Callable[[], _T]) -> Iterator[Callable[[], _T | None]]:
    """Gives a function that waits for the job's result. That is None if the job failed, in whatever way."""
    receiving, sending = os.pipe()
    if not (child := os.fork()):
        try:
            os.closerange(0, sending)
            with open(sending, "wb") as pipe:
                pickle.dump(job(), pipe, pickle.HIGHEST_PROTOCOL)
        finally:
            os._exit(0)
    os.close(sending)

    def result() -> _T | None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(results)  # type: ignore[no-any-return]
        return None

    try:
        with open(receiving, "rb") as results:
            yield result
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
