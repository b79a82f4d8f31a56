"""The one step between a comparison and any format: all that it gives back is free of secrets.

Masking comes after the comparison, so that a report shows which secrets changed and never their values.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Report, Result
from capi_normalizers.drift import json_patch
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.drift.json_patch import Op, Operation
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Json, Location, Object, dig, leaves, same, text_at
from capi_normalizers.pairing import bookkeeping
from capi_normalizers.results import Status

from . import masking, secret_text
from .masking import Masker, Zone
from .shown import Bodies, Patch

_EITHER, _DESIRED, _LIVE = Masker(), Masker("desired"), Masker("live")


def also_mask(secrets: Iterable[str]) -> None:
    """From now on these are secrets wherever they stand."""
    secret_text.KNOWN.update(secrets)


def text(words: str) -> str:
    return str(_EITHER(Zone.PLAIN, words))


def _step(step: paths.Step) -> paths.Step:
    if isinstance(step, paths.Key):
        return paths.Key(tuple(_EITHER(Zone.PLAIN, dict(step.fields)).items()))
    return paths.Member(_EITHER(Zone.PLAIN, step.value)) if isinstance(step, paths.Member) else step


class _Sides(NamedTuple):
    """An object's zone and both of its sides, which all of its findings share."""

    top: Zone
    desired: Object | None
    live: Object | None

    @classmethod
    def of(cls, one: Compared) -> "_Sides":
        return cls(masking.top(one.result.identity.group_kind), one.desired, one.live)


def _zone(sides: _Sides, desired_location: Location, live_location: Location) -> Zone:
    zone, desired, live = sides
    for ours, theirs in zip(desired_location, live_location, strict=True):
        zone = masking.inside(zone, theirs if ours == -1 else ours, (desired, live))
        desired, live = dig(desired, ours), dig(live, theirs)
    return zone


def finding(found: Finding, one: Compared) -> Finding:
    """The finding as a report may show it. The sides of a reordering become the items' names."""
    return _finding(found, _Sides.of(one))


def _finding(found: Finding, sides: _Sides) -> Finding:
    path = tuple(map(_step, found.path))
    if found.is_order:
        desired, live = ([paths.show((_step(step),)) for step in side] for side in (found.desired, found.live))
        return found._replace(path=path, desired=desired, live=live)
    zone = _zone(sides, found.desired_location, found.live_location)
    desired, live = _DESIRED(zone, found.desired, found.live), _LIVE(zone, found.live, found.desired)
    return found._replace(path=path, desired=desired, live=live)


def report(comparison: Comparison, explained_too: bool) -> Report:
    """The report with its findings masked. Explained ones that will not be shown keep only their number."""

    def shown(result: Result) -> Result:
        if not (result.drift or result.explained or result.notices):
            return result
        sides, explained = _Sides.of(comparison.compared[result.identity]), result.explained
        if explained_too or not explained:
            explained = tuple(_finding(found, sides) for found in explained)
        else:
            explained = (explained[0]._replace(path=(), desired=ABSENT, live=ABSENT),) * len(explained)
        drift = (_finding(found, sides) for found in result.drift)
        overwrites = (_finding(found, sides) for found in result.overwrites)
        notices = tuple(map(text, result.notices))
        return result._replace(drift=tuple(drift), explained=explained, notices=notices, overwrites=tuple(overwrites))

    whole = comparison.report
    return whole._replace(
        objects=tuple(map(shown, whole.objects)),
        groups=tuple(group._replace(because=tuple(map(text, group.because))) for group in whole.groups),
        refused=tuple(one._replace(reason=text(one.reason)) for one in whole.refused),
        stalled=tuple(one._replace(reason=text(one.reason)) for one in whole.stalled),
        unseen=tuple(one._replace(reason=text(one.reason)) for one in whole.unseen),
        warnings=tuple(map(text, whole.warnings)),
    )


def _out_of_sync(comparison: Comparison) -> list[Compared]:
    results = comparison.report.objects
    return [comparison.compared[result.identity] for result in results if result.status is not Status.IN_SYNC]


def patches(comparison: Comparison) -> list[Patch]:
    return [_patch(one, comparison) for one in _out_of_sync(comparison)]


def _patch(one: Compared, comparison: Comparison) -> Patch:
    """Half a change can be worse than none, so if one value must be withheld, the whole patch is."""
    result, sides = one.result, _Sides.of(one)
    patch = Patch(result.identity, result.api_version, result.status, [], [])
    operations = json_patch.guarded(comparison.judgement(result.identity)) if result.drift else []
    edits = [operation for operation in operations if operation.op is not Op.TEST]
    sets_secret = any(
        not same(_finding(found, sides).desired, found.desired) for found in result.drift if not found.is_order
    )
    if sets_secret or any(not same(_shown_value(edit, sides), edit.value) for edit in edits):
        return patch._replace(withheld=[edit.location for edit in edits])
    guards = [
        guard for test in operations if test.op is Op.TEST for guard in _public_guards(test, _shown_value(test, sides))
    ]
    return patch._replace(operations=[*guards, *edits])


def _shown_value(operation: Operation, sides: _Sides) -> Json:
    return _EITHER(_zone(sides, operation.location, operation.location), operation.value)


def _public_guards(guard: Operation, shown: Json) -> Iterator[Operation]:
    if same(shown, guard.value):
        yield guard
        return
    for location, value in leaves(guard.value):
        if same(dig(shown, *location), value):
            yield Operation(Op.TEST, guard.location + location, value)


def bodies(comparison: Comparison) -> dict[objects.Identity, Bodies]:
    found = {}
    for one in _out_of_sync(comparison):
        zone, _, body = _Sides.of(one)
        live, desired = ABSENT if body is None else body, _without_drift(one, comparison)
        found[one.result.identity] = Bodies(_LIVE(zone, live, desired), _DESIRED(zone, desired, live))
    return found


def _without_drift(one: Compared, comparison: Comparison) -> Json:
    if not one.result.drift:
        return bookkeeping.comparable(one.desired) if one.desired else ABSENT
    return json_patch.mended(comparison.judgement(one.result.identity), as_stored=False)


def stored(obj: Object) -> Object:
    """A live object for a snapshot, with placeholders that a later comparison knows."""
    zone, withheld = masking.top(objects.group_kind(obj)), Masker(mask=objects.WITHHELD)
    safe: Object = withheld(zone, obj)
    if applied := text_at(objects.annotations(obj), objects.LAST_APPLIED):
        # The annotation's keys are what shows a removal from Git, so they stay.
        objects.annotations(safe)[objects.LAST_APPLIED] = withheld.copy_in(applied, zone) or objects.WITHHELD
    return safe
