"""The engine's verdicts on one pair of objects, and the plain findings that are made of them, each with its cause."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..engine import explainers, history, prepare, verdicts, walk
from ..engine.cursor import Cursor
from ..engine.history import Reach
from ..engine.verdicts import Verdict
from ..knowledge import Knowledge
from ..model.paths import Step
from ..model.values import ABSENT, Location, Object, same
from ..ownership.managers import Manager, Role
from ..pairing.moved_fields import Move
from ..pairing.objects import Basis
from ..results import Cause, CauseName, Finding


class Judgement(NamedTuple):
    root: Cursor
    drift: list[Verdict]
    explained: list[Verdict]
    stored: Object
    """The live object as it was given."""
    stored_at: dict[Location, Location]
    """Where the cluster keeps each value that a webhook moved away from Git's path."""

    def letting_through(self, is_drift: Callable[[Verdict], bool]) -> "Judgement":
        """This judgement with some of its explained verdicts taken for drift."""
        taken = [verdict._replace(rule=None) for verdict in self.explained if is_drift(verdict)]
        explained = [verdict for verdict in self.explained if not is_drift(verdict)]
        return self._replace(drift=self.drift + taken, explained=explained)


def judge(desired: Object, live: Object, knowledge: Knowledge, basis: Basis = Basis.MANIFEST) -> Judgement:
    root, webhook_moves = prepare.prepare(desired, live, knowledge, basis)
    found = verdicts.beneath(root)
    for move in webhook_moves:
        found = _told_once(found, root, move)
    for excuse in knowledge.excuses:
        found = [one if one.rule else one._replace(rule=excuse(desired, explained(one))) for one in found]
    return Judgement(
        root,
        drift=[verdict for verdict in found if verdict.rule is None],
        explained=[verdict for verdict in found if verdict.rule],
        stored=live,
        stored_at={move.target: move.source for move in webhook_moves},
    )


def _told_once(found: list[Verdict], root: Cursor, move: Move) -> list[Verdict]:
    """A value that a webhook moved is told once, at Git's path."""
    cursor = root
    for step in move.target:
        cursor = cursor.field(step) if isinstance(step, str) else cursor.item(step, (step, step))
    own = [verdict for verdict in found if verdict.cursor.live_location == move.target]
    if cursor.desired is ABSENT and (root.pair.is_prediction or all(verdict.rule for verdict in own)):
        return [verdict for verdict in found if verdict not in own]
    if own:
        return found
    cursor.live = ABSENT  # What stood here was only the copy that `prepare` made.
    return [*found, Verdict(cursor, move.by.rule)]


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
