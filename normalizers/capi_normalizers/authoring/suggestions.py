"""Drafting a pack from objects that are known to be settled. A draft stays only if it works and its case passes."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from ..drift import findings
from ..drift.compare import Compared, Comparison
from ..drift.judgement import Judgement, judge
from ..engine import history
from ..engine.cursor import Cursor
from ..model import paths
from ..model.errors import PackError
from ..model.objects import Identity
from ..model.values import Object
from ..ownership.managers import Role
from ..results import CauseName, Finding
from ..rules.catalog import Catalog, Pack
from . import cases, drafts, lint
from . import format as pack_format
from .drafts import Draft

_PACK = "draft"


class Passed(NamedTuple):
    """A drift that got no rule."""

    identity: Identity
    finding: Finding
    reason: str


class Suggestions:
    def __init__(self, comparison: Comparison, is_secret: Callable[[Compared, Finding], bool]) -> None:
        self._knowledge, self._is_secret = comparison.knowledge, is_secret
        self.rules: list[Object] = []
        self.passed: list[Passed] = []
        for one in comparison.in_order():
            while one.result.drift and self._adds_a_rule_for(one):
                pass

    @property
    def pack(self) -> Object:
        return {"format": pack_format.FORMAT, "rules": self.rules}

    def _catalog(self, *more: Object) -> Catalog:
        return Catalog((*self._knowledge.catalog.packs, Pack(_PACK, self.pack | {"rules": [*self.rules, *more]})))

    def _judged(self, one: Compared, catalog: Catalog) -> Judgement:
        return judge(one.desired or {}, one.stored or {}, self._knowledge._replace(catalog=catalog), one.basis)

    def _adds_a_rule_for(self, one: Compared) -> bool:
        judged, passed = self._judged(one, self._catalog()), []
        for verdict in judged.drift:
            finding = findings.drift(verdict)
            if not (reason := self._objection(one, finding, verdict.cursor)):
                entries = (
                    self._entry(one, draft)
                    for draft in drafts.for_finding(finding, judged.root.desired, judged.root.live)
                )
                if entry := next((entry for entry in entries if self._works(entry, one, finding, judged)), None):
                    self.rules.append(entry)
                    return True
            passed.append(Passed(one.result.identity, finding, reason or "it looks like a real difference"))
        self.passed += passed
        return False

    def _objection(self, one: Compared, finding: Finding, cursor: Cursor) -> str:
        if finding.cause.name is CauseName.EDITED_IN_CLUSTER or history.has_owner(cursor, Role.PERSON):
            return f"{finding.cause.manager or 'its writer'} is no known controller, so a person may have written it"
        if self._is_secret(one, finding):
            return "its value is secret"
        names = "".join(step for step in finding.path if isinstance(step, str))
        if re.search(r"[*{}]", names) or "${" in json.dumps([finding.desired, finding.live], default=str):
            return "a rule would read its name or its value as a pattern"
        return ""

    def _entry(self, one: Compared, draft: Draft) -> Object:
        group, kind = one.result.identity.group_kind
        field = next(step for step in reversed(draft.path) if isinstance(step, str))
        name = re.sub("[^a-z0-9]+", "-", f"{kind}-{field}".lower()).strip("-")
        version = one.result.api_version.rpartition("/")[2]
        return {
            "id": f"{_PACK}/{name}-{len(self.rules) + 1}",
            "type": draft.type.value,
            "kinds": [f"{group or 'core'}/{kind}"],
            "paths": [paths.show(draft.path)],
            **draft.options,
            "reason": draft.reason,
            "source": f"Drafted from {one.result.identity}. Find it in the provider's source, and name the file.",
            "cases": [{"version": version} | draft.case],
        }

    def _works(self, entry: Object, one: Compared, finding: Finding, before: Judgement) -> bool:
        try:
            lint.check_pack(self.pack | {"rules": [entry]}, _PACK)
        except PackError:
            return False
        catalog = self._catalog(entry)
        after = self._judged(one, catalog)
        is_used = any(verdict.rule and verdict.rule.id == entry["id"] for verdict in after.explained)
        if not is_used or finding in map(findings.drift, after.drift) or len(after.drift) >= len(before.drift):
            return False
        (typed,) = (typed for typed in catalog.for_kind(one.result.identity.group_kind) if typed.rule.id == entry["id"])
        return not any(cases.failures(typed, catalog, []))
