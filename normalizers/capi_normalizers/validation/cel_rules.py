"""A schema's CEL rules, as in apiextensions-apiserver pkg/apiserver/schema/cel. Import it on demand.

A rule may be a pull request's text. The evaluator ends it after 10,000 iterations, and `matches` runs on RE2.
"""

import functools
import math
import re
from typing import Any

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_optional, ext_strings

from ..model.values import ABSENT, Json, Object, dig, fingerprint, text_at
from ..schemas.registry import Node
from . import cel_library

_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_RESERVED = re.compile(
    "true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while"
)
_STRING = re.compile(r"'(?:[^'\\]|\\.)*+'?|\"(?:[^\"\\]|\\.)*+\"?")
_BINDING = re.compile(r"\.\s*(?:all|exists|exists_one|filter|map|optMap|optFlatMap|bind)\s*\(")
_MULTIPLYING = re.compile(r"\.\s*(?:replace|join|format)\s*\(")
_LARGEST_VALUE = 10**8
_TYPED_FORMATS = ("byte", "date", "date-time", "duration")
"""Kubernetes gives a rule such a string as a value of another type."""


def passes(rule: Object, value: Json, old: Json, node: Node) -> bool | None:
    """`old` is ABSENT if the value is new. None if the rule cannot be evaluated here."""
    text, is_optional = text_at(rule, "rule"), dig(rule, "optionalOldSelf") is True
    code = code_of(text)
    if not re.search(r"\boldSelf\b", code):
        old = ABSENT
    elif old is ABSENT and not is_optional:
        return True
    if is_optional:
        text = f"cel.bind(oldSelf, {'optional.none()' if old is ABSENT else 'optional.of(oldSelf)'}, {text}\n)"
    data = {"self": _for_cel(value, node), "oldSelf": None if old is ABSENT else _for_cel(old, node, value)}
    if (program := compiled(text)) is None or _may_fill_the_memory(code, len(text) + len(repr(data))):
        return None
    try:
        result = program.eval(data=data).plain_value()
    except (RuntimeError, ValueError):
        return None
    if isinstance(result, bool):
        return None if not result and _orders_a_typed_string(code, node) else result
    # The server refuses a value on which a rule fails. Any other error may be this evaluator's own.
    return False if "Key not found" in str(result) else None


def code_of(text: str) -> str:
    """Without its comments, and with each string emptied."""
    return re.sub(r"//.*", "", _STRING.sub("''", text))


def environment(typed: Object) -> Any:
    """`typed` gives some variables their types."""
    extensions = [ext_strings.ExtStrings(), ext_optional.ExtOptional(), ext_bindings.ExtBindings()]
    variables = {"self": cel.Type.DYN, "oldSelf": cel.Type.DYN} | typed
    return cel.NewEnv(variables=variables, extensions=[*extensions, cel_library.extension()])


_untyped_environment = functools.cache(lambda: environment({}))


@functools.lru_cache(maxsize=1024)
def compiled(text: str) -> Any:
    try:
        return _untyped_environment().compile(text)
    except (RuntimeError, TypeError):
        return None


def _may_fill_the_memory(code: str, size: int) -> bool:
    """Each variable that a macro binds can multiply a value by the number of additions, and `replace` can square it."""
    by_adding = (len(_BINDING.findall(code)) + 1) * math.log(code.count("+") + 1)
    squarings = min(len(_MULTIPLYING.findall(code)), 10)
    return bool((math.log(size) + by_adding) * 2**squarings > math.log(_LARGEST_VALUE))


def _orders_a_typed_string(code: str, node: Node) -> bool:
    near = (node, *node.fields.values())
    return bool(re.search("[<>]|size", code)) and any(one.limits.get("format") in _TYPED_FORMATS for one in near)


def _for_cel(value: Json, node: Node, new: Json = ABSENT) -> Json:
    """An old value takes the order of the `new` one wherever order does not count."""
    if type(value) is list:
        places = {_identity(item, node): place for place, item in enumerate(new)} if type(new) is list else {}
        if node.merges:
            value = sorted(value, key=lambda item: places.get(_identity(item, node), len(places)))
        return [_for_cel(item, node.item(), dig(new, places.get(_identity(item, node), -1))) for item in value]
    if type(value) is dict:
        converted: Object = {}
        for name, item in value.items():
            if item is not None:
                converted |= dict.fromkeys(
                    names(name, name in node.fields), _for_cel(item, node.field(name), dig(new, name))
                )
        return converted
    if type(value) is int and node.type == "number":
        return float(value)
    return int(value) if type(value) is float and node.type == "integer" and value.is_integer() else value


def _identity(item: Json, node: Node) -> object:
    return node.key_of(item) if node.keys else fingerprint(item)


@functools.lru_cache(maxsize=4096)
def names(name: str, is_a_field: bool) -> tuple[str, ...]:
    if not is_a_field:
        return (name,)
    if _RESERVED.fullmatch(name):
        return name, f"__{name}__"
    return (re.sub(r"__|[./-]", lambda sign: _ESCAPES[sign[0]], name),)
