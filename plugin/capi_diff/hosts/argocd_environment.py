"""What Argo CD tells a plugin, through ARGOCD_* variables. Anybody who can edit an Application sets most of it."""

import json
import os

from capi_normalizers import UsageError

from ..render import plugin
from ..render.helm import Release


def parameters() -> plugin.Parameters:
    try:
        entries = json.loads(os.environ.get("ARGOCD_APP_PARAMETERS") or "null") or []
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise UsageError("ARGOCD_APP_PARAMETERS is not a JSON list")
    return plugin.parameters(entries)


def release() -> Release:
    return Release(
        os.environ.get("ARGOCD_APP_NAME", "release").rpartition("_")[2],
        os.environ.get("ARGOCD_APP_NAMESPACE", ""),
        kube_version=os.environ.get("KUBE_VERSION", ""),
        api_versions=os.environ.get("KUBE_API_VERSIONS", ""),
    )


def repository() -> str:
    """Argo CD starts the plugin in the source path of a copy of the repository, or of a part of it."""
    here = os.path.realpath(".")
    for step in reversed(os.path.normpath(os.environ.get("ARGOCD_APP_SOURCE_PATH", ".")).split(os.sep)):
        if os.path.basename(here) != step:
            break
        here = os.path.dirname(here)
    return here
