"""`capi-diff normalize`."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.model.values import Object, text_at

from ..inputs import manifests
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
    reader, paths = request.setup.reader, request.paths or [manifests.STDIN]
    if mode is Mode.WRITE and manifests.STDIN in paths:
        raise UsageError("--write changes files, so name them; standard input is none")
    read = reader.plain_manifests if skip_others else reader.sources
    parsed = documents.parse(reader, (source for path in paths for source in read(path)))
    desired, function_input = documents.objects_of(parsed), documents.resource_list(parsed)
    if not desired and function_input is None and not skip_others and not allow_empty:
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
    if mode is Mode.WRITE:
        files.replace(changed)
    verb = "rewrote" if mode is Mode.WRITE else "would rewrite"
    listing = "".join(console.inert(f"{verb} {source.name}") + "\n" for source in changed)
    return Outcome(listing, int(mode is Mode.CHECK and bool(changed)), notes)
