"""What a host's sources are worked out with: repositories, the workshop, and the other objects in Git."""

import binascii
import hashlib
from collections.abc import Callable
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, map_at, text_at

from .confinement import RenderError
from .repositories import Repositories
from .workshop import Workshop


class NotInGit(RenderError):
    """An object that a host refers to has not been found, so far."""


class Surroundings(NamedTuple):
    repositories: Repositories
    workshop: Workshop
    destination: str
    """The Argo CD destination that stands for this cluster, if that is not Argo CD's own."""
    find: Callable[[Identity, bool], Object | None]
    """The flag says whether the object is optional. Raises NotInGit."""
    secrets: set[str]

    def data_of(self, reference: Object, namespace: str) -> dict[str, str] | None:
        """The values of the ConfigMap or the Secret that Flux refers to. None if it is optional, and not in Git."""
        identity = Identity("", text_at(reference, "kind"), namespace, text_at(reference, "name"))
        obj = self.find(identity, reference.get("optional") is True)
        if obj is None or identity.kind != "Secret":
            return obj and {key: str(value) for key, value in map_at(obj, "data").items()}
        values = {key: _decoded(str(value)) for key, value in map_at(obj, "data").items()}
        values |= {key: str(value) for key, value in map_at(obj, "stringData").items()}
        self.secrets.update(value for value in values.values() if not is_unknown(value))
        return values


def _decoded(text: str) -> str:
    try:
        return text if is_unknown(text) else binascii.a2b_base64(text).decode(errors="replace")
    except ValueError:
        raise RenderError("a Secret that it refers to holds a value that is not base64") from None


def is_unknown(value: str) -> bool:
    return objects.is_placeholder_for(value, "")


def fingerprint_of(ciphertext: str) -> str:
    """Short and plain, and another one whenever the encrypted value is another."""
    return hashlib.sha256(ciphertext.encode()).hexdigest()[:12]
