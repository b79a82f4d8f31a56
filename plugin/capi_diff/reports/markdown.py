"""A pull-request comment: the summary first, details folded, and never more than GitHub accepts."""

import re
from collections.abc import Iterator

from capi_normalizers import Finding, Report, Result, format_path
from capi_normalizers.rules.rule import EffectName

from ..system.console import count, inert
from . import folding, forecast_wording, wording

LIMIT = 65_536
_MOST_ROWS = 25
_MOST_DETAIL_LINES = 400
_LONGEST_CELL = 200
_LONGEST_REASON = 400


def render(report: Report, explain: bool, fold: bool) -> str:
    layout = folding.lay_out(report, fold, explain)
    text = "\n".join(_summary(report, layout, fold)) + "\n"
    sections = list(_sections(report, layout, explain))
    room, left_out = LIMIT - 200 - len(text.encode(errors="backslashreplace")), 0
    for section in sections:
        if (size := len(section.encode(errors="backslashreplace"))) <= room:
            text, room = text + section, room - size
        else:
            left_out += 1
    if left_out:
        text += f"\n{count(left_out, 'section')} did not fit in a comment; `--output text` has all of it.\n"
    return text


def _code(text: str, longest: int = _LONGEST_CELL) -> str:
    """Users' text for a table cell or a summary line. As character references it is neither Markdown nor HTML."""
    text = inert(text)
    text = text if len(text) <= longest else text[:longest] + "..."
    return "<code>" + re.sub(r"[^A-Za-z0-9 ./,=-]", lambda char: f"&#{ord(char[0])};", text) + "</code>"


def _summary(report: Report, layout: folding.Layout, fold: bool) -> Iterator[str]:
    has_forecast = forecast_wording.has_news(report)
    yield f"### capi-diff: {forecast_wording.total(report) if has_forecast else wording.verdict(report)}\n"
    yield from _in_view(_bearing_on_the_verdict(report))
    if has_forecast:
        yield from _forecast(forecast_wording.blocks(report, fold))
        yield " ".join((wording.verdict(report), *wording.ledger(report))) + "\n"
    if effects := wording.effect_counts(report.objects):
        yield "| Effect | Objects | Clusters |\n| --- | ---: | ---: |"
        for name, number in effects:
            clusters = {result.cluster for result in report.objects if result.cluster and name in result.effects}
            clusters |= {f"{group.namespace}/{group.cluster}" for group in report.groups if group.effect is name}
            clusters |= {f"{one.namespace}/{one.cluster}" for one in report.stalled if name is EffectName.REFUSED}
            yield f"| {name} | {number:,} | {len(clusters):,} |"
        yield ""
    if rows := list(_rows(report, layout)):
        yield f"| Where | Object | Change ({wording.direction(report)}) | Effect |\n| --- | --- | --- | --- |"
        yield from _as_many_as_fit(rows, "| | | and {:,} more | |")
    yield f"{count(wording.explained_count(report), 'difference')} explained."


def _as_many_as_fit(rows: list[str], rest: str) -> Iterator[str]:
    """The summary has three such lists, and must fit in a comment whatever they hold."""
    room = LIMIT // 4
    for number, row in enumerate(rows):
        room -= len(row)
        if number == _MOST_ROWS or room < 0:
            yield rest.format(len(rows) - number)
            break
        yield row
    if rows:
        yield ""


def _bearing_on_the_verdict(report: Report) -> list[str]:
    lists = (wording.unseen, forecast_wording.obstacles, wording.notices, forecast_wording.waivers, _left_behind)
    return [line for lines_of in lists for line in lines_of(report)]


def _left_behind(report: Report) -> list[str]:
    return [f"not compared: {left.identity}: {left.reason}" for left in report.skipped if report.is_plan]


def _in_view(lines: list[str]) -> Iterator[str]:
    """What bears on the verdict is never folded away."""
    return _as_many_as_fit(
        [f"- :warning: {_code(line, _LONGEST_REASON)}" for line in lines], "- and {:,} more, under the warnings below"
    )


def _forecast(blocks: list[forecast_wording.Block]) -> Iterator[str]:
    rows = [
        f"| {_code(block.title)} | **{part.effect}** | {_code(part.summary)} | "
        + "<br>".join(_code(reason, _LONGEST_REASON) for reason in part.because[:3])
        + " |"
        for block in blocks
        for part in block.parts
    ]
    if rows:
        yield "| Cluster | Effect | Groups | Because |\n| --- | --- | --- | --- |"
    yield from _as_many_as_fit(rows, "| and {:,} more | | | |")


def _rows(report: Report, layout: folding.Layout) -> Iterator[str]:
    def row(where: str, what: str, finding: Finding, replicas: int | None) -> str:
        machines = f" ({count(replicas, 'machine')})" if replicas is not None else ""
        return (
            f"| {where} | {_code(what)} | {_code(wording.change_lines(finding)[0])} | {finding.effect.name}{machines} |"
        )

    for fold in layout.folds:
        where = count(len(fold.clusters), "cluster") + (f"; {fold.others:,} differ" if fold.others else "")
        yield row(f"**{where}**", fold.kind, fold.finding, fold.replicas)
    for cluster, results in layout.clusters.items():
        where = _code(cluster) if cluster else ""
        for result in results:
            if result.status in wording.WHOLE_OBJECT:
                status, effects = wording.status(report, result.status), ", ".join(sorted(result.effects))
                yield f"| {where} | {_code(wording.heading(result))} | {status} | {effects} |"
            yield from (row(where, wording.heading(result), found, found.effect.replicas) for found in result.drift)


def _sections(report: Report, layout: folding.Layout, explain: bool) -> Iterator[str]:
    notes = [*(f"not compared: {left.identity}: {left.reason}" for left in report.skipped), *report.warnings]
    notes += [*wording.unseen(report), *forecast_wording.obstacles(report), *forecast_wording.waivers(report)]
    if notes:
        yield _details(count(len(notes), "warning"), [f"! {note}" for note in notes])
    for fold in layout.folds:
        title = f"{count(len(fold.clusters), 'cluster')}: {_code(f'{fold.kind} {format_path(fold.finding.path)}')}"
        names = [", ".join(fold.clusters[at : at + 5]) for at in range(0, len(fold.clusters), 5)]
        yield _details(title, [*_drift(report, fold.finding, fold.replicas), *(f"  {line}" for line in names)])
    for cluster, results in layout.clusters.items():
        title = f"cluster {_code(cluster)}" if cluster else "in no one cluster"
        yield _details(title, [line for result in results for line in _object(report, result, explain)])


def _object(report: Report, result: Result, explain: bool) -> Iterator[str]:
    yield f"# {wording.heading(result)}"
    if words := wording.whole_object(report, result):
        yield f"! {words}"
    for finding in result.drift:
        yield from _drift(report, finding, finding.effect.replicas)
    if result.reaches:
        yield f"! {wording.reach(result, 50)}"
    for finding in result.explained if explain else ():
        assert finding.rule
        yield (
            f"  = {wording.cut(format_path(finding.path))}: live {wording.inline(finding.live)}, desired "
            f"{wording.inline(finding.desired)}"
        )
        yield f"      {finding.rule.id}: {finding.rule.reason} ({finding.rule.source})"


def _drift(report: Report, finding: Finding, replicas: int | None) -> Iterator[str]:
    first, *rest = wording.change_lines(finding)
    yield from (re.sub("^~", "!", first), *rest)
    notes = (finding.hint, wording.effect(finding, replicas), wording.cause(report, finding))
    yield from (f"    {note}" for note in notes if note)


def _details(title: str, lines: list[str]) -> str:
    if len(lines) > _MOST_DETAIL_LINES:
        lines = [*lines[:_MOST_DETAIL_LINES], f"  ... and {count(len(lines) - _MOST_DETAIL_LINES, 'more line')}"]
    body = "\n".join(map(inert, lines))
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", body)))
    return f"\n<details><summary>{title}</summary>\n\n{fence}diff\n{body}\n{fence}\n\n</details>\n"
