"""Rendering a kustomization. Every file that it names is found or fetched first, and kustomize is given no other."""

import copy
import hashlib
import itertools
import os
import re
from collections.abc import Callable, Iterator

from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model.values import Json, Object, dig, leaves, list_at, map_at, same, text_at

from ..sources import manifests, recognition
from ..sources.storage import Disk
from ..system import texts
from ..system.texts import Source
from . import fetching, helm
from .chart_traits import ChartTraits, ClusterFacts
from .fetching import RemoteChart, RepoSpec
from .sandbox import Job, Output, Sandbox
from .source_tree import Files, RenderError, SourceTree, word

# kustomize reads its own keys in any letter case, so these are in lower case.
_BASES = ("resources", "bases", "components")
_PLUGINS = ("generators", "transformers", "validators")
_FILES = frozenset(("crds", "configurations", "patchesstrategicmerge", "path", "paths", "files", "envs", "env"))
_FILES |= {"valuesfile", "additionalvaluesfiles", "values", "targetfilepath", "confighome", "charthome"}
_FILES_OR_PATCHES = ("patchesstrategicmerge", "paths")
_FREE_FORM = (
    "valuesinline",
    "valueslocal",
    "commonlabels",
    "commonannotations",
    "labels",
    "annotations",
    "fieldspecs",
    "fields",
    "targets",
    "replicas",
    "varreference",
)
_DEEPEST = 100
_DEEPEST_REMOTE = 10
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]*:|[^/@]++@[^/:]++:|[\w-]+(\.[\w-]+)+[/:]|.*\?(ref|version)=", re.IGNORECASE)


def _files_in(tree: SourceTree, folder: str) -> Iterator[str]:
    return filter(tree.is_file, (os.path.normpath(os.path.join(folder, name)) for name in manifests.KUSTOMIZATIONS))


def file_in(tree: SourceTree, folder: str) -> str | None:
    return next(_files_in(tree, folder), None)


def settings_in(tree: SourceTree, file: str) -> Object:
    documents = reader.read(tree.text(file).text, tree.shown(file))
    return map_at(documents[0].value) if documents else {}


def job(tree: SourceTree, folder: str, sandbox: Sandbox, edit: Callable[[Object], Object] | None = None) -> Job:
    """`edit` changes the kustomization, as Argo CD does for an Application's own settings."""
    closure = Closure(tree, sandbox, lambda one: one.add_kustomization(folder, edit))

    def run() -> Output:
        # A file above the kustomization is safe, since the copy holds none from outside the repository.
        command = ["kustomize", "build", f"./{tree.real(folder)}", "--load-restrictor=LoadRestrictionsNone"]
        whole = closure.ready_for("kustomize")
        if whole.uses_helm:
            command.append("--enable-helm")
        return Output([sandbox.output_of(command, whole.files, tree.shown(folder))], charts=whole.charts)

    return Job(run, closure.has_remotes)


def transformed(source: Source, settings: Object, sandbox: Sandbox, name: str) -> Source:
    """Manifests after a kustomization that names no file."""
    kustomization = writer.dump(settings | {"resources": ["all.yaml"]})
    files = {"all.yaml": source.text.encode(), "kustomization.yaml": kustomization.encode()}
    return sandbox.output_of(["kustomize", "build", "."], files, name)


def inline_patches(patches: list[Json]) -> list[Object]:
    return [{key: patch[key] for key in ("patch", "target") if key in patch} for patch in map(map_at, patches)]


def patched(made: list[Object], patches: list[Json], sandbox: Sandbox, name: str) -> list[Object]:
    source = Source(name, "---\n".join(map(writer.dump, made)), "utf-8")
    output = transformed(source, {"patches": inline_patches(patches)}, sandbox, name)
    return [document.value for document in reader.read(output.text, output.name)]


class Closure:
    """The files that a kustomization needs. One that is not found here is not there for kustomize, which then fails.

    `fill` adds the first of them. What is remote is only noted, until `ready_for` fills a closure that fetches it.
    """

    def __init__(
        self,
        tree: SourceTree,
        sandbox: Sandbox,
        fill: Callable[["Closure"], None],
        is_left_out: Callable[[str], bool] = lambda path: False,
        fetch_depth: int = 0,
    ) -> None:
        self._tree, self._sandbox, self._fill, self._is_left_out = tree, sandbox, fill, is_left_out
        self._fetch_depth = fetch_depth
        self.files: Files = {}
        self.charts: list[ChartTraits] = []
        self.has_remotes = self.uses_helm = self._may_reach_out = False
        self._open: list[str] = []
        self._room = sandbox.room_for_a_copy()
        fill(self)

    def ready_for(self, program: str) -> "Closure":
        """What kustomize makes of a plugin's settings cannot be foreseen, so it gets none unless it is confined."""
        whole = self
        if self.has_remotes or self.uses_helm:
            whole = Closure(self._tree, self._sandbox, self._fill, self._is_left_out, fetch_depth=1)
        programs = (program, "helm") if whole.uses_helm and program == "kustomize" else (program,)
        if (whole.uses_helm or whole._may_reach_out) and (obstacle := self._sandbox.obstacle(*programs)):
            what = "helmCharts, generators, transformers and a patch that could be a path out of the repository"
            raise RenderError(f"{what} run only confined, and {obstacle}")
        return whole

    def add_file(self, path: str) -> None:
        if self._tree.is_file(path) and not self._is_left_out(path):
            if path not in self.files:
                self.files[path] = self._tree.read(path)
                self._room.spend(len(self.files[path]), f"{self._tree.shown(path)} in the copy for kustomize")
            data = self.files[path]
            if path.endswith((".yaml", ".yml")) and "\n---".encode("utf-16-le") in data:
                raise RenderError(f"{self._tree.shown(path)} is UTF-16, so kustomize would drop documents; use UTF-8")

    def add_kustomization(self, folder: str, edit: Callable[[Object], Object] | None = None) -> None:
        folder = self._tree.real(folder)
        if folder in self._open:
            raise RenderError(f"{self._tree.shown(folder)} is part of a cycle of bases")
        if len(self._open) > _DEEPEST:
            raise RenderError(f"{self._tree.shown(folder)} is past the limit of {_DEEPEST} bases inside each other")
        if not (file := file_in(self._tree, folder)):
            raise RenderError(f"{self._tree.shown(folder)} holds no kustomization")
        for other in _files_in(self._tree, folder):
            if other != file:
                self.add_file(other)  # kustomize refuses a folder that has two.
        if file not in self.files:
            self.files[file], stated = self._tree.read(file), settings_in(self._tree, file)
            self._open.append(folder)
            settings = self.add_named_by(edit(stated) if edit else stated, folder)
            self._open.pop()
            if not same(settings, stated):
                self.files[file] = writer.dump(settings).encode()

    def add_named_by(self, stated: Object, folder: str) -> Object:
        """Gives back the settings, with the place in the copy for each entry that is remote or a linked folder."""
        settings = copy.deepcopy(stated)
        own = dict(_lowered(settings))
        for key, value in _lowered(settings):
            if key in (*_BASES, *_PLUGINS) and isinstance(value, list):
                value[:] = [self._add_entry(str(entry), folder, is_plugin=key in _PLUGINS) for entry in value]
            if key in ("helmcharts", "helmchartinflationgenerator"):
                home = text_at(dict(_lowered(own.get("helmglobals"))), "charthome")
                for chart in list_at(value):
                    self._add_chart(map_at(chart), folder, home)
        self._add_files_named_by(settings, folder)
        return settings

    def _add_entry(self, entry: str, folder: str, is_plugin: bool) -> str:
        self._may_reach_out |= is_plugin
        if is_plugin and _may_be_inline(entry) and not self._add_if_a_file(entry, folder):
            self._add_plugin_files(entry, folder)
            return entry
        if self._is_remote(entry, folder):
            return self._add_remote(entry, folder, may_be_a_base=True)
        before, path = set(self.files) if is_plugin else set(), self._path(entry, folder)
        if self._tree.is_folder(path):
            self.add_kustomization(path)
            if self._tree.real(path) != path:
                entry = os.path.relpath(self._tree.real(path), folder)
        else:
            self.add_file(path)
        for file in sorted({*self.files.keys() - before, path} & self.files.keys()) if is_plugin else ():
            self._add_plugin_files(texts.decode(self.files[file], file).text, folder)
        return entry

    def _add_if_a_file(self, entry: str, folder: str) -> bool:
        """kustomize takes an entry for a path if it cannot read it as YAML, and only kustomize knows whether it can."""
        path = os.path.normpath(os.path.join(folder, entry))
        if self._tree.leads_out(path):
            self._may_reach_out = True
            return False
        self.add_file(path)
        return self._tree.exists(path)

    def _add_plugin_files(self, text: str, folder: str) -> None:
        """Only built-in plugins run, and their settings name files too."""
        for document in reader.read(text, "a kustomize plugin's settings"):
            for settings in map(map_at, list_at(document.value, "items") or [document.value]):
                if text_at(settings, "kind") == "HelmChartInflationGenerator":
                    self._add_chart(dict(settings), folder, "", takes_facts=False)
                if text_at(settings, "apiVersion") == "builtin":
                    self._add_files_named_by(settings, folder)

    def _add_files_named_by(self, settings: Object, folder: str) -> None:
        for location, value in list(leaves(settings)):
            keys = [step.casefold() for step in location if isinstance(step, str)]
            if isinstance(value, str) and keys[-1] in _FILES and set(keys).isdisjoint(_FREE_FORM):
                name = value.partition("=")[2] or value if keys[-1] == "files" else value
                if keys[-1] in _FILES_OR_PATCHES and _may_be_inline(value):
                    self._add_if_a_file(value, folder)
                elif self._is_remote(name, folder):
                    place = self._add_remote(name, folder, may_be_a_base=False)
                    dig(settings, *location[:-1])[location[-1]] = value.removesuffix(name) + place
                else:
                    self.add_file(self._path(name, folder))

    def _add_chart(self, settings: Object, folder: str, home: str, takes_facts: bool = True) -> None:
        """It goes where HelmChartInflationGenerator.go in kustomize api/internal/builtins looks before it fetches."""
        self.uses_helm, chart = True, {"charthome": home} | dict(_lowered(settings))
        name = word(text_at(chart, "name") or text_at(chart, "chartname"), r"\w[\w./-]*", "chart name")
        version = text_at(chart, "version") or text_at(chart, "chartversion")
        repository = text_at(chart, "repo") or text_at(chart, "chartrepourl")
        for key in ("releasename", "namespace", "nametemplate", "kubeversion"):
            word(text_at(chart, key), r"(?!-).*", key)
        if chart.keys() & {"extraargs", "helmbin"}:
            raise RenderError("a chart in a kustomization may not pass helm arguments of its own")
        home = self._tree.join(folder, text_at(chart, "charthome") or "charts")
        place = self._tree.join(home, f"{name}-{version}/{name}" if version and repository else name)
        files: Files = {}
        if self._tree.is_folder(place):
            paths = itertools.filterfalse(self._is_left_out, helm.paths_in(self._tree, place))
            files = {os.path.relpath(path, place): self._tree.read(path) for path in paths}
        elif repository:
            self.has_remotes = True
            if self._fetch_depth:
                files = self._sandbox.once(helm.unpacked, RemoteChart(repository, name, version), self._sandbox)
        if self._fetch_depth:
            files, traits = helm.prepared(files, self._sandbox, f"the chart {name}")
            traits = traits.given(self._values_of(chart, folder))
            facts = ClusterFacts(text_at(chart, "kubeversion"), ",".join(map(str, list_at(chart, "apiversions"))))
            if takes_facts and "name" in chart and (known := helm.facts_for(traits, facts, self._sandbox)) != facts:
                facts = known
                settings |= {"kubeVersion": facts.kube_version, "apiVersions": re.findall("[^,]+", facts.api_versions)}
            self.charts.append(traits.told(facts))
        self.files.update({os.path.join(place, path): data for path, data in files.items()})

    def _values_of(self, chart: Object, folder: str) -> list[bytes]:
        names = (text_at(chart, "valuesfile"), *map(str, list_at(chart, "additionalvaluesfiles")))
        paths = (self._path(name, folder) for name in names if not self._is_remote(name, folder))
        return [writer.dump(chart).encode(errors="replace"), *map(self._tree.read, filter(self._tree.is_file, paths))]

    def _path(self, entry: str, folder: str) -> str:
        return self._tree.join(folder, entry, f"the kustomization's entry {entry}")

    def _is_remote(self, entry: str, folder: str) -> bool:
        if "file://" in entry.lower():
            raise RenderError(f"the kustomization's entry {entry} leaves the repository")
        return bool(_REMOTE.match(entry)) and ("://" in entry or not self._tree.exists(self._path(entry, folder)))

    def _add_remote(self, entry: str, folder: str, may_be_a_base: bool) -> str:
        """Gives back its path from `folder`. As kustomize does, this tries a URL as a file and then as a repository."""
        self.has_remotes = True
        if not self._fetch_depth:
            return entry
        what = f"the kustomization's entry {entry}"
        top = os.path.join(os.pardir, "remote", hashlib.sha256(entry.encode(errors="replace")).hexdigest()[:16])
        data = self._remote_manifests(entry, what) if may_be_a_base else fetching.file(entry, what, self._sandbox)
        if data is None:
            place = self._add_remote_base(RepoSpec.parse(entry), what, top)
        else:
            self.files[place := os.path.join(top, os.path.basename(entry)[:200].strip(".") or "file")] = data
        return os.path.relpath(os.path.join("/stage/work", place), os.path.join("/stage/work", folder))

    def _remote_manifests(self, entry: str, what: str) -> bytes | None:
        if not entry.lower().startswith(("http://", "https://")):
            return None
        try:
            data = fetching.file(entry, what, self._sandbox)
        except RenderError:
            if recognition.has_data_ending(entry):
                raise
            return None
        return None if data.lstrip().startswith(b"<") else data

    def _add_remote_base(self, spec: RepoSpec, what: str, top: str) -> str:
        if self._fetch_depth > _DEEPEST_REMOTE:
            raise RenderError(f"{what} is past the limit of {_DEEPEST_REMOTE} remote bases inside each other")
        tree = SourceTree(Disk(fetching.checkout(spec, what, self._sandbox)), self._tree.reader, spec.url)
        path = tree.real(spec.path, what)
        base = Closure(tree, self._sandbox, lambda one: one.add_kustomization(path), fetch_depth=self._fetch_depth + 1)
        self.uses_helm |= base.uses_helm
        self.charts += base.charts
        self._may_reach_out |= base._may_reach_out
        self.files.update({os.path.normpath(os.path.join(top, "top", file)): data for file, data in base.files.items()})
        return os.path.join(top, "top", path)


def _may_be_inline(entry: str) -> bool:
    return "\n" in entry or entry.lstrip().startswith("{")


def _lowered(settings: Json) -> Iterator[tuple[str, Json]]:
    return ((key.casefold(), value) for key, value in map_at(settings).items())
