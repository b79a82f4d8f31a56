"""The HTTPS server: its certificate, routes, limits, and a drain on the way out."""

import asyncio
import contextlib
import logging
import os
import signal
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import prometheus_client
from aiohttp import web

from capi_normalizers import UsageError
from capi_normalizers.model.values import Object

from ..pipeline import Run
from ..reports.redact import Redactor
from ..settings import WebhookMode
from ..system import console
from . import review
from .mirror import Mirror
from .review import Action, Answer, Metrics

_LARGEST_REVIEW = 8 * 2**20  # Two objects of the API server's own limit, 3 MiB, and room for the rest.
_SMALL_REVIEW = 128 * 2**10
_SECONDS_FOR_A_BODY = 10
_SECONDS_FOR_IDLE_CONNECTIONS = 3
_SECONDS_TO_DRAIN = 15
_UNPROTECTED = (
    "dry-run mode changes previews only. A real sync still resets an autoscaled pool to Git's count and erases what "
    "a provider filled in, while the dashboard shows no difference. The default mode, apply, protects syncs too."
)
_log = logging.getLogger(__name__)


class Certificate:
    def __init__(self, cert: str, key: str) -> None:
        self._files = cert, key
        self._seen = self._stamps()
        self.context = self._current = self._load()
        self.context.sni_callback = self._on_handshake

    def _stamps(self) -> list[tuple[int, int, int]]:
        return [(status.st_ino, status.st_mtime_ns, status.st_size) for status in map(os.stat, self._files)]

    def _load(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(*self._files, password="")
        except ssl.SSLError:
            raise UsageError("{} and {} are no PEM certificate and its unencrypted key".format(*self._files)) from None
        return context

    def _on_handshake(self, connection: ssl.SSLObject | ssl.SSLSocket, name: str | None, _: object) -> None:
        try:
            if (stamps := self._stamps()) != self._seen:
                self._seen = stamps
                self._current = self._load()
                _log.info("read the renewed certificate")
        except (OSError, UsageError) as error:
            _log.warning("keeping the old certificate: %s", error)
        connection.context = self._current


class Listener(NamedTuple):
    host: str
    port: int
    cert: str
    key: str


class _Judged(NamedTuple):
    request: Object
    answer: Answer
    response: bytes


class _Webhook:
    def __init__(self, mode: WebhookMode, mirror: Mirror, metrics: Metrics) -> None:
        self._mode, self._mirror, self._metrics = mode, mirror, metrics
        self._small_reviews, self._large_reviews = ThreadPoolExecutor(4), ThreadPoolExecutor(1)
        self._open_reviews = 0
        self._stopping = asyncio.Event()

    async def serve(self, listener: Listener, certificate: Certificate) -> None:
        for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(ending) is not signal.SIG_IGN:
                # Unlike a handler of Python's own, this wakes the loop whichever thread the kernel gives the signal.
                asyncio.get_running_loop().add_signal_handler(ending, self._stopping.set)
        app = web.Application(client_max_size=_LARGEST_REVIEW)
        pages = {"/healthz": self._healthy, "/readyz": self._ready, "/metrics": self._counts}
        app.add_routes([web.post("/mutate", self._mutate), *(web.get(*page) for page in pages.items())])
        # Once the API server has given up on a review, cancelling its handler takes it out of the queue.
        runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=1, auto_decompress=False, handler_cancellation=True
        )
        await runner.setup()
        try:
            site = web.TCPSite(runner, listener.host, listener.port, ssl_context=certificate.context)
            await site.start()
        except OSError as error:
            raise UsageError(f"cannot listen on {listener.host}:{listener.port}: {error.strerror}") from None
        except UnicodeError:
            raise UsageError(f"cannot listen on {listener.host}, which is no host name") from None
        _log.info("serving in %s mode on %s", self._mode, site.name)
        if self._mode is WebhookMode.DRY_RUN:
            _log.warning(_UNPROTECTED)
        await self._stopping.wait()
        _log.info("draining")
        await site.stop()
        await self._drained(runner)
        await runner.cleanup()

    async def _drained(self, runner: web.AppRunner) -> None:
        """The API server never repeats a review, so a connection must not close while one may be on its way.

        Each answer now tells the client to close. Only a connection that stays idle is closed from this end.
        """
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_DRAIN):
                idle_until = time.monotonic() + _SECONDS_FOR_IDLE_CONNECTIONS
                while self._open_reviews or (_has_connections(runner) and time.monotonic() < idle_until):
                    await asyncio.sleep(0.01)

    async def _mutate(self, http: web.Request) -> web.Response:
        self._open_reviews += 1
        try:
            reply = await self._answered(await _body(http))
        except web.HTTPRequestEntityTooLarge:
            reply = self._refused(413, f"the review is larger than {_LARGEST_REVIEW:,} bytes")
        except (TimeoutError, ConnectionError):
            reply = self._refused(408, "the body did not arrive")
        except review.Malformed as error:
            reply = self._refused(400, str(error))
        finally:
            self._open_reviews -= 1
        if self._stopping.is_set():
            reply.force_close()
        return reply

    async def _answered(self, body: bytes) -> web.Response:
        """Reviews are judged off the event loop, and large ones queue apart, so that they hold up nothing else."""
        start, loop = time.perf_counter(), asyncio.get_running_loop()
        threads = self._large_reviews if len(body) > _SMALL_REVIEW else self._small_reviews
        judged = await loop.run_in_executor(threads, self._judged, body)
        # The API server is waiting, and need not wait for the books.
        loop.call_soon(self._record, judged, time.perf_counter() - start)
        if judged.answer.action is Action.ERROR and self._mode is WebhookMode.APPLY:
            # Our own fault is an outage for this object: its sync must wait, and not go on unguarded.
            return web.Response(status=500, text=judged.answer.why + "\n")
        return web.Response(body=judged.response, content_type="application/json")

    def _judged(self, body: bytes) -> _Judged:
        request = review.parse(body)
        answer = review.answer(request, self._mirror.knowledge, self._mode)
        return _Judged(request, answer, review.response(request, answer))

    def _record(self, judged: _Judged, seconds: float) -> None:
        answer = judged.answer
        self._metrics.reviewed(answer, seconds)
        if answer.kept or answer.why:
            _log.log(logging.WARNING if answer.why else logging.INFO, review.log_line(judged.request, answer))

    def _refused(self, status: int, why: str) -> web.Response:
        self._metrics.reviewed(Answer(Action.MALFORMED), 0)
        _log.warning("%s: %s", Action.MALFORMED, why)
        return web.Response(status=status, text=why + "\n")

    async def _healthy(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def _ready(self, _: web.Request) -> web.Response:
        if self._stopping.is_set() or not self._mirror.has_tried_all:
            return web.Response(status=503, text="draining\n" if self._stopping.is_set() else "reading the cluster\n")
        return web.Response(text="ok\n")

    async def _counts(self, _: web.Request) -> web.Response:
        self._metrics.measure(self._mirror)
        page = prometheus_client.generate_latest(self._metrics.registry)
        return web.Response(body=page, headers={"Content-Type": prometheus_client.CONTENT_TYPE_LATEST})


async def _body(http: web.Request) -> bytes:
    if (http.content_length or 0) > _LARGEST_REVIEW:
        raise web.HTTPRequestEntityTooLarge(_LARGEST_REVIEW, http.content_length or 0)
    async with asyncio.timeout(_SECONDS_FOR_A_BODY):
        return await http.read()


def _has_connections(runner: web.AppRunner) -> bool:
    return bool(runner.server and runner.server.connections)


class _Log(logging.Handler):
    """One inert line for each record. A traceback is left out, since it could quote a value."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        is_passed_on = record.levelno >= logging.WARNING
        with contextlib.suppress(OSError):
            console.say(f"warning: {Redactor().text(message)}" if is_passed_on else message)


def serve(listener: Listener, run: Run) -> None:
    """Serve until a signal ends it."""
    logging.basicConfig(level=logging.INFO, handlers=[_Log()])
    for warning in run.diagnostics.warnings:
        _log.warning(warning)
    certificate, metrics = Certificate(listener.cert, listener.key), Metrics()
    mirror = Mirror(run.catalog, run.crds, metrics.read_failed)
    webhook = _Webhook(run.settings.mode, mirror, metrics)
    with mirror.following(run.settings):
        asyncio.run(webhook.serve(listener, certificate))
