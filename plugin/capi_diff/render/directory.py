"""Reading a plain folder of manifests."""

import os

from ..inputs import manifests
from ..inputs.manifests import Source
from .confinement import RenderError
from .workspace import Workspace


def render(folder: str, recurse: bool, workspace: Workspace) -> list[Source]:
    if any(name.endswith(".jsonnet") for _, _, files in os.walk(folder) for name in files):
        raise RenderError("the plugin cannot render Jsonnet, and leaving it out would prune its objects")
    own_files = (os.path.join(folder, name) for name in sorted(os.listdir(folder)) if manifests.is_manifest(name))
    return [source for path in ([folder] if recurse else own_files) for source in workspace.reader.sources(path)]
