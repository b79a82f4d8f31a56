"""Which rules apply at a cursor, given their `when`."""

from functools import cache
from typing import TYPE_CHECKING

from ..rules.rule_types import Delegation, OfType, Scope
from . import patterns
from .cursor import Cursor

if TYPE_CHECKING:
    from .predicates import Predicate


def holds(scope: Scope, cursor: Cursor) -> bool:
    for expectation in scope.expectations:
        if not patterns.is_met(expectation, cursor):
            return False
    if scope.releases and not _runs(scope, cursor):
        return False
    return scope.test is None or _predicate(scope.test.name).holds(cursor, **scope.test.arguments)


def _runs(scope: Scope, cursor: Cursor) -> bool:
    from ..clusterapi import providers

    context = cursor.pair.context
    return all(providers.is_within(providers.running(label, context), releases) for label, releases in scope.releases)


@cache
def _predicate(name: str) -> "Predicate":
    from .predicates import PREDICATES

    return PREDICATES[name]


def applying(cursor: Cursor, rule_type: type[OfType]) -> list[OfType]:
    """The rules of a type whose path ends here and whose conditions hold."""
    here = cursor.rules.here(rule_type)
    return [typed for typed, _ in here if holds(typed.scope, cursor)] if here else []


def delegation(scope: Scope, cursor: Cursor) -> Delegation | None:
    """The terms on which a rule's test leaves a count to another actor, if it is such a test."""
    terms = scope.test and _predicate(scope.test.name).delegation
    return terms(cursor, **scope.test.arguments) if scope.test and terms else None
