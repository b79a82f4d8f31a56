"""What our own Argo CD plugin renders, given an Application's parameters. Anybody who can edit one sets them."""

from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.model.values import Json, list_at, text_at

from . import charts, directory, helm, kustomize
from .confinement import RenderError, Tree, word
from .helm import Release
from .workshop import Job, Workshop

_STRINGS = ("release-name", "namespace", "values", "recurse", "include", "exclude")
_ARRAYS = ("value-files", "enable")
_HELM_ONLY = ("release-name", "namespace", "values", "value-files")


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


def job(tree: Tree, folder: str, given: Parameters, default: Release, workshop: Workshop) -> Job:
    strings, is_kustomization = given.strings, bool(kustomize.file_in(tree, folder))
    if charts.is_chart(tree, folder) and not is_kustomization:
        files = [helm.value_file(tree, folder, name) for name in given.arrays["value-files"]]
        release = default._replace(
            name=strings["release-name"] or default.name,
            namespace=strings["namespace"] or default.namespace,
            values=[*files, strings["values"].encode(errors="replace")],
        )
        return helm.of_folder(tree, folder, lambda: release, workshop)
    if for_helm := [name for name in _HELM_ONLY if strings.get(name) or given.arrays.get(name)]:
        raise RenderError(f"the source is no Helm chart, so it cannot take {', '.join(for_helm)}")
    if is_kustomization:
        return kustomize.job(tree, folder, workshop)
    recurse = word(strings["recurse"] or "true", "true|false", "value for recurse")
    return directory.job(tree, folder, recurse == "true", strings["include"], strings["exclude"])
