"""How kubectl reaches the cluster, as far as that changes the way to call it."""

import json
import os
import re
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from capi_normalizers.model.values import text_at

QUERY = (
    '--output=jsonpath={.contexts[0].context.namespace}{"\\n"}{.clusters[0].cluster.server}{"\\n"}'
    '{.users[0].user.exec.apiVersion}{"\\n"}{.users[0].user.exec.interactiveMode}'
)
"""For `kubectl config view --minify`. It asks for no credential."""
_POD_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"
_KEEPS_SERVER_PATH = (1, 34)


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


def parse(answer: str) -> Access:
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
        release = re.match(
            r"v([1-9][0-9]*)\.([0-9]+)", text_at(json.loads(version_json), "clientVersion", "gitVersion")
        )
    except ValueError:
        return None
    return (int(release[1]), int(release[2])) < _KEEPS_SERVER_PATH if release else None
