"""Work on two cores, by forking: threads cannot give that to Python code, and a pool would copy every input."""

import contextlib
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from capi_normalizers.model.batches import in_turn

_FEWEST_INPUTS = 256
_FEWEST_SECONDS = 0.4
"""Below this, the second process costs more than it saves."""
_SAMPLE = 11
_SHARES = 64
_T = TypeVar("_T")
_R = TypeVar("_R")


def spread(job: Callable[[_T], _R], inputs: Sequence[_T]) -> list[_R]:
    """A `batches.Map`. Each process takes the next share when it is free, since the other core may be busy."""
    if len(inputs) < _FEWEST_INPUTS or os.cpu_count() == 1 or _expected_seconds(job, inputs) < _FEWEST_SECONDS:
        return in_turn(job, inputs)
    size = len(inputs) // _SHARES + 1
    shares = [inputs[start : start + size] for start in range(0, len(inputs), size)]

    def work() -> dict[int, list[_R]]:
        own = {}
        with contextlib.suppress(Exception):  # The share is done again below, so the first fault is the one raised.
            for number in queue:
                own[number] = in_turn(job, shares[number])
        return own

    done: dict[int, list[_R]] = {}
    with contextlib.suppress(OSError), _shared_queue(len(shares)) as queue, _meanwhile(work) as others:
        done = work() | (others() or {})
    return [result for number, share in enumerate(shares) for result in done.get(number) or in_turn(job, share)]


def _expected_seconds(job: Callable[[_T], object], inputs: Sequence[_T]) -> float:
    """By a sample's second run, since the first one also loads what all jobs need."""
    sample = inputs[:: len(inputs) // _SAMPLE]
    try:
        in_turn(job, sample)
    except Exception:
        return 0  # In turn, the first fault is met first.
    start = time.perf_counter()
    in_turn(job, sample)
    return (time.perf_counter() - start) * len(inputs) / len(sample)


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
