"""What `plugin.yaml` runs: render, then normalize. Anybody who can edit an Application sets most ARGOCD_* variables."""

import json
import os

from capi_normalizers import InputError, UsageError
from capi_normalizers.model import objects

from .. import settings
from ..diagnostics import Diagnostics
from ..gitops.argocd import plugin
from ..pipeline import Run, context_of
from ..render import sandbox
from ..render.helm import Release
from ..render.source_tree import RenderError, SourceTree
from ..rewriting import documents
from ..sources import cluster, recognition
from ..sources.storage import Disk
from ..system.console import Outcome

_SECONDS_TO_RENDER = 300
_SECONDS_PER_REQUEST = 10


def generate(diagnostics: Diagnostics) -> Outcome:
    # Argo CD prefixes all that an Application sets, so only the sidecar's own environment can hold our variables.
    options = dict.fromkeys(("rules", "crds", "max_input", "enable", "argocd_live"))
    namespace = os.environ.get("ARGOCD_APP_NAMESPACE") or None
    run = Run(settings.resolve({**options, "namespace": namespace, "timeout": _SECONDS_PER_REQUEST}), diagnostics)
    given, tree = _parameters(), SourceTree(Disk(_repository()), run.reader)
    tree.check_links()
    with sandbox.opened(_SECONDS_TO_RENDER, True, run.settings.max_input, diagnostics) as opened:
        opened.masks_output = False
        output = plugin.job(tree, tree.path_of("."), given, _release(), opened).run()
    sources = [source for source in output.texts if not output.were_found or recognition.manifests_in(source)]
    files = documents.parse(run.reader, sources)
    desired = documents.objects_of(files)
    if not desired:
        raise RenderError("the source renders no object, and empty output would make Argo CD prune everything")
    knowledge, enable = run.knowledge(context_of(desired, ())), [*run.settings.enable, *given.arrays["enable"]]
    edits = documents.edits_for(desired, [], knowledge, namespace, enable)
    if run.settings.argocd_live:
        ours = [obj for obj in desired if objects.is_cluster_api(objects.group_kind(obj)[0])]
        try:
            with cluster.connect(run.settings) as connection:
                live = cluster.Survey(connection, ours, diagnostics).read(with_context=False)
            edits |= documents.edits_for(ours, live, knowledge, namespace, enable)
        except InputError as error:
            diagnostics.warn(f"normalized without live objects: {error}")
    return Outcome(documents.stream(files, edits, keep_comments=False)[0])


def _parameters() -> plugin.Parameters:
    try:
        entries = json.loads(os.environ.get("ARGOCD_APP_PARAMETERS") or "null") or []
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise UsageError("ARGOCD_APP_PARAMETERS is not a JSON list")
    return plugin.parameters(entries)


def _release() -> Release:
    return Release(
        os.environ.get("ARGOCD_APP_NAME", "release").rpartition("_")[2],
        os.environ.get("ARGOCD_APP_NAMESPACE", ""),
        kube_version=os.environ.get("KUBE_VERSION", ""),
        api_versions=os.environ.get("KUBE_API_VERSIONS", ""),
    )


def _repository() -> str:
    """Argo CD starts the plugin in the source path of a copy of the repository, or of a part of it."""
    here = os.path.realpath(".")
    for step in reversed(os.path.normpath(os.environ.get("ARGOCD_APP_SOURCE_PATH", ".")).split(os.sep)):
        if os.path.basename(here) != step:
            break
        here = os.path.dirname(here)
    return here
