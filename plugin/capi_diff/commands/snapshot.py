"""`capi-diff snapshot`."""

from ..reports import redact, snapshot
from ..system import console
from ..system.console import Outcome
from . import delivered, session


def run(request: session.Request) -> Outcome:
    session.pruning(request.scope)  # A selector that `diff` could not read is refused here too.
    reader = request.setup.reader
    sides = session.with_live(request, delivered.read(request).objects)
    notes = console.warned([*reader.warnings, *session.unserved_warnings(sides.unserved)])
    return session.concluded(Outcome(snapshot.render(map(redact.stored, sides.live)), 0, notes), reader)
