"""A project's waivers: each accepts one drift, for two values and until one day."""

import time
from collections.abc import Sequence

from capi_normalizers import Finding, Rule, format_path
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, same
from capi_normalizers.results import Waived, WaiverState
from capi_normalizers.rules.rule import RuleType

from . import project_file
from .project_file import Waiver


class Waivers:
    def __init__(self, waivers: Sequence[Waiver]) -> None:
        self._waivers, self._today = waivers, time.strftime("%Y-%m-%d")
        self._used: set[int] = set()

    def excuse(self, desired: Object, finding: Finding) -> Rule | None:
        identity = objects.identify(desired)
        for number, waiver in enumerate(self._waivers):
            is_its_object = (waiver.kind, waiver.name) == (identity.kind, identity.name)
            if not is_its_object or waiver.namespace not in ("", identity.namespace) or waiver.until < self._today:
                continue
            has_its_values = same([waiver.desired, waiver.live], [finding.desired, finding.live])
            if has_its_values and waiver.path == format_path(finding.path):
                self._used.add(number)
                reason = f"Accepted until {waiver.until}: {waiver.reason}"
                return Rule("project/waiver", RuleType.EXCUSE, reason, waiver.owner or "the project", project_file.NAME)
        return None

    def account(self) -> tuple[Waived, ...]:
        return tuple(
            Waived(self._state(number), one.kind, one.namespace, one.name, one.path, one.until, one.owner, one.reason)
            for number, one in enumerate(self._waivers)
        )

    def _state(self, number: int) -> WaiverState:
        if self._waivers[number].until < self._today:
            return WaiverState.EXPIRED
        return WaiverState.IN_FORCE if number in self._used else WaiverState.UNMATCHED
