"""The functions that every Go template has (src/text/template/funcs.go). Each raises where Go's gives an error."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import gotpl
from gotpl.runtime.gofmt import sprintf

from ..model.errors import Unknowable
from ..model.values import ABSENT

_BASIC_KINDS = (bool, int, float, str)
_FIRST_WITH_AN_EXPONENT = 1e6


def is_true(value: object) -> bool:
    return value is not ABSENT and bool(value)


def _kind(value: object) -> type | None:
    return next((kind for kind in _BASIC_KINDS if isinstance(value, kind)), None)


def _equals(one: object, other: object) -> bool:
    if one is None or other is None:
        return one is other
    if _kind(one) is None or _kind(one) is not _kind(other):
        raise TypeError
    return one == other


def _is_less(one: Any, other: Any) -> bool:
    if _kind(one) in (None, bool) or _kind(one) is not _kind(other):
        raise TypeError
    return bool(one < other)


def _index(value: Any, *steps: Any) -> object:
    if value is None:
        raise TypeError
    for step in steps:
        if isinstance(value, Mapping) and isinstance(step, str):
            value = value.get(step)
        elif _kind(step) is int and step >= 0 and not isinstance(value, Mapping):
            value = (value.encode() if isinstance(value, str) else value)[step]
        else:
            raise TypeError
    return value


class _Formatted(NamedTuple):
    """A null, a list or a map. Go applies a verb to each thing that it holds (src/fmt/print.go)."""

    value: object

    def __go_format__(self, spec: gotpl.GoFormatSpec) -> str:
        width = "" if spec.width is None else str(spec.width)
        if self.value is None:
            return sprintf(f"%{spec.flags}{width}s", "<nil>") if spec.verb in "vT" else f"%!{spec.verb}(<nil>)"
        if spec.verb in "Tp" or (spec.verb == "v" and "#" in spec.flags):
            raise Unknowable("its template prints a Go type")
        precision = "" if spec.precision is None else f".{spec.precision}"
        return _each(f"%{spec.flags}{width}{precision}{spec.verb}", self.value)


def _each(verb: str, value: object) -> str:
    if verb == "%v" and type(value) is float and value.is_integer() and 0 < value < _FIRST_WITH_AN_EXPONENT:
        return str(int(value))  # Most variables that are numbers, without the cost of reading a format.
    if value is None:
        return "<nil>"
    if isinstance(value, Mapping):
        return "map[" + " ".join(f"{_each(verb, key)}:{_each(verb, value[key])}" for key in sorted(value)) + "]"
    if isinstance(value, list | tuple):
        return "[" + " ".join(_each(verb, item) for item in value) + "]"
    return sprintf(verb, value)


def _printf(form: str, *values: object) -> str:
    wrapped = (_Formatted(one) if one is None or isinstance(one, Mapping | list | tuple) else one for one in values)
    text = sprintf(form, *wrapped)
    if "%!(EXTRA" in text and not all(map(_kind, values)):
        raise Unknowable("its template prints a Go type")
    return text


def sprint(*values: object) -> str:
    """A space stands between two operands of which neither is a string."""
    parts = []
    for place, value in enumerate(values):
        if place and not isinstance(value, str) and not isinstance(values[place - 1], str):
            parts.append(" ")
        parts.append(value if isinstance(value, str) else _each("%v", value))
    return "".join(parts)


def _escaped(name: str, *values: object) -> str:
    """gotpl offers these only inside a template."""
    return gotpl.render("{{" + name + " .}}", sprint(*("<no value>" if one is None else one for one in values)))


FUNCTIONS: dict[str, Callable[..., object]] = {
    "eq": lambda first, second, *others: any(_equals(first, other) for other in (second, *others)),
    "ne": lambda one, other: not _equals(one, other),
    "lt": _is_less,
    "le": lambda one, other: _is_less(one, other) or _equals(one, other),
    "gt": lambda one, other: not _is_less(one, other) and not _equals(one, other),
    "ge": lambda one, other: not _is_less(one, other),
    "not": lambda value: not is_true(value),
    "len": lambda value: len(value.encode() if isinstance(value, str) else value),
    "index": _index,
    "call": lambda function, *arguments: function(*arguments),
    "print": sprint,
    "printf": _printf,
    "println": lambda *values: " ".join(map(sprint, values)) + "\n",
    **{name: functools.partial(_escaped, name) for name in ("html", "js", "urlquery")},
}
