"""A unified diff from each live object to that object without its drift. What is explained is context."""

from collections.abc import Iterator, Mapping

from capi_normalizers import ABSENT, Identity, Report, Result, format_path
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Json

from ..system.console import Painter, Style
from . import forecast_wording, line_diff, values, wording
from .redact import Bodies

_COLOURS: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan", "#": "dim"}


def render(report: Report, bodies: Mapping[tuple[Identity, str], Bodies], paint: Painter, explain: bool) -> str:
    has_news = (report.has_drift or report.has_overwrites or bool(report.groups)) and forecast_wording.has_news(report)
    total = [forecast_wording.total(report)] if has_news else []
    told = (*total, *forecast_wording.obstacles(report), *wording.unseen(report), *wording.notices(report))
    lines = [f"# {line}" for line in told]
    for result in report.objects:
        if own := bodies.get((result.identity, result.source)):
            lines += _diff(result, own)
        if explain:
            lines += _explained(result)
    return "".join(paint(line, _COLOURS.get(line[0], "")) + "\n" for line in lines)


def _diff(result: Result, bodies: Bodies) -> Iterator[str]:
    name = "/".join(filter(None, result.identity))
    yield from (f"--- live/{name}", f"+++ desired/{name}")
    yield from line_diff.hunks(_lines(result, bodies.live), _lines(result, bodies.desired))


def _lines(result: Result, body: Json) -> list[str]:
    if body is ABSENT:
        return []
    names = {key: value for key in ("name", "namespace") if (value := getattr(result.identity, key))}
    head = {"apiVersion": result.api_version, "kind": result.identity.kind}
    return list(writer.lines(head | _sorted(body | {"metadata": body.get("metadata", {}) | names})))


def _sorted(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value


def _explained(result: Result) -> Iterator[str]:
    for found in result.explained:
        assert found.rule
        sides = f"live {values.inline(found.live)}, desired {values.inline(found.desired)}"
        yield f"# {result.identity} {format_path(found.path)}: {sides}"
        yield f"#   {found.rule.id}: {found.rule.reason} ({found.rule.source})"
