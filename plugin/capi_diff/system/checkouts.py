"""Where a Git checkout ends on the disk. A commit may hold any link, so none may lead out of it.

This does without pathlib, whose loading would add a twentieth to each start of the external diff.
"""

import itertools
import os
from collections.abc import Iterator

from capi_normalizers import UsageError


def folders_up_to_root(start: str) -> Iterator[str]:
    """From a folder upwards. Outside a repository there is none."""
    folders = [os.path.realpath(start)]
    while not os.path.lexists(os.path.join(folders[-1], ".git")):
        if (above := os.path.dirname(folders[-1])) == folders[-1]:
            return
        folders.append(above)
    yield from folders


def root_of(path: str) -> str | None:
    folder = path if os.path.isdir(path) else os.path.dirname(path) or os.curdir
    return [None, *folders_up_to_root(folder)][-1]


def is_gits_own(name: str) -> bool:
    """Git keeps the job's token there on many runners. The disk may ignore letter case."""
    return name.casefold() == ".git"


def holds(root: str, path: str) -> bool:
    real = os.path.realpath(path)
    return is_beneath(real, root) and not any(map(is_gits_own, os.path.relpath(real, root).split(os.sep)))


def refuse_link_out(path: str) -> None:
    """And a path into `.git`, since a pull request's project file may name one."""
    for step in _steps_to(os.path.join(os.getcwd(), path)):
        if os.path.islink(step) and (root := root_of(os.path.dirname(step))) and not holds(root, step):
            link = os.path.relpath(step)
            raise UsageError(f"the symlink {link} leaves the repository; if you mean its target, name that instead")
    if (root := root_of(os.path.realpath(path))) and not holds(root, path):
        raise UsageError(f"{path} is Git's own, and no part of the repository")


def path_beneath(top: str, path: str) -> str | None:
    """The path from a real folder, if it lies there. A link inside is not resolved, since a change may move it."""
    for step in _steps_to(os.path.abspath(path)):
        if is_beneath(real := os.path.realpath(step), top):
            return os.path.relpath(os.path.join(real, os.path.relpath(path, step)), top)
    return None


def is_beneath(path: str, top: str) -> bool:
    """Both are absolute. A folder counts as beneath itself."""
    return path == top or path.startswith(os.path.join(top, ""))


def _steps_to(absolute: str) -> Iterator[str]:
    """Each folder from the root on, and then the path itself."""
    return itertools.accumulate(filter(None, absolute.split(os.sep)), os.path.join, initial=os.sep)
