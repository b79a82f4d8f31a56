"""Rendering a chart."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..system.texts import Source
from . import charts
from .charts import Chart, Remote
from .confinement import Files, RenderError, Tree, word
from .workshop import Job, Workshop

_DECRYPTING = re.compile(r"secrets(\+[a-z-]+)?://([^?]*\?)?")
_REFERENCE_OUT = re.compile(
    rb'"\$(ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#)|"\$schema"\s*:\s*"(?!https?://json-schema\.org/)'
)


class Release(NamedTuple):
    name: str
    namespace: str = ""
    values: Sequence[bytes | str] = ()
    """Each wins over those before it: the contents of a values file, or its URL."""
    settings: Sequence[tuple[str, str, str | bytes]] = ()
    """A flag such as `set-string`, a key, and its value, or for `set-file` the contents."""
    kube_version: str = ""
    api_versions: str = ""
    with_crds: bool = True
    with_own_values: bool = True
    """Whether the values.yaml of a chart in a folder counts."""


def value_file(tree: Tree, folder: str, name: str, is_optional: bool = False) -> bytes | str:
    """As in Argo CD, a leading slash means the repository's top. What SOPS encrypted goes in as it is."""
    if name.startswith(("http://", "https://")):
        return name
    plain = _DECRYPTING.sub("", name, 1) if _DECRYPTING.match(name) else name
    path = tree.join("." if plain.startswith("/") else folder, plain.lstrip("/"), f"the value file {name}")
    if not tree.is_file(path) and not is_optional:
        raise RenderError(f"the value file {name} does not exist")
    return tree.read(path) if tree.is_file(path) else b""


def of_folder(tree: Tree, folder: str, release: Callable[[], Release], workshop: Workshop) -> Job:
    chart = workshop.once((tree.root, folder), lambda: charts.local(tree, folder))
    return Job(chart.inputs, lambda: [_rendered(chart, release(), workshop, tree.shown(folder))])


def of_remote(remote: Remote, release: Callable[[], Release], workshop: Workshop) -> Job:
    def run() -> list[Source]:
        files = {"chart.tgz": charts.fetched(remote, workshop)}
        return [_template("chart.tgz", files, release(), workshop, str(remote))]

    return Job((), run)


def _rendered(chart: Chart, release: Release, workshop: Workshop, name: str) -> Source:
    whole = chart.files | {path: charts.fetched(remote, workshop) for path, remote in chart.remotes.items()}
    if not release.with_own_values:
        whole.pop("values.yaml", None)
    return _template(
        "chart", {os.path.join("chart", path): data for path, data in whole.items()}, release, workshop, name
    )


def _template(chart: str, files: Files, release: Release, workshop: Workshop, name: str) -> Source:
    command = ["helm", "template", word(release.name, r"[a-z0-9][a-z0-9.-]*", "release name"), f"./{chart}"]
    if any(map(may_reach_out, files.items())):
        command.append("--skip-schema-validation")
    command += _flags(release, files, workshop)
    return workshop.output_of(command, files, name)


def may_reach_out(file: tuple[str, bytes]) -> bool:
    """helm follows the references of a chart's schema, to any URL and any file."""
    path, data = file
    return path.endswith(".tgz") or (
        path.endswith("values.schema.json") and bool(_REFERENCE_OUT.search(data) or b"\\u" in data)
    )


def _flags(release: Release, files: Files, workshop: Workshop) -> Iterator[str]:
    """It adds to `files` what the flags name."""
    if release.with_crds:
        yield "--include-crds"
    if release.namespace:
        yield "--namespace=" + word(release.namespace, r"[a-z0-9][a-z0-9-]*", "namespace")
    if release.kube_version:
        yield f"--kube-version={release.kube_version}"
    if release.api_versions:
        yield f"--api-versions={release.api_versions}"
    for number, values in enumerate(release.values):
        if isinstance(values, str):
            workshop.need_remote(f"the value file {values}")
            yield "--values=" + word(values, r'[^,"\r\n]+', "value file")  # helm splits this flag as CSV.
        elif values:
            files[f"values-{number}.yaml"] = values
            yield f"--values=values-{number}.yaml"
    for number, (flag, key, value) in enumerate(release.settings):
        if isinstance(value, bytes):
            files[f"file-{number}"] = value
        spelled = f"file-{number}" if isinstance(value, bytes) else _escaped(value)
        yield f"--{flag}={word(key, r'[^,=]+', 'parameter name')}={spelled}"


def _escaped(value: str) -> str:
    """A comma would start another parameter, except in a list."""
    return value if value.startswith("{") and value.endswith("}") else re.sub(r"(?<!\\),", r"\\,", value)
