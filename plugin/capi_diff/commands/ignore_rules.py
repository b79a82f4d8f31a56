"""`capi-diff ignore-rules`."""

from enum import StrEnum

from ..reports.ignore import argocd, common, flux
from ..system import console
from ..system.console import Outcome
from . import delivered, session


class HostName(StrEnum):
    ARGOCD = "argocd"
    FLUX = "flux"


def run(request: session.Request, host: HostName) -> Outcome:
    comparison, unserved = delivered.compared(request)
    text, refusals = common.render(comparison, argocd.HOST if host is HostName.ARGOCD else flux.HOST)
    warnings = console.warned([*session.unserved_warnings(unserved), *comparison.report.warnings])
    return session.concluded(Outcome(text, 0, [*warnings, *refusals]), request.setup.reader)
