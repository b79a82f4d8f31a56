"""Jobs on several threads, with their progress shown."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from . import progress
from .progress import Advance

_T = TypeVar("_T")
_R = TypeVar("_R")


class Pool(NamedTuple):
    threads: int
    advance: Advance = progress.unshown

    def map(self, job: Callable[[_T], _R], inputs: Iterable[_T]) -> list[_R]:
        """The job's results, in order. The first failure ends it without waiting for the rest."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = [pool.submit(job, one) for one in inputs]
            self.advance(len(futures), 0)
            for future in futures:
                future.add_done_callback(lambda _: self.advance(0, 1))
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
