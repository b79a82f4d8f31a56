"""Having the operating system keep a renderer to one folder, and off the network.

Linux does that with Landlock and seccomp, and macOS with sandbox-exec. docs/security.md says what holds on each.
"""

import contextlib
import ctypes
import errno
import glob
import json
import os
import re
import resource
import struct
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
_LOADERS = ("/lib*/ld-*.so*", "/nix/store")
"""The kernel starts one of these for a program that uses shared libraries."""
_SOCKET_CALLS = {"x86_64": 41, "aarch64": 198}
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
            return thread.submit(with_limited_memory, start).result()

    def _restrict_this_thread(self) -> None:
        libraries = list(filter(os.path.exists, _SHARED_LIBRARIES))
        loaders = [path for pattern in _LOADERS for path in glob.glob(pattern) if os.path.exists(path)]
        access = py_landlock.AccessFs
        rules = py_landlock.Landlock(strict=False).allow_read_write(self.folder)
        rules.add_path_rule(*libraries, access=access.READ_FILE)
        rules.add_path_rule(*self.programs, *loaders, access=access.READ_FILE | access.EXECUTE)
        rules.add_path_rule(os.devnull, access=access.READ_FILE | access.WRITE_FILE)
        rules.apply()
        if call := _SOCKET_CALLS.get(os.uname().machine):
            _deny_to_this_thread(call)


def with_limited_memory(start: Callable[[], Process]) -> Process:
    process = start()
    with contextlib.suppress(ProcessLookupError, PermissionError):  # It has ended, or has a lower limit already.
        if sys.platform == "linux" and not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < MOST_MEMORY:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    return process


def has_run_out_of_memory(errors: str) -> bool:
    """As a Go program says it."""
    return re.search(r"(?:runtime|fatal error): (?:out of|cannot allocate) memory", errors) is not None


def _deny_to_this_thread(call: int) -> None:
    """Landlock leaves UDP open, over which a chart's `nameTemplate` can look up any name. See seccomp(2)."""
    load, jump_if_equal, answer = 0x20, 0x15, 0x06
    fail, allow = 0x00050000 | errno.EACCES, 0x7FFF0000
    set_seccomp, as_a_filter = 22, 2
    steps = [(load, 0, 0, 0), (jump_if_equal, 0, 1, call), (answer, 0, 0, fail), (answer, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if ctypes.CDLL(None, use_errno=True).prctl(set_seccomp, ctypes.c_ulong(as_a_filter), program):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), "seccomp")


def _quoted(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)
