"""A chart's `.helmignore`, as helm pkg/ignore/rules.go reads it."""

import os
from typing import NamedTuple, Self

from . import globs
from .source_tree import SourceTree


class HelmIgnore(NamedTuple):
    rules: list[str]

    @classmethod
    def of(cls, tree: SourceTree, folder: str) -> Self:
        file = os.path.normpath(os.path.join(folder, ".helmignore"))
        lines = map(str.strip, tree.text(file).text.splitlines() if tree.is_file(file) else ())
        return cls([line for line in lines if line and not line.startswith("#")])

    def covers(self, path: str, is_folder: bool = False) -> bool:
        """`path` starts at the chart."""
        if not path:
            return False
        return any(_ignores(rule, path, is_folder) for rule in self.rules) or self.covers(os.path.dirname(path), True)


def _ignores(rule: str, path: str, is_folder: bool) -> bool:
    """Unlike in Git, `!` takes nothing back. It ignores all that does not match."""
    pattern = rule.removeprefix("!").removesuffix("/")
    matches = globs.path_match(pattern.removeprefix("/"), path if "/" in pattern else os.path.basename(path))
    return (matches and (is_folder or not rule.endswith("/"))) != rule.startswith("!")
