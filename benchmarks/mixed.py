"""A mixed fleet: 3,000 objects of 60 Cluster API kinds, drawn from their schemas and stored by a real API server."""

import json
import os
import random
from collections.abc import Iterator
from pathlib import Path

import apiserver
from capi_normalizers.model.objects import GroupKind, is_cluster_api
from capi_normalizers.model.values import Json, Object
from capi_normalizers.schemas import registry
from capi_normalizers.schemas.registry import Node
from diffs import APPLY
from measuring import PROGRAM, Job, Row, race, write

_KINDS, _OF_EACH, _DRIFT_EVERY = 60, 50, 20
_DEEPEST, _MOST_FIELDS = 6, 4


def _kinds(draw: random.Random) -> list[tuple[GroupKind, str]]:
    names = (file.removesuffix(".json").partition(".") for file in sorted(os.listdir(registry.FOLDER)))
    kinds = [(group, name) for name, _, group in names if is_cluster_api(group)]
    namespaced = [kind for kind in kinds if registry.bundled_facts(kind)["namespaced"]]
    return [(kind, max(registry.bundled_facts(kind)["versions"])) for kind in draw.sample(namespaced, _KINDS)]


def _value(node: Node, draw: random.Random, depth: int = 0, keys: tuple[str, ...] = ()) -> Json:
    if node.items:
        return [_value(node.items, draw, depth + 1, node.keys)]
    if node.values:
        return {f"key-{draw.randrange(100)}": _value(node.values, draw, depth + 1)}
    if node.type == "object" or node.fields:
        names = draw.sample(sorted(node.fields), min(len(node.fields), _MOST_FIELDS if depth < _DEEPEST else 0))
        return {name: _value(node.fields[name], draw, depth + 1) for name in dict.fromkeys((*keys, *names))}
    if node.type == "boolean":
        return True
    return (
        f"value-{draw.randrange(1000)}" if node.type == "string" and not node.quantity else 2 * draw.randrange(50) + 1
    )


def _manifest(kind: GroupKind, version: str, number: int, draw: random.Random) -> Object:
    spec = (registry.bundled(kind, version) or registry.UNKNOWN).field("spec")
    metadata = {"name": f"object-{number}", "namespace": "fleet", "labels": {"team": "payments"}}
    return {"apiVersion": f"{kind[0]}/{version}", "kind": kind[1], "metadata": metadata, "spec": _value(spec, draw)}


def files(home: Path) -> tuple[str, str]:
    draw = random.Random(1)
    kinds = _kinds(draw)
    desired = [_manifest(*kind, number, draw) for kind in kinds for number in range(_OF_EACH)]
    with apiserver.running() as server:
        server.install([apiserver.crd_from_facts(*kind) for kind in kinds])
        server.kubectl("create", "namespace", "fleet")
        stream = "\n".join(map(json.dumps, desired))
        stored = server.kubectl("apply", "-f", "-", *APPLY, "-o", "json", "--show-managed-fields", stdin=stream)
    for obj in desired[::_DRIFT_EVERY]:
        obj["metadata"]["labels"]["team"] = "search"
    return write(home / "desired.yaml", desired), write(home / "live.yaml", json.loads(stored)["items"])


def measure(home: Path) -> Iterator[Row]:
    desired, live = files(home)
    ours = Job([PROGRAM, "diff", desired, "--live", live], 1, f": {_KINDS * _OF_EACH // _DRIFT_EVERY} drifted")
    theirs = Job(
        ["kubectl", "--kubeconfig", os.devnull, "label", "--local", "-f", desired, "-f", live, "a=b", "-o", "name"]
    )
    yield race("3,000 objects of 60 kinds in two YAML files", ours, "`kubectl label --local`", theirs, 0.85, 21)
