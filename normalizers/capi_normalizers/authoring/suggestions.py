"""Drafting a pack from objects that are known to be settled. A draft stays only if it works and its case passes."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..drift import judgement
from ..drift.compare import Compared, Comparison
from ..drift.judgement import Judgement, judge
from ..engine import history
from ..engine.cursor import Cursor
from ..model import paths
from ..model.errors import PackError
from ..model.objects import Identity
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, is_zero
from ..ownership.managers import Role
from ..results import CauseName, Finding
from ..rules.catalog import Catalog, Pack
from ..rules.comparators import COMPARATORS
from ..rules.rule import RuleType
from . import cases, lint
from . import format as pack_format

_SPELLINGS = ("version-prefix", "duration", "quantity", "timestamp")
_LIKELY_KEYS = ("name", "id", "key", "path", "type")
_PACK = "draft"


class Draft(NamedTuple):
    type: RuleType
    path: Path
    options: Object
    reason: str
    case: Object


def for_finding(finding: Finding, desired: Object, live: Object) -> Iterator[Draft]:
    """`desired` and `live` are the whole objects."""
    path = tuple(step if isinstance(step, str) else paths.ANY_ITEM for step in finding.path)
    for depth in (depth for depth, step in enumerate(finding.path) if isinstance(step, int)):
        lists = dig(desired, *finding.desired_location[:depth]), dig(live, *finding.live_location[:depth])
        yield from _of_order(path[:depth], *lists)
    if finding.is_order:
        return
    if isinstance(name := path[-1], str):
        for draft in _of_field(path, finding.desired, finding.live):
            in_its_mapping = {side: {} if value is ABSENT else {name: value} for side, value in draft.case.items()}
            yield draft._replace(case={"at": paths.show(path[:-1])} | in_its_mapping)
    elif finding.desired is ABSENT:
        case = {"at": paths.show(path[:-1]), "live": [finding.live], "noise": [], "real": [_another(finding.live)]}
        yield Draft(RuleType.ADDED, path, {"items": [finding.live]}, "The provider appends this item.", case)


def _of_order(path: Path, desired: Json, live: Json) -> Iterator[Draft]:
    if not isinstance(desired, list) or not isinstance(live, list):
        return
    for key in _LIKELY_KEYS:
        wanted, held = ([dig(item, key) for item in side] for side in (desired, live))
        are_keys = all(isinstance(name, str) for name in wanted + held) and len(set(wanted)) == len(wanted) > 1
        if are_keys and wanted != held[: len(wanted)] and all(held.count(name) == 1 for name in wanted):
            first, second = ({key: name} for name in wanted[:2])
            case = {"at": paths.show(path), "live": [second, first], "noise": [first, second]}
            case["real"] = [first, _another(second)]
            yield Draft(RuleType.KEYED, path, {"keys": [[key]]}, f"Items are known by `{key}`, in any order.", case)


def _of_field(path: Path, desired: Json, live: Json) -> Iterator[Draft]:
    case = {"live": live, "noise": desired, "real": _another(desired if live is ABSENT else live)}
    if ABSENT in (desired, live) and is_zero(desired if live is ABSENT else live):
        yield Draft(RuleType.OMITTED, path, {}, "A zero here means the same as nothing.", case)
    elif live is not ABSENT and (desired is ABSENT or is_zero(desired)):
        reason = "The provider fills in this value. If it differs between objects, widen `value`."
        blanks = [] if desired is ABSENT else [desired]
        yield Draft(RuleType.FILLED, path, {"value": [live], "blanks": blanks}, reason, case)
    elif ABSENT not in (desired, live):
        for name in (name for name in _SPELLINGS if COMPARATORS[name].equivalent(desired, live)):
            yield Draft(RuleType.EQUIVALENT, path, {"comparator": name}, "The provider respells the value.", case)
        if isinstance(desired, str) and isinstance(live, str) and desired.casefold() == live.casefold():
            options = {"aliases": {desired: live}}
            yield Draft(RuleType.EQUIVALENT, path, options, "The provider changes the letter case.", case)


def _another(value: Json) -> Json:
    """The nearest value that means something else."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, dict):
        return {name: _another(inner) for name, inner in value.items()} or {"other": "other"}
    if isinstance(value, list):
        return list(map(_another, value)) or ["other"]
    raised, count = re.subn("[0-9]+", lambda number: str(int(number[0]) + 1), str(value), count=1)
    return raised if count else f"{value}-other"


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
        for one in comparison.compared.values():
            while one.drift and self._adds_a_rule_for(one):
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
            finding = judgement.drift(verdict)
            if not (reason := self._objection(one, finding, verdict.cursor)):
                entries = (
                    self._entry(one, draft) for draft in for_finding(finding, judged.root.desired, judged.root.live)
                )
                if entry := next((entry for entry in entries if self._works(entry, one, finding, judged)), None):
                    self.rules.append(entry)
                    return True
            passed.append(Passed(one.identity, finding, reason or "it looks like a real difference"))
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
        group, kind = one.identity.group_kind
        field = next(step for step in reversed(draft.path) if isinstance(step, str))
        name = re.sub("[^a-z0-9]+", "-", f"{kind}-{field}".lower()).strip("-")
        version = one.api_version.rpartition("/")[2]
        return {
            "id": f"{_PACK}/{name}-{len(self.rules) + 1}",
            "type": draft.type.value,
            "kinds": [f"{group or 'core'}/{kind}"],
            "paths": [paths.show(draft.path)],
            **draft.options,
            "reason": draft.reason,
            "source": f"Drafted from {one.identity}. Find it in the provider's source, and name the file.",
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
        if not is_used or finding in map(judgement.drift, after.drift) or len(after.drift) >= len(before.drift):
            return False
        (typed,) = (typed for typed in catalog.for_kind(one.identity.group_kind) if typed.rule.id == entry["id"])
        return not any(cases.failures(typed, catalog, []))
