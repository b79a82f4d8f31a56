"""The functions that a template may call, with the checks that Go's types make of their arguments."""

import functools
import inspect
import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import gotpl
from gotpl.funcs import sprig

from ..model.errors import Stall, Unknowable
from ..model.values import ABSENT
from . import builtins, regexps

_NOT_EVALUATED = re.compile(
    r"gen[A-Z].*|ago|bcrypt|buildCustomCert|derivePassword|..cryptAES|htpasswd|randInt|shuffle|(toD|mustToD)ate"
)
_GIVING_INT64 = ("add", "add1", "sub", "div", "mod", "mul", "max", "min", "biggest", "int64", "toDecimal")
_CHECKED_TYPES: dict[str, type] = {one.__name__: one for one in (str, int, float, bool, dict)}
_GO_ERRORS = (TypeError, ValueError, ArithmeticError, LookupError)
"""What a function raises where Go's gives an error or panics."""


class _Int64(int):
    """Go does not take it for an `int`."""


class Function:
    def __init__(self, name: str, implementation: Callable[..., object]) -> None:
        self.name, self._implementation = name, implementation

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._implementation)

    def fitted(self, arguments: Sequence[Any], constants: Collection[int]) -> list[Any]:
        """`constants` are the places of numbers that the template spells out, which take the parameter's type."""
        if _NOT_EVALUATED.fullmatch(self.name):
            raise Unknowable(f"its template calls `{self.name}`, which is not evaluated here")
        try:
            self._signature.bind(*arguments)
        except TypeError:
            raise Stall(f"its template calls `{self.name}` with the wrong number of arguments") from None
        types = [one.annotation for one in self._signature.parameters.values()]
        return [
            self._fitted(value, types[min(place, len(types) - 1)], place in constants)
            for place, value in enumerate(arguments)
        ]

    def _fitted(self, value: Any, annotation: Any, is_constant: bool) -> Any:
        """See validateType in Go's src/text/template/exec.go."""
        # An annotation is a type, or its text.
        wanted = _CHECKED_TYPES.get(getattr(annotation, "__name__", str(annotation)).partition("[")[0])
        if wanted is None:
            return None if value is ABSENT else value
        if wanted is dict and value is ABSENT and self.name != "set":
            return {}
        if is_constant and wanted in (int, float) and wanted(value) == value:
            return wanted(value)
        if type(value) is not wanted:
            what = "a value that is not set" if value is ABSENT else "a value of the wrong type"
            raise Stall(f"its template gives `{self.name}` {what}")
        return value

    def call(self, arguments: Sequence[Any]) -> object:
        try:
            result: Any = self._implementation(*arguments)
            if isinstance(result, gotpl.FunctionResult):
                result = _unwrapped(result)
        except UnicodeError:
            raise Unknowable(f"its template gives `{self.name}` text that is no UTF-8") from None
        except _GO_ERRORS:
            raise Stall(f"its template fails in `{self.name}`") from None
        except (Stall, Unknowable, RecursionError):
            raise
        except Exception:  # gotpl is young, and its own failure says nothing about Go's.
            raise Unknowable(f"its template calls `{self.name}`, which cannot be evaluated") from None
        return _Int64(result) if self.name in _GIVING_INT64 else result


def _unwrapped(result: gotpl.FunctionResult) -> object:
    if result.error:
        raise ValueError
    return result.value


def _fail(message: str) -> None:
    raise Stall("its template calls `fail`")


def _round(value: object, places: int, *threshold: float) -> float:
    """gotpl's is exact, where sprig's (numeric.go) rounds the product first."""
    power = 10.0**places
    digits = power * _SPRIG["float64"](value)
    rounds_up = math.modf(digits)[0] >= (threshold[0] if threshold else 0.5)
    return float(math.ceil(digits) if rounds_up else math.floor(digits)) / power


_SPRIG: dict[str, Callable[..., Any]] = dict(sprig.hermetic_text_func_map())


@functools.cache
def offered(more: tuple[tuple[str, Callable[..., object]], ...]) -> dict[str, Function]:
    own: dict[str, Callable[..., object]] = {
        "fail": _fail,
        "round": _round,
        "toString": lambda one: builtins.sprint(one),
    }
    found = builtins.FUNCTIONS | _SPRIG | regexps.FUNCTIONS | own | dict(more)
    return {name: Function(name, implementation) for name, implementation in found.items()}
