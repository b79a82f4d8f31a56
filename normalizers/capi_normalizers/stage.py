"""Setting a pair of objects up for the walk: one shape, the record of ownership, the schema and the rules."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from . import conditions, objects, ownership, reshape, schema, yaml_reader
from .catalog import Catalog
from .objects import Context, Inventory
from .ownership import Record
from .reshape import Move
from .schema import Schemas
from .spots import Scene, Spot
from .values import ABSENT, Json, Location, Object, list_at, text_at


class Knowledge(NamedTuple):
    """All that a comparison knows beyond the pair in hand."""

    catalog: Catalog
    schemas: Schemas
    context: Context


class Stage(NamedTuple):
    root: Spot
    webhook_moves: list[Move]


def gather(desired: Inventory, live: Inventory, catalog: Catalog | None, crds: Iterable[Object]) -> Knowledge:
    context = Context(desired, live)
    return Knowledge(catalog or Catalog(), Schemas.of(context, list(crds)), context)


def prepare(desired: Object, live: Object, knowledge: Knowledge, prediction: str = "") -> Stage:
    """`live` may be empty, for a job that has no cluster to look at."""
    kind, version = objects.group_kind(desired), objects.version(desired)
    moved = [rule for rule in knowledge.catalog.for_kind(kind) if rule.type == "moved"]
    desired_body, stored = reshape.comparable(desired), reshape.comparable(live)

    def in_git_version(body: Object, have: str) -> tuple[Object, list[Move] | None]:
        moves = reshape.version_moves(body, kind, have, version, moved) if have != version else None
        return reshape.convert(body, moves) if moves else body, moves

    live_body, version_moves = in_git_version(stored, objects.version(live))
    webhook_moves = reshape.webhook_moves(desired_body, live_body, kind, moved)
    if webhook_moves:
        live_body = reshape.copy_back(live_body, webhook_moves)

    def last_applied() -> Json:
        manifest = _last_applied(live)
        return (manifest and in_git_version(reshape.comparable(manifest), objects.version(manifest))[0]) or ABSENT

    def locate(location: Location) -> tuple[Object, Location]:
        return stored, reshape.stored_location(stored, version_moves or [], location)

    managers = ownership.read_managers(list_at(live, "metadata", "managedFields"), knowledge.catalog.role_of)
    if kind == objects.SECRET:
        managers = [manager._replace(fields=reshape.secret_fields(manager.fields)) for manager in managers]
    elsewhere = [manager for manager in managers if version_moves and manager.version == objects.version(live)]
    record = Record(managers, last_applied, elsewhere, locate, lambda spot: conditions.applying(spot, "keyed"))
    scene = Scene(
        _with_identity(desired_body, desired, desired),
        _with_identity(live_body, live or desired, desired),
        knowledge.context,
        record,
        prediction,
        converted=version_moves is not None,
        bundled=bool(schema.bundled_facts(kind)),
    )
    node, state = knowledge.schemas.root(kind, version), knowledge.catalog.state(kind, version)
    return Stage(Spot(scene, None, "", desired_body, live_body, node, state), webhook_moves)


def _with_identity(body: Object, source: Object, desired: Object) -> Object:
    """Conditions may read a name or a status, which the walk must not see."""
    named = {key: value for key in ("name", "namespace") if (value := text_at(source, "metadata", key))}
    whole = {"apiVersion": desired["apiVersion"], "kind": desired["kind"], **body}
    return whole | {"metadata": named | body["metadata"]} | {key: source[key] for key in source.keys() & {"status"}}


def _last_applied(live: Object) -> Object | None:
    """The annotation's manifest. One that a controller copied from another object says nothing of this one."""
    try:
        manifest = json.loads(text_at(objects.annotations(live), objects.LAST_APPLIED) or "0")
    except (ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or yaml_reader.too_deep(manifest):
        return None
    return manifest if text_at(manifest, "kind") in ("", text_at(live, "kind")) else None
