"""Asking Git about a checkout, and taking a revision out of it. Neither the work tree nor the index is touched."""

import os
import tempfile
from typing import Self

from capi_normalizers import UsageError

from ..system import checkouts
from ..system.processes import Runner

_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


class Checkout:
    def __init__(self, root: str, runner: Runner) -> None:
        self.root, self._runner = root, runner

    @classmethod
    def around(cls, path: str, runner: Runner) -> Self | None:
        root = checkouts.root_of(path)
        return cls(root, runner) if root else None

    def _ask(self, *arguments: str) -> str:
        """The answer, or the empty string if there is none."""
        finished = self._runner.run(["git", "-C", self.root, *arguments])
        if "dubious ownership" in finished.errors:
            raise UsageError(f"Git does not trust the owner of {self.root}; add it to safe.directory")
        return "" if finished.status else finished.output.decode(errors="replace").strip()

    def remote_urls(self) -> list[str]:
        lines = self._ask("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        return [line.partition(" ")[2] for line in lines]

    def ignores(self, file: str) -> bool:
        return bool(self._ask("check-ignore", "--", os.path.abspath(file)))

    def branch(self) -> str:
        return self._ask("symbolic-ref", "--quiet", "--short", "HEAD")

    def commit(self, revision: str) -> str:
        return self._ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def merge_base(self, revision: str | None) -> str:
        """With no revision, that of the default branch."""
        other = self.commit(revision) if revision else next(filter(None, map(self.commit, _USUAL_BASES)), "")
        if not other and revision:
            raise UsageError(f"Git knows no revision {revision}; fetch it first")
        if not other:
            raise UsageError("there is no default branch to compare with; give --base-ref REV or --base PATH")
        if not (found := self._ask("merge-base", other, "HEAD")):
            raise UsageError(f"HEAD shares no commit with {revision or 'the default branch'}; fetch the whole history")
        return found

    def write_out(self, commit: str, folder: str) -> None:
        """Unlike `git archive`, this leaves out nothing that the repository's attributes name."""
        with tempfile.TemporaryDirectory(dir=os.path.dirname(folder)) as scratch:
            env = os.environ | {"GIT_INDEX_FILE": os.path.join(scratch, "index"), "GIT_LFS_SKIP_SMUDGE": "1"}
            git = ["git", "-C", self.root, "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]
            for step in (["read-tree", commit], ["checkout-index", "--all", f"--prefix={folder}{os.sep}"]):
                if (finished := self._runner.run([*git, *step], env=env)).status:
                    raise UsageError(f"Git cannot write out {commit[:12]}: {finished.errors.strip()}")
