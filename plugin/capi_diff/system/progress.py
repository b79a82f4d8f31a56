"""A progress bar, on a terminal, once a run has taken a while."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator

_SECONDS_BEFORE_SHOWN = 1.0
Advance = Callable[[int, int], None]
"""Takes how many jobs were added, and how many were done."""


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
