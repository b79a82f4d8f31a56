"""A small process that tidies up if ours is killed outright, and so cannot."""

import contextlib
import os
import subprocess
from typing import Self

# Its standard input is a pipe that only we hold, so that it ends when we do.
_UNTIL_WE_END = "trap '' HUP INT TERM; PATH=$PATH:/usr/bin:/bin; while read -r line; do last=$line; done"


class Reaper:
    def __init__(self, script: str, folder: str = "") -> None:
        self._folder = folder
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", f"{_UNTIL_WE_END}; {script}", "capi-diff-reaper", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            start_new_session=True,
        )

    @classmethod
    def of_processes(cls) -> Self:
        """It kills the processes that it was last told of. A negative id is that of a group."""
        return cls("kill -s KILL -- $last")

    @classmethod
    def of_folder(cls, folder: str) -> Self:
        """It waits a moment, until the processes that write there have ended."""
        return cls('sleep 0.1; rm -rf -- "$1"', folder)

    def tell(self, ids: list[int]) -> None:
        if pipe := self._process.stdin:
            with contextlib.suppress(BrokenPipeError):
                pipe.write(f"{' '.join(map(str, ids))}\n".encode())

    def dismiss(self) -> None:
        """If a signal cut our own removal of the folder short, it does its job first."""
        with self._process:
            if not os.path.lexists(self._folder):
                self._process.kill()
