"""Which explained differences Argo CD and Flux still count, and so keep a dashboard red, if no webhook answers."""

from ..engine import history
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..model.values import ABSENT
from ..ownership.managers import Role
from ..results import HostDiff
from ..rules import rule as engine_rules
from ..rules.rule import RuleType


def red_under(verdict: Verdict) -> tuple[HostDiff, ...]:
    rule = verdict.rule
    if not rule or rule is engine_rules.WITHHELD or rule.type is RuleType.IGNORED:
        return ()
    counts = {HostDiff.CLIENT_SIDE: _counts_client_side(verdict), HostDiff.SERVER_SIDE: _counts_server_side(verdict)}
    return tuple(diff for diff in HostDiff if counts[diff])


def _counts_client_side(verdict: Verdict) -> bool:
    """Argo CD trims the live object to Git's keys, but keeps every list item (gitops-engine pkg/diff/diff.go)."""
    cursor = verdict.cursor
    if verdict.rule is engine_rules.QUANTITY and "." not in cursor.pair.live["apiVersion"]:
        return False  # It reads Kubernetes' own kinds through their types.
    if cursor.desired is not ABSENT:
        return True
    return any(item.indexes and item.desired is ABSENT and item.git_sets_parent for item in cursor.lineage())


def _counts_server_side(verdict: Verdict) -> bool:
    """A dry run puts back what Git states, and then the API server and the provider's webhook have their say again."""
    cursor = verdict.cursor
    is_overwritten = cursor.desired is not ABSENT or _lies_in_a_whole_of_gits(cursor)
    if not is_overwritten or verdict.rule in (engine_rules.DEFAULT, engine_rules.QUANTITY, engine_rules.NULL):
        return False
    managers = cursor.pair.history.managers
    if verdict.is_order or not managers:
        return True
    if cursor.live is ABSENT:
        # Whoever dropped the field left no mark on it. A webhook would drop it again, and a controller only later.
        return any(manager.role is not Role.APPLIER and "f:spec" in manager.fields for manager in managers)
    # What only the applier owns was respelled on its way in, and so it is again.
    return any(claim.manager.role is not Role.APPLIER for claim in history.claims(cursor))


def _lies_in_a_whole_of_gits(cursor: Cursor) -> bool:
    """An apply replaces an atomic list or mapping with all that is in it."""
    for place in cursor.lineage():
        holder = place.parent
        if holder and place.git_sets_parent and (holder.schema.atomic or (place.indexes and not holder.schema.merges)):
            return True
    return False
