"""Whether a value fits an OpenAPI schema, as the API server and Cluster API's webhook judge it."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..clusterapi.cluster_class import inner_schema
from ..model import objects
from ..model.values import ABSENT, Json, Location, Object, dig, list_at, map_at, same, text_at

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


class Misfit(NamedTuple):
    location: Location
    complaint: str
    """It follows the field's name in a sentence, and never quotes the value."""


def is_free_form(schema: Object) -> bool:
    return dig(schema, "x-kubernetes-preserve-unknown-fields") is True or schema.get("additionalProperties") is True


def is_unchangeable(schema: Object) -> bool:
    """The one CEL rule that is evaluated."""
    rules = ("".join(text_at(one, "rule").split()) for one in list_at(schema, "x-kubernetes-validations"))
    return any(rule in ("self==oldSelf", "oldSelf==self") for rule in rules)


def misfits(value: Json, schema: Object, before: Json = ABSENT) -> Iterator[Misfit]:
    """A placeholder fits anything, and so does any value if the schema itself is broken."""
    try:
        errors = list(_validator()(schema, format_checker=_formats()).iter_errors(_without_nulls(value)))
    except Exception:  # jsonschema fails in many ways on a schema that the webhook would never have admitted.
        errors = []
    for error in (error for error in errors if not is_placeholder(error.instance)):
        location = tuple(error.absolute_path)
        if error.validator == "required":
            lacking = (name for name in error.validator_value if name not in error.instance)
            yield from (Misfit((*location, name), "is required") for name in lacking if not _has_default(error, name))
        else:
            words = _WORDS.get(error.validator, f"breaks the `{error.validator}` of its schema")
            yield Misfit(location, words.format(error.validator_value))
    yield from _structural_misfits(value, schema, before, ())


def is_placeholder(value: Json) -> bool:
    return isinstance(value, str) and ("${" in value or objects.WITHHELD in value or objects.ENCRYPTED in value)


def _has_default(error: Any, name: str) -> bool:
    return dig(error.schema, "properties", name, "default") is not ABSENT


def _without_nulls(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _structural_misfits(value: Json, schema: Object, before: Json, location: Location) -> Iterator[Misfit]:
    if before is not ABSENT and is_unchangeable(schema) and not same(value, before):
        yield Misfit(location, "cannot be changed")
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _structural_misfits(item, inner_schema(schema, index), ABSENT, (*location, index))
    elif isinstance(value, dict) and schema.get("type") == "object":
        for name, item in value.items():
            if own := inner_schema(schema, name):
                yield from _structural_misfits(item, own, dig(before, name), (*location, name))
            elif not is_free_form(schema) and name not in map_at(schema, "properties"):
                yield Misfit((*location, name), "is no field of its schema")


@functools.cache
def _formats() -> Any:
    import jsonschema

    return jsonschema.FormatChecker(_NETWORK_FORMATS)


@functools.cache
def _validator() -> Any:
    """OpenAPI 3.0 has draft 4's keywords. A structural schema has no references, so none is ever followed."""
    import jsonschema

    def pattern(validator: object, wanted: str, value: Json, schema: Object) -> Iterator[Exception]:
        from . import go_templates

        if isinstance(value, str) and go_templates.matches(wanted, value) is False:
            yield jsonschema.ValidationError("")

    def ignored(*_: object) -> None:
        return None

    keywords = {"pattern": pattern} | dict.fromkeys(("$ref", "patternProperties"), ignored)
    return jsonschema.validators.extend(jsonschema.Draft4Validator, keywords)  # type: ignore[no-untyped-call]
