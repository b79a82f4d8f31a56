"""From the engine's verdicts to findings, which are plain values, each drift with its cause."""

from collections.abc import Iterable

from ..engine import explainers, history, walk
from ..engine.cursor import Cursor
from ..engine.history import Reach
from ..engine.verdicts import Verdict
from ..model.paths import Step
from ..model.values import ABSENT, same
from ..ownership.managers import Manager, Role
from ..results import Cause, CauseName, Finding


def explained(verdict: Verdict) -> Finding:
    cursor, rule, is_order = verdict
    desired, live = _orders(cursor) if is_order else (cursor.desired, cursor.live)
    return Finding(cursor.path, desired, live, rule, cursor.positions, is_order)


def drift(verdict: Verdict) -> Finding:
    cursor = verdict.cursor
    return explained(verdict)._replace(cause=cause_of(verdict), hint=_hint(cursor))


def _orders(cursor: Cursor) -> tuple[list[Step], list[Step]]:
    """The names of the items that both lists have, in the desired and in the live order."""
    paired = walk.pairing(cursor)
    shared = {i: step for (d, i), step in zip(paired.pairs, paired.steps, strict=True) if d >= 0 and i >= 0}
    return list(shared.values()), [shared[index] for index in sorted(shared)]


def _hint(cursor: Cursor) -> str:
    wants_text = isinstance(cursor.live, str) or cursor.schema.type == "string"
    is_flexible = cursor.schema.quantity or (cursor.pair.described and not cursor.schema.type)
    if type(cursor.desired) not in (int, float, bool) or not wants_text or is_flexible:
        return ""
    read_as = "a boolean" if type(cursor.desired) is bool else "a number"
    return f"YAML reads Git's value as {read_as}, but this field holds a string: quote it"


def cause_of(verdict: Verdict) -> Cause:
    """Who made a drift. No answer claims more than managedFields and the last-applied annotation show."""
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
