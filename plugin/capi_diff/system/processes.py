"""Running other programs: no shell, a time limit, and no child left behind."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from types import TracebackType
from typing import NamedTuple, Self

from capi_normalizers import InputError


class ProgramError(InputError):
    """Another program is missing, or failed."""


class TimedOut(ProgramError):
    """Another program took too long."""


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: str


class Runner:
    """Runs programs from any thread. Leaving the `with` block, for whatever reason, ends those still running."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False
        # In a group of its own a child can be ended with its children, but cannot ask for a password on the terminal.
        self._own_group = hasattr(os, "killpg") and not os.isatty(2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                self._end(process)

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL) if self._own_group else process.kill()
        process.wait()

    def run(self, command: Sequence[str], stdin: bytes = b"") -> Finished:
        pipe = subprocess.PIPE
        with self._lock:
            if self._closed:
                raise ProgramError("interrupted")
            try:
                process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=self._own_group
                )
            except FileNotFoundError:
                raise ProgramError(f"{command[0]} is not on PATH; install it") from None
            self._running.add(process)
        try:
            output, errors = process.communicate(stdin, self.seconds)
        except subprocess.TimeoutExpired:
            self._end(process)
            raise TimedOut(
                f"{command[0]} gave no answer in {self.seconds:g} s; raise --timeout if it is slow"
            ) from None
        with self._lock:
            self._running.discard(process)
        return Finished(process.returncode, output, errors.decode(errors="replace"))
