"""The one step between a comparison and any format: all that it gives back is free of secrets.

Masking comes after the comparison, so that a report shows which secrets changed and never their values.
"""

import json
from collections.abc import Iterator

from capi_normalizers import ABSENT, Finding, Report, Result
from capi_normalizers.drift import json_patch
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.drift.json_patch import Op, Operation
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Json, Location, Object, clone, dig, leaves, map_at, same, text_at
from capi_normalizers.pairing import bookkeeping
from capi_normalizers.results import Status

from .masking import masked, scope
from .shown import Bodies, Patch


def text(words: str) -> str:
    return str(masked(("", ""), (), words))


def _step(step: paths.Step) -> paths.Step:
    if isinstance(step, paths.Key):
        return paths.Key(tuple((name, masked(("", ""), (), value)) for name, value in step.fields))
    return paths.Member(masked(("", ""), (), step.value)) if isinstance(step, paths.Member) else step


def _holders(body: Json, location: Location) -> list[Json]:
    return [dig(body, *location[:depth]) for depth in range(len(location))]


def finding(found: Finding, one: Compared) -> Finding:
    """The finding as a report may show it. The sides of a reordering become the items' names."""
    path = tuple(map(_step, found.path))
    if found.is_order:
        desired, live = ([paths.show((_step(step),)) for step in side] for side in (found.desired, found.live))
        return found._replace(path=path, desired=desired, live=live)
    sides = zip(_holders(one.desired, found.desired_location), _holders(one.live, found.live_location), strict=True)
    holders = [desired if dig(desired, "kind") == "Secret" else live for desired, live in sides]
    kind, location = scope(one.result.identity.group_kind, found.live_location, holders)
    desired = masked(kind, location, found.desired, found.live, "desired")
    live = masked(kind, location, found.live, found.desired, "live")
    return found._replace(path=path, desired=desired, live=live)


def report(comparison: Comparison, explained_too: bool) -> Report:
    """The report with its findings masked. Explained ones that will not be shown keep only their number."""

    def shown(result: Result) -> Result:
        one, explained = comparison.compared[result.identity], result.explained
        if explained_too or not explained:
            explained = tuple(finding(found, one) for found in explained)
        else:
            explained = (explained[0]._replace(path=(), desired=ABSENT, live=ABSENT),) * len(explained)
        return result._replace(drift=tuple(finding(found, one) for found in result.drift), explained=explained)

    return comparison.report._replace(objects=tuple(map(shown, comparison.report.objects)))


def _out_of_sync(comparison: Comparison) -> list[Compared]:
    results = comparison.report.objects
    return [comparison.compared[result.identity] for result in results if result.status is not Status.IN_SYNC]


def patches(comparison: Comparison) -> list[Patch]:
    return [_patch(one, comparison) for one in _out_of_sync(comparison)]


def _patch(one: Compared, comparison: Comparison) -> Patch:
    result = one.result
    patch = Patch(result.identity, result.api_version, result.status, [], [])
    for operation in json_patch.operations(comparison.judgement(result.identity)) if result.drift else ():
        kind, location = scope(result.identity.group_kind, operation.location, _holders(one.live, operation.location))
        shown = masked(kind, location, operation.value)
        if same(shown, operation.value):
            patch.operations.append(operation)
        elif operation.op is Op.TEST:
            patch.operations.extend(_public_guards(operation, shown))
        else:
            patch.withheld.append(operation.location)
    return patch


def _public_guards(guard: Operation, shown: Json) -> Iterator[Operation]:
    for location, value in leaves(guard.value):
        if same(dig(shown, *location), value):
            yield Operation(Op.TEST, guard.location + location, value)


def bodies(comparison: Comparison) -> dict[objects.Identity, Bodies]:
    found = {}
    for one in _out_of_sync(comparison):
        kind = one.result.identity.group_kind
        live, desired = ABSENT if one.live is None else one.live, _without_drift(one, comparison)
        found[one.result.identity] = Bodies(
            masked(kind, (), live, desired, "live"), masked(kind, (), desired, live, "desired")
        )
    return found


def _without_drift(one: Compared, comparison: Comparison) -> Json:
    if not one.result.drift:
        return bookkeeping.comparable(one.desired) if one.desired else ABSENT
    import jsonpatch

    operations = json_patch.operations(comparison.judgement(one.result.identity), as_stored=False)
    return jsonpatch.apply_patch(clone(one.live), clone([op.as_json() for op in operations]), in_place=True)


def stored(obj: Object) -> Object:
    """A live object for a snapshot, with placeholders that a later comparison knows."""
    kind = objects.group_kind(obj)
    safe: Object = masked(kind, (), obj, mask=objects.WITHHELD)
    if applied := text_at(objects.annotations(obj), objects.LAST_APPLIED):
        # The annotation's keys are what shows a removal from Git, so they stay.
        try:
            manifest = json.dumps(masked(kind, (), json.loads(applied), mask=objects.WITHHELD))
        except ValueError:
            manifest = objects.WITHHELD
        map_at(safe, "metadata", "annotations")[objects.LAST_APPLIED] = manifest
    return safe
