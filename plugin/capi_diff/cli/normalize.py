"""`capi-diff normalize`."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import ABSENT, UsageError, format_path
from capi_normalizers.model.values import Json, Location, Object, same, text_at

from ..pipeline import Run, context_of
from ..reports.redact import Redactor
from ..reports.values import inline
from ..rewriting import documents, files
from ..rewriting.documents import EditsByObject, Parsed
from ..rewriting.files import Overlays
from ..settings import STDIN
from ..sources import manifests
from ..system import console
from ..system.console import Outcome
from ..system.texts import Source
from ..system.workflow_commands import out_of_yaml


class Flags(NamedTuple):
    cluster: bool
    write: bool
    check: bool
    skip_other_files: bool
    allow_empty: bool
    names_paths: bool

    @property
    def in_place(self) -> bool:
        return self.write or self.check


def execute(run: Run, flags: Flags) -> Outcome:
    paths = run.settings.paths if flags.in_place or flags.names_paths else [STDIN]
    _check_usage(flags, paths, bool(run.settings.live))
    parsed = documents.parse(run.reader, _sources(run, paths, flags))
    desired, function_input = documents.objects_of(parsed), documents.resource_list(parsed)
    is_a_repository = flags.in_place and all(map(os.path.isdir, paths))
    if not desired and function_input is None and not (flags.skip_other_files or flags.allow_empty or is_a_repository):
        raise manifests.no_objects(paths)
    live = run.live(desired, offline=not flags.cluster)
    knowledge = run.knowledge(context_of(desired, live.objects))
    enable = [*run.settings.enable, *_enabled_by(function_input)]
    edits = documents.edits_for(desired, live.objects, knowledge, live.namespace, enable)
    if flags.in_place:
        return _in_place(run, parsed, edits, flags.write)
    text, left_alone = documents.stream(parsed, edits)
    return Outcome(out_of_yaml(text), 0, left_alone)


def _check_usage(flags: Flags, paths: Sequence[str], has_live: bool) -> None:
    if flags.write and flags.check:
        raise UsageError("choose one of --write and --check")
    if has_live and flags.cluster:
        raise UsageError("choose one of --live and --cluster")
    if flags.skip_other_files and not flags.in_place:
        raise UsageError("--skip-other-files needs --write or --check, since printed output must be whole")
    if flags.write and STDIN in paths:
        raise UsageError("--write changes files, so name them; standard input is none")


def _sources(run: Run, paths: Sequence[str], flags: Flags) -> Iterator[Source]:
    for path in paths:
        if not flags.in_place:
            yield from run.reader.sources(path)
            continue
        for source in run.reader.plain_manifests(path, flags.skip_other_files):
            if not run.settings.exclusions.has_path(os.path.realpath(source.name)):
                yield source


def _enabled_by(function_input: Object | None) -> list[str]:
    listed = text_at(function_input, "functionConfig", "data", "enable")
    return [name.strip() for name in listed.split(",") if name.strip()]


def _in_place(run: Run, parsed: list[Parsed], edits: EditsByObject, write: bool) -> Outcome:
    changed, notes, overlays = [], [], Overlays()
    for file in parsed:
        text, left_alone = documents.in_place(file, edits, overlays)
        notes += left_alone
        if text != file.source.text:
            changed.append(Source(file.source.name, text, file.source.encoding))
            notes += _told(file, changed[-1], run.redactor)
    if write:
        files.replace(changed)
    verb = "rewrote" if write else "would rewrite"
    listing = "".join(console.inert(f"{verb} {source.name}") + "\n" for source in changed)
    return Outcome(listing, int(bool(changed) and not write), notes)


def _told(file: Parsed, rewritten: Source, redactor: Redactor) -> Iterator[str]:
    """What changes in a file, by reading the new text back."""
    entries = (entry for _, entries in file.documents for entry in entries)
    for entry, after in zip(entries, manifests.entries_again(rewritten), strict=True):
        for location, old, new in _changes(redactor.stored(entry.value), redactor.stored(after.value), ()):
            if isinstance(new, list):
                change = "reordered"
            else:
                change = "dropped" if new is ABSENT else f"{inline(old)} -> {inline(new)}"
            yield f"{entry.where}: {format_path(location)}: {change}"


def _changes(old: Json, new: Json, location: Location) -> Iterator[tuple[Location, Json, Json]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old:
            yield from _changes(old[name], new.get(name, ABSENT), (*location, name))
    elif (
        isinstance(old, list)
        and isinstance(new, list)
        and all(item not in new or item == new[at] for at, item in enumerate(old))
    ):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _changes(pair[0], pair[1], (*location, index))
    elif not same(old, new):
        yield location, old, new
