"""`capi-diff diff`."""

from capi_normalizers.checks.remarks import Level

from ..config.settings import View
from ..reports.present import present
from ..system.console import Outcome
from . import check, session


def run(request: session.Request, view: View) -> Outcome:
    comparison = session.compared(request)
    mentions = [
        f"{remark.identity}: {remark.cause} [{remark.id}; see capi-diff check]"
        for remark in check.remarks(comparison, request.setup.reader)
        if remark.level is Level.FINDING
    ]
    return present(comparison.warning(then=mentions), view)
