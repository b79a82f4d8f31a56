"""Hypothesis strategies for objects of the bundled kinds, and single edits to them."""

from functools import cache

from hypothesis import strategies as st

from capi_normalizers import ABSENT, Catalog
from capi_normalizers.model import values
from capi_normalizers.model.values import dig, leaves
from capi_normalizers.schemas import registry
from support.objects import make

CATALOG = Catalog()
_KINDS = sorted({kind for typed in CATALOG.typed_rules() for kind in typed.scope.kinds if registry.bundled_facts(kind)})
VERSIONED_KINDS = [
    f"{group}/{version} {kind}".removeprefix("/")
    for group, kind in _KINDS
    for version in sorted(registry.bundled_facts((group, kind))["versions"])[-2:]
]
_WORDS = st.sampled_from(["a", "b", "10m", "1.33.1", "", "y", "1000m", "0644"])
_SCALARS = {"integer": st.sampled_from([0, 1, 7]), "boolean": st.booleans()}
_IDENTITY = [("apiVersion",), ("kind",), *(("metadata", name) for name in ("name", "namespace", "creationTimestamp"))]


@cache  # Hypothesis takes longer to set a strategy up than to draw from it.
def _names_in(node, most):
    return st.lists(st.sampled_from(sorted(node.fields)), min_size=most // 2, max_size=most)


def _value(draw, node, depth=0):
    if node.fields:
        names = draw(_names_in(node, max(0, 5 - depth // 2)))
        return {name: _value(draw, node.fields[name], depth + 1) for name in names}
    if node.items:
        items = [_value(draw, node.items, depth + 2) for _ in range(draw(st.integers(0, 3)))]
        return [item | dict.fromkeys(node.keys, f"key-{n}") if node.keys else item for n, item in enumerate(items)]
    if node.values:
        return {word: _value(draw, node.values, depth + 1) for word in "ab"[: draw(st.integers(0, 2))]}
    return draw(_SCALARS.get(node.type, _WORDS))


@st.composite
def objects_of(draw, kind):
    api_version, name = kind.split()
    group, _, version = api_version.rpartition("/")
    sections = registry.bundled((group, name), version).fields.items()
    return make(kind, {key: _value(draw, node) for key, node in sections if key not in ("metadata", "stringData")})


def edited(obj, location, value):
    return values.apply(obj, [values.Edit(location, value)])


def other(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int | float) else f"{value}x" if isinstance(value, str) else "x"


def settable(obj):
    return [(at, value) for at, value in leaves(obj) if at not in _IDENTITY and at[0] != "status"]


@st.composite
def scrambled(draw, obj):
    """The object after a few changes, removals and swaps."""
    for _ in range(4):
        if places := settable(obj):
            location, value = draw(st.sampled_from(places))
            cut = location[: draw(st.integers(1, len(location)))]
            found = dig(obj, *cut)
            swaps = [(cut, found[::-1])] * 3 if isinstance(found, list) else []
            obj = edited(obj, *draw(st.sampled_from([(location, other(value)), (cut, ABSENT), *swaps])))
    return obj
