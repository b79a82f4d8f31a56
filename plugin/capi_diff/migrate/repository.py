"""Finding the files of a migration in a repository, and reading those around them."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers import InputError, ManifestError
from capi_normalizers.kubeyaml import Document
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model import objects

from ..project_file import Exclusions
from ..render import helm, kustomize
from ..render.source_tree import SourceTree
from ..sources import manifests, recognition
from ..sources.manifests import Reader
from ..sources.storage import Disk, Kind
from ..system import checkouts
from ..system.texts import Source
from .workspace import File

_TEMPLATE_ENDINGS = (".tpl", ".tmpl", ".gotmpl", ".j2")
_GROUPS_OF_HOSTS = (b"fluxcd.io/", b"argoproj.io/")


def of_objects(source: Source, reader: Reader) -> File:
    parsed = list(reader.documents(source))
    return File(source, [document for document, _ in parsed], [entries for _, entries in parsed])


def documents_in(source: Source) -> list[Document]:
    """None at all for a text that is no YAML."""
    with contextlib.suppress(InputError):
        return yaml_reader.read(source.text, source.name)
    return []


class Repository:
    """Only the files beneath the named paths are edited. A kustomization or a host elsewhere may still read them."""

    def __init__(self, paths: Sequence[str], reader: Reader, exclusions: Exclusions) -> None:
        for path in paths:
            checkouts.refuse_link_out(path)
            os.stat(path)
        git_root = checkouts.root_of(paths[0])
        root = git_root or os.path.commonpath([os.getcwd(), *map(os.path.realpath, paths)])
        self.tree, self._reader, self._exclusions = SourceTree(Disk(root), reader), reader, exclusions
        self._files: dict[str, File] = {}
        self._faults: dict[str, ManifestError] = {}
        self._in_charts: set[str] = set()
        self._tops = [self.tree.real(self.tree.path_of(path), path) for path in paths]
        self.named = dict.fromkeys(file for top in self._tops for file in self.beneath(top))
        is_bounded = git_root or root == os.getcwd()  # Outside Git, the working directory stands for the repository.
        around = self.named | dict.fromkeys(self.beneath(os.curdir, with_hidden=True) if is_bounded else ())
        self.outside = [path for path in around if path not in self.named]
        self.kustomizations = [path for path in around if os.path.basename(path) in manifests.KUSTOMIZATIONS]
        self.patching = dict.fromkeys(filter(self._may_patch, around))
        """The files that may hold a host, or another object with patches."""

    def name_too(self, paths: Iterable[str]) -> None:
        """kustomize reads a file whatever its name ends in."""
        for path in paths:
            if path in self.named or not self.tree.is_file(path) or self._exclusions.has_path(self.tree.absolute(path)):
                continue
            ways = (os.path.relpath(path, top).split(os.sep) for top in self._tops)
            if any(not any(step.startswith(".") for step in way) for way in ways):
                self.named[path] = None

    def beneath(self, top: str, with_hidden: bool = False) -> list[str]:
        """Each file once, by its path without links."""
        found: dict[str, None] = {}
        visited: set[str] = set()

        def visit(folder: str, is_in_chart: bool) -> None:
            visited.add(folder)
            is_in_chart |= helm.is_chart(self.tree, folder) and not kustomize.file_in(self.tree, folder)
            for path in self.tree.entries(folder):
                name = os.path.basename(path)
                is_passed_over = name == ".git" or (name.startswith(".") and not with_hidden)
                if is_passed_over or self._exclusions.has_path(self.tree.absolute(path)):
                    continue
                if not checkouts.holds(self.tree.root, self.tree.absolute(path)):
                    if not with_hidden:
                        shown = self.tree.shown(path)
                        self._reader.diagnostics.warn(f"passed over {shown}, which leaves the repository")
                elif self.tree.is_folder(path) and self.tree.real(path) not in visited:
                    visit(self.tree.real(path), is_in_chart)
                elif self.tree.is_file(path) and _may_hold_yaml(path):
                    found[self.tree.real(path)] = None
                    if is_in_chart:
                        self._in_charts.add(self.tree.real(path))

        if not self.tree.is_folder(top):
            return [top]
        visit(top, False)
        return list(found)

    def mentions_cluster_api(self, path: str) -> bool:
        return objects.CORE_GROUP.encode() in self._ascii(path)

    def _may_patch(self, path: str) -> bool:
        """A host's patch may name a kind without its group."""
        if path in self._in_charts:
            return False
        data = self._ascii(path)
        if any(group in data for group in _GROUPS_OF_HOSTS):
            return b"patches" in data or b"components" in data
        return b"patches" in data and path in self.named

    def _ascii(self, path: str) -> bytes:
        """Enough to search a file of any encoding for a word."""
        return self.tree.read(path).replace(b"\0", b"")

    def file(self, path: str) -> File:
        """It has entries if it holds objects, and documents if it is YAML at all."""
        if path not in self._files:
            source = self.tree.text(path)
            self._files[path] = File(source, [])
            if path not in self._in_charts and "@ytt:" not in source.text:
                try:
                    self._files[path] = of_objects(source, self._reader)
                except ManifestError as fault:
                    self._faults[path] = fault
                    self._files[path] = File(source, documents_in(source))
        return self._files[path]

    def refuse_if_broken(self, path: str) -> None:
        """A manifest that cannot be read is an error. A template, or YAML of another tool, is none."""
        text = self.file(path).source.text
        is_template = "{{" in text or "${" in text or objects.ENCRYPTED in text or path.endswith(_TEMPLATE_ENDINGS)
        is_template = is_template or recognition.is_for_ytt(text)
        is_suspect = path in self._faults and self.mentions_cluster_api(path) and not is_template
        if is_suspect and recognition.manifests_in(self.file(path).source):
            raise self._faults[path]

    def others(self) -> Iterator[File]:
        """Those that have been read, and are not to be edited."""
        return (file for path, file in self._files.items() if path not in self.named)

    def with_files(self, *folders: str) -> SourceTree:
        """The repository as it would be with the files that these folders hold."""
        return SourceTree(_Overlaid(self.tree.root, folders), self._reader)


def _may_hold_yaml(path: str) -> bool:
    is_kustomization = os.path.basename(path) in manifests.KUSTOMIZATIONS
    return is_kustomization or recognition.has_data_ending(path) or path.endswith(_TEMPLATE_ENDINGS)


class _Overlaid(Disk):
    def __init__(self, root: str, folders: Sequence[str]) -> None:
        super().__init__(root)
        self._layers = list(map(Disk, folders))

    def place(self, path: str) -> str:
        layer = next((one for one in self._layers if one.kind(path) is Kind.FILE), None)
        return layer.place(path) if layer else super().place(path)
