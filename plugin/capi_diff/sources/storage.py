"""Where the files of one revision are kept. Paths are relative to its top, and no link is followed here."""

import os
import stat
from enum import Enum, auto
from typing import Protocol


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    NOTHING = auto()


class Storage(Protocol):
    @property
    def root(self) -> str:
        """The folder that its files are named after."""

    def kind(self, path: str) -> Kind: ...

    def names(self, folder: str) -> list[str]: ...

    def place(self, path: str) -> str:
        """Where a file or a link lies on the disk."""


class Disk:
    """A folder as it stands."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)

    def kind(self, path: str) -> Kind:
        try:
            mode = os.lstat(self.place(path)).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return Kind.NOTHING
        kinds = {stat.S_IFREG: Kind.FILE, stat.S_IFDIR: Kind.FOLDER, stat.S_IFLNK: Kind.LINK}
        return kinds.get(stat.S_IFMT(mode), Kind.NOTHING)

    def names(self, folder: str) -> list[str]:
        return os.listdir(self.place(folder))

    def place(self, path: str) -> str:
        return os.path.join(self.root, path)
