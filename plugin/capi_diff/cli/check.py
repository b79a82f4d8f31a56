"""`capi-diff check`, and its report."""

from collections.abc import Sequence

from capi_normalizers import Report
from capi_normalizers.checks.remark import Level, Remark
from capi_normalizers.model.values import Object

from .. import pipeline
from ..pipeline import Run
from ..reports import json_report
from ..settings import Format
from ..system import console
from ..system.console import Outcome, Painter, Style, count

_LEVELS: dict[Level, tuple[str, str, Style]] = {
    Level.FINDING: ("findings", "finding", "red"),
    Level.NOTICE: ("notices", "notice", "yellow"),
    Level.UNCHECKED: ("unchecked", "not checked", "dim"),
}


def execute(run: Run) -> Outcome:
    run.diagnostics.warns_of_duplicate_keys = False  # It has a finding for each.
    report, remarks = pipeline.against_live(run, for_check=True).checked()
    if run.settings.output is Format.JSON:
        text = _as_json(remarks, report)
    else:
        text = _as_text(remarks, report, console.painter(run.settings.color))
    return Outcome(text, int(any(remark.level is Level.FINDING for remark in remarks)))


def _as_text(remarks: Sequence[Remark], report: Report, paint: Painter) -> str:
    lines = [paint(f"not seen: {what}: {reason}", "red") for what, reason in report.unseen]
    for level, (_, word, colour) in _LEVELS.items():
        for remark in (remark for remark in remarks if remark.level == level):
            lines.append(paint(f"{word} [{remark.id}] {remark.identity or ''}".rstrip(), colour))
            lines += [paint(f"  cause: {remark.cause}"), paint(f"  fix: {remark.fix}"), ""]
    found, notices, unchecked = (sum(remark.level == level for remark in remarks) for level in _LEVELS)
    lines.append(paint(f"{count(found, 'finding')}, {count(notices, 'notice')}, {unchecked:,} not checked.", "bold"))
    return "\n".join(lines) + "\n"


def _as_json(remarks: Sequence[Remark], report: Report) -> str:
    lists = {key: [_entry(r) for r in remarks if r.level == level] for level, (key, _, _) in _LEVELS.items()}
    if report.unseen:
        lists["unseen"] = [{"what": what, "reason": reason} for what, reason in report.unseen]
    return json_report.dumps({"version": json_report.VERSION, **lists, "warnings": list(report.warnings)})


def _entry(remark: Remark) -> Object:
    subject = {"object": remark.identity._asdict()} if remark.identity else {}
    return {"id": remark.id, **subject, "cause": remark.cause, "fix": remark.fix}
