"""Which fields of a host are understood. The lists are in fields.yaml."""

import functools
from collections.abc import Iterator
from enum import StrEnum
from importlib import resources
from typing import NamedTuple

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Json, Object, list_at, map_at, text_at

Path = tuple[str, ...]


class Verdict(StrEnum):
    MODELLED = "modelled"
    HARMLESS = "harmless"
    NOT_UNDERSTOOD = "not-understood"
    UNLISTED = "unlisted"
    DEPENDS = "depends"
    """The fields beneath it have a verdict each."""


class Field(NamedTuple):
    """A place in a type. The empty path is the type's top."""

    type: str
    path: Path = ()

    def child(self, key: str) -> "Field":
        path = (*self.path, key)
        part = _types()[self.type].parts.get(path)
        return Field(part) if part else Field(self.type, path)

    @property
    def verdict(self) -> Verdict:
        return _types()[self.type].verdicts.get(self.path, Verdict.UNLISTED)

    @property
    def reason(self) -> str:
        return _types()[self.type].reasons.get(self.path, "it is misspelt, or newer than this release of capi-diff")


class _Type(NamedTuple):
    api_group: str
    verdicts: dict[Path, Verdict]
    reasons: dict[Path, str]
    parts: dict[Path, str]


def _spelled_out(pattern: str) -> list[Path]:
    return [tuple(one.split(".")) for one in paths.alternatives(pattern)]


def _by_path(stated: Object) -> dict[Path, str]:
    return {path: text for pattern, text in stated.items() for path in _spelled_out(pattern)}


def _parsed(stated: Object) -> _Type:
    reasons, parts = _by_path(map_at(stated, Verdict.NOT_UNDERSTOOD.value)), _by_path(map_at(stated, "parts"))
    verdicts = dict.fromkeys(reasons, Verdict.NOT_UNDERSTOOD)
    for verdict in (Verdict.MODELLED, Verdict.HARMLESS):
        verdicts |= {path: verdict for pattern in list_at(stated, verdict.value) for path in _spelled_out(pattern)}
    above = {path[:depth]: Verdict.DEPENDS for path in (*verdicts, *parts) for depth in range(len(path))}
    return _Type(text_at(stated, "apiGroup"), above | verdicts, reasons, parts)


@functools.cache
def _types() -> dict[str, _Type]:
    (document,) = reader.read(resources.files(__package__).joinpath("fields.yaml").read_text(), "fields.yaml")
    return {name: _parsed(stated) for name, stated in document.value.items()}


def has_lists(kind: objects.GroupKind) -> bool:
    group, name = kind
    return bool(group) and name in _types() and _types()[name].api_group == group


def obstacle(obj: Object) -> str:
    """Why an object is not understood, if it is not."""
    kind = objects.group_kind(obj)
    return obstacle_in(obj.get("spec"), kind[1], ("spec",)) if has_lists(kind) else ""


def obstacle_in(value: Json, type_name: str, start: Path = ()) -> str:
    return next(_obstacles(value, Field(type_name), start), "")


def _obstacles(value: Json, field: Field, path: Path) -> Iterator[str]:
    if field.verdict is Verdict.DEPENDS:
        for item in value if isinstance(value, list) else [value]:
            for key, inner in map_at(item).items():
                yield from _obstacles(inner, field.child(key), (*path, key))
    # What is unlisted may default to anything, so even `false` can mean something there.
    is_unlisted = field.verdict is Verdict.UNLISTED and value is not None
    if is_unlisted or (field.verdict is Verdict.NOT_UNDERSTOOD and value):
        yield f"the field {'.'.join(path)} is not understood: {field.reason}"


def without_harmless(obj: Object) -> Object:
    kind = objects.group_kind(obj)
    return obj | {"spec": _without_harmless(obj.get("spec"), Field(kind[1]))} if has_lists(kind) else obj


def _without_harmless(value: Json, field: Field) -> Json:
    """A section that held only harmless fields goes with them."""
    if field.verdict is not Verdict.DEPENDS or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_without_harmless(item, field) for item in value]
    kept = {}
    for key, inner in value.items():
        child = field.child(key)
        rest = _without_harmless(inner, child)
        if child.verdict is not Verdict.HARMLESS and (rest or not inner):
            kept[key] = rest
    return kept
