"""A chart as plain files: its packed dependencies opened, and nothing left in it that makes helm reach out."""

import gzip
import io
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator

from .source_tree import MOST_FOLDERS, Files, RenderError

MOST_BYTES = 100 << 20
"""What one archive may unpack to, with those inside it. It is helm's own limit."""
_DEEPEST = 10
_LONGEST_PATH = 1000
_REFERENCE_OUT = re.compile(
    rb'"\$(ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#)|"\$schema"\s*:\s*"(?!https?://json-schema\.org/)'
)
_ESCAPED_ASCII = re.compile(rb"\\u00([0-7][0-9a-fA-F])")
_DEPENDENCY = re.compile(r"(?:charts/[^/._][^/]*/)*charts/[^/._][^/]*\.tgz")
Edit = Callable[[str, bytes], bytes]


def unpacked(archive: bytes, name: str) -> Files:
    """The files of a packed chart, by their path in the chart."""
    return _Unpacker(name).files(archive)


def each_unpacked(archives: Iterable[bytes], name: str) -> Iterator[Files]:
    """They share one limit."""
    return map(_Unpacker(name).files, archives)


class _Unpacker:
    def __init__(self, name: str) -> None:
        self._name, self._room = name, MOST_BYTES

    def files(self, archive: bytes) -> Files:
        found = {}
        try:
            plain = gzip.GzipFile(fileobj=io.BytesIO(archive)).read(self._room + 1)
            self._spend(len(plain))
            with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as members:
                for member in members:
                    path = os.path.normpath(member.name.replace("\\", "/").partition("/")[2])
                    if os.path.isabs(path) or path.split(os.sep)[0] == os.pardir or member.issparse():
                        raise RenderError(f"{self._name} holds a file that lies outside the chart, or is sparse")
                    if path.count(os.sep) > MOST_FOLDERS or len(path) > _LONGEST_PATH:
                        limit = f"{MOST_FOLDERS} folders or {_LONGEST_PATH:,} characters"
                        raise RenderError(f"{self._name} holds a path that is past the limit of {limit}")
                    if member.isfile() and (stream := members.extractfile(member)):
                        found[path] = stream.read()
                if plain[members.offset :][: tarfile.BLOCKSIZE].strip(b"\0"):
                    raise tarfile.HeaderError  # tarfile takes a damaged header for the end.
        except (zlib.error, gzip.BadGzipFile, EOFError, tarfile.TarError):
            raise RenderError(f"{self._name} is or holds a packed chart that is damaged") from None
        return found

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise RenderError(f"{self._name} unpacks to more than the limit of {MOST_BYTES >> 20} MiB")

    def edited(self, files: Files, edit: Edit, depth: int = 0) -> Files:
        if depth > _DEEPEST:
            raise RenderError(f"{self._name} has archives inside archives, past the limit of {_DEEPEST} levels")
        result = {}
        for path, data in files.items():
            if _DEPENDENCY.fullmatch(path):
                inner = self.files(data)
                changed = self.edited(inner, edit, depth + 1)
                result[path] = data if changed == inner else _packed(changed)
            else:
                result[path] = edit(path, data)
        return result


def _packed(files: Files) -> bytes:
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as archive:
        for path, data in files.items():
            member = tarfile.TarInfo(f"chart/{path}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return zlib.compress(plain.getvalue(), 1, wbits=31)


def edited(files: Files, edit: Edit, name: str) -> Files:
    """The chart with each of its files edited, those in packed dependencies too."""
    return _Unpacker(name).edited(files, edit)


def self_contained(path: str, data: bytes) -> bytes:
    """helm follows a schema's references to any URL and any file, so such a schema gives way to an empty one."""
    if os.path.basename(path) != "values.schema.json":
        return data
    spelled_out = _ESCAPED_ASCII.sub(lambda found: bytes.fromhex(found[1].decode()), data)
    return b"{}" if _REFERENCE_OUT.search(spelled_out) else data
