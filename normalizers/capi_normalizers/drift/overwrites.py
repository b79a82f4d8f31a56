"""What is no drift, and still harms when an apply writes it: without the webhook, a sync undoes what others wrote."""

from collections.abc import Iterator

from ..engine.verdicts import Verdict
from ..model import objects
from ..results import Finding
from ..rules.rule import EffectName, RuleType
from . import effects, findings
from .judgement import Judgement

_ANOTHERS_VALUE = (RuleType.FILLED, RuleType.ADDED, RuleType.DELEGATED, RuleType.EXCUSE)
_MOVES_MACHINES = (EffectName.DELETE, EffectName.ROLLOUT, EffectName.SCALE)


def of(judged: Judgement) -> Iterator[Finding]:
    """The desired side must be a prediction, in which each difference is a write."""
    if not objects.is_cluster_api(objects.group_kind(judged.stored)[0]):
        return
    for verdict in filter(_replaces_anothers_value, judged.explained):
        finding = findings.explained(verdict)
        effect = effects.of(verdict.cursor)
        if effect.name in _MOVES_MACHINES:
            yield finding._replace(effect=effect)
        elif is_endpoint(finding) and finding.takes_away:
            yield finding


def _replaces_anothers_value(verdict: Verdict) -> bool:
    return verdict.rule is not None and verdict.rule.type in _ANOTHERS_VALUE and not verdict.cursor.in_metadata


def is_endpoint(finding: Finding) -> bool:
    return finding.path[:2] == ("spec", "controlPlaneEndpoint")
