"""What is wrong with a CEL rule before it meets a value. Import it on demand."""

import re
from collections.abc import Iterator

from cel_expr_python import cel

from ..schemas.registry import Node
from . import cel_library, cel_rules

_FIELD_OF_SELF = re.compile(r"(?<![\w.])(?:self|oldSelf)\.\??(\w++)(?!\s*\()")
_CALL = re.compile(r"(?<!\w)([A-Za-z_]\w*+)\s*+\(")
_LOOPS = frozenset(("all", "exists", "exists_one", "existsOne", "filter", "map"))
_SCANS = frozenset(("matches", "contains", "find", "findAll", "split", "replace", "lowerAscii", "upperAscii"))
_SCALARS = {"string": cel.Type.STRING, "integer": cel.Type.INT, "boolean": cel.Type.BOOL}


def complaints(text: str, node: Node, result: str) -> Iterator[str]:
    """`result` is CEL's name of the type that it must give. Kubernetes checks more types than this does."""
    if not _parses(text):
        yield "cannot be parsed"
        return
    code = cel_rules.code_of(text)
    yield from (
        f"calls {name}, which Kubernetes lacks" for name in _CALL.findall(code) if name not in cel_library.NAMES
    )
    known = {spelling for name in node.fields for spelling in cel_rules.names(name, True)}
    if undefined := [name for name in _FIELD_OF_SELF.findall(code) if known and name not in known]:
        yield from (f"reads {name}, which is no property" for name in undefined)
    elif cel_rules.compiled(text) is not None:
        yield from _of_types(text, node, result)


def _parses(text: str) -> bool:
    try:
        cel_rules.environment({}).compile(text, disable_check=True)
    except RuntimeError:
        return False
    return True


def _of_types(text: str, node: Node, result: str) -> Iterator[str]:
    """Of a scalar, and of an object's scalar fields. A string with a format may be of another type."""
    places = {"": node} | {f".{name}": inner for name, inner in node.fields.items() if name.isidentifier()}
    plain = {at: one for at, one in places.items() if one.type in _SCALARS and "format" not in one.limits}
    typed = {f"self{at}": _SCALARS[one.type] for at, one in plain.items()}
    try:
        gives = str(cel_rules.environment(typed).compile(re.sub(r"\bhas\([\w.]++\)", "true", text)).return_type())
    except (RuntimeError, TypeError):
        yield "uses a value as one of another type"
        return
    if gives not in (result, "DYN"):
        yield f"gives no {result.lower()}"


def reads_old_self(text: str) -> bool:
    return re.search(r"\boldSelf\b", cel_rules.code_of(text)) is not None


def may_cost_too_much(text: str, node: Node, is_repeated_freely: bool) -> bool:
    """Kubernetes takes what has no bound to be as large as a request, and multiplies the sizes of nested loops."""
    calls = _CALL.findall(cel_rules.code_of(text))
    factors = is_repeated_freely + any(name in _SCANS for name in calls)
    if _has_no_bound(node):
        factors += sum(name in _LOOPS for name in calls)
    return factors > 1


def _has_no_bound(node: Node) -> bool:
    is_free = (node.items and "maxItems" not in node.limits) or (node.values and "maxProperties" not in node.limits)
    return bool(is_free) or any(map(_has_no_bound, filter(None, (*node.fields.values(), node.items, node.values))))
