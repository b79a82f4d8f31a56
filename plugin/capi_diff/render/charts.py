"""A chart's files, with its dependencies: from its repository, or fetched by helm into a cache."""

import hashlib
import os
import re
import shutil
import tempfile
from typing import NamedTuple

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Object, list_at, map_at, text_at

from .confinement import Files, RenderError, Tree, word
from .workshop import Workshop

_EXACT_VERSION = r"v?[0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?"
_DEEPEST_DEPENDENCY = 10


class Remote(NamedTuple):
    repository: str
    name: str
    version: str

    def __str__(self) -> str:
        return f"the chart {self.name} of {self.repository}"


class Chart(NamedTuple):
    """`files` are relative to the chart. `remotes` are still to be fetched, each to its place among them."""

    files: Files
    remotes: dict[str, Remote]
    inputs: list[str]


def is_chart(tree: Tree, folder: str) -> bool:
    return tree.is_file(os.path.join(folder, "Chart.yaml"))


def description(tree: Tree, folder: str, name: str = "Chart.yaml") -> Object:
    path = os.path.normpath(os.path.join(folder, name))
    documents = reader.read(tree.text(path).text, tree.shown(path)) if tree.is_file(path) else []
    return map_at(documents[0].value) if documents else {}


def local(tree: Tree, folder: str, depth: int = 0) -> Chart:
    if not is_chart(tree, folder):
        raise RenderError(f"{tree.shown(folder)} holds no Chart.yaml")
    if depth > _DEEPEST_DEPENDENCY:
        raise RenderError(f"the dependencies of {tree.shown(folder)} form a cycle")
    paths = list(tree.walk(folder, through_links=True))
    chart = Chart(
        {os.path.relpath(path, folder): tree.read(path) for path in paths}, {}, list(map(tree.absolute, paths))
    )
    locked = {text_at(one, "name"): one for one in list_at(description(tree, folder, "Chart.lock"), "dependencies")}
    for file in ("Chart.yaml", "requirements.yaml"):
        for wanted in list_at(description(tree, folder, file), "dependencies"):
            name, repository = word(text_at(wanted, "name"), r"\w[\w.-]*", "chart name"), text_at(wanted, "repository")
            if not repository or any(
                re.match(rf"charts/{re.escape(name)}(/|-v?[0-9].*\.tgz$)", one) for one in chart.files
            ):
                continue
            if repository.startswith("file://"):
                source = tree.join(folder, repository.removeprefix("file://"), f"the dependency {repository}")
                _embed(chart, f"charts/{name}", local(tree, source, depth + 1))
            else:
                version = text_at(locked.get(name, wanted), "version")
                chart.remotes[f"charts/{name}-0.tgz"] = Remote(repository, name, version)
    return chart


def _embed(chart: Chart, place: str, dependency: Chart) -> None:
    chart.files.update({f"{place}/{path}": data for path, data in dependency.files.items()})
    chart.remotes.update({f"{place}/{path}": remote for path, remote in dependency.remotes.items()})
    chart.inputs.extend(dependency.inputs)


def fetched(remote: Remote, workshop: Workshop) -> bytes:
    """The chart's archive. That of an exact version is kept between runs."""
    workshop.need_remote(str(remote))
    return workshop.once(remote, lambda: _from_cache(remote, workshop))


def _from_cache(remote: Remote, workshop: Workshop) -> bytes:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = (
        os.path.join(home, "capi-diff", "charts") if re.fullmatch(_EXACT_VERSION, remote.version) else workshop.scratch
    )
    archive = os.path.join(cache, hashlib.sha256(repr(remote).encode()).hexdigest() + ".tgz")
    if not os.path.exists(archive):
        os.makedirs(cache, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            workshop.run(["helm", "pull", *_where(remote), f"--version={remote.version}"], folder)
            shutil.move(os.path.join(folder, os.listdir(folder)[0]), archive)
    with open(archive, "rb") as file:
        return file.read()


def _where(remote: Remote) -> list[str]:
    """Argo CD names an OCI registry without a scheme."""
    name = word(remote.name, r"\w[\w./-]*", "chart name")
    url = word(remote.repository, r"((https?|oci)://)?\w[^\s]*", "chart repository")
    if url.startswith(("http://", "https://")):
        return [name, f"--repo={url}"]
    return [f"oci://{word(url.removeprefix('oci://'), r'[^:]+(:[0-9]+[^:]*)?', 'registry').rstrip('/')}/{name}"]
