"""From a comparison to an Outcome: masking, the chosen format, the notes for standard error and the exit status."""

from capi_normalizers import Report, Result
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.results import Cause
from capi_normalizers.rules.rule import EffectName

from ..config.settings import Format, View
from ..system import console
from ..system.console import Outcome
from . import forecast_wording, redact, wording


def present(comparison: Comparison, view: View) -> Outcome:
    report = redact.report(comparison, explained_too=view.explain or view.output is Format.JSON)
    if report.is_plan and view.output is not Format.JSON:
        report = _without_causes(report)
    in_output = wording.notices(report) if view.output is Format.TEXT else []
    notes = console.warned(warning for warning in report.warnings if warning not in in_output)
    notes += [f"error: {line}" for line in wording.unseen(report)]
    if view.output in (Format.PATCH, Format.UNIFIED):
        notes += [f"not compared: {left.identity}: {left.reason}" for left in report.skipped]
        notes += [
            *forecast_wording.waivers(report),
            *(forecast_wording.obstacles(report) if view.output is Format.PATCH else ()),
        ]
    paint = console.painter(view.color)
    # Each format is imported only when chosen, since the external diff is started once for every object.
    match view.output:
        case Format.PATCH:
            from . import patch

            output, left_out = patch.render(redact.patches(comparison))
            notes += left_out
        case Format.UNIFIED:
            from . import unified

            output = unified.render(report, redact.bodies(comparison), paint, view.explain)
        case Format.JSON:
            from . import json_report

            output = json_report.render(report, view.explain)
        case Format.MARKDOWN:
            from . import markdown

            output = markdown.render(report, view.explain, view.fold)
        case Format.TEXT:
            from . import text

            output = text.render(report, paint, view.explain, view.fold)
    outcome = _gated(Outcome(output, int(report.has_drift), notes), report, view.fail_on)
    return outcome._replace(status=console.FAILURE) if report.unseen else outcome


def _without_causes(report: Report) -> Report:
    """In a plan every change comes from Git, so saying so would only be noise."""

    def plain(result: Result) -> Result:
        return result._replace(drift=tuple(finding._replace(cause=Cause()) for finding in result.drift))

    return report._replace(objects=tuple(map(plain, report.objects)))


def _gated(outcome: Outcome, report: Report, fail_on: list[EffectName]) -> Outcome:
    if not fail_on:
        return outcome
    effects, notes = report.effects, list(outcome.notes)
    if EffectName.UNKNOWN in effects.difference(fail_on):
        notes.append("warning: some drift has an unknown effect, which passes the gate; add unknown to --fail-on")
    return Outcome(outcome.output, int(not effects.isdisjoint(fail_on)), notes)
