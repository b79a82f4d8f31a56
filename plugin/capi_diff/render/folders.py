"""Reading paths as they stand: files, plain folders, and the kustomizations and charts among them."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.model.values import text_at

from ..project_file import Exclusions
from ..sources import manifests
from ..system.texts import Source
from . import helm, kustomize
from .helm import Release
from .sandbox import Job, Sandbox
from .source_tree import SourceTree


class Contents(NamedTuple):
    """What lies beneath a folder, by paths in its tree."""

    files: list[str]
    """Those that lie in no kustomization's folder and in no chart."""
    kustomizations: list[str]
    charts: list[str]
    files_of_kustomizations: list[str]


def contents(tree: SourceTree, folder: str, exclusions: Exclusions) -> Contents:
    found = Contents([], [], [], [])

    def visit(here: str, is_in_kustomization: bool, above: tuple[str, ...]) -> None:
        real = os.path.realpath(tree.absolute(tree.join(".", here, f"the symlink {tree.shown(here)}")))
        if real in above:
            return
        if kustomize.file_in(tree, here):
            found.kustomizations.append(here)
            is_in_kustomization = True
        elif helm.is_chart(tree, here):
            found.charts.append(here)
            return
        for path in tree.entries(here):
            if os.path.basename(path).startswith(".") or exclusions.has_path(tree.absolute(path)):
                continue
            if tree.is_folder(path):
                visit(path, is_in_kustomization, (*above, real))
            elif manifests.is_manifest(path):
                (found.files_of_kustomizations if is_in_kustomization else found.files).append(path)

    visit(folder, False, ())
    return found


def top_job(tree: SourceTree, folder: str, release: Callable[[], Release], sandbox: Sandbox) -> Job | None:
    """None for a plain folder. A job that cannot be vetted says why when it is run."""
    try:
        if kustomize.file_in(tree, folder):
            return kustomize.job(tree, folder, sandbox)
        return helm.of_folder(tree, folder, release, sandbox) if helm.is_chart(tree, folder) else None
    except InputError as error:
        return _failing(error)


def jobs(
    tree: SourceTree, found: Contents, release: Callable[[], Release], sandbox: Sandbox
) -> tuple[dict[str, Job], set[str]]:
    """A job for each kustomization and chart that no other one uses, and every file that any of them reads."""
    folders = (*found.kustomizations, *found.charts)
    planned = {folder: job for folder in folders if (job := top_job(tree, folder, release, sandbox))}
    used = {path for folder, job in planned.items() for path in job.inputs if path not in _markers(tree, folder)}
    tops = {folder: job for folder, job in planned.items() if used.isdisjoint(_markers(tree, folder))}
    return {folder: job for folder, job in tops.items() if not _is_a_part(tree, folder)}, used


def _failing(error: Exception) -> Job:
    def run() -> list[Source]:
        raise error

    return Job((), run)


def _markers(tree: SourceTree, folder: str) -> list[str]:
    return [tree.absolute(os.path.join(folder, name)) for name in (*manifests.KUSTOMIZATIONS, "Chart.yaml")]


def _is_a_part(tree: SourceTree, folder: str) -> bool:
    """A component or a library renders nothing by itself."""
    try:
        if file := kustomize.file_in(tree, folder):
            return text_at(kustomize.settings_in(tree, file), "kind") == "Component"
        return text_at(helm.description(tree, folder), "type") == "library"
    except InputError:
        return False  # Its job says why.


def manifest_texts(tree: SourceTree, files: list[str]) -> Iterator[Source]:
    """Other YAML is passed over, with one warning for all of it."""
    others = []
    for source in map(tree.text, files):
        if manifests.is_meant_as_manifests(source.text) and not manifests.is_ytt_template(source.text):
            yield source
        elif source.text.strip():
            others.append(source.name)
    if others:
        more = f" and {len(others) - 3:,} more" if others[3:] else ""
        tree.reader.diagnostics.warn(f"passed over what is no plain manifest: {', '.join(others[:3])}{more}")
