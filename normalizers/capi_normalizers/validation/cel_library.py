"""The part of Kubernetes' own CEL functions that CRDs commonly use (k8s.io/apiserver pkg/cel/library).

A URL, an address and a quantity are maps here. A function that raises gives an error, as upstream's does.
"""

import ipaddress
import urllib.parse
from collections.abc import Callable
from typing import Any

from cel_expr_python import cel

from ..model import units
from ..model.values import Json, Object
from . import formats

_TYPES = {"bool": cel.Type.BOOL, "int": cel.Type.INT, "string": cel.Type.STRING, "list": cel.Type.LIST}
_TYPES |= {"map": cel.Type.MAP, "dyn": cel.Type.DYN}
_EVERY_NAME = """
add all allowed asApproximateFloat asInteger bool byte bytes charAt check cidr compareTo contains containsCIDR
containsIP date datetime distinct dns1035Label dns1035LabelPrefix dns1123Label dns1123LabelPrefix dns1123Subdomain
dns1123SubdomainPrefix double duration dyn endsWith equivalent error errored exists existsOne exists_one family
fieldSelector filter find findAll first flatten format getDate getDayOfMonth getDayOfWeek getDayOfYear
getEscapedPath getFullYear getHost getHostname getHours getMilliseconds getMinutes getMonth getPort getQuery
getScheme getSeconds group has hasValue in indexOf int intersects ip isCIDR isCanonical isGlobalUnicast
isGreaterThan isIP isInteger isLessThan isLinkLocalMulticast isLinkLocalUnicast isLoopback isQuantity isSemver
isSorted isURL isUnspecified join labelSelector labelValue last lastIndexOf lowerAscii major map masked matches max
min minor name named namespace none of ofNonZeroValue optFlatMap optMap or orValue patch path prefixLength
qualifiedName quantity quote range reason replace resource reverse semver serviceAccount sign size slice sort sortBy
split startsWith string sub subresource substring sum timestamp transformList transformMap transformMapEntry trim
type uint unwrap unwrapOpt upperAscii uri url uuid validate value
"""
NAMES = frozenset(_EVERY_NAME.split())
"""Every function and macro of k8s.io/apiserver v0.36, without its namespace."""


def _succeeds(parse: Callable[[str], object]) -> Callable[[str], bool]:
    def check(text: str) -> bool:
        try:
            parse(text)
        except ValueError:
            return False
        return True

    return check


def _url(text: str) -> Object:
    if not formats.is_uri(text):
        raise ValueError
    parts = urllib.parse.urlsplit(text)
    host, port = parts.netloc.rpartition("@")[2], "" if parts.port is None else str(parts.port)
    name = host.removesuffix(f":{port}").strip("[]")
    return {"scheme": parts.scheme, "host": host, "hostname": name, "port": port, "path": parts.path}


def _ip(text: str) -> Object:
    address = ipaddress.ip_address(text)
    if "%" in text or getattr(address, "ipv4_mapped", None):
        raise ValueError
    return {"ip": str(address), "family": address.version}


def _cidr(text: str) -> Object:
    address, _, length = text.partition("/")
    if str(int(length)) != length:
        raise ValueError
    return {"address": _ip(address), "cidr": str(ipaddress.ip_network(text, strict=False)), "length": int(length)}


def _contains(outer: Object, inner: str) -> bool:
    one, other = ipaddress.ip_network(outer["cidr"]), ipaddress.ip_network(inner, strict=False)
    return other.network_address in one and other.broadcast_address in one


def _quantity(text: str) -> Object:
    if (nanos := units.nano_units(text)) is None:
        raise ValueError
    return {"nanos": str(nanos)}


def _compare(one: Object, other: Object) -> int:
    difference = int(one["nanos"]) - int(other["nanos"])
    return (difference > 0) - (difference < 0)


def _find_all(text: str, pattern: str) -> list[str]:
    return [match[0].decode() for match in units.regex(pattern).finditer(text.encode())]


_FUNCTIONS: dict[str, Callable[..., Json]] = {
    "bool isURL string": _succeeds(_url),
    "map url string": _url,
    "string .getScheme map": lambda url: url["scheme"],
    "string .getHost map": lambda url: url["host"],
    "string .getHostname map": lambda url: url["hostname"],
    "string .getPort map": lambda url: url["port"],
    "string .getEscapedPath map": lambda url: urllib.parse.quote(url["path"], safe="/%$&+,:;=@"),
    "bool isIP string": _succeeds(_ip),
    "map ip string": _ip,
    "int .family map": lambda ip: ip["family"],
    "bool isCIDR string": _succeeds(_cidr),
    "map cidr string": _cidr,
    "map .ip map": lambda cidr: cidr["address"],
    "int .prefixLength map": lambda cidr: cidr["length"],
    "bool .containsIP map string": _contains,
    "bool .containsIP map map": lambda cidr, ip: _contains(cidr, ip["ip"]),
    "bool .containsCIDR map string": _contains,
    "bool .containsCIDR map map": lambda cidr, other: _contains(cidr, other["cidr"]),
    "bool isQuantity string": _succeeds(_quantity),
    "map quantity string": _quantity,
    "int .compareTo map map": _compare,
    "bool .isGreaterThan map map": lambda one, other: _compare(one, other) > 0,
    "bool .isLessThan map map": lambda one, other: _compare(one, other) < 0,
    "string .find string string": lambda text, pattern: next(iter(_find_all(text, pattern)), ""),
    "list .findAll string string": _find_all,
    "bool .isSorted list": lambda items: items == sorted(items),
    "dyn .sum list": sum,
    "dyn .min list": min,
    "dyn .max list": max,
    "bool sets.contains list list": lambda items, others: all(one in items for one in others),
    "bool sets.intersects list list": lambda items, others: any(one in items for one in others),
    "bool sets.equivalent list list": lambda items, others: all(
        one in items and one in others for one in items + others
    ),
}
"""By their result, their name and their parameters. A method's name starts with a dot."""


def extension() -> Any:
    overloads: dict[str, list[Any]] = {}
    for signature, function in _FUNCTIONS.items():
        result, name, *parameters = signature.split()
        types = [_TYPES[one] for one in parameters]
        overload = cel.Overload(signature, _TYPES[result], types, is_member=name.startswith("."), impl=function)
        overloads.setdefault(name.removeprefix("."), []).append(overload)
    return cel.CelExtension("kubernetes", [cel.FunctionDecl(name, own) for name, own in overloads.items()])
