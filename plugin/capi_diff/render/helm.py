"""Rendering a chart."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..inputs.manifests import Source
from .confinement import RenderError, inside, word
from .workspace import Workspace


class Release(NamedTuple):
    name: str
    namespace: str = ""
    value_files: Sequence[str] = ()
    values: str = ""
    kube_version: str = ""
    api_versions: str = ""


def is_chart(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "Chart.yaml"))


def render(folder: str, release: Release, workspace: Workspace) -> list[Source]:
    name = word(release.name, r"[a-z0-9][a-z0-9.-]*", "release name")
    command = ["helm", "template", name, folder, "--include-crds", *_flags(folder, release, workspace.root)]
    return workspace.output_of(command, release.values)


def _flags(folder: str, release: Release, root: str) -> Iterator[str]:
    if release.namespace:
        yield "--namespace=" + word(release.namespace, r"[a-z0-9][a-z0-9-]*", "namespace")
    if release.kube_version:
        yield f"--kube-version={release.kube_version}"
    if release.api_versions:
        yield f"--api-versions={release.api_versions}"
    for file in release.value_files:
        # As in Argo CD, a leading slash means the repository's root.
        path = inside(
            root, root + file if file.startswith("/") else os.path.join(folder, file), f"the value file {file}"
        )
        if not os.path.isfile(path):
            raise RenderError(f"the value file {file} does not exist")
        # Helm splits this flag at commas, as CSV, which would let one name stand for two.
        yield "--values=" + word(path, r'[^,"\r\n]+', "value file")
    if release.values:
        yield "--values=-"
