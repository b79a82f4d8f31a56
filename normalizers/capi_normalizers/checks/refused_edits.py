"""Edits in Git that the API server or a webhook will refuse, or after which a topology stalls: the forecast's own."""

from collections.abc import Iterator

from ..model.objects import CLUSTER, Identity
from ..results import Refused, Result, Status
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from .inputs import Inputs
from .remarks import Level, Remark

_BY_RULE = {
    engine_rules.UNQUOTED.id: ("unquoted-string", "quote the value in Git"),
    "core/skipped-minor": ("minor-version-skipped", "upgrade one minor version at a time"),
}
_IMMUTABLE = "immutable-edit", "make an object with a new name, or take the edit back"
_ANY_OTHER = "edit-refused", "change it in Git"


def check(inputs: Inputs) -> Iterator[Remark]:
    results = {result.identity: result for result in inputs.report.objects}
    for refused in inputs.report.refused:
        for name, fix in dict.fromkeys(_kinds_of(refused, results[refused.identity])):
            yield Remark(Level.FINDING, name, refused.identity, refused.reason, fix)
    for namespace, cluster, reason in inputs.report.stalled:
        fix = "change the Cluster or its class in Git"
        yield Remark(Level.FINDING, "topology-stalled", Identity(*CLUSTER, namespace, cluster), reason, fix)
    absent = sum(one.result.status is Status.MISSING for one in inputs.compared)
    if absent and inputs.unserved is None:
        cause = f"the live side lacks {absent} of the objects; if they do exist, edits to them were not checked"
        yield Remark(Level.UNCHECKED, "immutable-edit", None, cause, inputs.how_to_supply("their live objects"))


def _kinds_of(refused: Refused, result: Result) -> Iterator[tuple[str, str]]:
    immutable = {f.effect.rule.id for f in result.drift if f.effect.rule and f.effect.name is EffectName.IMMUTABLE}
    return (_BY_RULE.get(rule) or (_IMMUTABLE if rule in immutable else _ANY_OTHER) for rule in refused.rules)
