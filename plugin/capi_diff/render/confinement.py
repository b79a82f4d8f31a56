"""Having the operating system keep a renderer to one folder, and off the network.

Linux does that with Landlock, and macOS with sandbox-exec. docs/security.md says what holds on each.
"""

import contextlib
import json
import os
import resource
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import py_landlock

from ..system.processes import Process

MOST_MEMORY = 2 << 30
_FIRST_ABI_WITH_NETWORK = 4
_SANDBOX_EXEC = "/usr/bin/sandbox-exec"
_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store")
_SHARED_LIBRARIES_OF_MACOS = ("/usr/lib", "/System/Library", "/System/Volumes/Preboot", "/private/var/db/dyld")
_EXECUTABLE_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def obstacle(programs: Sequence[str]) -> str:
    """Why these programs cannot be confined here, if they cannot."""
    for path in programs:
        if _is_a_wrapper(path):
            return f"{path} only starts another program; put the real one first on PATH"
    if os.path.exists(_SANDBOX_EXEC) and sys.platform == "darwin":
        return ""
    with contextlib.suppress(py_landlock.LandlockError, OSError):
        if py_landlock.get_abi_version() >= _FIRST_ABI_WITH_NETWORK:
            return ""
    return "this system is neither macOS nor Linux 6.7 or later with Landlock"


def _is_a_wrapper(path: str) -> bool:
    """A script, or a version manager under the program's name. What it needs is not known."""
    with open(path, "rb") as file:
        is_binary = file.read(4) in _EXECUTABLE_MARKS
    return not is_binary or os.path.basename(path) not in os.path.basename(os.path.realpath(path))


class Confinement(NamedTuple):
    """Only `programs` may run, and only `folder` may be read and written."""

    programs: Sequence[str]
    folder: str

    def command(self, command: list[str]) -> list[str]:
        if sys.platform != "darwin":
            return command
        programs = " ".join(f"(literal {_quoted(os.path.realpath(path))})" for path in self.programs)
        libraries = " ".join(f"(subpath {_quoted(path)})" for path in _SHARED_LIBRARIES_OF_MACOS)
        profile = (
            "(version 1) (allow default) (deny network* process-exec file-read-data file-write*)"
            f"(allow process-exec file-read-data {programs})"
            f'(allow file-read-data (literal "/") (literal "/dev/urandom") {libraries})'
            f'(allow file-read-data file-write* (literal "/dev/null") (subpath {_quoted(self.folder)}))'
        )
        return [_SANDBOX_EXEC, "-p", profile, *command]

    def launch(self, start: Callable[[], Process]) -> Process:
        """Landlock binds one thread and the processes that it starts, so each renderer gets a thread for that."""
        if sys.platform == "darwin":
            return start()
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self._restrict_this_thread).result()
            process = thread.submit(start).result()
        with contextlib.suppress(ProcessLookupError, PermissionError):  # It has ended, or has a lower limit already.
            if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < MOST_MEMORY:
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        return process

    def _restrict_this_thread(self) -> None:
        libraries = list(filter(os.path.exists, _SHARED_LIBRARIES))
        access = py_landlock.AccessFs
        rules = py_landlock.Landlock(strict=False).allow_read_write(self.folder)
        rules.add_path_rule(*self.programs, *libraries, access=access.READ_FILE | access.EXECUTE)
        rules.add_path_rule(os.devnull, access=access.READ_FILE | access.WRITE_FILE)
        rules.apply()


def _quoted(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)
