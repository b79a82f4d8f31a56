"""Kubernetes objects: their identity, and finding one among the inputs."""

import binascii
import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

from . import paths
from .values import Json, Object, dig, map_at, text_at

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
HELM_RELEASE = "meta.helm.sh/release-name"
WITHHELD = "**WITHHELD**"
"""Stands for a secret that was left out of the input."""
ENCRYPTED = "ENC[AES256_GCM,"
"""How a value that SOPS encrypted starts."""
_ENCRYPTED_IN_BASE64 = "RU5DW0FFUzI1Nl9HQ00s"
SOPS_PLACEHOLDERS = ("**SOPS**", "KipTT1BTKio=", '{"mask":"**SOPS**"}', "eyJtYXNrIjoiKipTT1BTKioifQ==")
"""What `flux build` prints for an encrypted value and for a Docker configuration, each also in base64."""
CONVERSION_DATA = "cluster.x-k8s.io/conversion-data"
"""The annotation in which Cluster API keeps an object as it is stored, when it serves an older version."""
CORE_GROUP = "cluster.x-k8s.io"
OPERATOR_GROUP = f"operator.{CORE_GROUP}"
CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
SECRET = ("", "Secret")
CLUSTER = (CORE_GROUP, "Cluster")
CLUSTER_CLASS = (CORE_GROUP, "ClusterClass")
MACHINE_DEPLOYMENT = (CORE_GROUP, "MachineDeployment")
MACHINE_POOL = (CORE_GROUP, "MachinePool")
MACHINE_SET = (CORE_GROUP, "MachineSet")
MACHINE = (CORE_GROUP, "Machine")
CLUSTER_NAME = f"{CORE_GROUP}/cluster-name"
TOPOLOGY_OWNED = f"topology.{CORE_GROUP}/owned"
TOPOLOGY_VERSION = "v1beta2"
"""The API version at which Clusters and their classes are worked out."""
CONTROL_PLANE_GROUP = "control-plane"
AUTOSCALER_BOUNDS = tuple(f"{CORE_GROUP}/cluster-api-autoscaler-node-group-{end}-size" for end in ("min", "max"))
PAUSED = f"{CORE_GROUP}/paused"
AUTOSCALER = ("autoscaling", "HorizontalPodAutoscaler")
DEPLOYMENT = ("apps", "Deployment")

GroupKind = tuple[str, str]
_T = TypeVar("_T")
_BOOKKEEPING = frozenset(
    ("creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generateName", "generation")
) | {"managedFields", "name", "namespace", "resourceVersion", "selfLink", "uid"}


class Identity(NamedTuple):
    """What makes an object the same object. Its API version is no part of it."""

    group: str
    kind: str
    namespace: str
    name: str

    @property
    def group_kind(self) -> GroupKind:
        return self.group, self.kind

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}"


def group_kind(obj: Object) -> GroupKind:
    return text_at(obj, "apiVersion").rpartition("/")[0], text_at(obj, "kind")


def version(obj: Object) -> str:
    return text_at(obj, "apiVersion").rpartition("/")[2]


def identify(obj: Object) -> Identity:
    metadata = map_at(obj, "metadata")
    return Identity(*group_kind(obj), text_at(metadata, "namespace"), text_at(metadata, "name"))


def annotations(obj: Object) -> Object:
    return map_at(obj, "metadata", "annotations")


def labels(obj: Object) -> Object:
    return map_at(obj, "metadata", "labels")


def api_group(text: str) -> str:
    """The group of `group/version`, of a bare version such as `v1`, or of a bare group."""
    return text.rpartition("/")[0] if re.fullmatch(r"(?:.*/)?v[0-9]+(?:(?:alpha|beta)[0-9]+)?", text) else text


def is_cluster_api(group: str) -> bool:
    return group == CORE_GROUP or group.endswith("." + CORE_GROUP)


def is_placeholder_for(desired: Json, live: Json) -> bool:
    """Whether one side is encrypted or withheld, and may stand for the other."""
    if not isinstance(desired, str) or not isinstance(live, str | int | float):
        return False
    is_encrypted = desired in SOPS_PLACEHOLDERS or ENCRYPTED in desired or desired.startswith(_ENCRYPTED_IN_BASE64)
    return is_encrypted or (isinstance(live, str) and WITHHELD in live and paths.joins(live.split(WITHHELD), desired))


class Inventory:
    """The objects of one side, by kind. A kind is loaded when it is first asked for."""

    def __init__(self, load: Callable[[GroupKind], Iterable[Object]]) -> None:
        self._load = load
        self._kinds: dict[GroupKind, dict[Identity, Object]] = {}

    @classmethod
    def of(cls, objects: Iterable[Object]) -> "Inventory":
        kinds: dict[GroupKind, list[Object]] = {}
        for obj in objects:
            kinds.setdefault(group_kind(obj), []).append(obj)
        return cls(lambda kind: kinds.get(kind, ()))

    def all(self, kind: GroupKind) -> dict[Identity, Object]:
        if kind not in self._kinds:
            self._kinds[kind] = {identify(obj): obj for obj in self._load(kind)}
        return self._kinds[kind]

    def get(self, identity: Identity) -> Object | None:
        """The object of this identity; one that states no namespace stands for any."""
        known = self.all(identity.group_kind)
        return known.get(identity) or known.get(identity._replace(namespace=""))


class Context:
    """Both sides' objects, for rules that look beyond the pair in hand."""

    def __init__(self, desired: Inventory, live: Inventory) -> None:
        self.desired = desired
        self.live = live
        self._memo: dict[Hashable, Any] = {}

    def all(self, kind: GroupKind) -> dict[Identity, Object]:
        """The objects of a kind as a sync would leave them."""
        return self.live.all(kind) | self.desired.all(kind)

    def get(self, identity: Identity) -> Object | None:
        return self.desired.get(identity) or self.live.get(identity)

    def index(self, build: Callable[["Context"], _T]) -> _T:
        """What `build` derives from the context, computed once."""
        if build not in self._memo:
            self._memo[build] = build(self)
        return self._memo[build]  # type: ignore[no-any-return]


def is_paused(obj: Object) -> bool:
    return PAUSED in annotations(obj) or dig(obj, "spec", "paused") is True


def comparable(obj: Object) -> Object:
    """An object without its identity, status and bookkeeping, and a Secret as the server stores it."""
    body = {key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "status")}
    metadata = body["metadata"] = {k: v for k, v in map_at(obj, "metadata").items() if k not in _BOOKKEEPING}
    if LAST_APPLIED in map_at(metadata, "annotations"):
        metadata["annotations"] = {k: v for k, v in metadata["annotations"].items() if k != LAST_APPLIED}
        if not metadata["annotations"]:
            del metadata["annotations"]
    if is_encrypted(obj):
        del body["sops"]
    if isinstance(body.get("stringData"), dict) and group_kind(obj) == SECRET:
        encoded = {key: _encode(value) for key, value in body.pop("stringData").items()}
        body["data"] = map_at(body, "data") | encoded
    return body


def is_encrypted(obj: Object) -> bool:
    return "mac" in map_at(obj, "sops")


def _encode(value: Json) -> Json:
    if not isinstance(value, str) or value.startswith((ENCRYPTED, WITHHELD, *SOPS_PLACEHOLDERS)):
        return value
    return binascii.b2a_base64(value.encode(errors="replace"), newline=False).decode()
