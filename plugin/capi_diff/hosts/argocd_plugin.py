"""What `plugin.yaml` runs: render, then normalize."""

import os

from capi_normalizers import InputError, objects, stage
from capi_normalizers.objects import Inventory
from capi_normalizers.values import Object

from .. import normalizing, settings
from ..console import Outcome
from . import argocd_render

_SECONDS_PER_REQUEST = 10


def generate() -> Outcome:
    reader, catalog, crds = settings.setup()
    given = argocd_render.parameters()
    notes: list[str] = []
    files = normalizing.parse(reader, argocd_render.render(given, reader, notes))
    desired = normalizing.objects_of(files)
    if not desired:
        raise InputError("the source renders no object, and empty output would make Argo CD prune everything")
    namespace = os.environ.get("ARGOCD_APP_NAMESPACE") or None
    knowledge = stage.gather(Inventory.of(desired), Inventory.of(()), catalog, crds)
    enable = settings.words("ENABLE", None) + given.arrays.get("enable", [])
    planned = normalizing.plan(desired, [], knowledge, namespace, enable)
    # Argo CD prefixes all that an Application sets, so only the sidecar's own environment can hold this name.
    if settings.switch("ARGOCD_LIVE"):
        ours = [obj for obj in desired if objects.is_cluster_api(objects.group_kind(obj)[0])]
        try:
            planned |= normalizing.plan(ours, _read(ours, namespace), knowledge, namespace, enable)
        except InputError as error:
            notes.append(f"warning: normalized without live objects: {error}")
    return Outcome(normalizing.stream(files, planned), 0, notes)


def _read(desired: list[Object], namespace: str | None) -> list[Object]:
    from ..cluster import client, scope, survey

    with client.connect(scope.Target(namespace=namespace, timeout=_SECONDS_PER_REQUEST)) as connection:
        return survey.Survey(connection, desired).read(scope.Scope(context=False))
