"""The values of those variables that a ClusterClass's patches write into a secret field, whatever their names."""

import bisect
from collections.abc import Iterator

from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context
from capi_normalizers.model.values import Json, Location, Object, dig, leaves, list_at, text_at
from capi_normalizers.topology import patches, variables

from . import shapes, texts, zones
from .zones import Zone


def secret_values(context: Context) -> Iterator[Json]:
    """As the Clusters on either side state them, and as the classes default them.

    Inside `with` or `range` a template names only the end of a way, so a secret is known by its last field's name.
    """
    sides = (context.desired, context.live)
    classes = [obj for side in sides for obj in side.all(objects.CLUSTER_CLASS).values()]
    read: set[str | int] = set()
    secret: set[str | int] = set()
    for operation in (operation for obj in classes for operation in _operations(obj)):
        if into_secrets := [location for location in _read_into_secrets(operation) if location[:1] != ("builtin",)]:
            secret.update(step for location in into_secrets for step in _last_name(location))
            read.update(step for location in patches.ClassPatch("", "", (operation,)).reads() for step in location[:1])
    if not secret:
        return
    clusters = [obj for side in sides for obj in side.all(objects.CLUSTER).values()]
    for name, location, value in (*_stated(clusters), *_defaults(classes)):
        if name in read and not secret.isdisjoint((name, *location)):
            yield value


def _last_name(location: Location) -> list[str]:
    return [step for step in location if isinstance(step, str)][-1:]


def _operations(cluster_class: Object) -> Iterator[Object]:
    for patch in list_at(cluster_class, "spec", "patches"):
        for definition in list_at(patch, "definitions"):
            yield from (one for one in list_at(definition, "jsonPatches") if dig(one, "valueFrom"))


def _read_into_secrets(operation: Object) -> Iterator[Location]:
    name, template = (text_at(operation, "valueFrom", field) for field in ("variable", "template"))
    if zones.at_pointer(Zone.CLUSTER_API, text_at(operation, "path")) in (Zone.NAMED, Zone.HIDDEN):
        yield from [patches.variable_location(name)] if name else patches.read_by(template)
    elif shapes.has_a_sign(template):
        yield from _read_by_a_template(template)


def _read_by_a_template(template: str) -> Iterator[Location]:
    """An action writes a secret if a plain word in its place would be masked."""
    from . import embedded

    found = texts.joined(texts.spans(embedded.without_actions(template), Zone.CLUSTER_API))
    for action in embedded.ACTION.finditer(template):
        before = bisect.bisect_left(found, (action.end(), 0))
        if before and found[before - 1][1] > action.start():
            yield from patches.read_by(action[0])


def _stated(clusters: list[Object]) -> Iterator[tuple[str, Location, Json]]:
    for cluster in clusters:
        for entry in (entry for listed in variables.lists_of(cluster).values() for entry in listed):
            yield from ((text_at(entry, "name"), location, value) for location, value in leaves(dig(entry, "value")))


def _defaults(classes: list[Object]) -> Iterator[tuple[str, Location, Json]]:
    for definition in (one for obj in classes for one in list_at(obj, "spec", "variables")):
        for location, value in leaves(dig(definition, "schema")):
            if "default" in location:
                yield text_at(definition, "name"), location, value
