"""Where kustomize, helm and flux run: each time in a new folder that holds only the files that were vetted for it."""

import contextlib
import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeVar, TypeVarTuple

from ..diagnostics import Diagnostics
from ..masking import quotations
from ..system import texts
from ..system.processes import Runner
from ..system.texts import Source
from .source_tree import Files, RenderError

_LONGEST_ERROR = 2000
_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")


class Job(NamedTuple):
    """One source, vetted and not yet rendered."""

    inputs: Sequence[str]
    """The absolute paths of the files that it reads."""
    run: Callable[[], list[Source]]


class Sandbox:
    def __init__(
        self, runner: Runner, allows_remote: bool, diagnostics: Diagnostics, at_the_end: contextlib.ExitStack
    ) -> None:
        self.runner, self.allows_remote, self._at_the_end = runner, allows_remote, at_the_end
        self.diagnostics = diagnostics
        self._done: dict[object, Future[object]] = {}
        self._lock = threading.Lock()

    @property
    def scratch(self) -> str:
        """A folder for this run, made only if it is needed."""
        return self.once(self._make_scratch)

    def _make_scratch(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="capi-diff-", ignore_cleanup_errors=True)
        return os.path.realpath(self._at_the_end.enter_context(folder))

    def new_folder(self) -> str:
        return tempfile.mkdtemp(dir=self.scratch)

    def need_remote(self, what: str) -> None:
        if not self.allows_remote:
            raise RenderError(f"{what} is remote; pass --allow-remote to fetch it")

    def once(self, work: Callable[[*_Arguments], _T], *arguments: *_Arguments) -> _T:
        """The same call is made once, however many threads and revisions ask for it."""
        return self._once((work, arguments), lambda: work(*arguments))

    def _once(self, key: Hashable, work: Callable[[], _T]) -> _T:
        with self._lock:
            is_first, future = key not in self._done, self._done.setdefault(key, Future())
        if is_first:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
        return future.result()  # type: ignore[return-value]

    def output_of(self, command: list[str], files: Files, name: str) -> Source:
        contents = tuple((path, hashlib.sha256(data).digest()) for path, data in sorted(files.items()))
        output = self._once((tuple(command), contents), lambda: self._run_on(command, files))
        return texts.decode(output, f"<{command[0]} on {name}>")

    def _run_on(self, command: list[str], files: Files) -> bytes:
        with tempfile.TemporaryDirectory(dir=self.scratch) as stage:
            for path, data in files.items():
                os.makedirs(os.path.dirname(target := os.path.join(stage, path)), exist_ok=True)
                with open(target, "wb") as file:
                    file.write(data)
            return self.run(command, stage, files)

    def run(self, command: list[str], folder: str, files: Files | None = None) -> bytes:
        finished = self.runner.run(command, folder=folder, env=self._environment())
        errors = finished.errors.replace(folder + os.sep, "")
        errors = quotations.masked(errors, command, files or {}, self.diagnostics.secrets)
        if finished.status:
            raise RenderError(f"{command[0]} failed: {' '.join(errors.split())[:_LONGEST_ERROR]}")
        self.diagnostics.warn(*(f"{command[0]}: {line}" for line in errors.splitlines()))
        return finished.output

    def _environment(self) -> dict[str, str]:
        """No cluster, no plugin, and no repository on this machine."""
        nothing = os.path.join(self.scratch, "nothing")
        own = {"KUBECONFIG": os.devnull, "HELM_PLUGINS": nothing, "HELM_NAMESPACE": "default", "TMPDIR": self.scratch}
        own |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "http:https:ssh" if self.allows_remote else "none"}
        return {**os.environ, **own}


@contextlib.contextmanager
def opened(seconds: float, allows_remote: bool, diagnostics: Diagnostics) -> Iterator[Sandbox]:
    with contextlib.ExitStack() as at_the_end, Runner(seconds) as runner:
        yield Sandbox(runner, allows_remote, diagnostics, at_the_end)
