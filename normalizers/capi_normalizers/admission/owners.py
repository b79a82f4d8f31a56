"""The managedFields that go with an answer: a value that is kept keeps its owner.

The API server records an apply before it asks any webhook. By then the applier has taken each field that it would
change, so its next manifest could erase a provider's value just by leaving the field out. The server stores the
managedFields that a mutating webhook answers with (apiserver, pkg/endpoints/handlers/fieldmanager/admission.go).
"""

from typing import NamedTuple

from ..drift.judgement import Judgement
from ..model import objects
from ..model.values import ABSENT, Json, Location, Object, dig, list_at, map_at, same, text_at
from ..ownership import field_sets
from ..ownership.field_sets import Locator, Member
from ..pairing import moved_fields
from ..rules.catalog import Catalog
from ..rules.rule import RuleType

_ANOTHERS_VALUE = (RuleType.FILLED, RuleType.DELEGATED)
"""The other rules keep Git's own value in another spelling, and that is the applier's to own."""


class Update(NamedTuple):
    """One object as it is, as the applier asks for it, and as the webhook answers."""

    live: Object
    requested: Object
    answer: Object


class _Writer(NamedTuple):
    """What tells one managedFields entry from another (managedfields/internal, BuildManagerIdentifier)."""

    name: str
    operation: str
    subresource: str
    version: str

    @classmethod
    def of(cls, entry: Object) -> "_Writer":
        operation = text_at(entry, "operation")
        version = "" if operation == "Apply" else text_at(entry, "apiVersion")
        return cls(text_at(entry, "manager"), operation, text_at(entry, "subresource"), version)


def managed_fields(update: Update, applier: str, judged: Judgement, catalog: Catalog) -> list[Object]:
    """The request's entries, with what the apply did not change back in its owners' hands."""
    before, after = _entries(update.live), _entries(update.requested)
    entries = before | after  # In the stored order, so that the server can tell when an apply changed nothing.
    fields = {writer: map_at(after.get(writer), "fieldsV1") for writer in entries}
    for writer, entry in entries.items():
        earlier = map_at(before.get(writer), "fieldsV1")
        if earlier == fields[writer]:
            continue
        held, holds = field_sets.members(earlier), field_sets.members(fields[writer])
        if writer.name == applier and not writer.subresource:
            holds -= _anothers(holds - held, update.requested, judged)
        if (writer.name, writer.operation) != (applier, "Apply"):
            holds |= _not_overwritten(held - holds, _at_version(update, objects.version(entry), catalog))
        fields[writer] = field_sets.of_members(holds)
    return [entry | {"fieldsV1": fields[writer]} for writer, entry in entries.items() if fields[writer]]


def _entries(obj: Object) -> dict[_Writer, Object]:
    entries = list_at(obj, "metadata", "managedFields")
    return {_Writer.of(entry): entry for entry in entries if isinstance(entry, dict)}


def _anothers(gained: set[Member], requested: Object, judged: Judgement) -> set[Member]:
    """Where the answer holds a provider's or an autoscaler's value in place of the applier's."""
    kept: set[Location] = {
        cursor.desired_location
        for cursor, rule, _ in judged.explained
        if rule and rule.type in _ANOTHERS_VALUE and cursor.desired is not ABSENT
    }
    locator = Locator(requested)
    locations = {member: locator.locate(member) or () for member in gained}
    return {member for member, at in locations.items() if any(at[: depth + 1] in kept for depth in range(len(at)))}


def _not_overwritten(lost: set[Member], update: Update) -> set[Member]:
    """An atomic list that gets a real change and keeps a provider's fields has both as its owners."""
    locators = [Locator(obj) for obj in update]
    returned = set()
    for member in lost:
        live, requested, answer = (_value(locator, member) for locator in locators)
        if same(answer, live) or not same(answer, requested):
            returned.add(member)
    return returned


def _value(locator: Locator, member: Member) -> Json:
    location = locator.locate(member)
    return ABSENT if location is None else dig(locator.document, *location)


def _at_version(update: Update, version: str, catalog: Catalog) -> Update:
    """An entry names fields as the API version does that its manager wrote at."""
    kind, requested_version = objects.group_kind(update.live), objects.version(update.live)
    if version == requested_version:
        return update

    def converted(obj: Object) -> Object:
        moves = moved_fields.version_moves(obj, kind, requested_version, version, catalog.moves(kind))
        return moved_fields.convert(obj, moves) if moves else obj

    return Update(*map(converted, update))
