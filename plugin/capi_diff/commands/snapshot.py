"""`capi-diff snapshot`."""

from ..reports import redact, snapshot
from ..system import console
from ..system.console import Outcome
from . import session


def run(request: session.Request) -> Outcome:
    session.pruning(request.scope)  # A selector that `diff` could not read is refused here too.
    reader = request.setup.reader
    live = session.with_live(request, reader.desired(request.paths)).live
    return Outcome(snapshot.render(map(redact.stored, live)), 0, console.warned(reader.warnings))
