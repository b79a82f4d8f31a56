"""All the secrets in one text, and the text with a mask in place of each."""

import re
from collections.abc import Callable, Iterable, Iterator

from capi_normalizers.model.values import Json

from .. import encoded
from ..encoded import Decoder
from . import Span, enclosures, shapes, zones
from .zones import Zone

LONGEST = 4 << 20
"""A longer text is masked unread. An API server takes no request of that size."""
_DEEPEST = 6
"""Of texts inside texts. Whatever lies deeper goes whole."""
_SHORTEST_ENCODED = 16
_COMMENT = r"(?m)(?:^[ \t]*+(?:#|//|;).*+\n?)++"
_START_OF_A_COMMENT = r"(?m)^(?:[ \t#;]|//)++"
_COMMENTED_KEY = r"""(?m)^[ \t#/;{\[-]++(?:["'][\w./-]++["']:|[\w./-]++:(?!\S))"""
_OPTION = r"[ \t]++-\S{1,200}+(?:[ \t]++(?!secrets?\b)[^\s-]\S{0,200}+)?"
_PATCHES_A_SECRET = rf"\bpatch(?:{_OPTION}){{0,9}}+[ \t]++secrets?\b(?:\\\n|'[^']*+'|.)*+"
"""The rest of a command such as `kubectl patch secret`."""
_COMMENT_AFTER_A_VALUE = r"""["' \t,\]}]*+(?<=[ \t])#[ \t]*+(.*\S)"""
_COMMENT_AFTER_A_HEADER = r"[|>][-+0-9]{0,2}[ \t]++#[ \t]*+(.*\S)\s*+\Z"
_LONGEST_HEADER = 500
_DOCUMENT = r"(?m)(?:^(?![ \t]*+---(?!\S)).*+\n?)++"
_OF_A_SCRIPT = r"""\A#!|<<[-~]?[ \t]*+["'\\]?\w|\|\s*+kubectl\b"""
_WORD = r"""(?<!\\)[^\s"'`=:,;(){}\[\]\\]{8,}+=*+"""
_QUOTED_WORD = r"""(?<=')[^\s']{8,}+(?=')|(?<=")[^\s"$]{8,}+(?=")"""
_IN_A_URL = r"(?<!\S)(?:[^\s,%]*+,)?+((?=\S*%[0-9A-Fa-f]{2})\S++)"
"""Text with escapes, as a `data:` URL holds it after its first comma."""


def spans(text: str, zone: Zone) -> list[Span]:
    """By shape, by place if the text is YAML or JSON, and likewise inside base64, which then goes whole."""
    return _Search(text).spans(text, zone, 0)


def secrets_in(zone: Zone, value: Json) -> Iterator[str]:
    """Those of a value's secrets that no ordinary setting is likely to equal."""
    for inner, text in zones.scalars(zone, value):
        if not isinstance(text, str) or shapes.is_a_plain_word(text):
            continue
        if zones.is_secret(inner, text):
            yield text
        elif len(text) <= LONGEST and shapes.has_a_sign(text):
            yield from filter(shapes.looks_random, (text[start:end] for start, end in spans(text, inner)))


class _Search:
    """Of one text. There are several ways to a text inside it, and that is still searched only once."""

    def __init__(self, text: str) -> None:
        self._decoder = Decoder(text)
        self._done: dict[tuple[str, Zone, int], list[Span]] = {}

    def spans(self, text: str, zone: Zone, depth: int) -> list[Span]:
        if (key := (text, zone, depth)) not in self._done:
            self._done[key] = list(dict.fromkeys(self._find(text, zone, depth)))
        return self._done[key]

    def _find(self, text: str, zone: Zone, depth: int) -> Iterator[Span]:
        if depth > _DEEPEST:
            yield 0, len(text)
            return
        if zone is Zone.LITERALS:
            yield text.find("=") + 1, len(text)
        yield from shapes.spans(text)
        if zone is Zone.SECRET_SCRIPT:
            yield from _odd_words(text, (0, len(text)))
        elif shapes.makes_a_secret(text):
            yield from _odd_words_near_a_secret(text)
        for command in re.finditer(_PATCHES_A_SECRET, text) if "patch" in text else ():
            for start, part in enclosures.of(command[0]):
                yield from _moved(self._in_documents(part, Zone.SECRET_PATCH, depth), command.start() + start)
        for word in re.finditer(_IN_A_URL, text) if "%" in text else ():
            if any(self.spans(plain, Zone.PLAIN, depth + 1) for plain in _without_percent_signs(word[1])):
                yield word.span(1)
        if _may_be_a_document(text) and (zone in zones.PATCHES or _may_hold_a_secret(text)):
            for whole in dict.fromkeys((text, re.sub(_COMMENT, _uncommented, text))):
                for start, part in ((0, whole), *enclosures.of(whole)):
                    yield from _moved(self._in_documents(part, zone, depth), start)
        for run in encoded.runs(text) if len(text) >= _SHORTEST_ENCODED else ():
            if len(run[0]) >= _SHORTEST_ENCODED and self._may_encode_a_secret(run[0], depth):
                yield run.span()

    def _may_encode_a_secret(self, run: str, depth: int) -> bool:
        try:
            return any(self.spans(self._decoder.as_text(run), Zone.PLAIN, depth + 1))
        except encoded.TooLarge:
            return True

    def _in_documents(self, text: str, zone: Zone, depth: int) -> Iterator[Span]:
        from . import embedded  # PyYAML is slow to load.

        for scalar in embedded.scalars(text, zone if zone in zones.PATCHES else Zone.CLUSTER_API):
            start, end = scalar.span
            written = text[start:end]
            if zones.is_secret(scalar.zone, scalar.value):
                yield from [(end - len(written.lstrip()), end)] if written else []
                yield from _comments_on(text, scalar.span)
            elif not written:
                continue
            elif scalar.is_block or written == scalar.value:
                yield from _moved(self.spans(written, scalar.zone, depth + 1), start)
            elif self.spans(scalar.value, scalar.zone, depth + 1):
                yield scalar.span


def _comments_on(text: str, value: Span) -> Iterator[Span]:
    """That which ends its line, and that after the header of its block."""
    start, end = value
    after = re.compile(_COMMENT_AFTER_A_VALUE).match(text, end)
    before = re.compile(_COMMENT_AFTER_A_HEADER).search(text, max(start - _LONGEST_HEADER, 0), start)
    return (comment.span(1) for comment in (before, after) if comment)


def _odd_words_near_a_secret(text: str) -> Iterator[Span]:
    """There are more ways to spell a Secret than are read here. Most real secrets still look like one."""
    is_a_script = re.search(_OF_A_SCRIPT, text)
    for start, end in [(0, len(text))] if is_a_script else (one.span() for one in re.finditer(_DOCUMENT, text)):
        if shapes.makes_a_secret(text[start:end]):
            yield from _odd_words(text, (start, end))


def _odd_words(text: str, part: Span) -> Iterator[Span]:
    for word in (word for pattern in (_WORD, _QUOTED_WORD) for word in re.compile(pattern).finditer(text, *part)):
        is_a_digest = text.endswith("@sha256:", 0, word.start())
        if not is_a_digest and (shapes.looks_random(word[0]) or shapes.looks_like_a_password(word[0])):
            yield word.span()


def _without_percent_signs(word: str) -> set[str]:
    """A plus sign may stand for itself or for a blank. Of a list of such words, any part may be a document."""
    from urllib.parse import unquote, unquote_plus

    return {decode(part) for part in (word, *word.split(",")) for decode in (unquote, unquote_plus)} - {word}


def _moved(found: Iterable[Span], by: int) -> Iterator[Span]:
    return ((start + by, end + by) for start, end in found)


def _uncommented(comment: re.Match[str]) -> str:
    """Of the same length. Lines that hold no key are prose, and stay a comment."""
    if not re.search(_COMMENTED_KEY, comment[0]):
        return comment[0]
    return re.sub(_START_OF_A_COMMENT, lambda start: " " * len(start[0]), comment[0])


def _may_be_a_document(text: str) -> bool:
    return any(sign in text for sign in (": ", ":\n", r":\n", ":\r", ":\t", '":', ':"', "- --", '"--'))


def _may_hold_a_secret(text: str) -> bool:
    return shapes.has_a_sign(text) or any(
        sign in text for sign in ("stringData", "protectedSettings", "content:", "inline:")
    )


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
