"""What a schema does not allow, as the API server judges an object and Cluster API's webhook a variable.

Upstream's is in kubernetes/apiextensions-apiserver pkg/apiserver/validation.
"""

import functools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..clusterapi.cluster_class import inner_schema
from ..drift.compare import Compared
from ..knowledge import Knowledge
from ..model import objects, paths, units
from ..model.values import ABSENT, Json, Location, Object, dig, fingerprint, list_at, map_at, same, text_at
from ..rules import rule as engine_rules
from ..schemas import registry
from ..schemas.registry import Node
from . import Refusal

_WORDS = {
    "type": "must be of type {}",
    "enum": "must be one of the values that its schema lists",
    "pattern": "does not match the pattern of its schema",
    "minimum": "is below its minimum of {}",
    "maximum": "is above its maximum of {}",
    "minLength": "is shorter than {} characters",
    "maxLength": "is longer than {} characters",
    "minItems": "has fewer than {} items",
    "maxItems": "has more than {} items",
    "minProperties": "has fewer than {} fields",
    "maxProperties": "has more than {} fields",
    "uniqueItems": "holds an item twice",
}
_NETWORK_FORMATS = ("ipv4", "ipv6")


def of(one: Compared, knowledge: Knowledge) -> Iterator[Refusal]:
    desired = one.desired or {}
    kind, version = one.identity.group_kind, objects.version(desired)
    for root in dict.fromkeys(
        (knowledge.schemas.root(kind, version), registry.bundled(kind, version) or registry.UNKNOWN)
    ):
        yield from _by_facts(desired, root, (), registry.is_custom(kind))
    for served in list_at(knowledge.schemas.definition_after_sync(kind, knowledge.context), "spec", "versions"):
        schema = map_at(served, "schema", "openAPIV3Schema", "properties", "spec")
        if schema and text_at(served, "name") == version:
            yield from _by_definition(one, desired, schema)


def _by_facts(value: Json, node: Node, location: Location, has_strict_keys: bool) -> Iterator[Refusal]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _by_facts(inner, node.field(name), (*location, name), has_strict_keys)
    elif isinstance(value, list):
        if has_strict_keys and node.keys and _repeats_a_key(value, node.keys):
            words = f"holds two items of the same {' and '.join(node.keys)}"
            yield Refusal(location, words, engine_rules.OUTSIDE_SCHEMA)
        for index, inner in enumerate(value):
            yield from _by_facts(inner, node.item(), (*location, index), has_strict_keys)
    elif isinstance(value, int | float) and node.type == "string":
        words = "takes a string, and YAML reads it as a number or a boolean (1.30 is 1.3)"
        yield Refusal(location, words, engine_rules.UNQUOTED)


def _repeats_a_key(items: list[Json], names: tuple[str, ...]) -> bool:
    keys = ([dig(item, name) for name in names] for item in items)
    return any(count > 1 for count in Counter(fingerprint(key) for key in keys if ABSENT not in key).values())


def _by_definition(one: Compared, desired: Object, schema: Object) -> Iterator[Refusal]:
    """By the CRD among the inputs, and only at what changes: the server forgives what an object already holds."""
    changed: list[Location] = [change.finding.desired_location for change in one.changes] if one.stored else [("spec",)]
    for location in dict.fromkeys(_checkable(place, desired, schema) for place in changed if place[0] == "spec"):
        if (value := dig(desired, *location)) is ABSENT:
            continue
        inner = functools.reduce(inner_schema, location[1:], schema)
        before = dig(one.live, *location) if all(type(step) is str for step in location) else ABSENT
        for misfit in misfits(value, inner, before):
            refusal = misfit.beneath(location, engine_rules.OUTSIDE_SCHEMA)
            # A required field may be another writer's, and a value that stays is not checked again.
            if any(paths.overlap(refusal.path, place) for place in changed):
                yield refusal


def _checkable(location: Location, desired: Object, schema: Object) -> Location:
    """A changed value itself; but its holder if it is gone or unknown, or the first one around it that is frozen."""
    for depth, step in enumerate(location[1:], 1):
        inner = inner_schema(schema, step)
        if not inner or is_unchangeable(schema) or dig(desired, *location[: depth + 1]) is ABSENT:
            return location[:depth]
        schema = inner
    return location


def is_free_form(schema: Object) -> bool:
    return dig(schema, "x-kubernetes-preserve-unknown-fields") is True or schema.get("additionalProperties") is True


def is_unchangeable(schema: Object) -> bool:
    """The one CEL rule that is evaluated."""
    rules = ("".join(text_at(one, "rule").split()) for one in list_at(schema, "x-kubernetes-validations"))
    return any(rule in ("self==oldSelf", "oldSelf==self") for rule in rules)


def misfits(value: Json, schema: Object, before: Json = ABSENT) -> Iterator[Refusal]:
    """A placeholder fits anything, and so does any value if the schema itself is broken."""
    try:
        errors = list(_validator()(schema, format_checker=_formats()).iter_errors(_without_nulls(value)))
    except Exception:  # jsonschema fails in many ways on a schema that the webhook would never have admitted.
        errors = []
    for error in (error for error in errors if not is_placeholder(error.instance)):
        location = tuple(error.absolute_path)
        if error.validator == "required":
            lacking = (name for name in error.validator_value if name not in error.instance)
            yield from (Refusal((*location, name), "is required") for name in lacking if not _has_default(error, name))
        else:
            words = _WORDS.get(error.validator, f"breaks the `{error.validator}` of its schema")
            yield Refusal(location, words.format(error.validator_value))
    yield from _structural_misfits(value, schema, before, ())


def is_placeholder(value: Json) -> bool:
    return isinstance(value, str) and ("${" in value or objects.WITHHELD in value or objects.ENCRYPTED in value)


def _has_default(error: Any, name: str) -> bool:
    return dig(error.schema, "properties", name, "default") is not ABSENT


def _without_nulls(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _structural_misfits(value: Json, schema: Object, before: Json, location: Location) -> Iterator[Refusal]:
    if before is not ABSENT and is_unchangeable(schema) and not same(value, before):
        yield Refusal(location, "cannot be changed")
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _structural_misfits(item, inner_schema(schema, index), ABSENT, (*location, index))
    elif isinstance(value, dict) and schema.get("type") == "object":
        for name, item in value.items():
            if own := inner_schema(schema, name):
                yield from _structural_misfits(item, own, dig(before, name), (*location, name))
            elif not is_free_form(schema) and name not in map_at(schema, "properties"):
                yield Refusal((*location, name), "is no field of its schema")


@functools.cache
def _formats() -> Any:
    import jsonschema

    return jsonschema.FormatChecker(_NETWORK_FORMATS)


@functools.cache
def _validator() -> Any:
    """OpenAPI 3.0 has draft 4's keywords. A structural schema has no references, so none is ever followed."""
    import jsonschema

    def pattern(validator: object, wanted: str, value: Json, schema: Object) -> Iterator[Exception]:
        if isinstance(value, str) and units.regex_finds(wanted, value) is False:
            yield jsonschema.ValidationError("")

    def ignored(*_: object) -> None:
        return None

    keywords = {"pattern": pattern} | dict.fromkeys(("$ref", "patternProperties"), ignored)
    return jsonschema.validators.extend(jsonschema.Draft4Validator, keywords)  # type: ignore[no-untyped-call]
