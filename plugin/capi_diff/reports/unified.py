"""A unified diff from each live object to that object without its drift. What is explained is context."""

from collections.abc import Iterator

import jsonpatch

from capi_normalizers import ABSENT, Report, Result, format_path, repair, reshape
from capi_normalizers.findings import IN_SYNC
from capi_normalizers.values import Json, clone

from .. import redact, yaml_writer
from ..console import Painter
from . import line_diff, wording

_COLOURS = {"+": "green", "-": "red", "@": "cyan", "#": "dim"}


def render(report: Report, paint: Painter, explain: bool) -> str:
    lines = [line for result in report.objects for line in (*_diff(result), *(_explained(result) if explain else ()))]
    return "".join(paint(line, _COLOURS.get(line[0], "")) + "\n" for line in lines)


def _diff(result: Result) -> Iterator[str]:
    if result.status == IN_SYNC:
        return
    live: Json = ABSENT if result.live is None else result.live
    desired: Json = ABSENT
    if result.drift:
        operations = [operation.as_json() for operation in repair.operations(result, as_stored=False)]
        desired = jsonpatch.apply_patch(clone(live), clone(operations), in_place=True)
    elif result.desired:
        desired = reshape.comparable(result.desired)
    name = "/".join(filter(None, result.identity))
    yield from (f"--- live/{name}", f"+++ desired/{name}")
    yield from line_diff.hunks(_lines(result, live, desired, "live"), _lines(result, desired, live, "desired"))


def _lines(result: Result, body: Json, other: Json, side: str) -> list[str]:
    if body is ABSENT:
        return []
    shown = redact.masked(result.identity.group_kind, (), body, other, side)
    names = {key: value for key in ("name", "namespace") if (value := getattr(result.identity, key))}
    head = {"apiVersion": result.api_version, "kind": result.identity.kind}
    return list(yaml_writer.lines(head | _sorted(shown | {"metadata": shown.get("metadata", {}) | names})))


def _sorted(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value


def _explained(result: Result) -> Iterator[str]:
    for found in (redact.finding(result.identity.group_kind, one) for one in result.explained):
        assert found.rule
        values = f"live {wording.inline(found.live)}, desired {wording.inline(found.desired)}"
        yield f"# {result.identity} {format_path(found.path)}: {values}"
        yield f"#   {found.rule.id}: {found.rule.reason} ({found.rule.source})"
