"""The monitor's memory: its own over many runs, and that of one run for a fleet of 200 Applications."""

import shutil
import subprocess
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import apiserver
import fleet
from measuring import EXAMPLE_FLEET, PROGRAM, Job, Row, once, peak_megabytes, write


def measure(home: Path) -> Iterator[Row]:
    yield _one_large_run(home)
    desired = write(home / "desired.yaml", [fleet.manifest(0, drifted=True)])
    live, port = write(home / "live.yaml", [fleet.manifest(0)]), apiserver.free_port()
    command = [PROGRAM, "monitor", desired, "--live", live, "--interval=1ms", f"--port={port}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr
            log = iter(process.stderr)
            early, late = (_memory_after(runs, log, process.pid, port) for runs in (100, 900))
        finally:
            process.terminate()
    yield Row(
        "The monitor's memory after 1,000 runs", f"{late:.0f} MB", f"After 100: {early:.0f} MB", late / early, 1.05
    )


def _memory_after(runs: int, log: Iterator[bytes], process: int, port: int) -> float:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(runs):
        next(line for line in log if b"the run is whole" in line)
        for page in ("metrics", "report"):
            opener.open(f"http://127.0.0.1:{port}/{page}").read()
    return int(subprocess.run(["ps", "-o", "rss=", "-p", str(process)], capture_output=True).stdout) * 1024 / 1e6


def _one_large_run(home: Path) -> Row:
    shutil.copytree(EXAMPLE_FLEET, repository := home / "fleet", ignore=shutil.ignore_patterns("clusters"))
    (repository / "clusters").mkdir()
    for number in range(200):
        shutil.copy(EXAMPLE_FLEET / "clusters/prod.yaml", repository / f"clusters/edge-{number:03d}.yaml")
    program = ["env", "-C", str(repository), PROGRAM]
    (home / "earlier.yaml").write_text(once(Job([*program, "render"]))[1].replace("m6i", "m5"))
    job = Job(
        [*program, "diff", "--live", str(home / "earlier.yaml"), "-o", "json", "--fail-on=any"], 1, '"drifted": 200'
    )
    peak = peak_megabytes(job)
    return Row("Peak memory of one run, with 200 drifted Applications", f"{peak:.0f} MB", "300 MB", peak / 300, 1)
