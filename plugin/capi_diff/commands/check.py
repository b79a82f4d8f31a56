"""`capi-diff check`."""

from capi_normalizers.checks import run as checks
from capi_normalizers.checks.remarks import Level, Remark, Unserved
from capi_normalizers.drift.compare import Comparison

from ..cluster.scope import Scope
from ..config.settings import TextOrJson
from ..inputs.manifests import Reader, Repeat
from ..reports import check_report
from ..system import console
from ..system.console import Colour, Outcome
from . import delivered, session


def run(request: session.Request, output: TextOrJson, color: Colour) -> Outcome:
    reader = request.setup.reader
    found = remarks(*delivered.compared(request._replace(scope=Scope(controllers=True))), reader)
    if output is TextOrJson.JSON:
        text = check_report.as_json(found, reader.warnings, reader.unseen)
    else:
        text = check_report.as_text(found, reader.unseen, console.painter(color))
    status = int(any(remark.level is Level.FINDING for remark in found))
    return session.concluded(Outcome(text, status, console.warned(reader.warnings)), reader)


def remarks(
    comparison: Comparison, unserved: Unserved | None, reader: Reader, findings_only: bool = False
) -> list[Remark]:
    """The library's remarks, after those that only the text of the input shows."""
    first_of_each_object = {repeat.identity: repeat for repeat in reversed(reader.repeats)}
    return [*map(_duplicate_key, first_of_each_object.values()), *checks.remarks(comparison, unserved, findings_only)]


def _duplicate_key(repeat: Repeat) -> Remark:
    cause = f"{repeat.where}: the duplicate key {repeat.key!r} overrides an earlier one, which is lost"
    fix = "put `---` between two objects, or remove one of the keys"
    return Remark(Level.FINDING, "duplicate-key", repeat.identity, cause, fix)
