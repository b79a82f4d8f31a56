"""The HTTPS server: routes, limits, and a drain on the way out."""

import asyncio
import contextlib
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import prometheus_client
from aiohttp import web

from capi_normalizers import UsageError

from ...cluster.mirror import Mirror
from ...cluster.scope import Target
from ...commands.session import Setup
from ...config.settings import WebhookMode
from ...reports import redact
from ...system import console
from . import review
from .certificate import Certificate
from .metrics import Metrics
from .review import Action, Answer

_LARGEST_REVIEW = 8 * 2**20  # Two objects of the API server's own limit, 3 MiB, and room for the rest.
_SECONDS_FOR_A_BODY = 10
_log = logging.getLogger(__name__)


class Listener(NamedTuple):
    host: str
    port: int
    cert: str
    key: str


class _Webhook:
    def __init__(self, mode: WebhookMode, mirror: Mirror, metrics: Metrics) -> None:
        self._mode, self._mirror, self._metrics = mode, mirror, metrics
        self._open_reviews = 0
        self.stopping = threading.Event()

    async def serve(self, listener: Listener, certificate: Certificate) -> None:
        app = web.Application(client_max_size=_LARGEST_REVIEW)
        pages = {"/healthz": self._healthy, "/readyz": self._ready, "/metrics": self._counts}
        app.add_routes([web.post("/mutate", self._mutate), *(web.get(*page) for page in pages.items())])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, auto_decompress=False)
        await runner.setup()
        try:
            site = web.TCPSite(runner, listener.host, listener.port, ssl_context=certificate.context)
            await site.start()
        except OSError as error:
            raise UsageError(f"cannot listen on {listener.host}:{listener.port}: {error.strerror}") from None
        _log.info("serving in %s mode on %s", self._mode, site.name)
        await asyncio.to_thread(self.stopping.wait)
        _log.info("draining")
        await site.stop()
        await self._drained()
        await runner.cleanup()

    async def _drained(self) -> None:
        """aiohttp's own shutdown stops reading, which would lose a review whose body is still on its way."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                while self._open_reviews:
                    await asyncio.sleep(0.01)

    async def _mutate(self, http: web.Request) -> web.Response:
        self._open_reviews += 1
        try:
            if (http.content_length or 0) > _LARGEST_REVIEW:
                raise web.HTTPRequestEntityTooLarge(_LARGEST_REVIEW, http.content_length or 0)
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                body = await http.read()
            return self._answered(body)
        except web.HTTPRequestEntityTooLarge:
            return self._refused(413, f"the review is larger than {_LARGEST_REVIEW:,} bytes")
        except (TimeoutError, ConnectionError):
            return self._refused(408, "the body did not arrive")
        except review.Malformed as error:
            return self._refused(400, str(error))
        finally:
            self._open_reviews -= 1

    def _answered(self, body: bytes) -> web.Response:
        start = time.perf_counter()
        request = review.parse(body)
        answer = review.answer(request, self._mirror.knowledge, self._mode)
        reply = web.Response(body=review.response(request, answer), content_type="application/json")
        # The API server is waiting, and need not wait for the books.
        asyncio.get_running_loop().call_soon(self._record, request, answer, time.perf_counter() - start)
        return reply

    def _record(self, request: dict[str, object], answer: Answer, seconds: float) -> None:
        self._metrics.reviewed(answer, seconds)
        if answer.kept or answer.why:
            _log.log(logging.WARNING if answer.why else logging.INFO, review.log_line(request, answer))

    def _refused(self, status: int, why: str) -> web.Response:
        self._metrics.reviewed(Answer(Action.MALFORMED), 0)
        _log.warning("%s: %s", Action.MALFORMED, why)
        return web.Response(status=status, text=why + "\n")

    async def _healthy(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def _ready(self, _: web.Request) -> web.Response:
        if self.stopping.is_set() or not self._mirror.has_tried_all:
            return web.Response(status=503, text="draining\n" if self.stopping.is_set() else "reading the cluster\n")
        return web.Response(text="ok\n")

    async def _counts(self, _: web.Request) -> web.Response:
        self._metrics.measure(self._mirror)
        page = prometheus_client.generate_latest(self._metrics.registry)
        return web.Response(body=page, headers={"Content-Type": prometheus_client.CONTENT_TYPE_LATEST})


class _Log(logging.Handler):
    """One inert line for each record. A traceback is left out, since it could quote a value."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        is_passed_on = record.levelno >= logging.WARNING
        with contextlib.suppress(OSError):
            console.say(f"warning: {redact.text(message)}" if is_passed_on else message)


def run(listener: Listener, mode: WebhookMode, setup: Setup, target: Target) -> None:
    """Serve until interrupted. The server has a thread of its own, so that the interrupt never lands in a review."""
    logging.basicConfig(level=logging.INFO, handlers=[_Log()])
    certificate, metrics = Certificate(listener.cert, listener.key), Metrics()
    mirror = Mirror(setup.catalog, setup.crds, metrics.read_failed)
    webhook = _Webhook(mode, mirror, metrics)
    with mirror.following(target), ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, webhook.serve(listener, certificate)).result()
        except KeyboardInterrupt:
            webhook.stopping.set()
