"""Keeping a renderer inside its repository. Files and parameters are untrusted: anybody with a commit sets them."""

import copy
import os
import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from capi_normalizers import InputError

from ..sources import storage
from ..sources.manifests import Reader
from ..sources.storage import Kind, Storage
from ..system import checkouts, texts
from ..system.texts import Source

MOST_BEHIND_LINKS = 10_000
MOST_FOLDERS = 200
_LONGEST_CHAIN = 40
Files = dict[str, bytes]
"""Contents, by their path from the top of a repository."""
_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")


class FileName(NamedTuple):
    path: str
    """It is absolute. A file of a commit is named after the work tree's."""
    pin: str = ""
    """The tag, commit or other branch from which a host reads it."""


FilesRead = dict[FileName, bytes]


class RenderError(InputError):
    """A source cannot be rendered, or must not be."""


class NotAtHand(RenderError):
    """A source may well be sound, but what it needs lies outside this checkout."""


class _LeadsOut(Exception):
    pass


class SourceTree:
    """One revision of a repository, from which nothing leads out. Its paths are relative to its top."""

    def __init__(self, stored: Storage, reader: Reader, label: str = "", pin: str = "") -> None:
        self.root, self.reader, self.storage, self._label, self._pin = stored.root, reader, stored, label or pin, pin
        self._real = {os.curdir: (os.curdir, Kind.FOLDER)}
        self._shared: dict[Hashable, tuple[Any, FilesRead]] = {}
        self._log: FilesRead = {}

    def logging_to(self, log: FilesRead) -> "SourceTree":
        """The same tree, which enters each file that is read through it."""
        view = copy.copy(self)
        view._log = log
        return view

    def shared(self, work: Callable[["SourceTree", *_Arguments], _T], *arguments: *_Arguments) -> _T:
        """Work that is done once for many sources. Each of them counts as having read its files."""
        if (key := (work, arguments)) not in self._shared:
            log: FilesRead = {}
            try:
                self._shared[key] = work(self.logging_to(log), *arguments), log
            finally:
                self._log.update(log)
        result, log = self._shared[key]
        self._log.update(log)
        return result  # type: ignore[no-any-return]

    def beneath(self, folder: str) -> "SourceTree":
        return SourceTree(storage.part_of(self.storage, self.real(folder)), self.reader, self._label)

    def path_of(self, file: str) -> str:
        """The path of what the user named."""
        return checkouts.path_beneath(self.root, file) or os.pardir

    def shown(self, path: str) -> str:
        if self._label:
            return f"{self._label}:{path}"
        absolute = self.absolute(path)
        return absolute if (near := os.path.relpath(absolute)).startswith(os.pardir) else near

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def join(self, folder: str, entry: str, what: str = "") -> str:
        path = os.path.normpath(os.path.join(folder, entry))
        self.real(path, what or entry)
        return path

    def real(self, path: str, what: str = "") -> str:
        """The same path without any link."""
        try:
            return self._resolved(os.path.normpath(path))[0]
        except _LeadsOut:
            what = what or f"the symlink {self.shown(path)}"
            if checkouts.root_of(self.root) or self._label:
                raise RenderError(f"{what} leaves the repository") from None
            raise RenderError(f"{what} leaves the repository, which outside Git is {self.root}") from None

    def _resolved(self, path: str, links: int = 0) -> tuple[str, Kind]:
        if path not in self._real:
            if path.count(os.sep) > MOST_FOLDERS:
                raise RenderError(f"a path that starts with {path[:40]} is past the limit of {MOST_FOLDERS} folders")
            above, name = os.path.split(path)
            if os.path.isabs(path) or name == os.pardir or "\0" in name or checkouts.is_gits_own(name):
                raise _LeadsOut
            folder, kind_of_folder = self._resolved(above or os.curdir, links)
            if kind_of_folder is Kind.UNAVAILABLE:
                return folder, kind_of_folder
            real = os.path.normpath(os.path.join(folder, name))
            kind = self.storage.kind(real) if kind_of_folder is Kind.FOLDER else Kind.NOTHING
            self._real[path] = self._behind(real, links) if kind is Kind.LINK else (real, kind)
        return self._real[path]

    def _behind(self, link: str, links: int) -> tuple[str, Kind]:
        """As for the kernel, a chain of links that does not end leads to nothing."""
        if links > _LONGEST_CHAIN:
            return link, Kind.NOTHING
        target = os.readlink(self.storage.place(link))
        place = os.path.dirname(link) or os.curdir, Kind.FOLDER
        if os.path.isabs(target):
            place, target = self._real[os.curdir], os.path.relpath(os.path.realpath(target), self.root)
        for step in target.split(os.sep):
            place = self._resolved(os.path.normpath(os.path.join(place[0], step)), links + 1)
        return place

    def kind(self, path: str) -> Kind:
        """A link that leads out counts as what it leads to, so that reading it is an error and not passed over."""
        try:
            return self._resolved(os.path.normpath(path))[1]
        except _LeadsOut:
            return Kind.FOLDER if os.path.isdir(self.absolute(path)) else Kind.FILE

    def _kind(self, path: str) -> Kind:
        if (kind := self.kind(path)) is Kind.UNAVAILABLE:
            submodule = self.real(path)
            self._log[FileName(self.absolute(submodule), self._pin)] = self.storage.place(submodule).encode()
            raise RenderError(unavailable(submodule))
        return kind

    def is_file(self, path: str) -> bool:
        return self._kind(path) is Kind.FILE

    def is_folder(self, path: str) -> bool:
        return self._kind(path) is Kind.FOLDER

    def exists(self, path: str) -> bool:
        return self._kind(path) is not Kind.NOTHING

    def is_link(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return self.storage.kind(os.path.normpath(os.path.join(self.real(folder), name))) is Kind.LINK

    def _leads_to_nothing(self, path: str) -> bool:
        return not self.exists(path) and self.is_folder(os.path.dirname(path)) and self.is_link(path)

    def read(self, path: str) -> bytes:
        if not self.is_file(real := self.real(path)):
            if self._leads_to_nothing(path):
                for name in (path, real):  # A change to either may have broken it.
                    self._log[FileName(self.absolute(name), self._pin)] = real.encode(errors="replace")
                raise RenderError(f"the symlink {self.shown(path)} leads to nothing")
            raise RenderError(f"{self.shown(path)}: no such file")
        data = self.reader.kept(self.storage.place(real), lambda: self.shown(path))
        for name in {path, real}:
            self._log[FileName(self.absolute(name), self._pin)] = data
        return data

    def text(self, path: str) -> Source:
        return texts.decode(self.read(path), self.shown(path))

    def entries(self, folder: str) -> list[str]:
        names = sorted(name for name in self.storage.names(self.real(folder)) if not checkouts.is_gits_own(name))
        return [os.path.normpath(os.path.join(folder, name)) for name in names]

    def leads_out(self, path: str) -> bool:
        try:
            self._resolved(os.path.normpath(path))
        except _LeadsOut:
            return True
        return False

    def walk(self, folder: str, through_links: bool, skips: Callable[[str], bool] | None = None) -> Iterator[str]:
        """Every file beneath a folder, hidden ones too. Links can give one folder any number of paths.

        With `through_links`, the links that lead to nothing come last, so that reading them fails as it does for helm.
        """
        waiting, behind_links, broken = [(folder, {self.real(folder)}, False)], 0, list[str]()
        while waiting:
            here, above, is_linked = waiting.pop()
            entries = [path for path in self.entries(here) if not (skips and skips(path))]
            behind_links += len(entries) if is_linked else 0
            if behind_links > MOST_BEHIND_LINKS:
                limit = f"the limit of {MOST_BEHIND_LINKS:,} files and folders"
                raise RenderError(f"the symlinks in {self.shown(folder)} lead to more than {limit}")
            yield from filter(self.is_file, entries)
            broken += filter(self._leads_to_nothing, entries if through_links else ())
            for path in filter(self.is_folder, reversed(entries)):
                if through_links and self.real(path) in above:
                    self._log[FileName(self.absolute(path), self._pin)] = self.real(path).encode(errors="replace")
                    raise RenderError(f"the symlinks at {self.shown(path)} form a cycle, so its files have no end")
                if through_links or not self.is_link(path):
                    waiting.append((path, above | {self.real(path)}, is_linked or self.is_link(path)))
        yield from broken

    def check_links(self, folder: str = os.curdir) -> None:
        for path in self.entries(folder):
            if self.real(path) == path and self.is_folder(path):
                self.check_links(path)


def unavailable(submodule: str) -> str:
    return f"the commit of the submodule {submodule} is not at hand; run `git submodule update --init --recursive`"


def word(value: str, pattern: str, what: str) -> str:
    """A value for a command line, which must not read as anything else there."""
    if not re.fullmatch(pattern, value):
        raise RenderError(f"{value!r} is no valid {what}")
    return value
