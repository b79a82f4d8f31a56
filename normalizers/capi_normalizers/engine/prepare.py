"""Setting a pair of objects up for the walk: one shape, the history, the schema and the rules."""

from functools import partial
from typing import NamedTuple

from ..knowledge import Knowledge
from ..model import objects
from ..model.objects import GroupKind
from ..model.values import ABSENT, Json, Object, text_at
from ..ownership import field_sets, managers
from ..pairing import moved_fields
from ..pairing.moved_fields import Move
from ..pairing.objects import Basis
from ..rules.rule_types import Keyed
from . import conditions
from .cursor import Cursor, History, ObjectPair

_keyed_rules = partial(conditions.applying, rule_type=Keyed)


class Prepared(NamedTuple):
    root: Cursor
    webhook_moves: list[Move]


def prepare(desired: Object, live: Object, knowledge: Knowledge, basis: Basis = Basis.MANIFEST) -> Prepared:
    """`live` may be empty, for a job that has no cluster to look at."""
    kind, version, live_version = objects.group_kind(desired), objects.version(desired), objects.version(live)
    moved = knowledge.catalog.moves(kind)
    desired_body, stored = objects.comparable(desired), objects.comparable(live)

    def in_git_version(body: Object, have: str) -> tuple[Object, list[Move] | None]:
        moves = moved_fields.version_moves(body, kind, have, version, moved) if have != version else None
        return moved_fields.convert(body, moves) if moves else body, moves

    live_body, version_moves = in_git_version(stored, live_version)
    if basis is Basis.REVISION and live_version != version:
        live_body = _as_converted(stored, kind, (live_version, version), knowledge) or live_body
    if webhook_moves := moved_fields.webhook_moves(desired_body, live_body, kind, moved):
        live_body = moved_fields.copy_back(live_body, webhook_moves)

    applied: Json = ABSENT
    if basis is Basis.REVISION:
        applied = live_body  # All of an earlier manifest is Git's own.
    elif manifest := managers.last_applied(live):
        applied, _ = in_git_version(objects.comparable(manifest), objects.version(manifest))
    writers = [] if basis is Basis.REVISION else managers.read(live, knowledge.catalog.reputation_of)
    elsewhere = [manager for manager in writers if version_moves and manager.version == live_version]
    pair = ObjectPair(
        _with_identity(desired_body, desired, desired),
        _with_identity(live_body, live or desired, desired),
        knowledge.context,
        History(writers, applied, elsewhere, stored, version_moves or (), field_sets.Walker(), _keyed_rules),
        basis,
        converted=version_moves is not None,
        described=knowledge.schemas.describes(kind),
        is_prediction=basis.is_prediction,
        is_between_revisions=basis is Basis.REVISION,
    )
    schema, rules = knowledge.schemas.root(kind, version), knowledge.catalog.index(kind, version)
    return Prepared(Cursor(pair, None, "", desired_body, live_body, schema, rules), webhook_moves)


def _as_converted(body: Object, kind: GroupKind, between: tuple[str, str], knowledge: Knowledge) -> Object | None:
    """An earlier manifest has not been through the conversion yet, which drops zeros as well as moving fields."""
    from .. import versions
    from ..versions import fields  # The external diff never needs it, and must start fast.

    own = fields.of(kind, between[0], knowledge.catalog) if between[1] == versions.NEW else None
    return own.converted(body) if own else None


def _with_identity(body: Object, source: Object, desired: Object) -> Object:
    """Conditions may read a name or a status, which the walk must not see."""
    named = {key: value for key in ("name", "namespace") if (value := text_at(source, "metadata", key))}
    whole = {"apiVersion": desired["apiVersion"], "kind": desired["kind"], **body}
    return whole | {"metadata": named | body["metadata"]} | {key: source[key] for key in source.keys() & {"status"}}
