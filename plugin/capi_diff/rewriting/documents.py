"""`normalize` on text: untouched documents pass through byte for byte, and edited ones are read back."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from capi_normalizers import InputError, format_path, normalization
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.kubeyaml import positions, writer
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.kubeyaml.document import Document
from capi_normalizers.model.edits import Edit, apply
from capi_normalizers.model.values import ABSENT, Object, same, text_at

from ..inputs import manifests
from ..inputs.manifests import Entry
from ..system.texts import Source
from . import careful
from .overlays import Overlays

EditsByObject = dict[int, list[Edit]]
_LAYOUT_IS_IN_THE_WAY = "a comment, an anchor, a tag or the layout is in the way"
_KUSTOMIZE_READS_IT = (
    "kustomize reads this file, and a patch may count on a field or on a list's order; "
    "edit it yourself, or normalize the build's output"
)


class Parsed(NamedTuple):
    source: Source
    documents: list[tuple[Document, list[Entry]]]


def parse(reader: manifests.Reader, sources: Iterable[Source]) -> list[Parsed]:
    return [Parsed(source, list(reader.documents(source))) for source in sources]


def objects_of(files: Sequence[Parsed]) -> list[Object]:
    return [entry.value for file in files for _, entries in file.documents for entry in entries]


def resource_list(files: Sequence[Parsed]) -> Object | None:
    """The input of a KRM function, if that is what the files hold."""
    values = [document.value for file in files for document, _ in file.documents]
    return values[0] if len(values) == 1 and text_at(values[0], "kind") == "ResourceList" else None


def edits_for(
    desired: Sequence[Object],
    live: Sequence[Object],
    knowledge: Knowledge,
    namespace: str | None,
    enable: Sequence[str],
) -> EditsByObject:
    return dict(
        zip(map(id, desired), normalization.edits_for(desired, live, knowledge, namespace, enable), strict=True)
    )


def _document_edits(entries: list[Entry], planned: EditsByObject) -> list[Edit]:
    return [
        edit._replace(location=entry.inside + edit.location) for entry in entries for edit in planned[id(entry.value)]
    ]


def _replaced(source: Source, changes: list[tuple[Document, str]]) -> str:
    pieces, position = [], 0
    for document, text in changes:
        pieces += [source.text[position : document.start], text]
        position = document.end
    return "".join(pieces) + source.text[position:]


def _dumped(value: Object, as_json: bool) -> str:
    text = json.dumps(value, indent=2) if as_json else writer.dump(value)
    if not same([one.value for one in yaml_reader.read(text, "the output")], [value]):
        raise InputError("a rewritten document did not read back the same; please report it")
    return text


def _left_alone(source: Source, document: Document, edits: list[Edit], why: str = _LAYOUT_IS_IN_THE_WAY) -> list[str]:
    where = f"{source.name}:{document.line}"
    return [f"warning: {where}: {format_path(edit.location)} was left as it is, since {why}" for edit in edits]


def stream(files: Sequence[Parsed], planned: EditsByObject, keep_comments: bool = True) -> tuple[str, list[str]]:
    """All files as one stream, and notes. A document that cannot take an edit is written anew if nothing is lost."""
    texts, notes = [], []
    for source, documents in files:
        # After a `---`, kubectl would read JSON as YAML, which differs in escapes and takes one object only.
        to_yaml = len(files) > 1 and any(document.is_json for document, _ in documents)
        changes = []
        for document, entries in documents:
            edits, before = _document_edits(entries, planned), source.text[document.start : document.end]
            if to_yaml:
                texts.append(_dumped(apply(document.value, edits), as_json=False))
            elif edits:
                text, refused = careful.edited(before, document, edits, through_anchors=True)
                if refused and (document.is_json or not keep_comments or not positions.comments(before)):
                    text, refused = _dumped(apply(document.value, edits), document.is_json), []
                changes.append((document, text))
                notes += _left_alone(source, document, refused)
        if not to_yaml:
            texts.append(_replaced(source, changes))
    return "---\n".join(text if text.endswith("\n") else text + "\n" for text in texts), notes


def in_place(file: Parsed, planned: EditsByObject, overlays: Overlays) -> tuple[str, list[str]]:
    """A user's file with the edits that its text can take, and a note on each of the others."""
    changes, notes = [], []
    for document, entries in file.documents:
        edits = _document_edits(entries, planned)
        if any(edit.value is ABSENT for edit in edits) and overlays.may_read(file.source.name):
            held_back = [edit for edit in edits if edit.value is ABSENT]
            edits = [edit for edit in edits if edit.value is not ABSENT]
            notes += _left_alone(file.source, document, held_back, _KUSTOMIZE_READS_IT)
        if edits:
            before = file.source.text[document.start : document.end]
            text, refused = careful.edited(before, document, edits, through_anchors=False)
            changes.append((document, text))
            notes += _left_alone(file.source, document, refused)
    return _replaced(file.source, changes), notes
