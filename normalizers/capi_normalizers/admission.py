"""What an admission webhook answers to an apply: the live object plus only the real drift, each with its owners."""

from typing import NamedTuple

from .drift import json_patch, judgement
from .drift.judgement import Judgement, judge
from .engine.cursor import Cursor
from .knowledge import Knowledge
from .model import objects
from .model.values import ABSENT, Json, Location, Object, dig, list_at, map_at, same, text_at, too_deep
from .ownership import field_sets
from .ownership.field_sets import Locator, Member
from .ownership.managers import Reputation
from .pairing import moved_fields
from .pairing.objects import Basis
from .rules import rule as engine_rules
from .rules.catalog import Catalog
from .rules.rule import RuleType
from .rulings import Admission, Ruling

_NEVER_TOUCHED = ("apiVersion", "kind", "metadata", "status")
_ANOTHERS_VALUE = (RuleType.FILLED, RuleType.DELEGATED)
"""The other rules keep Git's own value in another spelling, and that is the applier's to own."""


def admit_with(knowledge: Knowledge, requested: Object, live: Object, manager: str) -> Admission:
    basis = _how_applied(requested, manager, knowledge.catalog)
    if basis is None:
        return Admission(Ruling.NOT_AN_APPLY, requested)
    if _body(requested) == _body(live):
        return Admission(Ruling.NOTHING_TO_KEEP, requested)
    if doubt := _unfit(requested, live):
        return Admission(Ruling.DOUBT, requested, doubt=doubt)
    judged = _decided(judge(requested, live, knowledge, basis))
    if judged.drift and not judged.explained:
        return Admission(Ruling.NOTHING_TO_KEEP, requested)
    mended = json_patch.mended(judged) if judged.drift else live
    if judged.drift and _decided(judge(requested, mended, knowledge, basis)).drift:
        return Admission(Ruling.DOUBT, requested, doubt="the real drift cannot be applied by itself")
    answer = {name: requested[name] for name in _NEVER_TOUCHED if name in requested} | _body(mended)
    if same(_body(answer), _body(requested)):
        return Admission(Ruling.NOTHING_TO_KEEP, requested)
    entries = _managed_fields(_Update(live, requested, answer), manager, judged, knowledge.catalog)
    if entries != list_at(requested, "metadata", "managedFields"):
        answer["metadata"] = answer["metadata"] | {"managedFields": entries}
    return Admission(Ruling.KEPT, answer, tuple(map(judgement.explained, judged.explained)))


def _body(obj: Object) -> Object:
    return {name: value for name, value in obj.items() if name not in _NEVER_TOUCHED}


def _how_applied(requested: Object, manager: str, catalog: Catalog) -> Basis | None:
    """A review does not say what kind of patch it was, but the server has already recorded that in the object."""
    if catalog.reputation_of(manager) is not Reputation.APPLIER:
        return None
    entries = list_at(requested, "metadata", "managedFields")
    operations = {text_at(entry, "operation") for entry in entries if dig(entry, "manager") == manager}
    if "Apply" in operations:
        return Basis.SERVER_SIDE_PREDICTION
    keeps_a_manifest = objects.annotations(requested).keys() & {objects.LAST_APPLIED, objects.HELM_RELEASE}
    return Basis.CLIENT_SIDE_PREDICTION if keeps_a_manifest else None


def _unfit(requested: Object, live: Object) -> str:
    if objects.identify(requested) != objects.identify(live) or objects.version(requested) != objects.version(live):
        return "the two objects differ in name, kind or API version"
    if objects.group_kind(live) == objects.SECRET:
        return "a Secret is never changed"
    return "the object is nested too deeply" if too_deep([_body(requested), _body(live)]) else ""


def _decided(judged: Judgement) -> Judgement:
    """The verdicts that shape the answer. Labels and annotations are always the request's.

    What looks like a secret's placeholder was not compared, so it arrives as it is. An item that has no key and has
    drifted may be another item altogether, and must not inherit the old one's fills.
    """
    drift = [verdict for verdict in judged.drift if not verdict.cursor.in_metadata]
    explained = [verdict for verdict in judged.explained if not verdict.cursor.in_metadata]
    judged = judged._replace(drift=drift, explained=explained)
    judged = judged.letting_through(lambda verdict: verdict.rule is engine_rules.WITHHELD)
    strangers = {item.path for verdict in judged.drift if (item := _keyless_item(verdict.cursor))}
    if not strangers:
        return judged
    return judged.letting_through(lambda verdict: any(place.path in strangers for place in verdict.cursor.lineage()))


def _keyless_item(cursor: Cursor) -> Cursor | None:
    """The nearest list item around a cursor that both sides have, if only its position pairs it."""
    shared = (place for place in cursor.lineage() if place.indexes and ABSENT not in (place.desired, place.live))
    item = next(shared, None)
    return item if item and isinstance(item.step, int) else None


class _Update(NamedTuple):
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


def _managed_fields(update: _Update, applier: str, judged: Judgement, catalog: Catalog) -> list[Object]:
    """The request's entries, with what the apply did not change back in its owners' hands.

    The API server records an apply before it asks any webhook. By then the applier has taken each field that it would
    change, so its next manifest could erase a provider's value just by leaving the field out. The server stores the
    managedFields that a mutating webhook answers with (apiserver pkg/endpoints/handlers/fieldmanager/admission.go).
    """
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


def _not_overwritten(lost: set[Member], update: _Update) -> set[Member]:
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


def _at_version(update: _Update, version: str, catalog: Catalog) -> _Update:
    """An entry names fields as the API version does that its manager wrote at."""
    kind, requested_version = objects.group_kind(update.live), objects.version(update.live)
    if version == requested_version:
        return update

    def converted(obj: Object) -> Object:
        moves = moved_fields.version_moves(obj, kind, requested_version, version, catalog.moves(kind))
        return moved_fields.convert(obj, moves) if moves else obj

    return _Update(*map(converted, update))
