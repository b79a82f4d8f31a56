"""One side of a run: the paths that it reads, and the tree in which each of them lies."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..render.sandbox import Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..settings import STDIN, Settings
from ..sources.git import Checkout
from ..sources.manifests import Reader
from ..sources.storage import Disk
from ..system import checkouts
from .live_side import LiveSide


def _unchanged(path: str) -> str:
    return path


@dataclass
class Revision:
    settings: Settings
    reader: Reader
    sandbox: Sandbox
    paths: Mapping[str, str]
    """Each with the name that it has in reports, which is the same in every revision."""
    checkout: Checkout | None
    listed: SourceTree | None = None
    """The files as Git lists them. Without it they are read from the disk as they stand."""
    base_commit: str = ""
    in_head: Callable[[str], str] = _unchanged
    """For an absolute path, the head's counterpart."""
    read_values: Callable[[str], bytes] | None = None
    """How a file of `--values` is read, if not from the disk."""
    live: LiveSide = field(default_factory=LiveSide)
    _on_disk: dict[str, SourceTree] = field(default_factory=dict)

    def main_tree(self) -> SourceTree:
        return self.tree_around(next((path for path in self.paths if path != STDIN), os.curdir))

    def tree_around(self, path: str) -> SourceTree:
        """Outside Git, the working directory stands for the repository, or for hosts the folder that was named."""
        if self.listed and self.listed.path_of(path) != os.pardir:
            return self.listed
        checkouts.refuse_link_out(path)
        named = os.path.realpath(path if os.path.isdir(path) else os.curdir)
        outside_git = named if self.settings.follow else os.path.commonpath([named, os.getcwd()])
        root = checkouts.root_of(path) or outside_git
        return self._on_disk.setdefault(root, SourceTree(Disk(root), self.reader))

    def is_stream(self, path: str) -> bool:
        """Whether a path is no folder, and is read as it stands. It may then be a pipe."""
        return path == STDIN or not (self.listed or os.path.isdir(path))

    def excludes(self, absolute: str) -> bool:
        return self.settings.exclusions.has_path(self.in_head(absolute))

    def values(self) -> list[bytes]:
        return [self.sandbox.once(self.read_values or self.reader.data, file) for file in self.settings.value_files]

    def facts(self, file: str) -> bytes:
        """A file that describes the world. That was the same before Git had the file."""
        try:
            return self.sandbox.once(self.read_values or self.reader.data, file)
        except RenderError:
            return self.sandbox.once(self.reader.data, file)
