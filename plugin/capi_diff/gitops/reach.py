"""What a source may read that cannot be rendered. A change to any of it concerns that source, and is never harmless."""

import contextlib
import os

from capi_normalizers import InputError

from ..render import helm, kustomize
from ..render.source_tree import SourceTree
from ..sources import manifests, storage
from .context import HostContext, NotInGit
from .host import Host

_JSONNET = (".jsonnet", ".libsonnet")


def record(host: Host, context: HostContext) -> NotInGit | None:
    """Adds it to the context's usage. Gives back an object that the host lacks, and that may still be delivered."""
    lacking = None
    for reading in host.readings(context):
        try:
            reading()
        except NotInGit as error:
            context.usage.objects.setdefault(error.identity, None)
            lacking = lacking or error
        except (InputError, OSError):
            continue
    tree = context.watched(context.repositories().own)
    paths = [os.path.relpath(name.path, tree.root) for name in context.usage.files if not name.pin]
    for path in paths:
        with contextlib.suppress(InputError, OSError):
            _read_what_it_names(tree, path, context)
    if any(path.endswith(_JSONNET) for path in paths):
        with contextlib.suppress(InputError, OSError):
            _read_jsonnet(tree)
    return None if context.is_last_resort else lacking


def _read_what_it_names(tree: SourceTree, path: str, context: HostContext) -> None:
    folder, name = os.path.split(path)
    if name in manifests.KUSTOMIZATIONS:
        kustomize.job(tree, folder or os.curdir, context.sandbox)
    elif name == "Chart.yaml":
        helm.local(tree, folder or os.curdir)


def _read_jsonnet(tree: SourceTree) -> None:
    for path, _ in storage.files_beneath(tree.storage, os.curdir):
        if path.endswith(_JSONNET):
            tree.read(path)
