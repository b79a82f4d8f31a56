"""Rendering an Application's source. Its parameters and its files are untrusted: anybody with a commit sets them."""

import json
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from capi_normalizers import InputError, yaml_reader
from capi_normalizers.values import list_at, text_at

from .. import manifests
from ..manifests import Reader, Source
from ..processes import Runner

_SECONDS = 300
_STRINGS = ("release-name", "namespace", "values", "recurse")
_ARRAYS = ("value-files", "enable")
_HELM_ONLY = ("release-name", "namespace", "values", "value-files")
_KUSTOMIZE_DIRECTORIES = ("resources", "bases", "components", "generators", "transformers", "validators")


class Parameters(NamedTuple):
    strings: dict[str, str]
    arrays: dict[str, list[str]]


def parameters() -> Parameters:
    try:
        entries = json.loads(os.environ.get("ARGOCD_APP_PARAMETERS") or "null") or []
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise InputError("ARGOCD_APP_PARAMETERS is not a JSON list")
    given = Parameters({}, {})
    for entry in entries:
        name, array = text_at(entry, "name"), list_at(entry, "array")
        if name not in _STRINGS + _ARRAYS:
            raise InputError(f"the plugin has no parameter {name!r}; it takes {', '.join(_STRINGS + _ARRAYS)}")
        form = "string" if name in _STRINGS else "array"
        is_text = all(isinstance(item, str) and "\0" not in item for item in (*array, entry.get("string", "")))
        if not is_text or any(entry[key] for key in entry.keys() - {"name", form}):
            raise InputError(f"give the parameter {name} as `{form}`")
        given.strings[name], given.arrays[name] = text_at(entry, "string"), array
    return given


def _repository() -> str:
    """Argo CD starts the plugin in the source path of a copy of the repository."""
    here = os.path.realpath(".")
    inside = os.path.normpath(os.environ.get("ARGOCD_APP_SOURCE_PATH", ".")).strip(os.sep)
    return here.removesuffix(os.sep + inside) or here


def _inside(root: str, path: str, what: str) -> str:
    real = os.path.realpath(path)
    if os.path.commonpath([root, real]) != root:
        raise InputError(f"{what} leaves the repository")
    return real


def _check_links(root: str) -> None:
    for folder, folders, files in os.walk(root):
        for path in (os.path.join(folder, name) for name in (*folders, *files)):
            if os.path.islink(path):
                _inside(root, path, f"the symlink {os.path.relpath(path, root)}")


def _check_bases(root: str, folder: str, reader: Reader, seen: set[str]) -> None:
    """kustomize keeps files inside a kustomization's folder by itself, but lets a base lie anywhere."""
    seen.add(folder)
    files = [path for name in manifests.KUSTOMIZATIONS if os.path.isfile(path := os.path.join(folder, name))]
    documents = [d for path in files for s in reader.sources(path) for d in yaml_reader.read(s.text, s.name)]
    # kustomize reads its own keys in any letter case.
    for settings in (
        {key.lower(): value for key, value in d.value.items()} for d in documents if isinstance(d.value, dict)
    ):
        for entry in (str(entry) for key in _KUSTOMIZE_DIRECTORIES for entry in list_at(settings, key)):
            if "file://" in entry.lower():
                raise InputError(f"the kustomization's entry {entry} leaves the repository")
            path = os.path.join(folder, entry)
            if os.path.exists(path) and (base := _inside(root, path, f"the kustomization's entry {entry}")) not in seen:
                _check_bases(root, base, reader, seen)


def _word(value: str, pattern: str, what: str) -> str:
    if not re.fullmatch(pattern, value):
        raise InputError(f"{value!r} is no valid {what}")
    return value


def _helm_arguments(root: str, given: Parameters) -> Iterator[str]:
    name = given.strings.get("release-name") or os.environ.get("ARGOCD_APP_NAME", "release").rpartition("_")[2]
    yield from ("helm", "template", _word(name, r"[a-z0-9][a-z0-9.-]*", "release name"), ".", "--include-crds")
    if namespace := given.strings.get("namespace") or os.environ.get("ARGOCD_APP_NAMESPACE"):
        yield "--namespace=" + _word(namespace, r"[a-z0-9][a-z0-9-]*", "namespace")
    if version := os.environ.get("KUBE_VERSION"):
        yield f"--kube-version={version}"
    if api_versions := os.environ.get("KUBE_API_VERSIONS"):
        yield f"--api-versions={api_versions}"
    for file in given.arrays.get("value-files", ()):
        # As in Argo CD, a leading slash means the repository's root.
        path = _inside(root, root + file if file.startswith("/") else file, f"the value file {file}")
        if not os.path.isfile(path):
            raise InputError(f"the value file {file} does not exist")
        # Helm splits this flag at commas, as CSV, which would let one name stand for two.
        yield "--values=" + _word(path, r'[^,"\r\n]+', "value file")
    if given.strings.get("values"):
        yield "--values=-"


def _output(command: list[str], stdin: str, notes: list[str]) -> list[Source]:
    with Runner(_SECONDS) as runner:
        finished = runner.run(command, stdin.encode(errors="replace"))
    if finished.status:
        raise InputError(f"{command[0]} failed: {' '.join(finished.errors.split())[:2000]}")
    notes += [f"{command[0]}: {line}" for line in finished.errors.splitlines()]
    return [manifests.decode(finished.output, f"<{command[0]}>")]


def render(given: Parameters, reader: Reader, notes: list[str]) -> list[Source]:
    """The manifests of the kustomization, chart or plain folder in the working directory."""
    root = _repository()
    _check_links(root)
    is_kustomization = any(map(os.path.isfile, manifests.KUSTOMIZATIONS))
    if os.path.isfile("Chart.yaml") and not is_kustomization:
        return _output(list(_helm_arguments(root, given)), given.strings.get("values", ""), notes)
    if unused := [name for name in _HELM_ONLY if given.strings.get(name) or given.arrays.get(name)]:
        raise InputError(f"the source is no Helm chart, so it cannot take {', '.join(unused)}")
    if is_kustomization:
        _check_bases(root, os.path.realpath("."), reader, set())
        return _output(["kustomize", "build", "."], "", notes)
    if any(name.endswith(".jsonnet") for _, _, files in os.walk(".") for name in files):
        raise InputError("the plugin cannot render Jsonnet, and leaving it out would prune its objects")
    recurse = _word(given.strings.get("recurse") or "true", "true|false", "value for recurse") == "true"
    paths = ["."] if recurse else [f"./{name}" for name in sorted(os.listdir()) if manifests.is_manifest(name)]
    return [source for path in paths for source in reader.sources(path)]
