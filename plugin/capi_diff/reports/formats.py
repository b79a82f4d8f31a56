"""From a masked report to an Outcome: the chosen format, the notes for standard error and the exit status."""

from collections.abc import Sequence

from capi_normalizers import Report
from capi_normalizers.drift.compare import Comparison

from ..settings import Format, Settings
from ..system import console
from ..system.console import Outcome
from . import forecast_wording, gate, wording
from .redact import Redactor


def outcome(report: Report, parts: Sequence[tuple[Report, Comparison]], given: Settings, redactor: Redactor) -> Outcome:
    """Each format is imported only when chosen, since the external diff is started once for every object."""
    verdict = gate.judge(report, [comparison.knowledge.context for _, comparison in parts], given)
    report = report._replace(breaches=verdict.breaches)
    paint, notes = console.painter(given.color), list[str]()
    if given.output is not Format.TEXT:
        notes += (f"warning: {notice}" for notice in wording.notices(report))
    if given.output in (Format.PATCH, Format.UNIFIED):
        notes += (f"not compared: {left.identity}: {left.reason}" for left in report.skipped)
        notes += [*forecast_wording.waivers(report), *wording.ledger(report)]
    if given.output is Format.UNIFIED:
        notes += forecast_wording.breaches(report)
    match given.output:
        case Format.PATCH:
            from . import json_report

            output, left_out = json_report.patches([patch for part in parts for patch in redactor.patches(*part)])
            notes += [*forecast_wording.obstacles(report), *left_out]
        case Format.JSON:
            from . import json_report

            output = json_report.render(report, given.explain)
        case Format.UNIFIED:
            from . import unified

            bodies = {key: one for part in parts for key, one in redactor.bodies(*part).items()}
            output = unified.render(report, bodies, paint, given.explain)
        case Format.MARKDOWN:
            from . import markdown

            output = markdown.render(report, given.explain, given.fold)
        case Format.TEXT:
            from . import text

            output = text.render(report, paint, given.explain, given.fold)
    return Outcome(output, int(verdict.fails), [*notes, *verdict.notes], given.output is Format.TEXT)
