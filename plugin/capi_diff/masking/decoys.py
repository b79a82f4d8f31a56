"""A renderer's input with a *decoy* for each secret: a value of the same shape, with other letters and digits."""

import base64
import contextlib
import re
import string
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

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
"""One word, or a version. It may choose what a chart renders, so it stays unless it lies beneath a telling name."""
_WORD = r"\b[A-Za-z][a-z]{3,14}\b"
_PREFIX_OF_A_TOKEN = r"[a-z]{2,6}[-_](?:v[0-9]_)?(?=\w{20})"
"""It names the token's issuer, as `ghp_` does, and a chart may check it."""
_OF_JSON = r'\\u[0-9a-fA-F]{4}|\\.|"[A-Za-z_]{1,40}+"\s*+:|\b(?:true|false|null)\b'


def words_in(files: Iterable[bytes], secrets: KnownSecrets) -> list[str]:
    """The secrets that are one word, and so may as well be settings."""
    words = {word for data in files for word in re.findall(_WORD, data.decode(errors="replace"))}
    return sorted(filter(secrets.has, words))


class Decoys(NamedTuple):
    secrets: KnownSecrets
    words: Collection[str] = ()
    """The values that get a decoy although they may be settings."""

    def in_run(
        self, command: list[str], files: dict[str, bytes], places: Mapping[str, Location]
    ) -> tuple[list[str], dict[str, bytes]]:
        """`places` names the files that get decoys, each with the place of its values."""
        if self.secrets.is_empty:
            return command, files
        taken_as_text = {argument.rpartition("=")[2] for argument in command if argument.startswith("--set-file=")}
        with_decoys = {path: self._in_file(files[path], places[path]) for path in places.keys() - taken_as_text}
        with_decoys |= {path: self._in_raw_text(files[path]) for path in places.keys() & taken_as_text}
        return list(map(self._in_argument, command)), files | with_decoys

    def _in_file(self, data: bytes, place: Location) -> bytes:
        """At and beneath a place in each document. It stays as it is if there is no secret."""
        try:
            documents = [document.value for document in reader.read(data.decode(errors="replace"), "")]
        except ManifestError:
            return self._in_raw_text(data)
        decoys = [self._at(place, document) for document in documents]
        return data if decoys == documents else "---\n".join(map(writer.dump, decoys)).encode()

    def _in_raw_text(self, data: bytes) -> bytes:
        return self._in_text(data.decode(errors="replace")).encode()

    def _in_argument(self, argument: str) -> str:
        setting = re.fullmatch(r"(--set[\w-]*=[^=]*=)(.*)", argument, re.DOTALL)
        return setting[1] + self._in_text(setting[2]) if setting else argument

    def _at(self, place: Location, value: Json) -> Json:
        if not place:
            return self._in_value(value)
        return value | {name: self._at(place[1:], value[name]) for name in place[:1] if name in value}

    def _in_value(self, value: Json, is_named: bool = False) -> Json:
        if isinstance(value, dict):
            return {
                self._in_key(key): self._in_value(inner, is_named or shapes.names_a_secret(key))
                for key, inner in value.items()
            }
        if isinstance(value, list):
            return [self._in_value(item, is_named) for item in value]
        if type(value) in (int, float) and any(self.secrets.spans(str(value))):
            digits, e, exponent = str(value).partition("e")
            return type(value)(digits.translate(_NEXT) + e + exponent)
        if isinstance(value, str) and (is_named or value in self.words or not re.fullmatch(_SETTING, value)):
            return self._in_text(value)
        return value

    def _in_key(self, key: str) -> str:
        return self._in_text(key) if shapes.looks_random(key) else key

    def _in_text(self, text: str) -> str:
        return texts.replaced(text, texts.joined(self.secrets.spans(text)), lambda span: _decoy(text[slice(*span)]))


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
