"""A renderer's errors and warnings, without the secrets that they quote from its input.

kustomize quotes whole Secrets, patches and literals, flux what it substitutes, and helm its values.
"""

import functools
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence

from . import MASK, Span, origins, shapes, texts
from .known import KnownSecrets
from .zones import Zone

_LONGEST = 2**14
_MARGIN = 2**10
_WORD = r"[\w-]{6,}+"
# go-yaml quotes the first seven characters of a value that it cannot use, and the name of an alias that it lacks.
_BEGINNING = r"(?<=`)[^`\n]{1,7}(?=\.\.\.`)|(?<=unknown anchor ')[^'\n]++"
_PRINTED_SECRET = r"""(?m)^[ \t-]*+kind: *+["']?Secret\b"""
"""Under a kustomization's `debug`, an error holds what the chart made."""
_BYTES = r"(?<=\[)[0-9]{1,3}+(?: [0-9]{1,3}+){3,}+(?=\])"
"""How Go prints a line that is no UTF-8."""


def masked(message: str, command: Sequence[str], files: Mapping[str, bytes], handed_over: KnownSecrets) -> str:
    """Call it before the message is cut or joined. `handed_over` are the values that were taken out of Secrets."""
    if not message:
        return message
    known = KnownSecrets()
    for secret in set(_secrets_among(command, files)):
        known.add(secret)
        for word in re.findall(_WORD, secret) if "\n" not in secret.strip() else ():
            known.add_whole(word)
    prints_a_secret = re.search(_PRINTED_SECRET, message) is not None
    cuts: list[Span] = []
    if len(message) > _LONGEST:  # helm gives its reason last. What is left of a secret at a cut may not be found.
        message = message[:_LONGEST] if prints_a_secret else message[: _LONGEST // 2] + message[-_LONGEST // 2 :]
        cut = _LONGEST if prints_a_secret else _LONGEST // 2
        cuts.append((cut - _MARGIN, min(cut + _MARGIN, _LONGEST)))
    found = [*cuts, *known.spans(message), *handed_over.spans(message)]
    found += (one.span() for one in re.finditer(f"{_BEGINNING}|{_BYTES}", message))
    if prints_a_secret:
        found += texts.spans(message, Zone.PLAIN)
    return texts.replaced(message, texts.joined(found), lambda span: MASK)


def of_unapplied_secrets(files: Mapping[str, bytes]) -> Iterator[str]:
    """A Secret that kustomize keeps to itself is in no output, and its `replacements` may still copy from it."""
    if any(b"config.kubernetes.io/local-config" in data for data in files.values()):
        for secret in _secrets_among((), files):
            parts = (part for line in secret.splitlines() for part in (line.strip(), line.partition("=")[2].strip()))
            yield from filter(shapes.looks_random, parts)


def _secrets_among(command: Sequence[str], files: Mapping[str, bytes]) -> Iterator[str]:
    contents = {
        os.path.normpath(path): data.decode(json.detect_encoding(data), "replace") for path, data in files.items()
    }
    yield from (value for _, value in origins.settings_of(command))
    for text in (*command, *contents.values()):
        yield from _secrets_in(text, Zone.PLAIN)
    for path, text in contents.items():
        for entry, zone in _files_named_in(text) if "ecret" in text else ():
            # A literal may stand among the files by mistake.
            yield from filter(shapes.looks_random, entry.split("=")[1:] if zone is Zone.HIDDEN else ())
            name = entry.rpartition("=")[2] if zone is Zone.HIDDEN else entry
            named = contents.get(os.path.normpath(os.path.join(os.path.dirname(path), name)), "")
            yield from [named] if zone is Zone.HIDDEN else _secrets_in(named, zone)


@functools.lru_cache(maxsize=256)  # Many overlays share a base, and each may draw the same warning.
def _secrets_in(text: str, zone: Zone) -> list[str]:
    return [text[start:end] for start, end in texts.joined(texts.spans(text, zone))]


def _files_named_in(settings: str) -> Iterator[tuple[str, Zone]]:
    """Those from which a kustomization makes or patches a Secret."""
    from . import embedded  # PyYAML is slow to load.

    for scalar in embedded.scalars(settings, Zone.PLAIN):
        if scalar.zone is Zone.SECRET_GENERATOR:
            yield scalar.value, Zone.HIDDEN
        elif scalar.zone is Zone.SECRET_PATCH:
            yield scalar.value, scalar.zone
