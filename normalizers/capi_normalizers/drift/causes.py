"""Who made a drift. Each answer claims no more than managedFields and the last-applied annotation show."""

from collections.abc import Iterable

from ..engine import explainers, history
from ..engine.cursor import Cursor
from ..engine.history import Reach
from ..engine.verdicts import Verdict
from ..model.values import ABSENT, same
from ..ownership.managers import Manager, Role
from ..results import Cause, CauseName


def of(verdict: Verdict) -> Cause:
    if verdict.cursor.live is ABSENT:
        return _of_missing_value(verdict.cursor)
    return _of_live_value(verdict.cursor, verdict.is_order)


def _of_missing_value(cursor: Cursor) -> Cause:
    if not history.has_last_applied(cursor) or (cursor.pair.is_prediction and cursor.in_list):
        return Cause()  # managedFields keep no trace of a field that is gone.
    if history.applied(cursor) is ABSENT:
        return _from_git(cursor)
    return Cause(CauseName.EDITED_IN_CLUSTER if _git_is_unchanged(cursor) else CauseName.UNKNOWN)


def _of_live_value(cursor: Cursor, is_order: bool) -> Cause:
    claims = history.claims(cursor)
    direct = [] if is_order else [claim.manager for claim in claims if claim.reach is Reach.ITSELF]
    if any(manager.applies_git for manager in direct):
        return _from_git(cursor)
    if history.applied(cursor) is not ABSENT and (cursor.desired is ABSENT or _live_is_as_applied(cursor)):
        return _from_git(cursor)
    if writer := _latest(manager for manager in direct if manager.role is not Role.APPLIER):
        return _by(
            CauseName.EDITED_IN_CLUSTER if writer.role is Role.PERSON else CauseName.WRITTEN_BY_CONTROLLER, writer
        )
    # Inside an atomic value managedFields name only the last writer of all of it.
    last = _latest(claim.manager for claim in claims if not claim.itemized)
    if last and last.applies_git:
        return _from_git(cursor, last)
    only_annotated = history.has_last_applied(cursor) and not cursor.pair.history.managers
    if only_annotated and not is_order and _git_is_unchanged(cursor):
        return Cause(CauseName.EDITED_IN_CLUSTER)
    return _by(CauseName.UNKNOWN, last)


def _git_is_unchanged(cursor: Cursor) -> bool:
    return same(history.applied(cursor), cursor.desired)


def _live_is_as_applied(cursor: Cursor) -> bool:
    then = cursor.with_desired(history.applied(cursor))
    return same(then.desired, cursor.live) or explainers.equivalent(then) is not None


def _from_git(cursor: Cursor, applier: Manager | None = None) -> Cause:
    applier = applier or _latest(manager for manager in cursor.pair.history.managers if manager.role is Role.APPLIER)
    return _by(CauseName.REMOVED_FROM_GIT if cursor.desired is ABSENT else CauseName.CHANGED_IN_GIT, applier)


def _latest(managers: Iterable[Manager]) -> Manager | None:
    return max(managers, key=lambda manager: manager.time, default=None)


def _by(name: CauseName, manager: Manager | None) -> Cause:
    return Cause(name, manager.name, manager.time) if manager else Cause(name)
