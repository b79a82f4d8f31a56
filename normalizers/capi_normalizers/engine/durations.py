"""Durations in custom resources, which a controller's Go types write back in their own spelling."""

from ..model import objects, units
from ..rules import rule as engine_rules
from ..rules.rule import Rule
from ..schemas import registry
from .cursor import Cursor

_FREE_FORM_ENDINGS = ("annotations", "labels", "args", "values", "value", "data", "tags", "env", "parameters")


def respelled(cursor: Cursor) -> Rule | None:
    """Only Go's exact spelling of Git's duration counts, and only in a field that may have a Go type."""
    length = units.nanoseconds(cursor.desired)
    if length is None or units.spell_duration(length) != cursor.live or cursor.indexes:
        return None
    is_typed = registry.is_custom(objects.group_kind(cursor.pair.live)) and not _is_free_form(cursor)
    return engine_rules.DURATION if is_typed else None


def _is_free_form(cursor: Cursor) -> bool:
    if cursor.step == "value" or cursor.schema.opaque or (cursor.parent and cursor.parent.schema.values):
        return True
    # Without a schema, only the names above tell a map from a struct.
    names = (step.lower() for step in cursor.path if isinstance(step, str))
    return not cursor.schema.type and any(name.endswith(_FREE_FORM_ENDINGS) for name in names)
