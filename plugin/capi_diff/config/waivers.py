"""A project's waivers: each accepts one drift, for two values and until one day."""

import time
from collections.abc import Iterable, Sequence

from capi_normalizers import Finding, Rule, format_path
from capi_normalizers.drift.compare import Compared
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, same
from capi_normalizers.results import Waived, WaiverState
from capi_normalizers.rules.rule import RuleType

from . import project_file
from .project_file import Waiver

_RULE_ID = "project/waiver"


class Waivers:
    def __init__(self, waivers: Sequence[Waiver]) -> None:
        self._waivers, self._today = waivers, time.strftime("%Y-%m-%d")

    def excuse(self, desired: Object, finding: Finding) -> Rule | None:
        if not (waiver := self._accepting(desired, finding)):
            return None
        reason = f"Accepted until {waiver.until}: {waiver.reason}"
        return Rule(_RULE_ID, RuleType.EXCUSE, reason, waiver.owner or "the project", project_file.NAME)

    def _accepting(self, desired: Object, finding: Finding) -> Waiver | None:
        identity = objects.identify(desired)
        for waiver in self._waivers:
            is_its_object = (waiver.kind, waiver.name) == (identity.kind, identity.name)
            if not is_its_object or waiver.namespace not in ("", identity.namespace) or waiver.until < self._today:
                continue
            has_its_values = same([waiver.desired, waiver.live], [finding.desired, finding.live])
            if has_its_values and waiver.path == format_path(finding.path):
                return waiver
        return None

    def account(self, compared: Iterable[Compared]) -> tuple[Waived, ...]:
        used = [
            self._accepting(one.desired, finding)
            for one in (compared if self._waivers else ())
            for finding in one.result.explained
            if one.desired and finding.rule and finding.rule.id == _RULE_ID
        ]
        return tuple(
            Waived(
                self._state(one, used), one.kind, one.namespace, one.name, one.path, one.until, one.owner, one.reason
            )
            for one in self._waivers
        )

    def _state(self, waiver: Waiver, used: list[Waiver | None]) -> WaiverState:
        if waiver.until < self._today:
            return WaiverState.EXPIRED
        return WaiverState.IN_FORCE if any(one is waiver for one in used) else WaiverState.UNMATCHED
