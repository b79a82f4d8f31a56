"""What `plugin.yaml` runs: render, then normalize."""

import os

from capi_normalizers import InputError
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

from ..commands import session
from ..config import settings
from ..inputs.manifests import Source
from ..render import confinement, directory, helm, kustomize
from ..render.confinement import RenderError
from ..render.workspace import Workspace
from ..rewriting import documents
from ..system.console import Outcome
from ..system.processes import Runner
from . import argocd_parameters
from .argocd_parameters import Parameters

_SECONDS_TO_RENDER = 300
_SECONDS_PER_REQUEST = 10


def generate() -> Outcome:
    reader, catalog, crds = session.setup()
    given = argocd_parameters.read()
    notes: list[str] = []
    with Runner(_SECONDS_TO_RENDER) as runner:
        files = documents.parse(
            reader, _render(given, Workspace(argocd_parameters.repository(), reader, runner, notes))
        )
    desired = documents.objects_of(files)
    if not desired:
        raise RenderError("the source renders no object, and empty output would make Argo CD prune everything")
    namespace = os.environ.get("ARGOCD_APP_NAMESPACE") or None
    knowledge = Knowledge.of(desired, (), catalog, crds)
    enable = settings.words("ENABLE", None) + given.arrays.get("enable", [])
    edits = documents.edits_for(desired, [], knowledge, namespace, enable)
    # Argo CD prefixes all that an Application sets, so only the sidecar's own environment can hold this name.
    if settings.switch("ARGOCD_LIVE"):
        ours = [obj for obj in desired if objects.is_cluster_api(objects.group_kind(obj)[0])]
        try:
            edits |= documents.edits_for(ours, _read(ours, namespace), knowledge, namespace, enable)
        except InputError as error:
            notes.append(f"warning: normalized without live objects: {error}")
    return Outcome(documents.stream(files, edits, keep_comments=False)[0], 0, notes)


def _render(given: Parameters, workspace: Workspace) -> list[Source]:
    """The manifests of the kustomization, chart or plain folder in the working directory."""
    confinement.check_links(workspace.root)
    is_kustomization = bool(kustomize.files_in("."))
    if helm.is_chart(".") and not is_kustomization:
        return helm.render(".", given.release, workspace)
    if given.for_helm_only:
        raise RenderError(f"the source is no Helm chart, so it cannot take {', '.join(given.for_helm_only)}")
    if is_kustomization:
        return kustomize.render(".", workspace)
    recurse = confinement.word(given.strings.get("recurse") or "true", "true|false", "value for recurse")
    return directory.render(".", recurse == "true", workspace)


def _read(desired: list[Object], namespace: str | None) -> list[Object]:
    from ..cluster import client, live_objects, scope

    with client.connect(scope.Target(namespace=namespace, timeout=_SECONDS_PER_REQUEST)) as connection:
        return live_objects.Survey(connection, desired).read(scope.Scope(context=False))
