"""The files that source-controller packs for a source (internal/controller/gitrepository_controller.go)."""

import functools
import itertools
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from capi_normalizers.model import units

from ...render.source_tree import NotAtHand, RenderError, SourceTree
from ...sources import storage
from ...sources.storage import Kind

_OF_GIT = ".gitignore .gitmodules .gitattributes"
_BY_DEFAULT = (
    "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml "
    ".drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml"
)
_IGNORE_FILE = ".sourceignore"


class _Pattern(NamedTuple):
    regex: Any
    ignores: bool

    def matches(self, path: str) -> bool:
        return self.regex.search(path.encode(errors="replace")) is not None


class Include(NamedTuple):
    artifact: "Artifact"
    from_path: str
    to_path: str


class Artifact:
    """`tree` holds all that the source has, and `is_left_out` says what of that does not reach a host."""

    def __init__(
        self,
        own: SourceTree,
        ignore: str = "",
        sparse_checkout: Sequence[str] = (),
        without_submodules: bool = False,
        includes: Sequence[Include] = (),
    ) -> None:
        self.tree = _WithIncludes(own, includes) if includes else own
        self._own, self._includes, self._without_submodules = own, includes, without_submodules
        self._sparse_checkout = [os.path.normpath(folder) for folder in sparse_checkout]
        self._stated_ignore = ignore
        self._patterns_in = functools.cache(self._read_patterns)

    def folder(self, path: str) -> str:
        """Where a host's `path` leads."""
        folder = self.tree.join(".", path.lstrip("/") or ".", f"the path {path}")
        if not self.tree.is_folder(folder):
            raise NotAtHand(f"its path {folder} does not exist")
        leads_to_some = any(_holds(folder, one) for one in self._sparse_checkout)
        if not (leads_to_some or self._is_checked_out(folder) or _origin(self._includes, folder)):
            raise RenderError(f"its path {folder} is outside its source's sparseCheckout")
        return self.tree.real(folder)

    def _is_checked_out(self, path: str) -> bool:
        return not self._sparse_checkout or any(_holds(folder, path) for folder in self._sparse_checkout)

    def is_left_out(self, path: str) -> bool:
        if origin := _origin(self._includes, path):
            return origin[0].is_left_out(origin[1]) or self._is_ignored(path)
        above = itertools.accumulate(path.split(os.sep), os.path.join)
        if self._without_submodules and any(map(self._own.storage.is_submodule, above)):
            return True
        return not self._is_checked_out(path) or self._is_ignored(path)

    def _is_ignored(self, path: str) -> bool:
        """As fluxcd/pkg sourceignore: all patterns are one list, in which the last wins. With none, defaults hold."""
        folders = ["", *itertools.accumulate(path.split(os.sep)[:-1], os.path.join)]
        lists = [(_built_in(_OF_GIT), ""), *((self._patterns_in(one), one) for one in folders), (self._ignore, "")]
        for listed, folder in reversed(lists):
            if last := _last_match(listed, path[len(folder) :].lstrip(os.sep)):
                return last.ignores
        return any(pattern.matches(path) for pattern in _built_in(_BY_DEFAULT)) and not self._has_patterns

    @functools.cached_property
    def _ignore(self) -> list[_Pattern]:
        return _patterns(self._stated_ignore, "its source's `ignore`")

    @functools.cached_property
    def _has_patterns(self) -> bool:
        files = (path for path, _ in storage.files_beneath(self.tree.storage, os.curdir))
        folders = (os.path.dirname(path) for path in files if os.path.basename(path) == _IGNORE_FILE)
        lists = itertools.chain([self._ignore], map(self._patterns_in, folders))
        return any(lists)

    def _read_patterns(self, folder: str) -> list[_Pattern]:
        file = os.path.join(folder, _IGNORE_FILE)
        return _patterns(self.tree.text(file).text if self.tree.is_file(file) else "", self.tree.shown(file))


def _patterns(text: str, what: str) -> list[_Pattern]:
    """pathspec only translates them, since Python's own engine can take exponential time over the result."""
    from pathspec import GitIgnoreSpec

    try:
        translated = GitIgnoreSpec.from_lines(text.splitlines(), backend="simple").patterns
    except (ValueError, re.error) as error:
        raise RenderError(f"{what} cannot be read: {error}") from None
    found = [_Pattern(units.regex(one.regex.pattern), bool(one.include)) for one in translated if one.regex]
    if not all(pattern.regex for pattern in found):
        raise RenderError(f"{what} cannot be read: a pattern is past the limits of RE2")
    return found


def _last_match(patterns: list[_Pattern], path: str) -> _Pattern | None:
    return next((pattern for pattern in reversed(patterns) if pattern.matches(path)), None)


@functools.cache
def _built_in(words: str) -> list[_Pattern]:
    return _patterns(words.replace(" ", "\n"), "a built-in pattern")


def _holds(folder: str, path: str) -> bool:
    return folder == os.curdir or f"{path}/".startswith(f"{folder}/")


def _origin(includes: Sequence[Include], path: str) -> tuple[Artifact, str] | None:
    """The artifact that a path was copied from, and its path there."""
    for artifact, from_path, to_path in reversed(includes):
        if _holds(to_path, path):
            return artifact, os.path.normpath(os.path.join(from_path, os.path.relpath(path, to_path)))
    return None


class _WithIncludes(SourceTree):
    """Each file is read from the tree that it comes from, so that it is logged under its own name."""

    def __init__(self, own: SourceTree, includes: Sequence[Include]) -> None:
        self._copied = _Copied(own, includes)
        super().__init__(self._copied, own.reader)

    def read(self, path: str) -> bytes:
        tree, inner = self._copied.source_of(self.real(path))
        return tree.read(inner)

    def is_file(self, path: str) -> bool:
        tree, inner = self._copied.source_of(path)
        return tree.is_file(inner)  # This notes a submodule that is not at hand.

    def shown(self, path: str) -> str:
        tree, inner = self._copied.source_of(path)
        return tree.shown(inner)


class _Copied:
    """The storage of a repository into which others were copied."""

    def __init__(self, own: SourceTree, includes: Sequence[Include]) -> None:
        self.root, self._own, self._includes = own.root, own, includes

    def source_of(self, path: str) -> tuple[SourceTree, str]:
        origin = _origin(self._includes, path)
        return (origin[0].tree, origin[1]) if origin else (self._own, path)

    def _leading_to_includes(self, folder: str) -> set[str]:
        beneath = (one.to_path for one in self._includes if one.to_path != folder and _holds(folder, one.to_path))
        return {os.path.relpath(path, folder).split(os.sep)[0] for path in beneath}

    def kind(self, path: str) -> Kind:
        tree, inner = self.source_of(path)
        return Kind.FOLDER if self._leading_to_includes(path) else tree.storage.kind(inner)

    def names(self, folder: str) -> list[str]:
        tree, inner = self.source_of(folder)
        own = tree.storage.names(inner) if tree.storage.kind(inner) is Kind.FOLDER else []
        return [*self._leading_to_includes(folder).union(own)]

    def place(self, path: str) -> str:
        tree, inner = self.source_of(path)
        return tree.storage.place(inner)

    def is_submodule(self, folder: str) -> bool:
        tree, inner = self.source_of(folder)
        return tree.storage.is_submodule(inner)
