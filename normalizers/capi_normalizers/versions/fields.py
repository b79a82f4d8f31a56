"""Converting the fields of one kind, as Cluster API's conversion webhooks do.

The `moved` rules say where a field goes, the two schemas say which fields and which zeros are not stored, and the
`omitted` rules say where the meaning of such a field went. The comparison of two versions reads the same three.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ..clusterapi import conversion
from ..model import paths, units
from ..model.drafts import Draft
from ..model.objects import GroupKind
from ..model.paths import Path
from ..model.values import Json, Location, Object, is_zero, same
from ..pairing import moved_fields
from ..pairing.moved_fields import Move
from ..rules.catalog import Catalog
from ..rules.rule_types import ANYTHING, Filled, Omitted, Significant, TypedRule
from ..schemas import registry
from ..schemas.registry import UNKNOWN, Node
from . import MASK, NEW, Log, Step

_OWN_RELEASE = "core-"
_IN_EVERY_OBJECT = ("apiVersion", "kind", "metadata", "namespace", "type")
_TESTS_OF_STORAGE = ("stored-at", "converted")
_EMPTY_BY_DEFAULT = re.compile(r"""\$\{\w+:?[=-](?:""|'')?\}""")


def is_cluster_apis_own(kind: GroupKind) -> bool:
    """The core and kubeadm kinds. The same release holds the Docker provider, whose kinds are a provider's."""
    release = registry.bundled_facts(kind).get("from", {}).get(NEW, "")
    return release.startswith(_OWN_RELEASE) and not kind[0].startswith("infrastructure.")


def is_convertible(kind: GroupKind, version: str) -> bool:
    """Whether the release that serves v1beta2 serves this older version too."""
    releases = registry.bundled_facts(kind).get("from", {})
    return is_cluster_apis_own(kind) and version != NEW and releases.get(version) == releases[NEW]


def as_path(location: Location) -> Path:
    return tuple(paths.ANY_ITEM if isinstance(step, int) else step for step in location)


def _schema_at(node: Node, location: Location) -> Node:
    for step in location:
        node = node.item() if isinstance(step, int) else node.field(step)
    return node


class Fields:
    def __init__(self, kind: GroupKind, version: str, catalog: Catalog) -> None:
        self.kind, self._version, self._catalog = kind, version, catalog
        self._old, self._new = registry.bundled(kind, version) or UNKNOWN, registry.bundled(kind, NEW) or UNKNOWN
        self._moved = [moved for moved in catalog.moves(kind) if moved.between == (version, NEW)]
        self._routes = [(moved, *route) for moved in self._moved for route in moved_fields.routes_of(moved, kind)]

    @property
    def api_version(self) -> str:
        return f"{self.kind[0]}/{NEW}"

    def _rules(self) -> Iterator[tuple[TypedRule, Path]]:
        for typed in self._catalog.for_kind(self.kind):
            if typed.scope.covers(self._version) and not typed.scope.expectations:
                for root in typed.scope.roots(self.kind):
                    yield from ((typed, root + own) for own in typed.scope.paths)

    @cached_property
    def _of_storage(self) -> list[tuple[TypedRule, Path]]:
        return [
            (one, path) for one, path in self._rules() if one.scope.test and one.scope.test.name in _TESTS_OF_STORAGE
        ]

    @cached_property
    def _gone(self) -> dict[Path, str]:
        """The fields that v1beta2 does not have, each with where its meaning went."""
        omitted = ((one, path) for one, path in self._of_storage if isinstance(one, Omitted))
        return {path: one.rule.reason for one, path in omitted if one.values == (ANYTHING,) or not self._is_kept(path)}

    @cached_property
    def _unstored(self) -> dict[Path, tuple[Json, ...]]:
        """Values that mean the same as none, although they are not the zero of a plain field."""
        rules = [*self._of_storage, *((one, path) for one, path in self._rules() if not one.scope.test)]
        return {path: one.values for one, path in rules if isinstance(one, Omitted) and one.values}

    @cached_property
    def _significant(self) -> set[Path]:
        return {path for one, path in self._rules() if isinstance(one, Significant)}

    def _is_kept(self, path: Path) -> bool:
        return self._new.has(moved_fields.path_at(path, self.kind, self._version, NEW, self._moved))

    def new_location(self, location: Location) -> Location:
        path = moved_fields.path_at(as_path(location), self.kind, self._version, NEW, self._moved)
        indexes = (step for step in location if isinstance(step, int))
        return tuple(step if isinstance(step, str) else next(indexes) for step in path)

    def with_items(self, steps: Location) -> Location:
        """A location for a path that may pass through a list without naming an item, as kustomize's may."""
        location: Location = ()
        for step in steps:
            is_in_list = _schema_at(self._old, location).type == "array"
            location += (0, step) if is_in_list and isinstance(step, str) else (step,)
        return location

    def exists(self, location: Location) -> bool:
        """Whether v1beta2 has such a field."""
        return self._new.has(as_path(location))

    def is_list(self, location: Location) -> bool:
        return _schema_at(self._new, location).type == "array"

    def why_gone(self, location: Location) -> str:
        path = as_path(location)
        return next((self._gone[path[:end]] for end in range(len(path) + 1) if path[:end] in self._gone), "")

    def argument_list_around(self, location: Location) -> Location | None:
        """The map that becomes a list of names and values, if the location is one or an entry of one."""
        lists = {old for moved, old, _ in self._routes if moved.conversion is conversion.NAME_VALUE_LIST}
        return next((place for place in (location, location[:-1]) if as_path(place) in lists), None)

    def edits_within(self, location: Location) -> list[str]:
        """What has to change in any value at a location, beyond the location itself."""
        path, found = as_path(location), []
        for moved, old, new in self._routes:
            if old[: len(path)] == path and (old != path or moved.conversion is not conversion.NONE):
                found.append(_instruction(old, new, moved.conversion))
        return found + [f"remove {paths.show(old)}" for old in self._gone if old[: len(path)] == path]

    def edits_by_name(self) -> dict[str, str]:
        """An edit for each key whose name alone shows that it changes, for text that cannot be read as YAML."""
        edits: dict[str, list[str]] = {}
        for moved, old, new in self._routes:
            edits.setdefault(str(old[-1]), []).append(_instruction(old, new, moved.conversion))
        for old in self._gone:
            edits.setdefault(str(old[-1]), []).append(f"remove {paths.show(old)}")
        likewise = {
            name: listed[0] + (", and likewise elsewhere" if listed[1:] else "") for name, listed in edits.items()
        }
        return {name: edit for name, edit in likewise.items() if name not in _IN_EVERY_OBJECT}

    def convert(self, draft: Draft, log: Log) -> None:
        """`draft` is an object, or a part of one at its place in an otherwise empty object."""
        self._find_hidden_structures(draft, log)
        self._find_hidden_zeros(draft, log)
        self._drop_gone(draft, log)
        self._fill(draft)
        self._drop_zeros(draft, self._old, (), log)
        self._drop_dissolved(draft, log)
        self._move(draft, log)
        self._drop_zeros(draft, self._new, (), log)

    def converted(self, body: Object) -> Object:
        """As the cluster stores it. A value that cannot be converted stays as it is."""
        draft = Draft.of(body)
        self.convert(draft, Log())
        return draft.value()  # type: ignore[no-any-return]

    def _find_hidden_structures(self, draft: Draft, log: Log) -> None:
        """A variable or a template's action may stand for a whole mapping."""
        for location, part in draft.walk():
            if isinstance(part.content, str) and _schema_at(self._old, location).fields:
                log.obstacles += (Step(part.origin or location, edit) for edit in self.edits_within(location))

    def _find_hidden_zeros(self, draft: Draft, log: Log) -> None:
        """A variable may be filled in with a zero that v1beta1 dropped, and that v1beta2 stores or refuses."""
        for location, part in draft.walk():
            if not isinstance(part.content, str) or not part.content.startswith("${") or self.why_gone(location):
                continue
            holder, name = _schema_at(self._old, location[:-1]), location[-1] if location else ""
            if not isinstance(name, str) or name not in holder.dropped:
                continue
            # Machines are replaced for a difference in kubeadm's settings alone.
            is_flag = holder.field(name).type == "boolean" and self.kind[1].startswith("Kubeadm")
            if is_flag or _EMPTY_BY_DEFAULT.fullmatch(part.content):
                zero = "false" if is_flag else "empty"
                edit = f"leave {paths.show(location)} out where its variable is {zero}, which {self._version} dropped"
                log.obstacles.append(Step(part.origin or location, edit))

    def _drop_dissolved(self, draft: Draft, log: Log) -> None:
        """An empty mapping whose fields all move elsewhere, such as `strategy: {}`, is no field of v1beta2."""
        for location, part in reversed(list(draft.walk())):
            if part.content != {} or location[:1] != ("spec",) or not isinstance(location[-1], str):
                continue
            path = as_path(location)
            if self._old.has(path) and not self._is_kept(path) and (holder := draft.at(*location[:-1])):
                del holder.content[location[-1]]
                log.edits.append(Step(part.origin or location, f"remove {paths.show(location)}, which is empty"))

    def _drop_gone(self, draft: Draft, log: Log) -> None:
        value = draft.value()
        for path, reason in self._gone.items():
            for location, stated in paths.find(value, path):
                holder = draft.at(*location[:-1])
                if holder and (part := holder.content.pop(location[-1], None)):
                    where, shown = part.origin or location, paths.show(location)
                    log.edits.append(Step(where, f"remove {shown}"))
                    log.notes += [Step(where, f"dropped {shown}. {reason}")] if stated else []

    def _fill(self, draft: Draft) -> None:
        for typed, path in self._of_storage:
            for location, holder in paths.find(draft.value(), path[:-1]) if isinstance(typed, Filled) else ():
                part = draft.at(*location)
                if part and isinstance(typed, Filled) and isinstance(holder, dict) and not holder.get(path[-1]):
                    part.content.setdefault(path[-1], Draft(None)).content = typed.defaults[path][0]

    def _drop_zeros(self, draft: Draft, node: Node, path: Path, log: Log) -> None:
        """v1beta2 refuses most empty values, and tells `false` from absence where v1beta1 did not."""
        for step, part in draft.children():
            if not path and step != "spec":
                continue
            if isinstance(step, int):
                self._drop_zeros(part, node.item(), (*path, paths.ANY_ITEM), log)
            elif step in node.fields or (node.values and not node.values.opaque):
                self._drop_zeros(part, node.field(step), (*path, step), log)
                if self._is_left_out(part.content, node, (*path, step)):
                    del draft.content[step]
                    if part.origin:
                        log.edits.append(Step(part.origin, f"remove {paths.show(part.origin)}, which is empty"))

    def _is_left_out(self, value: Json, holder: Node, path: Path) -> bool:
        name = str(path[-1])
        if value is None or holder.field(name).opaque:
            return value is None and not holder.field(name).opaque
        for unstored in self._unstored.get(path, ()):
            if same(value, unstored) or units.nanoseconds(value) == units.nanoseconds(unstored) == 0:
                return True
        is_omitted = name in holder.dropped or name in holder.omitzero
        return is_zero(value) and is_omitted and path not in self._significant

    def _move(self, draft: Draft, log: Log) -> None:
        moves = moved_fields.version_moves(draft.value(), self.kind, self._version, NEW, self._moved) or []
        order = {location: number for number, (location, _) in enumerate(draft.walk())} if moves else {}
        moves.sort(key=lambda move: order[move.source])
        ways = {move.source: _way(draft, move.source) for move in moves}
        for move in moves:
            *holders, part = ways[move.source]
            arriving = _converted(part, move, log)
            log.edits.append(
                Step(part.origin or move.source, _instruction(move.source, move.target, move.by.conversion))
            )
            if move.source == move.target:
                part.content = arriving.content
            elif not _put(draft, move.target, arriving, dict(zip(holders, move.source, strict=True))):
                both = f"{paths.show(move.source)} and {paths.show(move.target)}"
                log.obstacles.append(Step(part.origin or move.source, f"keep only one of {both}"))
        for move in reversed(moves):
            if move.source != move.target:
                _take(ways[move.source], move.source)


@lru_cache(maxsize=256)
def of(kind: GroupKind, version: str, catalog: Catalog) -> Fields | None:
    """None for a kind that needs no conversion from this version, or has none."""
    return Fields(kind, version, catalog) if is_convertible(kind, version) else None


def _instruction(old: Path, new: Path, how: conversion.Conversion) -> str:
    if old == new:
        return f"write {paths.show(old)} as {how.new_form}"
    return f"move {paths.show(old)} to {paths.show(new)}" + (f", as {how.new_form}" if how.new_form else "")


def _way(draft: Draft, location: Location) -> list[Draft]:
    way = [draft]
    for step in location:
        way.append(way[-1].content[step])
    return way


def _converted(part: Draft, move: Move, log: Log) -> Draft:
    if move.by.conversion is conversion.NONE:
        return part
    value, where = part.value(), part.origin or move.source
    result = move.convert(value)
    is_unsortable = isinstance(value, dict) and len(value) > 1 and any(map(is_placeholder, value))
    if is_unsortable or (isinstance(value, str) and result == value):
        edit = _instruction(move.source, move.target, move.by.conversion)
        log.obstacles.append(Step(where, f"{edit}; what stands there is not known until it is filled in"))
    converted = Draft(Draft.of(result).content, part.origin)
    if isinstance(value, dict) and move.by.conversion is conversion.NAME_VALUE_LIST:
        for item in converted.content:
            item.content["value"] = part.content[item.content["name"].content]
    return converted


def is_placeholder(text: str) -> bool:
    """`${VAR}` of Flux or clusterctl, or the action of a Go template."""
    return "${" in text or MASK in text


def _put(holder: Draft, location: Location, part: Draft, left: dict[Draft, str | int]) -> bool:
    """`left` gives each mapping that the part comes from its field on that way, whose place a new field takes."""
    for depth, step in enumerate(location, 1):
        if there := holder.at(step):
            if depth == len(location):
                return False
            holder = there
        elif isinstance(holder.content, dict) and isinstance(step, str):
            inner = part if depth == len(location) else Draft({})
            holder.insert(step, inner, before=left.get(holder))
            holder = inner
        else:
            return False
    return True


def _take(way: list[Draft], location: Location) -> None:
    """Remove a field, and the mappings that held nothing else."""
    for holder, step in zip(reversed(way[:-1]), reversed(location), strict=True):
        if isinstance(step, int):
            return
        holder.content.pop(step, None)
        if holder.content:
            return
