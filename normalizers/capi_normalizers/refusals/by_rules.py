"""What a pack's `impact` rules know to be refused."""

from collections.abc import Iterable, Iterator

from ..drift.impacts import Change
from ..rules.rule import REFUSALS, EffectName
from . import Refusal


def of_update(changes: Iterable[Change]) -> Iterator[Refusal]:
    for finding, impact in changes:
        if impact.name in REFUSALS and impact.rule:
            verdict = "is immutable" if impact.name is EffectName.IMMUTABLE else "is refused"
            yield Refusal(finding.path, f"{verdict}. {impact.rule.reason}", impact.rule, impact.name)


def of_creation(changes: Iterable[Change]) -> Iterator[Refusal]:
    """`changes` lead from nothing to the new object, so what is only immutable is no fault."""
    return (refusal for refusal in of_update(changes) if refusal.effect is EffectName.REFUSED)
