"""Go templates with sprig, as a class's patches use them. The only module that knows gotpl, which is slow to load.

A template is a pull request's text. It gets no environment, file or network, and a bounded amount of work.
"""

import functools
import math
import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

import gotpl
from gotpl.funcs import sprig

from ..model.errors import Stall, Unknowable
from ..model.values import Json, Object

_MOST_WORK = 1_000_000
"""In characters and items that the functions of one template take and give."""
_MOST_ACTIONS = 100_000
_NOT_REPEATABLE = re.compile(
    r"gen[A-Z].*|ago|bcrypt|buildCustomCert|derivePassword|..cryptAES|htpasswd|randInt|shuffle"
)
_MULTIPLYING = re.compile(r"repeat|until.*|seq|n?indent|replace|join|wrapWith|(must)?(regex.*|without)", re.IGNORECASE)
_FORMATTING = ("print", "printf", "println", "html", "js", "urlquery")
_WIDE_VERB = re.compile(r"%[-+# 0-9.\[\]]*(\*|[0-9]{4})")
_CALL_OF_A_TEMPLATE = re.compile(r"\{\{(-?\s*)(?=template\b|block\b)")
_work_left: ContextVar[int] = ContextVar("work_left")


class Dialect(NamedTuple):
    """How another user of Go templates differs from Cluster API."""

    functions: tuple[tuple[str, Callable[..., object]], ...] = ()
    missing_key_fails: bool = False


CLUSTER_API = Dialect()


def parses(text: str) -> bool:
    try:
        _compiled(text, CLUSTER_API)
    except gotpl.TemplateSyntaxError:
        return False
    except RecursionError:
        pass  # Go may well take it, and rendering it says that we cannot.
    return True


def render(text: str, variables: Object, dialect: Dialect = CLUSTER_API) -> str:
    """Raises Stall if the template calls `fail`, and Unknowable on any other failure. Neither quotes a value."""
    _work_left.set(_MOST_WORK)
    try:
        return _compiled(text, dialect).render(_as_decoded_by_go(variables))
    except (gotpl.TemplateError, RecursionError) as error:
        if isinstance(error.__cause__, Stall | Unknowable):
            raise error.__cause__ from None
        is_too_much = isinstance(error, gotpl.BudgetExceededError | RecursionError)
        raise _too_much() if is_too_much else Unknowable("its template cannot be evaluated") from None


def _too_much() -> Unknowable:
    return Unknowable("its template does too much work", is_runaway=True)


def _as_decoded_by_go(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _as_decoded_by_go(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_decoded_by_go, value))
    return float(value) if type(value) is int else value


@functools.lru_cache(maxsize=1024)
def _compiled(text: str, dialect: Dialect) -> gotpl.Template:
    rounds = _MOST_ACTIONS // (text.count("{{") + 1)
    budget = gotpl.ExecutionBudget(_MOST_WORK, rounds, 100, max(rounds, 2000))
    # gotpl does not count a template's calls of templates, so each is given a call of a function.
    counted = _CALL_OF_A_TEMPLATE.sub(r"{{\1if not true}}{{end}}{{", text)
    missing_key: gotpl.MissingKeyMode = "error" if dialect.missing_key_fails else "default"
    return gotpl.Template(counted, functions=_functions(dialect), budget=budget, missing_key=missing_key)


@functools.cache
def _functions(dialect: Dialect) -> dict[str, Callable[..., object]]:
    offered = {name: functools.partial(_formatted, name) for name in _FORMATTING} | dict(sprig.hermetic_text_func_map())
    return {name: _metered(name, function) for name, function in (*offered.items(), *dialect.functions)}


def _formatted(name: str, *arguments: object) -> str:
    """gotpl offers Go's own functions only inside a template."""
    return _call_of(name, len(arguments)).render({f"a{number}": one for number, one in enumerate(arguments)})


@functools.lru_cache(maxsize=64)
def _call_of(name: str, count: int) -> gotpl.Template:
    return gotpl.Template("{{" + " ".join([name, *(f".a{number}" for number in range(count))]) + "}}")


def _metered(name: str, function: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(function)
    def metered(*arguments: Any) -> object:
        if name == "fail":
            raise Stall("its template calls `fail`")
        if _NOT_REPEATABLE.fullmatch(name):
            raise Unknowable(f"its template calls `{name}`, which is not evaluated here")
        _spend(_cost(name, arguments))
        result = function(*arguments)
        _spend(_size(result))
        return result

    return metered


def _spend(work: int) -> None:
    _work_left.set(_work_left.get() - work)
    if _work_left.get() < 0:
        raise _too_much()


def _cost(name: str, arguments: tuple[Any, ...]) -> int:
    """It is paid before the call, since one call can fill the memory."""
    if _MULTIPLYING.fullmatch(name):
        return math.prod(sorted(max(1, abs(one) if type(one) is int else _size(one)) for one in arguments)[-2:])
    if name in ("uniq", "mustUniq") and arguments and isinstance(arguments[0], list):
        return len(arguments[0]) ** 2
    if name == "printf" and arguments and _WIDE_VERB.search(str(arguments[0]).replace("%%", "")):
        return _MOST_WORK + 1
    return _size(list(arguments))


def _size(value: object) -> int:
    """Counting stops at the limit, so a value that holds itself has a size too."""
    size, pending = 0, [value]
    while pending and size <= _MOST_WORK:
        value = pending.pop()
        size += len(value) if isinstance(value, str | list | tuple | dict) else 1
        if isinstance(value, list | tuple | dict):
            pending += [*value, *value.values()] if isinstance(value, dict) else value
    return size
