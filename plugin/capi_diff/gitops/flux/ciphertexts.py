"""Carrying what SOPS encrypted through `flux build`.

flux would mask every encrypted value alike, so each gets a stand-in of its own for the time of the build. Afterwards a
value is just as unknown, and a change of it shows.
"""

import binascii
import contextlib
import hashlib
import json
import re

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, map_at

from ...render.source_tree import Files
from ...system.texts import Source

_STAND_IN = "sopsEncryptedAs0"
"""With a fingerprint it is plain in YAML, and valid as base64."""
_CIPHERTEXT = re.compile(re.escape(objects.ENCRYPTED).encode() + rb"[^\[\]\s]*+\]")


def is_unknown(value: str) -> bool:
    return objects.is_placeholder_for(value, "")


def _fingerprint_of(ciphertext: bytes) -> str:
    return hashlib.sha256(ciphertext).hexdigest()[:12]


def as_variable(value: str) -> str:
    return _STAND_IN + _fingerprint_of(value.encode()) if is_unknown(value) else value


def with_stand_ins(files: Files) -> Files:
    def stand_in(found: re.Match[bytes]) -> bytes:
        return (_STAND_IN + _fingerprint_of(found[0])).encode()

    return {path: _CIPHERTEXT.sub(stand_in, data) for path, data in files.items()}


def restored(output: Source) -> Source:
    if _STAND_IN not in output.text and "kind: Secret" not in output.text:
        return output
    built = [_with_generated_values(document.value) for document in reader.read(output.text, output.name)]
    text = "\n".join(map(json.dumps, built))
    return output._replace(text=re.sub(rf"{_STAND_IN}(\w{{12}})", _ciphertext(r"\1"), text))


def _ciphertext(fingerprint: str) -> str:
    return f"{objects.ENCRYPTED}data:{fingerprint}]"


def _with_generated_values(obj: Object) -> Object:
    """A secretGenerator puts a whole encrypted file into base64."""
    if objects.group_kind(obj) != objects.SECRET or not (data := map_at(obj, "data")):
        return obj
    return obj | {"data": {key: _generated(value) for key, value in data.items()}}


def _generated(value: Json) -> Json:
    with contextlib.suppress(ValueError, TypeError):
        if _STAND_IN.encode() in (decoded := binascii.a2b_base64(value)):
            return _ciphertext(_fingerprint_of(decoded))
    return value
