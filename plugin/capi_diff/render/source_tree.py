"""Keeping a renderer inside its repository. Files and parameters are untrusted: anybody with a commit sets them."""

import os
import re
from collections.abc import Iterator

from capi_normalizers import InputError

from ..sources.manifests import Reader
from ..system import texts
from ..system.texts import Source

Files = dict[str, bytes]
"""Contents, by their path from the top of a repository."""


class RenderError(InputError):
    """A source cannot be rendered, or must not be."""


class SourceTree:
    """A checkout, from which nothing leads out. Its paths are relative to its top."""

    def __init__(self, root: str, reader: Reader, label: str = "") -> None:
        self.root, self.reader, self._label = os.path.realpath(root), reader, label
        self._contents: Files = {}

    def path_of(self, file: str) -> str:
        """The path of what the user named."""
        return os.path.relpath(os.path.realpath(file), self.root)

    def shown(self, path: str) -> str:
        if self._label:
            return f"{self._label}:{path}"
        absolute = os.path.normpath(os.path.join(self.root, path))
        return absolute if (near := os.path.relpath(absolute)).startswith(os.pardir) else near

    def join(self, folder: str, entry: str, what: str = "") -> str:
        path = os.path.normpath(os.path.join(folder, entry))
        if "\0" in path or os.path.isabs(path) or path.split(os.sep)[0] == os.pardir or not self._holds(path):
            raise RenderError(f"{what or entry} leaves the repository")
        return path

    def _holds(self, path: str) -> bool:
        return os.path.commonpath([self.root, os.path.realpath(self.absolute(path))]) == self.root

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.absolute(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.absolute(path))

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            self.join(".", path, f"the symlink {self.shown(path)}")
            self._contents[path] = self.reader.data(self.absolute(path))
        return self._contents[path]

    def text(self, path: str) -> Source:
        return texts.decode(self.read(path), self.shown(path))

    def entries(self, folder: str) -> list[str]:
        names = sorted(name for name in os.listdir(self.absolute(folder)) if name != ".git")
        return [os.path.normpath(os.path.join(folder, name)) for name in names]

    def walk(self, folder: str, through_links: bool, above: tuple[str, ...] = ()) -> Iterator[str]:
        """Every file beneath a folder, hidden ones too."""
        real = os.path.realpath(self.absolute(folder))
        for path in self.entries(folder) if real not in above else ():
            if self.is_file(path):
                yield path
            elif self.is_folder(path) and (through_links or not os.path.islink(self.absolute(path))):
                self.join(".", path, f"the symlink {self.shown(path)}")
                yield from self.walk(path, through_links, (*above, real))

    def check_links(self) -> None:
        for folder, folders, files in os.walk(self.root):
            for path in (os.path.relpath(os.path.join(folder, name), self.root) for name in (*folders, *files)):
                if os.path.islink(self.absolute(path)):
                    self.join(".", path, f"the symlink {path}")


def word(value: str, pattern: str, what: str) -> str:
    """A value for a command line, which must not read as anything else there."""
    if not re.fullmatch(pattern, value):
        raise RenderError(f"{value!r} is no valid {what}")
    return value
