"""`capi-diff diff`."""

from capi_normalizers.rules.rule import EffectName

from ..config.settings import View
from ..reports.present import present
from ..system.console import Outcome
from . import check, delivered, session

_SAID_ONCE_FOR_A_KIND = ("kind-not-installed", "version-not-served")
_SAID_BY_THE_FORECAST = ("edit-refused", "topology-stalled")


def run(request: session.Request, view: View) -> Outcome:
    comparison, unserved = delivered.compared(request)

    mentions = [
        f"{remark.identity}: {remark.cause} [{remark.id}; see capi-diff check]"
        for remark in check.remarks(comparison, unserved, request.setup.reader, findings_only=True)
        if remark.id not in _SAID_BY_THE_FORECAST and not (unserved and remark.id in _SAID_ONCE_FOR_A_KIND)
    ]
    view = view.within(request.setup.project)
    is_gated_on_deletion = EffectName.DELETE in view.fail_on and set(view.fail_on) != set(EffectName)
    if is_gated_on_deletion and request.scope.prune_selector is None:
        mentions.append("without --prune, --fail-on delete cannot see an object that was removed from Git")
    return present(comparison.warning(*session.unserved_warnings(unserved), then=mentions), view)
