"""Where kustomize, helm and flux run: confined to a new folder that holds only the files of one source."""

import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeVar, TypeVarTuple

from capi_normalizers import InputError
from capi_normalizers.model.values import Json, Location, Object

from ..diagnostics import Diagnostics
from ..masking import origins, quotations
from ..masking.known import KnownSecrets
from ..masking.trials import Printed, Trials
from ..sources.manifests import Budget
from ..system import processes, texts
from ..system.processes import Finished, ProgramError, Runner
from ..system.reaper import Reaper
from ..system.texts import Source
from . import chart_files, confinement
from .chart_traits import ChartTraits, ClusterFacts
from .confinement import Confinement
from .source_tree import Files, RenderError

_LONGEST_ERROR = 1500
_NO_SUCH_PROXY = "http://127.0.0.1:0"
_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")
Values = Mapping[str, Location]
"""The files that hold a chart's values or Flux's variables, each with their place in it."""


class Output(NamedTuple):
    texts: Sequence[Source]
    were_found: bool = False
    """Whether they are files that lay in a folder, and so may be no manifests."""
    charts: Sequence[ChartTraits] = ()
    are_files: bool = False
    """False for what a renderer printed, which has no line that a reader could look at."""


class Job(NamedTuple):
    """One source, whose files have been read and not yet rendered."""

    run: Callable[[], Output]
    is_remote: bool = False
    """Whether a part of it is still to be fetched."""
    runs_a_program: bool = True


class Sandbox:
    def __init__(self, runner: Runner, allows_remote: bool, budget: Budget, diagnostics: Diagnostics) -> None:
        self.runner, self.allows_remote, self.budget, self.diagnostics = runner, allows_remote, budget, diagnostics
        self._limit = budget.room
        self._done: dict[object, Future[object]] = {}
        self._lock = threading.Lock()
        self._at_the_end = contextlib.ExitStack()
        self._writing = threading.RLock()
        self._scratch, self._is_closed = "", False
        self._out_of_secrets = KnownSecrets()
        self.steadies_charts = False
        """Whether a chart's random values are the same in each rendering."""
        self.masks_output = True
        """False for a command that prints the manifests as they are."""
        self.cluster_facts: Callable[[], ClusterFacts] = ClusterFacts
        """It is asked only for a chart that wants them."""

    def close(self) -> None:
        with self._writing:
            self._is_closed = True
            self._at_the_end.close()

    def new_folder(self, files: Files | None = None) -> str:
        """It lasts until the run ends, however that happens."""
        with self._writing:
            if self._is_closed:
                raise ProgramError("interrupted")
            if not self._scratch:
                # The reaper knows the name before the folder exists, since we may be killed at any moment.
                self._scratch = os.path.join(
                    os.path.realpath(tempfile.gettempdir()), f"capi-diff-{os.urandom(8).hex()}"
                )
                self._at_the_end.callback(Reaper.of_folder(self._scratch).dismiss)
                os.mkdir(self._scratch, 0o700)
                self._at_the_end.callback(shutil.rmtree, self._scratch, ignore_errors=True)
            folder = tempfile.mkdtemp(dir=self._scratch)
            for path, data in (files or {}).items():
                os.makedirs(os.path.dirname(target := os.path.normpath(os.path.join(folder, path))), exist_ok=True)
                with open(target, "wb") as file:
                    file.write(data)
            return folder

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

    def obstacle(self, *programs: str) -> str:
        """Why these programs run without confinement, if they do. They must then be given nothing that reaches out."""
        return self.once(confinement.obstacle, tuple(self.once(_located, name) for name in programs))

    def follow_secrets(self, values: list[str]) -> None:
        """Values that were taken out of a Secret, and that a renderer may be handed."""
        self._out_of_secrets.add(values)
        self.diagnostics.secrets.add(values)

    def follow_annotations(self, annotations: Object) -> None:
        """Those of a Secret, which a template may hand to a chart."""
        self.follow_secrets(list(origins.in_annotations(annotations)))

    def room_for_a_copy(self) -> Budget:
        """A file is read once, and copied for each link that leads to it."""
        return Budget(self._limit)

    def output_of(self, command: list[str], files: Files, name: str, values: Values | None = None) -> Source:
        self.room_for_a_copy().spend(sum(map(len, files.values())), f"the copy of {name} for {command[0]}")
        contents = tuple((path, hashlib.sha256(data).digest()) for path, data in sorted(files.items()))
        output = self._once((tuple(command), contents), lambda: self._run_on(command, files, values or {}))
        return texts.decode(output, f"<{command[0]} on {name}>")

    def _run_on(self, command: list[str], files: Files, values: Values) -> bytes:
        self.diagnostics.secrets.add_later(_secrets_handed_over(command, files))
        finished = self._run_in_a_copy(command, files)
        self.budget.spend(len(finished.output), f"the output of {command[0]}")
        if finished.errors or self.masks_output:
            self._follow_dependents(finished, command, files, values)
        errors = quotations.masked(finished.errors, command, files, self.diagnostics.secrets)
        if finished.status:
            raise RenderError(f"{command[0]} failed: {_in_short(errors)}")
        self.diagnostics.warn(*(f"{command[0]}: {line}" for line in errors.splitlines()))
        return finished.output

    def _follow_dependents(self, real: Finished, command: list[str], files: Files, values: Values) -> None:
        """Mask all that the renderer made of the secrets which it was handed."""
        trials = Trials(command, files, values, self._out_of_secrets, self._run_with_decoys, _texts_among)
        for secret in set(trials.dependents_in(_printed(real))):
            self._out_of_secrets.add_whole(secret)  # A Kustomization may hand it on to a chart.
            self.diagnostics.secrets.add_whole(secret)

    def _run_with_decoys(self, command: list[str], files: Files) -> Printed:
        command = [*command, "--skip-schema-validation"] if command[0] == "helm" else command
        try:
            return _printed(self._run_in_a_copy(command, files))
        except (RenderError, ProgramError):  # A decoy may take the renderer past a limit that the secret does not.
            return Printed("", "", has_failed=True)

    def _run_in_a_copy(self, command: list[str], files: Files) -> Finished:
        stage = self.new_folder({os.path.join("work", path): data for path, data in files.items()})
        try:
            finished = self._run(command, stage)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
        if confinement.has_run_out_of_memory(finished.errors):
            raise RenderError(f"{command[0]} is past the limit of {confinement.MOST_MEMORY >> 30} GiB of memory")
        return finished._replace(errors=finished.errors.replace(os.path.join(stage, "work", ""), ""))

    def _run(self, command: list[str], stage: str) -> Finished:
        """A renderer gets no cluster and no plugin. With a proxy that cannot be reached, it looks up no name either."""
        names = [command[0], "helm"] if "--enable-helm" in command else command[:1]
        env = {"KUBECONFIG": os.devnull, "HELM_PLUGINS": os.path.join(stage, "none"), "HELM_NAMESPACE": "default"}
        env |= {"TMPDIR": stage, "HTTP_PROXY": _NO_SUCH_PROXY, "HTTPS_PROXY": _NO_SUCH_PROXY}
        work, room = os.path.join(stage, "work"), self.budget.room
        if self.obstacle(*names):
            return self.runner.run_bounded(command, work, os.environ | env | {"GIT_ALLOW_PROTOCOL": "none"}, room)
        programs = [self.once(_located, name) for name in names]
        env |= {"HOME": stage, "PATH": os.path.dirname(programs[-1])}
        confined = Confinement(programs, stage)
        return self.runner.run_bounded(confined.command([programs[0], *command[1:]]), work, env, room, confined.launch)


def _printed(finished: Finished) -> Printed:
    output = "" if finished.status else finished.output.decode(errors="replace")
    return Printed(output, finished.errors, has_failed=bool(finished.status))


def _in_short(errors: str) -> str:
    """On one line, with its start, which says where, and its end, which says why."""
    line, half = " ".join(errors.split()), _LONGEST_ERROR // 2
    return line if len(line) <= _LONGEST_ERROR else f"{line[:half]} ... {line[-half:]}"


def _secrets_handed_over(command: list[str], files: Files) -> Iterator[Json]:
    yield from quotations.of_unapplied_secrets(files)
    yield from (value for _, value in origins.handed_over(command, files))
    for path, data in files.items():
        if path.endswith(".tgz"):
            yield from _in_a_packed_chart(data)


@functools.lru_cache(maxsize=64)
def _in_a_packed_chart(archive: bytes) -> list[Json]:
    try:
        return [value for _, value in origins.handed_over((), chart_files.unpacked(archive, ""))]
    except InputError:
        return []  # Nor does helm take it.


def _texts_among(files: Files) -> Iterator[str]:
    for path, data in files.items():
        yield path
        yield data.decode(errors="replace")
        if path.endswith(".tgz"):
            with contextlib.suppress(InputError):
                yield from (inner.decode(errors="replace") for inner in chart_files.unpacked(data, "").values())


def _located(program: str) -> str:
    if not (path := shutil.which(program)):
        raise processes.not_on_path(program)
    return os.path.abspath(path)


@contextlib.contextmanager
def opened(seconds: float, allows_remote: bool, limit: int, diagnostics: Diagnostics) -> Iterator[Sandbox]:
    """`limit` is the most that is fetched and rendered, in bytes."""
    runner = Runner(seconds)
    with contextlib.closing(Sandbox(runner, allows_remote, Budget(limit), diagnostics)) as sandbox, runner:
        yield sandbox
