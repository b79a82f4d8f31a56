"""`capi-diff ignore-rules`."""

from enum import StrEnum

from ..reports.ignore import argocd, common, flux
from ..system import console
from ..system.console import Outcome
from . import session


class HostName(StrEnum):
    ARGOCD = "argocd"
    FLUX = "flux"


def run(request: session.Request, host: HostName) -> Outcome:
    comparison = session.compared(request)
    text, refusals = common.render(comparison, argocd.HOST if host is HostName.ARGOCD else flux.HOST)
    return Outcome(text, 0, [*console.warned(comparison.report.warnings), *refusals])
