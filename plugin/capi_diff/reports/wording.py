"""The sentences about objects that several formats share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from capi_normalizers import Report, Result
from capi_normalizers.results import Fate, Status
from capi_normalizers.rules.rule import EffectName

from ..system.console import count
from . import lines

OUT_OF_SYNC = (Status.DRIFTED, Status.MISSING, Status.EXTRA)
_IN_A_PLAN = {Status.DRIFTED: "changed", Status.MISSING: "added", Status.EXTRA: "removed", Status.IN_SYNC: "unchanged"}


def some(names: Sequence[str]) -> str:
    return lines.plain(lines.names(names))


def sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def effect_counts(results: Iterable[Result]) -> list[tuple[EffectName, int]]:
    """How many objects have each effect, gravest first."""
    counts = Counter(name for result in results for name in result.effects)
    return [(name, counts[name]) for name in EffectName if counts[name]]


def status(report: Report, one: Status) -> str:
    return _IN_A_PLAN[one] if report.is_plan else "in sync" if one is Status.IN_SYNC else one


def tally(report: Report) -> str:
    parts = [f"{report.with_status(one):,} {status(report, one)}" for one in OUT_OF_SYNC if report.with_status(one)]
    if not report.unseen and not report.doubts and not report.has_drift:
        parts.append("no change" if report.is_plan else "no drift")
    parts.append(f"{report.with_status(Status.IN_SYNC):,} {status(report, Status.IN_SYNC)}")
    if report.skipped:
        parts.append(f"{len(report.skipped):,} not compared")
    total = count(len(report.objects) + report.identical + len(report.skipped), "object")
    return f"{total}: {', '.join(parts)}."


def incomplete(report: Report) -> str:
    return f"This answer is incomplete, since {count(len(report.unseen), 'input')} could not be read."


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
