"""What the API server stores of a custom resource: its defaults, and what a trip through Go types adds and drops."""

from collections.abc import Iterable, Iterator

from ..model.values import Json, Location, Object, clone, dig, is_zero
from .registry import UNKNOWN, Defaulting, Node, Served

_ZEROS: dict[str, Json] = {"string": "", "integer": 0, "number": 0, "boolean": False}


def emptied(new: Object, old: Object | None, served: Served) -> Iterator[Location]:
    """Each keyed list or mapping that is stated, and loses all that it held.

    A server-side apply drops such a list, and leaves a null for such a mapping (structured-merge-diff typed/remove.go).
    A conversion states each struct that is no pointer, so there it makes no difference to leave one out.
    """
    is_converted = served.storage is not None

    def beneath(value: Json, before: Json, node: Node, location: Location) -> Iterator[Location]:
        if type(value) is not type(before) or node.atomic or node.opaque or not before or value == before:
            return
        if value in ([], {}) and not (is_converted and node.always_written):
            if node.type and not node.defaulted and not node.limits.get("nullable"):
                yield location
        elif type(value) is list and node.keys:
            earlier = {node.key_of(item): item for item in before}
            for index, item in enumerate(value):
                yield from beneath(item, earlier.get(node.key_of(item)), node.item(), (*location, index))
        elif type(value) is dict:
            stated = {name: {} for name in sorted(node.always_written)} | value if is_converted else value
            for name, item in stated.items():
                yield from beneath(item, before.get(name), node.field(name), (*location, name))

    return beneath(dig(new, "spec"), dig(old, "spec"), served.root.field("spec"), ("spec",))


def without(obj: Object, locations: Iterable[Location]) -> Object:
    """A mapping that held nothing else goes too."""
    result: Object = clone(obj)
    for location in locations:
        while len(location) > 1 and isinstance(holder := dig(result, *location[:-1]), dict):
            holder.pop(location[-1], None)
            location = () if holder else location[:-1]
    return result


def as_validated(obj: Object, served: Served) -> Object:
    """The object with its CRD's defaults, as its mutating webhook hands it on, but for that webhook's own defaults."""
    result: Object = with_defaults(obj, served.root)
    if served.defaulting is Defaulting.DROPS:
        result = _without_zeros(result, served.root, UNKNOWN)
    # A webhook that may change nothing cannot be counted on for a required scalar, and would refuse its zero.
    zeros = {} if served.defaulting is Defaulting.SPARES else _ZEROS
    return _with_what_go_writes(result, served.root, zeros) if served.defaulting else result


def as_stored(obj: Object, served: Served) -> Object:
    """The object as it is read back at the API version at which it was written."""
    result = with_defaults(without_nulls(obj, served.root), served.root)
    if served.storage or served.defaulting is Defaulting.DROPS:
        result = _without_zeros(result, served.root, served.storage or UNKNOWN)
    if served.passes_through_go:
        result = with_defaults(_with_what_go_writes(result, served.root), served.root)
    return result  # type: ignore[no-any-return]


def as_converted(obj: Object, root: Node) -> Object:
    """What is left of an object that was brought from another API version into the shape of `root`."""
    known = {name: _without_unknown(value, root.field(name)) for name, value in obj.items()}
    return with_defaults(_without_zeros(known, root, UNKNOWN), root)  # type: ignore[no-any-return]


def with_defaults(value: Json, node: Node) -> Json:
    """As in apiextensions-apiserver pkg/apiserver/schema/defaulting/algorithm.go."""
    if not node.holds_defaults:
        return value
    if type(value) is list:
        return [with_defaults(item, node.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    filled = dict(value)
    for name, inner in node.defaulted.items():
        if name not in value or (value[name] is None and not inner.limits.get("nullable")):
            filled[name] = clone(inner.default)
    for name, item in filled.items():
        if type(item) is dict or type(item) is list:
            filled[name] = with_defaults(item, node.field(name))
    return filled


def without_nulls(value: Json, node: Node) -> Json:
    if type(value) is list:
        return [without_nulls(item, node.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    return {
        name: item if type(item) is str else without_nulls(item, node.field(name))
        for name, item in value.items()
        if item is not None
    }


def _without_unknown(value: Json, node: Node) -> Json:
    if type(value) is list:
        return [_without_unknown(item, node.item()) for item in value]
    if type(value) is not dict or not node.fields or node.opaque:
        return value
    return {name: _without_unknown(item, node.fields[name]) for name, item in value.items() if name in node.fields}


def _without_zeros(value: Json, node: Node, stored: Node) -> Json:
    """`stored` is the same place in the version that the value passes through, as far as their names agree."""
    if type(value) is list:
        return [_without_zeros(item, node.item(), stored.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    kept = {}
    for name, item in value.items():
        item = _without_zeros(item, node.field(name), stored.field(name))
        is_left_out = name in node.dropped or name in node.omitzero or name in stored.omitzero
        is_needed = type(item) is dict and name in node.limits.get("required", ())
        if item is not None and (is_needed or not (is_left_out and is_zero(item))):
            kept[name] = item
    return kept


def _with_what_go_writes(value: Json, node: Node, zeros: Object = _ZEROS) -> Json:
    if not node.holds_always_written:
        return value
    if type(value) is list:
        return [_with_what_go_writes(item, node.item(), zeros) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    filled = dict(value)
    for name in sorted(node.always_written - value.keys()):
        inner = node.field(name)
        if inner.fields:
            filled[name] = {}
        elif inner.type in zeros and "format" not in inner.limits:
            filled[name] = zeros[inner.type]
    return {name: _with_what_go_writes(item, node.field(name), zeros) for name, item in filled.items()}
