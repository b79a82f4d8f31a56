"""A rule as results name it, and the rules that follow from schemas and ownership without any pack."""

from enum import StrEnum
from typing import NamedTuple


class RuleType(StrEnum):
    EQUIVALENT = "equivalent"
    KEYED = "keyed"
    FILLED = "filled"
    ADDED = "added"
    OMITTED = "omitted"
    SIGNIFICANT = "significant"
    DELEGATED = "delegated"
    MOVED = "moved"
    IMPACT = "impact"
    ENGINE = "engine"


class EffectName(StrEnum):
    """What a sync does about a drift, gravest first."""

    DELETE = "delete"
    IMMUTABLE = "immutable"
    ROLLOUT = "rollout"
    SCALE = "scale"
    IN_PLACE = "in-place"
    CREATE = "create"
    UNKNOWN = "unknown"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return list(EffectName).index(self)


class Rule(NamedTuple):
    """What a report says of a rule. Where it applies and what it does is in its type, one of `rule_types`."""

    id: str
    type: RuleType
    reason: str
    source: str
    pack: str = "engine"


def _engine(name: str, reason: str, source: str) -> Rule:
    return Rule(name, RuleType.ENGINE, reason, source)


_SCHEMA = "the kind's CustomResourceDefinition or Kubernetes' OpenAPI"
_FIELDS = "the live object's metadata.managedFields"
DEFAULT = _engine("schema/default", "The API server fills in this default.", _SCHEMA)
ORDER = _engine("schema/list-order", "The list is a map or a set, so its order means nothing.", _SCHEMA)
QUANTITY = _engine("schema/quantity", "Both values are the same quantity.", _SCHEMA)
NULL = _engine("schema/null", "The API server stores a null in a map of strings as an empty string.", _SCHEMA)
DURATION = _engine(
    "schema/duration", "A controller wrote the same duration back in Go's spelling.", "Go's time.Duration.String"
)
OWN_NAMESPACE = _engine(
    "schema/own-namespace",
    "A reference with no namespace means the object's own, which a webhook wrote out.",
    "Kubernetes API conventions, Object references",
)
CONTROLLER = _engine("owner/controller", "Git does not set this, and only a controller owns it.", _FIELDS)
NOBODY = _engine("owner/nobody", "Git does not set this and nobody owns it, so a default or a webhook did.", _FIELDS)
METADATA = _engine("owner/metadata", "This is metadata that Git's applier did not write.", _FIELDS)
NEVER_APPLIED = _engine("owner/never-applied", "Git did not set this at its last sync.", "the last-applied annotation")
UNRECORDED = _engine(
    "owner/unrecorded",
    "Git does not set this, and the input does not record whether it used to.",
    "the live object has neither managedFields nor a last-applied annotation",
)
WITHHELD = _engine("secret/withheld", "One side holds a placeholder, so the value was not compared.", "the input")
_FROM_SCHEMAS = (DEFAULT, ORDER, QUANTITY, NULL, DURATION, OWN_NAMESPACE)
ENGINE_RULES = (*_FROM_SCHEMAS, CONTROLLER, NOBODY, METADATA, NEVER_APPLIED, UNRECORDED, WITHHELD)
