"""All checks, in one order. Among them are the forecast's own refusals and stalls."""

from collections.abc import Iterator

from ..drift.compare import Comparison
from ..model.objects import CLUSTER, Identity
from ..results import Refused, Report, Result, Status, Unserved
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from . import controllers, served_versions, unguarded
from .inputs import Inputs
from .remark import Level, Remark

_BY_RULE = {
    engine_rules.UNQUOTED.id: ("unquoted-string", "quote the value in Git"),
    "core/skipped-minor": ("minor-version-skipped", "upgrade one minor version at a time"),
}
_CHECKED_TWICE = frozenset((engine_rules.NOT_SERVED.id, engine_rules.GATE_OFF.id))
_IMMUTABLE = "immutable-edit", "make an object with a new name, or take the edit back"
_ANY_OTHER = "edit-refused", "change it in Git"


def remarks(
    comparison: Comparison, report: Report, unserved: Unserved | None = None, findings_only: bool = False
) -> list[Remark]:
    inputs = Inputs.of(comparison, unserved, findings_only)
    found = [*controllers.check_gates(inputs), *controllers.check_operator(inputs), *served_versions.check(inputs)]
    found += [*_of_forecast(report, inputs, found), *unguarded.check(inputs)]
    return [remark for remark in found if remark.level is Level.FINDING or not findings_only]


def _of_forecast(report: Report, inputs: Inputs, said: list[Remark]) -> Iterator[Remark]:
    results = {result.identity: result for result in report.objects}
    named = {remark.identity for remark in said if remark.level is Level.FINDING}
    for refused in report.refused:
        is_said = refused.identity in named and _CHECKED_TWICE.issuperset(refused.rules)
        if not refused.waived and not is_said:
            for name, fix in dict.fromkeys(_kinds_of(refused, results[refused.identity])):
                yield Remark(Level.FINDING, name, refused.identity, refused.reason, fix)
    for namespace, cluster, reason, *_ in report.stalled:
        fix = "change the Cluster or its class in Git"
        yield Remark(Level.FINDING, "topology-stalled", Identity(*CLUSTER, namespace, cluster), reason, fix)
    absent = report.with_status(Status.MISSING)
    if absent and inputs.unserved is None:
        cause = f"the live side lacks {absent} of the objects; if they do exist, edits to them were not checked"
        yield Remark(Level.UNCHECKED, "immutable-edit", None, cause, inputs.how_to_supply("their live objects"))


def _kinds_of(refused: Refused, result: Result) -> Iterator[tuple[str, str]]:
    immutable = {f.effect.rule.id for f in result.drift if f.effect.rule and f.effect.name is EffectName.IMMUTABLE}
    return (_BY_RULE.get(rule) or (_IMMUTABLE if rule in immutable else _ANY_OTHER) for rule in refused.rules)
