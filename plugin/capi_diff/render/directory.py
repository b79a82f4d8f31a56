"""A plain folder of manifests, with the files that Argo CD would pick."""

import fnmatch
import os

from capi_normalizers.model import paths

from ..inputs import recognition
from ..system.texts import Source
from .confinement import RenderError, Tree
from .workshop import Job

_ENDINGS = (".yaml", ".yml", ".json", ".jsonnet")
_SKIP_MARK = b"+argocd:skip-file-rendering"


def job(tree: Tree, folder: str, recurse: bool, include: str = "", exclude: str = "") -> Job:
    listed = tree.walk(folder, through_links=False) if recurse else filter(tree.is_file, tree.entries(folder))
    files = [path for path in listed if _is_picked(os.path.relpath(path, folder), include, exclude)]

    def run() -> list[Source]:
        if any(path.endswith(".jsonnet") for path in files):
            raise RenderError("capi-diff cannot render Jsonnet, and leaving it out would prune its objects")
        sources = (tree.text(path) for path in files if _SKIP_MARK not in tree.read(path))
        return [source for source in sources if recognition.is_meant_as_manifests(source.text)]

    return Job(list(map(tree.absolute, files)), run)


def _is_picked(path: str, include: str, exclude: str) -> bool:
    return path.endswith(_ENDINGS) and not _fits(exclude, path) and (not include or _fits(include, path))


def _fits(glob: str, path: str) -> bool:
    """In Argo CD's patterns for files, `*` crosses slashes."""
    return any(fnmatch.fnmatchcase(path, one) for one in paths.alternatives(glob))
