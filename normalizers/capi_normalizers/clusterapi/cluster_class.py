"""A Cluster's ClusterClass: which one it is, who else uses it, and the defaults of its variables."""

from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, Context, Identity
from ..model.values import ABSENT, Json, Location, Object, clone, dig, list_at, map_at, text_at
from . import references


def class_identity(cluster: Object) -> Identity | None:
    """The ClusterClass that a topology Cluster names, at either API version."""
    shape = map_at(cluster, "spec", "topology") if objects.group_kind(cluster) == CLUSTER else {}
    name = text_at(shape, "classRef", "name") or text_at(shape, "class")
    namespace = text_at(shape, "classRef", "namespace") or text_at(shape, "classNamespace")
    return Identity(*CLUSTER_CLASS, namespace or text_at(cluster, "metadata", "namespace"), name) if name else None


def class_of(context: Context, cluster: Object) -> Object | None:
    identity = class_identity(cluster)
    return context.get(identity) if identity else None


def _class_users(context: Context) -> dict[Identity, list[Identity]]:
    """For each template the classes that use it, and for each class its Clusters."""
    users: dict[Identity, list[Identity]] = {}
    for identity, cluster_class in sorted(context.all(CLUSTER_CLASS).items()):
        for target in {reference.target for reference in references.of(cluster_class)}:
            users.setdefault(target, []).append(identity)
    for identity, cluster in sorted(context.all(CLUSTER).items()):
        if used := class_identity(cluster):
            users.setdefault(used, []).append(identity)
    return users


def classes_using(context: Context, template: Identity) -> list[Identity]:
    return context.index(_class_users).get(template, []) if template.kind.endswith("Template") else []


def clusters_reached(context: Context, changed: Identity) -> list[Identity]:
    """The Clusters that a change to a ClusterClass, or to a template that one uses, reaches."""
    classes = [changed] if changed.group_kind == CLUSTER_CLASS else classes_using(context, changed)
    return sorted({cluster for used in classes for cluster in context.index(_class_users).get(used, [])})


def variable_schemas(context: Context, cluster: Object, name: str, after_sync: bool = False) -> list[Object]:
    """Each schema that the Cluster's class, in the cluster or in Git, gives a variable."""
    identity = class_identity(cluster)
    classes = [context.live.get(identity), context.desired.get(identity)] if identity else []
    if after_sync and classes and classes[1]:
        classes = classes[1:]
    return [
        map_at(definition, "schema", "openAPIV3Schema")
        for cluster_class in classes
        for section in ("spec", "status")
        for variable in list_at(cluster_class, section, "variables")
        if dig(variable, "name") == name
        for definition in list_at(variable, "definitions") or [variable]
    ]


def default_at(schema: Object, location: Location) -> Json:
    """What defaulting puts at a location in a variable's value, with the defaults inside it, or ABSENT."""
    for step in location:
        schema = inner_schema(schema, step)
    return with_defaults(clone(dig(schema, "default")), schema)


def inner_schema(schema: Object, step: str | int) -> Object:
    if isinstance(step, int):
        return map_at(schema, "items")
    return map_at(schema, "properties", step) or map_at(schema, "additionalProperties")


def with_defaults(value: Json, schema: Object) -> Json:
    """A value with its schema's defaults in each mapping that it holds."""
    if isinstance(value, list):
        return [with_defaults(item, inner_schema(schema, 0)) for item in value]
    if not isinstance(value, dict):
        return value
    defaults = {name: dig(inner, "default") for name, inner in map_at(schema, "properties").items()}
    whole = value | {name: one for name, one in defaults.items() if one is not ABSENT and value.get(name) is None}
    return {name: with_defaults(item, inner_schema(schema, name)) for name, item in whole.items()}
