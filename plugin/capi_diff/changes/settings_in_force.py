"""Which project file counts under `plan`. It is the base's, so that a change cannot loosen its own check."""

from ..diagnostics import Diagnostics
from ..project_file import NAME, Project

_SAY_HOW_TO_RENDER = ("repositories", "cluster_secrets", "values", "namespace", "kube_version", "api_versions")
"""A first project file may set these before it is merged."""
_MAY_ONLY_WIDEN = ("folder", "paths", "follow", "is_merged")
_KEYS = {"waivers": "accept"}


def project_in_force(own: Project, of_base: Project | None, diagnostics: Diagnostics) -> Project:
    """`of_base` is None if the base has no project file. The head may add paths, and never takes any away."""
    if of_base is None:
        project = Project(own.folder)._replace(**{key: getattr(own, key) for key in _SAY_HOW_TO_RENDER})
    else:
        paths = tuple(dict.fromkeys((*of_base.paths, *own.paths))) if of_base.paths else ()
        project = of_base._replace(folder=own.folder, paths=paths, is_merged=True)
    fields = (field for field in Project._fields if field not in _MAY_ONLY_WIDEN)
    waiting = [field for field in fields if getattr(own, field) != getattr(project, field)]
    if keys := ", ".join(_KEYS.get(field, field).replace("_", "-") for field in waiting):
        diagnostics.warn(f"{NAME} has changed, and the base's is the one in force; merge it first for {keys} to count")
    return project
