"""What our own Argo CD plugin renders, given an Application's parameters. Anybody who can edit one sets them."""

import fnmatch
import json
import os
import re
from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import paths
from capi_normalizers.model.values import Json, list_at, text_at

from ...render import helm, kustomize
from ...render.helm import Release
from ...render.sandbox import Job, Output, Sandbox
from ...render.source_tree import RenderError, SourceTree, word
from ...system.texts import Source

_STRINGS = ("release-name", "namespace", "values", "recurse", "include", "exclude")
_ARRAYS = ("value-files", "enable")
_HELM_ONLY = ("release-name", "namespace", "values", "value-files")
_ENDINGS = (".yaml", ".yml", ".json", ".jsonnet")
_SKIP_MARK = b"+argocd:skip-file-rendering"
_MAY_HIDE_A_KEY = r"""(?m)"\w*+\\[xuU\n][^"\n]{0,80}+"\s*+:|(?:^|[{,-]) *+\?\s|\*\w\S{0,80} :|!!binary|!<"""
"""An escape, an explicit key, an alias or a tag."""


class Parameters(NamedTuple):
    strings: dict[str, str]
    arrays: dict[str, list[str]]


def parameters(entries: list[Json]) -> Parameters:
    given = Parameters(dict.fromkeys(_STRINGS, ""), {name: [] for name in _ARRAYS})
    for entry in entries:
        name, array = text_at(entry, "name"), list_at(entry, "array")
        if name not in _STRINGS + _ARRAYS:
            raise UsageError(f"the plugin has no parameter {name!r}; it takes {', '.join(_STRINGS + _ARRAYS)}")
        form = "string" if name in _STRINGS else "array"
        is_text = all(isinstance(item, str) and "\0" not in item for item in (*array, entry.get("string", "")))
        if not is_text or any(entry[key] for key in entry.keys() - {"name", form}):
            raise UsageError(f"give the parameter {name} as `{form}`")
        given.strings[name], given.arrays[name] = text_at(entry, "string"), array
    return given


def job(tree: SourceTree, folder: str, given: Parameters, default: Release, sandbox: Sandbox) -> Job:
    strings, is_kustomization = given.strings, bool(kustomize.file_in(tree, folder))
    if helm.is_chart(tree, folder) and not is_kustomization:
        files = [helm.value_file(tree, folder, name) for name in given.arrays["value-files"]]
        release = default._replace(
            name=strings["release-name"] or default.name,
            namespace=strings["namespace"] or default.namespace,
            values=[*files, strings["values"].encode(errors="replace")],
        )
        return helm.of_folder(tree, folder, lambda: release, sandbox)
    if for_helm := [name for name in _HELM_ONLY if strings.get(name) or given.arrays.get(name)]:
        raise RenderError(f"the source is no Helm chart, so it cannot take {', '.join(for_helm)}")
    if is_kustomization:
        return kustomize.job(tree, folder, sandbox)
    recurse = word(strings["recurse"] or "true", "true|false", "value for recurse")
    return Directory(recurse == "true", strings["include"], strings["exclude"]).job(tree, folder)


class Directory(NamedTuple):
    """A plain folder, with the files that findManifests in argo-cd reposerver/repository/repository.go would pick."""

    recurse: bool
    include: str
    exclude: str

    def job(self, tree: SourceTree, folder: str) -> Job:
        listed = tree.walk(folder, through_links=False) if self.recurse else filter(tree.is_file, tree.entries(folder))
        files = [path for path in listed if self._picks(os.path.relpath(path, folder))]
        picked = [path for path in files if _SKIP_MARK not in tree.read(path)]
        if any(path.endswith(".jsonnet") for path in picked):
            raise RenderError("capi-diff cannot render Jsonnet, and leaving it out would prune its objects")

        def read() -> Output:
            return Output([_text(tree, path) for path in picked], were_found=True, are_files=True)

        return Job(read, runs_a_program=False)

    def _picks(self, path: str) -> bool:
        is_included = not self.include or _fits(self.include, path)
        return path.endswith(_ENDINGS) and is_included and not _fits(self.exclude, path)


def _text(tree: SourceTree, path: str) -> Source:
    """Argo CD passes over YAML that is no manifest, and fails on a JSON file that is not one mapping."""
    source = tree.text(path)
    if re.search(_MAY_HIDE_A_KEY, source.text):
        reader.read(source.text, source.name)  # If this fails, nothing shows that the file is no manifest.
    try:
        if path.endswith(".json") and not isinstance(json.loads(source.text), dict | None):
            raise RenderError(f"{source.name} holds no JSON object, so Argo CD fails on it; exclude it")
    except (ValueError, RecursionError) as error:
        raise RenderError(f"{source.name} is no valid JSON, so Argo CD fails on it: {error}") from None
    return source


def _fits(glob: str, path: str) -> bool:
    """In Argo CD's patterns for files, `*` crosses slashes."""
    return any(fnmatch.fnmatchcase(path, one) for one in paths.alternatives(glob))
