"""Which rules apply at a path."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..model import paths
from ..model.objects import GroupKind
from ..model.paths import ANY_ITEM, BENEATH, Path
from ..model.values import ABSENT, Json
from .rule import EffectName
from .rule_types import Filled, Impact, OfType, Omitted, TypedRule

_Open = tuple[TypedRule, Path, int]
"""A rule, one of its full paths, and how many steps of that have been matched."""


class RuleIndex:
    """The rules that apply at one path, and the way on to those of longer paths.

    It remembers the way by the rules' own steps, so it does not grow with the field names that it is asked about.
    """

    def __init__(self, open_paths: Iterable[_Open], parent: "RuleIndex | None" = None) -> None:
        self._open = list(open_paths)
        self._next: dict[tuple[paths.Step, ...], RuleIndex] = {}
        self._by_name: dict[str, RuleIndex] = {}
        self._here: dict[type, list[tuple[Any, Path]]] = {}
        for typed, path, depth in self._open:
            if depth == len(path) or path[depth] == BENEATH:
                self._here.setdefault(type(typed), []).append((typed, path))
        self.around: frozenset[type] = frozenset(self._here).union(parent.around if parent else ())
        """The types of rule that apply here or above, so that the others can be skipped."""
        stamps_here = any(filled.despite_owner for filled, _ in self.here(Filled))
        self.fills_despite_owner: bool = stamps_here or bool(parent and parent.fills_despite_owner)
        self.omits_values = any(omitted.values is not None for omitted, _ in self.here(Omitted))
        steps = {path[depth] for _, path, depth in self._open if depth < len(path)}
        self.refuses_further_in = any(
            isinstance(typed, Impact) and typed.effect is EffectName.REFUSED and path[depth:] not in ((), (BENEATH,))
            for typed, path, depth in self._open
        )
        self._names = {step for step in steps if isinstance(step, str)}
        self._globs = [step for step in steps if isinstance(step, paths.Wild) and step not in (ANY_ITEM, BENEATH)]
        self._selectors = [step for step in steps if isinstance(step, paths.Key | int)]

    @classmethod
    def start(cls, rules: Iterable[TypedRule], kind: GroupKind, version: str) -> "RuleIndex":
        """Rules are taken in a fixed order, the cheap ones first, so the order of packs and rules never matters."""
        fitting = [typed for typed in rules if typed.scope.covers(version)]
        fitting.sort(key=lambda typed: (typed.scope.is_conditional, typed.rule.id))
        return cls((typed, place, 0) for typed in fitting for place in typed.scope.places(kind))

    def here(self, rule_type: type[OfType]) -> Sequence[tuple[OfType, Path]]:
        """The rules of a type whose path ends here, each with that path, whether or not its conditions hold."""
        return self._here.get(rule_type, ())

    def field(self, name: str) -> "RuleIndex":
        if known := self._by_name.get(name):
            return known
        globs = tuple([glob for glob in self._globs if paths.fits(glob.text, name)]) if self._globs else ()
        if name not in self._names:
            return self._advance(globs)
        return self._by_name.setdefault(name, self._advance((name, *globs)))

    def item(self, position: int, *sides: Json) -> "RuleIndex":
        """A selector must fit each side that has the item."""
        if not self._selectors:
            return self._advance((ANY_ITEM,))
        fitting = (
            step
            for step in self._selectors
            if step == position or (isinstance(step, paths.Key) and all(s is ABSENT or step.selects(s) for s in sides))
        )
        return self._advance((ANY_ITEM, *fitting))

    def _advance(self, steps: tuple[paths.Step, ...]) -> "RuleIndex":
        if known := self._next.get(steps):
            return known
        still_open = (
            (typed, path, depth + (path[depth] != BENEATH))
            for typed, path, depth in self._open
            if depth < len(path) and (path[depth] == BENEATH or path[depth] in steps)
        )
        following = RuleIndex(still_open, self)
        # Past the last step of every rule, one index serves all depths.
        is_same = following._open == self._open
        return self._next.setdefault(steps, self if is_same else following)
