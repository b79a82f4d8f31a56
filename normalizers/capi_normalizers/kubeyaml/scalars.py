"""What an unquoted YAML scalar means to Kubernetes, whose parser is neither YAML 1.1 nor 1.2."""

import binascii
import math
import re
import struct

from ..model.values import Json

_WORDS: dict[str, Json] = {"": None, "~": None}
for _value, _words in ((True, "y yes on true"), (False, "n no off false"), (None, "null")):
    _WORDS |= {spell(word): _value for word in _words.split() for spell in (str.lower, str.title, str.upper)}

_INTEGER = re.compile(r"([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]{0,19}))")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
_TAG = "tag:yaml.org,2002:"


def resolve(text: str) -> Json:
    """The value of a plain scalar. Raises ValueError, without quoting it, for one that JSON cannot hold."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if _NOT_FINITE.fullmatch(text):
        raise ValueError("JSON has no infinity or NaN; quote the value")
    digits = re.sub(r"(?<=[0-9])_(?=[0-9])", "", text) if text[0] == "." else text.replace("_", "")
    if found := _INTEGER.fullmatch(digits):
        which = found.lastindex or 5
        integer = int(found[1] + found[which], (16, 2, 8, 10)[which - 2])
        if -(2**63) <= integer < 2**64:
            return integer if integer < 2**63 else float(integer)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return whole(number)
    return text


def whole(number: float) -> int | float:
    """Kubernetes keeps `1.0` as the integer 1."""
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def resolve_tagged(tag: str, text: str) -> Json:
    """The value of a scalar with an explicit tag. An unknown tag makes it a string."""
    name = tag.removeprefix(_TAG) if tag.startswith(_TAG) else ""
    if name == "binary":
        try:
            return binascii.a2b_base64("".join(text.split()), strict_mode=True).decode(errors="replace")
        except ValueError:
            raise ValueError("the !!binary value is not base64") from None
    types = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}.get(name)
    if types is None:
        return text
    value = resolve(text)
    if type(value) not in types:
        raise ValueError(f"the value does not fit its !!{name} tag")
    return value


def as_key(value: Json, text: str) -> str:
    """A mapping key is resolved first and then made a string, so `on:` is "true"."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) and (abs(value) < 10**6 or _INTEGER.fullmatch(text.replace("_", ""))):
        return str(value)
    if isinstance(value, int | float) and abs(value) < 2**63:
        single = struct.pack("f", value)
        spellings = (f"{struct.unpack('f', single)[0]:.{digits}g}" for digits in range(1, 10))
        return next(spelling for spelling in spellings if struct.pack("f", float(spelling)) == single)
    raise ValueError("a mapping key must be a string; quote it, and render any template first")


def needs_quotes(text: str) -> bool:
    """Whether kubectl, kustomize or a YAML 1.1 reader would take the bare text for something else."""
    try:
        if resolve(text) is not text:
            return True
    except ValueError:
        return True
    return text in ("<<", "=") or bool(re.match(r"[0-9]{4}-[0-9]{1,2}-[0-9]|[-+]?[0-9][0-9_]*:[0-9]", text))
