"""Rules, and the index that says which of them apply at a path."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from . import paths
from .objects import GroupKind
from .paths import Path
from .values import ABSENT, Json, Object

ANY_KIND = ("*", "*")
EFFECTS = ("delete", "immutable", "rollout", "scale", "in-place", "create", "unknown")
"""What a sync does about a drift, gravest first."""


class Rule(NamedTuple):
    """One rule of a pack. `kinds` maps each kind to the paths that the rule's own `paths` start from."""

    id: str
    type: str
    reason: str
    source: str
    kinds: Mapping[GroupKind, tuple[Path, ...]] = MappingProxyType({})
    paths: tuple[Path, ...] = ()
    data: Mapping[str, Json] = MappingProxyType({})
    """The rule as its pack spells it."""
    pack: str = "engine"

    def option(self, name: str, default: Json = ABSENT) -> Json:
        return self.data.get(name, default)

    def roots(self, kind: GroupKind) -> tuple[Path, ...]:
        return self.kinds.get(kind) or self.kinds.get(ANY_KIND) or ()

    def covers(self, version: str) -> bool:
        return version in self.data.get("when", {}).get("versions", (version,))


def _engine(name: str, reason: str, source: str) -> Rule:
    return Rule(name, "engine", reason, source)


_SCHEMA = "the kind's CustomResourceDefinition or Kubernetes' OpenAPI"
_FIELDS = "the live object's metadata.managedFields"
DEFAULT = _engine("schema/default", "The API server fills in this default.", _SCHEMA)
ORDER = _engine("schema/list-order", "The list is a map or a set, so its order means nothing.", _SCHEMA)
QUANTITY = _engine("schema/quantity", "Both values are the same quantity.", _SCHEMA)
NULL = _engine("schema/null", "The API server stores a null as an empty value.", _SCHEMA)
CONTROLLER = _engine("owner/controller", "Git does not set this, and only a controller owns it.", _FIELDS)
NOBODY = _engine("owner/nobody", "Git does not set this and nobody owns it, so a default or a webhook did.", _FIELDS)
METADATA = _engine("owner/metadata", "This is metadata that Git's applier did not write.", _FIELDS)
NEVER_APPLIED = _engine("owner/never-applied", "Git did not set this at its last sync.", "the last-applied annotation")
UNRECORDED = _engine(
    "owner/unrecorded",
    "Git does not set this, and the input does not record whether it used to.",
    "the live object has neither managedFields nor a last-applied annotation",
)
WITHHELD = _engine("secret/withheld", "One side holds a placeholder, so the value was not compared.", "the input")
ENGINE_RULES = (DEFAULT, ORDER, QUANTITY, NULL, CONTROLLER, NOBODY, METADATA, NEVER_APPLIED, UNRECORDED, WITHHELD)

Placed = tuple[Rule, Path]
"""A rule with one of its full paths."""


class State:
    """The rules that apply at one path, and the way on to those of longer paths."""

    def __init__(self, open_paths: Iterable[tuple[Rule, Path, int]], above: frozenset[str] = frozenset()) -> None:
        self._open = list(open_paths)
        self._next: dict[object, State] = {}
        self.here: dict[str, list[Placed]] = {}
        for rule, path, depth in self._open:
            if depth == len(path) or path[depth] == paths.BENEATH:
                self.here.setdefault(rule.type, []).append((rule, path))
        stamps = any(rule.data.get("despite_owner") for rule, _ in self.here.get("filled", ()))
        self.around = above.union(self.here, ["despite_owner"] * stamps)
        """The types of rule that apply here or above, so that the judge can skip the others."""
        self.omits_values = any("value" in rule.data for rule, _ in self.here.get("omitted", ()))
        self.fields: dict[str, State] = {}
        steps = {path[depth] for _, path, depth in self._open if depth < len(path)}
        self._names = {step for step in steps if isinstance(step, str)}
        self._globs = [s for s in steps if isinstance(s, paths.Wild) and s not in (paths.ANY_ITEM, paths.BENEATH)]
        self._selectors = [step for step in steps if isinstance(step, paths.Key | int)]

    @classmethod
    def start(cls, rules: Iterable[Rule], kind: GroupKind, version: str) -> "State":
        """Rules are taken in a fixed order, the cheap ones first, so the order of packs and rules never matters."""
        fitting = sorted((rule for rule in rules if rule.covers(version)), key=lambda r: ("when" in r.data, r.id))
        return cls((rule, root + path, 0) for rule in fitting for root in rule.roots(kind) for path in rule.paths)

    def field(self, name: str) -> "State":
        """Work out the state of a field, which `fields` then remembers."""
        fitting = (step for step in self._globs if paths.fits(step.text, name))
        state = self.fields[name] = self._advance((*self._names.intersection([name]), *fitting))
        return state

    def item(self, index: int, *sides: Object) -> "State":
        """A selector must fit each side that has the item."""
        if not self._selectors:
            return self._advance((paths.ANY_ITEM,))
        fitting = (
            step
            for step in self._selectors
            if step == index or (isinstance(step, paths.Key) and all(s is ABSENT or step.selects(s) for s in sides))
        )
        return self._advance((paths.ANY_ITEM, *fitting))

    def _advance(self, steps: tuple[paths.Step, ...]) -> "State":
        if steps not in self._next:
            still_open = (
                (rule, path, depth + (path[depth] != paths.BENEATH))
                for rule, path, depth in self._open
                if depth < len(path) and (path[depth] == paths.BENEATH or path[depth] in steps)
            )
            self._next[steps] = State(still_open, self.around)
        return self._next[steps]
