"""A file's bytes as text."""

import json
from typing import NamedTuple

from capi_normalizers import ManifestError


class Source(NamedTuple):
    name: str
    text: str
    encoding: str


def decode(data: bytes, name: str) -> Source:
    encoding = json.detect_encoding(data)
    try:
        return Source(name, data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ManifestError(f"{name}:{line}: the text is not valid {error.encoding}; save the file as UTF-8") from None


def leniently(data: bytes) -> str:
    """For a file that is only searched."""
    return data.decode(json.detect_encoding(data), errors="replace")
