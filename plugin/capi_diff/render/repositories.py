"""From a source's URL and revision to the local files that stand for it."""

import os
import re
import tempfile
from collections.abc import Sequence
from urllib.parse import urlsplit

from ..inputs.git import Checkout
from .confinement import RenderError, Tree
from .workshop import Workshop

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


class Repositories:
    """`checkout` is the Git repository that `own` was taken from, if there is one."""

    def __init__(
        self, own: Tree, checkout: Checkout | None, mapped: Sequence[tuple[str, str]], workshop: Workshop
    ) -> None:
        self._own, self._workshop = own, workshop
        self._known = {address(url): (own, checkout) for url in (checkout.remote_urls() if checkout else ())}
        for url, folder in mapped:
            is_own = os.path.realpath(folder) == own.root
            other = Tree(folder, own.reader), Checkout.around(folder, workshop.runner)
            self._known[address(url)] = (own, checkout) if is_own else other

    def knows(self, url: str) -> bool:
        return address(url) in self._known

    def tree(self, url: str, revision: str = "") -> Tree:
        """A branch is taken to be the checkout itself. A tag or a commit is taken out of Git."""
        if not self.knows(url):
            raise RenderError(f"{shown(url)} is no remote of this repository; name its checkout with --repo URL=FOLDER")
        tree, checkout = self._known[address(url)]
        branch = revision.removeprefix("refs/heads/")
        if branch in _MOVING:
            return tree
        return self._workshop.once((tree.root, "at", branch), lambda: self._at(tree, checkout, branch))

    def _at(self, tree: Tree, checkout: Checkout | None, revision: str) -> Tree:
        is_pinned = _PINNED.fullmatch(revision) or (checkout and checkout.commit(f"refs/tags/{revision}"))
        if not is_pinned:
            if not checkout or checkout.branch() != revision:
                tree.reader.warnings.append(f"the sources that track the branch {revision} were read from the checkout")
            return tree
        if not checkout or not (commit := checkout.commit(revision)):
            raise RenderError(f"it is pinned to {revision}, which the local repository does not hold; fetch it")
        checkout.write_out(commit, folder := tempfile.mkdtemp(dir=self._workshop.scratch))
        return Tree(folder, tree.reader, revision)
