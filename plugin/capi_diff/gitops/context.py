"""What a host's sources are worked out with, and the record of what they used."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from capi_normalizers import Identity
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, Object

from ..render.sandbox import Sandbox
from ..render.source_tree import FilesRead, RenderError, SourceTree
from .repositories import Repositories, branch_or_pin, shown


class NotInGit(RenderError):
    """An object that a host refers to has not been found, so far."""

    def __init__(self, identity: Identity, words: str = "") -> None:
        super().__init__(words or f"it refers to {identity}, which is not in Git")
        self.identity = identity


@dataclass
class Usage:
    """All that a source's output depends on, beside its host's own object."""

    files: FilesRead = field(default_factory=dict)
    objects: dict[Identity, Object | None] = field(default_factory=dict)
    """Those that it refers to."""
    revisions: set[str] = field(default_factory=set)
    unknown_repositories: set[str] = field(default_factory=set)
    obstacle: str = ""
    """Why it must not be rendered, although its files were found."""


@dataclass
class HostContext:
    repositories: Callable[[], Repositories]
    sandbox: Sandbox
    lookup: Callable[[Identity, bool], Object | None]
    is_last_resort: bool
    """Whether an object that is not found now will never be."""
    takes_branches_from_git: bool
    usage: Usage = field(default_factory=Usage)

    def find(self, identity: Identity, is_optional: bool = False) -> Object | None:
        """Raises NotInGit."""
        found = self.usage.objects[identity] = self.lookup(identity, is_optional)
        return found

    def watched(self, tree: SourceTree) -> SourceTree:
        return tree.logging_to(self.usage.files)

    def tree(self, url: str, revision: str = "", path: str = "", if_unknown: str = "") -> SourceTree:
        """`path` is the folder that the host is going to read, if it is one folder.

        A repository that is not known may be this one under another address. So the host's files are looked for here,
        which shows whether a change may concern it, and it is not rendered.
        """
        repositories = self.repositories()
        if repositories.knows(url):
            self.usage.revisions.add(branch_or_pin(revision))
            return self.watched(repositories.tree(url, revision, self.takes_branches_from_git))
        self.usage.unknown_repositories.add(shown(url))
        advice = "name its checkout with --repo URL=FOLDER"
        self.usage.obstacle = if_unknown or f"{shown(url)} is no remote of this repository; {advice}"
        if path and os.path.normpath(path.strip("/")) == os.curdir and not repositories.resembles_own(url):
            raise RenderError(self.usage.obstacle)
        return self.watched(repositories.own)


def parsed(text: str, name: str = "a template's YAML") -> Json:
    documents = reader.read(text, name)
    return documents[0].value if documents else None
