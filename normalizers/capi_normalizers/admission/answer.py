"""The answer to an apply: the live object, plus only the real drift."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..drift import findings, json_patch
from ..drift.judgement import Judgement, judge
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..knowledge import Knowledge
from ..model import objects
from ..model.values import ABSENT, Object, dig, list_at, same, text_at, too_deep
from ..ownership.managers import Reputation
from ..pairing import validation
from ..pairing.objects import Basis
from ..results import Finding
from ..rules import rule as engine_rules
from ..rules.catalog import Catalog
from . import owners

_NEVER_TOUCHED = ("apiVersion", "kind", "metadata", "status")


class Ruling(StrEnum):
    KEPT = "kept"
    """The apply would have undone something that is no drift, and the answer keeps that."""
    NOTHING_TO_KEEP = "nothing-to-keep"
    NOT_AN_APPLY = "not-an-apply"
    DOUBT = "doubt"


class Admission(NamedTuple):
    """Unless the ruling is `kept`, `object` is the requested object itself."""

    ruling: Ruling
    object: Object
    kept: tuple[Finding, ...] = ()
    doubt: str = ""


def admit(
    requested: Object,
    live: Object,
    *,
    manager: str,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    context: Iterable[Object] = (),
) -> Admission:
    """Decide on an update. `requested` and `live` are a review's `object` and `oldObject`; neither is changed.

    `manager` is the request's field manager. `context` holds the cluster's CRDs, ClusterClasses and autoscalers.
    """
    validation.check_types([requested], "requested")
    validation.check_types([live], "live")
    return admit_with(Knowledge.of((), context, catalog, crds), requested, live, manager)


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
    entries = owners.managed_fields(owners.Update(live, requested, answer), manager, judged, knowledge.catalog)
    if entries != list_at(requested, "metadata", "managedFields"):
        answer["metadata"] = answer["metadata"] | {"managedFields": entries}
    return Admission(Ruling.KEPT, answer, tuple(map(findings.explained, judged.explained)))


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
    drift += [verdict._replace(rule=None) for verdict in explained if verdict.rule is engine_rules.WITHHELD]
    explained = [verdict for verdict in explained if verdict.rule is not engine_rules.WITHHELD]
    strangers = {item.path for verdict in drift if (item := _keyless_item(verdict.cursor))}
    if not strangers:
        return judged._replace(drift=drift, explained=explained)

    def is_inherited(verdict: Verdict) -> bool:
        return any(place.path in strangers for place in verdict.cursor.lineage())

    drift += [verdict._replace(rule=None) for verdict in explained if is_inherited(verdict)]
    return judged._replace(drift=drift, explained=[verdict for verdict in explained if not is_inherited(verdict)])


def _keyless_item(cursor: Cursor) -> Cursor | None:
    """The nearest list item around a cursor that both sides have, if only its position pairs it."""
    shared = (place for place in cursor.lineage() if place.indexes and ABSENT not in (place.desired, place.live))
    item = next(shared, None)
    return item if item and isinstance(item.step, int) else None
