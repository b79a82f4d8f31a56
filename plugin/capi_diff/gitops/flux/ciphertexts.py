"""Putting back what SOPS encrypted into the output of `flux build`.

flux masks every encrypted value alike. With its ciphertext a value is just as unknown, and a change of it shows.
"""

import hashlib
import json
import re

from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, map_at, text_at

from ...render.source_tree import Files
from ...sources import manifests
from ...system import texts
from ...system.texts import Source

_STAND_IN = "sops-encrypted-"


def is_unknown(value: str) -> bool:
    return objects.is_placeholder_for(value, "")


def _fingerprint_of(ciphertext: str) -> str:
    """Short and plain, and another one whenever the encrypted value is another."""
    return hashlib.sha256(ciphertext.encode()).hexdigest()[:12]


def as_variable(value: str) -> str:
    """An encrypted variable gets a stand-in while flux substitutes, since YAML would trip over the ciphertext."""
    return _STAND_IN + _fingerprint_of(value) if is_unknown(value) else value


def restored(output: Source, files: Files) -> Source:
    if _STAND_IN not in output.text and not any(mask in output.text for mask in objects.SOPS_PLACEHOLDERS):
        return output
    originals = _Originals(files)
    built = (_without_stand_ins(document.value) for document in reader.read(output.text, output.name))
    return output._replace(text="\n".join(json.dumps(originals.unmasked(obj)) for obj in built))


def _without_stand_ins(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _without_stand_ins(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_without_stand_ins, value))
    return re.sub(rf"{_STAND_IN}(\w{{12}})", _ciphertext(r"\1"), value) if isinstance(value, str) else value


def _ciphertext(fingerprint: str) -> str:
    return f"{objects.ENCRYPTED}data:{fingerprint}]"


class _Originals:
    """The encrypted Secrets among a build's files, and the other encrypted files, which generators read."""

    def __init__(self, files: Files) -> None:
        self._secrets: list[Object] = []
        self._other_files: list[str] = []
        for path, data in sorted(files.items()):
            if objects.ENCRYPTED.encode() in data:
                source = texts.decode(data, path)
                documents = reader.read(source.text, path) if manifests.is_manifest(path) else []
                secrets = [one.value for one in documents if objects.group_kind(one.value) == objects.SECRET]
                self._secrets += filter(objects.is_encrypted, secrets)
                self._other_files += [] if secrets else [source.text]

    def unmasked(self, obj: Object) -> Object:
        if objects.group_kind(obj) != objects.SECRET:
            return obj
        sources = self._likeliest_sources(obj)
        sections = {name: map_at(obj, name) for name in ("data", "stringData") if map_at(obj, name)}
        return obj | {
            name: {key: self._value(key, value, sources) for key, value in section.items()}
            for name, section in sections.items()
        }

    def _likeliest_sources(self, built: Object) -> list[Object]:
        """A build may add to a Secret's name, and set its namespace."""
        *_, namespace, name = objects.identify(built)

        def likeness(secret: Object) -> tuple[int, bool]:
            own = objects.identify(secret)
            return len(own.name), own.namespace == namespace

        candidates = [secret for secret in self._secrets if objects.identify(secret).name in name]
        best = max(map(likeness, candidates), default=None)
        return [secret for secret in candidates if likeness(secret) == best]

    def _value(self, key: str, value: Json, sources: list[Object]) -> Json:
        """Where the source is in doubt, a change of any that it may be counts as a change."""
        if value not in objects.SOPS_PLACEHOLDERS:
            return value
        stated = [text_at(secret, "stringData", key) or text_at(secret, "data", key) for secret in sources]
        if len(stated) == 1 and is_unknown(stated[0]):
            return stated[0]
        possible = stated if any(stated) else [*self._other_files, *map(json.dumps, self._secrets)]
        return _ciphertext(_fingerprint_of("\n".join(possible)))
