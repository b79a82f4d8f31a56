"""What the API server stores of a custom resource: its defaults, and what a trip through Go types adds and drops."""

from ..model.values import ABSENT, Json, Object, clone, is_zero, list_at
from .registry import UNKNOWN, Defaulting, Node, Served

_ZEROS: dict[str, Json] = {"string": "", "integer": 0, "number": 0, "boolean": False}


def as_applied(obj: Object, old: Object | None, root: Node) -> Object:
    """What an apply makes of a manifest. A null is a removal, and a keyed list goes with its last item."""
    return _without_emptied_lists(_without_nulls(obj, root), old, root)  # type: ignore[no-any-return]


def as_validated(obj: Object, served: Served) -> Object:
    """The object with its CRD's defaults, as its mutating webhook hands it on, but for that webhook's own defaults."""
    result: Object = with_defaults(obj, served.root)
    if served.defaulting is Defaulting.DROPS:
        result = _without_zeros(result, served.root, UNKNOWN)
    return _with_what_go_writes(result, served.root) if served.defaulting else result


def as_stored(obj: Object, served: Served) -> Object:
    """The object as it is read back at the API version at which it was written."""
    result = with_defaults(_without_nulls(obj, served.root), served.root)
    if served.storage or served.defaulting is Defaulting.DROPS:
        result = _without_zeros(result, served.root, served.storage or UNKNOWN)
    if served.storage or served.defaulting:
        result = _with_what_go_writes(result, served.root)
    return with_defaults(result, served.root)  # type: ignore[no-any-return]


def as_converted(obj: Object, root: Node) -> Object:
    """What is left of an object that was brought from another API version into the shape of `root`."""
    known = {name: _without_unknown(value, root.field(name)) for name, value in obj.items()}
    return with_defaults(_without_zeros(known, root, UNKNOWN), root)  # type: ignore[no-any-return]


def with_defaults(value: Json, node: Node) -> Json:
    """As in apiextensions-apiserver pkg/apiserver/schema/defaulting/algorithm.go."""
    if type(value) is list:
        return [with_defaults(item, node.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    filled = dict(value)
    for name, inner in node.fields.items():
        is_unset = name not in value or (value[name] is None and not inner.limits.get("nullable"))
        if inner.default is not ABSENT and is_unset:
            filled[name] = clone(inner.default)
    return {name: with_defaults(item, node.field(name)) for name, item in filled.items()}


def _without_nulls(value: Json, node: Node) -> Json:
    if type(value) is list:
        return [_without_nulls(item, node.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    return {name: _without_nulls(item, node.field(name)) for name, item in value.items() if item is not None}


def _without_emptied_lists(value: Json, old: Json, node: Node) -> Json:
    """As in structured-merge-diff typed/remove.go. A mapping that held nothing else goes too."""
    if type(value) is list and node.keys:
        earlier = {node.key_of(item): item for item in list_at(old)}
        return [_without_emptied_lists(item, earlier.get(node.key_of(item)), node.item()) for item in value]
    if type(value) is not dict or type(old) is not dict:
        return value
    kept = {}
    for name, item in value.items():
        left = _without_emptied_lists(item, old.get(name), node.field(name))
        is_emptied = (left == [] and node.field(name).merges) or (left == {} and item != {})
        if not (is_emptied and old.get(name)):
            kept[name] = left
    return kept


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
        if item is not None and not (is_left_out and is_zero(item)):
            kept[name] = item
    return kept


def _with_what_go_writes(value: Json, node: Node) -> Json:
    if type(value) is list:
        return [_with_what_go_writes(item, node.item()) for item in value]
    if type(value) is not dict or not (node.fields or node.values):
        return value
    filled = dict(value)
    for name in sorted(node.always_written - value.keys()):
        inner = node.field(name)
        if inner.fields:
            filled[name] = {}
        elif inner.type in _ZEROS and "format" not in inner.limits:
            filled[name] = _ZEROS[inner.type]
    return {name: _with_what_go_writes(item, node.field(name)) for name, item in filled.items()}
