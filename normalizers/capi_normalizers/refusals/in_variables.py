"""What Cluster API's webhook refuses in the definition of a class's variable.

This restates cluster-api internal/topology/variables/clusterclass_variable_validation.go.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..clusterapi import cluster_class
from ..model import objects, units
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from ..rules.rule import EffectName
from ..schemas import registry
from ..topology import variables
from ..validation import misfits
from . import Refusal, by_schema

_TYPES = ("object", "array", "string", "number", "integer", "boolean")
_INT_OR_STRING = "x-kubernetes-int-or-string"
_UNTYPED = ("x-kubernetes-preserve-unknown-fields", _INT_OR_STRING)
_RULES = "x-kubernetes-validations"
_ONLY_OUTSIDE_ALTERNATIVES = ("type", "description", "default", "additionalProperties", _RULES, *_UNTYPED)
_REASONS = ("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate")
_LONGEST_MESSAGE = 2048
_MOST = {"items": "maxItems", "additionalProperties": "maxProperties"}


class _Place(NamedTuple):
    """Where a schema stands in its variable."""

    is_top: bool = True
    is_in_a_list: bool = False
    is_repeated_freely: bool = False
    """Whether a list or a map above it has no largest size."""


def refusals(variable: Json) -> Iterator[Refusal]:
    name, schema = text_at(variable, "name"), map_at(variable, "schema", "openAPIV3Schema")
    path = ("spec", "variables", variables.key(name))
    if name == "builtin" or "." in name:
        yield Refusal(path, "has a name that is reserved, or holds a dot")
    yield from _of_metadata(variable, "deprecatedV1Beta1Metadata", path)
    yield from (refusal.beneath((*path, "schema", "openAPIV3Schema")) for refusal in _of_schema(schema, _Place()))


def _of_metadata(holder: Json, field: str, path: Path) -> Iterator[Refusal]:
    for refusal in by_schema.of_labels({"metadata": dig(holder, field)}):
        yield Refusal((*path, field, *refusal.path[1:]), refusal.complaint)


def _of_schema(schema: Object, place: _Place) -> Iterator[Refusal]:
    if wrong_types := list(_undecodable(schema)):
        yield from wrong_types
        return
    yield from _of_structure(schema)
    yield from _of_metadata(schema, "x-metadata", ())
    for rule in list_at(schema, _RULES):
        yield from _of_rule(map_at(rule), schema, place)
    yield from _of_samples(schema)
    for name, one in map_at(schema, "properties").items():
        yield from (refusal.beneath(("properties", name)) for refusal in _of_schema(one, place._replace(is_top=False)))
    for name in (name for name in _MOST if map_at(schema, name)):
        is_free = place.is_repeated_freely or _MOST[name] not in schema
        inner = _Place(False, place.is_in_a_list or name == "items", is_free)
        yield from (refusal.beneath((name,)) for refusal in _of_schema(schema[name], inner))


def _undecodable(schema: Object) -> Iterator[Refusal]:
    """The CRD describes only the top of a schema. Further in, it is the webhook's decoder that fails."""
    top = registry.bundled(objects.CLUSTER_CLASS, objects.TOPOLOGY_VERSION) or registry.UNKNOWN
    keywords = top.field("spec").field("variables").item().field("schema").field("openAPIV3Schema")
    for name, value in schema.items():
        if value is not None and (misfit := misfits.of_type(value, keywords.field(name), (name,))):
            yield Refusal(misfit.location, misfit.complaint)
    inner: list[tuple[Path, Json]] = [((name,), dig(schema, name)) for name in (*_MOST, "properties")]
    inner += ((("properties", name), one) for name, one in map_at(schema, "properties").items())
    yield from (
        Refusal(path, "must be a mapping") for path, one in inner if one is not ABSENT and type(one) is not dict
    )


def _of_structure(schema: Object) -> Iterator[Refusal]:
    if schema.get("type") not in _TYPES and (schema.get("type") or not any(map(schema.get, _UNTYPED))):
        yield Refusal(("type",), f"must be one of {', '.join(_TYPES)}")
    if schema.get("type") == "array" and not map_at(schema, "items"):
        yield Refusal(("items",), "is required")
    if map_at(schema, "properties") and map_at(schema, "additionalProperties"):
        yield Refusal(("additionalProperties",), "cannot stand beside properties")
    if (pattern := text_at(schema, "pattern")) and units.regex_finds(pattern, "") is None:
        yield Refusal(("pattern",), "is no regular expression of Go's")
    for keyword in ("allOf", "anyOf", "oneOf", "not"):
        spells_int_or_string = keyword in ("anyOf", "allOf") and schema.get(_INT_OR_STRING)
        for alternative in () if spells_int_or_string else list_at(schema, keyword) or [dig(schema, keyword)]:
            for name in filter(map_at(alternative).get, _ONLY_OUTSIDE_ALTERNATIVES):
                yield Refusal((keyword,), f"may not state `{name}`, which belongs beside it")


def _of_samples(schema: Object) -> Iterator[Refusal]:
    samples: list[tuple[Path, Json]] = [((name,), dig(schema, name)) for name in ("default", "example")]
    samples += ((("enum", index), value) for index, value in enumerate(list_at(schema, "enum")))
    facts = variables.facts_of(schema) if any(value is not ABSENT for _, value in samples) else registry.UNKNOWN
    for path, value in samples:
        if value is not ABSENT and value is not None:
            whole = cluster_class.with_defaults(value, schema)
            yield from (refusal.beneath(path) for refusal in by_schema.of_variable(whole, facts))


def _of_rule(rule: Object, schema: Object, place: _Place) -> Iterator[Refusal]:
    from ..validation import cel_checks  # Few classes need it.

    text, facts = text_at(rule, "rule"), variables.facts_of(schema)
    complaints = [*cel_checks.complaints(text, facts, "BOOL"), *_of_its_fields(rule, schema)]
    if expression := text_at(rule, "messageExpression"):
        complaints += (
            f"has a messageExpression that {one}" for one in cel_checks.complaints(expression, facts, "STRING")
        )
    if place.is_in_a_list and cel_checks.reads_old_self(text):
        complaints.append("reads oldSelf inside a list")
    if place.is_top and schema.get("type") == "array":
        complaints.append("stands at the top of a list, where Cluster API v1.14.0 cannot compile one")
    yield from (Refusal((_RULES,), f"has a rule that {complaint}") for complaint in complaints)
    if not complaints and cel_checks.may_cost_too_much(text, facts, place.is_repeated_freely):
        words = "has a rule whose estimated cost was not checked; bound each list and string that it reads"
        yield Refusal((_RULES,), words, effect=EffectName.UNKNOWN)


def _of_its_fields(rule: Object, schema: Object) -> Iterator[str]:
    message, field_path = text_at(rule, "message").strip(), text_at(rule, "fieldPath")
    if "\n" in message or len(message) > _LONGEST_MESSAGE:
        yield f"has a message of several lines, or of more than {_LONGEST_MESSAGE} characters"
    elif "\n" in text_at(rule, "rule").strip() and not message:
        yield "has several lines, and no message"
    if rule.get("reason") not in (None, "", *_REASONS):
        yield f"has a reason other than {', '.join(_REASONS)}"
    if field_path and not field_path.startswith("["):
        first = re.match(r"\.([^.\[]+)", field_path)
        if not first or not (first[1] in map_at(schema, "properties") or map_at(schema, "additionalProperties")):
            yield "has a fieldPath that names no property, as `.name` would"
