"""Conditions that hold where a field is absent. With a misspelt path they always hold, and so widen their rule."""

from collections.abc import Iterator

from ..model import paths
from ..model.objects import GroupKind
from ..model.paths import Path
from .rule_types import Expectation, Scope


def is_asked_by(expectation: Expectation) -> bool:
    return (None in expectation.patterns) == expectation.wanted


def places(expectation: Expectation, scope: Scope, kind: GroupKind) -> Iterator[Path]:
    """The paths from the top of an object that a condition reads."""
    rest = expectation.path.lstrip(".")
    levels = len(expectation.path) - len(rest)
    if not levels:
        yield paths.parse(rest)
        return
    for path in (root + own for root in scope.roots(kind) for own in scope.paths):
        mappings = [path[:depth] for depth, step in enumerate((*path, "")) if not _is_item(step)]
        if not _is_item(path[-1]):
            mappings.pop()
        yield mappings[max(len(mappings) - levels, 0)] + paths.parse(rest)


def _is_item(step: paths.Step) -> bool:
    return step == paths.ANY_ITEM or isinstance(step, int | paths.Key)


def is_outside_schema(path: Path) -> bool:
    """Schema facts leave these out, and conditions may read them."""
    return path[0] in ("status", "apiVersion", "kind") or paths.BENEATH in path
