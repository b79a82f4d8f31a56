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
    EXCUSE = "excuse"
    """Real drift that a waiver accepts, or that its host is told to ignore."""


class EffectName(StrEnum):
    """What a sync does about a drift, gravest first."""

    DELETE = "delete"
    REFUSED = "refused"
    IMMUTABLE = "immutable"
    """A refusal for the one reason that the field may not change."""
    ROLLOUT = "rollout"
    SCALE = "scale"
    IN_PLACE = "in-place"
    CREATE = "create"
    UNKNOWN = "unknown"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return list(EffectName).index(self)


REFUSALS = (EffectName.REFUSED, EffectName.IMMUTABLE)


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
_TOPOLOGY = "cluster-api v1.14.0, core/reconcilers/topology/cluster"
STATED_DEFAULT = _engine("forecast/stated-default", "Git now states the default, which changes nothing.", _SCHEMA)
ROLLS = _engine("forecast/rolls", "Through the class, this changes what machines are made from.", _TOPOLOGY)
ROLLS_NOTHING = _engine("forecast/rolls-nothing", "It replaces no machine of the Clusters among the inputs.", _TOPOLOGY)
BY_CLASS = _engine("forecast/class-webhook", "Cluster API's webhook refuses it.", "cluster-api v1.14.0, core/webhooks")
OUTSIDE_SCHEMA = _engine("forecast/outside-schema", "The API server refuses what its schema does not allow.", _SCHEMA)
UNQUOTED = _engine("forecast/unquoted-string", "The field takes a string, so quote the value in Git.", _SCHEMA)
RECREATED = _engine(
    "forecast/flux-force",
    "The change is refused, so under `force` Flux deletes and recreates the object.",
    "fluxcd/pkg ssa",
)
_OF_EFFECTS = (STATED_DEFAULT, ROLLS, ROLLS_NOTHING, BY_CLASS, OUTSIDE_SCHEMA, UNQUOTED, RECREATED)
_FROM_SCHEMAS = (DEFAULT, ORDER, QUANTITY, NULL, DURATION, OWN_NAMESPACE)
ENGINE_RULES = (*_FROM_SCHEMAS, CONTROLLER, NOBODY, METADATA, NEVER_APPLIED, UNRECORDED, WITHHELD, *_OF_EFFECTS)
