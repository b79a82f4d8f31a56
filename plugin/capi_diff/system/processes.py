"""Running other programs: no shell, a time limit, and no child left behind."""

import contextlib
import io
import os
import re
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from types import TracebackType
from typing import Any, NamedTuple, Self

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
        self.has_terminal = os.isatty(0) or os.isatty(2)
        self._own_group = hasattr(os, "killpg") and not self.has_terminal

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

    def run(
        self,
        command: Sequence[str],
        stdin: bytes = b"",
        folder: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Finished:
        process = self._start(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=folder, env=env)
        output, errors = self._wait(process, command[0], stdin)
        return Finished(process.returncode, output, errors.decode(errors="replace"))

    def lines(self, command: Sequence[str]) -> Iterator[bytes]:
        """What a program prints, as it comes, with no time limit. Raises ProgramError if it fails."""
        process = self._start(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            with process.stdout or io.BytesIO() as output:
                yield from output
            if process.wait():
                raise ProgramError(f"{command[0]} ended with status {process.returncode}")
        finally:
            with self._lock:
                self._running.discard(process)
                if process.poll() is None:
                    self._end(process)

    def run_on_terminal(self, command: Sequence[str], unshown: re.Pattern[str]) -> Finished:
        """The program may ask the user something. Its errors are shown as they come, but for `unshown` lines."""
        heard: list[str] = []
        reading, writing = os.pipe()

        def relay() -> None:
            with open(reading, "rb", buffering=0) as stream:
                while chunk := stream.read(2**16).decode(errors="replace"):
                    heard.append(chunk)
                    os.write(2, "".join(line for line in chunk.splitlines(True) if not unshown.match(line)).encode())

        listener = threading.Thread(target=relay, daemon=True)
        listener.start()
        with open(writing, "wb") as errors:
            # When manifests are piped in, standard error is the way to the terminal.
            process = self._start(command, stdin=0 if os.isatty(0) else 2, stderr=errors)
        output, _ = self._wait(process, command[0], None)
        listener.join(self.seconds)
        return Finished(process.returncode, output, "".join(heard))

    def _start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise ProgramError("interrupted")
            try:
                process = subprocess.Popen(
                    command, stdout=subprocess.PIPE, start_new_session=self._own_group, **options
                )
            except FileNotFoundError:
                raise ProgramError(f"{command[0]} is not on PATH; install it") from None
            except ValueError:
                raise ProgramError(f"an argument for {command[0]} holds a character that none can") from None
            self._running.add(process)
            return process

    def _wait(self, process: subprocess.Popen[bytes], name: str, stdin: bytes | None) -> tuple[bytes, bytes]:
        try:
            streams = process.communicate(stdin, self.seconds)
        except subprocess.TimeoutExpired:
            self._end(process)
            raise TimedOut(f"{name} gave no answer in {self.seconds:g} s; raise --timeout if it is slow") from None
        with self._lock:
            self._running.discard(process)
        return streams
