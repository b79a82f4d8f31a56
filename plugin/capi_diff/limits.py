"""A project file's `limits`: how much of a fleet one change may touch."""

from collections.abc import Mapping
from typing import NamedTuple

from capi_normalizers.model.values import Object
from capi_normalizers.rules.rule import EffectName

SCALE_DOWN = "scale-down"
"""A gate's word for any change after which a group may have fewer machines."""
GATE_WORDS = [*(effect.value for effect in EffectName), SCALE_DOWN]
_OF_GROUPS = [EffectName.ROLLOUT.value, EffectName.DELETE.value, SCALE_DOWN]
_COUNT = {"type": "integer", "minimum": 0}
SCHEMA: Object = {
    "description": "How much one change may touch.",
    "type": "array",
    "items": {
        "type": "object",
        "additionalProperties": False,
        "required": ["effect", "at-most"],
        "properties": {
            "effect": {"enum": _OF_GROUPS},
            "labels": {
                "description": "Count only the Clusters that have all these labels.",
                "type": "object",
                "additionalProperties": {"type": "string"},
            },
            "at-most": {
                "type": "object",
                "additionalProperties": False,
                "minProperties": 1,
                "properties": {"clusters": _COUNT, "machines": _COUNT},
            },
        },
    },
}


class Limit(NamedTuple):
    effect: str
    labels: Mapping[str, str]
    clusters: int | None
    machines: int | None


def parse(entry: Object) -> Limit:
    """`entry` fits the schema."""
    most = entry["at-most"]
    return Limit(entry["effect"], entry.get("labels", {}), most.get("clusters"), most.get("machines"))
