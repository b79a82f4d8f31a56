"""The rules that might explain one false alarm, narrowest first, each with its case."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..model import paths
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, is_zero
from ..results import Finding
from ..rules.comparators import COMPARATORS
from ..rules.rule import RuleType

_SPELLINGS = ("version-prefix", "duration", "quantity", "timestamp")
_LIKELY_KEYS = ("name", "id", "key", "path", "type")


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
