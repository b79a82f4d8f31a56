"""Conversion between API versions: the named ones of `moved` rules, and the version that a cluster stores.

A value that a conversion cannot read stays as it is. Upstream's are in cluster-api api/*/v1beta1/conversion.go.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..model import objects, units
from ..model.objects import CRD, Context, GroupKind
from ..model.values import Json, Object, dig, list_at, text_at

_MOST_SECONDS = 2**31 - 1
RENAMED_BUILTINS = {
    "builtin.cluster.topology.class": "builtin.cluster.topology.classRef.name",
    "builtin.cluster.topology.classNamespace": "builtin.cluster.topology.classRef.namespace",
}
"""Deprecated in cluster-api api/runtime/hooks/v1alpha1/topologymutation_variable_types.go."""
REMOVED_BUILTINS = {
    "builtin.cluster.network.ipFamily": "work the family out from builtin.cluster.network.pods, or add a variable"
}


class Conversion(NamedTuple):
    to_new: Callable[[Json], Json]
    to_old: Callable[[Json], Json]
    new_form: str = ""
    """How the new version spells the value, for somebody who converts it by hand."""


def unchanged(value: Json) -> Json:
    return value


def _to_seconds(value: Json) -> Json:
    length = units.nanoseconds(value)
    return value if length is None else min(length // units.SECOND, _MOST_SECONDS)


def _from_seconds(value: Json) -> Json:
    return units.spell_duration(value * units.SECOND) if type(value) is int else value


def _to_pairs(value: Json) -> Json:
    return [{"name": name, "value": value[name]} for name in sorted(value)] if isinstance(value, dict) else value


def _from_pairs(value: Json) -> Json:
    if not isinstance(value, list) or not all(isinstance(dig(item, "name"), str) for item in value):
        return value
    grouped: dict[str, list[Json]] = {}
    for item in value:
        grouped.setdefault(item["name"], []).append(item.get("value", ""))
    # A repeated name has no place in a map. As a list it can equal nothing that Git says.
    return {name: values[0] if len(values) == 1 else values for name, values in grouped.items()}


def _to_group(value: Json) -> Json:
    return objects.api_group(value) if isinstance(value, str) else value


NONE = Conversion(unchanged, unchanged)
NAME_VALUE_LIST = Conversion(_to_pairs, _from_pairs, "a list of `name` and `value`, sorted by name")
CONVERSIONS = {
    "seconds": Conversion(_to_seconds, _from_seconds, "a whole number of seconds"),
    "name-value-list": NAME_VALUE_LIST,
    "api-group": Conversion(_to_group, unchanged, "the API group without a version"),
}


def _storage_versions(context: Context) -> dict[GroupKind, str]:
    return {
        (text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")): text_at(version, "name")
        for crd in context.live.all(CRD).values()
        for version in list_at(crd, "spec", "versions")
        if dig(version, "storage") is True
    }


def is_stored_at(version: str, live: Object, context: Context) -> bool:
    """By the copy that a conversion leaves in an annotation, or else by the cluster's CRD."""
    kind = objects.group_kind(live)
    copy = text_at(objects.annotations(live), objects.CONVERSION_DATA).replace(" ", "")
    return f'"apiVersion":"{kind[0]}/{version}"' in copy or context.index(_storage_versions).get(kind) == version
