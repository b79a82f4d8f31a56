"""`capi-diff normalize`."""

from collections.abc import Sequence
from enum import Enum, auto

from capi_normalizers import UsageError
from capi_normalizers.model.values import Object, text_at

from ..inputs import manifests
from ..rewriting import documents, files
from ..rewriting.documents import EditsByObject, Parsed
from ..system import console
from ..system.console import Outcome
from . import session


class Mode(Enum):
    PRINT = auto()
    WRITE = auto()
    CHECK = auto()


def run(request: session.Request, offline: bool, mode: Mode, enable: Sequence[str], skip_others: bool) -> Outcome:
    reader, paths = request.setup.reader, request.paths or [manifests.STDIN]
    if mode is Mode.WRITE and manifests.STDIN in paths:
        raise UsageError("--write changes files, so name them; standard input is none")
    sources = (source for path in paths for source in reader.sources(path))
    parsed = documents.parse(reader, filter(manifests.holds_objects, sources) if skip_others else sources)
    desired, function_input = documents.objects_of(parsed), documents.resource_list(parsed)
    if not desired and function_input is None and not skip_others:
        raise manifests.no_objects(paths)
    sides = session.with_live(request, desired, offline)
    enable = [*enable, *_enabled_by(function_input)]
    edits = documents.edits_for(desired, sides.live, sides.knowledge, sides.namespace, enable)
    repeats = (f"{one.where}: the duplicate key {one.key!r} overrides an earlier one" for one in reader.repeats)
    notes = console.warned([*reader.warnings, *repeats])
    return (
        Outcome(documents.stream(parsed, edits), 0, notes)
        if mode is Mode.PRINT
        else _in_place(parsed, edits, mode, notes)
    )


def _enabled_by(function_input: Object | None) -> list[str]:
    listed = text_at(function_input, "functionConfig", "data", "enable")
    return [name.strip() for name in listed.split(",") if name.strip()]


def _in_place(parsed: list[Parsed], edits: EditsByObject, mode: Mode, notes: list[str]) -> Outcome:
    changed = []
    for file in parsed:
        text, left_alone = documents.in_place(file, edits)
        notes += left_alone
        if text != file.source.text:
            changed.append(file.source._replace(text=text))
    if mode is Mode.WRITE:
        files.replace(changed)
    verb = "rewrote" if mode is Mode.WRITE else "would rewrite"
    listing = "".join(console.inert(f"{verb} {source.name}") + "\n" for source in changed)
    return Outcome(listing, int(mode is Mode.CHECK and bool(changed)), notes)
