"""Reading Kubernetes objects from files, folders and standard input."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Identity, ManifestError, UsageError
from capi_normalizers.kubeyaml import Document
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Location, Object, map_at, same, text_at
from capi_normalizers.ownership import gitops_markers

from ..diagnostics import Diagnostics, DuplicateKey
from ..settings import STDIN
from ..system import checkouts
from ..system.texts import Source, decode
from . import recognition

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_TYPE_NAME = re.compile(r"(?:[A-Za-z0-9][A-Za-z0-9.-]*/)?[A-Za-z0-9-]*")
_KEEP_ONE = "Remove one, or if they are for two clusters, name only one cluster's paths"
_Fault = tuple[Location, str]
"""The field, if it is at one, and the reason why a value is no usable object."""
_BYTES_FOR_A_BRACKET = 32
_BRACKETS_ALWAYS_ALLOWED = 1_000_000


class Entry(NamedTuple):
    """An object and where it stands."""

    value: Object
    identity: Identity
    file: str
    line: int
    inside: Location = ()
    """Its place in its document, if that is a List."""
    written: tuple[Source, Document] | None = None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"


class Budget:
    """A number of bytes, which `--max-input` sets."""

    def __init__(self, limit: int) -> None:
        self._limit = self.room = limit

    def spend(self, size: int, name: str) -> None:
        self.room -= size
        if self.room < 0:
            limit = f"{self._limit:,} bytes"
            raise ManifestError(f"{name}: the input is past the limit of {limit}; raise it with --max-input")


class Reader:
    """Reads inputs. One limit holds for what is read and for what is parsed, which many sources may share."""

    def __init__(self, limit: int, diagnostics: Diagnostics) -> None:
        self._read, self._parsed = Budget(limit), Budget(limit)
        self._brackets, self._most_brackets = 0, max(limit // _BYTES_FOR_A_BRACKET, _BRACKETS_ALWAYS_ALLOWED)
        self._has_read_stdin = False
        self._kept: dict[str, bytes] = {}
        self._sound_folders: set[str] = set()
        self.diagnostics = diagnostics
        self.overflow: ManifestError | None = None
        """Why no more files of a repository could be read."""

    def data(self, path: str) -> bytes:
        """A file that the user named, or standard input."""
        if path == STDIN and self._has_read_stdin:
            raise ManifestError("standard input is named twice; give the other input as a file")
        if path == STDIN and os.isatty(0):
            raise ManifestError("no input; name files or folders, or pipe manifests in")
        self._has_read_stdin |= path == STDIN
        self._refuse_link_out(path)
        return self.contents(0 if path == STDIN else path, shown(path))

    def _refuse_link_out(self, path: str) -> None:
        """A plain file lies where its folder does, so the thousands of one folder need one look at the way there."""
        folder, name = os.path.split(path)
        if folder not in self._sound_folders or os.path.islink(path) or checkouts.is_gits_own(name):
            checkouts.refuse_link_out(path)
        if not os.path.islink(path):
            self._sound_folders.add(folder)

    def contents(self, file: str | int, name: str) -> bytes:
        chunks = []
        with open(file, "rb", buffering=0, closefd=file != 0) as stream:
            while chunk := stream.read(2**16):
                chunks.append(chunk)
                self._read.spend(len(chunk), name)
        return b"".join(chunks)

    def kept(self, file: str, name: Callable[[], str]) -> bytes:
        """A file of a repository, which is read once for all its sources and revisions."""
        if file not in self._kept:
            try:
                self._kept[file] = self.contents(file, name())
            except ManifestError as error:
                self.overflow = self.overflow or error
                raise
        return self._kept[file]

    def sources(self, path: str) -> Iterator[Source]:
        """A file, or the manifests in a folder. A folder that needs rendering is an error."""
        for file in _files(path, set()) if os.path.isdir(path) and path != STDIN else [path]:
            yield decode(self.data(file), shown(file))

    def plain_manifests(self, path: str, skips_broken: bool) -> Iterator[Source]:
        """Like `sources`, but a folder may be a whole repository: charts, templates and other YAML are passed over."""
        is_folder = os.path.isdir(path) and path != STDIN
        for file in _files(path, set(), of_any_repository=True) if is_folder else [path]:
            data = self.data(file)
            try:
                source = decode(data, shown(file))
                if any([list(_entries(document, source)) for document in yaml_reader.read(source.text, source.name)]):
                    yield source
            except ManifestError:
                if not skips_broken and not (is_folder and _is_not_ours(data.decode(errors="ignore"), file, path)):
                    raise

    def documents(self, source: Source, was_found: bool = False) -> Iterator[tuple[Document, list[Entry]]]:
        """In a file that was found in a folder, and not named, all but manifests is passed over."""
        self._parsed.spend(len(source.text), source.name)
        self._count_brackets(source)
        self.diagnostics.characters_parsed += len(source.text)
        for document in recognition.manifests_in(source) if was_found else yaml_reader.read(source.text, source.name):
            self._parsed.spend(document.aliased, f"{source.name}, with its aliases written out")
            entries = list(_entries(document, source))
            for line, key in document.duplicates if entries else ():
                owner = next((entry for entry in reversed(entries) if entry.line <= line), entries[0])
                self.diagnostics.duplicate_key(owner.identity, DuplicateKey(f"{source.name}:{line}", key))
            if document.dropped_tail:
                self.diagnostics.warn(f"{source.name}:{document.line}: as in kubectl, the text after `...` is ignored")
            yield document, entries

    def _count_brackets(self, source: Source) -> None:
        """An empty list or mapping takes thirty times as much memory as text."""
        self._brackets += source.text.count("{") + source.text.count("[")
        if self._brackets > self._most_brackets:
            limit = f"the limit of {self._most_brackets:,} opening brackets and braces"
            raise ManifestError(f"{source.name}: the input is past {limit}; raise it with --max-input")

    def entries(self, paths: Sequence[str]) -> list[Entry]:
        return [entry for path in paths for source in self.sources(path) for entry in self.entries_of(source)]

    def entries_of(self, source: Source, was_found: bool = False) -> list[Entry]:
        return [entry for _, entries in self.documents(source, was_found) for entry in entries]

    def named(self, entries: list[Entry], takes_the_last_copy: bool = False) -> list[Entry]:
        """Git's objects, each once."""
        named = []
        for entry in entries:
            if text_at(entry.value, "metadata", "name"):
                named.append(entry)
            else:
                self.diagnostics.warn(f"{entry.where}: not compared: a hook with a generated name")
        if not takes_the_last_copy:
            return distinct(named, allow_copies=False)
        last = {entry.identity: entry for entry in named}
        for entry in named:
            if (winner := last[identity := entry.identity]) is not entry:
                self.diagnostics.warn(f"{entry.where}: {identity} stands twice, and the one at {winner.where} counts")
        return list(last.values())

    def live(self, paths: Sequence[str]) -> list[Object]:
        entries = self.entries(paths)
        if not entries:
            self.diagnostics.warn("the live input holds no object, so every object counts as missing")
        return [entry.value for entry in distinct(entries, allow_copies=True)]

    def definitions(self, path: str) -> list[Object]:
        found = [entry.value for entry in self.entries([path]) if objects.group_kind(entry.value) == objects.CRD]
        if not found:
            raise UsageError(f"{path} holds no CustomResourceDefinition; --crds takes files or folders of them")
        return found


def is_piped_into() -> bool:
    """Whether standard input holds something. It takes none of that, which may be meant for the caller's next step."""
    import fcntl
    import termios

    try:
        waiting = int.from_bytes(fcntl.ioctl(0, termios.FIONREAD, bytes(4)), sys.byteorder)
    except OSError:
        return False
    return waiting > 0 and not os.isatty(0)


def no_objects(paths: Sequence[str]) -> ManifestError:
    return ManifestError(f"{', '.join(map(shown, paths))}: no Kubernetes object in the input; did the renderer fail?")


def shown(path: str) -> str:
    return "<stdin>" if path == STDIN else path


def _is_not_ours(text: str, file: str, top: str) -> bool:
    """Whether a file that holds no plain objects is not meant to. Near a kustomization it may be a patch."""
    steps = os.path.relpath(file, top).split(os.sep)
    folders = (os.path.join(top, *steps[:depth]) for depth in range(len(steps)))
    is_kustomizes = any(os.path.exists(os.path.join(folder, name)) for folder in folders for name in KUSTOMIZATIONS)
    if is_kustomizes or "{{" in text or objects.ENCRYPTED in text or recognition.is_for_ytt(text):
        return True
    try:
        return not recognition.manifests_in(Source(file, text, "utf-8"))
    except ManifestError:
        return False


def _files(folder: str, visited: set[str], of_any_repository: bool = False) -> Iterator[str]:
    checkouts.refuse_link_out(folder)
    real = os.path.realpath(folder)
    names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    if real in visited or (of_any_repository and "Chart.yaml" in names):
        return
    visited.add(real)
    for marker in () if of_any_repository else {*KUSTOMIZATIONS, "Chart.yaml"}.intersection(names):
        raise ManifestError(f"{folder} holds a {marker}; render it first, and pipe `capi-diff render` into this")
    for path in (os.path.join(folder, name) for name in names):
        if os.path.isdir(path):
            yield from _files(path, visited, of_any_repository)
        elif recognition.has_data_ending(path):
            yield path


def entries_again(source: Source) -> list[Entry]:
    """For a text that has been read once, or was made of one, and so has had its limits and its warnings."""
    return [entry for document in yaml_reader.read(source.text, source.name) for entry in _entries(document, source)]


def entries_in(data: bytes, name: str) -> list[Entry]:
    """The objects of a file that may be anything, such as a patch or a chart's template."""
    try:
        source = decode(data, name)
        return [entry for document in recognition.manifests_in(source) for entry in _entries(document, source)]
    except ManifestError:
        return []


def _entries(document: Document, source: Source) -> Iterator[Entry]:
    def checked(entry: Entry) -> Entry:
        if fault := _fault(entry.value):
            field, cause = fault
            line = yaml_reader.line_of(source.text, document, (*entry.inside, *field)) if field else entry.line
            item = f" (item {int(entry.inside[1]) + 1})" if entry.inside else ""
            raise ManifestError(f"{source.name}:{line}{item}: {cause}")
        return entry

    value = document.value
    is_list = isinstance(value, dict) and "items" in value and isinstance(value["items"], list | None)
    if not is_list or (text_at(value, "metadata", "name") and not text_at(value, "kind").endswith("List")):
        yield checked(Entry(value, objects.identify(value), source.name, document.line, (), (source, document)))
        return
    items = value["items"] or []
    for index, item in enumerate(items):
        line = document.item_lines[index] if len(document.item_lines) == len(items) else document.line
        obj = typed(item, value)
        yield checked(Entry(obj, objects.identify(obj), source.name, line, ("items", index), (source, document)))


def typed(item: Json, listing: Object) -> Json:
    """The API server leaves the kind out of the items of a list such as a DeploymentList."""
    kind = text_at(listing, "kind").removesuffix("List")
    if isinstance(item, dict) and kind and "kind" not in item and "apiVersion" not in item:
        return {"apiVersion": listing.get("apiVersion"), "kind": kind, **item}
    return item


def _fault(obj: Json) -> _Fault | None:
    if not isinstance(obj, dict):
        found = "a list" if isinstance(obj, list) else "plain text or a number"
        return (), f"not a Kubernetes object: expected a mapping, and found {found}"
    return _type_fault(obj) or _name_fault(obj)


def _type_fault(obj: Object) -> _Fault | None:
    api_version = text_at(obj, "apiVersion")
    if api_version.startswith("kustomize.config.k8s.io/"):
        return (), "this is a kustomization; name its folder, or pipe `kustomize build` into capi-diff"
    if api_version.startswith(objects.ENCRYPTED):
        return (), "SOPS has encrypted even its kind, so it cannot be compared; exclude it in .capi-diff.yaml"
    for field in ("apiVersion", "kind"):
        value = obj.get(field)
        if value is None or value == "":
            return (), f"not a Kubernetes object: it has no {field}"
        if not isinstance(value, str):
            return (field,), f"{field} must be a string; quote it"
        if not _TYPE_NAME.fullmatch(value):
            return (field,), f"not a Kubernetes object: its {field} holds characters that none can"
    return None


def _name_fault(obj: Object) -> _Fault | None:
    metadata = map_at(obj, "metadata")
    if metadata.get("name") in (None, "") and not gitops_markers.is_hook(obj):
        return (), "not a Kubernetes object: it has no metadata.name"
    for field in ("name", "namespace"):
        if (value := metadata.get(field)) is not None and not isinstance(value, str):
            return ("metadata", field), f"metadata.{field} must be a string; quote it"
    return None


def distinct(entries: Sequence[Entry], allow_copies: bool) -> list[Entry]:
    """The objects, each once. Two live inputs may overlap, as long as they agree."""
    seen: dict[Identity, Entry] = {}
    for entry in entries:
        identity = entry.identity
        first = seen.setdefault(identity, entry)
        if first is not entry and not (allow_copies and first.file != entry.file and same(first.value, entry.value)):
            raise ManifestError(f"{entry.where}: {identity} stands twice; the first is at {first.where}. {_KEEP_ONE}")
    return list(seen.values())
