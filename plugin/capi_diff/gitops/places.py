"""Where in Git a finding is written: its file and line, or for rendered output the files that are behind it."""

import functools
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from capi_normalizers import ABSENT, Finding, Identity, Result
from capi_normalizers.kubeyaml.lines import Lines
from capi_normalizers.model import paths
from capi_normalizers.model.values import Json, Location, Object, dig, leaves, same
from capi_normalizers.results import Place, Status

from ..sources import manifests, recognition
from ..sources.manifests import Entry
from ..system import texts
from .rendering import Rendering

_WORD = re.compile(r"[\w./@+-]+")
_LONGEST_NAME = 253
_KindAndName = tuple[str, str]
"""A renderer may give an object its namespace."""


@dataclass(eq=False)
class File:
    """A file that a source reads. Only under `plan` is there a `before`."""

    path: str
    data: bytes
    before: bytes = b""

    @functools.cached_property
    def name(self) -> str:
        near = os.path.relpath(self.path)
        return self.path if near.startswith(os.pardir) else near

    @functools.cached_property
    def entries(self) -> list[Entry]:
        return manifests.entries_in(self.data, self.name) if recognition.has_data_ending(self.path) else []

    @functools.cached_property
    def earlier(self) -> dict[Identity, Object]:
        entries = manifests.entries_in(self.before, self.name) if recognition.has_data_ending(self.path) else []
        return {entry.identity: entry.value for entry in entries}

    @functools.cached_property
    def held(self) -> set[Identity]:
        """The objects that stand in it, or stood."""
        return {*self.earlier, *(entry.identity for entry in self.entries)}

    @functools.cached_property
    def new_lines(self) -> dict[int, str]:
        if not recognition.has_data_ending(self.path) and b"\0" in self.data + self.before:
            return {}
        old = set(_lines(self.before))
        return {number: line for number, line in enumerate(_lines(self.data), 1) if line not in old}

    @functools.cached_property
    def only_edited_line(self) -> int | None:
        """The number of the one line that was added or rewritten, if that is the whole change."""
        if len(self.new_lines) != 1:
            return None
        (number,), old, new = self.new_lines, _lines(self.before), _lines(self.data)
        others = new[: number - 1] + new[number:]
        return number if others in (old, old[: number - 1] + old[number:]) else None


def _lines(data: bytes) -> list[str]:
    return [line.rstrip() for line in texts.leniently(data).split("\n")]


def _key(identity: Identity) -> _KindAndName:
    return identity.kind, identity.name


class _Files:
    """Some files, by the objects that they hold and by the words that a change wrote into them."""

    def __init__(self, files: Iterable[File]) -> None:
        self.all = list(dict.fromkeys(files))

    @functools.cached_property
    def _held(self) -> dict[_KindAndName, list[tuple[Identity, File]]]:
        found: dict[_KindAndName, list[tuple[Identity, File]]] = {}
        for file in self.all:
            for identity in sorted(file.held):
                found.setdefault(_key(identity), []).append((identity, file))
        return found

    @functools.cached_property
    def _entries(self) -> dict[Identity, list[Entry]]:
        found: dict[Identity, list[Entry]] = {}
        for entry in (entry for file in self.all for entry in file.entries):
            found.setdefault(entry.identity, []).append(entry)
        return found

    def holding(self, identity: Identity) -> list[tuple[Identity, File]]:
        """Each with the object's identity there. Another namespace counts only if no file states the right one."""
        found = self._held.get(_key(identity), [])
        if any(written.namespace == identity.namespace for written, _ in found):
            return [(written, file) for written, file in found if written.namespace in (identity.namespace, "")]
        return found

    def entries(self, identity: Identity) -> list[Entry]:
        spellings = dict.fromkeys(written for written, _ in self.holding(identity))
        return [entry for written in spellings for entry in self._entries.get(written, ())]

    def without_affixes(self, identity: Identity) -> Identity:
        """The longest written name within the object's, since a kustomization may add a prefix and a suffix."""
        name = identity.name[:_LONGEST_NAME]
        parts = (
            name[start : start + size] for size in range(len(name), 0, -1) for start in range(len(name) - size + 1)
        )
        return identity._replace(name=next((part for part in parts if (identity.kind, part) in self._held), name))

    @functools.cached_property
    def new_words(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for file in self.all:
            for number, line in file.new_lines.items():
                for word in set(_WORD.findall(line)):
                    found.setdefault(word, []).append(Place(file.name, number))
        return found

    @functools.cached_property
    def places(self) -> tuple[Place, ...]:
        """With several files, a line would only be a guess."""
        return tuple(Place(file.name, None if self.all[1:] else file.only_edited_line) for file in self.all)


class Places:
    """`changed` has the files that a change edits, by the name of each source that reads them. `diff` has none."""

    def __init__(self, changed: Mapping[str, Sequence[File]] | None = None) -> None:
        self._changed = changed
        self._every_changed = _Files(file for files in (changed or {}).values() for file in files)
        self._files: dict[str, File] = {}
        self._of_source: dict[Rendering, _Files] = {}
        self._lines: dict[int, Lines] = {}

    def added_to(self, result: Result, made: Rendering, entry: Entry) -> Result:
        """`entry` is the object as `made` gave it."""
        if result.status is Status.DRIFTED:
            drift = (one._replace(places=self._of_finding(result, one, made, entry)) for one in result.drift)
            return result._replace(drift=tuple(drift))
        return result._replace(places=self._of_object(result, made, entry))

    def _of_object(self, result: Result, made: Rendering, entry: Entry) -> tuple[Place, ...]:
        if entry.written and (result.status is Status.MISSING or not self._behind(made).all):
            return (Place(entry.file, entry.line),)
        files = self._behind(made)
        if result.status is Status.MISSING and (entries := files.entries(result.identity)):
            return tuple(Place(one.file, one.line) for one in entries)
        if holders := files.holding(result.identity):
            return tuple(Place(file.name) for _, file in holders)
        return () if self._changed is None else files.places

    def _of_finding(self, result: Result, finding: Finding, made: Rendering, entry: Entry) -> tuple[Place, ...]:
        if entry.written:
            return (self._place(entry, finding.desired_location),)
        files = self._behind(made)
        for written in reversed(files.entries(files.without_affixes(result.identity))):
            for location, value in paths.find(written.value, _without_members(finding.path)):
                if finding.is_order or isinstance(finding.path[-1], paths.Member) or same(value, finding.desired):
                    return (self._place(written, location),)
        for identity, file in files.holding(result.identity) if finding.desired is ABSENT else ():
            if any(paths.find(file.earlier.get(identity), _without_members(finding.path))):
                return (self._around(finding.path, file, identity),)
        if self._changed is not None:
            for word in _words_of(finding.desired):
                if len(found := files.new_words.get(word, ())) == 1:
                    return tuple(found)
            return files.places
        return tuple(Place(file.name) for _, file in files.holding(result.identity))

    def _around(self, removed: paths.Path, file: File, identity: Identity) -> Place:
        for entry in (entry for entry in file.entries if entry.identity == identity):
            holders = (paths.find(entry.value, removed[:depth]) for depth in reversed(range(len(removed))))
            return self._place(entry, next(location for found in holders for location, _ in found))
        return Place(file.name)

    def _place(self, entry: Entry, location: Location) -> Place:
        assert entry.written
        source, document = entry.written
        if location[:1] == ("data",) and dig(entry.value, "stringData", *location[1:2]) is not ABSENT:
            location = ("stringData", *location[1:])
        if id(document) not in self._lines:
            self._lines[id(document)] = Lines(source.text, document)
        return Place(entry.file, self._lines[id(document)].of((*entry.inside, *location)))

    def _behind(self, made: Rendering) -> _Files:
        if made not in self._of_source:
            self._of_source[made] = _Files(self._read_by(made) if self._changed is None else self._edited_for(made))
        return self._of_source[made]

    def _read_by(self, made: Rendering) -> list[File]:
        read = made.usage.files.items()
        return [self._files.setdefault(name.path, File(name.path, data)) for name, data in read if not name.pin]

    def _edited_for(self, made: Rendering) -> list[File]:
        """Its own files, and those that hold its host or what that refers to. Or else what its parents read."""
        changed, hosts = self._changed or {}, list(made.host.lineage())
        found = list(changed.get(made.host.name, ()))
        for identity in (*(host.identity for host in hosts if host.obj), *made.usage.objects):
            found += (file for _, file in self._every_changed.holding(identity))
        return found or next((list(changed[host.name]) for host in hosts if changed.get(host.name)), [])


def _without_members(path: paths.Path) -> paths.Path:
    return tuple(step for step in path if not isinstance(step, paths.Member))


def _words_of(value: Json) -> list[str]:
    """A number or a switch is too common to show where a value came from."""
    scalars = [leaf for _, leaf in leaves(value)] if isinstance(value, dict | list) else [value]
    return [scalar for scalar in scalars if isinstance(scalar, str)]
