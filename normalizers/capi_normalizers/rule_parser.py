"""From a rule as a pack spells it to a Rule: braces expanded, kinds and paths parsed."""

from collections.abc import Iterator

from . import paths
from .errors import InputError
from .objects import GroupKind
from .rules import ANY_KIND, Rule
from .values import Object


def parse_kind(text: str) -> GroupKind:
    if text == "*":
        return ANY_KIND
    group, slash, kind = text.rpartition("/")
    if not slash or not group:
        raise InputError(f"the kind {text!r} needs its group, as in apps/Deployment or core/Service")
    return "" if group == "core" else group, kind


def kinds_of(entry: Object) -> Iterator[tuple[GroupKind, str]]:
    kinds = entry["kinds"]
    for text, root in kinds.items() if isinstance(kinds, dict) else dict.fromkeys(kinds, "").items():
        yield from ((parse_kind(one), root) for one in paths.alternatives(text))


def _parse_all(text: str) -> tuple[paths.Path, ...]:
    return tuple(paths.parse(one) if one else () for one in paths.alternatives(text))


def parse_rule(entry: Object, pack: str) -> Rule:
    roots: dict[GroupKind, tuple[paths.Path, ...]] = {}
    for kind, root in kinds_of(entry):
        roots[kind] = roots.get(kind, ()) + _parse_all(root)
    texts = [pair["old"] for pair in entry["paths"]] if entry["type"] == "moved" else entry["paths"]
    own = tuple(paths.parse(one) for text in texts for one in paths.alternatives(text))
    return Rule(entry["id"], entry["type"], entry["reason"], entry["source"], roots, own, entry, pack)
