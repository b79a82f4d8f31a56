"""What `plugin.yaml` runs: render, then normalize."""

import os

from capi_normalizers import InputError
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

from ..commands import session
from ..config import settings
from ..render import plugin, workshop
from ..render.confinement import RenderError, Tree
from ..rewriting import documents
from ..system.console import Outcome
from . import argocd_environment

_SECONDS_TO_RENDER = 300
_SECONDS_PER_REQUEST = 10


def generate() -> Outcome:
    reader, catalog, crds, *_ = session.setup()
    given, tree = argocd_environment.parameters(), Tree(argocd_environment.repository(), reader)
    tree.check_links()
    with workshop.opened(_SECONDS_TO_RENDER, allows_remote=True) as shop:
        sources = plugin.job(tree, tree.path_of("."), given, argocd_environment.release(), shop).run()
    files, notes = documents.parse(reader, sources), shop.notes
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


def _read(desired: list[Object], namespace: str | None) -> list[Object]:
    from ..cluster import client, live_objects, scope

    with client.connect(scope.Target(namespace=namespace, timeout=_SECONDS_PER_REQUEST)) as connection:
        return live_objects.Survey(connection, desired).read(scope.Scope(context=False))
