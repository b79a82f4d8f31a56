"""The read requests that capi-diff makes, through the user's own kubectl.

A proxy can answer in the server's place, so each answer must have the shape that was asked for, and only the
server's own words mean "not found".
"""

import contextlib
import json
import os
import re
import tempfile
import threading
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from capi_normalizers import InputError
from capi_normalizers.model import objects, units
from capi_normalizers.model.values import Object, list_at, text_at

from ..system.processes import Finished, Runner
from . import manifests

_ACCESS_QUERY = (
    '--output=jsonpath={.contexts[0].context.namespace}{"\\n"}{.clusters[0].cluster.server}{"\\n"}'
    '{.users[0].user.exec.apiVersion}{"\\n"}{.users[0].user.exec.interactiveMode}'
)
"""For `kubectl config view --minify`. It asks for no credential."""
_POD_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"
_KEEPS_SERVER_PATH = (1, 34)
PAGE_SIZE = 2000  # Each page starts a kubectl, so pages are larger than its own 500.
_SECONDS_TO_WATCH = 240
_OWN_LINE = re.compile(r"Error from server|error: |[EWI]\d{4} |Warning:")
_NO_SUCH_OBJECT = re.compile(r'Error from server \(NotFound\): [a-z0-9.-]+ "[^"]*" not found')


class Prompting(StrEnum):
    """When a credential plugin talks to the user, in the kubeconfig's words."""

    NEVER = "Never"
    IF_AVAILABLE = "IfAvailable"
    ALWAYS = "Always"


class Access(NamedTuple):
    namespace: str = "default"
    server_path: str = ""
    """The path of the server's URL, which a gateway such as Rancher's uses to pick the cluster."""
    prompting: Prompting = Prompting.NEVER


def _parse_access(answer: str) -> Access:
    namespace, server, plugin, mode = [*answer.split("\n"), "", "", ""][:4]
    prompting = next((one for one in Prompting if one == mode), Prompting.IF_AVAILABLE) if plugin else Prompting.NEVER
    path = urlsplit(server if "://" in server else f"//{server}").path.rstrip("/")
    return Access(namespace or "default", path, prompting)


def in_pod() -> Access | None:
    """With no kubeconfig, kubectl uses the pod's own service account."""
    if "KUBERNETES_SERVICE_HOST" not in os.environ or not os.path.exists(_POD_NAMESPACE):
        return None
    with open(_POD_NAMESPACE, encoding="utf-8") as file:
        return Access(os.environ.get("POD_NAMESPACE") or file.read().strip())


def drops_server_path(version_json: bytes) -> bool | None:
    """Before 1.34, `kubectl get --raw` ignored the server's path (kubernetes/kubernetes#131165). None if unknown."""
    try:
        version = units.minor_release(text_at(json.loads(version_json), "clientVersion", "gitVersion"))
    except ValueError:
        return None
    return version < _KEEPS_SERVER_PATH if version and version[0] else None


class ClusterError(InputError):
    """The cluster cannot be read."""


class NoContext(ClusterError):
    """Nothing says which cluster to read."""


class Forbidden(ClusterError):
    """The credentials do not allow a request."""


class NoSuchPath(ClusterError):
    """A 404 that names no object. It may be the server's or a proxy's."""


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
        self.access = self._read_access()
        self._raw_prefix = self._path_to_add()
        self._one_prompt_at_a_time = threading.Lock()
        self._has_signed_in = False

    def _read_access(self) -> Access:
        """Asked first, this also keeps an unconfigured kubectl from trying localhost."""
        finished = self._runner.run([*self._command, "config", "view", "--minify", _ACCESS_QUERY])
        if not finished.status:
            return _parse_access(finished.output.decode())
        if "current-context must exist" not in finished.errors:
            raise _failure(finished, "the kubeconfig")
        if found := in_pod():
            return found
        raise NoContext("kubectl has no current context; pass --context or --kubeconfig, or a file with --live")

    def _path_to_add(self) -> str:
        if not self.access.server_path:
            return ""
        drops = drops_server_path(self._runner.run(["kubectl", "version", "--client", "--output=json"]).output)
        if drops is None:
            raise ClusterError("the server's URL has a path, and kubectl does not tell its release; use 1.34 or later")
        return self.access.server_path if drops else ""

    def _run(self, *arguments: str) -> Finished:
        command, prompting = [*self._command, *arguments], self.access.prompting
        if prompting is Prompting.NEVER or not self._runner.has_terminal:
            return self._runner.run(command)
        with contextlib.ExitStack() as turn:
            turn.enter_context(self._one_prompt_at_a_time)
            if self._has_signed_in and prompting is Prompting.IF_AVAILABLE:
                turn.close()
            finished = self._runner.run_on_terminal(command, unshown=_OWN_LINE)
            self._has_signed_in = True
            return finished

    def _raw(self, url: str) -> Finished:
        return self._run("get", f"--raw={self._raw_prefix}{url}")

    def get(self, url: str, kind: str) -> Object:
        return _of_kind(_answer(self._raw(url), url), kind, url)

    def server_version(self) -> str:
        return text_at(_answer(self._raw("/version"), "/version"), "gitVersion")

    def list(self, resource: Resource, namespace: str = "", selector: str = "") -> list[Object]:
        pages = self.pages(resource, PAGE_SIZE, namespace, selector)
        return [manifests.typed(item, page) for page in pages for item in list_at(page, "items")]

    def pages(self, resource: Resource, size: int, namespace: str = "", selector: str = "") -> Iterator[Object]:
        url = resource.url(namespace)
        query = {"limit": str(size)} | ({"labelSelector": selector} if selector else {})
        while True:
            page = _answer(self._raw(f"{url}?{urlencode(query)}"), url)
            if page.get("apiVersion") != resource.api_version or not isinstance(page.get("items", ""), list | None):
                raise _foreign(url)
            yield page
            query["continue"] = text_at(page, "metadata", "continue")
            if not query["continue"]:
                return

    def watch(self, resource: Resource, since: str) -> Iterator[Object]:
        """The events after a resource version, in all namespaces, for a few minutes."""
        query = {"watch": 1, "allowWatchBookmarks": 1, "resourceVersion": since, "timeoutSeconds": _SECONDS_TO_WATCH}
        url = f"{self._raw_prefix}{resource.url()}?{urlencode(query)}"
        command = [*self._command, "get", f"--raw={url}", f"--request-timeout={2 * _SECONDS_TO_WATCH}s"]
        for line in self._runner.lines(command):
            yield _answer(Finished(0, line, ""), resource.url())

    def get_named(self, resource: Resource, names: Sequence[tuple[str, str]]) -> Sequence[Object]:
        """Those of the (namespace, name) pairs that exist. Several share one kubectl."""
        if len(names) == 1:
            url = f"{resource.url(names[0][0])}/{quote(names[0][1], safe='')}"
            if not (finished := self._raw(url)).status and not finished.output.strip():
                raise _foreign(url)
            return _named(finished, resource, names, url)
        found = _named(self._get_several(resource, names, "--ignore-not-found"), resource, names, resource.plural)
        # That flag also passes over a proxy's 404, and without it one missing object loses all that were found.
        if absent := sorted(set(names) - {objects.identify(obj)[2:] for obj in found}):
            found += _named(self._get_several(resource, absent), resource, absent, resource.plural)
        return found

    def _get_several(self, resource: Resource, names: Sequence[tuple[str, str]], *flags: str) -> Finished:
        """The names go in a file, since a credential plugin may need standard input."""
        head = {"apiVersion": resource.api_version, "kind": resource.kind}
        with tempfile.NamedTemporaryFile("w", suffix=".json") as stubs:
            stubs.writelines(
                json.dumps(head | {"metadata": {"namespace": space, "name": name}}) for space, name in names
            )
            stubs.flush()
            return self._run("get", f"--filename={stubs.name}", "--show-managed-fields", "--output=json", *flags)


def _named(finished: Finished, resource: Resource, names: Sequence[tuple[str, str]], what: str) -> list[Object]:
    complaints = _complaints(finished)
    if all(map(_NO_SUCH_OBJECT.fullmatch, complaints)) and (complaints or not finished.status):
        finished = Finished(0, finished.output.strip() or b'{"kind": "List"}', "")
    answer = _answer(finished, what)
    found = list_at(answer, "items") if answer.get("kind") == "List" else [answer]
    if any(text_at(obj, "metadata", "name") not in {name for _, name in names} for obj in found):
        raise _foreign(what)
    return [_of_kind(obj, resource.kind, what) for obj in found]


def _answer(finished: Finished, what: str) -> Object:
    if finished.status:
        raise _failure(finished, what)
    try:
        answer = json.loads(finished.output)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise _foreign(what)
    return answer


def _of_kind(answer: Object, kind: str, what: str) -> Object:
    if text_at(answer, "kind") != kind:
        raise _foreign(what)
    return answer


def _foreign(what: str) -> ClusterError:
    return ClusterError(f"cannot read {what}: the answer is not a Kubernetes API server's; is a proxy in the way?")


def _complaints(finished: Finished) -> list[str]:
    """kubectl's own errors, without its log and whatever a credential plugin printed."""
    return re.findall(r"(?:Error from server|^error: ).*", finished.errors, re.MULTILINE)


def _failure(finished: Finished, what: str) -> ClusterError:
    said = [
        line for line in finished.errors.splitlines() if line.strip() and not re.match(r"[EWI]\d{4} |Warning:", line)
    ]
    complaints = [line for line in _complaints(finished) if not _NO_SUCH_OBJECT.fullmatch(line)]
    cause = " ".join((complaints or said)[:3])[:600] or f"kubectl ended with status {finished.status}"
    if complaints and all("(Forbidden)" in line for line in complaints):
        return Forbidden(f"cannot read {what}: {cause}")
    if any("(NotFound)" in line for line in complaints):
        return NoSuchPath(f"cannot read {what}: {cause}; is a proxy in the way?")
    return ClusterError(f"cannot read {what}: {cause}")
