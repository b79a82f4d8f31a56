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
    IGNORED = "ignored"
    """Real drift that its host is told to ignore, so that no sync applies it."""
    WAIVER = "waiver"
    """Real drift that a project accepts for a time. A sync still applies it."""


class EffectName(StrEnum):
    """What a sync does about a drift, gravest first. What is unknown may be a rollout, so it outranks a new size."""

    DELETE = "delete"
    REFUSED = "refused"
    IMMUTABLE = "immutable"
    """A refusal for the one reason that the field may not change."""
    ROLLOUT = "rollout"
    CREATE = "create"
    UNKNOWN = "unknown"
    SCALE = "scale"
    DEFERRED = "deferred"
    """The edit is accepted, and what runs now does not get it."""
    IN_PLACE = "in-place"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return _RANKS[self]


_RANKS = {name: rank for rank, name in enumerate(EffectName)}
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
SCALES = _engine("forecast/scales", "Machines are added or removed.", _TOPOLOGY)
CREATES_GROUP = _engine("forecast/creates-group", "The topology gains a group of machines.", _TOPOLOGY)
DELETES_GROUP = _engine("forecast/deletes-group", "A group of the topology is deleted, with its machines.", _TOPOLOGY)
DEFERS = _engine("forecast/defers", "Through the class, this reaches no machine that runs now.", _TOPOLOGY)
STALLS = _engine(
    "forecast/stalls", "It is stored, and waits while a Cluster's topology cannot be reconciled.", _TOPOLOGY
)
NOT_COMPUTED = _engine(
    "forecast/not-computed", "It may replace machines, but the inputs do not hold all that this depends on.", _TOPOLOGY
)
SAME_SIZE = _engine("forecast/same-size", "The group has this size already.", "cluster-api v1.14.0, core/webhooks")
REFUSED_WITH_OBJECT = _engine(
    "forecast/refused-with-object",
    "The object is refused as a whole, so this does not change either.",
    "the API server",
)
BY_CLASS = _engine("forecast/class-webhook", "Cluster API's webhook refuses it.", "cluster-api v1.14.0, core/webhooks")
OUTSIDE_SCHEMA = _engine("forecast/outside-schema", "The API server refuses what its schema does not allow.", _SCHEMA)
NOT_SERVED = _engine("forecast/not-served", "The API server serves no such kind at this API version.", _SCHEMA)
GATE_OFF = _engine(
    "forecast/gate-off",
    "The webhook admits this field only behind a feature gate.",
    "the provider's feature/feature.go",
)
NO_SUCH_CLASS = _engine(
    "forecast/no-such-class",
    "The inputs hold the Cluster's old class and not its new one, so that is taken not to exist.",
    "cluster-api v1.14.0, core/webhooks/admission/cluster.go",
)
UNQUOTED = _engine("forecast/unquoted-string", "The field takes a string, so quote the value in Git.", _SCHEMA)
RECREATED = _engine(
    "forecast/flux-force",
    "The change is refused, so under `force` Flux deletes and recreates the object.",
    "fluxcd/pkg ssa",
)
HELD_BY_HOST = _engine(
    "forecast/held-by-host",
    "Argo CD or Flux does not deliver the change for now.",
    "the object's Application or Flux object",
)
OTHER_CONTRACT = _engine(
    "forecast/other-contract",
    "The operator stops an upgrade after which a provider implements a contract that the core provider lacks.",
    "cluster-api v1.14.0, cmd/clusterctl/client/cluster/upgrader.go",
)
NO_LONGER_SERVED = _engine(
    "forecast/no-longer-served", "The provider's new release does not serve this API version.", "the provider's CRDs"
)
_OF_UPGRADES = (OTHER_CONTRACT, NO_LONGER_SERVED)
_OF_TOPOLOGIES = (ROLLS, ROLLS_NOTHING, SCALES, CREATES_GROUP, DELETES_GROUP, DEFERS, STALLS, NOT_COMPUTED, BY_CLASS)
_OF_REFUSALS = (REFUSED_WITH_OBJECT, OUTSIDE_SCHEMA, NOT_SERVED, GATE_OFF, NO_SUCH_CLASS, UNQUOTED)
_OF_EFFECTS = (STATED_DEFAULT, SAME_SIZE, *_OF_REFUSALS, RECREATED, HELD_BY_HOST)
_FROM_SCHEMAS = (DEFAULT, ORDER, QUANTITY, NULL, DURATION, OWN_NAMESPACE)
_OF_OWNERS = (CONTROLLER, NOBODY, METADATA, NEVER_APPLIED, UNRECORDED)
ENGINE_RULES = (*_FROM_SCHEMAS, *_OF_OWNERS, WITHHELD, *_OF_EFFECTS, *_OF_TOPOLOGIES, *_OF_UPGRADES)
