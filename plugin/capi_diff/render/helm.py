"""Rendering a chart, with its dependencies: from its repository, or fetched by helm into a cache."""

import itertools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Object, list_at, map_at, text_at

from ..sources.storage import Kind
from ..system import texts
from . import chart_files, chart_traits, fetching
from .chart_traits import Asks, ChartTraits, ClusterFacts
from .fetching import RemoteChart
from .helmignore import HelmIgnore
from .sandbox import Job, Output, Sandbox
from .source_tree import Files, RenderError, SourceTree, word

_DEEPEST_DEPENDENCY = 10
_MOST_DEPENDENCIES = 200
_SUBCHART = re.compile(r"charts/[^/._][^/]*(/Chart\.yaml|\.tgz)")
_DECRYPTING = re.compile(r"secrets(\+[a-z-]+)?://([^?]*\?)?")


class Chart(NamedTuple):
    """`files` are relative to the chart. `remotes` are still to be fetched, each to its place among them."""

    files: Files
    remotes: dict[str, RemoteChart]


def is_chart(tree: SourceTree, folder: str) -> bool:
    return tree.is_file(os.path.join(folder, "Chart.yaml"))


def description(tree: SourceTree, folder: str, name: str = "Chart.yaml") -> Object:
    path = os.path.normpath(os.path.join(folder, name))
    documents = reader.read(tree.text(path).text, tree.shown(path)) if tree.is_file(path) else []
    return map_at(documents[0].value) if documents else {}


def paths_in(tree: SourceTree, folder: str) -> Iterator[str]:
    """A link that leads out or into a cycle is refused, unless helm would not read it."""
    ignored = HelmIgnore.of(tree, folder)

    def skips(path: str) -> bool:
        is_a_risk = tree.leads_out(path) or (tree.is_link(path) and tree.kind(path) is Kind.FOLDER)
        return is_a_risk and ignored.covers(os.path.relpath(path, folder), tree.is_folder(path))

    return tree.walk(folder, through_links=True, skips=skips)


def name_and_version(chart: Files, name: str) -> tuple[str, str]:
    documents = reader.read(texts.decode(chart.get("Chart.yaml", b""), name).text, name)
    stated = map_at(documents[0].value) if documents else {}
    return text_at(stated, "name"), str(stated.get("version", ""))


def _vendored(chart: Files, name: str) -> Iterator[str]:
    """helm knows a subchart by the name in its Chart.yaml, whatever its folder or archive is called."""
    paths = list(filter(_SUBCHART.fullmatch, chart))
    archives = chart_files.each_unpacked((chart[path] for path in paths if path.endswith(".tgz")), name)
    for path in paths:
        files = next(archives) if path.endswith(".tgz") else {"Chart.yaml": chart[path]}
        yield name_and_version(files, f"{name}/{path}")[0]


def local(tree: SourceTree, folder: str) -> Chart:
    return _with_dependencies(tree, folder, 0, itertools.count())


def _with_dependencies(tree: SourceTree, folder: str, depth: int, count: Iterator[int]) -> Chart:
    if not is_chart(tree, folder):
        raise RenderError(f"{tree.shown(folder)} holds no Chart.yaml")
    if depth > _DEEPEST_DEPENDENCY:
        limit = f"the limit of {_DEEPEST_DEPENDENCY} inside each other"
        raise RenderError(f"the dependencies of {tree.shown(folder)} form a cycle, or are past {limit}")
    if next(count) > _MOST_DEPENDENCIES:
        raise RenderError(f"{tree.shown(folder)} is past the limit of {_MOST_DEPENDENCIES} dependencies of one chart")
    chart = Chart({os.path.relpath(path, folder): tree.read(path) for path in paths_in(tree, folder)}, {})
    locked = {text_at(one, "name"): one for one in list_at(description(tree, folder, "Chart.lock"), "dependencies")}
    lists = (list_at(description(tree, folder, file), "dependencies") for file in ("Chart.yaml", "requirements.yaml"))
    dependencies = [one for listed in lists for one in listed if text_at(one, "repository")]
    vendored = set(_vendored(chart.files, tree.shown(folder))) if dependencies else set()
    for wanted in dependencies:
        name, repository = word(text_at(wanted, "name"), r"\w[\w.-]*", "chart name"), text_at(wanted, "repository")
        if name in vendored:
            continue
        if repository.startswith("file://"):
            source = tree.join(tree.real(folder), repository.removeprefix("file://"), f"the dependency {repository}")
            _embed(chart, f"charts/{name}-0", _with_dependencies(tree, source, depth + 1, count))
        else:
            version = text_at(locked.get(name, wanted), "version")
            chart.remotes[f"charts/{name}-0.tgz"] = RemoteChart(repository, name, version)
    return chart


def _embed(chart: Chart, place: str, dependency: Chart) -> None:
    chart.files.update({f"{place}/{path}": data for path, data in dependency.files.items()})
    chart.remotes.update({f"{place}/{path}": remote for path, remote in dependency.remotes.items()})


class ChartFile(NamedTuple):
    """A values file inside a packed chart."""

    path: str
    is_optional: bool


ValueFile = bytes | str | ChartFile
"""The contents of a values file, its URL, or its place in the chart."""


class Release(NamedTuple):
    name: str
    namespace: str = ""
    values: Sequence[ValueFile] = ()
    """Each wins over those before it."""
    settings: Sequence[tuple[str, str, str | bytes]] = ()
    """A flag such as `set-string`, a key, and its value, or for `set-file` the contents."""
    kube_version: str = ""
    api_versions: str = ""
    with_crds: bool = True
    replacing_own_values: int = 0
    """How many of the first `values` take the place of the chart's values.yaml, if one of them exists."""
    with_tests: bool = True
    checks_schema: bool = True

    def texts(self) -> list[bytes]:
        """Of those values that are at hand."""
        settings = (value.encode(errors="replace") if isinstance(value, str) else value for *_, value in self.settings)
        return [*(values for values in self.values if isinstance(values, bytes)), *settings]


def value_file(tree: SourceTree, folder: str, name: str, is_optional: bool = False) -> bytes | str:
    """As in Argo CD, a leading slash means the repository's top. What SOPS encrypted goes in as it is."""
    if name.startswith(("http://", "https://")):
        return name
    plain = _DECRYPTING.sub("", name, 1) if _DECRYPTING.match(name) else name
    path = tree.join("." if plain.startswith("/") else folder, plain.lstrip("/"), f"the value file {name}")
    if not tree.is_file(path) and not is_optional:
        raise RenderError(f"the value file {name} does not exist")
    return tree.read(path) if tree.is_file(path) else b""


def of_folder(
    tree: SourceTree,
    folder: str,
    release: Callable[[], Release],
    sandbox: Sandbox,
    is_left_out: Callable[[str], bool] | None = None,
) -> Job:
    """The chart is read first, so that its files are known even if the release cannot be made."""
    chart = tree.shared(local, folder)
    if is_left_out:
        kept = (path for path in chart.files if not is_left_out(os.path.normpath(os.path.join(folder, path))))
        chart = chart._replace(files={path: chart.files[path] for path in kept})
    made = release()
    return Job(lambda: _rendered(chart, made, sandbox, tree.shown(folder)), bool(chart.remotes))


def of_archive(files: Files, release: Release, sandbox: Sandbox, name: str) -> Job:
    return Job(lambda: _template(_as_if_packed(files), release, sandbox, name))


def of_remote(remote: RemoteChart, release: Release, sandbox: Sandbox) -> Job:
    return Job(lambda: _template(sandbox.once(unpacked, remote, sandbox), release, sandbox, str(remote)), True)


def unpacked(remote: RemoteChart, sandbox: Sandbox) -> Files:
    if not (artifact := remote.by_tag()):
        return _as_if_packed(chart_files.unpacked(fetching.chart(remote, sandbox), str(remote)))
    if not (folder := fetching.chart_folder(artifact, sandbox)):
        raise RenderError(f"{artifact} is no chart")
    paths = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    sandbox.budget.spend(sum(path.stat().st_size for path in paths), str(remote))
    return _as_if_packed({str(path.relative_to(folder)): path.read_bytes() for path in paths})


def _as_if_packed(files: Files) -> Files:
    """Without `.helmignore`, which helm applies only to a folder."""
    return {path: data for path, data in files.items() if path != ".helmignore"}


def _rendered(chart: Chart, release: Release, sandbox: Sandbox, name: str) -> Output:
    whole = chart.files | {path: fetching.chart(remote, sandbox) for path, remote in chart.remotes.items()}
    return _template(whole, release, sandbox, name)


def _template(chart: Files, release: Release, sandbox: Sandbox, name: str) -> Output:
    given, traits = prepared(chart, sandbox, name)
    files = {os.path.join("chart", path): data for path, data in given.items()}
    traits = traits.given(release.texts())
    facts = facts_for(traits, ClusterFacts(release.kube_version, release.api_versions), sandbox)
    release = release._replace(kube_version=facts.kube_version, api_versions=facts.api_versions)
    values = [_inside(chart, one) if isinstance(one, ChartFile) else one for one in release.values]
    release = release._replace(values=values)
    if any(values[: release.replacing_own_values]):
        files.pop("chart/values.yaml", None)
    command = ["helm", "template", word(release.name, r"[a-z0-9][a-z0-9.-]*", "release name"), "./chart"]
    if sandbox.obstacle("helm") or not release.checks_schema:  # A schema is helm's only way out.
        command.append("--skip-schema-validation")
    command += _flags(release, files, sandbox)
    values_files = {path: () for path in files if path.startswith("values-")}
    return Output([sandbox.output_of(command, files, name, values_files)], charts=[traits.told(facts)])


def _inside(chart: Files, file: ChartFile) -> bytes:
    path = os.path.normpath(file.path).lstrip("/")
    if path not in chart and not file.is_optional:
        raise RenderError(f"its chart holds no value file {file.path}")
    return chart.get(path, b"")


def facts_for(traits: ChartTraits, stated: ClusterFacts, sandbox: Sandbox) -> ClusterFacts:
    """Those that its host states, and else the run's."""
    if traits.told(stated).asks.isdisjoint((Asks.KUBE_VERSION, Asks.API_VERSIONS)):
        return stated
    known = sandbox.once(sandbox.cluster_facts)
    return ClusterFacts(stated.kube_version or known.kube_version, stated.api_versions or known.api_versions)


def prepared(chart: Files, sandbox: Sandbox, name: str) -> tuple[Files, ChartTraits]:
    """A chart as helm is given it."""
    sandbox.room_for_a_copy().spend(sum(map(len, chart.values())), f"the copy of {name} for helm")
    return sandbox.once(_prepared, tuple(chart.items()), name, sandbox.steadies_charts)


def _prepared(chart: tuple[tuple[str, bytes], ...], name: str, is_steadied: bool) -> tuple[Files, ChartTraits]:
    files = chart_files.edited(dict(chart), chart_files.self_contained, name)
    traits = chart_traits.of(files, name)
    return chart_traits.steadied(files, name) if is_steadied and traits.is_random else files, traits


def _flags(release: Release, files: Files, sandbox: Sandbox) -> Iterator[str]:
    """It adds to `files` what the flags name."""
    if release.with_crds:
        yield "--include-crds"
    if not release.with_tests:
        yield "--skip-tests"
    if release.namespace:
        yield "--namespace=" + word(release.namespace, r"[a-z0-9][a-z0-9-]*", "namespace")
    if release.kube_version:
        yield f"--kube-version={release.kube_version}"
    if release.api_versions:
        yield f"--api-versions={release.api_versions}"
    for number, values in enumerate(release.values):
        if values and not isinstance(values, ChartFile):
            contents = fetching.file(values, f"the value file {values}", sandbox) if isinstance(values, str) else values
            files[f"values-{number}.yaml"] = contents
            yield f"--values=values-{number}.yaml"
    for number, (flag, key, value) in enumerate(release.settings):
        if isinstance(value, bytes):
            files[f"file-{number}"] = value
        spelled = f"file-{number}" if isinstance(value, bytes) else _escaped(value)
        yield f"--{flag}={word(key, r'[^,=]+', 'parameter name')}={spelled}"


def _escaped(value: str) -> str:
    """A comma would start another parameter, except in a list."""
    return value if value.startswith("{") and value.endswith("}") else re.sub(r"(?<!\\),", r"\\,", value)
