"""Replacing users' files: all of them or none, with their owners, modes and links."""

import contextlib
import os
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from ..system.texts import Source


class _Staged(NamedTuple):
    target: str
    temporary: str
    data: bytes


def replace(changed: Sequence[Source]) -> None:
    """Write every new text beside its file first, so that a full disk leaves all of them as they were."""
    staged = {target: _plan(target, source) for source in changed for target in [os.path.realpath(source.name)]}
    try:
        can_rename = [_stage(one) for one in staged.values()]
        pending = list(zip(staged.values(), can_rename, strict=True))
        try:
            _commit(pending)
        except KeyboardInterrupt:
            _commit(pending)  # Some files have changed, so the rest follow.
            raise
    finally:
        for one in staged.values():
            with contextlib.suppress(FileNotFoundError):
                os.remove(one.temporary)


def _plan(target: str, source: Source) -> _Staged:
    temporary = os.path.join(os.path.dirname(target), f".capi-diff-{os.urandom(8).hex()}")
    return _Staged(target, temporary, source.text.encode(source.encoding))


def _stage(one: _Staged) -> bool:
    """Whether the copy can take the file's place. It cannot for a hard link, or a file of another owner."""
    status = os.stat(one.target)
    with open(one.temporary, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(one.data)
        file.flush()
        os.fsync(file.fileno())
    with contextlib.suppress(PermissionError):
        os.chown(one.temporary, status.st_uid, status.st_gid)
        shutil.copymode(one.target, one.temporary)
        if status.st_nlink == 1:
            return True
    open(one.target, "r+b").close()  # If it cannot be written, that must show before any file changes.
    return False


def _commit(pending: list[tuple[_Staged, bool]]) -> None:
    """Each step can be repeated."""
    while pending:
        one, can_rename = pending[-1]
        if not can_rename:
            with open(one.target, "r+b") as file:
                file.write(one.data)
                file.truncate()
        elif os.path.exists(one.temporary):
            os.replace(one.temporary, one.target)
        pending.pop()
