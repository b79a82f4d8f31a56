"""Work on two cores, by forking: threads cannot give that to Python code, and a pool would copy every input."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from capi_normalizers.model.batches import in_turn

_WORTH_A_PROCESS = 256
_SHARES = 64
_T = TypeVar("_T")
_R = TypeVar("_R")


def spread(job: Callable[[_T], _R], inputs: Sequence[_T]) -> list[_R]:
    """A `batches.Map`. Each process takes the next share when it is free, since the other core may be busy."""
    if len(inputs) < _WORTH_A_PROCESS or not _can_fork():
        return in_turn(job, inputs)
    size = len(inputs) // _SHARES + 1
    shares = [inputs[start : start + size] for start in range(0, len(inputs), size)]

    def work() -> dict[int, list[_R]]:
        done = {}
        with contextlib.suppress(Exception):  # The share is done again below, so the first fault is the one raised.
            for number in queue:
                done[number] = in_turn(job, shares[number])
        return done

    done: dict[int, list[_R]] = {}
    with contextlib.suppress(OSError), _shared_queue(len(shares)) as queue, _meanwhile(work) as others:
        done = work() | (others() or {})
    return [result for number, share in enumerate(shares) for result in done.get(number) or in_turn(job, share)]


def _can_fork() -> bool:
    """Other threads are busy only while the main one waits for them."""
    import threading

    return (os.cpu_count() or 1) > 1 and threading.current_thread() is threading.main_thread()


@contextlib.contextmanager
def _shared_queue(count: int) -> Iterator[Iterator[int]]:
    """The numbers below `count`, each of which only one process gets."""
    receiving, sending = os.pipe()
    with open(sending, "wb") as pipe:
        pipe.write(bytes(range(count)))
    with open(receiving, "rb", buffering=0) as numbers:
        yield map(ord, iter(lambda: numbers.read(1), b""))


@contextlib.contextmanager
def _meanwhile(job: Callable[[], _R]) -> Iterator[Callable[[], _R | None]]:
    """Gives a function that waits for the job's result. That is None if the child failed, in whatever way."""
    import pickle
    import signal

    receiving, sending = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(receiving)
            with open(sending, "wb") as pipe:
                pickle.dump(job(), pipe, pickle.HIGHEST_PROTOCOL)
        finally:
            os._exit(0)
    os.close(sending)

    def result() -> _R | None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(results)  # type: ignore[no-any-return]
        return None

    try:
        with open(receiving, "rb") as results:
            yield result
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
