"""Whether a live value is its field's own default, and whether a sync would put that back."""

from ..model import objects
from ..model.values import ABSENT, dig, same, text_at
from ..rules import rule as engine_rules
from ..rules.rule import Rule
from ..schemas import registry
from . import explainers
from .cursor import Cursor

_REFERENCE_ENDINGS = ("Ref", "Refs", "Reference", "Template")


def of_schema(cursor: Cursor) -> Rule | None:
    """The schema's default, for this field or for a mapping around it that Git leaves out."""
    place = cursor
    while place.parent and place.desired is ABSENT and not place.indexes:
        given = place.schema.default
        if given is not ABSENT and same(dig(given, *map(str, cursor.path[len(place.path) :])), cursor.live):
            return engine_rules.DEFAULT
        place = place.parent
    return own_namespace(cursor)


def own_namespace(cursor: Cursor) -> Rule | None:
    """In a custom resource, a reference with no namespace means the object's own, which webhooks often write out."""
    reference, holder = cursor.parent, cursor.pair.live
    if cursor.step != "namespace" or not reference or not text_at(reference.desired, "name"):
        return None
    field = next((step for step in reversed(reference.path) if isinstance(step, str)), "")
    is_reference = field.endswith(_REFERENCE_ENDINGS) or field == "ref" or {"apiVersion", "kind"} <= {*reference.live}
    is_own = cursor.live == text_at(holder, "metadata", "namespace") and not cursor.schema.opaque
    is_custom = registry.is_custom(objects.group_kind(holder))
    return engine_rules.OWN_NAMESPACE if is_reference and is_own and is_custom else None


def after_sync(cursor: Cursor) -> Rule | None:
    """The rule by which the live value would still be there if Git's applier removed it."""
    if rule := explainers.filled(cursor, default_only=True):
        return rule
    return of_schema(cursor) if cursor.parent and _outlives_sync(cursor.parent) else None


def is_newly_stated(cursor: Cursor) -> bool:
    """Whether Git gives a field that the live side lacks the very value that it would default to."""
    if cursor.live is not ABSENT or cursor.indexes or not cursor.parent:
        return False
    mirrored = Cursor(cursor.pair, cursor.parent, cursor.step, ABSENT, cursor.desired, cursor.schema, cursor.rules)
    is_schemas = cursor.parent.live is not ABSENT and same(cursor.schema.default, cursor.desired)
    return is_schemas or explainers.filled(mirrored, default_only=True) is not None


def _outlives_sync(mapping: Cursor) -> bool:
    """A schema's default is only filled into a mapping that is there."""
    if mapping.desired is not ABSENT or not mapping.parent:
        return True
    comes_back = mapping.schema.default is not ABSENT or mapping.step in mapping.parent.schema.plain
    return comes_back and not mapping.indexes and _outlives_sync(mapping.parent)
