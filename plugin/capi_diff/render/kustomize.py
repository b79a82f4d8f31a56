"""Rendering a kustomization."""

import os
from collections.abc import Iterator

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import list_at

from ..inputs.manifests import KUSTOMIZATIONS, Source
from . import confinement
from .confinement import RenderError
from .workspace import Workspace

_KEYS_OF_BASES = ("resources", "bases", "components", "generators", "transformers", "validators")


def files_in(folder: str) -> list[str]:
    return [path for name in KUSTOMIZATIONS if os.path.isfile(path := os.path.join(folder, name))]


def render(folder: str, workspace: Workspace) -> list[Source]:
    _check_bases(os.path.realpath(folder), workspace, set())
    return workspace.output_of(["kustomize", "build", folder])


def _check_bases(folder: str, workspace: Workspace, seen: set[str]) -> None:
    """kustomize keeps files inside a kustomization's folder by itself, but lets a base lie anywhere."""
    seen.add(folder)
    for entry in _bases(folder, workspace):
        what, path = f"the kustomization's entry {entry}", os.path.join(folder, entry)
        if "file://" in entry.lower():
            raise RenderError(f"{what} leaves the repository")
        if os.path.exists(path) and (base := confinement.inside(workspace.root, path, what)) not in seen:
            _check_bases(base, workspace, seen)


def _bases(folder: str, workspace: Workspace) -> Iterator[str]:
    for source in (source for path in files_in(folder) for source in workspace.reader.sources(path)):
        for document in reader.read(source.text, source.name):
            if isinstance(document.value, dict):
                # kustomize reads its own keys in any letter case.
                settings = {key.lower(): value for key, value in document.value.items()}
                yield from (str(entry) for key in _KEYS_OF_BASES for entry in list_at(settings, key))
