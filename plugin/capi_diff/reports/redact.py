"""The one step between a comparison and any format: all that it gives back is free of secrets.

Masking comes after the comparison, so that a report shows which secrets changed and never their values.
"""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from capi_normalizers import ABSENT, Finding, Group, Identity, Report, Result
from capi_normalizers.drift import json_patch
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.drift.json_patch import Op, Operation
from capi_normalizers.model import objects, paths
from capi_normalizers.model.objects import Context
from capi_normalizers.model.values import Json, Location, Object, dig, leaves, same, text_at
from capi_normalizers.results import Status
from capi_normalizers.traces import Edit, TemplateChange, Trace

from .. import masking
from ..masking import counterparts, texts
from ..masking.known import KnownSecrets
from ..masking.masker import Masker
from ..masking.zones import Zone, inside, top

if TYPE_CHECKING:
    from capi_normalizers.checks.remark import Remark
    from capi_normalizers.forecast.groups import TemplateDiff

MASK = masking.MASK
_UNTOLD = Finding((), ABSENT, ABSENT, None)


class ObjectPatch(NamedTuple):
    identity: Identity
    api_version: str
    status: Status
    operations: list[Operation]
    withheld: list[Location]
    """Every place that it would change, if one of them would have to quote a secret. It then has no operations."""


class Bodies(NamedTuple):
    """A live object, and that object without its drift. A side that lacks the object is ABSENT."""

    live: Json
    desired: Json


class _Zones:
    """Finds the zone of a place in one pair of objects."""

    def __init__(self, kind: objects.GroupKind, desired: Object | None, live: Object | None) -> None:
        self.top, self._desired, self.live = top(kind), desired, live

    @classmethod
    def of(cls, one: Compared) -> "_Zones":
        return cls(one.identity.group_kind, one.desired, one.live)

    def at(self, desired_location: Location, live_location: Location) -> Zone:
        zone, desired, live = self.top, self._desired, self.live
        for ours, theirs in zip(desired_location, live_location, strict=True):
            zone = inside(zone, theirs if ours == -1 else ours, (desired, live))
            desired, live = dig(desired, ours), dig(live, theirs)
        return zone


class Redactor:
    """`secrets` holds values that are secrets wherever they stand. It may still grow."""

    def __init__(self, secrets: KnownSecrets | None = None) -> None:
        self._known = known = secrets or KnownSecrets()
        self._either, self._desired, self._live = (Masker(known, side) for side in ("", "desired", "live"))
        self._withheld = Masker(known, mask=objects.WITHHELD)
        # Many groups share one edit. These two are first called when no more secrets are learnt.
        self._edit, self._sentence = cache(self._masked_edit), cache(self.text)

    def follow_origins(self, context: Context) -> None:
        """From now on, mask what either side's Secrets hold, and what its ClusterClasses write into a secret field."""
        self._known.add_later(_followed_values(context))

    def follow_counterparts(self, comparison: Comparison) -> None:
        """From now on, mask what the other side holds in the place of a value out of a Secret."""
        others = (one for one in comparison.compared.values() if one.identity.group_kind != objects.SECRET)
        findings = filter(None, (one.drift + one.explained for one in others))
        self._known.add([found for own in findings for found in counterparts.of(own, self._known)])

    def text(self, words: str) -> str:
        return self._either.sentence(words)

    def remark(self, remark: "Remark") -> "Remark":
        return remark._replace(cause=self.text(remark.cause), fix=self.text(remark.fix))

    def finding(self, found: Finding, one: Compared) -> Finding:
        """The finding as a report may show it. The sides of a reordering become the items' names."""
        return self._finding(found, _Zones.of(one))

    def _finding(self, found: Finding, zones: _Zones) -> Finding:
        if found.is_order:
            desired, live = ([paths.show((self._step(step),)) for step in side] for side in (found.desired, found.live))
        else:
            zone = zones.at(found.desired_location, found.live_location)
            desired, live = self._desired(zone, found.desired, found.live), self._live(zone, found.live, found.desired)
        return found._replace(path=self._path(found.path), desired=desired, live=live)

    def template_changes(self, diff: "TemplateDiff", most: int) -> list[TemplateChange]:
        # Nothing else compares two templates that have different names.
        self._known.add(list(counterparts.of(diff.findings, self._known)))
        # A patch may have put a variable into a secret field in a way that its text does not show.
        self._known.add(list(_in_secret_fields(diff)))
        return [self._template_change(found, diff) for found in diff.findings[:most]]

    def _template_change(self, found: Finding, diff: "TemplateDiff") -> TemplateChange:
        """A patch can reshape a secret variable past recognition, so all that is made of one is masked."""
        kind = objects.group_kind(diff.after)
        shown = self._finding(found, _Zones(kind, diff.after, diff.before))
        if not all(same(self._either(Zone.CLUSTER_API, variable), variable) for variable in diff.variables):
            path = tuple(itertools.takewhile(lambda step: isinstance(step, str), found.path))
            return TemplateChange(kind[1], path, f"{MASK} (live)", f"{MASK} (desired)")
        return TemplateChange(kind[1], shown.path, shown.live, shown.desired, found.is_order)

    def _path(self, path: paths.Path) -> paths.Path:
        return tuple(map(self._step, path))

    def _step(self, step: paths.Step) -> paths.Step:
        if isinstance(step, str):
            return self._either.key(step)
        if isinstance(step, paths.Key):
            return paths.Key(tuple(self._either(Zone.PLAIN, dict(step.fields)).items()))
        return paths.Member(self._either(Zone.PLAIN, step.value)) if isinstance(step, paths.Member) else step

    def results(self, part: Report, comparison: Comparison, explained_too: bool) -> Report:
        """Masks a report's objects. Explained findings that will not be shown keep only their number."""
        results = (self._result(one, comparison.compared[one.identity], explained_too) for one in part.objects)
        return part._replace(objects=tuple(results))

    def sentences(self, whole: Report) -> Report:
        """Masks all the rest."""
        return whole._replace(
            doubts=tuple(one._replace(reason=self.text(one.reason)) for one in whole.doubts),
            ledger=tuple(one._replace(reason=self.text(one.reason)) for one in whole.ledger),
            deletions=tuple(
                one._replace(cause=self.text(one.cause), safe_way=self.text(one.safe_way)) for one in whole.deletions
            ),
            groups=self._groups(whole.groups),
            skipped=tuple(one._replace(reason=self.text(one.reason)) for one in whole.skipped),
            waivers=tuple(one._replace(reason=self.text(one.reason)) for one in whole.waivers),
            refused=tuple(one._replace(reason=self.text(one.reason)) for one in whole.refused),
            stalled=tuple(
                one._replace(reason=self.text(one.reason), waiting=self._groups(one.waiting)) for one in whole.stalled
            ),
            unseen=tuple(one._replace(reason=self.text(one.reason)) for one in whole.unseen),
            warnings=tuple(map(self.text, whole.warnings)),
        )

    def _groups(self, groups: tuple[Group, ...]) -> tuple[Group, ...]:
        return tuple(
            group._replace(because=tuple(map(self._sentence, group.because)), trace=self._trace(group.trace))
            for group in groups
        )

    def _trace(self, trace: Trace) -> Trace:
        """Its template changes came through `template_changes`."""
        return trace._replace(edits=tuple(map(self._edit, trace.edits)))

    def _masked_edit(self, edit: Edit) -> Edit:
        findings = tuple(map(self._path, edit.findings))
        return Edit(edit.identity, edit.source, self._path(edit.path), findings, self.text(edit.caveat))

    def _result(self, result: Result, one: Compared, explained_too: bool) -> Result:
        if not (result.drift or result.explained or result.notices):
            return result
        return result._replace(
            drift=self._findings(result.drift, one),
            explained=self._findings(result.explained, one) if explained_too else (_UNTOLD,) * len(result.explained),
            overwrites=self._findings(result.overwrites, one),
            notices=tuple(map(self.text, result.notices)),
        )

    def _findings(self, findings: tuple[Finding, ...], one: Compared) -> tuple[Finding, ...]:
        if not findings:
            return ()
        zones = _Zones.of(one)
        return tuple(self._finding(found, zones) for found in findings)

    def patches(self, part: Report, comparison: Comparison) -> list[ObjectPatch]:
        return [self._patch(one, comparison) for _, one in _out_of_sync(part, comparison)]

    def _patch(self, one: Compared, comparison: Comparison) -> ObjectPatch:
        """Half a change can be worse than none, so if one value must be withheld, the whole patch is."""
        zones = _Zones.of(one)

        def shown(operation: Operation) -> Json:
            return self._either(zones.at(operation.location, operation.location), operation.value)

        operations = json_patch.guarded(comparison.judgement(one.identity)) if one.drift else []
        edits = [operation for operation in operations if operation.op is not Op.TEST]
        values = (found for found in one.drift if not found.is_order)
        sets_secret = any(not same(self._finding(found, zones).desired, found.desired) for found in values)
        names_secret = any(self._location(step.location) != step.location for step in operations)
        if sets_secret or names_secret or any(not same(shown(edit), edit.value) for edit in edits):
            places = [self._location(edit.location) for edit in edits]
            return ObjectPatch(one.identity, one.api_version, one.status, [], places)
        guards = [guard for test in operations if test.op is Op.TEST for guard in _public_guards(test, shown(test))]
        return ObjectPatch(one.identity, one.api_version, one.status, [*guards, *edits], [])

    def _location(self, location: Location) -> Location:
        return tuple(self._either.key(step) if isinstance(step, str) else step for step in location)

    def bodies(self, part: Report, comparison: Comparison) -> dict[tuple[Identity, str], Bodies]:
        """By identity and source."""
        found = {}
        for result, one in _out_of_sync(part, comparison):
            zones = _Zones.of(one)
            live, desired = ABSENT if zones.live is None else zones.live, _without_drift(one, comparison)
            found[one.identity, result.source] = Bodies(
                self._live(zones.top, live, desired), self._desired(zones.top, desired, live)
            )
        return found

    def stored(self, obj: Object) -> Object:
        """A live object for a snapshot, with placeholders that a later comparison knows."""
        zone = top(objects.group_kind(obj))
        safe: Object = self._withheld(zone, obj)
        if applied := text_at(objects.annotations(obj), objects.LAST_APPLIED):
            # The annotation's keys are what shows a removal from Git, so they stay.
            objects.annotations(safe)[objects.LAST_APPLIED] = self._withheld.copy_in(applied, zone) or objects.WITHHELD
        return safe


def _followed_values(context: Context) -> Iterator[Json]:
    if context.all(objects.SECRET):
        from ..masking import origins

        yield from origins.in_secrets(context)
    if context.all(objects.CLUSTER_CLASS):
        from ..masking import variables  # The external diff seldom has a class, and must start fast.

        yield from variables.secret_values(context)


def _in_secret_fields(diff: "TemplateDiff") -> Iterator[str]:
    zones = _Zones(objects.group_kind(diff.after), diff.after, diff.before)
    for found in (found for found in diff.findings if not found.is_order):
        zone = zones.at(found.desired_location, found.live_location)
        for side in (found.desired, found.live):
            yield from texts.secrets_in(zone, side)


def _out_of_sync(part: Report, comparison: Comparison) -> list[tuple[Result, Compared]]:
    return [(one, comparison.compared[one.identity]) for one in part.objects if one.status is not Status.IN_SYNC]


def _public_guards(guard: Operation, shown: Json) -> Iterator[Operation]:
    if same(shown, guard.value):
        yield guard
        return
    for location, value in leaves(guard.value):
        if same(dig(shown, *location), value):
            yield Operation(Op.TEST, guard.location + location, value)


def _without_drift(one: Compared, comparison: Comparison) -> Json:
    if not one.drift:
        return objects.comparable(one.desired) if one.desired else ABSENT
    return json_patch.mended(comparison.judgement(one.identity), as_stored=False)
