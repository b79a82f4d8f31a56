"""Packs of rules, and the catalog of those in force. Built-in packs load on demand, by kind."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..kubeyaml import reader
from ..model import paths
from ..model.errors import PackError, suggestion
from ..model.objects import GroupKind
from ..model.values import Object, list_at
from ..ownership.managers import Reputation
from . import external_patches, parser
from .index import RuleIndex
from .rule import ENGINE_RULES, Rule
from .rule_types import Moved, TypedRule

FOLDER = os.path.join(os.path.dirname(__file__), "packs")
COMPILED = os.path.join(FOLDER, "compiled.txt")
"""A line for each pack: its name, a space and its JSON. `make docs` writes it."""
_EVERY_KIND = "common.yaml"
_EVERY_CUSTOM_KIND = "contracts.yaml"
_MOST_REMEMBERED = 1024


class Pack(NamedTuple):
    """A pack as its file spells it."""

    name: str
    data: Object

    @property
    def entries(self) -> list[Object]:
        return list_at(self.data, "rules")

    @property
    def disabled(self) -> list[str]:
        return list_at(self.data, "disable")


def built_in_names() -> list[str]:
    return list(_compiled_texts())


def built_in_text(name: str) -> str:
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return file.read()


@cache
def _compiled_texts() -> dict[str, str]:
    """Each pack as JSON and without its cases, since reading YAML would cost a short run a quarter of its time."""
    with open(COMPILED, encoding="utf-8") as file:
        return dict(line.split(" ", 1) for line in file)


@cache
def _built_in(name: str) -> Pack:
    return Pack(name, json.loads(_compiled_texts()[name]))


@cache
def _built_in_with_cases(name: str) -> Pack:
    return Pack(name, reader.read(built_in_text(name), name)[0].value)


def _retired_ids() -> set[str]:
    with open(os.path.join(FOLDER, "retired.txt"), encoding="utf-8") as file:
        return {line.strip() for line in file if not line.startswith("#")}


def _may_cover(text: str, kind: GroupKind) -> bool:
    return f"{kind[0] or 'core'}/" in text and any(f"{before}{kind[1]}" in text for before in "/{,")


class Catalog:
    """The rules in force: the built-in packs, less what `packs` disable, plus their rules."""

    def __init__(self, packs: Iterable[Pack] = ()) -> None:
        self.packs = tuple(packs)
        self._disabled = {name for pack in self.packs for name in pack.disabled}
        self._own_ids = {parser.rule_id(entry) for pack in self.packs for entry in pack.entries}
        self._parsed: dict[str, TypedRule] = {}
        self.for_kind = lru_cache(_MOST_REMEMBERED)(self._for_kind)
        self.moves = lru_cache(_MOST_REMEMBERED)(self._moves)
        self.is_hosted = lru_cache(_MOST_REMEMBERED)(self._is_hosted)
        self.index = lru_cache(_MOST_REMEMBERED)(self._index)
        self.reputation_of = lru_cache(_MOST_REMEMBERED)(self._reputation_of)
        if self.packs:
            self._check_ids()

    def rules(self) -> list[Rule]:
        """Every rule of a pack that is in force."""
        return [typed.rule for typed in self.typed_rules()]

    def replacements(self) -> list[Rule]:
        """The user's rules that take the place of a built-in one, by having its id."""
        if not self.packs:
            return []
        built_in = {parser.rule_id(entry) for name in built_in_names() for entry in _built_in(name).entries}
        return [self._parse(entry, pack).rule for entry, pack in self._entries(()) if parser.rule_id(entry) in built_in]

    def typed_rules(self) -> list[TypedRule]:
        return [self._parse(entry, pack) for entry, pack in self._entries(built_in_names())]

    def spelling(self, rule_id: str) -> Object:
        """A rule as its pack spells it, or an empty mapping if no pack in force has it."""
        for entry, pack in self._entries(built_in_names()):
            if parser.rule_id(entry) == rule_id:
                whole = pack if pack in self.packs else _built_in_with_cases(pack.name)
                return next(one for one in whole.entries if parser.rule_id(one) == rule_id)
        return {}

    def reaches(self, extension: str) -> list[external_patches.Reach]:
        """What the user's packs say of a runtime extension. No extension is common enough for a built-in one."""
        entries = (entry for pack in self.packs for entry in list_at(pack.data, "external_patches"))
        return [external_patches.parse(entry) for entry in entries if paths.fits(entry["extension"], extension)]

    def _is_hosted(self, kind: GroupKind) -> bool:
        """Whether the kind is a control plane that has no machines."""
        built_in = (_built_in(name) for name, text in _compiled_texts().items() if _may_cover(text, kind))
        return any("/".join(kind) in list_at(pack.data, "hosted_control_planes") for pack in (*built_in, *self.packs))

    def _check_ids(self) -> None:
        homes = {rule.id: rule.pack for rule in ENGINE_RULES}
        for entry, pack in self._all_entries(built_in_names()):
            if (name := parser.rule_id(entry)) in homes:
                raise PackError(f"{pack.name}: rule {name}: {homes[name]} has that id; choose another")
            homes[name] = pack.name
        known = homes.keys() - {rule.id for rule in ENGINE_RULES}
        for pack in self.packs:
            for name in set(pack.disabled) - known - _retired_ids():
                raise PackError(f"{pack.name}: cannot disable {name}, as no pack has it; {suggestion(name, known)}")

    def _entries(self, names: Iterable[str]) -> Iterator[tuple[Object, Pack]]:
        return (
            (entry, pack) for entry, pack in self._all_entries(names) if parser.rule_id(entry) not in self._disabled
        )

    def _all_entries(self, names: Iterable[str]) -> Iterator[tuple[Object, Pack]]:
        for pack in map(_built_in, names):
            yield from ((entry, pack) for entry in pack.entries if parser.rule_id(entry) not in self._own_ids)
        yield from ((entry, pack) for pack in self.packs for entry in pack.entries)

    def _parse(self, entry: Object, pack: Pack) -> TypedRule:
        if (name := parser.rule_id(entry)) not in self._parsed:
            self._parsed[name] = parser.parse_rule(entry, pack.name)
        return self._parsed[name]

    def _for_kind(self, kind: GroupKind) -> list[TypedRule]:
        general = (_EVERY_KIND, _EVERY_CUSTOM_KIND) if "." in kind[0] else (_EVERY_KIND,)
        names = [name for name, text in _compiled_texts().items() if name in general or _may_cover(text, kind)]
        return [self._parse(entry, pack) for entry, pack in self._entries(names) if parser.applies_to(entry, kind)]

    def _moves(self, kind: GroupKind) -> list[Moved]:
        return [typed for typed in self.for_kind(kind) if isinstance(typed, Moved)]

    def _index(self, kind: GroupKind, version: str) -> RuleIndex:
        return RuleIndex.start((typed for typed in self.for_kind(kind) if not isinstance(typed, Moved)), kind, version)

    def _reputation_of(self, manager: str) -> Reputation:
        packs = (_built_in(_EVERY_KIND), *self.packs)
        for reputation in Reputation:
            names = (name for pack in packs for name in list_at(pack.data, "managers", reputation.value))
            if any(paths.fits(name, manager) for name in names):
                return reputation
        return Reputation.UNKNOWN
