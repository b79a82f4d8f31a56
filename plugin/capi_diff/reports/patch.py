"""One RFC 6902 patch per drifted object, for `kubectl patch --type json`."""

from collections.abc import Iterator

from capi_normalizers import Report, Result, paths, repair
from capi_normalizers.findings import IN_SYNC
from capi_normalizers.objects import GroupKind
from capi_normalizers.repair import Operation
from capi_normalizers.values import Object, dig, leaves, same

from .. import redact
from . import json_report


def render(report: Report) -> tuple[str, list[str]]:
    """The patches, and notes on what they leave out."""
    entries = [_entry(result) for result in report.objects if result.status != IN_SYNC]
    notes = [
        f"the patch for {entry['kind']} {entry['name']} leaves out secret values; apply its manifest instead"
        for entry in entries
        if "withheld" in entry
    ]
    return json_report.dumps(entries), notes


def _entry(result: Result) -> Object:
    assert result.live is not None or not result.drift
    kept: list[Operation] = []
    withheld: list[str] = []
    for operation in repair.operations(result):
        kind, location = _scope(result, operation)
        shown = redact.masked(kind, location, operation.value)
        if same(shown, operation.value):
            kept.append(operation)
        elif operation.op == "test":
            kept += _public_guards(operation, shown)
        else:
            withheld.append(paths.pointer(operation.location))
    entry = json_report.named(result.identity, result.api_version) | {"status": result.status}
    entry["patch"] = [operation.as_json() for operation in kept]
    return entry | {"withheld": withheld} if withheld else entry


def _scope(result: Result, operation: Operation) -> tuple[GroupKind, tuple[str | int, ...]]:
    holders = [dig(result.live, *operation.location[:depth]) for depth in range(len(operation.location))]
    return redact.scope(result.identity.group_kind, operation.location, holders)


def _public_guards(guard: Operation, shown: object) -> Iterator[Operation]:
    for location, value in leaves(guard.value):
        if same(dig(shown, *location), value):
            yield Operation("test", guard.location + location, value)
