"""Go templates with sprig, as a class's patches use them. Import it on demand, since gotpl is slow to load.

A template is a pull request's text. It gets no environment, file or network, and a bounded amount of work.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

from gotpl import TemplateSyntaxError
from gotpl.parse.nodes import ParsedTemplate
from gotpl.parse.parser import parse_template
from gotpl.parse.semantic import validate_template

from ..model.errors import Unknowable
from ..model.values import Json, Object
from . import budget, functions
from .execution import Execution


class Dialect(NamedTuple):
    """How another user of Go templates differs from Cluster API."""

    functions: tuple[tuple[str, Callable[..., object]], ...] = ()
    missing_key_fails: bool = False
    delimiters: tuple[str, str] = ("{{", "}}")


CLUSTER_API = Dialect()
NAMING = Dialect(missing_key_fails=True)


def parses(text: str) -> bool:
    try:
        _parsed(text, CLUSTER_API)
    except TemplateSyntaxError:
        return False
    except RecursionError:
        pass  # Go may well take it, and rendering it says that we cannot.
    return True


def render(text: str, variables: Object, dialect: Dialect = CLUSTER_API) -> str:
    """Raises Stall where Go fails, and Unknowable where its answer cannot be computed. Neither quotes a value."""
    try:
        execution = Execution(_parsed(text, dialect), functions.offered(dialect.functions), dialect.missing_key_fails)
        return execution.run(_as_decoded_by_go(variables))
    except TemplateSyntaxError:
        raise Unknowable("its template cannot be parsed") from None
    except RecursionError:
        raise budget.too_much() from None


@functools.lru_cache(maxsize=1024)
def _parsed(text: str, dialect: Dialect) -> ParsedTemplate:
    names = functions.offered(dialect.functions).keys()
    left, right = dialect.delimiters
    parsed = parse_template(text, functions=names, left_delimiter=left, right_delimiter=right)
    validate_template(text, parsed, functions=names)
    return parsed


def _as_decoded_by_go(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _as_decoded_by_go(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_decoded_by_go, value))
    return float(value) if type(value) is int else value
