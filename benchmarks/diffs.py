"""`diff` and the external diff, on a fleet of one shape."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import apiserver
import fleet
from capi_normalizers.model.values import Object
from measuring import PROGRAM, Job, Row, peak_megabytes, race, write

LOAD = "import sys, yaml; kept = [list(yaml.load_all(open(f, 'rb'), yaml.CSafeLoader)) for f in sys.argv[1:]]"
APPLY = ("--server-side", "--field-manager=kustomize-controller")


def verdict(count: int, drifted: int) -> str:
    return f": {drifted:,} drifted, {count - drifted:,} in sync."


def manifests(count: int) -> Iterator[Object]:
    return (fleet.manifest(number, drifted=number % fleet.DRIFT_EVERY == 0) for number in range(count))


def stored(server: apiserver.Server, applied: list[Object]) -> Object:
    server.apply(applied, *APPLY)
    server.apply([fleet.reconciled(obj) for obj in applied], "--server-side", f"--field-manager={fleet.CONTROLLER}")
    arguments = ("get", "-f", "-", "-o", "json", "--show-managed-fields")
    return json.loads(server.kubectl(*arguments, stdin=json.dumps(applied[0])))["items"][0]  # type: ignore[no-any-return]


def measure(home: Path) -> Iterator[Row]:
    with apiserver.running() as server:
        server.install([apiserver.crd_from_facts(fleet.KIND, "v1beta2")])
        server.kubectl("create", "namespace", "fleet")
        sample = stored(server, [fleet.manifest(number) for number in range(1000)])
        desired = write(home / "cluster.yaml", manifests(1000))
        ours, theirs = (
            Job([PROGRAM, "diff", desired], 1, verdict(1000, 50)),
            Job(["kubectl", "diff", *APPLY, "-f", desired], 1),
        )
        yield race(
            "1,000 objects on a real API server", ours, "`kubectl diff --server-side`", theirs, 0.25, 3, server.env
        )
        long_lists = {items: stored(server, [fleet.manifest(2000 + items, items)]) for items in (250, 2500)}

    def files(count: int) -> Job:
        desired = write(home / f"desired-{count}.yaml", manifests(count))
        live = write(home / f"live-{count}.yaml", (fleet.renamed(sample, number) for number in range(count)))
        return Job([PROGRAM, "diff", desired, "--live", live], 1, verdict(count, count // fleet.DRIFT_EVERY))

    def one_list(items: int) -> Job:
        desired = write(home / f"list-{items}.yaml", [fleet.manifest(2000 + items, items, drifted=True)])
        live = write(home / f"list-live-{items}.yaml", [long_lists[items]])
        return Job([PROGRAM, "diff", desired, "--live", live], 1, verdict(1, 1))

    ours = files(5000)
    loader = Job([sys.executable, "-c", LOAD, *ours.command[2::2]])
    yield race("5,000 objects in two YAML files", ours, "`CSafeLoader`, only loading", loader, 0.6, 3)
    large = files(10_000)
    yield race("10,000 objects", large, "1,000 objects", files(1000), 11, 3)
    yield race("2,500 items in one keyed list", one_list(2500), "250 items", one_list(250), 11, 5)

    peak = peak_megabytes(large)
    size = sum(map(os.path.getsize, large.command[2::2])) / 1e6
    allowance = f"60 MB + 8 x {size:.0f} MB of input"
    yield Row("Peak memory at 10,000 objects", f"{peak:.0f} MB", allowance, peak / (60 + 8 * size), 1)

    def directories(count: int) -> list[str]:
        for number in range(count):
            live = fleet.renamed(sample, number)
            write(home / f"LIVE-{count}" / fleet.name(number), [live])
            if number % fleet.DRIFT_EVERY == 0:
                live["spec"]["network"]["subnets"][0]["tags"]["team"] = "search"
            write(home / f"MERGED-{count}" / fleet.name(number), [live])
        return [str(home / f"{side}-{count}") for side in ("LIVE", "MERGED")]

    ours, bare = Job([PROGRAM, *directories(1)], 1, verdict(1, 1)), Job([sys.executable, "-c", "pass"])
    yield race("The external diff on one object", ours, "`python -c pass`", bare, 9, 41)
    pair = directories(2000)
    ours, plain = Job([PROGRAM, *pair], 1, verdict(2000, 100)), Job(["diff", "-ruN", *pair], 1)
    yield race("The external diff on 2,000 pairs, 100 differing", ours, "`diff -ruN`", plain, 12, 11)
