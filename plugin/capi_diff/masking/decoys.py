"""A renderer's input with a *decoy* for each secret: a value of the same shape, with other letters and digits."""

import base64
import contextlib
import re
import string

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model.values import Json, Location

from .. import encoded
from . import shapes, texts
from .known import KnownSecrets

_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits[1:])
_NEXT = str.maketrans("0" + "".join(_ALPHABETS), "5" + "".join(signs[1:] + signs[0] for signs in _ALPHABETS))
"""No digit becomes a zero, which could not start a number."""


def in_file(data: bytes, place: Location, secrets: KnownSecrets) -> bytes:
    """With decoys for the secrets at and beneath a place in each document. It stays as it is if there are none."""
    with contextlib.suppress(ManifestError):
        documents = [document.value for document in reader.read(data.decode(errors="replace"), "")]
        if (decoys := [_in_value(one, "", place, secrets) for one in documents]) != documents:
            return "---\n".join(map(writer.dump, decoys)).encode()
    return data


def in_argument(argument: str, secrets: KnownSecrets) -> str:
    setting = re.fullmatch(r"(--set[\w-]*=([^=]*)=)(.*)", argument, re.DOTALL)
    return setting[1] + _in_text(setting[3], setting[2], secrets) if setting else argument


def _in_value(value: Json, key: str, place: Location, secrets: KnownSecrets) -> Json:
    if isinstance(value, dict):
        names = value.keys() & place[:1] if place else value
        return value | {name: _in_value(value[name], str(name), place[1:], secrets) for name in names}
    if isinstance(value, list):
        return [_in_value(item, key, place, secrets) for item in value]
    if type(value) in (int, float) and any(secrets.spans(str(value))):
        digits, e, exponent = str(value).partition("e")
        return type(value)(digits.translate(_NEXT) + e + exponent)
    return _in_text(value, key, secrets) if isinstance(value, str) else value


def _in_text(text: str, key: str, secrets: KnownSecrets) -> str:
    """A plain word may choose what a chart renders, so it stays unless its key is telling."""
    if shapes.is_a_plain_word(text) and not shapes.names_a_secret(key):
        return text
    return texts.replaced(text, texts.joined(secrets.spans(text)), lambda span: _decoy(text[slice(*span)]))


def _decoy(secret: str) -> str:
    """A chart may decode it, and must then get text again."""
    with contextlib.suppress(encoded.TooLarge):
        decoded = encoded.Decoder(secret).as_text(secret)
        is_text = "".join(decoded.split()).isprintable() and not secret.isdecimal()
        if is_text and _in_base64(decoded) == secret and _shifted(decoded) != decoded:
            return _in_base64(_shifted(decoded))
    return _shifted(secret)


def _in_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _shifted(text: str) -> str:
    """A letter from outside ASCII becomes one from inside."""
    return re.sub(r"[^\W_a-zA-Z0-9]", "x", text).translate(_NEXT)
