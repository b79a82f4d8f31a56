"""The words that the text and Markdown reports share."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from capi_normalizers import ABSENT, Finding, Report, Result, format_path
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Json
from capi_normalizers.results import CauseName, Fate, Status
from capi_normalizers.rules.rule import EffectName

from ..system.console import count
from .redact import MASK

ONE_LINE = 110
_LONGEST = 2000
_NAMES_SHOWN = 3
_CAUSES = {
    CauseName.CHANGED_IN_GIT: "changed in Git",
    CauseName.REMOVED_FROM_GIT: "removed from Git",
    CauseName.EDITED_IN_CLUSTER: "edited in the cluster",
    CauseName.WRITTEN_BY_CONTROLLER: "written by a controller",
}
OUT_OF_SYNC = (Status.DRIFTED, Status.MISSING, Status.EXTRA)
_IN_A_PLAN = {Status.DRIFTED: "changed", Status.MISSING: "added", Status.EXTRA: "removed", Status.IN_SYNC: "unchanged"}
WHOLE_OBJECT = {
    Status.MISSING: "missing: in Git, but not in the cluster",
    Status.EXTRA: "extra: gone from Git, so a sync deletes it",
}


def cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({len(text):,} characters)"


def inline(value: Json) -> str:
    if value is ABSENT:
        return "(absent)"
    if isinstance(value, str):
        return cut(value if value.startswith(MASK) else writer.scalar(value))
    return cut(json.dumps(value, ensure_ascii=False))


def change_lines(finding: Finding) -> list[str]:
    """A finding's path and values. The first line starts with ~, + or -, and any further ones are a diff."""
    live, desired, path = finding.live, finding.desired, cut(format_path(finding.path))
    if finding.is_order:
        return [f"~ {path}: the order differs", cut("- " + " ".join(live)), cut("+ " + " ".join(desired))]
    sign = "+" if live is ABSENT else "-" if desired is ABSENT else "~"
    sides = [side for side in (live, desired) if side is not ABSENT]
    has_lines = any(isinstance(side, str) and "\n" in side.strip("\n") for side in sides)
    short = " -> ".join(map(inline, sides))
    if len(short) <= ONE_LINE and not has_lines:
        return [f"{sign} {path}: {short}"]
    from . import line_diff

    if len(sides) == 2 and has_lines and all(isinstance(side, str) for side in sides):
        return [f"{sign} {path}", *map(cut, line_diff.hunks(live.split("\n"), desired.split("\n")))]
    marked = [(mark, side) for mark, side in (("-", live), ("+", desired)) if side is not ABSENT]
    return [f"{sign} {path}", *(cut(f"{mark} {line}") for mark, side in marked for line in writer.lines(side))]


def effect(finding: Finding, replicas: int | None) -> str:
    name, rule = finding.effect.name, finding.effect.rule
    machines = f" ({count(replicas, 'machine')})" if replicas is not None else ""
    return f"{name}{machines}: {rule.reason}" if rule else "effect unknown"


def cause(report: Report, finding: Finding) -> str:
    if report.is_plan:
        return ""  # Every change comes from Git, so saying so would only be noise.
    name, manager, time = finding.cause
    when = f" at {time}" if time else ""
    if name in (CauseName.CHANGED_IN_GIT, CauseName.REMOVED_FROM_GIT):
        return _CAUSES[name] + (f"; last applied by {manager}{when}" if manager else "")
    if name in _CAUSES:
        return _CAUSES[name] + (f": {manager}, which last wrote{when or ' at an unknown time'}" if manager else "")
    return f"cause unknown; {manager} last wrote the whole value{when}" if manager else ""


def some(names: Sequence[str], shown: int = _NAMES_SHOWN) -> str:
    rest = len(names) - shown
    return ", ".join(names[:shown]) + (f" and {rest:,} more" if rest > 0 else "")


def reach(result: Result, shown: int) -> str:
    names = [f"{cluster.namespace}/{cluster.name}" for cluster in result.reaches]
    return f"reaches {count(len(names), 'Cluster')}: {some(names, shown)}"


def effect_counts(results: Iterable[Result]) -> list[tuple[EffectName, int]]:
    """How many objects have each effect, gravest first."""
    counts = Counter(name for result in results for name in result.effects)
    return [(name, counts[name]) for name in EffectName if counts[name]]


def status(report: Report, one: Status) -> str:
    return _IN_A_PLAN[one] if report.is_plan else "in sync" if one is Status.IN_SYNC else one


def whole_object(report: Report, result: Result) -> str:
    """What is said of an object that only one side has."""
    words = WHOLE_OBJECT.get(result.status, "")
    return _IN_A_PLAN[result.status] if words and report.is_plan else words


def heading(result: Result) -> str:
    return f"{result.identity} (from {result.source})" if result.source else str(result.identity)


def verdict(report: Report) -> str:
    parts = [f"{report.with_status(one):,} {status(report, one)}" for one in OUT_OF_SYNC if report.with_status(one)]
    if not report.unseen and not report.doubts and not report.has_drift:
        parts.append("no change" if report.is_plan else "no drift")
    parts.append(f"{report.with_status(Status.IN_SYNC):,} {status(report, Status.IN_SYNC)}")
    if report.skipped:
        parts.append(f"{len(report.skipped):,} not compared")
    total = count(len(report.objects) + report.identical + len(report.skipped), "object")
    incomplete = f" Incomplete: {count(len(report.unseen), 'input')} could not be read." if report.unseen else ""
    return f"{total}: {', '.join(parts)}.{incomplete}"


def notices(report: Report) -> list[str]:
    return [f"{result.identity}: {notice}" for result in report.objects for notice in result.notices]


def unseen(report: Report) -> list[str]:
    return [f"not seen: {what}: {reason}" for what, reason in report.unseen]


def ledger(report: Report) -> list[str]:
    """One line, unless there is no changed file to account for."""
    fates = Counter(one.fate for one in report.ledger)
    told = ", ".join(f"{fates[fate]:,} {fate.replace('-', ' ')}" for fate in Fate if fates[fate])
    return [f"{count(len(report.ledger), 'changed file')}: {told}."] if told else []


def explained_count(report: Report) -> int:
    return sum(len(result.explained) for result in report.objects)


def direction(report: Report) -> str:
    return "base -> head" if report.is_plan else "live -> desired"
