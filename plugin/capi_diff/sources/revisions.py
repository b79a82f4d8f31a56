"""The files of a work tree or of a commit, as a host that clones the repository would get them.

So a file that Git ignores is not there, and one that a sparse checkout leaves out is. A file that the work tree holds
unchanged is read from there, and only the others are written out.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from capi_normalizers import UsageError

from .git import Checkout
from .manifests import Budget
from .storage import Disk, Kind, Listing, Stored

_LINK, _GITLINK = "120000", "160000"
_ATTRIBUTES = ".gitattributes"
_SKIPS_THE_WORK_TREE = "S"


class _Entry(NamedTuple):
    """Of Git's index, or of a commit's tree."""

    mode: str
    id: str


class Scratch(Protocol):
    """Where files are written out, and how much may be."""

    def new_folder(self) -> str: ...

    def room_for_a_copy(self) -> Budget: ...


class Revisions:
    def __init__(self, checkout: Checkout, scratch: Scratch, is_checked_out: bool = True) -> None:
        self.checkout, self._scratch = checkout, scratch
        self._index: dict[str, _Entry] = {}
        self._not_checked_out: set[str] = set()
        self._modified: set[str] = set()
        self._submodule = functools.cache(self._revisions_of_submodule)
        self._entries_of = functools.cache(self._read_tree)
        if is_checked_out:
            self._read_index()

    def _read_index(self) -> None:
        for record in self.checkout.records("ls-files", "-z", "-t", "--stage"):
            about, _, path = record.partition("\t")
            tag, mode, blob, _ = about.split()
            self._index[path] = _Entry(mode, blob)
            if tag == _SKIPS_THE_WORK_TREE:
                self._not_checked_out.add(path)
        self._modified.update(self.checkout.records("ls-files", "-z", "--modified"))

    def _read_tree(self, commit: str) -> dict[str, _Entry]:
        entries = {}
        for record in self.checkout.tree(commit):
            about, _, path = record.partition("\t")
            mode, _, blob = about.split()
            entries[path] = _Entry(mode, blob)
        return entries

    def commit(self, commit: str) -> Listing:
        """Where the work tree has other attributes, Git may have converted any of its files in another way."""
        entries = self._entries_of(commit)
        has_the_same_attributes = _named(_ATTRIBUTES, entries) == _named(_ATTRIBUTES, self._index)
        is_edited = not self._modified.isdisjoint(_named(_ATTRIBUTES, entries))
        return self._listing(entries, {}, {}, reads_the_work_tree=has_the_same_attributes and not is_edited)

    def work_tree(self, base: str = "") -> Listing:
        """`base` is the commit that it is going to be compared with."""
        disk, on_disk = Disk(self.checkout.root), {}
        untracked = self.checkout.records("ls-files", "-z", "--others", "--exclude-standard")
        for path in (*self._modified, *untracked):
            folder = os.path.dirname(disk.place(path))
            is_behind_a_link = os.path.realpath(folder) != folder
            if not is_behind_a_link and (kind := disk.kind(path)) in (Kind.FILE, Kind.LINK):
                on_disk[path] = Stored(kind, disk.place(path))
        if base:
            self._refuse_uncovered(sorted(on_disk.keys() - self._entries_of(base).keys()), base)
        indexed, submodules = {}, {}
        for path, entry in self._index.items():
            if entry.mode == _GITLINK and (own := self._work_tree_of_submodule(path, entry, base)):
                submodules[path] = own
            elif path not in self._modified or (entry.mode == _GITLINK and disk.kind(path) is Kind.FOLDER):
                indexed[path] = entry
        return self._listing(indexed, on_disk, submodules)

    def _refuse_uncovered(self, not_added: Sequence[str], base: str) -> None:
        """A change must not uncover what a job wrote, by a rule or a file of that name. To skip it could hide edits."""
        if not not_added:
            return
        folder = self._scratch.new_folder()
        self._written_out(_named(".gitignore", self._entries_of(base)), folder)
        if uncovered := self.checkout.ignored_under(folder, not_added):
            file = os.path.relpath(os.path.join(self.checkout.root, uncovered[0]))
            raise UsageError(f"Git ignores {file} at the base, and not after the change; `git add` it, or remove it")

    def _work_tree_of_submodule(self, path: str, entry: _Entry, base: str) -> Listing | None:
        """None if it is not checked out, or if the change moves it and `git submodule update` has not run since."""
        if not os.path.lexists(os.path.join(self.checkout.root, path, ".git")) or not (own := self._submodule(path)):
            return None
        earlier = self._entries_of(base).get(path) if base else entry
        if earlier != entry and own.checkout.commit("HEAD") != entry.id:
            return None
        return own.work_tree(own.checkout.commit(earlier.id) if base and earlier else "")

    def _revisions_of_submodule(self, path: str) -> "Revisions | None":
        if not (own := self.checkout.submodule(path)):
            return None
        return Revisions(own, self._scratch, os.path.lexists(os.path.join(own.root, ".git")))

    def _listing(
        self,
        entries: Mapping[str, _Entry],
        files: dict[str, Stored],
        submodules: dict[str, Listing],
        reads_the_work_tree: bool = True,
    ) -> Listing:
        """It adds the entries to `files` and `submodules`."""
        elsewhere = {}
        for path, entry in entries.items():
            if entry.mode == _GITLINK:
                if (own := self._submodule(path)) and own.checkout.commit(entry.id):
                    submodules[path] = own.commit(entry.id)
                else:
                    files[path] = Stored(Kind.UNAVAILABLE, entry.id)
            elif reads_the_work_tree and self._is_in_the_work_tree(path, entry):
                files[path] = _stored(entry, os.path.join(self.checkout.root, path))
            else:
                elsewhere[path] = entry
        if elsewhere:
            written = self._written_out(elsewhere | _named(_ATTRIBUTES, entries), self._scratch.new_folder())
            files |= {path: written[path] for path in elsewhere}
        folders = {path for path, stored in files.items() if stored.kind is Kind.UNAVAILABLE}
        for folder, own_files in submodules.items():
            files |= {os.path.join(folder, path): stored for path, stored in own_files.files.items()}
            folders |= {folder, *(os.path.join(folder, path) for path in own_files.submodules)}
        return Listing(self.checkout.root, files, folders)

    def _is_in_the_work_tree(self, path: str, entry: _Entry) -> bool:
        return self._index.get(path) == entry and path not in self._modified and path not in self._not_checked_out

    def _written_out(self, entries: Mapping[str, _Entry], folder: str) -> dict[str, Stored]:
        """With an index and a work tree of their own, so that only the attributes among them convert a file."""
        if not entries:
            return {}
        size = self.checkout.size_of([entry.id for entry in entries.values()])
        self._scratch.room_for_a_copy().spend(size, "the files of another revision that the work tree lacks")
        index = os.path.join(self._scratch.new_folder(), "index")
        env = {"GIT_INDEX_FILE": index, "GIT_WORK_TREE": folder, "GIT_LFS_SKIP_SMUDGE": "1"}
        plain = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.symlinks=true")
        records = os.fsencode("".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items()))
        self.checkout.records(*plain, "update-index", "-z", "--index-info", stdin=records, env=env)
        self.checkout.records(*plain, "checkout-index", "--all", f"--prefix={folder}{os.sep}", env=env)
        return {path: _stored(entry, os.path.join(folder, path)) for path, entry in entries.items()}


def _named(name: str, entries: Mapping[str, _Entry]) -> dict[str, _Entry]:
    """The disk may ignore letter case."""
    return {path: entry for path, entry in entries.items() if path[-len(name) - 1 :].casefold() in (name, f"/{name}")}


def _stored(entry: _Entry, place: str) -> Stored:
    return Stored(Kind.LINK if entry.mode == _LINK and os.path.islink(place) else Kind.FILE, place)
