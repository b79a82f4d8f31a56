"""The files of a migration, their new texts, and what is to be said about places in them."""

import bisect
import contextlib
import itertools
import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from capi_normalizers.kubeyaml import Document, editor
from capi_normalizers.model.drafts import Draft
from capi_normalizers.model.values import Location, same

from ..rewriting import documents
from ..sources.manifests import Entry
from ..system.texts import Source


class File:
    """`entries` holds the objects of each document. It is empty for a file of patches or of settings."""

    def __init__(self, source: Source, parsed: list[Document], entries: list[list[Entry]] | None = None) -> None:
        self.source, self.documents, self.entries = source, parsed, entries or []
        self._new_texts: dict[int, tuple[Document, str]] = {}

    @property
    def is_changed(self) -> bool:
        return bool(self._new_texts)

    def text_of(self, document: Document) -> str:
        return self.source.text[document.start : document.end]

    def edit(self, document: Document, draft: Draft) -> bool:
        """Whether the text could take the draft."""
        if same(draft.value(), document.value):
            return True
        text = documents.reshaped(self.text_of(document), document, draft)
        if text is not None:
            self._new_texts[document.start] = document, text
        return text is not None

    def rewritten(self) -> Source:
        changes = [self._new_texts[start] for start in sorted(self._new_texts)]
        return self.source._replace(text=documents.replaced(self.source, changes))

    def offset_of(self, document: Document, location: Location) -> int:
        with contextlib.suppress(editor.YAMLError):
            span = editor.route(editor.parse(self.text_of(document), document.is_json), location)[-1]
            return document.start + (span.entry or span.start)
        return document.start

    def line_at(self, offset: int, is_written: bool) -> int:
        """Once the file is written, the documents before the offset have another length."""
        line = bisect.bisect_left(self._line_breaks, offset) + 1
        ends, growth = self._growth
        return line + (growth[bisect.bisect_right(ends, offset)] if is_written else 0)

    @cached_property
    def _line_breaks(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.source.text)]

    @cached_property
    def _growth(self) -> tuple[list[int], list[int]]:
        ends, growth = [], [0]
        for _, (document, text) in sorted(self._new_texts.items()):
            ends.append(document.end)
            growth.append(growth[-1] + text.count("\n") - self.text_of(document).count("\n"))
        return ends, growth


class Mention(NamedTuple):
    """Words about a place: a location in a document, or an offset in the file."""

    file: File
    place: tuple[Document, Location] | int
    words: str

    def where(self, is_written: bool = False) -> str:
        offset = self.place if isinstance(self.place, int) else self.file.offset_of(*self.place)
        return f"{self.file.source.name}:{self.file.line_at(offset, is_written)}"


class Workspace:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        """Those that may be edited, by their path in the repository, or else by their name."""
        self.notes: list[Mention] = []
        self.left: list[Mention] = []
        """What stays at v1beta1, and works as it did. Each has the edit to make."""
        self.broken: list[Mention] = []
        """What stays at v1beta1 although its targets move on, so that it may stop working."""

    def changed(self) -> Iterator[tuple[str, File]]:
        return ((path, file) for path, file in self.files.items() if file.is_changed)


def nearness(one: str, other: str) -> int:
    """How many folders, and at best the file itself, two paths share."""
    steps = zip(one.split(os.sep), other.split(os.sep), strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], steps))
