"""The process: signals, the garbage collector and the exit."""

import gc
import os
import signal
import sys
from typing import NoReturn

RECURSION_LIMIT = 10_000


def main() -> NoReturn:
    if sys.argv[1:2] not in (["webhook"], ["monitor"]):
        gc.disable()  # Only the servers live long, and collecting while manifests load costs a third of a run.
    sys.setrecursionlimit(RECURSION_LIMIT)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        # Ended like an interrupt, a run stops its children and removes its temporary files. nohup stays in force.
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    status = 2
    try:
        from . import cli  # Only now, since the collector would slow its loading down.

        status = cli.run(sys.argv[1:])
        if sys.stderr:
            sys.stderr.flush()
    except (KeyboardInterrupt, OSError):
        pass  # Any call from here to the exit could be interrupted again.
    # A normal exit would flush a broken stdout again, and spend long on freeing a large input.
    os._exit(status)
