"""The sources that lie in the paths, whether a host delivers them or not: kustomizations, charts and plain files."""

import os
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial

from capi_normalizers import InputError
from capi_normalizers.model.values import text_at

from ..render import helm, kustomize, named_files
from ..render.helm import Release
from ..render.sandbox import Job, Output
from ..render.source_tree import FileName, SourceTree
from ..settings import STDIN
from ..sources import manifests, recognition
from ..sources.storage import Kind
from ..system import texts
from .context import HostContext
from .host import Host
from .revision import Revision


class Place(Enum):
    NAMED = auto()
    """The command names it."""
    FREE = auto()
    BENEATH_A_KUSTOMIZATION = auto()
    BESIDE_A_KUSTOMIZATION = auto()
    """A file that counts only if a kustomization names it."""
    IN_A_NAMED_KUSTOMIZATION = auto()


class Unhosted(Host):
    """`marker` is the absolute path of a file that whoever delivers it must read."""

    def __init__(self, name: str, marker: str, place: Place) -> None:
        super().__init__(name=name)
        self.marker, self.place = marker, place


class File(Unhosted):
    def __init__(self, tree: SourceTree, path: str, name: str, place: Place) -> None:
        super().__init__(f"the file {name}", tree.absolute(path), place)
        self._tree, self._path = tree, path

    def jobs(self, context: HostContext) -> Iterator[Job]:
        tree = context.watched(self._tree)
        tree.read(self._path)
        was_found = self.place is not Place.NAMED

        def read() -> Output:
            source = tree.text(self._path)
            if was_found and recognition.is_for_ytt(source.text):
                context.sandbox.diagnostics.warn(f"{source.name}: not compared: a template for ytt, which is not run")
                return Output([])
            return Output([source], was_found, are_files=True)

        yield Job(read, runs_a_program=False)


class Stream(Unhosted):
    """A file that the command names, a pipe, or standard input."""

    def __init__(self, revision: Revision, path: str) -> None:
        super().__init__(f"the file {revision.paths[path]}", os.path.realpath(path), Place.NAMED)
        self._reader, self._path = revision.reader, path

    def jobs(self, context: HostContext) -> Iterator[Job]:
        data = context.usage.files[FileName(self.marker)] = self._reader.data(self._path)
        name, is_a_file = manifests.shown(self._path), self._path != STDIN and os.path.isfile(self._path)
        yield Job(lambda: Output([texts.decode(data, name)], are_files=is_a_file), runs_a_program=False)


class Folder(Unhosted):
    """A kustomization or a chart. `values` is a file inside the chart that it is rendered with."""

    renders = True

    def __init__(
        self, revision: Revision, tree: SourceTree, folder: str, name: str, place: Place, values: str = ""
    ) -> None:
        file = kustomize.file_in(tree, folder)
        shown = f"the folder {name} with {values}" if values else f"the folder {name}"
        super().__init__(shown, tree.absolute(file or os.path.join(folder, values or "Chart.yaml")), place)
        self._revision, self.tree, self.folder, self._path_name, self.values = revision, tree, folder, name, values
        self.is_chart = file is None

    def has(self, file: str) -> bool:
        return self.tree.is_file(os.path.join(self.folder, file))

    def with_values(self, file: str) -> "Folder":
        return Folder(self._revision, self.tree, self.folder, self._path_name, self.place, file)

    def jobs(self, context: HostContext) -> Iterator[Job]:
        tree, given = context.watched(self.tree), self._revision.settings

        def release() -> Release:
            own = [tree.read(os.path.join(self.folder, self.values))] if self.values else []
            return Release(given.release_name, given.namespace or "", [*own, *self._given_values(context)])

        if self.is_chart:
            yield helm.of_folder(tree, self.folder, release, context.sandbox)
        else:
            yield kustomize.job(tree, self.folder, context.sandbox)

    def readings(self, context: HostContext) -> list[Callable[[], object]]:
        return [
            partial(named_files.read, context.watched(self.tree), self.folder, [os.curdir]),
            partial(self._given_values, context),
        ]

    def _given_values(self, context: HostContext) -> list[bytes]:
        """Those of --values, which only a chart gets."""
        if not self.is_chart:
            return []
        files, values = self._revision.settings.value_files, self._revision.values()
        context.usage.files.update(zip(map(FileName, map(os.path.realpath, files)), values, strict=True))
        return values

    def is_a_part(self) -> bool:
        """A component or a library renders nothing by itself."""
        try:
            if file := kustomize.file_in(self.tree, self.folder):
                return text_at(kustomize.settings_in(self.tree, file), "kind") == "Component"
            return text_at(helm.description(self.tree, self.folder), "type") == "library"
        except InputError:
            return False  # Its job says why.


class Submodule(Unhosted):
    """One that is not at hand, and so may hold anything."""

    def __init__(self, tree: SourceTree, path: str, name: str) -> None:
        super().__init__(f"the folder {name}", tree.absolute(path), Place.FREE)
        self._tree, self._path = tree, path

    def jobs(self, context: HostContext) -> list[Job]:
        context.watched(self._tree).is_folder(self._path)  # This fails, and notes the submodule's commit.
        return []


def search(revision: Revision, is_for_a_change: bool = False) -> Iterator[Unhosted]:
    """For a change it looks into hidden folders too, since what the change does not touch cannot get in the way."""
    for path, name in revision.paths.items():
        if revision.is_stream(path):
            yield Stream(revision, path)
        else:
            yield from _Search(revision, path, name, is_for_a_change).start()


class _Search:
    def __init__(self, revision: Revision, path: str, name: str, is_for_a_change: bool) -> None:
        self._revision, self._name, self._is_for_a_change = revision, name, is_for_a_change
        self._tree = revision.tree_around(path)
        self._named = self._tree.path_of(path)
        self._top = self._tree.real(self._named)
        self._visited: set[str] = set()

    def start(self) -> Iterator[Unhosted]:
        if self._tree.kind(self._top) is Kind.UNAVAILABLE:
            yield Submodule(self._tree, self._top, self._name)
        elif self._tree.is_folder(self._top):
            yield from self._visit(self._top, Place.NAMED)
        else:
            yield File(self._tree, self._named, self._name, Place.NAMED)

    def _name_of(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._name, os.path.relpath(path, self._top)))

    def _visit(self, folder: str, place: Place) -> Iterator[Unhosted]:
        tree = self._tree
        if (folder := tree.real(folder)) in self._visited:
            return
        self._visited.add(folder)
        of_files = of_folders = Place.FREE if place is Place.NAMED else place
        if (is_kustomization := bool(kustomize.file_in(tree, folder))) or helm.is_chart(tree, folder):
            own = Place.FREE if place is Place.BENEATH_A_KUSTOMIZATION else place
            yield Folder(self._revision, tree, folder, self._name_of(folder), own)
            if not is_kustomization:
                return
            of_files, of_folders = Place.BESIDE_A_KUSTOMIZATION, Place.BENEATH_A_KUSTOMIZATION
            if place in (Place.NAMED, Place.IN_A_NAMED_KUSTOMIZATION):
                of_files = of_folders = Place.IN_A_NAMED_KUSTOMIZATION
        for path in tree.entries(folder):
            if self._revision.excludes(tree.absolute(path)):
                continue
            kind, name = tree.kind(path), os.path.basename(path)
            if self._is_for_a_change and kind is Kind.FOLDER and tree.leads_out(path):
                continue  # No host can follow it. If the change touches the link, the ledger says so.
            if kind is Kind.UNAVAILABLE:
                yield Submodule(tree, path, self._name_of(path))
            elif kind is Kind.FOLDER:
                if self._is_for_a_change or not name.startswith("."):
                    yield from self._visit(path, of_folders)
            elif recognition.has_data_ending(path) and name not in manifests.KUSTOMIZATIONS:
                yield File(tree, path, self._name_of(path), of_files)
