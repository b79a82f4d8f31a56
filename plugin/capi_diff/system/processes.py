"""Running other programs: no shell, a time limit, and no child left behind."""

import contextlib
import errno
import io
import os
import re
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import TracebackType
from typing import Any, NamedTuple, Self

from capi_normalizers import InputError

from .reaper import Reaper

_MOST_ERRORS = 2**20


class ProgramError(InputError):
    """Another program is missing, or failed."""


class TimedOut(ProgramError):
    """Another program took too long."""


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: str


Process = subprocess.Popen[bytes]
Launcher = Callable[[Callable[[], Process]], Process]
"""Is given the call that starts a process, and makes it."""


def _plainly(start: Callable[[], Process]) -> Process:
    return start()


class Runner:
    """Runs programs from any thread. Leaving the `with` block, for whatever reason, ends those still running."""

    def __init__(self, seconds: float, may_prompt: bool = False) -> None:
        self.seconds = seconds
        self._running: set[Process] = set()
        self._lock = threading.Lock()
        self._closed = False
        self._reaper: Reaper | None = None
        self.has_terminal = may_prompt and (os.isatty(0) or os.isatty(2))
        """Without it a child has a group of its own, and is ended with its children."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                self._end(process)
            if self._reaper:
                self._reaper.dismiss()

    def _id_of(self, process: Process) -> int:
        return process.pid if self.has_terminal else -process.pid

    def _end(self, process: Process) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS says the latter of one that has ended.
            os.kill(self._id_of(process), signal.SIGKILL)
        process.wait()

    def _forget(self, process: Process) -> None:
        with self._lock:
            self._running.discard(process)
            if self._reaper and not self._closed:
                self._reaper.tell(list(map(self._id_of, self._running)))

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

    def run_bounded(
        self, command: Sequence[str], folder: str, env: Mapping[str, str], most: int, launcher: Launcher = _plainly
    ) -> Finished:
        """The program is ended once it has printed more than `most` bytes, of which the output then has more."""
        process = self._start(command, launcher, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=folder, env=env)
        output, errors, deadline = bytearray(), bytearray(), time.monotonic() + self.seconds
        with process, selectors.DefaultSelector() as streams:
            try:
                for stream, heard in ((process.stdout, output), (process.stderr, errors)):
                    streams.register(stream or -1, selectors.EVENT_READ, heard)
                while streams.get_map() and len(output) <= most:
                    if time.monotonic() > deadline:
                        raise self._timed_out(command[0])
                    for key, _ in streams.select(deadline - time.monotonic()):
                        if not (chunk := os.read(key.fd, 2**16)):
                            streams.unregister(key.fileobj)
                        key.data.extend(chunk)
                    del errors[_MOST_ERRORS:]
                if len(output) <= most:
                    process.wait()
            finally:
                self._end(process)
                self._forget(process)
        return Finished(process.returncode, bytes(output), errors.decode(errors="replace"))

    def lines(self, command: Sequence[str]) -> Iterator[bytes]:
        """What a program prints, as it comes, with no time limit. Raises ProgramError if it fails."""
        process = self._start(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            with process.stdout or io.BytesIO() as output:
                yield from output
            if process.wait():
                raise ProgramError(f"{command[0]} ended with status {process.returncode}")
        finally:
            if process.poll() is None:
                self._end(process)
            self._forget(process)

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

    def _start(self, command: Sequence[str], launcher: Launcher = _plainly, **options: Any) -> Process:
        options |= {"stdout": subprocess.PIPE, "start_new_session": not self.has_terminal}
        with self._lock:
            if self._closed:
                raise ProgramError("interrupted")
            self._reaper = self._reaper or Reaper.of_processes()
            # The child gives its own id before the program starts, since we could be killed just after that.
            options["preexec_fn"] = self._announcement(self._reaper)
            try:
                process = launcher(lambda: subprocess.Popen(command, **options))
            except FileNotFoundError:
                raise not_on_path(command[0]) from None
            except OSError as error:
                if error.errno != errno.E2BIG:
                    raise
                name = os.path.basename(command[0])
                raise ProgramError(f"the arguments for {name} are past the system's limit on their length") from None
            except ValueError:
                name = os.path.basename(command[0])
                raise ProgramError(f"an argument for {name} holds a character that none can") from None
            else:
                self._running.add(process)
                return process
            finally:
                self._reaper.tell(list(map(self._id_of, self._running)))

    def _announcement(self, reaper: Reaper) -> Callable[[], None]:
        """It runs between fork and exec, so it takes no lock."""
        others, sign = list(map(self._id_of, self._running)), 1 if self.has_terminal else -1
        return lambda: reaper.tell([*others, sign * os.getpid()])

    def _wait(self, process: Process, name: str, stdin: bytes | None) -> tuple[bytes, bytes]:
        try:
            streams = process.communicate(stdin, self.seconds)
        except subprocess.TimeoutExpired:
            self._end(process)
            self._forget(process)
            raise self._timed_out(name) from None
        self._forget(process)
        return streams

    def _timed_out(self, program: str) -> TimedOut:
        name = os.path.basename(program)
        return TimedOut(f"{name} gave no answer in {self.seconds:g} s; raise --timeout if it is slow")


def not_on_path(program: str) -> ProgramError:
    return ProgramError(f"{program} is not on PATH; install it")
