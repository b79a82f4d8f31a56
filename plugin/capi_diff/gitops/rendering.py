"""One source in one revision: first its files are read, and then, if it is wanted, it is rendered."""

import contextlib
import functools
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from capi_normalizers import Identity, InputError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, list_at, text_at
from capi_normalizers.pairing.objects import in_namespace
from capi_normalizers.schemas import registry

from ..render import chart_files
from ..render.chart_traits import ChartTraits
from ..render.sandbox import Job
from ..render.source_tree import NotAtHand
from ..sources import recognition
from ..sources.manifests import Entry, Reader
from ..system import texts
from . import fields, reach
from .context import HostContext, NotInGit, Usage
from .host import Host

_GZIP = b"\x1f\x8b"


@dataclass(eq=False)
class Rendering:
    host: Host
    usage: Usage
    jobs: list[Job] = field(default_factory=list)
    generated: list[Object] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    charts: list[ChartTraits] = field(default_factory=list)
    is_rendered: bool = False
    error: Exception | None = None
    passed_over: str = ""
    """Why it is none of this run's business."""

    @classmethod
    def prepared(cls, host: Host, context: HostContext) -> "Rendering":
        """No renderer has run yet."""
        made = cls(host, context.usage)
        context.usage.obstacle = fields.obstacle(host.obj)
        try:
            made.jobs, made.generated = list(host.jobs(context)), host.generated(context)
        except (InputError, OSError) as error:
            made.error = error
            is_waiting = isinstance(error, NotInGit) and not context.is_last_resort
            if not is_waiting:
                made.error = reach.record(host, context) or error
        if context.usage.obstacle and (context.is_last_resort or not isinstance(made.error, NotInGit)):
            made.error = NotAtHand(context.usage.obstacle)
        return made

    @property
    def is_waiting(self) -> bool:
        """Whether it could be rendered, and has not been."""
        return not (self.is_rendered or self.error or self.passed_over)

    @property
    def is_remote(self) -> bool:
        return any(job.is_remote for job in self.jobs)

    @property
    def objects(self) -> list[Object]:
        return [entry.value for entry in self.entries]

    @property
    def delivered(self) -> list[Object]:
        """Its objects, and the hosts that it makes without a manifest."""
        return self.objects or self.generated

    @functools.cached_property
    def paths(self) -> set[str]:
        return {name.path for name in self.usage.files}

    def render(self, manifests: Reader) -> None:
        entries: dict[Identity, Entry] = {}
        try:
            for job in self.jobs:
                output = job.run()
                self.charts += output.charts
                found = [entry for text in output.texts for entry in manifests.entries_of(text, output.were_found)]
                if not output.are_files:
                    found = [entry._replace(written=None) for entry in found]
                # Of several sources that hold an object, the last one wins.
                named = manifests.named(found, self.host.takes_the_last_copy)
                entries |= {one.identity: one for one in self._placed(named)}
        except (InputError, OSError) as error:
            self.error = error
        else:
            self.entries, self.is_rendered = list(entries.values()), True

    def _placed(self, entries: list[Entry]) -> Iterator[Entry]:
        namespaced = {
            (text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")): crd["spec"]["scope"] != "Cluster"
            for crd in (entry.value for entry in entries if entry.identity.group_kind == objects.CRD)
            if text_at(crd, "spec", "scope")
        }
        for entry in entries:
            kind = entry.identity.group_kind
            if self.host.namespace and namespaced.get(kind, registry.bundled_facts(kind).get("namespaced", True)):
                placed = in_namespace(entry.value, self.host.namespace)
                entry = entry._replace(value=placed, identity=objects.identify(placed))
            yield entry

    @functools.cached_property
    def _own_text(self) -> bytes:
        referred = [str(obj.get("data", "")) for obj in self.usage.objects.values() if obj]
        return "\n".join((self.host.own_text(), *referred)).encode(errors="replace")

    def mentions(self, pattern: re.Pattern[bytes], but_for: frozenset[str] = frozenset()) -> bool:
        """Whether its files or its host's values hold this text. That stands in for its output before rendering."""
        files = (data for name, data in self.usage.files.items() if name.path not in but_for)
        return any(_holds(data, pattern) for data in (self._own_text, *files))

    def written(self, pattern: re.Pattern[bytes]) -> Iterator[tuple[Object, str]]:
        """The objects as they stand in those of its files that hold this text, each with its file."""
        for name, data in self.usage.files.items():
            if recognition.has_data_ending(name.path) and _holds(data, pattern):
                yield from ((obj, name.path) for obj in _objects_in(data))


@functools.lru_cache(maxsize=2**16)
def _holds(data: bytes, pattern: re.Pattern[bytes]) -> bool:
    if data.startswith(_GZIP):
        with contextlib.suppress(zlib.error):
            data = zlib.decompressobj(wbits=31).decompress(data, chart_files.MOST_BYTES)
    return pattern.search(data.replace(b"\0", b"")) is not None  # Text in UTF-16 has zeros between its letters.


@functools.lru_cache(maxsize=2**12)
def _objects_in(data: bytes) -> list[Object]:
    try:
        documents = reader.read(texts.decode(data, "").text, "")
    except InputError:
        return []
    values = (item for document in documents for item in list_at(document.value, "items") or [document.value])
    return [value for value in values if text_at(value, "apiVersion") and text_at(value, "metadata", "name")]


def word_pattern(*words: str) -> re.Pattern[bytes]:
    """Any of these names, and not as a part of a longer one."""
    either = "|".join(map(re.escape, sorted(words))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9-])(?:{either})(?![A-Za-z0-9-])".encode(errors="replace"))


def kind_pattern(*kinds: str) -> re.Pattern[bytes]:
    """The start of an object of any of these kinds, or a generator for one."""
    generators = [f"|{kind[0].lower()}{kind[1:]}Generator" for kind in kinds if kind in ("Secret", "ConfigMap")]
    return re.compile(rf"kind\W+(?:{'|'.join(map(re.escape, kinds))})\b{''.join(generators)}".encode())
