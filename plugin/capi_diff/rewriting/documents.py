"""`normalize` on text: untouched documents pass through byte for byte, and edited ones are read back."""

import contextlib
import json
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import yaml

from capi_normalizers import Catalog, InputError, UsageError, format_path, normalization
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.kubeyaml import editor, writer
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.kubeyaml.reader import Document
from capi_normalizers.model.edits import Edit, apply
from capi_normalizers.model.errors import suggestion
from capi_normalizers.model.values import ABSENT, Object, same, text_at

from ..inputs import manifests
from ..inputs.manifests import Entry, Source

EditsByObject = dict[int, list[Edit]]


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
    _check_enabled(enable, knowledge.catalog)
    return dict(
        zip(map(id, desired), normalization.edits_for(desired, live, knowledge, namespace, enable), strict=True)
    )


def _check_enabled(enable: Sequence[str], catalog: Catalog) -> None:
    known = normalization.rewriting_rules(catalog) if enable else set()
    for name in set(enable) - known:
        raise UsageError(f"cannot enable {name}, which is no rule with a rewrite; {suggestion(name, known)}")


def _document_edits(entries: list[Entry], planned: EditsByObject) -> list[Edit]:
    return [
        edit._replace(location=entry.inside + edit.location) for entry in entries for edit in planned[id(entry.value)]
    ]


def _spliced(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]]:
    """A document's new text, and the edits that are not in it."""
    ending = "" if document.is_json or text.endswith("\n") else "\r\n" if "\r\n" in text else "\n"
    with contextlib.suppress(yaml.YAMLError, InputError):
        edited, refused = editor.apply(text + ending, edits, document.is_json)
        expected = apply(document.value, [edit for edit in edits if edit not in refused])
        if same([one.value for one in yaml_reader.read(edited, "")], [expected]):
            return edited.removesuffix(ending), refused
    return text, edits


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


def stream(files: Sequence[Parsed], planned: EditsByObject) -> str:
    """All files as one stream. A document whose text cannot take an edit is written anew."""
    texts = []
    for source, documents in files:
        # After a `---`, kubectl would read JSON as YAML, which differs in escapes and takes one object only.
        to_yaml = len(files) > 1 and any(document.is_json for document, _ in documents)
        changes = []
        for document, entries in documents:
            edits = _document_edits(entries, planned)
            if to_yaml:
                texts.append(_dumped(apply(document.value, edits), as_json=False))
            elif edits:
                text, refused = _spliced(source.text[document.start : document.end], document, edits)
                changes.append((document, _dumped(apply(document.value, edits), document.is_json) if refused else text))
        if not to_yaml:
            texts.append(_replaced(source, changes))
    return "---\n".join(text if text.endswith("\n") else text + "\n" for text in texts)


def in_place(file: Parsed, planned: EditsByObject) -> tuple[str, list[str]]:
    """A user's file with the edits that its text can take, and a note on each of the others."""
    changes, notes = [], []
    for document, entries in file.documents:
        edits = _document_edits(entries, planned)
        if _may_be_a_patch(file.source.name):
            edits = [edit for edit in edits if edit.value is not ABSENT]
        if edits:
            text, refused = _spliced(file.source.text[document.start : document.end], document, edits)
            changes.append((document, text))
            notes += [
                f"warning: {file.source.name}:{document.line}: {format_path(edit.location)} was left as it is, since "
                "an anchor, a tag or the layout is in the way"
                for edit in refused
            ]
    return _replaced(file.source, changes), notes


def _may_be_a_patch(path: str) -> bool:
    """Under a kustomization a zero may override a base, and a JSON patch may count on a field or an index."""
    folder = os.path.dirname(os.path.abspath(path))
    if any(os.path.exists(os.path.join(folder, name)) for name in manifests.KUSTOMIZATIONS):
        return True
    return (
        folder != os.path.dirname(folder)
        and not os.path.exists(os.path.join(folder, ".git"))
        and _may_be_a_patch(folder)
    )
