"""The base of a change: the tree that `--base` names, or that `--base-ref` takes out of Git."""

import os
import pathlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from capi_normalizers import UsageError

from .. import project_file
from ..diagnostics import Diagnostics
from ..project_file import Exclusions, Project
from ..settings import STDIN, Settings
from ..system import checkouts
from ..system.processes import Runner
from .git import Checkout


class BaseTree(NamedTuple):
    """The folder `root` holds what the folder `head_root` held before the change."""

    head_root: str
    root: str
    project: Project
    """The settings in force, with paths that start in the head."""
    project_folder: str
    checkout: Checkout | None
    head_paths: Sequence[str]
    """What the command names, if the project file is not to say."""
    named: Sequence[str] = ()
    """The base's manifests, if `--base` names them one by one."""
    commit: str = ""

    def counterpart(self, path: str) -> str | None:
        """None for what lies outside the head. Where `--base` names a folder, that is tried first."""
        pairs = [(_folder_of(new), _folder_of(old)) for old, new in self._paired(self.head_paths).items() if new]
        places = []
        for head, base in (*pairs, (self.head_root, self.root)):
            if path != STDIN and (inner := _path_beneath(os.path.realpath(head), path)):
                places.append(os.path.normpath(os.path.join(base, inner)))
        return next(filter(os.path.lexists, places), places[-1] if places else None)

    def _paired(self, paths: Sequence[str]) -> dict[str, str]:
        """Each path of `--base` with the head's of the same name, or else with the next one that is left."""
        by_name = {os.path.basename(os.path.abspath(path)): path for path in paths}
        found = {old: by_name.pop(os.path.basename(os.path.abspath(old)), "") for old in self.named}
        left = (path for path in paths if path not in found.values())
        return {old: new or next(left, "") for old, new in found.items()}

    def paths_on_each_side(self, paths: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The head's, and the base's with the name that each has in the head. One side may lack a path."""
        if self.named:
            return list(paths), {old: new or old for old, new in self._paired(paths).items()}
        earlier = self._earlier(paths)
        for place, path in earlier.items():
            if not os.path.lexists(place) and not os.path.lexists(path):
                raise UsageError(f"{path}: no such file or folder, here or at the base")
        return list(filter(os.path.lexists, paths)), {old: new for old, new in earlier.items() if os.path.lexists(old)}

    def _earlier(self, paths: Sequence[str]) -> dict[str, str]:
        if self.named:
            return {old: new for old, new in self._paired(paths).items() if new}
        earlier = {}
        for path in paths:
            if not (place := self.counterpart(path)):
                raise UsageError(f"{path} is not in the repository, so it has no earlier revision; use --base PATH")
            earlier[place] = path
        return earlier

    def has_lost_files(self, paths: Sequence[str]) -> bool:
        """Whether the base shows that the head is empty because files were removed."""
        for place, path in self._earlier(paths).items():
            if os.path.lexists(place) and path != STDIN and not os.path.lexists(path):
                return True
            for folder, folders, names in os.walk(place) if os.path.isdir(path) else ():
                folders[:] = [name for name in folders if name != ".git"]
                in_head = os.path.join(path, os.path.relpath(folder, place))
                if not all(os.path.lexists(os.path.join(in_head, name)) for name in names):
                    return True
        return False

    def settings_for(self, given: Settings, diagnostics: Diagnostics) -> Settings:
        """The head's settings, with each file and folder of the head replaced by the base's."""
        return given._replace(
            value_files=[self._value_file(file, diagnostics) for file in given.value_files],
            repositories=[one._replace(folder=self._repository(one.folder)) for one in given.repositories],
            exclusions=Exclusions(given.exclusions.patterns, self.project_folder),
        )

    def _repository(self, folder: str) -> str:
        """A base's hosts must never be given the head's files."""
        earlier = self._own(folder)
        if not earlier and _path_beneath(os.path.realpath(folder), self.head_root):
            raise UsageError(f"the base has no counterpart of the repository {folder}; give --base its whole checkout")
        return earlier or folder

    def _own(self, path: str) -> str | None:
        """Another repository is the same for both sides, even if it lies inside the head."""
        return self.counterpart(path) if checkouts.root_of(path) == checkouts.root_of(self.head_root) else None

    def _value_file(self, file: str, diagnostics: Diagnostics) -> str:
        """One that Git ignores, or that lies elsewhere, is no part of the change."""
        earlier = self._own(file)
        if earlier and (os.path.lexists(earlier) or not (self.checkout and self.checkout.ignores(file))):
            return earlier
        if not self.commit:
            diagnostics.warn(f"the base has no counterpart of the values file {file}, so both sides use that one")
        return file


def find_base(
    paths: Sequence[str], given: Settings, runner: Runner, new_folder: Callable[[], str], diagnostics: Diagnostics
) -> BaseTree:
    """`paths` are those that the command names."""
    if given.base:
        return _named(paths, given, runner, diagnostics)
    checkout = Checkout.around(paths[0] if paths else os.curdir, runner)
    if not checkout:
        raise UsageError("this is no Git repository, so give the earlier manifests with --base PATH")
    commit, root = checkout.merge_base(given.base_ref or None), new_folder()
    checkout.write_out(commit, root)
    own, of_base = _projects(checkout, root, commit[:8])
    project = _in_force(own, of_base, diagnostics)
    head_paths = paths or ([] if project.paths or project.follow or given.follow else [os.curdir])
    return BaseTree(checkout.root, root, project, of_base.folder, checkout, head_paths, commit=commit[:8])


def _named(paths: Sequence[str], given: Settings, runner: Runner, diagnostics: Diagnostics) -> BaseTree:
    head, base = _folder_of(paths[0]) if paths else os.curdir, _folder_of(given.base[0])
    is_in_this_project = _project_folder(base) and not _project_folder(head) and _path_beneath(os.getcwd(), head)
    own, of_base = project_file.find(os.curdir if is_in_this_project else head), project_file.find(base)
    project = _in_force(own, of_base, diagnostics)
    checkout = Checkout.around(head, runner) or Checkout.around(base, runner)
    if not paths and project.paths and list(given.base) == [base]:
        return BaseTree(os.path.realpath(own.folder), base, project, of_base.folder, checkout, paths)
    head, base = os.path.realpath(head if paths and not is_in_this_project else own.folder), os.path.realpath(base)
    return BaseTree(*_tops(head, base), project, of_base.folder, checkout, paths, given.base)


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


def _path_beneath(top: str, path: str) -> str | None:
    """The path from a real folder, if it lies there. A link inside is not resolved, since a change may move it."""
    absolute = pathlib.Path(os.path.abspath(path))
    for start in (*reversed(absolute.parents), absolute):
        if (real := start.resolve()).is_relative_to(top):
            return str(real.relative_to(top) / absolute.relative_to(start))
    return None


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path) or os.curdir


def _projects(checkout: Checkout, base_root: str, commit: str) -> tuple[Project, Project]:
    """The head's and the base's. A new file nearer to the working directory does not hide the base's."""

    def at_the_base(folder: str) -> str:
        return os.path.normpath(os.path.join(base_root, os.path.relpath(os.path.realpath(folder), checkout.root)))

    start = os.curdir if checkouts.root_of(os.curdir) == checkout.root else checkout.root
    for folder in checkouts.folders_up_to_root(start):
        file = os.path.relpath(os.path.join(folder, project_file.NAME))
        if os.path.isfile(earlier := os.path.join(at_the_base(folder), project_file.NAME)):
            own = project_file.load(file) if os.path.isfile(file) else Project(os.path.relpath(folder))
            return own, project_file.load(earlier, f"{commit}:{file}")
    own = project_file.find(start)
    return own, Project(at_the_base(own.folder))


def _in_force(own: Project, of_base: Project, diagnostics: Diagnostics) -> Project:
    """The head may add paths, and say to follow them. All else is the base's."""
    if own._replace(folder="", paths=(), follow=False) != of_base._replace(folder="", paths=(), follow=False):
        diagnostics.warn(f"{project_file.NAME} has changed, and the base's is the one in force")
    return of_base._replace(
        folder=own.folder,
        is_merged=True,
        paths=tuple(dict.fromkeys((*of_base.paths, *own.paths))),
        follow=of_base.follow if of_base.paths or of_base.follow else own.follow,
        rules=tuple(map(os.path.abspath, of_base.resolved(of_base.rules))),
        crds=tuple(map(os.path.abspath, of_base.resolved(of_base.crds))),
    )
