"""Edits on text: untouched documents pass through byte for byte, and edited ones are read back."""

import contextlib
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import yaml

from capi_normalizers import InputError, format_path, normalization
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.kubeyaml import Document, editor, reader, reshaping, writer
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model.drafts import Draft
from capi_normalizers.model.values import ABSENT, Edit, Json, Object, apply, same, text_at

from ..sources import manifests
from ..sources.manifests import Entry
from ..system.texts import Source
from .files import Overlays

EditsByObject = dict[int, list[Edit]]
_LAYOUT_IS_IN_THE_WAY = "a comment, an anchor, a tag or the layout is in the way"
_KUSTOMIZE_READS_IT = (
    "kustomize reads this file, and a patch may count on a field or on a list's order; "
    "edit it yourself, or normalize the build's output"
)
_MOST_TRIED_SINGLY = 200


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


def replaced(source: Source, changes: list[tuple[Document, str]]) -> str:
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
                text, refused = edited(before, document, edits, through_anchors=True)
                if refused and (document.is_json or not keep_comments or not editor.comments(before)):
                    text, refused = _dumped(apply(document.value, edits), document.is_json), []
                changes.append((document, text))
                notes += _left_alone(source, document, refused)
        if not to_yaml:
            texts.append(replaced(source, changes))
    return _joined(texts), notes


def _joined(texts: Iterable[str]) -> str:
    return "---\n".join(text if text.endswith("\n") else text + "\n" for text in texts)


def as_one_stream(sources: Sequence[Source]) -> str:
    """As in `stream`, JSON among other files becomes YAML."""
    texts: list[str] = []
    for source in sources:
        documents = reader.read(source.text, source.name) if sources[1:] and "{" in source.text[:64] else []
        if any(document.is_json for document in documents):
            texts += (_dumped(document.value, as_json=False) for document in documents)
        else:
            texts.append(source.text.removeprefix("\ufeff") if texts else source.text)
    return _joined(texts)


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
            text, refused = edited(before, document, edits, through_anchors=False)
            changes.append((document, text))
            notes += _left_alone(file.source, document, refused)
    return replaced(file.source, changes), notes


def edited(text: str, document: Document, edits: list[Edit], through_anchors: bool) -> tuple[str, list[Edit]]:
    """A document's new text, and the edits that are not in it.

    A splice changes the least, so it comes first. Then ruamel.yaml may try, and last each edit by itself.
    """
    ending = "" if document.is_json or text.endswith("\n") else "\r\n" if "\r\n" in text else "\n"
    text += ending
    result = _spliced(text, document, edits)
    if not document.is_json and (result is None or (result[1] and through_anchors)):
        result = _laid_out_anew(text, document, edits) or result
    new_text, refused = result or _spliced_singly(text, document, edits)
    return new_text.removesuffix(ending), refused


def reshaped(text: str, document: Document, draft: Draft) -> str | None:
    """A document's text for a draft of it, or None if that would lose a comment."""
    with contextlib.suppress(yaml.YAMLError, InputError):
        after = reshaping.rewritten(text, document.value, draft, document.is_json)
        if _is_faithful(text, after, document, draft.value()):
            return after
    return None


def _is_faithful(before: str, after: str, document: Document, wanted: Json) -> bool:
    means_the_same = same([one.value for one in reader.read(after, "")], [wanted])
    return means_the_same and (
        document.is_json or "#" not in before or editor.comments(after) == editor.comments(before)
    )


def _spliced(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]] | None:
    with contextlib.suppress(yaml.YAMLError, InputError):
        after, refused = editor.apply(text, edits, document.is_json)
        if _is_faithful(text, after, document, apply(document.value, (one for one in edits if one not in refused))):
            return after, refused
    return None


def _laid_out_anew(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]] | None:
    from capi_normalizers.kubeyaml import round_trip

    with contextlib.suppress(yaml.YAMLError, InputError):
        after = round_trip.apply(text, edits)
        if after and _is_faithful(text, after, document, apply(document.value, edits)):
            return after, []
    return None


def _spliced_singly(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]]:
    made: list[Edit] = []
    best = text
    for edit in edits[:_MOST_TRIED_SINGLY]:
        if (result := _spliced(text, document, [*made, edit])) and not result[1]:
            best, made = result[0], [*made, edit]
    return best, [edit for edit in edits if edit not in made]
