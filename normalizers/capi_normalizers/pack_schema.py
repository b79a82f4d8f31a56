"""The shape of a pack, as JSON Schema. Loading checks packs against it, and editors get the same one."""

import difflib
import re
from collections.abc import Iterable

from .comparators import COMPARATORS
from .errors import InputError
from .predicates import PREDICATES
from .reshape import CONVERSIONS
from .rules import EFFECTS
from .values import Json, Object, same

FORMAT = 1
_TEXT = {"type": "string", "minLength": 1}
_SWITCH = {"type": "boolean"}


def _list(items: Object) -> Object:
    return {"type": "array", "items": items, "minItems": 1}


def _map(values: Object) -> Object:
    return {"type": "object", "additionalProperties": values, "minProperties": 1}


def _struct(required: str = "", /, **properties: Object) -> Object:
    shape = {"type": "object", "properties": properties, "additionalProperties": False, "minProperties": 1}
    return shape | {"required": required.split()}


_TEXTS = _list(_TEXT)
_TESTS = {name: _struct(" ".join(p.arguments), **dict.fromkeys(p.arguments, _TEXT)) for name, p in PREDICATES.items()}
_WHEN = _struct(
    versions=_TEXTS,
    live=_map({}),
    desired=_map({}),
    unless_desired=_map({}),
    test={
        "anyOf": [
            {"type": "string", "enum": [name for name, test in PREDICATES.items() if not test.arguments]},
            _struct(**{name: shape for name, shape in _TESTS.items() if shape["required"]}) | {"maxProperties": 1},
        ]
    },
)
_CASE = _struct(
    "real",
    about=_TEXT,
    kind=_TEXT,
    version=_TEXT,
    live_version=_TEXT,
    at=_TEXT,
    both={"type": "object"},
    context=_list({"type": "object"}),
    predicted=_SWITCH,
    managed_by=_TEXT,
    **{name: {} for name in ("live", "noise", "real", "real_live", "applied", "real_applied")},
)
_REWRITE = {"type": "string", "enum": ["always", "opt-in"]}
_OPTIONS: dict[str, Object] = {
    "equivalent": {"comparator": {"enum": list(COMPARATORS)}, "aliases": _map(_TEXT), "rewrite": _REWRITE},
    "keyed": {
        "keys": _list(_TEXTS),
        "order": {"anyOf": [{"type": "string", "enum": ["any", "kept"]}, _struct("within", within=_TEXTS)]},
    },
    "filled": {"value": {}, "blanks": {"type": "array"}, "despite_owner": _SWITCH},
    "added": {"items": _list({"type": "object"}), "unique": _TEXTS, "despite_owner": _SWITCH},
    "omitted": {"value": {}, "rewrite": _REWRITE},
    "significant": {},
    "delegated": {"value": {}},
    "moved": {
        "paths": _list(_struct("old new", old=_TEXT, new=_TEXT)),
        "between": _TEXTS | {"minItems": 2, "maxItems": 2},
        "convert": {"enum": list(CONVERSIONS)},
    },
    "impact": {"effect": {"enum": [effect for effect in EFFECTS if effect != "create"]}, "replicas": _TEXT},
}
RULE_TYPES = tuple(_OPTIONS)


def rule_schema(rule_type: str) -> Object:
    common: Object = {
        "id": {"type": "string", "pattern": "^[a-z0-9][a-z0-9.-]*/[a-z0-9][a-z0-9.-]*$", "examples": ["acme/zone"]},
        "type": {"enum": [rule_type]},
        "kinds": {"anyOf": [_TEXTS, _map({"type": "string"})]},
        "paths": _TEXTS,
        "reason": _TEXT,
        "source": _TEXT,
        "cases": _list(_CASE),
    }
    conditions = {} if rule_type == "moved" else {"when": _WHEN}
    required = "id type kinds paths reason source" + " effect" * (rule_type == "impact")
    return _struct(required, **common | conditions | _OPTIONS[rule_type])


def pack_schema(rule: Object) -> Object:
    return _struct(
        "format",
        format={"enum": [FORMAT]},
        about=_TEXT,
        define={},
        disable=_TEXTS,
        managers=_struct(appliers=_TEXTS, controllers=_TEXTS),
        rules={"type": "array", "items": rule},
    )


def for_editors() -> Object:
    title = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A capi-diff rule pack"}
    return title | pack_schema({"anyOf": [rule_schema(name) for name in RULE_TYPES]})


_TYPES: dict[str, tuple[type, str]] = {
    "object": (dict, "a mapping"),
    "array": (list, "a list"),
    "string": (str, "a string"),
}
_TYPES |= {"boolean": (bool, "true or false")}


def suggestion(word: Json, choices: Iterable[Json]) -> str:
    names = sorted(map(str, choices))
    close = difflib.get_close_matches(str(word), names, 1)
    return f"did you mean {close[0]}?" if close else "use one of " + ", ".join(names[:20])


def check(value: Json, shape: Object, where: str) -> None:
    """Check a value against the part of JSON Schema that this module uses, and say how to mend it."""
    if "anyOf" in shape:
        fitting = (option for option in shape["anyOf"] if isinstance(value, _TYPES[option["type"]][0]))
        shape = next(fitting, shape["anyOf"][0])
    if "type" in shape and not isinstance(value, _TYPES[shape["type"]][0]):
        raise InputError(f"{where} must be {_TYPES[shape['type']][1]}")
    if "enum" in shape and not any(same(value, choice) for choice in shape["enum"]):
        raise InputError(f"{where} cannot be {value!r}; {suggestion(value, shape['enum'])}")
    if "pattern" in shape and not re.fullmatch(shape["pattern"], value):
        raise InputError(f"{where} must look like {shape['examples'][0]}")
    if "type" not in shape or isinstance(value, bool):
        return
    least = shape.get("minItems") or shape.get("minProperties") or shape.get("minLength", 0)
    most = shape.get("maxItems") or shape.get("maxProperties", len(value))
    if not least <= len(value) <= most:
        raise InputError(
            f"{where} " + (f"cannot hold {len(value)} entries" if value else "is empty; fill or remove it")
        )
    if isinstance(value, list):
        for item in value:
            check(item, shape.get("items", {}), f"each item of {where}")
    elif isinstance(value, dict):
        known = shape.get("properties", {})
        for name, item in value.items():
            if name not in known and shape.get("additionalProperties") is False:
                raise InputError(f"{where} has the unknown key {name!r}; {suggestion(name, known)}")
            check(item, known.get(name, shape.get("additionalProperties", {})), f"`{name}`")
        for name in shape.get("required", ()):
            if name not in value:
                raise InputError(f"{where} lacks `{name}`; add it")
