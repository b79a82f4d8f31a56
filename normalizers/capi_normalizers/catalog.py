"""Packs of rules, and the catalog of those in force. Built-in packs load on demand, by kind."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from . import ownership, paths, yaml_reader
from .errors import InputError
from .objects import GroupKind
from .rule_parser import kinds_of, parse_rule
from .rules import ANY_KIND, ENGINE_RULES, Rule, State
from .values import Object

FOLDER = os.path.join(os.path.dirname(__file__), "packs")
_EVERY_KIND = "common.yaml"


class Pack(NamedTuple):
    """A pack as its file spells it."""

    name: str
    data: Object


def load_pack(text: str, name: str) -> Pack:
    """Read and check a pack. Raises InputError with the file, the rule and the fix."""
    from . import pack_lint  # Only a user's pack pays for this import.

    documents = yaml_reader.read(text, name)
    if len(documents) != 1:
        raise InputError(f"{name}: a pack is one YAML document that starts with `format: 1`")
    for line, key in documents[0].duplicates:
        raise InputError(f"{name}:{line}: the key {key!r} stands twice, and the first would be lost; merge them")
    pack_lint.check_pack(documents[0].value, name)
    return Pack(name, documents[0].value)


@cache
def built_in_texts() -> dict[str, str]:
    texts = {}
    for name in sorted(os.listdir(FOLDER)):
        if name.endswith(".yaml"):
            with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
                texts[name] = file.read()
    return texts


@cache
def _built_in(name: str) -> Pack:
    # The tests put these through `load_pack`, which would cost every run its start-up time.
    return Pack(name, yaml_reader.read(built_in_texts()[name], name)[0].value)


def _may_cover(text: str, kind: GroupKind) -> bool:
    return f"{kind[0] or 'core'}/" in text and any(f"{before}{kind[1]}" in text for before in "/{,")


class Catalog:
    """The rules in force: the built-in packs, less what `packs` disable, plus their rules."""

    def __init__(self, packs: Iterable[Pack] = ()) -> None:
        self.packs = tuple(packs)
        self._disabled = {name for pack in self.packs for name in pack.data.get("disable", ())}
        self.for_kind = cache(self._for_kind)
        self.state = cache(self._state)
        self.role_of = cache(self._role_of)
        if self.packs:
            self._check_ids()

    def _check_ids(self) -> None:
        from .pack_schema import suggestion

        homes = {rule.id: rule.pack for rule in ENGINE_RULES}
        for pack in (*map(_built_in, built_in_texts()), *self.packs):
            for entry in pack.data.get("rules", ()):
                if entry["id"] in homes:
                    raise InputError(
                        f"{pack.name}: rule {entry['id']}: {homes[entry['id']]} has that id; choose another"
                    )
                homes[entry["id"]] = pack.name
        known = homes.keys() - {rule.id for rule in ENGINE_RULES}
        for pack in self.packs:
            for name in set(pack.data.get("disable", ())) - known:
                raise InputError(f"{pack.name}: cannot disable {name}, as no pack has it; {suggestion(name, known)}")

    def _entries(self, names: Iterable[str]) -> Iterator[tuple[Object, str]]:
        for pack in (*map(_built_in, names), *self.packs):
            yield from ((entry, pack.name) for entry in pack.data.get("rules", ()) if entry["id"] not in self._disabled)

    def rules(self) -> list[Rule]:
        """Every rule of a pack that is in force."""
        return [parse_rule(entry, name) for entry, name in self._entries(built_in_texts())]

    def _for_kind(self, kind: GroupKind) -> list[Rule]:
        names = [name for name, text in built_in_texts().items() if name == _EVERY_KIND or _may_cover(text, kind)]
        entries = self._entries(names)
        return [parse_rule(e, name) for e, name in entries if any(k in (kind, ANY_KIND) for k, _ in kinds_of(e))]

    def _state(self, kind: GroupKind, version: str) -> State:
        return State.start((rule for rule in self.for_kind(kind) if rule.type != "moved"), kind, version)

    def _role_of(self, manager: str) -> str:
        lists = [pack.data.get("managers", {}) for pack in (_built_in(_EVERY_KIND), *self.packs)]
        for key, role in (("appliers", ownership.APPLIER), ("controllers", ownership.CONTROLLER)):
            if any(paths.fits(name, manager) for names in lists for name in names.get(key, ())):
                return role
        return ownership.PERSON
