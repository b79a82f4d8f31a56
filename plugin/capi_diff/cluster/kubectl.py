"""The three read requests that capi-diff makes, through the user's own kubectl."""

import json
import os
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from capi_normalizers import InputError
from capi_normalizers.model.values import Object, list_at, text_at

from ..inputs import manifests
from ..system.processes import Finished, Runner

PAGE_SIZE = 2000  # Each page starts a kubectl, so pages are larger than its own 500.
_POD_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"


class ClusterError(InputError):
    """The cluster cannot be read."""


class Forbidden(ClusterError):
    """The credentials do not allow a request."""


class Resource(NamedTuple):
    """A kind at one version, as the server offers it."""

    api_version: str
    kind: str
    plural: str
    namespaced: bool

    def url(self, namespace: str = "") -> str:
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace and self.namespaced else ""
        return f"{base_url(self.api_version)}{scope}/{self.plural}"


def base_url(api_version: str) -> str:
    return ("/apis/" if "/" in api_version else "/api/") + quote(api_version)


class Kubectl:
    def __init__(self, runner: Runner, context: str | None, kubeconfig: str | None) -> None:
        self._runner = runner
        given = {"context": context, "kubeconfig": kubeconfig}
        self._command = ["kubectl", *(f"--{name}={value}" for name, value in given.items() if value)]

    def _run(self, *arguments: str, stdin: bytes = b"") -> Finished:
        return self._runner.run([*self._command, *arguments], stdin)

    def default_namespace(self) -> str:
        """The context's namespace. Asked first, this also keeps an unconfigured kubectl from trying localhost."""
        finished = self._run("config", "view", "--minify", "--output=jsonpath={.contexts[0].context.namespace}")
        if not finished.status:
            return finished.output.decode() or "default"
        if "current-context must exist" not in finished.errors:
            raise _failure(finished, "the kubeconfig")
        if "KUBERNETES_SERVICE_HOST" not in os.environ or not os.path.exists(_POD_NAMESPACE):
            raise ClusterError("kubectl has no current context; pass --context or --kubeconfig, or a file with --live")
        with open(_POD_NAMESPACE, encoding="utf-8") as file:
            return os.environ.get("POD_NAMESPACE") or file.read().strip()

    def get(self, url: str) -> Object | None:
        """The server's answer, or None if it has no such thing."""
        finished = self._run("get", f"--raw={url}")
        if finished.status and "Error from server (NotFound)" in finished.errors:
            return None
        return _answer(finished, url.partition("?")[0])

    def list(self, resource: Resource, namespace: str = "", selector: str = "") -> list[Object]:
        items: list[Object] = []
        query = {"limit": str(PAGE_SIZE)} | ({"labelSelector": selector} if selector else {})
        while True:
            finished = self._run("get", f"--raw={resource.url(namespace)}?{urlencode(query)}")
            page = _answer(finished, resource.url(namespace))
            items += [manifests.typed(item, page) for item in list_at(page, "items")]
            query["continue"] = text_at(page, "metadata", "continue")
            if not query["continue"]:
                return items

    def get_named(self, resource: Resource, names: Sequence[tuple[str, str]]) -> Sequence[Object]:
        """Those of the (namespace, name) pairs that exist. Several share one kubectl, which takes them on stdin."""
        if len(names) == 1:
            found = self.get(f"{resource.url(names[0][0])}/{quote(names[0][1], safe='')}")
            return [found] if found else []
        head = {"apiVersion": resource.api_version, "kind": resource.kind}
        stubs = "\n".join(json.dumps(head | {"metadata": {"namespace": space, "name": name}}) for space, name in names)
        arguments = ("get", "--filename=-", "--ignore-not-found", "--show-managed-fields", "--output=json")
        finished = self._run(*arguments, stdin=stubs.encode())
        if not finished.status and not finished.output.strip():
            return []
        answer = _answer(finished, resource.plural)
        return list_at(answer, "items") if answer.get("kind") == "List" else [answer]


def _answer(finished: Finished, what: str) -> Object:
    if finished.status:
        raise _failure(finished, what)
    try:
        answer = json.loads(finished.output)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise ClusterError(f"cannot read {what}: the answer is no JSON object; is a proxy in the way?")
    return answer


def _failure(finished: Finished, what: str) -> ClusterError:
    lines = [
        line for line in finished.errors.splitlines() if line.strip() and not re.match(r"[EWI]\d{4} |Warning:", line)
    ]
    cause = " ".join(lines[:3]) or f"kubectl ended with status {finished.status}"
    is_forbidden = bool(lines) and all("(Forbidden)" in line for line in lines)
    return (Forbidden if is_forbidden else ClusterError)(f"cannot read {what}: {cause[:600]}")
