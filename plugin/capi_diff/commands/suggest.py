"""`capi-diff rules suggest`."""

from capi_normalizers import Finding, format_path
from capi_normalizers.authoring.suggestions import Suggestions
from capi_normalizers.drift.compare import Compared
from capi_normalizers.kubeyaml import writer

from ..reports import redact
from ..system import console
from ..system.console import Outcome, count
from . import delivered, session


def _is_secret(one: Compared, finding: Finding) -> bool:
    return not finding.is_order and redact.finding(finding, one) != finding


def run(request: session.Request) -> Outcome:
    """Exits 1 if some drift got no rule."""
    comparison, unserved = delivered.compared(request)
    found = Suggestions(comparison, _is_secret)
    notes = console.warned([*session.unserved_warnings(unserved), *request.setup.reader.warnings])
    for identity, finding, reason in found.passed:
        shown = redact.finding(finding, comparison.compared[identity])
        notes.append(f"no rule for {identity} {format_path(shown.path)}: {reason}")
    missing = [one.identity for one in comparison.report.objects if not comparison.compared[one.identity].stored]
    notes += (f"no rule for {identity}: it is missing" for identity in missing)
    notes.append(f"drafted {count(len(found.rules), 'rule')}")
    outcome = Outcome(writer.dump(found.pack), int(bool(found.passed or missing)), notes)
    return session.concluded(outcome, request.setup.reader)
