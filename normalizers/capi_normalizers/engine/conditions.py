"""Which rules apply at a cursor, given their `when`."""

from ..clusterapi import providers
from ..rules.rule_types import Delegation, OfType, Scope
from . import patterns
from .cursor import Cursor
from .predicates import PREDICATES


def holds(scope: Scope, cursor: Cursor) -> bool:
    for expectation in scope.expectations:
        if not patterns.is_met(expectation, cursor):
            return False
    for label, releases in scope.releases:
        if not providers.is_within(providers.running(label, cursor.pair.context), releases):
            return False
    return scope.test is None or PREDICATES[scope.test.name].holds(cursor, **scope.test.arguments)


def applying(cursor: Cursor, rule_type: type[OfType]) -> list[OfType]:
    """The rules of a type whose path ends here and whose conditions hold."""
    here = cursor.rules.here(rule_type)
    return [typed for typed, _ in here if holds(typed.scope, cursor)] if here else []


def delegation(scope: Scope, cursor: Cursor) -> Delegation | None:
    """The terms on which a rule's test leaves a count to another actor, if it is such a test."""
    terms = scope.test and PREDICATES[scope.test.name].delegation
    return terms(cursor, **scope.test.arguments) if scope.test and terms else None
