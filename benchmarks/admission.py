"""The webhook: what it adds to a dry run, and how it holds up under load."""

import http.client
import json
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import apiserver
import diffs
import fleet
import webhook_process
from capi_normalizers.model.values import Object
from measuring import Row
from webhook_process import Webhook

IDLE = (sys.executable, str(Path(__file__).with_name("idle_webhook.py")))
AT_ONCE = 20
_KEPT = 'capi_diff_reviews_total{action="kept"}'
_HEADERS = {"Authorization": "Bearer admin", "Content-Type": "application/apply-patch+yaml"}


def _manifest(number: int, through: str) -> Object:
    obj = fleet.manifest(number)
    obj["metadata"]["labels"] = {"through": through}
    return obj


def _reordered(obj: Object) -> Object:
    """With the subnets of two zones in another order than the cluster's, there is something to keep."""
    network = obj["spec"]["network"]
    first, second, *rest = network["subnets"]
    return obj | {"spec": obj["spec"] | {"network": network | {"subnets": [second, first, *rest]}}}


def _dry_run(connection: http.client.HTTPSConnection, obj: Object) -> tuple[float, Object]:
    url = f"/apis/{obj['apiVersion']}/namespaces/fleet/awsclusters/{obj['metadata']['name']}"
    body, start = json.dumps(obj), time.perf_counter()
    connection.request("PATCH", f"{url}?dryRun=All&force=true&fieldManager=kustomize-controller", body, _HEADERS)
    reply = connection.getresponse()
    data, seconds = reply.read(), time.perf_counter() - start
    if reply.status != 200:
        sys.exit(f"a dry run failed: {data[:300]!r}")
    return seconds, json.loads(data)


def _spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100)
    return f"p50 {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms"


def _memory_after(webhook: Webhook, requests: int, requested: Object, live: Object) -> float:
    """Straight to the webhook, each review with names and a field of its own, as a cache could grow on those."""
    request = {"uid": "1", "operation": "UPDATE", "dryRun": True, "options": {"fieldManager": "kustomize-controller"}}
    head = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
    review = json.dumps(head | {"request": request | {"object": requested, "oldObject": live}})

    def send(_: int) -> None:
        connection = webhook.connection()
        for _ in range(requests // AT_ONCE):
            own = time.perf_counter_ns()
            connection.request(
                "POST", "/mutate", review.replace("team", f"t{own}").replace("net-", f"n{own}-").encode()
            )
            if b'"patch"' not in connection.getresponse().read():
                sys.exit("a review under load kept nothing")

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(send, range(AT_ONCE)))
    return webhook.metric("process_resident_memory_bytes") / 1e6


def measure(home: Path) -> Iterator[Row]:
    with apiserver.running() as server:
        server.install([apiserver.crd_from_facts(fleet.KIND, "v1beta2")])
        server.kubectl("create", "namespace", "fleet")
        manifests = _manifest(0, "ours"), _manifest(1, "idle")
        live = diffs.stored(server, list(manifests))
        ours, idle = map(_reordered, manifests)
        with (
            webhook_process.registered(server, only_label="ours") as webhook,
            webhook_process.registered(server, command=IDLE, only_label="idle"),
        ):

            def connect() -> http.client.HTTPSConnection:
                return http.client.HTTPSConnection("127.0.0.1", server.port, context=webhook.trust())

            connection = connect()
            if _dry_run(connection, ours)[1]["spec"] != live["spec"]:
                sys.exit("the dry run through the webhook is not the live object")
            times = [(_dry_run(connection, ours)[0], _dry_run(connection, idle)[0]) for _ in range(500)]
            mine, other = (list(column) for column in zip(*times, strict=True))
            ratio = statistics.median(mine) / statistics.median(other)
            yield Row("A dry run through the webhook", _spread(mine), f"An idle webhook: {_spread(other)}", ratio, 1.3)

            def burst(_: int) -> list[float]:
                own = connect()
                return [_dry_run(own, ours)[0] for _ in range(50)]

            before = webhook.metric(_KEPT)
            with ThreadPoolExecutor(AT_ONCE) as pool:
                loaded = [seconds for some in pool.map(burst, range(AT_ONCE)) for seconds in some]
            lost = len(loaded) - (webhook.metric(_KEPT) - before)
            yield Row(
                f"{AT_ONCE} dry runs at once", _spread(loaded), f"Share of {len(loaded):,} lost", lost / len(loaded), 0
            )

            requested = _reordered(live)
            early, late = (_memory_after(webhook, count, requested, live) for count in (5000, 45_000))
            yield Row(
                "The webhook's memory after 50,000 reviews",
                f"{late:.0f} MB",
                f"After 5,000: {early:.0f} MB",
                late / early,
                1.05,
            )
