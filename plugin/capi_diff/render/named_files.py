"""Reading all that a source may read, when it cannot be rendered, so that a change to any of it concerns that source.

The readers that mirror kustomize, helm and the hosts stop at their first failure. This one never fails, and errs toward
reading more: it takes each word of a file with settings for a path.
"""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator

from ..sources import manifests, recognition, storage
from ..system import texts
from .source_tree import RenderError, SourceTree

_JSONNET = (".jsonnet", ".libsonnet")
_OF_A_CHART = ("Chart.yaml", "requirements.yaml")
_COMMENT = r"(?m)(?:^|\s)#.*"
_PHRASE = r"""[^\n,\[\]{}=:"']++"""
_START_OF_A_PATTERN = r"[$*?\[{]"


def read(tree: SourceTree, folder: str, names: Iterable[str]) -> None:
    """The names are paths from the folder, or with a leading slash from the top. They may hold a glob or a variable."""
    walk = _Walk(tree)
    walk.add(folder, names)
    walk.finish()


def read_all(tree: SourceTree, folder: str) -> None:
    """Even what a kustomization in the folder does not name."""
    walk = _Walk(tree, heeds_kustomizations=False)
    walk.add(os.curdir, [folder])
    walk.finish()


def may_be_a_manifest(path: str) -> bool:
    """Or a file from which a renderer starts."""
    return recognition.has_data_ending(path) or path.endswith((*_JSONNET, *manifests.KUSTOMIZATIONS))


def names_in(text: str) -> Iterator[str]:
    """Its words, and since a path may hold a blank, what stands between its signs."""
    for phrase in re.findall(_PHRASE, re.sub(_COMMENT, "", text).replace("file://", "\n")):
        names = (phrase.strip().removeprefix("- ").strip(), *phrase.split())
        yield from (name for name in names if name.strip("/*"))


class _Walk:
    def __init__(self, tree: SourceTree, heeds_kustomizations: bool = True) -> None:
        self._tree, self._heeds_kustomizations = tree, heeds_kustomizations
        self._waiting: list[str] = []
        self._seen: set[str] = set()
        self._kustomizations: list[str] = []
        """Their folders."""
        self._has_jsonnet = False

    def add(self, folder: str, names: Iterable[str]) -> None:
        for name in dict.fromkeys(filter(None, names)):
            start = re.split(_START_OF_A_PATTERN, name, maxsplit=1)[0]
            self._waiting.append(_joined(folder, name))
            if start and start != name:
                above, _, letters = start.rpartition("/")
                with contextlib.suppress(RenderError, OSError):
                    beside = self._entries(_joined(folder, f"{above}/" if "/" in start else ""))
                    self._waiting += (path for path in beside if os.path.basename(path).startswith(letters))

    def finish(self) -> None:
        while self._waiting:
            if (path := self._waiting.pop()) not in self._seen:
                self._seen.add(path)
                with contextlib.suppress(RenderError, OSError):
                    self._visit(path)

    def _entries(self, folder: str) -> list[str]:
        return self._tree.entries(folder) if self._tree.is_folder(folder) else []

    def _visit(self, path: str) -> None:
        if not self._tree.is_folder(path):
            self._follow(path, self._tree.read(path))
        elif (real := self._tree.real(path)) != path:
            self._waiting.append(real)
        else:
            entries = [entry for entry in self._entries(path) if not entry.lower().endswith(".md")]
            if self._heeds_kustomizations and any(map(_is_a_kustomization, entries)):
                entries = [one for one in entries if _is_a_kustomization(one) or _is_of_argo_cd(one)]
            self._waiting += entries

    def _follow(self, path: str, data: bytes) -> None:
        folder, name = os.path.split(path)
        if _is_a_kustomization(path):
            self._kustomizations.append(folder)
            self.add(folder, _relative_names_in(data))
        elif name in _OF_A_CHART:
            self.add(folder, [os.curdir, *_relative_names_in(data)])
        elif _is_of_argo_cd(path):
            self.add(folder, names_in(texts.leniently(data)))
        elif name.endswith(_JSONNET):
            self.add(folder, _relative_names_in(data))
            self._add_jsonnet()
        elif re.search(rb"apiVersion\W++builtin\b", data):  # A plugin's paths start at the kustomization that uses it.
            for above in self._kustomizations:
                self.add(above, _relative_names_in(data))

    def _add_jsonnet(self) -> None:
        """An import may be found in any folder that the host calls a library."""
        if not self._has_jsonnet:
            self._has_jsonnet = True
            files = storage.files_beneath(self._tree.storage, os.curdir)
            self._waiting += (path for path, _ in files if path.endswith(_JSONNET))


def _is_a_kustomization(path: str) -> bool:
    return os.path.basename(path) in manifests.KUSTOMIZATIONS


def _is_of_argo_cd(path: str) -> bool:
    return os.path.basename(path).startswith(".argocd-source")


def _relative_names_in(data: bytes) -> Iterator[str]:
    text = texts.leniently(data)
    yield from (name for name in names_in(text) if not name.startswith("/"))
    if "helmchart" in text.lower():
        yield "charts"  # Where kustomize looks by default.


def _joined(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join("" if name.startswith("/") else folder, name.lstrip("/")))
