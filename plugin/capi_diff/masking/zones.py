"""Which places in an object hold secrets. In a Secret, that is all but what is known harmless."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from capi_normalizers.model import objects, paths
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import ABSENT, Json, dig, list_at, map_at

from .. import encoded
from .shapes import looks_random, makes_a_secret, names_a_secret

_OPEN_IN_SECRET = ("apiVersion", "kind", "type", "immutable")
_OPEN_IN_METADATA = frozenset(
    ("name", "generateName", "namespace", "labels", "finalizers", "ownerReferences", "managedFields", "uid")
) | {"resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"}
_OPEN_ANNOTATIONS = (
    "argocd.argoproj.io/*",
    "*.toolkit.fluxcd.io/*",
    "helm.sh/*",
    "meta.helm.sh/*",
    "cert-manager.io/*",
    "kubernetes.io/service-account.*",
    "config.kubernetes.io/*",
    "cluster.x-k8s.io/paused",
    "clusterctl.cluster.x-k8s.io/*",
)
_CREDENTIAL_FIELDS = ("token", "tlsBootstrapToken", "passwd", "certificateKey", "protectedSettings")
_KEY_IN_BASE64 = r"[A-Za-z0-9+/]{22,43}={1,2}|[A-Za-z0-9+/]{32}"
_BLOB = r"(?![0-9a-f]*$)[A-Za-z0-9+/_\n-]{72,}+={0,2}\s*+"
_OPEN_BENEATH_A_NAME = (
    r"name|namespace|kind|apiVersion|apiGroup|type|mode|path|audience|ttl|expirationSeconds|caCertHashes|existing\w*"
    r"|\w*(?:Ref|Name|Namespace|File|Path|From|Endpoint)"
)
_MOST_FIELDS_OF_A_REFERENCE = 12
_MOST_LINES_OF_DATA = 200
_LONGEST_TOKEN = 1024
_LONGEST_POINTER = 512
_VALUES_IN_A_SCHEMA = ("default", "example", "enum")
_ONLY_A_REFERENCE = r"\s*+(?:\{\{[^\"`{}]*+\}\}\s*+)++"


class Zone(Enum):
    """What is known of a place in an object, from the way there."""

    PLAIN = auto()
    """Only a name or a shape makes a secret."""
    CLUSTER_API = auto()
    """Likewise, and so do Cluster API's credential fields."""
    NAMED = auto()
    """A value here or beneath is a secret by the name that goes with it."""
    SCHEMA = auto()
    NAMED_SCHEMA = auto()
    """It describes a secret, so its default is one."""
    ANNOTATIONS = auto()
    ANNOTATION = auto()
    """It may be some tool's copy of the whole object."""
    SECRET = auto()
    SECRET_METADATA = auto()
    SECRET_ANNOTATIONS = auto()
    SECRET_PATCH = auto()
    """A patch whose target is a Secret: text, a part of the Secret, or a list of operations."""
    ANY_PATCH = auto()
    """A patch whose target has no kind, and so may be a Secret."""
    SECRET_GENERATOR = auto()
    LITERALS = auto()
    """A generator's `key=value`."""
    SECRET_SCRIPT = auto()
    """A list of commands, one of which makes a Secret."""
    HIDDEN = auto()
    BOOKKEEPING = auto()
    """It holds no value of the user's."""


PATCHES = (Zone.SECRET_PATCH, Zone.ANY_PATCH)


def top(kind: GroupKind) -> Zone:
    """A Secret is known by its kind alone, since its group may be misspelt."""
    if kind[1] == objects.SECRET[1]:
        return Zone.SECRET
    return Zone.CLUSTER_API if objects.is_cluster_api(kind[0]) else Zone.PLAIN


def inside(zone: Zone, step: str | int, holders: Sequence[Json] = ()) -> Zone:
    """The zone of a field or an item. `holders` is the container around it, on each side."""
    match zone:
        case Zone.HIDDEN | Zone.LITERALS | Zone.BOOKKEEPING:
            return zone
        case Zone.SECRET if step == "metadata":
            return Zone.SECRET_METADATA
        case Zone.SECRET:
            return Zone.PLAIN if step in _OPEN_IN_SECRET else Zone.HIDDEN
        case Zone.SECRET_METADATA if step == "annotations":
            return Zone.SECRET_ANNOTATIONS
        case Zone.SECRET_METADATA:
            return inside(Zone.PLAIN, step) if step in _OPEN_IN_METADATA else Zone.HIDDEN
        case Zone.SECRET_ANNOTATIONS:
            return Zone.ANNOTATION if any(paths.fits(name, str(step)) for name in _OPEN_ANNOTATIONS) else Zone.HIDDEN
        case Zone.SECRET_PATCH:
            return _in_a_secrets_patch(step, holders)
        case Zone.ANY_PATCH if isinstance(step, int):
            return zone
        case Zone.ANY_PATCH:
            return Zone.HIDDEN if _writes_data(step, holders) else inside(Zone.CLUSTER_API, step, holders)
        case Zone.SECRET_GENERATOR:
            return Zone.LITERALS if str(step).casefold() == "literals" else zone
        case Zone.SECRET_SCRIPT if isinstance(step, int) and any(_lies_beneath_data(step, one) for one in holders):
            return Zone.HIDDEN
        case Zone.SCHEMA | Zone.NAMED_SCHEMA:
            return _in_a_schema(zone, step)
    for holder in holders:
        if told := _told_by_a_neighbour(step, holder):
            return told
    return _by_name(zone, step, holders)


def _by_name(zone: Zone, step: str | int, holders: Sequence[Json]) -> Zone:
    is_of_cluster_api = zone in (Zone.CLUSTER_API, Zone.SECRET_SCRIPT)
    if is_of_cluster_api and step == "protectedSettings":
        return Zone.HIDDEN
    if names_a_secret(step) or (is_of_cluster_api and step in _CREDENTIAL_FIELDS):
        return Zone.NAMED
    if zone is Zone.NAMED:
        return Zone.PLAIN if _says_where_it_is_kept(step, holders) else zone
    if zone is Zone.ANNOTATIONS:
        return Zone.ANNOTATION
    if isinstance(step, str) and any(map(makes_a_secret, _commands(step, holders))):
        return Zone.SECRET_SCRIPT
    match step:
        case "annotations":
            return Zone.ANNOTATIONS
        case "managedFields":
            return Zone.BOOKKEEPING
        case "openAPIV3Schema":
            return Zone.SCHEMA
        case str() if step.casefold() == "secretgenerator":  # kustomize reads its keys in any letter case.
            return Zone.SECRET_GENERATOR
    return zone if is_of_cluster_api else Zone.PLAIN


def _commands(field: str, holders: Sequence[Json]) -> list[str]:
    """Those in a field such as `preKubeadmCommands`, or that a ClusterClass's patches put into one."""
    if not field.endswith(("ommands", "runcmd", "jsonPatches")):
        return []
    items = [item for holder in holders for item in list_at(holder, field)]
    return [str(item) for item in items if field != "jsonPatches" or "ommands" in str(dig(item, "path"))]


def _lies_beneath_data(index: int, commands: Json) -> bool:
    """A here-document may have an item for each of its lines."""
    if not isinstance(line := dig(commands, index), str):
        return False
    indent = len(line) - len(line.lstrip())
    for above in map(str, reversed(commands[max(index - _MOST_LINES_OF_DATA, 0) : index] if indent else [])):
        if above.strip() and (own := len(above) - len(above.lstrip())) < indent:
            if above.strip() in ("data:", "stringData:"):
                return True
            indent = own
    return False


def _says_where_it_is_kept(step: str | int, holders: Sequence[Json]) -> bool:
    if step == "key":
        return all("name" in holder for holder in holders if isinstance(holder, dict))
    return isinstance(step, str) and re.fullmatch(_OPEN_BENEATH_A_NAME, step) is not None


def _told_by_a_neighbour(step: str | int, holder: Json) -> Zone | None:
    """As in `[--password, x]`, `{name: DB_PASSWORD, value: x}` and `{path: /spec/passwd, value: x}`."""
    if isinstance(step, int):
        flag = dig(holder, step - 1)
        if flag == "--from-literal":
            return Zone.LITERALS
        is_named = isinstance(flag, str) and flag.startswith("-") and "=" not in flag and names_a_secret(flag)
        return Zone.NAMED if is_named else None
    if _is_whole_secret(holder):
        return inside(Zone.SECRET, step)
    if step in ("value", "schema") and _is_a_secrets_name(dig(holder, "name")):
        return Zone.NAMED if step == "value" else Zone.NAMED_SCHEMA
    if step in ("value", "valueFrom") and isinstance(pointer := dig(holder, "path"), str) and "op" in holder:
        zone = Zone.HIDDEN if pointer.startswith("/stringData") else at_pointer(Zone.CLUSTER_API, pointer)
        if zone is not Zone.CLUSTER_API and zone is not Zone.PLAIN:
            return zone if step == "value" or isinstance(dig(holder, step, "template"), str) else None
    if step in ("patch", "path") and "Secret" in re.findall(r"\w+", str(dig(holder, "target", "kind"))):
        return Zone.SECRET_PATCH  # A target's kind is a regular expression.
    if step == "patch" and map_at(holder, "target") and dig(holder, "target", "kind") is ABSENT:
        return Zone.ANY_PATCH
    if step == "secret" and re.fullmatch(_KEY_IN_BASE64, str(dig(holder, step))) and "name" in holder:
        return Zone.HIDDEN  # A key of the API server's EncryptionConfiguration.
    if step in ("content", "inline") and _holds_a_token(holder, step):
        return Zone.HIDDEN
    if step == "items" and dig(holder, "kind") == "SecretList":
        return Zone.HIDDEN
    if step == "literals" and dig(holder, "kind") == "SecretGenerator":
        return Zone.LITERALS
    return None


def _holds_a_token(file: Json, field: str) -> bool:
    """Whether a file of kubeadm, cloud-init or Ignition holds just one random word."""
    content, is_a_file = dig(file, field), field == "inline" or dig(file, "path") is not ABSENT
    if not is_a_file or not isinstance(content, str) or len(content := content.strip()) > _LONGEST_TOKEN:
        return False
    if dig(file, "encoding") in (ABSENT, ""):
        return looks_random(content)
    with contextlib.suppress(encoded.TooLarge):
        return looks_random(encoded.Decoder(content).as_text(content).strip())
    return True


def _is_a_secrets_name(name: Json) -> bool:
    """A Helm parameter's name is a whole path."""
    if isinstance(name, str) and re.search(r"[.\[]", name) and at_setting(name) is Zone.NAMED:
        return True
    return names_a_secret(name) or name in _CREDENTIAL_FIELDS


def _is_whole_secret(holder: Json) -> bool:
    """A Secret may lie inside another object. A mere reference to one has a name beside its kind, and no data."""
    if type(holder) is not dict or holder.get("kind") != "Secret":
        return False
    if len(holder) > _MOST_FIELDS_OF_A_REFERENCE or any(
        key.lower() in ("data", "stringdata", "metadata") for key in holder
    ):
        return True
    return holder.keys().isdisjoint(("name", "labelSelector", "annotationSelector"))


def _pointers(holders: Sequence[Json]) -> list[str]:
    """Those of the holders that are operations of a JSON Patch."""
    stated = (holder.get("path") for holder in holders if isinstance(holder, dict) and "op" in holder)
    return [pointer if isinstance(pointer, str) else "" for pointer in stated]


def _writes_data(step: str | int, holders: Sequence[Json]) -> bool:
    if pointers := _pointers(holders):
        return step == "value" and any(pointer.startswith(("/data", "/stringData")) for pointer in pointers)
    return step in ("data", "stringData")


def _in_a_secrets_patch(step: str | int, holders: Sequence[Json]) -> Zone:
    if isinstance(step, int):
        return Zone.SECRET_PATCH
    if not (pointers := _pointers(holders)):
        return inside(Zone.SECRET, step)
    if step in ("op", "path", "from"):
        return Zone.PLAIN
    reached = {at_pointer(Zone.SECRET, pointer) for pointer in pointers}
    return reached.pop() if len(reached) == 1 else Zone.HIDDEN


def _in_a_schema(zone: Zone, step: str | int) -> Zone:
    if step in _VALUES_IN_A_SCHEMA:
        return Zone.NAMED if zone is Zone.NAMED_SCHEMA else Zone.CLUSTER_API
    return Zone.NAMED_SCHEMA if _is_a_secrets_name(step) else zone


@lru_cache(maxsize=256)  # Each field beside the path asks again.
def at_pointer(zone: Zone, pointer: str) -> Zone:
    """The zone that a JSON Patch's path leads to."""
    if len(pointer) > _LONGEST_POINTER:
        return Zone.HIDDEN
    for step in pointer.split("/")[1:]:
        zone = inside(zone, step.replace("~1", "/").replace("~0", "~"))
    return zone


def written_by(pointer: str, template: Json) -> Zone:
    """The zone that a JSON Patch's path leads to in one object, where a neighbour may tell more than the path."""
    zone, holder = Zone.CLUSTER_API, template
    for word in pointer.split("/")[1:]:
        step: str | int = word.replace("~1", "/").replace("~0", "~")
        if isinstance(holder, list):
            step = int(word) if re.fullmatch("[0-9]{1,9}", word) else len(holder)
        zone, holder = inside(zone, step, (holder,)), dig(holder, step)
    return zone


def at_setting(key: str) -> Zone:
    """The zone that a key of helm's `--set` leads to, such as `auth.tokens[0]`."""
    return at_pointer(Zone.PLAIN, re.sub(r"[.\[\]]++", "/", f".{key}"))


def is_secret(zone: Zone, scalar: Json) -> bool:
    """A text that is not may still hold a secret."""
    if zone is Zone.NAMED:
        if isinstance(scalar, str):
            return scalar not in ("", "true", "false", "null") and not re.fullmatch(_ONLY_A_REFERENCE, scalar)
        return scalar is not None and not isinstance(scalar, bool)
    if zone is Zone.ANNOTATION:
        return isinstance(scalar, str) and re.fullmatch(_BLOB, scalar) is not None
    return zone in (Zone.HIDDEN, Zone.SECRET_METADATA, Zone.SECRET_ANNOTATIONS)


def scalars(zone: Zone, value: Json) -> Iterator[tuple[Zone, Json]]:
    """Every scalar in a value, with its zone."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from scalars(inside(zone, step, (value,)), inner)
    else:
        yield zone, value
