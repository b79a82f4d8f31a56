"""Which values are secrets, and a value's copy without them. In a Secret, that is all but what is known harmless.

Inside free text a secret is known by its shape or by the name before it, which can only be a best effort.
"""

import binascii
import json
import re
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from capi_normalizers import ABSENT
from capi_normalizers.model import objects, paths
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Json, dig, same, too_deep

MASK = "***"
_SHORTEST = 6
_NAMES = (
    r"pass(?:word|wd|phrase)|pwd|token|credentials?|(?:api|private|secret|access|license|signing|encryption)[-_.]?key"
    r"|(?:client|app|api|shared|jwt|webhook|hmac)[-_.]?secret|_secret|key-data"
)
# In each shape, the one group that matches is the secret.
_SHAPES = (
    r"(?<![A-Za-z0-9])([a-z0-9]{6}\.[a-z0-9]{16})(?![A-Za-z0-9])",  # A bootstrap token.
    r"PRIVATE KEY(?: BLOCK)?-----\s*+((?:[^-]++|-(?!----))++)",
    r"://[^\s/:@]{0,200}+:([^\s/]{1,500})@",
    r"://([^\s/:@]{20,500}+)@",
    r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",  # A JSON Web Token.
    r"(?i:authorization\W{1,4}(?:bearer|basic|token) )([^\s\"']++)",
    rf"(?i:{_NAMES})\\?[\"']?[ \t]{{0,9}}+[=:][ \t]{{0,9}}+"
    r"(?:\\\"(.{1,2000}?)\\\"|\"((?:[^\"\\\n]|\\.)++)|'([^'\n]++)|(?!(?:true|false|null)\b|[$|>\"'])(\S++))",
    rf"--[\w-]{{0,40}}?(?i:{_NAMES})[ \t]++(?![-$])(\S++)",
)
_SIGNS = ("://", "eyj", "authorization", "pass", "pwd", "token", "credential", "key", "secret")
"""Every shape but the first holds one of these."""
_BASE64 = r"[A-Za-z0-9+/\s]{16,}+={0,2}\s*+"
# Compiled on first use, which most runs never come to.
_compiled = cache(lambda count: re.compile("|".join(_SHAPES[:count])))
_secret_name = cache(lambda: re.compile(rf"(?:{_NAMES})$", re.IGNORECASE))
_base64 = cache(lambda: re.compile(_BASE64))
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
_BLOB = r"(?![0-9a-f]*$)[A-Za-z0-9+/_\n-]{72,}={0,2}\s*"


def names_a_secret(name: object) -> bool:
    """`DB_PASSWORD` and `--client-secret` do; `secretName` and `tokenFile` name where one is kept."""
    return isinstance(name, str) and _secret_name().search(name[-40:]) is not None


def _shapes_for(text: str) -> re.Pattern[str]:
    folded = text.casefold()
    return _compiled(len(_SHAPES) if any(sign in folded for sign in _SIGNS) else 1)


def replaced(text: str, known: Collection[str], mask_for: Callable[[str], str]) -> str:
    """The text with a mask in place of each secret. Base64 that holds one goes whole."""
    if len(text) < _SHORTEST:
        return text
    for secret in sorted((one for one in known if len(one) >= _SHORTEST and one in text), key=len, reverse=True):
        text = text.replace(secret, mask_for(secret))
    if _base64().fullmatch(text) and _shapes_for(decoded := _decoded(text)).search(decoded):
        return mask_for(text)

    def without_secret(found: re.Match[str]) -> str:
        start, end = found.span(found.lastindex or 0)
        secret = text[start:end].rstrip()
        return text[found.start() : start] + mask_for(secret) + text[start + len(secret) : found.end()]

    return _shapes_for(text).sub(without_secret, text)


def _decoded(text: str) -> str:
    try:
        return binascii.a2b_base64(text).decode()
    except ValueError:
        return ""


class Zone(Enum):
    """What is known of a place in an object, from the way there."""

    PLAIN = auto()
    """Only a name or a shape makes a secret."""
    CLUSTER_API = auto()
    """Likewise, and so do Cluster API's credential fields."""
    NAMED = auto()
    """A string here is a secret by the name that goes with it."""
    ANNOTATIONS = auto()
    ANNOTATION = auto()
    """It may be some tool's copy of the whole object."""
    SECRET = auto()
    SECRET_METADATA = auto()
    SECRET_ANNOTATIONS = auto()
    HIDDEN = auto()
    BOOKKEEPING = auto()
    """It holds no value of the user's."""


def top(kind: GroupKind) -> Zone:
    return (
        Zone.SECRET if kind == objects.SECRET else Zone.CLUSTER_API if objects.is_cluster_api(kind[0]) else Zone.PLAIN
    )


def inside(zone: Zone, step: str | int, holders: Sequence[Json]) -> Zone:
    """The zone of a field or an item. `holders` is the container around it, on each side."""
    match zone:
        case Zone.HIDDEN | Zone.BOOKKEEPING:
            return zone
        case Zone.SECRET:
            return (
                Zone.SECRET_METADATA if step == "metadata" else Zone.PLAIN if step in _OPEN_IN_SECRET else Zone.HIDDEN
            )
        case Zone.SECRET_METADATA if step == "annotations":
            return Zone.SECRET_ANNOTATIONS
        case Zone.SECRET_METADATA:
            return inside(Zone.PLAIN, step, ()) if step in _OPEN_IN_METADATA else Zone.HIDDEN
        case Zone.SECRET_ANNOTATIONS:
            return Zone.ANNOTATION if any(paths.fits(name, str(step)) for name in _OPEN_ANNOTATIONS) else Zone.HIDDEN
    if any(map(_is_whole_secret, holders)):
        return inside(Zone.SECRET, step, ())
    if zone is Zone.CLUSTER_API and step in _CREDENTIAL_FIELDS:
        return Zone.HIDDEN
    if names_a_secret(step) or any(_is_named_beside(step, holder) for holder in holders):
        return Zone.NAMED
    if zone is Zone.ANNOTATIONS:
        return Zone.ANNOTATION
    if step in ("annotations", "managedFields"):
        return Zone.ANNOTATIONS if step == "annotations" else Zone.BOOKKEEPING
    return zone if zone is Zone.CLUSTER_API or (zone is Zone.NAMED and isinstance(step, int)) else Zone.PLAIN


def _is_whole_secret(holder: Json) -> bool:
    """A Secret may lie inside another object. A mere reference to one has a name beside its kind, and no data."""
    if type(holder) is not dict or holder.get("kind") != "Secret":
        return False
    return "name" not in holder or any(key.lower() in ("data", "stringdata", "metadata") for key in holder)


def _is_named_beside(step: str | int, holder: Json) -> bool:
    """As in `{name: DB_PASSWORD, value: x}` and `[--password, x]`."""
    if isinstance(step, int):
        flag = dig(holder, step - 1)
        return isinstance(flag, str) and flag.startswith("-") and "=" not in flag and names_a_secret(flag)
    return step == "value" and names_a_secret(dig(holder, "name"))


class Masker(NamedTuple):
    """Masks one side's values. A secret that differs from the other side's also says which side it is."""

    known: Collection[str]
    """Values that are secrets wherever they stand."""
    side: str = ""
    mask: str = MASK

    def __call__(self, zone: Zone, value: Json, other: Json = ABSENT) -> Json:
        if value is ABSENT or value is None or zone is Zone.BOOKKEEPING:
            return value
        if isinstance(value, dict):
            return {k: self(inside(zone, k, (value, other)), v, dig(other, k)) for k, v in value.items()}
        if isinstance(value, list):
            return [self(inside(zone, i, (value, other)), v, dig(other, i)) for i, v in enumerate(value)]
        if _is_secret(zone, value):
            return self._mask(other is not ABSENT and not same(value, other))
        if not isinstance(value, str):
            return value
        if zone is Zone.ANNOTATION and (copy := self.copy_in(value, Zone.CLUSTER_API, other)):
            return copy
        return replaced(value, self.known, lambda secret: self._mask(isinstance(other, str) and secret not in other))

    def _mask(self, differs: bool) -> str:
        return f"{self.mask} ({self.side})" if differs else self.mask

    def copy_in(self, text: str, zone: Zone, other: Json = ABSENT) -> str:
        """An object that a text holds as JSON, masked like any other. Empty if it holds none."""
        copy = _as_object(text)
        if copy is ABSENT:
            return ""
        shown = self(zone, copy, _as_object(other))
        return text if same(shown, copy) else json.dumps(shown)


def _is_secret(zone: Zone, value: Json) -> bool:
    if zone is Zone.NAMED:
        return not isinstance(value, bool) and value not in ("", "true", "false")
    if zone is Zone.ANNOTATION:
        return isinstance(value, str) and re.fullmatch(_BLOB, value) is not None
    return zone in (Zone.HIDDEN, Zone.SECRET_METADATA, Zone.SECRET_ANNOTATIONS)


def _as_object(text: Json) -> Json:
    try:
        value = json.loads(text) if isinstance(text, str) and text.lstrip().startswith("{") else ABSENT
    except (ValueError, RecursionError):
        return ABSENT
    return ABSENT if too_deep(value) else value
