"""Rendering a chart, with its dependencies: from its repository, or fetched by helm into a cache."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Object, list_at, map_at, text_at

from ..system.texts import Source
from .sandbox import Job, Sandbox
from .source_tree import Files, RenderError, SourceTree, word

_EXACT_VERSION = r"v?[0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?"
_DEEPEST_DEPENDENCY = 10
_DECRYPTING = re.compile(r"secrets(\+[a-z-]+)?://([^?]*\?)?")
_REFERENCE_OUT = re.compile(
    rb'"\$(ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#)|"\$schema"\s*:\s*"(?!https?://json-schema\.org/)'
)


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


def is_chart(tree: SourceTree, folder: str) -> bool:
    return tree.is_file(os.path.join(folder, "Chart.yaml"))


def description(tree: SourceTree, folder: str, name: str = "Chart.yaml") -> Object:
    path = os.path.normpath(os.path.join(folder, name))
    documents = reader.read(tree.text(path).text, tree.shown(path)) if tree.is_file(path) else []
    return map_at(documents[0].value) if documents else {}


def local(tree: SourceTree, folder: str, depth: int = 0) -> Chart:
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


def fetched(remote: Remote, sandbox: Sandbox) -> bytes:
    """The chart's archive. That of an exact version is kept between runs."""
    sandbox.need_remote(str(remote))
    return sandbox.once(_from_cache, remote, sandbox)


def _from_cache(remote: Remote, sandbox: Sandbox) -> bytes:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = (
        os.path.join(home, "capi-diff", "charts") if re.fullmatch(_EXACT_VERSION, remote.version) else sandbox.scratch
    )
    archive = os.path.join(cache, hashlib.sha256(repr(remote).encode()).hexdigest() + ".tgz")
    if not os.path.exists(archive):
        os.makedirs(cache, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            sandbox.run(["helm", "pull", *_where(remote), f"--version={remote.version}"], folder)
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


def value_file(tree: SourceTree, folder: str, name: str, is_optional: bool = False) -> bytes | str:
    """As in Argo CD, a leading slash means the repository's top. What SOPS encrypted goes in as it is."""
    if name.startswith(("http://", "https://")):
        return name
    plain = _DECRYPTING.sub("", name, 1) if _DECRYPTING.match(name) else name
    path = tree.join("." if plain.startswith("/") else folder, plain.lstrip("/"), f"the value file {name}")
    if not tree.is_file(path) and not is_optional:
        raise RenderError(f"the value file {name} does not exist")
    return tree.read(path) if tree.is_file(path) else b""


def of_folder(tree: SourceTree, folder: str, release: Callable[[], Release], sandbox: Sandbox) -> Job:
    chart = sandbox.once(local, tree, folder)
    return Job(chart.inputs, lambda: [_rendered(chart, release(), sandbox, tree.shown(folder))])


def of_remote(remote: Remote, release: Callable[[], Release], sandbox: Sandbox) -> Job:
    def run() -> list[Source]:
        files = {"chart.tgz": fetched(remote, sandbox)}
        return [_template("chart.tgz", files, release(), sandbox, str(remote))]

    return Job((), run)


def _rendered(chart: Chart, release: Release, sandbox: Sandbox, name: str) -> Source:
    whole = chart.files | {path: fetched(remote, sandbox) for path, remote in chart.remotes.items()}
    if not release.with_own_values:
        whole.pop("values.yaml", None)
    return _template(
        "chart", {os.path.join("chart", path): data for path, data in whole.items()}, release, sandbox, name
    )


def _template(chart: str, files: Files, release: Release, sandbox: Sandbox, name: str) -> Source:
    command = ["helm", "template", word(release.name, r"[a-z0-9][a-z0-9.-]*", "release name"), f"./{chart}"]
    if any(map(may_reach_out, files.items())):
        command.append("--skip-schema-validation")
    command += _flags(release, files, sandbox)
    return sandbox.output_of(command, files, name)


def may_reach_out(file: tuple[str, bytes]) -> bool:
    """helm follows the references of a chart's schema, to any URL and any file."""
    path, data = file
    return path.endswith(".tgz") or (
        path.endswith("values.schema.json") and bool(_REFERENCE_OUT.search(data) or b"\\u" in data)
    )


def _flags(release: Release, files: Files, sandbox: Sandbox) -> Iterator[str]:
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
            sandbox.need_remote(f"the value file {values}")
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
