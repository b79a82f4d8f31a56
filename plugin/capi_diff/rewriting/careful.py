"""Making edits in one document so that nothing else is lost: each result is read back, comments included."""

import contextlib

import yaml

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import editor, positions, reader
from capi_normalizers.kubeyaml.document import Document
from capi_normalizers.model.edits import Edit, apply
from capi_normalizers.model.values import same

_MOST_TRIED_SINGLY = 200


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


def _is_faithful(before: str, after: str, document: Document, made: list[Edit]) -> bool:
    means_the_same = same([one.value for one in reader.read(after, "")], [apply(document.value, made)])
    return means_the_same and (
        document.is_json or "#" not in before or positions.comments(after) == positions.comments(before)
    )


def _spliced(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]] | None:
    with contextlib.suppress(yaml.YAMLError, InputError):
        after, refused = editor.apply(text, edits, document.is_json)
        if _is_faithful(text, after, document, [edit for edit in edits if edit not in refused]):
            return after, refused
    return None


def _laid_out_anew(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]] | None:
    from capi_normalizers.kubeyaml import round_trip

    with contextlib.suppress(yaml.YAMLError, InputError):
        if (after := round_trip.apply(text, edits)) and _is_faithful(text, after, document, edits):
            return after, []
    return None


def _spliced_singly(text: str, document: Document, edits: list[Edit]) -> tuple[str, list[Edit]]:
    made: list[Edit] = []
    best = text
    for edit in edits[:_MOST_TRIED_SINGLY]:
        if (result := _spliced(text, document, [*made, edit])) and not result[1]:
            best, made = result[0], [*made, edit]
    return best, [edit for edit in edits if edit not in made]
