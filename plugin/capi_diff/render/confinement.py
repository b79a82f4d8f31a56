"""Keeping a renderer inside its repository. Files and parameters are untrusted: anybody with a commit sets them."""

import os
import re

from capi_normalizers import InputError


class RenderError(InputError):
    """A source cannot be rendered, or must not be."""


def inside(root: str, path: str, what: str) -> str:
    """The real path, which must lie in the repository."""
    real = os.path.realpath(path)
    if os.path.commonpath([root, real]) != root:
        raise RenderError(f"{what} leaves the repository")
    return real


def check_links(root: str) -> None:
    for folder, folders, files in os.walk(root):
        for path in (os.path.join(folder, name) for name in (*folders, *files)):
            if os.path.islink(path):
                inside(root, path, f"the symlink {os.path.relpath(path, root)}")


def word(value: str, pattern: str, what: str) -> str:
    """A value for a command line, which must not read as anything else there."""
    if not re.fullmatch(pattern, value):
        raise RenderError(f"{value!r} is no valid {what}")
    return value
