"""`capi-diff normalize`."""

import os
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from capi_normalizers import ABSENT, UsageError, format_path
from capi_normalizers.model.values import Json, Location, Object, same, text_at

from ..inputs import manifests
from ..render.delivery import Exclusions
from ..reports import redact
from ..reports.wording import inline
from ..rewriting import documents, files
from ..rewriting.documents import EditsByObject, Parsed
from ..rewriting.overlays import Overlays
from ..system import console
from ..system.console import Outcome
from . import session


class Mode(Enum):
    PRINT = auto()
    WRITE = auto()
    CHECK = auto()


class Options(NamedTuple):
    mode: Mode
    offline: bool
    enable: Sequence[str]
    skip_others: bool
    allow_empty: bool


def run(request: session.Request, options: Options) -> Outcome:
    mode, offline, enable, skip_others, allow_empty = options
    reader, paths = (
        request.setup.reader,
        (request.paths or [manifests.STDIN]) if mode is Mode.PRINT else request.manifest_paths,
    )
    if mode is Mode.WRITE and manifests.STDIN in paths:
        raise UsageError("--write changes files, so name them; standard input is none")
    read = reader.sources if mode is Mode.PRINT else partial(reader.plain_manifests, skips_broken=skip_others)
    excluded = Exclusions(request.setup.project.exclude if mode is not Mode.PRINT else (), request.setup.project.folder)
    sources = (
        source for path in paths for source in read(path) if not excluded.has_path(os.path.realpath(source.name))
    )
    parsed = documents.parse(reader, sources)
    desired, function_input = documents.objects_of(parsed), documents.resource_list(parsed)
    is_a_repository = mode is not Mode.PRINT and all(map(os.path.isdir, paths))
    if not desired and function_input is None and not (skip_others or allow_empty or is_a_repository):
        raise manifests.no_objects(paths)
    sides = session.with_live(request, desired, offline)
    enable = [*enable, *_enabled_by(function_input)]
    edits = documents.edits_for(desired, sides.live, sides.knowledge, sides.namespace, enable)
    repeats = (f"{one.where}: the duplicate key {one.key!r} overrides an earlier one" for one in reader.repeats)
    notes = console.warned([*reader.warnings, *session.unserved_warnings(sides.unserved), *repeats])
    if mode is not Mode.PRINT:
        return _in_place(parsed, edits, mode, notes)
    text, left_alone = documents.stream(parsed, edits)
    return Outcome(text, 0, [*notes, *left_alone])


def _enabled_by(function_input: Object | None) -> list[str]:
    listed = text_at(function_input, "functionConfig", "data", "enable")
    return [name.strip() for name in listed.split(",") if name.strip()]


def _in_place(parsed: list[Parsed], edits: EditsByObject, mode: Mode, notes: list[str]) -> Outcome:
    changed, overlays = [], Overlays()
    for file in parsed:
        text, left_alone = documents.in_place(file, edits, overlays)
        notes += left_alone
        if text != file.source.text:
            changed.append(file.source._replace(text=text))
            notes += _told(file, text)
    if mode is Mode.WRITE:
        files.replace(changed)
    verb = "rewrote" if mode is Mode.WRITE else "would rewrite"
    listing = "".join(console.inert(f"{verb} {source.name}") + "\n" for source in changed)
    return Outcome(listing, int(mode is Mode.CHECK and bool(changed)), notes)


def _told(file: Parsed, new_text: str) -> Iterator[str]:
    """What changes in a file, by reading the new text back."""
    rewritten = documents.objects_of(documents.parse(manifests.Reader(0), [file.source._replace(text=new_text)]))
    for entry, after in zip((entry for _, entries in file.documents for entry in entries), rewritten, strict=True):
        for location, old, new in _changes(redact.stored(entry.value), redact.stored(after), ()):
            change = (
                "reordered"
                if isinstance(new, list)
                else "dropped"
                if new is ABSENT
                else f"{inline(old)} -> {inline(new)}"
            )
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
