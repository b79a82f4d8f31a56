"""Where a Git checkout ends on the disk. A commit may hold any link, so none may lead out of it."""

import os
import pathlib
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
    real = pathlib.Path(os.path.realpath(path))
    return real.is_relative_to(root) and not any(map(is_gits_own, real.relative_to(root).parts))


def refuse_link_out(path: str) -> None:
    """And a path into `.git`, since a pull request's project file may name one."""
    absolute = pathlib.Path(path).absolute()
    for step in (absolute, *absolute.parents):
        if step.is_symlink() and (root := root_of(str(step.parent))) and not holds(root, str(step)):
            link = os.path.relpath(step)
            raise UsageError(f"the symlink {link} leaves the repository; if you mean its target, name that instead")
    if (root := root_of(os.path.realpath(path))) and not holds(root, path):
        raise UsageError(f"{path} is Git's own, and no part of the repository")


def path_beneath(top: str, path: str) -> str | None:
    """The path from a real folder, if it lies there. A link inside is not resolved, since a change may move it."""
    absolute = pathlib.Path(os.path.abspath(path))
    for start in (*reversed(absolute.parents), absolute):
        if (real := start.resolve()).is_relative_to(top):
            return str(real.relative_to(top) / absolute.relative_to(start))
    return None
