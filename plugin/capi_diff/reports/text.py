"""The default report: by cluster and object, for a terminal."""

from collections.abc import Iterator

from capi_normalizers import Finding, Report, Result, format_path
from capi_normalizers.results import Status
from capi_normalizers.rules.rule import EffectName

from ..system.console import Painter, Style, count
from . import folding, forecast_wording, wording

_SIGN_COLOURS: dict[str, Style] = {"+": "green", "-": "red", "~": "yellow", "@": "cyan"}
_GRAVE = (EffectName.DELETE, EffectName.REFUSED, EffectName.IMMUTABLE, EffectName.ROLLOUT)


def render(report: Report, paint: Painter, explain: bool, fold: bool) -> str:
    layout = folding.lay_out(report, fold, explain)
    blocks = list(_forecast(report, paint, fold)) if forecast_wording.has_news(report) else []
    blocks += [list(_fold(report, one, paint)) for one in layout.folds]
    for cluster, results in layout.clusters.items():
        heading = f"cluster {cluster}" if cluster else "in no one cluster"
        lines = [line for result in results for line in _object(report, result, paint, explain, fold)]
        headed = bool(cluster) or len(layout.clusters) > 1 or bool(layout.folds)
        blocks.append([paint(heading, "cyan"), *(f"  {line}" for line in lines)] if headed else lines)
    blocks.append([paint(f"not compared: {left.identity}: {left.reason}", "yellow") for left in report.skipped])
    blocks.append([paint(f"notice: {notice}", "yellow") for notice in wording.notices(report)])
    blocks.append([paint(line, "yellow") for line in forecast_wording.waivers(report)])
    blocks.append([paint(line, "red") for line in wording.unseen(report)])
    blocks.append(list(_closing(report, paint, explain, bool(layout.folds))))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _forecast(report: Report, paint: Painter, fold: bool) -> Iterator[list[str]]:
    obstacles = (paint(wording.cut(line), "red") for line in forecast_wording.obstacles(report))
    yield [paint(forecast_wording.total(report), "bold"), *obstacles]
    for block in forecast_wording.blocks(report, fold):
        lines = [paint(block.title, "cyan")]
        for part in block.parts:
            lines.append("  " + paint(f"{part.effect}: {part.summary}", "bold" if part.effect in _GRAVE else ""))
            lines += ["      " + paint(reason, "dim") for reason in part.because]
        yield lines


def _fold(report: Report, fold: folding.Fold, paint: Painter) -> Iterator[str]:
    others = f"; {count(fold.others, 'cluster')} {'differs' if fold.others == 1 else 'differ'}" if fold.others else ""
    yield paint(f"{count(len(fold.clusters), 'cluster')}: {wording.some(fold.clusters)}", "cyan")
    yield "  " + paint(f"{count(fold.objects, f'{fold.kind} object')} share this change{others}", "bold")
    yield from (f"  {line}" for line in _drift(report, fold.finding, fold.replicas, paint))


def _object(report: Report, result: Result, paint: Painter, explain: bool, fold: bool) -> Iterator[str]:
    yield paint(wording.heading(result), "bold")
    if words := wording.whole_object(report, result):
        sign = "+" if result.status is Status.MISSING else "-"
        yield "  " + paint(f"{sign} {words}", _SIGN_COLOURS[sign])
    for finding in result.drift:
        yield from _drift(report, finding, finding.effect.replicas, paint)
    if result.reaches:
        yield "  " + paint(wording.reach(result, 10 if fold else len(result.reaches)), "yellow")
    for finding in result.explained if explain else ():
        assert finding.rule
        yield "  " + paint(f"= {wording.cut(format_path(finding.path))}", "dim")
        yield "      " + paint(f"live {wording.inline(finding.live)}, desired {wording.inline(finding.desired)}")
        yield "      " + paint(f"{finding.rule.id}: {finding.rule.reason} ({finding.rule.source})", "dim")


def _drift(report: Report, finding: Finding, replicas: int | None, paint: Painter) -> Iterator[str]:
    first, *rest = wording.change_lines(finding)
    yield "  " + paint(first, _SIGN_COLOURS[first[0]])
    yield from ("      " + paint(line, _SIGN_COLOURS.get(line[0], "")) for line in rest)
    if finding.hint:
        yield "      " + paint(f"hint: {finding.hint}", "bold")
    if finding.effect.rule:
        yield "      " + paint(wording.effect(finding, replicas), "bold" if finding.effect.name in _GRAVE else "dim")
    if cause := wording.cause(report, finding):
        yield "      " + paint(cause, "dim")


def _closing(report: Report, paint: Painter, explain: bool, folded: bool) -> Iterator[str]:
    effects = ", ".join(f"{number:,} {name}" for name, number in wording.effect_counts(report.objects))
    yield paint(wording.verdict(report) + (f" Effects: {effects}." if effects else ""), "bold")
    notes = wording.ledger(report)
    if explained := wording.explained_count(report):
        notes.append(f"{count(explained, 'difference')} explained" + ("." if explain else " (--explain lists them)."))
    if any(result.drift for result in report.objects):
        notes.append(f"Values read {wording.direction(report)}.")
    if folded:
        notes.append("--no-fold lists every object.")
    if notes:
        yield paint(" ".join(notes), "dim")
