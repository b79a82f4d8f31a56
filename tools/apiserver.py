"""A real etcd and kube-apiserver on loopback, for tests and benchmarks."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import ABSENT, Object, map_at
from capi_normalizers.schemas import registry

USERS = ("admin", "reader", "narrow", "getter", "watcher", "nobody")
"""Each has a context of its name. Only the first has any rights until a test grants some."""


def search_path() -> str:
    """PATH, after the folder that KUBEBUILDER_ASSETS names."""
    return os.pathsep.join(filter(None, (os.environ.get("KUBEBUILDER_ASSETS"), os.environ["PATH"])))


def lacking(*programs: str) -> list[str]:
    return [name for name in programs if not shutil.which(name, path=search_path())]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server(NamedTuple):
    kubeconfig: Path
    env: dict[str, str]
    port: int

    def kubectl(self, *arguments: str, stdin: str = "") -> str:
        done = subprocess.run(["kubectl", *arguments], input=stdin, env=self.env, text=True, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"kubectl {' '.join(arguments)}: {done.stderr}")
        return done.stdout

    def apply(self, objects: Sequence[Object], *flags: str) -> None:
        self.kubectl("apply", "-f", "-", *flags, stdin="\n".join(map(json.dumps, objects)))

    def install(self, crds: Sequence[Object]) -> None:
        self.apply(crds, "--server-side")
        for crd in crds:
            # `kubectl wait` fails outright on a CRD that has no conditions yet.
            _until(
                self,
                "get",
                f"--raw=/apis/{crd['spec']['group']}/{crd['spec']['versions'][0]['name']}/{crd['spec']['names']['plural']}",
            )
        shutil.rmtree(self.env["KUBECACHEDIR"], ignore_errors=True)


def _until(server: Server, *arguments: str) -> None:
    for _ in range(600):
        with contextlib.suppress(RuntimeError):
            server.kubectl(*arguments)
            return
        time.sleep(0.2)
    raise RuntimeError((server.kubeconfig.parent / "log").read_text()[-3000:])


@contextlib.contextmanager
def running() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w") as log:
        home = Path(folder)
        client, peer, port = (f"127.0.0.1:{free_port()}" for _ in range(3))
        groups = {"admin": ",system:masters"}
        (home / "tokens").write_text("".join(f"{user},{user},{user}{groups.get(user, '')}\n" for user in USERS))
        cluster = {"server": f"https://{port}", "certificate-authority": f"{home}/apiserver.crt"}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "admin",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": user}} for user in USERS],
            "contexts": [{"name": user, "context": {"cluster": "test", "user": user}} for user in USERS],
        }
        (home / "kubeconfig").write_text(json.dumps(config))
        env = os.environ | {"PATH": search_path(), "KUBECONFIG": f"{home}/kubeconfig", "KUBECACHEDIR": f"{home}/cache"}
        etcd = {"data-dir": f"{home}/etcd", "unsafe-no-fsync": "true", "initial-cluster": f"default=http://{peer}"}
        etcd |= dict.fromkeys(("listen-client-urls", "advertise-client-urls"), f"http://{client}")
        etcd |= dict.fromkeys(("listen-peer-urls", "initial-advertise-peer-urls"), f"http://{peer}")
        api = {"etcd-servers": f"http://{client}", "secure-port": port.partition(":")[2], "cert-dir": folder}
        api |= dict.fromkeys(("bind-address", "advertise-address"), "127.0.0.1")
        api |= dict.fromkeys(("service-account-key-file", "service-account-signing-key-file"), f"{home}/apiserver.key")
        api |= {"service-account-issuer": "https://127.0.0.1", "service-cluster-ip-range": "10.96.0.0/16"}
        api |= {"token-auth-file": f"{home}/tokens", "authorization-mode": "RBAC", "endpoint-reconciler-type": "none"}
        with contextlib.ExitStack() as stack:
            for program, flags in (("etcd", etcd), ("kube-apiserver", api)):
                command = [program, *(f"--{name}={value}" for name, value in flags.items())]
                process = stack.enter_context(subprocess.Popen(command, env=env, stdout=log, stderr=log))
                stack.callback(process.kill)
            server = Server(home / "kubeconfig", env, int(api["secure-port"]))
            _until(server, "get", "--raw=/readyz")
            yield server


def crd_from_facts(kind: GroupKind, version: str, with_limits: bool = False) -> Object:
    """A CRD with the list keys, types and defaults that the bundled facts give a kind."""
    root = _openapi(registry.bundled(kind, version) or registry.OPAQUE, with_limits)
    root["type"] = "object"
    root.setdefault("properties", {}).update(metadata={"type": "object"}, status=_openapi(registry.OPAQUE))
    plural = kind[1].lower() + ("es" if kind[1].endswith("s") else "s")
    subresources: Object = {"status": {}}
    if "replicas" in map_at(root, "properties", "spec", "properties"):
        subresources["scale"] = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    served = {"name": version, "served": True, "storage": True, "subresources": subresources}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{kind[0]}", "labels": {"cluster.x-k8s.io/v1beta2": version}},
        "spec": {
            "group": kind[0],
            "scope": "Namespaced",
            "names": {"kind": kind[1], "plural": plural},
            "versions": [served | {"schema": {"openAPIV3Schema": root}}],
        },
    }


def open_crd(group: str, kind: str, **properties: Object) -> Object:
    """A CRD at v1 that takes any fields."""
    crd = crd_from_facts((group, kind), "v1")
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] |= properties
    return crd


def _openapi(node: registry.Node, with_limits: bool = False) -> Object:
    out: Object = {"type": node.type} if node.type else {}
    if with_limits:
        out |= node.limits
    if node.opaque or not (node.type or out.get("x-kubernetes-int-or-string")):
        out["x-kubernetes-preserve-unknown-fields"] = True
    if node.fields:
        out["properties"] = {name: _openapi(inner, with_limits) for name, inner in node.fields.items()}
    if node.values:
        out["additionalProperties"] = _openapi(node.values, with_limits)
    if node.items:
        out["items"] = _openapi(node.items, with_limits)
    if node.keys:
        out |= {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": list(node.keys)}
        if not with_limits:
            out["items"]["required"] = list(node.keys)
    if node.is_set:
        out["x-kubernetes-list-type"] = "set"
    if node.atomic and node.type == "object":
        out["x-kubernetes-map-type"] = "atomic"
    return out if node.default is ABSENT else out | {"default": node.default}
