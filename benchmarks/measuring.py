"""Timing a job side by side with its baseline. Every run's answer is checked too."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Object

PROGRAM = str(Path(sys.executable).with_name("capi-diff"))
EXAMPLE_FLEET = Path(__file__).resolve().parents[1] / "examples/fleet"
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_PEAK = (
    "import resource, subprocess, sys; done = subprocess.run(sys.argv[1:]); "
    "print('peak', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(done.returncode)"
)


class Job(NamedTuple):
    command: list[str]
    status: int = 0
    answer: str = ""


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str
    ratio: float
    limit: float


def once(job: Job, env: dict[str, str] | None = None) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(job.command, env=env, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != job.status or job.answer not in done.stdout:
        sys.exit(f"wrong answer from {job.command}: {done.stdout[-300:]} {done.stderr[-300:]}")
    return seconds, done.stdout


def race(
    work: str, ours: Job, name: str, theirs: Job, limit: float, rounds: int, env: dict[str, str] | None = None
) -> Row:
    times = [(once(ours, env)[0], once(theirs, env)[0]) for _ in range(rounds)]
    mine, other = (statistics.median(column) for column in zip(*times, strict=True))
    return Row(work, f"{mine:.3f} s", f"{name}: {other:.3f} s", mine / other, limit)


def peak_megabytes(job: Job) -> float:
    """Of the largest of its processes."""
    output = once(job._replace(command=[sys.executable, "-c", _PEAK, *job.command]))[1]
    return int(re.findall(r"peak (\d+)", output)[0]) * (1 if sys.platform == "darwin" else 1024) / 1e6


def write(path: Path, objects: Iterable[Object]) -> str:
    path.parent.mkdir(exist_ok=True)
    path.write_text("---\n".join(map(writer.dump, objects)))
    return str(path)
