"""The engine's verdicts on one pair of objects. Findings, patches and noise are all views of a judgement."""

from collections.abc import Callable
from typing import NamedTuple

from ..engine import prepare, verdicts
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..knowledge import Knowledge
from ..model.values import ABSENT, Location, Object
from ..pairing.moved_fields import Move
from ..pairing.objects import Basis
from . import findings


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
        found = [one if one.rule else one._replace(rule=excuse(desired, findings.explained(one))) for one in found]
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
