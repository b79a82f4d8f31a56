"""`capi-diff webhook` as a child process on loopback, for tests and benchmarks."""

import base64
import contextlib
import http.client
import json
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import apiserver
from capi_normalizers.kubeyaml import reader

REGISTRATION = Path(__file__).parent.parent / "examples/webhook/registration.yaml"
COMMAND = (str(Path(sys.executable).with_name("capi-diff")), "webhook")


class Webhook(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int
    authority: Path
    log: Path

    def connection(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.trust(), timeout=30)

    def trust(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.authority)

    def call(self, path: str, body: bytes | None = None) -> tuple[int, str]:
        with contextlib.closing(self.connection()) as connection:
            connection.request("GET" if body is None else "POST", path, body)
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def metric(self, name: str) -> float:
        lines = (line.rpartition(" ") for line in self.call("/metrics")[1].splitlines())
        return next((float(value) for found, _, value in lines if found == name), 0)


def until(holds: Callable[[], object]) -> None:
    for _ in range(600):
        with contextlib.suppress(ConnectionError):
            if holds():
                return
        time.sleep(0.1)
    raise TimeoutError("waited a minute in vain")


@contextlib.contextmanager
def running(
    cert: Path, key: Path, authority: Path, *flags: str, env: Mapping[str, str], command: Sequence[str] = COMMAND
) -> Iterator[Webhook]:
    port = apiserver.free_port()
    arguments = [*command, "--host=127.0.0.1", f"--port={port}", f"--cert={cert}", f"--key={key}", *flags]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(arguments, env=env, stderr=log) as process:
        webhook = Webhook(process, port, authority, Path(log.name))
        try:
            until(lambda: process.poll() is not None or webhook.call("/readyz")[0] == 200)
            assert process.poll() is None, webhook.log.read_text()
            yield webhook
        finally:
            process.terminate()


@contextlib.contextmanager
def registered(
    server: apiserver.Server, *flags: str, command: Sequence[str] = COMMAND, only_label: str = ""
) -> Iterator[Webhook]:
    """The example's own registration, by a loopback URL. The webhook borrows the server's certificate."""
    cert, key = (server.kubeconfig.with_name(f"apiserver.{ending}") for ending in ("crt", "key"))
    with running(cert, key, cert, *flags, env=server.env, command=command) as webhook:
        registration = reader.read(REGISTRATION.read_text(), REGISTRATION.name)[0].value
        url, bundle = f"https://127.0.0.1:{webhook.port}/mutate", base64.b64encode(cert.read_bytes()).decode()
        registration["webhooks"][0]["clientConfig"] = {"url": url, "caBundle": bundle}
        if only_label:
            registration["metadata"]["name"] += f"-{only_label}"
            registration["webhooks"][0]["objectSelector"] = {"matchLabels": {"through": only_label}}
        server.apply([registration])
        time.sleep(1)  # The server learns of it by a watch, and offers no way to ask whether it has.
        try:
            yield webhook
        finally:
            server.kubectl("delete", "-f", "-", stdin=json.dumps(registration))
