"""What a host's sources are worked out with, and the record of what they used."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from capi_normalizers import Identity
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Json, Object

from ..render import fetching
from ..render.fetching import OciArtifact
from ..render.sandbox import Sandbox
from ..render.source_tree import FileName, FilesRead, NotAtHand, SourceTree
from ..sources.storage import Disk
from ..system import texts
from . import fields
from .live_side import LiveSide
from .repositories import Repositories, branch_or_pin, shown
from .revision import Revision


class NotInGit(NotAtHand):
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
    revision: Revision
    lookup: Callable[[Identity, bool], Object | None]
    search: Callable[[GroupKind, str], Sequence[Identity]]
    is_last_resort: bool
    """Whether an object that is not found now will never be."""
    takes_branches_from_git: bool
    usage: Usage = field(default_factory=Usage)

    @property
    def sandbox(self) -> Sandbox:
        return self.revision.sandbox

    @property
    def live(self) -> LiveSide:
        return self.revision.live

    def find(self, identity: Identity, is_optional: bool = False) -> Object | None:
        """Git's object, or else the live one. Raises NotInGit."""
        try:
            found = self.lookup(identity, is_optional) or self.live.find(identity)
        except NotInGit:
            if not self.is_last_resort or not (found := self.live.find(identity)):
                raise
        self.usage.objects[identity] = found and fields.without_harmless(found)
        if found and (obstacle := fields.obstacle(found)):
            self.usage.obstacle = f"in {identity}, {obstacle}"
        return found

    def find_all(self, kind: GroupKind, word: str = "") -> list[Object]:
        """Git's objects of a kind that have a word among their labels. It waits until no more can be delivered."""
        if not self.is_last_resort:
            raise NotInGit(Identity(*kind, "", word or kind[1]))
        found = {identity: self.lookup(identity, False) for identity in self.search(kind, word)}
        return list(filter(None, found.values()))

    def cluster_secrets(self) -> list[Object] | None:
        """The objects in the files of --cluster-secrets. None if there is no such file."""
        found = []
        for file in self.revision.settings.cluster_secrets:
            data = self.usage.files[FileName(os.path.realpath(file))] = self.revision.facts(file)
            found += [entry.value for entry in self.revision.reader.entries_of(texts.decode(data, file))]
        return found if self.revision.settings.cluster_secrets else None

    def is_published(self, url: str, path: str) -> bool:
        """Whether a source is an OCI artifact to fetch. One that may be made of this repository is not."""
        repositories, folder = self.repositories(), os.path.normpath(path.strip("/"))
        if not url.startswith("oci://") or repositories.knows(url) or repositories.resembles_own(url):
            return False
        return folder == os.curdir or not repositories.own.exists(folder)

    def pulled(self, artifact: OciArtifact) -> SourceTree:
        """Only a job that runs may ask for it."""
        return SourceTree(Disk(fetching.artifact(artifact, self.sandbox)), self.revision.reader, shown(artifact.url))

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
            raise NotAtHand(self.usage.obstacle)
        return self.watched(repositories.own)


def parsed(text: str, name: str = "a template's YAML") -> Json:
    documents = reader.read(text, name)
    return documents[0].value if documents else None
