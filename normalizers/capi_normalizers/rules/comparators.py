"""The named comparators of `equivalent` rules. A value that one cannot read is equivalent to nothing."""

import binascii
import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..kubeyaml import reader
from ..model import objects, units
from ..model.errors import ManifestError
from ..model.values import Json, fingerprint


class Comparator(NamedTuple):
    """`meaning` is equal for equivalent values and None for unreadable ones; `spell` gives the stored spelling."""

    about: str
    meaning: Callable[[Json], Hashable]
    spell: Callable[[Json], str | None] = lambda value: None
    may_copy: Callable[[Json, Json], bool] | None = None
    """If not every equivalent live value may stand in for Git's: whether this one may, given both."""

    def equivalent(self, desired: Json, live: Json) -> bool:
        meaning = self.meaning(desired)
        return meaning is not None and meaning == self.meaning(live)


def _on_text(function: Callable[[str], Json]) -> Callable[[Json], Json]:
    return lambda value: function(value) if isinstance(value, str) else None


def _prefixed_version(text: str) -> str | None:
    found = re.fullmatch(r"v?([0-9]+\.[0-9]+(?:\.[0-9]+)?(?:[-+][0-9A-Za-z.+-]+)?)", text)
    return f"v{found[1]}" if found else None


def _minor_version(text: str) -> str | None:
    found = re.fullmatch(r"v?([0-9]+\.[0-9]+)(?:\.[0-9]+)?", text)
    return f"v{found[1]}" if found else None


def _without_first_build(text: str) -> str:
    return re.sub(r"\+[a-z0-9]+\.0$", "", text)


def _states_no_other_patch(desired: str, live: str) -> bool:
    return live.removeprefix("v") == desired.removeprefix("v") or live.count(".") == 1


def _is_no_older(desired: str, live: str) -> bool:
    return _maturity(live) >= _maturity(desired)


def _maturity(api_version: str) -> tuple[int, str, int]:
    """Orders v1alpha2 before v1beta1, v1 and v2alpha1."""
    found = re.search(r"v([0-9]{1,9})(?:(alpha|beta)([0-9]{1,9}))?$", api_version)
    return (int(found[1]), found[2] or "stable", int(found[3] or 0)) if found else (0, "", 0)


def _thousandths(value: Json) -> int | None:
    amount = units.nano_units(value)
    return None if amount is None else -(-amount // 10**6)


def _duration(value: Json) -> str | None:
    length = units.nanoseconds(value)
    return None if length is None else units.spell_duration(length)


def _whole_seconds(value: Json) -> int | None:
    length = units.nanoseconds(value)
    return None if length is None else length // units.SECOND


def _timestamp(text: str) -> str | None:
    if not re.fullmatch(r"[0-9-]{10}T[0-9:]{8}(?:\.[0-9]+)?(?:Z|[-+][0-9]{2}:[0-9]{2})", text):
        return None
    from datetime import UTC, datetime

    try:
        return datetime.fromisoformat(text).astimezone(UTC).replace(microsecond=0, tzinfo=None).isoformat() + "Z"
    except (ValueError, OverflowError):
        return None


def _base64(text: str) -> bytes | None:
    try:
        return binascii.a2b_base64(re.sub(r"[\r\n]", "", text), strict_mode=True)
    except ValueError:
        return None


def _yaml_collection(text: str) -> Hashable:
    """Go's yaml.v3 reads `yes` and `off` as text. A mark after each such word makes our reader do so too."""
    if re.search(r"(?<![^\s\[{,])![\w!<]|[0-9]{16}", text):
        return None  # Our reader drops a tag, and rounds a long number.
    marked = re.sub(r"(?i)(?:(?<=\\[nt])|(?<!\\)\b)(y|n|yes|no|on|off)\b", "\\1\N{SECTION SIGN}", text)
    try:
        values = [document.value for document in reader.read(marked, "the value")]
    except ManifestError:
        return None
    return fingerprint(values[0]) if len(values) == 1 and isinstance(values[0], dict | list) else None


def gate_switch(text: str) -> bool | None:
    """A feature gate's value as Go's `ParseBool` reads it."""
    if text in ("1", "t", "T", "true", "True", "TRUE"):
        return True
    return False if text in ("0", "f", "F", "false", "False", "FALSE") else None


def gate_settings(text: str) -> list[tuple[str, str]]:
    """The name and the raw value of each item in a `--feature-gates` list."""
    items = (item.partition("=") for item in text.split(",") if item.strip())
    return [(name.strip(), value.strip()) for name, _, value in items]


def _feature_gates(text: str) -> Hashable:
    flag = "--feature-gates="
    if not text.startswith(flag):
        return None
    return _gate_list(text.removeprefix(flag))


def _gate_list(text: str) -> Hashable:
    gates = [(name, gate_switch(value)) for name, value in gate_settings(text)]
    return None if any(switch is None for _, switch in gates) else frozenset(dict(gates).items())


COMPARATORS = {
    "api-group": Comparator("an `apiVersion` by its group alone", _on_text(objects.api_group), may_copy=_is_no_older),
    "base64": Comparator("base64 by its bytes", _on_text(_base64)),
    "duration": Comparator("Go durations by their length", _duration, _duration),
    "feature-gates": Comparator("a `--feature-gates=` argument by each gate's last value", _on_text(_feature_gates)),
    "first-build": Comparator("versions but for a suffix such as `+name.0`", _on_text(_without_first_build)),
    "gate-list": Comparator("the value of that flag alone, likewise", _on_text(_gate_list)),
    "quantity": Comparator("Kubernetes quantities by their amount", units.nano_units, units.spell_quantity),
    "rounded-quantity": Comparator("quantities rounded up to a thousandth", _thousandths),
    "timestamp": Comparator("RFC 3339 times by their second", _on_text(_timestamp), _on_text(_timestamp)),
    "version-minor": Comparator(
        "versions by major and minor", _on_text(_minor_version), _on_text(_minor_version), _states_no_other_patch
    ),
    "version-prefix": Comparator("versions but for the `v`", _on_text(_prefixed_version), _on_text(_prefixed_version)),
    "whole-seconds": Comparator("Go durations with fractions of a second cut off", _whole_seconds),
    "yaml": Comparator("texts that hold a YAML mapping or list by what they hold", _on_text(_yaml_collection)),
}
