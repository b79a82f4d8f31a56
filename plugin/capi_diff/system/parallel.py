"""Jobs on several threads, with a progress bar on a terminal once they have taken a while."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple, TypeVar

_SECONDS_BEFORE_SHOWN = 1.0
Advance = Callable[[int, int], None]
"""Takes how many jobs were added, and how many were done."""
_T = TypeVar("_T")
_R = TypeVar("_R")


def unshown(added: int, done: int) -> None:
    pass


@contextlib.contextmanager
def bar(title: str, shown: bool = True) -> Iterator[Advance]:
    if not shown or not os.isatty(2):
        yield unshown
        return
    from rich.console import Console
    from rich.progress import Progress

    display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    task = display.add_task(title, total=0)
    timer = threading.Timer(_SECONDS_BEFORE_SHOWN, display.start)
    timer.start()
    try:
        yield lambda added, done: display.update(task, total=(display.tasks[0].total or 0) + added, advance=done)
    finally:
        timer.cancel()
        timer.join()
        if display.live.is_started:
            display.stop()


class Pool(NamedTuple):
    threads: int
    advance: Advance = unshown

    def map(self, job: Callable[[_T], _R], inputs: Iterable[_T]) -> list[_R]:
        """The job's results, in order. The first failure ends it without waiting for the rest."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = [pool.submit(job, one) for one in inputs]
            self.advance(len(futures), 0)
            for future in futures:
                future.add_done_callback(lambda _: self.advance(0, 1))
            return list(map(_result, futures))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _result(future: Future[_R]) -> _R:
    """A signal that the kernel gives to another thread is handled only once this one wakes."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()
