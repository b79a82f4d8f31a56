"""From a group's reasons to its trace, which lets a report show each edit beside the machines that it touches."""

from collections.abc import Callable, Mapping

from ..drift.compare import Compared
from ..model.objects import Identity
from ..model.paths import Key, Path
from ..model.values import dig
from ..results import Finding
from ..rules.rule import EffectName
from ..traces import Edit, TemplateChange, Trace
from .effects import Effects
from .groups import EditedField, GroupForecast, TemplateDiff
from .states import States

Reveal = Callable[[TemplateDiff, int], list[TemplateChange]]
"""What a report may show of so many of a template's fields. Only the caller knows what is a secret."""
_MOST_TEMPLATE_CHANGES = 6
_MOST_OUTCOMES = 20
"""One edit to a class may give each Cluster another value, and a folded report shows just a few."""


class Tracer:
    """Without `reveal`, no trace holds a template's value. With `folds`, only an edit's first outcomes do."""

    def __init__(
        self, states: States, effects: Effects, sources: Mapping[Identity, str], reveal: Reveal | None, folds: bool
    ) -> None:
        self._changed, self._folds = states.changed, folds
        self._effects, self._sources, self._reveal = effects, sources, reveal
        self._findings: dict[EditedField, tuple[Path, ...]] = {}
        self._outcomes: dict[tuple[Edit, ...], set[str]] = {}

    def of(self, group: GroupForecast) -> Trace:
        reasons = group.deciding_reasons
        if reasons[0].effect is EffectName.IN_PLACE:
            return Trace()
        if reasons[0].effect is not EffectName.DELETE:
            reasons = [reason for reason in group.reasons if reason.effect is not EffectName.IN_PLACE]
        edits = tuple(self._edit(*one) for one in dict.fromkeys((reason.edit, reason.words) for reason in reasons))
        if not self._reveal:
            return Trace(edits)
        diffs = {id(reason.template): reason.template for reason in reasons if reason.template}.values()
        findings = [finding for diff in diffs for finding in diff.findings]
        is_shown = not self._folds or self._is_among_the_first(edits, findings)
        most = _MOST_TEMPLATE_CHANGES if is_shown else 0
        shown: list[TemplateChange] = []
        for diff in diffs:
            shown += self._reveal(diff, most - len(shown))
        return Trace(edits, tuple(shown), len(findings) - len(shown))

    def _is_among_the_first(self, edits: tuple[Edit, ...], findings: list[Finding]) -> bool:
        outcomes = self._outcomes.setdefault(edits, set())
        outcome = repr([(finding.path, finding.desired, finding.live) for finding in findings])
        if len(outcomes) < _MOST_OUTCOMES:
            outcomes.add(outcome)
        return outcome in outcomes

    def _edit(self, edit: EditedField, caveat: str) -> Edit:
        if edit not in self._findings:
            drift = [change.finding for change in self._effects.changes_at(edit) if not change.finding.rule]
            own = [finding for finding in drift if not _is_in_another_item(finding, edit, self._changed[edit.identity])]
            self._findings[edit] = tuple(finding.path for finding in own or drift)
        return Edit(edit.identity, self._sources.get(edit.identity, ""), edit.path, self._findings[edit], caveat)


def _is_in_another_item(finding: Finding, edit: EditedField, one: Compared) -> bool:
    """An edit names its item, as in `patches[name=a]`, where a finding may only count it."""
    for depth, (named, counted) in enumerate(zip(edit.path, finding.path, strict=False), 1):
        if isinstance(named, Key) and isinstance(counted, int):
            items = dig(one.desired, *finding.desired_location[:depth]), dig(one.live, *finding.live_location[:depth])
            return not any(map(named.selects, items))
    return False
