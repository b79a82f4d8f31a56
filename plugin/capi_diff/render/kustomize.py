"""Rendering a kustomization. Every file that it names is found first, so that kustomize is given no other."""

import json
import os
import re
from collections.abc import Callable, Iterator

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, Object, leaves, list_at, map_at, text_at

from ..sources.manifests import KUSTOMIZATIONS
from ..system.texts import Source
from . import helm
from .sandbox import Job, Sandbox
from .source_tree import Files, RenderError, SourceTree, word

# kustomize reads its own keys in any letter case, so these are in lower case.
_BASES = ("resources", "bases", "components")
_PLUGINS = ("generators", "transformers", "validators")
_FILES = frozenset(("crds", "configurations", "patchesstrategicmerge", "path", "paths", "files", "envs", "env"))
_FILES |= {"valuesfile", "additionalvaluesfiles", "values", "targetfilepath", "confighome", "charthome"}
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
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]*:|[^/]+@[^/]+:|[\w-]+(\.[\w-]+)+[/:]|.*\?(ref|version)=", re.IGNORECASE)


def file_in(tree: SourceTree, folder: str) -> str | None:
    paths = (os.path.normpath(os.path.join(folder, name)) for name in KUSTOMIZATIONS)
    return next(filter(tree.is_file, paths), None)


def settings_in(tree: SourceTree, file: str) -> Object:
    documents = reader.read(tree.text(file).text, tree.shown(file))
    return map_at(documents[0].value) if documents else {}


def job(tree: SourceTree, folder: str, sandbox: Sandbox, edit: Callable[[Object], Object] | None = None) -> Job:
    """`edit` changes the kustomization, as Argo CD does for an Application's own settings."""
    closure = Closure(tree, sandbox)
    closure.add_kustomization(folder, edit)
    # A file above the kustomization is safe, since the closure holds none outside the repository.
    command = ["kustomize", "build", f"./{folder}", "--load-restrictor=LoadRestrictionsNone"]
    if closure.uses_helm:
        command.append("--enable-helm")

    def run() -> list[Source]:
        closure.check_remotes()
        return [sandbox.output_of(command, closure.files, tree.shown(folder))]

    return Job(closure.inputs, run)


class Closure:
    """The files that a kustomization needs."""

    def __init__(
        self, tree: SourceTree, sandbox: Sandbox, is_left_out: Callable[[str], bool] = lambda path: False
    ) -> None:
        self._tree, self._sandbox, self._is_left_out = tree, sandbox, is_left_out
        self.files: Files = {}
        self.uses_helm = False
        self._remotes: list[str] = []
        self._open: list[str] = []

    @property
    def inputs(self) -> list[str]:
        return list(map(self._tree.absolute, self.files))

    def check_remotes(self) -> None:
        for what in self._remotes:
            self._sandbox.need_remote(what)

    def add_file(self, path: str) -> None:
        if self._tree.is_file(path) and not self._is_left_out(path):
            data = self.files.setdefault(path, self._tree.read(path))
            if path.endswith((".yaml", ".yml")) and "\n---".encode("utf-16-le") in data:
                raise RenderError(f"{self._tree.shown(path)} is UTF-16, so kustomize would drop documents; use UTF-8")

    def add_kustomization(self, folder: str, edit: Callable[[Object], Object] | None = None) -> None:
        real, file = os.path.realpath(self._tree.absolute(folder)), file_in(self._tree, folder)
        if real in self._open:
            raise RenderError(f"{self._tree.shown(folder)} is part of a cycle of bases")
        if not file:
            raise RenderError(f"{self._tree.shown(folder)} holds no kustomization")
        if file not in self.files:
            settings = settings_in(self._tree, file)
            self.files[file] = json.dumps(settings := edit(settings)).encode() if edit else self._tree.read(file)
            self._open.append(real)
            self.add_named_by(settings, folder)
            self._open.pop()

    def add_named_by(self, settings: Object, folder: str) -> None:
        for key, value in _lowered(settings):
            for entry in (str(entry) for entry in list_at(value)) if key in (*_BASES, *_PLUGINS) else ():
                self._add_entry(entry, folder, is_plugin=key in _PLUGINS)
            if key in ("helmcharts", "helmchartinflationgenerator"):
                home = text_at(dict(_lowered(dict(_lowered(settings)).get("helmglobals"))), "charthome")
                for chart in list_at(value):
                    self._add_chart({"charthome": home} | dict(_lowered(chart)), folder)
        self._add_files_named_by(settings, folder)

    def _add_entry(self, entry: str, folder: str, is_plugin: bool) -> None:
        is_inline = "\n" in entry or entry.lstrip().startswith("{")
        before, path = set(self.files), None if is_inline else self._resolved(entry, folder)
        if path and self._tree.is_folder(path):
            self.add_kustomization(path)
        elif path:
            self.add_file(path)
        if is_plugin:
            files = (one for one in {*self.files.keys() - before, path or ""} if one in self.files)
            for text in [entry] if is_inline else [self._tree.text(one).text for one in files]:
                self._add_plugin_files(text, folder)

    def _add_plugin_files(self, text: str, folder: str) -> None:
        """Only built-in plugins run, and their settings name files too."""
        for settings in (map_at(document.value) for document in reader.read(text, "a kustomize plugin's settings")):
            if text_at(settings, "kind") == "HelmChartInflationGenerator":
                self._add_chart(dict(_lowered(settings)), folder)
            if text_at(settings, "apiVersion") == "builtin":
                self._add_files_named_by(settings, folder)

    def _add_files_named_by(self, settings: Object, folder: str) -> None:
        for location, value in leaves(settings):
            keys = [step.lower() for step in location if isinstance(step, str)]
            if isinstance(value, str) and "\n" not in value and keys[-1] in _FILES and set(keys).isdisjoint(_FREE_FORM):
                name = value.partition("=")[2] or value if keys[-1] == "files" else value
                if path := self._resolved(name, folder):
                    self.add_file(path)

    def _add_chart(self, chart: Object, folder: str) -> None:
        self.uses_helm = True
        name = word(text_at(chart, "name") or text_at(chart, "chartname"), r"\w[\w./-]*", "chart name")
        for key in ("releasename", "version", "repo", "namespace", "nametemplate", "kubeversion"):
            word(text_at(chart, key), r"(?!-).*", key)
        if chart.keys() & {"extraargs", "helmbin"}:
            raise RenderError("a chart in a kustomization may not pass helm arguments of its own")
        home = self._tree.join(folder, text_at(chart, "charthome") or "charts")
        places = [self._tree.join(home, place) for place in (name, f"{name}-{text_at(chart, 'version')}/{name}")]
        present = list(filter(self._tree.is_folder, places))
        for path in (path for place in present for path in self._tree.walk(place, through_links=True)):
            self.add_file(path)
            if path.endswith(".json") and helm.may_reach_out((path, self.files.get(path, b""))):
                del self.files[path]
        if text_at(chart, "repo") and places[bool(text_at(chart, "version"))] not in present:
            self._remotes.append(f"the chart {name} of {chart['repo']}")

    def _resolved(self, entry: str, folder: str) -> str | None:
        """The path of a local entry. A remote one is noted."""
        what = f"the kustomization's entry {entry}"
        if "file://" in entry.lower():
            raise RenderError(f"{what} leaves the repository")
        if _REMOTE.match(entry) and (
            "://" in entry or not os.path.exists(self._tree.absolute(os.path.join(folder, entry)))
        ):
            self._remotes.append(what)
            return None
        return self._tree.join(folder, entry, what)


def _lowered(settings: Json) -> Iterator[tuple[str, Json]]:
    return ((key.lower(), value) for key, value in map_at(settings).items())
