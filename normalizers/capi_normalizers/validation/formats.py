"""The string formats that the API server checks (kube-openapi pkg/validation/strfmt), and Kubernetes' names."""

import ipaddress
import re
from collections.abc import Callable
from datetime import date

from ..model import units

_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_QUALIFIED = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_HOST_SIGN = r"a-zA-Z0-9\p{S}\p{L}"
_HOST_LABEL = rf"[{_HOST_SIGN}]([-{_HOST_SIGN}]{{0,61}}[{_HOST_SIGN}])?"
_HOSTNAME = rf"[{_HOST_SIGN}](-?[{_HOST_SIGN}]{{0,62}}|({_HOST_LABEL}\.)+\p{{L}}{{2,63}})"
_TIME = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})"
_LOOSE_DURATION = (
    r"(?is).*[0-9]\s*((ns|us|µs|ms|s|m|h|hr|d|w|wk)([^a-zµ].*)?|(nano|micro|milli|sec|min|hour|day|week).*)"
)
_BYTE = "(0|[1-9][0-9]?|1[0-9][0-9]|2[0-4][0-9]|25[0-5])"
_NOT_CHECKED = ("isbn", "isbn10", "isbn13", "creditcard")


def _like(pattern: str) -> Callable[[str], bool]:
    return lambda text: units.regex_finds(f"^(?:{pattern})$", text) is True


def _uuid(version: str, variant: str) -> Callable[[str], bool]:
    digit = "[0-9a-f]"
    return _like(f"(?i){digit}{{8}}-?{digit}{{4}}-?{version}{digit}{{3}}-?{variant}{digit}{{3}}-?{digit}{{12}}")


def is_dns_label(text: str) -> bool:
    return len(text) <= 63 and re.fullmatch(_LABEL, text) is not None


def is_dns_subdomain(text: str) -> bool:
    return len(text) <= 253 and re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", text) is not None


def is_qualified_name(text: str) -> bool:
    """The key of a label."""
    prefix, slash, name = text.rpartition("/")
    return (not slash or is_dns_subdomain(prefix)) and re.fullmatch(_QUALIFIED, name) is not None


def is_label_value(text: str) -> bool:
    return not text or re.fullmatch(_QUALIFIED, text) is not None


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """Kubernetes lets the numbers of an IPv4 address start with zeros."""
    try:
        return (
            None if "%" in text else ipaddress.ip_address(re.sub(r"(?<![^.])(?=[0-9]++(?:\.|$))0+(?=[0-9])", "", text))
        )
    except ValueError:
        return None


def _is_cidr(text: str) -> bool:
    start, _, length = text.partition("/")
    address = _address(start)
    return address is not None and bool(re.fullmatch("[0-9]{1,9}", length)) and int(length) <= address.max_prefixlen


def is_uri(text: str) -> bool:
    """As Go's url.ParseRequestURI: an absolute path, or a scheme and what follows it."""
    if re.search(r"[\x00-\x1f\x7f]|%(?![0-9A-Fa-f]{2})", text.partition("?")[0]):
        return False
    if found := re.match(r"[A-Za-z][A-Za-z0-9+.-]*://([^/?]*)", text):
        host = found[1].rpartition("@")[2]
        return re.fullmatch(r"(\[[^]]*\]|[^ \\^`{|}#:]*)(:[0-9]*)?", host) is not None
    return text == "*" or re.match("/|[A-Za-z][A-Za-z0-9+.-]*:", text) is not None


def _is_date(text: str) -> bool:
    try:
        return bool(re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", text) and date.fromisoformat(text))
    except ValueError:
        return False


def _is_time(text: str) -> bool:
    day, _, time = text.lower().partition("t")
    return _is_date(day) and _like(_TIME)(time)


_CHECKS: dict[str, Callable[[str], bool]] = {
    "bsonobjectid": _like("[0-9a-fA-F]{24}"),
    "byte": _like("([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})"),
    "cidr": _is_cidr,
    "date": _is_date,
    "datetime": _is_time,
    "duration": lambda text: units.nanoseconds(text) is not None or _like(_LOOSE_DURATION)(text),
    "email": _like(r'[^<>]*<[^@<>]+@[^@<>\s]+>\s*|\s*("[^"]+"|[^@<>\s]+)@[^@<>\s]+\s*(\(.*\))?'),
    "hexcolor": _like("#?([0-9a-fA-F]{3}){1,2}"),
    "hostname": lambda text: (
        len(text) <= 255 and all(len(part) <= 63 for part in text.split(".")) and _like(_HOSTNAME)(text)
    ),
    "ipv4": lambda text: _address(text) is not None and "." in text,
    "ipv6": lambda text: _address(text) is not None and ":" in text,
    "k8slongname": is_dns_subdomain,
    "k8sshortname": is_dns_label,
    "mac": _like(
        r"(?i)(X:){5}X|(X:){7}X|(X:){19}X|(X-){5}X|(X-){7}X|(X-){19}X|(XX\.){2,3}XX".replace("X", "[0-9a-f]{2}")
    ),
    "rgbcolor": _like(rf"rgb\(\s*{_BYTE}\s*,\s*{_BYTE}\s*,\s*{_BYTE}\s*\)"),
    "ssn": _like("[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}"),
    "uri": is_uri,
    "uuid": _uuid("[0-9a-f]", "[0-9a-f]"),
    "uuid3": _uuid("3", "[0-9a-f]"),
    "uuid4": _uuid("4", "[89ab]"),
    "uuid5": _uuid("5", "[89ab]"),
}


def fits(name: str, text: str) -> bool | None:
    """None for a format that the API server checks and we do not. It passes over one that it does not know."""
    name = name.replace("-", "")
    if name in _NOT_CHECKED:
        return None
    return _CHECKS[name](text) if name in _CHECKS else True
