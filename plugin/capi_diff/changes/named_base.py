"""A base that `--base` names: files, folders or another checkout."""

import os
from collections.abc import Iterator, Sequence

from capi_normalizers import UsageError

from .. import project_file
from ..gitops.revision import Revision
from ..render.sandbox import Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..settings import STDIN, Settings
from ..sources import storage
from ..sources.git import Checkout
from ..sources.manifests import Reader
from ..sources.revisions import Revisions
from ..sources.storage import Kind, Stored
from ..system import checkouts
from ..system.checkouts import is_beneath, path_beneath
from .base import Base, Change, changed_paths
from .settings_in_force import project_in_force


class NamedBase(Base):
    """The folder `_root` holds what the folder `_head_root` held before the change."""

    def __init__(self, paths: Sequence[str], given: Settings, sandbox: Sandbox) -> None:
        self._sandbox, self._named, self.head_paths = sandbox, list(given.base), paths
        head, base = _folder_of(paths[0]) if paths else os.curdir, _folder_of(given.base[0])
        is_in_this_project = _project_folder(base) and not _project_folder(head) and path_beneath(os.getcwd(), head)
        own = self.own_project = project_file.find(os.curdir if is_in_this_project else head)
        of_base = project_file.find(base) if _project_folder(base) else None
        project = project_in_force(own, of_base, sandbox.diagnostics)
        if of_base:
            rules, crds = (tuple(map(os.path.abspath, of_base.resolved(one))) for one in (of_base.rules, of_base.crds))
            project = project._replace(rules=rules, crds=crds)
        self.project = project
        self._checkout = Checkout.around(head, sandbox.runner) or Checkout.around(base, sandbox.runner)
        if not paths and (project.paths or own.paths) and self._named == [base]:
            self._head_root, self._root, self._named = os.path.realpath(own.folder), os.path.realpath(base), []
            self.is_bare = not project.paths
            self.head_paths = [own.folder] if self.is_bare else []
        else:
            head = head if paths and not is_in_this_project else own.folder
            self._head_root, self._root = _tops(os.path.realpath(head), os.path.realpath(base))

    def change(self, given: Settings, reader: Reader) -> Change:
        head_paths, base_paths = self._paths_on_each_side(given.paths)
        head = self._revision(given, reader, {path: path for path in head_paths})
        base = self._revision(self._settings_of_the_base(given), reader, base_paths)
        places = [(os.path.realpath(old), os.path.realpath(new)) for old, new in base_paths.items()]
        places += [
            (os.path.realpath(old), os.path.realpath(new))
            for old, new in zip(base.settings.value_files, given.value_files, strict=True)
        ]
        base.in_head = _Counterparts([*places, (self._root, self._head_root)])
        base.read_values = lambda file: self._values(file, reader)
        if given.follow and base.main_tree().root == head.main_tree().root:
            raise UsageError("under --follow the base must be a checkout of its own; use --base-ref")
        if base.main_tree().root != head.main_tree().root:
            base.listed, head.listed = self._listed(base), self._listed(head)
        before = {os.path.relpath(base.in_head(path)): stored for path, stored in _files(base)}
        after = {os.path.relpath(path): stored for path, stored in _files(head)}
        return Change(base, head, changed_paths(os.getcwd(), before, after))

    def _revision(self, given: Settings, reader: Reader, paths: dict[str, str]) -> Revision:
        return Revision(given, reader, self._sandbox, paths, self._checkout)

    def _listed(self, revision: Revision) -> SourceTree | None:
        """A whole checkout is read as Git lists it. Anything else may be a renderer's output, which Git ignores."""
        roots = {checkouts.root_of(path) for path in revision.paths}
        if len(roots) != 1 or not (root := roots.pop()) or root not in (self._root, self._head_root):
            return None
        listing = Revisions(Checkout(root, self._sandbox.runner), self._sandbox).work_tree()
        tree = SourceTree(listing, revision.reader)
        return tree if all(tree.kind(tree.path_of(path)) is Kind.FOLDER for path in revision.paths) else None

    def _counterpart(self, path: str) -> str | None:
        """None for what lies outside the head. Where `--base` names a folder, that is tried first."""
        pairs = [(_folder_of(new), _folder_of(old)) for old, new in self._paired(self.head_paths).items() if new]
        places = []
        for head, base in (*pairs, (self._head_root, self._root)):
            if path != STDIN and (inner := path_beneath(os.path.realpath(head), path)):
                places.append(os.path.normpath(os.path.join(base, inner)))
        return next(filter(os.path.lexists, places), places[-1] if places else None)

    def _paired(self, paths: Sequence[str]) -> dict[str, str]:
        """Each path of `--base` with the head's of the same name, or else with the next one that is left."""
        by_name = {os.path.basename(os.path.abspath(path)): path for path in paths}
        found = {old: by_name.pop(os.path.basename(os.path.abspath(old)), "") for old in self._named}
        left = (path for path in paths if path not in found.values())
        return {old: new or next(left, "") for old, new in found.items()}

    def _paths_on_each_side(self, paths: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The head's, and the base's with the name that each has in the head. One side may lack a path."""
        if self._named:
            return list(paths), {old: new or old for old, new in self._paired(paths).items()}
        earlier = {self._counterpart(path) or path: path for path in paths}
        for place, path in earlier.items():
            if not os.path.lexists(place) and not os.path.lexists(path):
                raise UsageError(f"{path}: no such file or folder, here or at the base")
        return list(filter(os.path.lexists, paths)), {old: new for old, new in earlier.items() if os.path.lexists(old)}

    def _settings_of_the_base(self, given: Settings) -> Settings:
        """The head's, with each file and folder of the head replaced by the base's."""
        return given._replace(
            value_files=list(map(self._value_file, given.value_files)),
            repositories=[one._replace(folder=self._repository(one.folder)) for one in given.repositories],
        )

    def _repository(self, folder: str) -> str:
        """A base's hosts must never be given the head's files."""
        earlier = self._own(folder)
        if not earlier and path_beneath(os.path.realpath(folder), self._head_root):
            raise UsageError(f"the base has no counterpart of the repository {folder}; give --base its whole checkout")
        return earlier or folder

    def _own(self, path: str) -> str | None:
        """Another repository is the same for both sides, even if it lies inside the head."""
        return self._counterpart(path) if checkouts.root_of(path) == checkouts.root_of(self._head_root) else None

    def _value_file(self, file: str) -> str:
        """One that Git ignores, or that lies elsewhere, is no part of the change."""
        earlier = self._own(file)
        if earlier and (os.path.lexists(earlier) or not (self._checkout and self._checkout.ignores(file))):
            return earlier
        self._sandbox.diagnostics.warn(
            f"the base has no counterpart of the values file {file}, so both sides use that one"
        )
        return file

    def _values(self, file: str, reader: Reader) -> bytes:
        if not os.path.lexists(file):
            name = os.path.relpath(file, self._root)
            raise RenderError(f"the base has no values file {name}, so what its chart made then is not known")
        return self._sandbox.once(reader.data, file)


class _Counterparts:
    """From an absolute path of the base to the head's. The first pair of places that fits decides."""

    def __init__(self, places: Sequence[tuple[str, str]]) -> None:
        self._places = places

    def __call__(self, path: str) -> str:
        return next((new + path.removeprefix(old) for old, new in self._places if is_beneath(path, old)), path)


def _files(revision: Revision) -> Iterator[tuple[str, Stored]]:
    """By absolute paths. Hosts may read any file of the repository."""
    for path in revision.paths:
        if revision.is_stream(path):
            continue
        tree = revision.tree_around(path)
        top = os.curdir if revision.settings.follow else tree.real(tree.path_of(path))
        yield from ((tree.absolute(file), stored) for file, stored in storage.files_beneath(tree.storage, top))


def _tops(head: str, base: str) -> tuple[str, str]:
    """Two folders that correspond, around the two that were named."""
    for top_of in (_project_folder, checkouts.root_of):
        own, of_base = top_of(head), top_of(base)
        if own and of_base and own != of_base:
            return own, of_base
    # As in `plan new/clusters --base old/clusters`, the two trees start where their paths part.
    while head != base and os.path.basename(head) == os.path.basename(base) and checkouts.root_of(head) != head:
        head, base = os.path.dirname(head), os.path.dirname(base)
    return head, base


def _project_folder(start: str) -> str | None:
    folders = list(checkouts.folders_up_to_root(start)) or [start]
    return next((folder for folder in folders if os.path.isfile(os.path.join(folder, project_file.NAME))), None)


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path) or os.curdir
