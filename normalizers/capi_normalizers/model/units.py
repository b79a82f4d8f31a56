"""Go durations and Kubernetes quantities: their value, and the spelling that the server stores."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from .values import Json

if TYPE_CHECKING:
    import semver

SECOND = 10**9
_TIME_UNITS = {"ns": 1, "us": 10**3, "\u00b5s": 10**3, "\u03bcs": 10**3, "ms": 10**6, "s": SECOND}
_TIME_UNITS |= {"m": 60 * SECOND, "h": 3600 * SECOND}
_NUMBER = r"(?=\.?[0-9])([0-9]{0,30})(?:\.([0-9]{0,30}))?"
_TIME_PART = rf"{_NUMBER}(ns|us|\u00b5s|\u03bcs|ms|s|m|h)"
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
_QUANTITY = rf"([-+]?){_NUMBER}([KMGTPE]i|[numkMGTPE]?|[eE][-+]?[0-9]{{1,2}})"


def nanoseconds(value: Json) -> int | None:
    """The length of a Go duration, or None if the value is not one."""
    if not isinstance(value, str):
        return None
    body = value[1:] if value.startswith(("+", "-")) else value
    if body == "0":
        return 0
    if not re.fullmatch(f"(?:{_TIME_PART})+", body):
        return None
    total: int = sum(
        int(units + fraction) * _TIME_UNITS[unit] // 10 ** len(fraction)
        for units, fraction, unit in re.findall(_TIME_PART, body)
    )
    if total >= 2**63:
        return None
    return -total if value.startswith("-") else total


def spell_duration(length: int) -> str:
    """Nanoseconds as Go's `Duration.String` prints them."""
    if length <= 0:
        return "-" + spell_duration(-length) if length else "0s"
    if length < SECOND:
        digits, unit = (6, "ms") if length >= 10**6 else (3, "\u00b5s") if length >= 10**3 else (0, "ns")
        return _decimal(length, digits) + unit
    minutes, rest = divmod(length, 60 * SECOND)
    hours = f"{minutes // 60}h" if minutes >= 60 else ""
    return hours + (f"{minutes % 60}m" if minutes else "") + _decimal(rest, 9) + "s"


def _decimal(number: int, digits: int) -> str:
    units, fraction = divmod(number, 10**digits)
    return f"{units}.{fraction:0{digits}d}".rstrip("0") if fraction else str(units)


def _quantity(value: Json) -> tuple[int, str] | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    found = re.fullmatch(_QUANTITY, str(value))
    if not found:
        return None
    sign, units, fraction, suffix = found.groups("")
    amount, power = int(units + fraction), 9 - len(fraction)
    if suffix.endswith("i"):
        amount *= 1024 ** _BINARY.index(suffix)
    else:
        power += _DECIMAL[suffix] if suffix in _DECIMAL else int(suffix[1:])
    amount = amount * 10**power if power >= 0 else -(-amount // 10**-power)
    return -amount if sign == "-" else amount, suffix


def nano_units(value: Json) -> int | None:
    """A quantity in billionths, rounded up as Kubernetes does, or None if the value is not one."""
    parsed = _quantity(value)
    return parsed[0] if parsed else None


def spell_quantity(value: Json) -> str | None:
    """A quantity's canonical spelling, or None where this module is not sure of it."""
    parsed = _quantity(value)
    if not parsed or abs(parsed[0]) >= 2**63 * 10**9 or parsed[1] not in (*_DECIMAL, *_BINARY):
        return None
    amount, suffix = parsed
    if not amount:
        return "0"
    base, suffixes = 1000, list(_DECIMAL)
    if suffix.endswith("i") and amount % 10**9 == 0 and abs(amount) >= 1024 * 10**9:
        amount, base, suffixes = amount // 10**9, 1024, _BINARY
    step = 0
    while amount % base == 0 and step < len(suffixes) - 1:
        amount, step = amount // base, step + 1
    return f"{amount}{suffixes[step]}"


def whole_version(value: Json) -> "semver.Version | None":
    """A version such as v1.33, 1.33.1 or v1.33.1+rke2r1, or None if the value is not one."""
    import semver  # Few runs need it.

    try:
        version = semver.Version.parse(value.removeprefix("v"), optional_minor_and_patch=True)
    except (ValueError, AttributeError):
        return None
    return version if "." in value else None


def release(value: Json) -> "semver.Version | None":
    """A version without its suffix."""
    version = whole_version(value)
    return version and version.finalize_version()


def minor_release(value: Json) -> tuple[int, int] | None:
    version = release(value)
    return (version.major, version.minor) if version else None


@lru_cache(maxsize=1024)
def regex(pattern: str) -> Any:
    """A pattern over bytes, by RE2, which is Go's dialect and runs in linear time. None if it cannot read it."""
    import re2  # Few runs need it.

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error:
        return None


def regex_finds(pattern: str, text: str) -> bool | None:
    """None if the pattern cannot be read."""
    compiled = regex(pattern)
    return None if compiled is None else compiled.search(text.encode(errors="replace")) is not None
