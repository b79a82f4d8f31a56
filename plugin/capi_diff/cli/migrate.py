"""`capi-diff migrate`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from capi_normalizers import Report, UsageError, plan
from capi_normalizers.migration.converter import Converter
from capi_normalizers.model.errors import suggestion
from capi_normalizers.model.values import Object

from ..migrate import proof, steps
from ..migrate.proof import Objection, Proof, Risk
from ..migrate.repository import Repository
from ..migrate.steps import Migration
from ..migrate.workspace import Mention, Workspace
from ..pipeline import Run, context_of
from ..render import sandbox
from ..rewriting import documents, files
from ..settings import STDIN
from ..sources import manifests
from ..system import console
from ..system.console import FAILURE, Outcome, count
from ..system.workflow_commands import out_of_yaml

_MOST_OBJECTIONS = 20


class Flags(NamedTuple):
    write: bool
    check: bool
    allow: Sequence[str]
    names_paths: bool

    @property
    def in_place(self) -> bool:
        return self.write or self.check


def execute(run: Run, flags: Flags) -> Outcome:
    paths = run.settings.paths if flags.in_place or flags.names_paths else [STDIN]
    allowed = _allowed(flags, paths)
    workspace, units, unrendered = _migration(run, paths, flags)
    changed = [file.rewritten() for _, file in workspace.changed()]
    is_worth_proving = changed and (Risk.UNCONVERTED in allowed or not workspace.broken)
    proved = proof.of(units if is_worth_proving else [], partial(_plan, run), run.settings.namespace or "default")
    broken = (Objection(Risk.UNCONVERTED, f"{one.where()}: {one.words}") for one in workspace.broken)
    objections = [*broken, *(unrendered if is_worth_proving else ()), *proved.objections]
    if stopping := [risk for risk in Risk if risk not in allowed and any(one.risk is risk for one in objections)]:
        verdict = f"error: nothing was written. Mend this, or go on with --allow {','.join(stopping)}"
        return Outcome("", FAILURE, [*_left(workspace, is_written=False), *_told(objections), verdict])
    if flags.write:
        files.replace(changed)
    notes = [*_folded(workspace.notes), *_left(workspace, flags.write), *_told(objections)]
    notes += _verdict(proved, bool(objections)) if changed else ()
    is_unfinished = bool(workspace.left or workspace.broken or (flags.check and changed))
    if not flags.in_place:
        text = documents.as_one_stream([file.rewritten() for file in workspace.files.values()])
        return Outcome(out_of_yaml(text), int(is_unfinished), notes)
    verb = "rewrote" if flags.write else "would rewrite"
    listing = "".join(console.inert(f"{verb} {source.name}") + "\n" for source in changed)
    return Outcome(listing, int(is_unfinished), notes)


def _allowed(flags: Flags, paths: Sequence[str]) -> set[Risk]:
    if flags.write and flags.check:
        raise UsageError("choose one of --write and --check")
    if flags.write and STDIN in paths:
        raise UsageError("--write changes files, so name them; standard input is none")
    names = [name.strip() for listed in flags.allow for name in listed.split(",")]
    for name in (name for name in names if name not in tuple(Risk)):
        raise UsageError(f"cannot allow {name!r}; {suggestion(name, Risk)}")
    return set(map(Risk, names))


def _migration(run: Run, paths: Sequence[str], flags: Flags) -> Migration:
    given, converter = run.settings, Converter(run.catalog)
    if flags.in_place and STDIN not in paths:
        with sandbox.opened(given.timeout, given.allow_remote, given.max_input, run.diagnostics) as opened:
            return steps.of_repository(Repository(paths, run.reader, given.exclusions), converter, opened)
    migration = steps.of_stream([one for path in paths for one in run.reader.sources(path)], run.reader, converter)
    if not any(file.entries for file in migration.workspace.files.values()):
        raise manifests.no_objects(paths)
    return migration


def _plan(run: Run, after: Sequence[Object], before: Sequence[Object]) -> Report:
    run.redactor.follow_origins(context_of(after, before))
    return plan(after, before, catalog=run.catalog, crds=run.crds, namespace=run.settings.namespace)


def _folded(notes: list[Mention]) -> Iterator[str]:
    """A fleet says the same many times."""
    alike: dict[str, list[Mention]] = {}
    for note in notes:
        alike.setdefault(note.words, []).append(note)
    for words, (first, *others) in alike.items():
        more = f" and {count(len(others), 'more place')}" if others else ""
        yield f"{first.where()}{more}: {words}"


def _left(workspace: Workspace, is_written: bool) -> list[str]:
    return list(dict.fromkeys(f"by hand: {one.where(is_written)}: {one.words}" for one in workspace.left))


def _told(objections: list[Objection]) -> Iterator[str]:
    for risk in Risk:
        own = [one.words for one in objections if one.risk is risk]
        shown = own if risk is Risk.UNCONVERTED else own[:_MOST_OBJECTIONS]
        yield from (f"{risk}: {words}" for words in shown)
        if len(own) > len(shown):
            yield f"{risk}: and {len(own) - len(shown):,} more"


def _verdict(proved: Proof, has_objections: bool) -> Iterator[str]:
    for identity in proved.unused_classes:
        yield f"warning: no Cluster among the inputs uses {identity}, so its machines were not forecast"
    if has_objections:
        yield "warning: went on despite what is listed above, as --allow says"
    elif proved.clusters:
        yield f"This migration replaces no machine. The inputs hold {count(proved.clusters, 'cluster')}."
    else:
        yield "No cluster is among the inputs, so no machine was forecast."
