"""From a group's reasons to its trace, which lets a report show each edit beside the machines that it touches."""

from collections.abc import Callable, Mapping
from itertools import islice

from ..model.objects import Identity
from ..model.paths import Path
from ..results import Finding
from ..rules.rule import EffectName
from ..traces import Edit, TemplateChange, Trace
from .effects import Effects
from .groups import EditedField, GroupForecast, TemplateDiff

Reveal = Callable[[Finding, TemplateDiff], TemplateChange]
"""What a report may show of a template's field. Only the caller knows what is a secret."""
_MOST_TEMPLATE_CHANGES = 6


class Tracer:
    """Without `reveal`, no trace holds a template's value."""

    def __init__(self, effects: Effects, sources: Mapping[Identity, str], reveal: Reveal | None) -> None:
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
            changes = self._effects.changes_at(edit)
            self._findings[edit] = tuple(change.finding.path for change in changes if not change.finding.rule)
        return Edit(edit.identity, self._sources.get(edit.identity, ""), edit.path, self._findings[edit], caveat)
