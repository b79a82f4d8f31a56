"""The shape of a pack, as JSON Schema. Loading checks packs against it, and editors get the same one."""

from ..clusterapi.contracts import Contract
from ..clusterapi.conversion import CONVERSIONS
from ..engine.predicates import PREDICATES
from ..model.values import Object
from ..rules.comparators import COMPARATORS
from ..rules.rule import EffectName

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


def _like(example: str, pattern: str) -> Object:
    return {"type": "string", "pattern": f"^(?:{pattern})$", "examples": [example]}


_TEXTS = _list(_TEXT)
_CONTRACT = f"(?:{'|'.join(Contract)})"
_BOUND = r"(?:[<>]=?|==)v?(?:0|[1-9][0-9]{0,8})(?:\.(?:0|[1-9][0-9]{0,8})){2}"
_RELEASES = _like('">=1.11.0 <1.11.4"', rf"{_BOUND}(?: (?:\|\| )?{_BOUND})*")
_ARGUMENTS = {
    "after": _RELEASES,
    "before": _RELEASES,
    "kind": _like("apps/Deployment", "[a-z0-9.-]+/[A-Z][A-Za-z0-9]*"),
    "most": _like('"3"', "-?[0-9]{1,18}"),
    "least": _like('"3"', "-?[0-9]{1,18}"),
    "name": _like(",".join(Contract), f"{_CONTRACT}(?:,{_CONTRACT})*"),
}
"""The arguments of tests that are more than any text."""
_TESTS = {
    name: _struct(" ".join(test.arguments), **{one: _ARGUMENTS.get(one, _TEXT) for one in test.arguments})
    for name, test in PREDICATES.items()
}
_WHEN = _struct(
    versions=_TEXTS,
    releases=_map(_RELEASES),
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
    "filled": {"value": {}, "defaults": _map({}), "blanks": {"type": "array"}, "despite_owner": _SWITCH},
    "added": {"items": _list({"type": "object"}), "unique": _TEXTS, "despite_owner": _SWITCH},
    "omitted": {"value": {}, "rewrite": _REWRITE},
    "significant": {},
    "delegated": {"value": {}},
    "moved": {
        "paths": _list(_struct("old new", old=_TEXT, new=_TEXT)),
        "between": _TEXTS | {"minItems": 2, "maxItems": 2},
        "convert": {"enum": list(CONVERSIONS)},
    },
    "impact": {
        "effect": {"enum": [effect.value for effect in EffectName if effect is not EffectName.CREATE]},
        "replicas": _TEXT,
        "may_roll": {"type": "boolean"},
    },
}
RULE_TYPES = list(_OPTIONS)
_EXTERNAL_PATCH = _struct(
    "extension variables reaches reason",
    extension=_TEXT,
    variables=_TEXTS,
    reaches=_struct(control_plane=_SWITCH, infrastructure=_SWITCH, worker_classes=_TEXTS) | {"minProperties": 0},
    effect={"enum": [EffectName.ROLLOUT.value, EffectName.DEFERRED.value, EffectName.IN_PLACE.value]},
    reason=_TEXT,
)


def rule_schema(rule_type: str) -> Object:
    common: Object = {
        "id": _like("acme/zone", "[a-z0-9][a-z0-9.-]*/[a-z0-9][a-z0-9.-]*"),
        "type": {"enum": [rule_type]},
        "kinds": {"anyOf": [_TEXTS, _map({"type": "string"})]},
        "paths": _TEXTS,
        "reason": _TEXT,
        "source": _TEXT,
        "cases": _list(_CASE),
    }
    conditions = {} if rule_type == "moved" else {"when": _WHEN}
    also_required = {"impact": "paths effect", "filled": ""}.get(rule_type, "paths")
    required = f"id type kinds {also_required} reason source"
    return _struct(required, **common | conditions | _OPTIONS[rule_type])


def pack_schema(rule: Object) -> Object:
    return _struct(
        "format",
        format={"enum": [FORMAT]},
        about=_TEXT,
        define={},
        disable=_TEXTS,
        managers=_struct(appliers=_TEXTS, controllers=_TEXTS, people=_TEXTS, likely_controllers=_TEXTS),
        hosted_control_planes=_list(_ARGUMENTS["kind"]),
        external_patches=_list(_EXTERNAL_PATCH),
        rules={"type": "array", "items": rule},
    )


def for_editors() -> Object:
    title = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A capi-diff rule pack"}
    return title | pack_schema({"anyOf": [rule_schema(name) for name in RULE_TYPES]})
