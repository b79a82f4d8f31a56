"""From a group's reasons to its trace, which lets a report show each edit beside the machines that it touches."""

from collections.abc import Callable, Mapping
from itertools import islice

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

Reveal = Callable[[Finding, TemplateDiff], TemplateChange]
"""What a report may show of a template's field. Only the caller knows what is a secret."""
_MOST_TEMPLATE_CHANGES = 6


class Tracer:
    """Without `reveal`, no trace holds a template's value."""

    def __init__(
        self, states: States, effects: Effects, sources: Mapping[Identity, str], reveal: Reveal | None
    ) -> None:
        self._changed = states.changed
        self._effects, self._sources, self._reveal = effects, sources, reveal
        self._findings: dict[EditedField, tuple[Path, ...]] = {}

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
        fields = ((finding, diff) for diff in diffs for finding in diff.findings)
        shown = tuple(self._reveal(*field) for field in islice(fields, _MOST_TEMPLATE_CHANGES))
        return Trace(edits, shown, sum(len(diff.findings) for diff in diffs) - len(shown))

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
