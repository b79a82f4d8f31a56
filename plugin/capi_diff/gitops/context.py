"""What a host's sources are worked out with: repositories, the sandbox, and the other objects in Git."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from capi_normalizers import Identity, UsageError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, Object

from ..project_file import LocalRepository
from ..render.sandbox import Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..sources.git import Checkout
from ..sources.storage import Disk
from ..system import checkouts

_MOVING = ("", "HEAD", "main", "master")
_PINNED = re.compile(r"[0-9a-f]{7,64}|refs/tags/.*|[v=<>~^]*[0-9*]+(\.[0-9*x]+)+.*")


def address(url: str) -> str:
    """One spelling for a repository, be it reached by HTTPS or by SSH."""
    try:
        parts = urlsplit(url if "://" in url else "ssh://" + url.replace(":", "/", 1))
    except ValueError:
        return url
    return f"{parts.hostname or ''}/{parts.path.strip('/').removesuffix('.git')}".lower()


def shown(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url)


def _is_clone_of(url: str, checkout: Checkout | None) -> bool:
    return checkout is not None and address(url) in map(address, checkout.remote_urls())


class Repositories:
    """`checkout` is the Git repository that `own` was taken from, if there is one."""

    def __init__(
        self, own: SourceTree, checkout: Checkout | None, mapped: Sequence[LocalRepository], sandbox: Sandbox
    ) -> None:
        self._own, self._sandbox = own, sandbox
        self._known = {address(url): (own, checkout) for url in (checkout.remote_urls() if checkout else ())}
        for url, folder, is_trusted in mapped:
            checkouts.refuse_link_out(folder)
            other = Checkout.around(folder, sandbox.runner)
            if os.path.realpath(folder) == own.root:
                self._known[address(url)] = own, checkout
            elif is_trusted or checkouts.holds(own.root, folder) or _is_clone_of(url, other):
                self._known[address(url)] = SourceTree(Disk(folder), own.reader), other
            else:
                cause = (
                    f"the project file's folder {folder} lies outside the repository, and is no clone of {shown(url)}"
                )
                raise UsageError(f"{cause}; give it with --repo")

    def knows(self, url: str) -> bool:
        return address(url) in self._known

    def tree(self, url: str, revision: str = "") -> SourceTree:
        """A branch is taken to be the checkout itself. A tag or a commit is taken out of Git."""
        if not self.knows(url):
            raise RenderError(f"{shown(url)} is no remote of this repository; name its checkout with --repo URL=FOLDER")
        tree, checkout = self._known[address(url)]
        branch = revision.removeprefix("refs/heads/")
        if branch in _MOVING:
            return tree
        return self._sandbox.once(self._at, tree, checkout, branch)

    def _at(self, tree: SourceTree, checkout: Checkout | None, revision: str) -> SourceTree:
        is_pinned = _PINNED.fullmatch(revision) or (checkout and checkout.commit(f"refs/tags/{revision}"))
        if not is_pinned:
            if not checkout or checkout.branch() != revision:
                tree.reader.diagnostics.warn(
                    f"the sources that track the branch {revision} were read from the checkout"
                )
            return tree
        if not checkout or not (commit := checkout.commit(revision)):
            raise RenderError(f"it is pinned to {revision}, which the local repository does not hold; fetch it")
        checkout.write_out(commit, folder := self._sandbox.new_folder())
        return SourceTree(Disk(folder), tree.reader, revision)


class NotInGit(RenderError):
    """An object that a host refers to has not been found, so far."""


class HostContext(NamedTuple):
    repositories: Repositories
    sandbox: Sandbox
    find: Callable[[Identity, bool], Object | None]
    """The flag says whether the object is optional. Raises NotInGit."""


def parsed(text: str, name: str = "a template's YAML") -> Json:
    documents = reader.read(text, name)
    return documents[0].value if documents else None
