"""What Argo CD tells a plugin, through ARGOCD_* variables. Anybody who can edit an Application sets most of it."""

import json
import os
from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.model.values import list_at, text_at

from ..render.helm import Release

_STRINGS = ("release-name", "namespace", "values", "recurse")
_ARRAYS = ("value-files", "enable")
_HELM_ONLY = ("release-name", "namespace", "values", "value-files")


class Parameters(NamedTuple):
    strings: dict[str, str]
    arrays: dict[str, list[str]]

    @property
    def for_helm_only(self) -> list[str]:
        return [name for name in _HELM_ONLY if self.strings.get(name) or self.arrays.get(name)]

    @property
    def release(self) -> Release:
        return Release(
            self.strings.get("release-name") or os.environ.get("ARGOCD_APP_NAME", "release").rpartition("_")[2],
            self.strings.get("namespace") or os.environ.get("ARGOCD_APP_NAMESPACE", ""),
            self.arrays.get("value-files", ()),
            self.strings.get("values", ""),
            os.environ.get("KUBE_VERSION", ""),
            os.environ.get("KUBE_API_VERSIONS", ""),
        )


def read() -> Parameters:
    try:
        entries = json.loads(os.environ.get("ARGOCD_APP_PARAMETERS") or "null") or []
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise UsageError("ARGOCD_APP_PARAMETERS is not a JSON list")
    given = Parameters({}, {})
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


def repository() -> str:
    """Argo CD starts the plugin in the source path of a copy of the repository."""
    here = os.path.realpath(".")
    inside = os.path.normpath(os.environ.get("ARGOCD_APP_SOURCE_PATH", ".")).strip(os.sep)
    return here.removesuffix(os.sep + inside) or here
