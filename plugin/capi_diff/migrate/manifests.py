"""Converting the files that hold whole objects."""

from collections.abc import Iterable

from capi_normalizers import Identity
from capi_normalizers.kubeyaml import Document
from capi_normalizers.migration.converter import Converter, Find
from capi_normalizers.model import objects
from capi_normalizers.model.drafts import Draft
from capi_normalizers.model.values import Object, same
from capi_normalizers.versions import NEW

from ..sources.manifests import Entry
from . import by_hand
from .workspace import File, Mention, Workspace, nearness

LAYOUT_IS_IN_THE_WAY = "convert this document by hand; a tag, a duplicate key or its layout is in the way"
_TYPE_IS_THE_LISTS = "this item takes its type from its list; give it an apiVersion and a kind, and migrate again"


class Manifests:
    def __init__(self, workspace: Workspace, converter: Converter, context: Iterable[File] = ()) -> None:
        """`context` holds files that are only read."""
        self._workspace, self.converter = workspace, converter
        self._converted: set[int] = set()
        self._templates: dict[tuple[str, str], list[tuple[File, Object]]] = {}
        for file in (*workspace.files.values(), *context):
            for obj in (entry.value for entries in file.entries for entry in entries):
                if (identity := objects.identify(obj)).kind.endswith("Template"):
                    self._templates.setdefault((identity.kind, identity.name), []).append((file, obj))

    def is_converted(self, obj: Object) -> bool:
        return id(obj) in self._converted

    def finder(self, home: File) -> Find:
        """Several files may hold a template of one name. The nearest counts, unless two as near differ."""

        def find(wanted: Identity) -> Object | None:
            by_nearness: dict[int, list[Object]] = {}
            for file, obj in self._templates.get((wanted.kind, wanted.name), ()):
                if not wanted.namespace or objects.identify(obj).namespace in ("", wanted.namespace):
                    by_nearness.setdefault(nearness(file.source.name, home.source.name), []).append(obj)
            first, *others = by_nearness[max(by_nearness)] if by_nearness else [None]
            return first if first and all(same(first.get("spec"), one and one.get("spec")) for one in others) else None

        return find

    def convert(self, file: File) -> None:
        for document, entries in zip(file.documents, file.entries, strict=False):
            if any(self.converter.concerns(entry.value) for entry in entries):
                self._convert(file, document, entries)
            for entry in entries:
                if not self.converter.concerns(entry.value):
                    self._workspace.left += by_hand.within_object(file, document, entry, self.converter)

    def _convert(self, file: File, document: Document, entries: list[Entry]) -> None:
        """An object is converted whole or not at all."""
        whole, notes, done = Draft.of(document.value, ()), list[Mention](), list[int]()
        for entry in entries:
            draft = whole.at(*entry.inside)
            if not draft or not self.converter.concerns(entry.value):
                continue
            if not draft.at("apiVersion"):
                if objects.version(entry.value) != NEW:
                    self._workspace.left.append(Mention(file, (document, entry.inside), _TYPE_IS_THE_LISTS))
                continue
            log = self.converter.convert(draft, self.finder(file))
            if log.obstacles:
                draft.content = Draft.of(entry.value, entry.inside).content
                stays = f"{entry.identity} is left as it is"
                self._workspace.left += (
                    Mention(file, (document, step.location), f"{stays}: {step.words}") for step in log.obstacles
                )
            else:
                notes += (Mention(file, (document, step.location), step.words) for step in log.notes)
                done.append(id(entry.value))
        if file.edit(document, whole):
            self._workspace.notes += notes
            self._converted.update(done)
        else:
            self._workspace.left.append(Mention(file, (document, ()), LAYOUT_IS_IN_THE_WAY))
