"""A value's copy without its secrets."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from capi_normalizers import ABSENT
from capi_normalizers.model.values import Json, Object, dig, same, too_deep

from . import MASK, Span, shapes, texts, zones
from .known import KnownSecrets
from .zones import Zone

_LONGEST_LABEL = 80


class Masker(NamedTuple):
    """Masks one side's values. A secret that differs from the other side's also says which side it is."""

    known: KnownSecrets
    side: str = ""
    mask: str = MASK

    def __call__(self, zone: Zone, value: Json, other: Json = ABSENT) -> Json:
        if value is ABSENT or value is None or zone is Zone.BOOKKEEPING:
            return value
        if zone in (Zone.HIDDEN, Zone.NAMED) and isinstance(value, dict) and None in value.values():
            return self._mask(other is not ABSENT and not same(value, other))  # YAML reads `{secret}` as such a key.
        if isinstance(value, dict):
            shown = (self(zones.inside(zone, k, (value, other)), v, dig(other, k)) for k, v in value.items())
            return dict(zip(self._keys(value), shown, strict=True))
        if isinstance(value, list):
            return [self(zones.inside(zone, i, (value, other)), v, dig(other, i)) for i, v in enumerate(value)]
        if zones.is_secret(zone, value) or (not isinstance(value, str) and any(self.known.spans(json.dumps(value)))):
            return self._mask(other is not ABSENT and not same(value, other))
        if not isinstance(value, str):
            return value
        if zone is Zone.ANNOTATION and (copy := self.copy_in(value, Zone.CLUSTER_API, other)):
            return copy
        return self._text(zone, value, other)

    def key(self, name: str) -> str:
        """A key is masked only if it holds a known secret that is no ordinary name."""
        if self.known.is_empty or not _is_unlike_a_name(name):
            return name
        secrets = (name[start:end] for start, end in texts.joined(self.known.spans(name)))
        return self.mask if any(map(_is_unlike_a_name, secrets)) else name

    def _keys(self, mapping: Object) -> Iterator[str]:
        """Masked keys get a number, so that they stay apart."""
        numbers = itertools.count(1)
        return (name if self.key(name) == name else f"{self.mask} {next(numbers)}" for name in mapping)

    def _text(self, zone: Zone, text: str, other: Json) -> str:
        found = self._spans(zone, text)
        if not found or not isinstance(other, str) or other == text:
            return texts.replaced(text, found, lambda span: self.mask)
        theirs = {_with_its_label(other, span) for span in self._spans(zone, other)}
        return texts.replaced(text, found, lambda span: self._mask(_with_its_label(text, span) not in theirs))

    def _spans(self, zone: Zone, text: str) -> list[Span]:
        if len(text) > texts.LONGEST:
            return [(0, len(text))]
        return texts.joined([*texts.spans(text, zone), *self.known.spans(text)])

    def sentence(self, words: str) -> str:
        """A message is never read as YAML, in which `Secret fleet/token: why` would lose its reason."""
        return texts.replaced(words, texts.joined([*shapes.spans(words), *self.known.spans(words)]), lambda _: MASK)

    def _mask(self, differs: bool) -> str:
        return f"{self.mask} ({self.side})" if differs else self.mask

    def copy_in(self, text: str, zone: Zone, other: Json = ABSENT) -> str:
        """An object that a text holds as JSON, masked like any other. Empty if it holds none."""
        copy = _as_object(text)
        if copy is ABSENT:
            return ""
        shown = self(zone, copy, _as_object(other))
        return text if same(shown, copy) else json.dumps(shown)


def _is_unlike_a_name(text: str) -> bool:
    return re.search("[0-9]", text) is not None or shapes.looks_random(text)


def _with_its_label(text: str, span: Span) -> tuple[str, ...]:
    """A secret with the word before it, so that two keys which swap their values show as changed."""
    start, end = span
    return *text[max(start - _LONGEST_LABEL, 0) : start].split()[-1:], text[start:end]


def _as_object(text: Json) -> Json:
    try:
        value = json.loads(text) if isinstance(text, str) and text.lstrip().startswith("{") else ABSENT
    except (ValueError, RecursionError):
        return ABSENT
    return ABSENT if too_deep(value) else value
