"""From a Report to an Outcome: the chosen format, the notes for standard error and the exit status."""

from capi_normalizers import Report

from .. import console, redact
from ..console import Outcome
from ..settings import View


def present(report: Report, view: View) -> Outcome:
    notes = [f"warning: {warning}" for warning in report.warnings]
    if view.output in ("patch", "unified"):
        notes += [f"not compared: {left.identity}: {left.reason}" for left in report.skipped]
    paint = console.painter(view.color)
    # Each format is imported only when chosen, since the external diff is started once for every object.
    if view.output == "patch":
        from . import patch

        output, left_out = patch.render(report)
        notes += left_out
    elif view.output == "unified":
        from . import unified

        output = unified.render(report, paint, view.explain)
    elif view.output == "json":
        from . import json_report

        output = json_report.render(redact.report(report, explained_too=True), view.explain)
    elif view.output == "markdown":
        from . import markdown

        output = markdown.render(redact.report(report, view.explain), view.explain, view.fold)
    else:
        from . import text

        output = text.render(redact.report(report, view.explain), paint, view.explain, view.fold)

    if not view.fail_on:
        return Outcome(output, int(report.has_drift), notes)
    effects = {effect for result in report.objects for effect in result.effects}
    if "unknown" in effects.difference(view.fail_on):
        notes.append("warning: some drift has an unknown effect, which passes the gate; add unknown to --fail-on")
    return Outcome(output, int(not effects.isdisjoint(view.fail_on)), notes)
