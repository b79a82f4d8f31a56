"""A limit on the processor time of capi-diff's own work, for whatever no other limit foresaw."""

import contextlib
import signal
import time
from collections.abc import Callable, Iterator

_LEAST_SECONDS = 5
_SECONDS_FOR_EACH_MIB = 10
_MOST_TIMES = 4


class Overworked(BaseException):
    """It is raised wherever the main thread is, and like an interrupt it passes every handler of errors."""


@contextlib.contextmanager
def watching(seconds: float, bytes_read: Callable[[], int]) -> Iterator[None]:
    """A large input earns more time. Renderers have their own time-out, and do not count."""
    if signal.getitimer(signal.ITIMER_REAL)[1]:  # All of this command is watched already.
        yield
        return
    start, least = time.process_time(), max(seconds, _LEAST_SECONDS)

    def look(*_: object) -> None:
        limit = min(least + _SECONDS_FOR_EACH_MIB * bytes_read() / 2**20, _MOST_TIMES * least)
        if time.process_time() - start > limit:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Overworked(f"this input is past the limit of {limit:.0f} s of processor time; raise --timeout")

    earlier = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
