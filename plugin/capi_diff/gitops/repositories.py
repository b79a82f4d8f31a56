"""The repositories that hosts name, and the tree that stands for each revision of one."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from capi_normalizers import UsageError

from ..project_file import LocalRepository
from ..render.source_tree import NotAtHand, SourceTree
from ..sources.git import Checkout
from ..sources.revisions import Revisions
from ..sources.storage import Disk
from ..system import checkouts
from .revision import Revision

_DEFAULT_BRANCHES = ("main", "master")
_PINNED = re.compile(r"[0-9a-f]{7,64}|refs/tags/.*|[v=<>~^]*[0-9*]+\.[0-9*x].*")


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


class _Repository(NamedTuple):
    tree: SourceTree
    checkout: Checkout | None


class Repositories:
    """`own` is the one in which the hosts were found."""

    def __init__(self, revision: Revision) -> None:
        self._revision, self._sandbox = revision, revision.sandbox
        self.own, checkout = revision.main_tree(), revision.checkout
        self._remotes = [address(url) for url in (checkout.remote_urls() if checkout else ())]
        self._known = dict.fromkeys(self._remotes, _Repository(self.own, checkout))
        self._known |= {address(one.url): self._local(one) for one in revision.settings.repositories}

    def _local(self, local: LocalRepository) -> _Repository:
        url, folder, is_trusted = local
        checkouts.refuse_link_out(folder)
        inner, other = self.own.path_of(folder), Checkout.around(folder, self._sandbox.runner)
        if inner == os.curdir:
            return _Repository(self.own, self._revision.checkout)
        is_of_this_checkout = other is not None and other.root == self.own.root and not other.ignores(folder)
        if inner != os.pardir and (is_of_this_checkout or self.own.exists(inner)):
            return _Repository(self.own.beneath(inner), other)
        is_in_git = checkouts.root_of(self.own.root) is not None
        boundary = self.own.root if is_in_git else os.path.commonpath([self.own.root, os.getcwd()])
        is_inside = checkouts.holds(boundary, folder)
        is_a_clone = other is not None and other.root != self.own.root and _is_clone_of(url, other)
        if is_trusted or is_a_clone or (is_inside and not self._revision.listed):
            return _Repository(SourceTree(Disk(folder), self.own.reader), other)
        where = "is not among Git's files" if is_inside else "lies outside the repository"
        cause = f"the project file's folder {folder} {where}, and is no clone of {shown(url)}"
        raise UsageError(f"{cause}; give it with --repo")

    def knows(self, url: str) -> bool:
        return address(url) in self._known

    def own_addresses(self) -> list[str]:
        return [name for name, known in self._known.items() if known.tree is self.own]

    def resembles_own(self, url: str) -> bool:
        """Whether an address that is not known may be this repository's, as that of a fork or a mirror is."""
        names = {name.rpartition("/")[2] for name in self._remotes}
        is_a_name = ":" not in url  # As Flux gives it, where the GitRepository is not in Git.
        return not names or is_a_name or address(url).rpartition("/")[2] in names

    def tree(self, url: str, revision: str, takes_branch_from_git: bool) -> SourceTree:
        """A tag or a commit is taken out of Git. A branch is the checkout itself, unless the flag is set."""
        known, name = self._known[address(url)], branch_or_pin(revision)
        if not name or (name in _DEFAULT_BRANCHES and not takes_branch_from_git):
            return known.tree
        return self._sandbox.once(self._at, known, name, takes_branch_from_git)

    def _at(self, known: _Repository, revision: str, takes_branch_from_git: bool) -> SourceTree:
        tree, checkout = known
        tip = checkout and (
            checkout.commit(f"refs/remotes/origin/{revision}") or checkout.commit(f"refs/heads/{revision}")
        )
        if (_PINNED.fullmatch(revision) and not tip) or (checkout and checkout.commit(f"refs/tags/{revision}")):
            if not checkout or not (commit := checkout.commit(revision)):
                raise NotAtHand(f"it is pinned to {revision}, which the local repository does not hold; fetch it")
        elif checkout and checkout.branch() == revision:
            return tree
        elif not takes_branch_from_git:
            tree.reader.diagnostics.warn(f"the sources that track the branch {revision} were read from the checkout")
            return tree
        elif not checkout or not (commit := tip or ""):
            raise NotAtHand(f"its branch changes, and the local repository does not hold {revision}; fetch it")
        elif tree is self.own and self._may_be_the_target(checkout, revision, commit):
            return tree
        return SourceTree(Revisions(checkout, self._sandbox).commit(commit), tree.reader, pin=revision)

    def _may_be_the_target(self, checkout: Checkout, branch: str, tip: str) -> bool:
        """Whether the change may be for this branch. A default branch has often moved on since the base."""
        base = self._revision.base_commit
        has_moved_on = branch in _DEFAULT_BRANCHES and bool(base) and checkout.merge_base(tip) == base
        return tip in (base, checkout.commit("HEAD")) or has_moved_on


def branch_or_pin(revision: str) -> str:
    """The empty string for whichever branch is the default."""
    name = revision.removeprefix("refs/heads/")
    return "" if name == "HEAD" else name
