"""The two revisions of a change, and the paths that differ between them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from capi_normalizers import UsageError

from .. import project_file
from ..gitops.revision import Revision
from ..project_file import Project
from ..render.sandbox import Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..settings import STDIN, Settings
from ..sources.git import Checkout
from ..sources.manifests import Reader
from ..sources.revisions import Revisions
from ..sources.storage import Kind, Stored
from ..system import checkouts
from .settings_in_force import project_in_force


class ChangedPath(NamedTuple):
    absolute: str
    """In the head, whether it exists there or not."""
    shown: str
    before: Stored | None
    after: Stored | None


class Change(NamedTuple):
    base: Revision
    head: Revision
    paths: Sequence[ChangedPath]


def changed_paths(root: str, before: Mapping[str, Stored], after: Mapping[str, Stored]) -> list[ChangedPath]:
    """Both are by paths from `root`."""
    changed = []
    for path in sorted(before.keys() | after.keys()):
        old, new = before.get(path), after.get(path)
        if not old or not new or not old.is_same_as(new):
            changed.append(ChangedPath(os.path.normpath(os.path.join(root, path)), path, old, new))
    return changed


class Base(ABC):
    """It is found before the settings are known, since its project file is the one in force."""

    project: Project
    own_project: Project
    head_paths: Sequence[str]
    """What is read, if the project file is not to say."""
    is_bare = False
    """Whether nothing says what to read."""

    @abstractmethod
    def change(self, given: Settings, reader: Reader) -> Change: ...


class Commit(Base):
    """The commit at which the head left another branch. `paths` are those that the command names."""

    def __init__(self, paths: Sequence[str], given: Settings, sandbox: Sandbox) -> None:
        checkout = Checkout.around(paths[0] if paths else os.curdir, sandbox.runner)
        if not checkout:
            raise UsageError("this is no Git repository, so give the earlier manifests with --base PATH")
        self._checkout, self._sandbox = checkout, sandbox
        self._commit, revisions = checkout.merge_base(given.base_ref or None), Revisions(checkout, sandbox)
        self._before, self._after = revisions.commit(self._commit), revisions.work_tree(self._commit)
        earlier = SourceTree(self._before, Reader(given.max_input, sandbox.diagnostics), self._commit[:8])
        self.own_project, of_base = self._projects(earlier)
        project = project_in_force(self.own_project, of_base, sandbox.diagnostics)
        for named in (*given.value_files, *given.cluster_secrets, *given.rules, *given.crds):
            for file in (named, *map(str, Path(named).rglob("*"))):
                self._refuse_ignored(file, is_trusted=True)
        for file in project.resolved((*project.values, *project.cluster_secrets)):
            self._refuse_ignored(file, is_trusted=project.is_merged)
        self.project = project._replace(
            rules=tuple(self._copied_out(earlier, path) for path in project.resolved(project.rules)),
            crds=tuple(self._copied_out(earlier, path) for path in project.resolved(project.crds)),
        )
        self.is_bare = not (paths or project.paths or project.follow or given.follow)
        self.head_paths = [of_base.folder if of_base else os.path.relpath(checkout.root)] if self.is_bare else paths

    def _projects(self, earlier: SourceTree) -> tuple[Project, Project | None]:
        """The head's and the base's. A new file nearer to the working directory does not hide the base's."""
        start = os.curdir if checkouts.root_of(os.curdir) == self._checkout.root else self._checkout.root
        for folder in map(os.path.relpath, checkouts.folders_up_to_root(start)):
            file = os.path.normpath(os.path.join(folder, project_file.NAME))
            self._refuse_ignored(file, is_trusted=True)
            if earlier.is_file(path := earlier.path_of(file)):
                own = project_file.load(file) if os.path.isfile(file) else Project(folder)
                return own, project_file.parse(earlier.read(path), earlier.shown(path), folder)
        return project_file.find(start), None

    def _refuse_ignored(self, file: str, is_trusted: bool) -> None:
        """For a file that is read from the disk. One that Git ignores may hold the job's credentials.

        So the change must not choose it, by a link or by name. `is_trusted` says that the name is not the change's.
        """
        root = self._checkout.root
        path, real = checkouts.path_beneath(root, file), os.path.relpath(os.path.realpath(file), root)
        is_in_the_checkout = os.path.exists(file) and checkouts.holds(root, file)
        if not path or not is_in_the_checkout or self._after.kind(real) is not Kind.NOTHING:
            return
        if any(self._after.kind(str(step)) is Kind.LINK for step in (path, *Path(path).parents)):
            raise UsageError(f"a symlink leads from {file} to a file that Git ignores; name that file instead")
        if not is_trusted:
            cause = f"Git ignores {file}, so a {project_file.NAME} that is not merged yet cannot name it"
            raise UsageError(f"{cause}; commit the file, or give it only with --values or --cluster-secrets")

    def _copied_out(self, earlier: SourceTree, named: str) -> str:
        if not earlier.exists(path := earlier.path_of(named)):
            raise UsageError(f"the base's {project_file.NAME} names {named}, which the base does not hold")
        files = earlier.walk(path, through_links=False) if earlier.is_folder(path) else [path]
        return os.path.join(self._sandbox.new_folder({file: earlier.read(file) for file in files}), path)

    def change(self, given: Settings, reader: Reader) -> Change:
        before, after = SourceTree(self._before, reader, self._commit[:8]), SourceTree(self._after, reader)
        for path in given.paths:
            self._check(path, before, after)
        changed = changed_paths(self._checkout.root, self._before.files, self._after.files)
        base_paths = {path: path for path in given.paths if _holds(before, path)} | self._origins(
            given, changed, before
        )
        head_paths = {path: path for path in given.paths if _holds(after, path)}
        base = Revision(given, reader, self._sandbox, base_paths, self._checkout, before, self._commit)
        base.read_values = lambda file: self._values(file, before)
        return Change(
            base, Revision(given, reader, self._sandbox, head_paths, self._checkout, after, self._commit), changed
        )

    def _check(self, path: str, before: SourceTree, after: SourceTree) -> None:
        if path == STDIN or after.path_of(path) == os.pardir:
            raise UsageError(f"{path} is not in the repository, so it has no earlier revision; use --base PATH")
        if not _holds(before, path) and not _holds(after, path):
            if os.path.lexists(path) and self._checkout.ignores(path):
                raise UsageError(f"Git ignores {path}, so it has no earlier revision; use --base PATH")
            raise UsageError(f"{path}: no such file or folder, here or at the base")

    def _origins(self, given: Settings, changed: Sequence[ChangedPath], before: SourceTree) -> dict[str, str]:
        """The files and folders that the change moves into the paths, each with its name there."""
        tops = {path: before.absolute(before.path_of(path)) for path in given.paths}

        def top_of(path: str) -> str | None:
            return next(
                (named for named, top in tops.items() if checkouts.is_beneath(before.absolute(path), top)), None
            )

        if not any(not one.after and not top_of(one.shown) for one in changed):
            return {}
        origins = {}
        for new, old in self._checkout.renames(self._commit).items():
            if (named := top_of(new)) and not top_of(old):
                while os.path.basename(old) == os.path.basename(new) and before.absolute(new) != tops[named]:
                    above = os.path.dirname(old)
                    if not above or self._after.kind(above) is not Kind.NOTHING:
                        break
                    old, new = above, os.path.dirname(new)
                name = os.path.join(named, os.path.relpath(before.absolute(new), tops[named]))
                origins[before.absolute(old)] = os.path.normpath(name)
        return {
            old: name
            for old, name in origins.items()
            if not any(checkouts.is_beneath(old, o) for o in origins if o != old)
        }

    def _values(self, file: str, before: SourceTree) -> bytes:
        """One that Git ignores, or that lies elsewhere, is no part of the change."""
        path = before.path_of(file)
        if path != os.pardir and before.is_file(path):
            return before.read(path)
        if path != os.pardir and self._after.kind(path) is not Kind.NOTHING:
            raise RenderError(f"the base has no values file {path}, so what its chart made then is not known")
        return self._sandbox.once(before.reader.data, file)


def _holds(tree: SourceTree, path: str) -> bool:
    return tree.kind(tree.path_of(path)) is not Kind.NOTHING
