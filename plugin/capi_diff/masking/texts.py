"""All the secrets in one text, and the text with a mask in place of each."""

import re
from collections.abc import Callable, Iterable, Iterator

from .. import encoded
from ..encoded import Decoder
from . import Span, shapes, zones
from .zones import Zone

_DEEPEST = 6
"""Of texts inside texts. Whatever lies deeper goes whole."""
_SHORTEST_ENCODED = 16
_COMMENT = r"(?m)(?:^[ \t]*+#.*+\n?)++"
_START_OF_A_COMMENT = r"(?m)^[ \t#]++"
_COMMENTED_KEY = r"""(?m)^[ \t#{\[-]++(?:["'][\w./-]++["']:|[\w./-]++:(?!\S))"""


def spans(text: str, zone: Zone) -> Iterator[Span]:
    """By shape, by place if the text is YAML or JSON, and likewise inside base64, which then goes whole."""
    return _spans(text, zone, Decoder(text), 0)


def _spans(text: str, zone: Zone, decoder: Decoder, depth: int) -> Iterator[Span]:
    if depth > _DEEPEST:
        yield 0, len(text)
        return
    if zone is Zone.LITERALS:
        yield text.find("=") + 1, len(text)
    yield from shapes.spans(text)
    if _may_be_a_document(text) and (zone is Zone.SECRET_PATCH or _may_hold_a_secret(text)):
        for document in dict.fromkeys((text, re.sub(_COMMENT, _uncommented, text))):
            yield from _in_documents(document, zone, decoder, depth)
    for run in encoded.runs(text) if len(text) >= _SHORTEST_ENCODED else ():
        if len(run[0]) >= _SHORTEST_ENCODED and _may_encode_a_secret(run[0], decoder, depth):
            yield run.span()


def _uncommented(comment: re.Match[str]) -> str:
    """Of the same length. Lines that hold no key are prose, and stay a comment."""
    if not re.search(_COMMENTED_KEY, comment[0]):
        return comment[0]
    return re.sub(_START_OF_A_COMMENT, lambda start: " " * len(start[0]), comment[0])


def _may_encode_a_secret(run: str, decoder: Decoder, depth: int) -> bool:
    try:
        return any(_spans(decoder.as_text(run), Zone.PLAIN, decoder, depth + 1))
    except encoded.TooLarge:
        return True


def _may_be_a_document(text: str) -> bool:
    return any(sign in text for sign in (": ", ":\n", ":\r", ":\t", '":', ':"'))


def _may_hold_a_secret(text: str) -> bool:
    return shapes.has_a_sign(text) or any(sign in text for sign in ("stringData", "protectedSettings"))


def _in_documents(text: str, zone: Zone, decoder: Decoder, depth: int) -> Iterator[Span]:
    from . import embedded  # PyYAML is slow to load.

    for scalar in embedded.scalars(text, zone if zone is Zone.SECRET_PATCH else Zone.CLUSTER_API):
        start, end = scalar.span
        written = text[start:end]
        if not written:
            continue
        if zones.is_secret(scalar.zone, scalar.value):
            yield end - len(written.lstrip()), end
        elif scalar.is_block or written == scalar.value:
            inner = _spans(written, scalar.zone, decoder, depth + 1)
            yield from ((start + first, start + last) for first, last in inner)
        elif any(_spans(scalar.value, scalar.zone, decoder, depth + 1)):
            yield scalar.span


def joined(found: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or touch as one."""
    result: list[Span] = []
    for start, end in sorted(found):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def replaced(text: str, found: list[Span], mask_for: Callable[[Span], str]) -> str:
    """`found` is joined."""
    pieces, position = [], 0
    for span in found:
        pieces += [text[position : span[0]], mask_for(span)]
        position = span[1]
    return "".join(pieces) + text[position:]
