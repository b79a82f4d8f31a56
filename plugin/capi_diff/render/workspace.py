"""What every renderer works with."""

from typing import NamedTuple

from ..inputs import manifests
from ..inputs.manifests import Reader, Source
from ..system.processes import Runner
from .confinement import RenderError

_LONGEST_ERROR = 2000


class Workspace(NamedTuple):
    root: str
    """The real path of the repository."""
    reader: Reader
    runner: Runner
    notes: list[str]

    def output_of(self, command: list[str], stdin: str = "") -> list[Source]:
        finished = self.runner.run(command, stdin.encode(errors="replace"))
        if finished.status:
            raise RenderError(f"{command[0]} failed: {' '.join(finished.errors.split())[:_LONGEST_ERROR]}")
        self.notes.extend(f"{command[0]}: {line}" for line in finished.errors.splitlines())
        return [manifests.decode(finished.output, f"<{command[0]}>")]
