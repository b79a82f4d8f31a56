"""Where the files of one revision are kept. Paths are relative to its top, and no link is followed here."""

import errno
import filecmp
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple, Protocol

from ..system import checkouts


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    NOTHING = auto()
    UNAVAILABLE = auto()
    """A submodule whose commit is not at hand."""


class Stored(NamedTuple):
    kind: Kind
    place: str
    """Where it lies on the disk, or the commit of a submodule that is unavailable."""

    def is_same_as(self, other: "Stored") -> bool:
        if self == other or self.kind is not other.kind or self.kind is Kind.UNAVAILABLE:
            return self == other
        if self.kind is Kind.LINK:
            return os.readlink(self.place) == os.readlink(other.place)
        return filecmp.cmp(self.place, other.place, shallow=False)


class Storage(Protocol):
    @property
    def root(self) -> str:
        """The folder that its files are named after."""

    def kind(self, path: str) -> Kind: ...

    def names(self, folder: str) -> list[str]: ...

    def place(self, path: str) -> str:
        """As in `Stored`."""

    def is_submodule(self, folder: str) -> bool: ...


class Disk:
    """A folder as it stands."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)

    def kind(self, path: str) -> Kind:
        try:
            mode = os.lstat(self.place(path)).st_mode
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
                raise
            return Kind.NOTHING
        kinds = {stat.S_IFREG: Kind.FILE, stat.S_IFDIR: Kind.FOLDER, stat.S_IFLNK: Kind.LINK}
        return kinds.get(stat.S_IFMT(mode), Kind.NOTHING)

    def names(self, folder: str) -> list[str]:
        return os.listdir(self.place(folder))

    def place(self, path: str) -> str:
        return os.path.join(self.root, path)

    def is_submodule(self, folder: str) -> bool:
        return os.path.isfile(os.path.join(self.place(folder), ".git")) and folder != os.curdir


class Listing:
    """The files that Git lists for a revision. Each may lie anywhere, so that two revisions can share one."""

    def __init__(self, root: str, files: Mapping[str, Stored], submodules: Collection[str] = ()) -> None:
        self.root, self.files, self.submodules = root, files, submodules
        self._folders: dict[str, set[str]] = {os.curdir: set()}
        for path in files:
            self._add(path)

    def _add(self, path: str) -> None:
        above, name = os.path.split(path)
        if above and above not in self._folders:
            self._add(above)
        self._folders.setdefault(above or os.curdir, set()).add(name)

    def kind(self, path: str) -> Kind:
        if path in self._folders:
            return Kind.FOLDER
        return self.files[path].kind if path in self.files else Kind.NOTHING

    def names(self, folder: str) -> list[str]:
        return list(self._folders.get(folder, ()))

    def place(self, path: str) -> str:
        return self.files[path].place

    def is_submodule(self, folder: str) -> bool:
        return folder in self.submodules


def files_beneath(storage: Storage, path: str) -> Iterator[tuple[str, Stored]]:
    """All but folders, by their paths."""
    kind = storage.kind(path)
    if kind is Kind.FOLDER:
        for name in storage.names(path):
            if not checkouts.is_gits_own(name):
                yield from files_beneath(storage, os.path.normpath(os.path.join(path, name)))
    elif kind is not Kind.NOTHING:
        yield path, Stored(kind, storage.place(path))


def part_of(storage: Storage, folder: str) -> Storage:
    """A folder, as a repository of its own."""
    root = os.path.join(storage.root, folder)
    if isinstance(storage, Disk):
        return Disk(root)
    return Listing(root, {os.path.relpath(path, folder): one for path, one in files_beneath(storage, folder)})
