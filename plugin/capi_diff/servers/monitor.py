"""Repeating `diff`, and serving what it finds over HTTP.

Each run is a process of its own. So it reads the project file and the checkout anew, and gives all its memory back.
"""

import asyncio
import contextlib
import json
import os
import signal
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

import prometheus_client
from aiohttp import web

from capi_normalizers import InputError, UsageError

from ..system import console
from ..system.processes import Runner
from .drift_metrics import DriftMetrics, RunResult

_LEAST_SECONDS_FOR_A_RUN = 600


class Schedule(NamedTuple):
    arguments: Sequence[str]
    """Those of `diff`."""
    folder: str | None
    """Where each run starts. It may be a link that moves, as git-sync's does."""
    seconds: float


class _Monitor:
    def __init__(self, schedule: Schedule, runner: Runner) -> None:
        self._schedule, self._runner = schedule, runner
        self._metrics, self._registry = DriftMetrics(), prometheus_client.CollectorRegistry()
        self._registry.register(self._metrics)
        self._report, self._failure = b"", "the first run has not ended yet"
        self._has_run = False

    async def serve(self, host: str, port: int) -> None:
        stopping = asyncio.Event()
        for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(ending) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(ending, stopping.set)
        app = web.Application()
        pages = {"/healthz": self._healthy, "/readyz": self._ready, "/metrics": self._counts, "/report": self._latest}
        app.add_routes(web.get(*page) for page in pages.items())
        server = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await server.setup()
        try:
            await (site := web.TCPSite(server, host, port)).start()
        except OSError as error:
            raise UsageError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        except UnicodeError:
            raise UsageError(f"cannot listen on {host}, which is no host name") from None
        console.say(f"serving on {site.name}")
        with self._runner:
            runs = asyncio.create_task(self._repeat())
            runs.add_done_callback(lambda _: stopping.set())
            await stopping.wait()
            runs.cancel()
        await server.cleanup()
        with contextlib.suppress(asyncio.CancelledError):
            await runs  # A fault of our own ends the process, so that no stale answer is served.

    async def _repeat(self) -> None:
        while True:
            start = time.monotonic()
            self._report, errors = await asyncio.to_thread(self._run)
            result = self._metrics.record(json.loads(self._report) if self._report else None, time.time())
            self._failure, self._has_run = errors, True
            console.say(f"the run is {result}" if result is not RunResult.FAILED else "the run failed")
            for line in errors.splitlines():
                console.say(line.removeprefix("capi-diff: "))
            await asyncio.sleep(self._schedule.seconds - (time.monotonic() - start))

    def _run(self) -> tuple[bytes, str]:
        """The masked report, if the run gave one, and its other words. -P keeps the checkout off Python's path."""
        command = [sys.executable, "-P", "-m", "capi_diff", "diff", "--output=json", *self._schedule.arguments]
        if self._schedule.folder and not os.path.isdir(self._schedule.folder):
            return b"", f"error: the folder {self._schedule.folder} of --directory does not exist"
        try:
            finished = self._runner.run(command, folder=self._schedule.folder)
        except (InputError, OSError) as error:
            return b"", f"error: {error}"
        has_report = finished.status in (0, 1, console.FAILURE) and finished.output.endswith(b"}\n")
        return finished.output if has_report else b"", finished.errors

    async def _healthy(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def _ready(self, _: web.Request) -> web.Response:
        """A failing monitor stays in its Service, where its metrics and its error can be read."""
        return web.Response(text="ok\n") if self._has_run else web.Response(status=503, text=f"{self._failure}\n")

    async def _counts(self, _: web.Request) -> web.Response:
        page = prometheus_client.generate_latest(self._registry)
        return web.Response(body=page, headers={"Content-Type": prometheus_client.CONTENT_TYPE_LATEST})

    async def _latest(self, _: web.Request) -> web.Response:
        if not self._report:
            return web.Response(status=503, text=f"{self._failure.strip() or 'the run was ended'}\n")
        return web.Response(body=self._report, content_type="application/json")


def serve(schedule: Schedule, host: str, port: int) -> None:
    """Serve until a signal ends it."""
    runner = Runner(max(schedule.seconds, _LEAST_SECONDS_FOR_A_RUN))
    asyncio.run(_Monitor(schedule, runner).serve(host, port))
