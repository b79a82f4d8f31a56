"""Checking a pack or a project file against its JSON Schema, with an error that says how to mend it."""

from typing import NamedTuple

from jsonschema import Draft202012Validator, ValidationError

from ..model.errors import PackError, suggestion
from ..model.values import Json, Location, Object

_TYPE_NAMES = {"object": "a mapping", "array": "a list", "string": "a string", "boolean": "true or false"}
_TYPE_NAMES |= {"integer": "a whole number"}


class Fault(NamedTuple):
    location: Location
    words: str


def check(value: Json, shape: Object, name: str) -> None:
    """Raise PackError at the first fault of a value, which the message calls `name`."""
    if fault := first_fault(value, shape, name):
        raise PackError(fault.words)


def first_fault(value: Json, shape: Object, name: str) -> Fault | None:
    errors = list(Draft202012Validator(shape).iter_errors(value))
    if not errors:
        return None
    error = _most_telling(errors)
    unknown = [_unknown_key(error)] if error.validator == "additionalProperties" else []
    return Fault((*error.absolute_path, *unknown), f"{_place(error, name)} {_advice(error)}")


def _unknown_key(error: ValidationError) -> str:
    value: Json = error.instance
    shape: Json = error.schema
    return str(next(key for key in value if key not in shape["properties"]))


def _most_telling(errors: list[ValidationError]) -> ValidationError:
    """A misspelt key also leaves a required one missing, and of a choice of shapes only the one of this type counts."""
    error = min(errors, key=lambda error: error.validator == "required")
    if not error.context:
        return error
    other_types = {inner.schema_path[0] for inner in error.context if inner.validator == "type" and not inner.path}
    return _most_telling([inner for inner in error.context if inner.schema_path[0] not in other_types] or error.context)


def _place(error: ValidationError, name: str) -> str:
    for step in error.absolute_path:
        name = f"each item of {name}" if isinstance(step, int) else f"`{step}`"
    return name


def _advice(error: ValidationError) -> str:
    value: Json = error.instance
    shape: Json = error.schema
    match error.validator:
        case "type":
            return f"must be {_TYPE_NAMES[shape['type']]}"
        case "enum":
            return f"cannot be {value!r}; {suggestion(value, shape['enum'])}"
        case "pattern":
            return f"must look like {shape['examples'][0]}"
        case "additionalProperties":
            unknown = _unknown_key(error)
            return f"has the unknown key {unknown!r}; {suggestion(unknown, shape['properties'])}"
        case "required":
            return f"lacks `{next(key for key in shape['required'] if key not in value)}`; add it"
        case "minimum":
            return f"cannot be below {shape['minimum']}"
        case _:  # The schema's only other keywords are lower and upper limits on a length.
            return f"cannot hold {len(value)} entries" if value else "is empty; fill or remove it"
