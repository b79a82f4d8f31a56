"""What a renderer makes of a secret, such as its hash or its reverse, which no search for the secret would find.

The renderer runs again with a *decoy* for each secret: a value of the same shape, with other letters and digits.
Whatever then comes out differently depends on a secret, and is one itself.
"""

import base64
import contextlib
import itertools
import re
import string
from collections.abc import Iterator

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, dig, leaves

from .. import encoded
from . import shapes, texts
from .known import KnownSecrets

_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits[1:])
_NEXT = str.maketrans("0" + "".join(_ALPHABETS), "5" + "".join(signs[1:] + signs[0] for signs in _ALPHABETS))
_WORD = r"""[^\s"'`]++"""


def in_values(data: bytes, secrets: KnownSecrets) -> bytes:
    """A file of values with decoys in it, or the file as it is if it holds no secret."""
    with contextlib.suppress(ManifestError):
        values = [document.value for document in reader.read(data.decode(errors="replace"), "")]
        if (decoys := _in_value(values, "", secrets)) != values:
            return "---\n".join(map(writer.dump, decoys)).encode()
    return data


def in_argument(argument: str, secrets: KnownSecrets) -> str:
    setting = re.fullmatch(r"(--set[\w-]*=([^=]*)=)(.*)", argument, re.DOTALL)
    return setting[1] + _in_text(setting[3], setting[2], secrets) if setting else argument


def _in_value(value: Json, key: str, secrets: KnownSecrets) -> Json:
    if isinstance(value, dict):
        return {name: _in_value(inner, name, secrets) for name, inner in value.items()}
    if isinstance(value, list):
        return [_in_value(item, key, secrets) for item in value]
    if type(value) is int:
        return int(_in_text(str(value), key, secrets))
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
        if base64.b64encode(decoded.encode()).decode() == secret and "".join(decoded.split()).isprintable():
            return base64.b64encode(decoded.translate(_NEXT).encode()).decode()
    return secret.translate(_NEXT)


def words_that_depend(output: bytes, with_decoys: bytes) -> Iterator[str]:
    """Only a place that both outputs have counts, or all of a block that a chart left out would be a secret."""
    real, other = _objects(output), _objects(with_decoys)
    if len(real) != len(other):
        by_identity = {objects.identify(obj): obj for obj in other}
        other = [by_identity.get(objects.identify(obj)) for obj in real]
    for obj, counterpart in zip(real, other, strict=True):
        for location, value in leaves(obj):
            theirs = dig(counterpart, *location)
            if isinstance(value, str | int | float) and isinstance(theirs, str | int | float) and value != theirs:
                yield from _differing(re.findall(_WORD, str(value)), re.findall(_WORD, str(theirs)))


def words_in_errors(errors: str, with_decoys: str) -> Iterator[str]:
    """Errors of different lengths are different errors, which tell nothing about each other."""
    real, other = re.findall(_WORD, errors), re.findall(_WORD, with_decoys)
    if len(real) == len(other):
        yield from _differing(real, other)


def _differing(real: list[str], other: list[str]) -> Iterator[str]:
    """Words that follow each other are one secret, since each alone may be too short to look for."""
    if len(real) == len(other):
        differs = [ours != theirs for ours, theirs in zip(real, other, strict=True)]
    else:
        shared = set(other)
        differs = [word not in shared for word in real]
    for is_secret, run in itertools.groupby(zip(real, differs, strict=True), key=lambda pair: pair[1]):
        if is_secret:
            yield " ".join(word for word, _ in run)


def _objects(output: bytes) -> list[Json]:
    try:
        return [document.value for document in reader.read(output.decode(errors="replace"), "")]
    except ManifestError:
        return []
