"""What the commands that read manifests do, apart from parsing their options."""

from collections.abc import Sequence
from typing import NamedTuple

from capi_normalizers import InputError, Report, comparison, stage
from capi_normalizers.checks import run as checks
from capi_normalizers.checks.inputs import FINDING, Remark
from capi_normalizers.objects import Inventory
from capi_normalizers.stage import Knowledge
from capi_normalizers.values import Object, text_at

from . import console, manifests, selector
from .cluster.scope import Scope, Target
from .console import Outcome
from .settings import Setup, View


class Request(NamedTuple):
    """The inputs of a command. With no `live` paths, the live side is the cluster."""

    paths: Sequence[str]
    live: Sequence[str]
    setup: Setup
    target: Target
    scope: Scope = Scope()


class Sides(NamedTuple):
    desired: list[Object]
    live: list[Object]
    namespace: str | None
    knowledge: Knowledge


def _with_live(request: Request, desired: list[Object], offline: bool = False) -> Sides:
    reader, namespace = request.setup.reader, request.target.namespace
    if request.live or offline:
        live = reader.live(request.live) if request.live else []
    else:
        from .cluster import client, survey

        with client.connect(request.target) as connection:
            surveyed = survey.Survey(connection, desired)
            live, namespace = surveyed.read(request.scope), connection.namespace
        reader.warnings += sorted(surveyed.warnings)
    knowledge = stage.gather(Inventory.of(desired), Inventory.of(live), request.setup.catalog, request.setup.crds)
    return Sides(desired, live, namespace, knowledge)


def _compared(request: Request) -> tuple[Report, Knowledge]:
    scope = request.scope
    selects = selector.parse(scope.prune_selector) if scope.prune_selector is not None else None

    def prunable(obj: Object) -> bool:
        in_scope = scope.only_namespace is None or text_at(obj, "metadata", "namespace") in ("", scope.only_namespace)
        return in_scope and bool(selects and selects(obj))

    sides = _with_live(request, request.setup.reader.desired(request.paths))
    report = comparison.compare_with(sides.knowledge, sides.desired, sides.live, sides.namespace, selects and prunable)
    return report._replace(warnings=(*request.setup.reader.warnings, *report.warnings)), sides.knowledge


def _remarks(report: Report, knowledge: Knowledge, reader: manifests.Reader) -> list[Remark]:
    repeats = [
        Remark(
            FINDING,
            "duplicate-key",
            repeat.identity,
            f"{repeat.where}: the duplicate key {repeat.key!r} overrides an earlier one, which is lost",
            "put `---` between two objects, or remove one of the keys",
        )
        for repeat in {repeat.identity: repeat for repeat in reversed(reader.repeats)}.values()
    ]
    return repeats + checks.remarks(report, knowledge)


def diff(request: Request, view: View) -> Outcome:
    from .reports.present import present

    report, knowledge = _compared(request)
    found = [remark for remark in _remarks(report, knowledge, request.setup.reader) if remark.level == FINDING]
    mentions = [f"{remark.identity}: {remark.cause} [{remark.id}; see capi-diff check]" for remark in found]
    return present(report._replace(warnings=(*report.warnings, *mentions)), view)


def check(request: Request, output: str, color: str) -> Outcome:
    from .reports import check_report

    report, knowledge = _compared(request._replace(scope=Scope(controllers=True)))
    remarks, warnings = _remarks(report, knowledge, request.setup.reader), request.setup.reader.warnings
    text = (
        check_report.as_json(remarks, warnings)
        if output == "json"
        else check_report.as_text(remarks, console.painter(color))
    )
    return Outcome(text, int(any(remark.level == FINDING for remark in remarks)), _warned(warnings))


def ignore_rules(request: Request, host: str) -> Outcome:
    from .hosts import argocd_ignore, flux_ignore, ignore_rules

    report, _ = _compared(request)
    text, refusals = ignore_rules.render(report, argocd_ignore.HOST if host == "argocd" else flux_ignore.HOST)
    return Outcome(text, 0, [*_warned(report.warnings), *refusals])


def snapshot(request: Request) -> Outcome:
    from .cluster import snapshot

    if request.scope.prune_selector is not None:
        selector.parse(request.scope.prune_selector)
    sides = _with_live(request, request.setup.reader.desired(request.paths))
    return Outcome(snapshot.render(sides.live), 0, _warned(request.setup.reader.warnings))


def normalize(request: Request, offline: bool, mode: str, enable: Sequence[str], skip_others: bool) -> Outcome:
    """`mode` is "print", "write" or "check"."""
    from . import normalizing

    reader, paths = request.setup.reader, request.paths or [manifests.STDIN]
    if mode == "write" and manifests.STDIN in paths:
        raise InputError("--write changes files, so name them; standard input is none")
    sources = (source for path in paths for source in reader.sources(path))
    files = normalizing.parse(reader, filter(manifests.holds_objects, sources) if skip_others else sources)
    desired, function_input = normalizing.objects_of(files), normalizing.resource_list(files)
    if not desired and function_input is None and not skip_others:
        raise manifests.no_objects(paths)
    enable = [
        *enable,
        *filter(None, map(str.strip, text_at(function_input, "functionConfig", "data", "enable").split(","))),
    ]
    sides = _with_live(request, desired, offline)
    planned = normalizing.plan(desired, sides.live, sides.knowledge, sides.namespace, enable)
    notes = _warned(
        [
            *reader.warnings,
            *(f"{one.where}: the duplicate key {one.key!r} overrides an earlier one" for one in reader.repeats),
        ]
    )
    if mode == "print":
        return Outcome(normalizing.stream(files, planned), 0, notes)
    changed = []
    for file in files:
        text, left_alone = normalizing.in_place(file, planned)
        notes += left_alone
        changed += [file.source._replace(text=text)] * (text != file.source.text)
    if mode == "write":
        normalizing.replace_files(changed)
    lines = (console.inert(f"{'rewrote' if mode == 'write' else 'would rewrite'} {source.name}") for source in changed)
    return Outcome("".join(f"{line}\n" for line in lines), int(mode == "check" and bool(changed)), notes)


def _warned(warnings: Sequence[str]) -> list[str]:
    return [f"warning: {warning}" for warning in warnings]
