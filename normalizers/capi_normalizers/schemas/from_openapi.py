"""OpenAPI schemas to the compact facts that the comparison needs.

Facts are a table of nodes that refer to each other by index, so shared and recursive types are stored once.
A node may hold `type`, `fields`, `values`, `items`, `keys`, `set`, `atomic`, `opaque`, `quantity` and `default`,
the lists of field names `plain`, `dropped` and `omitzero`, and `limits` (see `registry.Node`).
"""

import json
from collections.abc import Callable

from ..model.values import Json, Object, dig, list_at, map_at, text_at

Annotate = Callable[[tuple[str, ...], str], Object]
"""Further facts about a struct, from the names of its fields and, if the schema gives it, of its Go type."""

_LIMITS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), (int, float)),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"), int),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "uniqueItems", "nullable", "additionalProperties"), bool),
    **dict.fromkeys(("x-kubernetes-int-or-string", "x-kubernetes-embedded-resource"), bool),
    **dict.fromkeys(("required", "enum", "allOf", "anyOf", "oneOf", "x-kubernetes-validations"), list),
    **dict.fromkeys(("pattern", "format"), str),
    "not": dict,
}
"""The keywords by which the API server validates, each with the type that it must have."""


class NodeList:
    """Collects the nodes of one kind."""

    def __init__(self, components: Object | None = None, with_limits: bool = True) -> None:
        self.nodes: list[Object] = []
        self._with_limits = with_limits
        self._components = components or {}
        self._known: dict[str, int] = {}

    def add_root(self, schema: Object, annotate: Annotate | None = None) -> int:
        """Add an object's schema. `status` is never compared, and all kinds share one `metadata`."""
        node = self._node(schema, annotate, leave_out=("apiVersion", "kind", "metadata", "status"))
        return self._store(node)

    def add(self, schema: Object, annotate: Annotate | None = None) -> int:
        reference = text_at(schema, "$ref") or text_at(dig(schema, "allOf", 0), "$ref")
        if not reference:
            return self._store(self._node(schema, annotate))
        name = reference.rpartition("/")[2]
        if name.endswith(".api.resource.Quantity"):
            return self._store({"quantity": True})
        schema = map_at(self._components, name) | {key: value for key, value in schema.items() if key.startswith("x-")}
        mark = f"{name} {schema.get('x-kubernetes-map-type')}"
        if mark not in self._known:
            index = self._known[mark] = len(self.nodes)
            self.nodes.append({})
            self.nodes[index] = self._node(schema, annotate, go_type=name.rpartition(".")[2])
        return self._known[mark]

    def _store(self, node: Object) -> int:
        index = self._known.setdefault(json.dumps(node, sort_keys=True), len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        return index

    def _node(
        self, schema: Object, annotate: Annotate | None, leave_out: tuple[str, ...] = (), go_type: str = ""
    ) -> Object:
        node: Object = {}
        if kind := text_at(schema, "type"):
            node["type"] = kind
        if fields := map_at(schema, "properties"):
            kept = sorted(name for name in fields if name not in leave_out)
            node["fields"] = {name: self.add(map_at(fields, name), annotate) for name in kept}
            if annotate:
                node |= annotate(tuple(sorted(fields)), go_type)
        for ours, theirs in (("values", "additionalProperties"), ("items", "items")):
            if inner := map_at(schema, theirs):
                node[ours] = self.add(inner, annotate)
        keys = [key for key in list_at(schema, "x-kubernetes-list-map-keys") if isinstance(key, str)]
        facts: dict[str, Json] = {
            "keys": schema.get("x-kubernetes-list-type") == "map" and keys,
            "set": schema.get("x-kubernetes-list-type") == "set",
            "atomic": schema.get("x-kubernetes-map-type") == "atomic",
            "opaque": schema.get("x-kubernetes-preserve-unknown-fields") is True,
            # controller-gen marks a quantity only by its pattern, which lists the binary suffixes.
            "quantity": "[KMGTPE]i" in text_at(schema, "pattern"),
        }
        node |= {name: fact for name, fact in facts.items() if fact}
        if schema.get("default") is not None:
            node["default"] = schema["default"]
        if self._with_limits and (limits := _limits(schema)):
            node["limits"] = limits
        return node


def _limits(schema: Object) -> Object:
    found = {name: value for name, value in schema.items() if isinstance(value, _LIMITS.get(name, ()))}
    if found.get("x-kubernetes-int-or-string"):
        found.pop("anyOf", None)  # It says the same again.
    return {name: value for name, value in found.items() if value is not False and value != []}


def crd_facts(crd: Object, annotate: Callable[[str], Annotate] | None = None) -> Object:
    """The facts of a CustomResourceDefinition, for each version that has a schema."""
    table = NodeList()
    versions = {
        text_at(version, "name"): table.add_root(schema, annotate(text_at(version, "name")) if annotate else None)
        for version in list_at(crd, "spec", "versions")
        if (schema := map_at(version, "schema", "openAPIV3Schema"))
    }
    return {
        "namespaced": dig(crd, "spec", "scope") != "Cluster",
        "storage": storage_version(crd),
        "versions": versions,
        "nodes": table.nodes,
    }


def storage_version(crd: Object) -> str:
    stored = (version for version in list_at(crd, "spec", "versions") if dig(version, "storage") is True)
    return text_at(next(stored, None), "name")


def served_versions(crd: Object) -> list[str]:
    return [text_at(one, "name") for one in list_at(crd, "spec", "versions") if dig(one, "served") is True]


def crd_kind(crd: Object) -> tuple[str, str]:
    return text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")
