"""From the engine's verdicts to findings, which are plain values."""

from ..engine import walk
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..model.paths import Step
from ..results import Finding
from . import causes, effects


def explained(verdict: Verdict) -> Finding:
    cursor, rule, is_order = verdict
    desired, live = _orders(cursor) if is_order else (cursor.desired, cursor.live)
    return Finding(cursor.path, desired, live, rule, cursor.positions, is_order)


def drift(verdict: Verdict) -> Finding:
    cursor = verdict.cursor
    return explained(verdict)._replace(effect=effects.of(cursor), cause=causes.of(verdict), hint=_hint(cursor))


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
