"""A renderer's input with a *decoy* for each secret: a value of the same shape, with other letters and digits."""

import base64
import contextlib
import re
import string
from collections.abc import Mapping

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model.values import Json, Location

from .. import encoded
from . import shapes, texts
from .known import KnownSecrets

_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits[1:])
_NEXT = str.maketrans("0" + "".join(_ALPHABETS), "5" + "".join(signs[1:] + signs[0] for signs in _ALPHABETS))
"""No digit becomes a zero, which could not start a number."""
_SETTING = r"[A-Za-z][a-z]{,14}|v?[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}"
"""One word, or a version."""
_PREFIX_OF_A_TOKEN = r"[a-z]{2,6}[-_](?:v[0-9]_)?(?=\w{20})"
"""It names the token's issuer, as `ghp_` does, and a chart may check it."""
_OF_JSON = r'\\u[0-9a-fA-F]{4}|\\.|"[A-Za-z_]{1,40}+"\s*+:|\b(?:true|false|null)\b'


def in_run(
    command: list[str], files: dict[str, bytes], places: Mapping[str, Location], secrets: KnownSecrets
) -> tuple[list[str], dict[str, bytes]]:
    """`places` names the files that get decoys, each with the place of its values."""
    if secrets.is_empty:
        return command, files
    taken_as_text = {argument.rpartition("=")[2] for argument in command if argument.startswith("--set-file=")}
    with_decoys = {path: _in_file(files[path], places[path], secrets) for path in places.keys() - taken_as_text}
    for path in places.keys() & taken_as_text:
        with_decoys[path] = _in_raw_text(files[path], secrets)
    return [_in_argument(argument, secrets) for argument in command], files | with_decoys


def _in_file(data: bytes, place: Location, secrets: KnownSecrets) -> bytes:
    """With decoys for the secrets at and beneath a place in each document. It stays as it is if there are none."""
    try:
        documents = [document.value for document in reader.read(data.decode(errors="replace"), "")]
    except ManifestError:
        return _in_raw_text(data, secrets)
    decoys = [_at(place, document, secrets) for document in documents]
    return data if decoys == documents else "---\n".join(map(writer.dump, decoys)).encode()


def _in_raw_text(data: bytes, secrets: KnownSecrets) -> bytes:
    return _in_text(data.decode(errors="replace"), secrets).encode()


def _in_argument(argument: str, secrets: KnownSecrets) -> str:
    setting = re.fullmatch(r"(--set[\w-]*=[^=]*=)(.*)", argument, re.DOTALL)
    return setting[1] + _in_text(setting[2], secrets) if setting else argument


def _at(place: Location, value: Json, secrets: KnownSecrets) -> Json:
    if not place:
        return _in_value(value, secrets)
    return value | {name: _at(place[1:], value[name], secrets) for name in place[:1] if name in value}


def _in_value(value: Json, secrets: KnownSecrets, is_named: bool = False) -> Json:
    """An ordinary setting may choose what a chart renders, so it stays unless it lies beneath a telling name."""
    if isinstance(value, dict):
        return {
            _in_key(key, secrets): _in_value(inner, secrets, is_named or shapes.names_a_secret(key))
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_in_value(item, secrets, is_named) for item in value]
    if type(value) in (int, float) and any(secrets.spans(str(value))):
        digits, e, exponent = str(value).partition("e")
        return type(value)(digits.translate(_NEXT) + e + exponent)
    if isinstance(value, str) and (is_named or not re.fullmatch(_SETTING, value)):
        return _in_text(value, secrets)
    return value


def _in_key(key: str, secrets: KnownSecrets) -> str:
    return _in_text(key, secrets) if shapes.looks_random(key) else key


def _in_text(text: str, secrets: KnownSecrets) -> str:
    return texts.replaced(text, texts.joined(secrets.spans(text)), lambda span: _decoy(text[slice(*span)]))


def _decoy(secret: str) -> str:
    """A chart may decode it, and must then get text again."""
    with contextlib.suppress(encoded.TooLarge):
        decoded = encoded.Decoder(secret).as_text(secret)
        is_text = "".join(decoded.split()).isprintable() and not secret.isdecimal()
        if is_text and _in_base64(decoded) == secret and _shifted(decoded) != decoded:
            return _in_base64(_shifted(decoded))
    prefix = re.match(_PREFIX_OF_A_TOKEN, secret)
    if prefix and shapes.looks_random(rest := secret[prefix.end() :]):
        return prefix[0] + _shifted(rest)
    return _shifted(secret)


def _in_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _shifted(text: str) -> str:
    """A letter from outside ASCII becomes one from inside. JSON stays JSON, with the same keys."""
    pieces = re.split(f"({_OF_JSON})", text) if text.lstrip().startswith("{") else [text]
    pieces[::2] = (re.sub(r"[^\W_a-zA-Z0-9]", "x", piece).translate(_NEXT) for piece in pieces[::2])
    return "".join(pieces)
