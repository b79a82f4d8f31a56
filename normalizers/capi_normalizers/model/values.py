"""JSON values: absence, type-aware equality and zeros."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Final, NamedTuple

Json = Any
Object = dict[str, Any]
Location = tuple[str | int, ...]
"""Field names and list indexes, from the top of one object."""
MAX_DEPTH = 200


class _Absent:
    def __repr__(self) -> str:
        return "ABSENT"

    def __reduce__(self) -> str:
        return "ABSENT"


ABSENT: Final[Any] = _Absent()
"""A side that has no value. `None` is JSON's null, which is a value."""


def same(one: Json, other: Json) -> bool:
    """Equality as JSON sees it: `0`, `false` and `"0"` all differ, while `1` and `1.0` do not."""
    return one is other or (bool(one == other) and _booleans_agree(one, other))


def _booleans_agree(one: Json, other: Json) -> bool:
    kind = type(one)
    if kind is dict:
        for key, value in one.items():
            if type(value) is not str and value is not other[key] and not _booleans_agree(value, other[key]):
                return False
        return True
    if kind is list:
        return all(map(_booleans_agree, one, other))
    return (kind is bool) == (type(other) is bool)


def is_zero(value: Json) -> bool:
    """Whether the value is one of Go's zeros: `""`, `0`, `false`, `[]` or `{}`."""
    return value is not ABSENT and value is not None and not value


def fingerprint(value: Json) -> Hashable:
    """A hashable stand-in that is equal exactly when `same` holds."""
    kind = type(value)
    if kind is dict:
        return frozenset((key, fingerprint(item)) for key, item in value.items())
    if kind is list:
        return tuple(map(fingerprint, value))
    return (bool, value) if kind is bool else value


def dig(value: Json, *location: str | int) -> Json:
    """The value at a location, or ABSENT. A null counts as absent, and so does a step into the wrong type."""
    for step in location:
        if type(step) is str and type(value) is dict:
            value = value.get(step)
        elif type(step) is int and type(value) is list and 0 <= step < len(value):
            value = value[step]
        else:
            return ABSENT
    return ABSENT if value is None else value


def text_at(value: Json, *location: str) -> str:
    """The string under some fields, or the empty string."""
    for step in location:
        value = value.get(step) if type(value) is dict else None
    return value if type(value) is str else ""


def map_at(value: Json, *location: str) -> Object:
    """The mapping under some fields, or an empty one."""
    for step in location:
        value = value.get(step) if type(value) is dict else None
    return value if type(value) is dict else {}


def list_at(value: Json, *location: str | int) -> list[Json]:
    """The list at a location, or an empty one."""
    found = dig(value, *location)
    return found if isinstance(found, list) else []


def leaves(value: Json, location: Location = ()) -> Iterator[tuple[Location, Json]]:
    """Every scalar and every empty container, with its location."""
    if not value or not isinstance(value, dict | list):
        yield location, value
        return
    entries: Iterable[tuple[str | int, Json]] = value.items() if isinstance(value, dict) else enumerate(value)
    for step, item in entries:
        yield from leaves(item, (*location, step))


def clone(value: Json) -> Json:
    """A deep copy in which nothing is shared, not even what a YAML alias shared."""
    if type(value) is dict:
        return {key: clone(item) for key, item in value.items()}
    return [clone(item) for item in value] if type(value) is list else value


def merged(under: Json, over: Json) -> Json:
    """Mappings are merged, and any other value of `over` wins."""
    if not isinstance(under, dict) or not isinstance(over, dict):
        return over
    return under | {name: merged(under.get(name), value) for name, value in over.items()}


def too_deep(value: Json) -> bool:
    """Whether containers nest more than MAX_DEPTH levels."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if type(node) is dict else node)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


class Edit(NamedTuple):
    """Put `value` at a location, drop the field if `value` is ABSENT, or give a list's items the `order`."""

    location: Location
    value: Json = ABSENT
    order: tuple[int, ...] = ()


def apply(document: Object, edits: Iterable[Edit]) -> Object:
    """A copy of the document with the edits made, in their order."""
    result: Object = clone(document)
    for edit in edits:
        holder, step = dig(result, *edit.location[:-1]), edit.location[-1]
        if edit.order:
            holder[step] = [holder[step][index] for index in edit.order]
        elif edit.value is ABSENT:
            del holder[step]
        else:
            holder[step] = edit.value
    return result
