"""Asking Git about a checkout. Neither the work tree nor the index is touched."""

import os
from collections.abc import Mapping, Sequence
from typing import Self

from capi_normalizers import UsageError

from ..system import checkouts
from ..system.processes import Runner

_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_LONGEST_TREE = 64 << 20


class Checkout:
    """`git_folder` is for a submodule that Git has fetched and that is not checked out."""

    def __init__(self, root: str, runner: Runner, git_folder: str = "") -> None:
        self.root, self._runner = root, runner
        self._git = ["git", "--no-optional-locks", "-C", root]
        if git_folder:
            self._git = ["git", f"--git-dir={git_folder}", f"--work-tree={git_folder}", "-C", git_folder]

    @classmethod
    def around(cls, path: str, runner: Runner) -> Self | None:
        root = checkouts.root_of(path)
        return cls(root, runner) if root else None

    def _ask(self, *arguments: str) -> str:
        """The answer, or the empty string if there is none."""
        finished = self._runner.run([*self._git, *arguments])
        if "dubious ownership" in finished.errors:
            raise UsageError(f"Git does not trust the owner of {self.root}; add it to safe.directory")
        return "" if finished.status else os.fsdecode(finished.output).strip()

    def records(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> list[str]:
        """The answer of a command that must not fail, and that ends each record with a zero byte."""
        finished = self._runner.run([*self._git, *arguments], stdin, env={**os.environ, **(env or {})})
        if finished.status:
            raise UsageError(f"Git cannot read {self.root}: {finished.errors.strip()}")
        return os.fsdecode(finished.output).split("\0")[:-1]

    def tree(self, commit: str) -> list[str]:
        """The records of `ls-tree`. A few small trees can name each other so often that they hold billions of files."""
        command = [*self._git, "ls-tree", "-z", "-r", "--full-tree", commit]
        finished = self._runner.run_bounded(command, os.curdir, os.environ, _LONGEST_TREE)
        if len(finished.output) > _LONGEST_TREE:
            raise UsageError(f"the list of the files in {commit} is past the limit of {_LONGEST_TREE >> 20} MiB")
        if finished.status:
            raise UsageError(f"Git cannot read {self.root}: {finished.errors.strip()}")
        return os.fsdecode(finished.output).split("\0")[:-1]

    def size_of(self, blobs: Sequence[str]) -> int:
        asked = "".join(f"{blob}\n" for blob in blobs).encode()
        sizes = self._runner.run([*self._git, "cat-file", "--batch-check=%(objectsize)"], asked).output.splitlines()
        return sum(int(size) for size in sizes if size.isdigit())

    def remote_urls(self) -> list[str]:
        lines = self._ask("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        return [line.partition(" ")[2] for line in lines]

    def ignores(self, file: str) -> bool:
        return bool(self._ask("check-ignore", "--", os.path.abspath(file)))

    def ignored_under(self, rules: str, paths: Sequence[str]) -> list[str]:
        """The paths that Git would ignore if its `.gitignore` files were those in the folder `rules`."""
        place = [f"--git-dir={self._ask('rev-parse', '--absolute-git-dir')}", f"--work-tree={rules}", "-C", rules]
        names = os.fsencode("".join(f"./{path}\0" for path in paths))  # A leading colon would be a pathspec's magic.
        finished = self._runner.run(["git", *place, "check-ignore", "--no-index", "-z", "--stdin"], names)
        if finished.status not in (0, 1):
            raise UsageError(f"Git cannot read {self.root}: {finished.errors.strip()}")
        return [name.removeprefix("./") for name in os.fsdecode(finished.output).split("\0")[:-1]]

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

    def renames(self, commit: str) -> dict[str, str]:
        """For each file of the work tree that had another path in a commit, that path."""
        records = self.records("diff", "-z", "--name-status", "--diff-filter=R", "--find-renames=20%", commit, "--")
        return dict(zip(records[2::3], records[1::3], strict=True))

    def edited_since_version(self, commit: str, file: str, line: str = "") -> set[str]:
        """The files that were edited up to a commit, after the last edit to the line `version` of one file.

        `line` is a regular expression that a line which they gained or lost must match.
        """
        last = self._ask("log", "-1", "--format=%H", "-G^version *:", commit, "--", f":(literal){file}")
        only = [f"-G{line}"] if line else []
        edited = self.records("diff", "-z", "--name-only", "--no-renames", *only, last, commit, "--") if last else []
        return {os.path.join(self.root, path) for path in edited}

    def submodule(self, path: str) -> "Checkout | None":
        """None if Git has never fetched it."""
        root = os.path.join(self.root, path)
        if os.path.lexists(os.path.join(root, ".git")) and checkouts.holds(self.root, root):
            return Checkout(root, self._runner)
        folder = self._ask("rev-parse", "--path-format=absolute", "--git-path", f"modules/{path}")
        return Checkout(root, self._runner, folder) if os.path.isfile(os.path.join(folder, "HEAD")) else None
