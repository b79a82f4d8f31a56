"""A Cluster's variables with their defaults, as in cluster-api internal/topology/variables."""

from typing import NamedTuple

from ..clusterapi import cluster_class
from ..model.paths import Key, Path
from ..model.values import ABSENT, Json, Object, clone, dig, list_at, map_at, text_at
from ..schemas import registry
from ..schemas.registry import Node
from .sections import TOPOLOGY, WORKERS, named

VARIABLES: Path = (*TOPOLOGY, "variables")
_DROPPED_KEYWORDS = (
    "multipleOf",
    "nullable",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
)


class Definition(NamedTuple):
    schema: Object
    is_required: bool


class Definitions:
    """The variables of a class, and of the extensions that its live status lists."""

    def __init__(self, owner: Object, status: Object) -> None:
        discovered = {
            text_at(variable, "name"): definition
            for variable in list_at(status, "variables")
            for definition in list_at(variable, "definitions")
            if text_at(definition, "from") != "inline"
        }
        self.inline = named(list_at(owner, "spec", "variables"))
        found = discovered | self.inline
        patches = list_at(owner, "spec", "patches")
        discovers = any(text_at(patch, "external", "discoverVariablesExtension") for patch in patches)
        self.by_name = {
            name: Definition(map_at(one, "schema", "openAPIV3Schema"), dig(one, "required") is True)
            for name, one in found.items()
        }
        self.is_whole = bool(discovered) or not discovers
        """False if an extension defines more than are known."""
        self._facts: dict[str, Node] = {}

    def facts(self, name: str) -> Node:
        if name not in self._facts:
            self._facts[name] = facts_of(self.by_name[name].schema)
        return self._facts[name]


def facts_of(schema: Object) -> Node:
    return registry.of_schema(_as_decoded(schema))


def _as_decoded(schema: Object) -> Object:
    """Cluster API's JSONSchemaProps lacks some keywords of a CRD's schema, and drops them without a word."""
    kept = {name: value for name, value in schema.items() if name not in _DROPPED_KEYWORDS}
    if properties := map_at(schema, "properties"):
        kept["properties"] = {name: _as_decoded(map_at(one)) for name, one in properties.items()}
    return kept | {
        name: _as_decoded(schema[name]) for name in ("items", "additionalProperties") if map_at(schema, name)
    }


def key(name: str) -> Key:
    return Key((("name", name),))


def values(holder: Json, *location: str) -> Object:
    return {name: entry.get("value") for name, entry in named(list_at(holder, *location)).items()}


def lists_of(cluster: Object) -> dict[Path, list[Json]]:
    """The Cluster's variables, and each group's overrides."""
    topology = map_at(cluster, *TOPOLOGY)
    groups = {("controlPlane",): map_at(topology, "controlPlane")} | {
        ("workers", section.value, key(name)): entry
        for section in WORKERS
        for name, entry in named(list_at(topology, "workers", section.value)).items()
    }
    overrides = {
        (*TOPOLOGY, *path, "variables", "overrides"): listed
        for path, entry in groups.items()
        if (listed := list_at(entry, "variables", "overrides"))
    }
    return {VARIABLES: list_at(topology, "variables"), **overrides}


def _with_own_lists(cluster: Object) -> Object:
    """A copy whose variables can be changed."""
    topology = clone(map_at(cluster, *TOPOLOGY))
    topology["variables"] = list_at(topology, "variables")
    return cluster | {"spec": cluster["spec"] | {"topology": topology}}


def defaulted(cluster: Object, definitions: Definitions) -> Object:
    """A copy with the class's defaults. Only the Cluster's own list gains variables."""
    result = _with_own_lists(cluster)
    lists = lists_of(result)
    stated = named(lists[VARIABLES])
    lists[VARIABLES] += [
        {"name": name}
        for name, definition in definitions.by_name.items()
        if name not in stated and dig(definition.schema, "default") is not ABSENT
    ]
    for listed in lists.values():
        for name, entry in named(listed).items():
            if definition := definitions.by_name.get(name):
                value = entry.get("value")
                value = clone(definition.schema.get("default")) if value is None else value
                entry["value"] = cluster_class.with_defaults(value, definition.schema)
    return result


def keeping_defaults(head: Object, base: Object, settled: Object) -> Object:
    """The head's Cluster as applied over the settled one. No applier owns what the webhook added, so that stays."""
    result = _with_own_lists(head)
    in_base, in_cluster = lists_of(base), lists_of(settled)
    for path, listed in lists_of(result).items():
        stated, formerly = named(listed), named(in_base.get(path, []))
        for name, stored in named(in_cluster.get(path, [])).items():
            if name in stated:
                stated[name] |= _kept(stated[name], formerly.get(name, {}), stored)
            elif name not in formerly:
                listed.append(stored)
    return result


def _kept(head: Object, base: Object, settled: Object) -> Object:
    added = {name: value for name, value in settled.items() if name not in base and name not in head}
    inner = (name for name, value in head.items() if isinstance(value, dict) and isinstance(settled.get(name), dict))
    return head | added | {name: _kept(head[name], map_at(base, name), settled[name]) for name in inner}
