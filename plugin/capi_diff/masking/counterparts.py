"""What the cluster holds where Git's side has a value out of a Secret: an earlier value, or the decrypted one."""

import re
from collections.abc import Iterator

from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, dig, leaves, same

from .known import KnownSecrets

_LABEL = r"""[\s-]*+(?:["']?([\w.-]++)["']?\s*+[:=](?!//|=|$))?"""


def of(desired: Json, live: Json, known: KnownSecrets) -> Iterator[Json]:
    """`desired` and `live` are the sides of one finding."""
    for location, ours in leaves(desired):
        theirs = dig(live, *location)
        if not isinstance(theirs, str | int | float) or same(ours, theirs) or not _holds_one(str(ours), known):
            continue
        if isinstance(theirs, str) and "\n" in theirs.strip() and "\n" in str(ours).strip():
            yield from _in_lines(ours, theirs, known)
        elif not _holds_one(str(theirs), known):
            yield theirs


def _holds_one(text: str, known: KnownSecrets) -> bool:
    return objects.is_placeholder_for(text, "") or any(known.spans(text))


def _in_lines(ours: str, theirs: str, known: KnownSecrets) -> Iterator[str]:
    """Lines correspond if they assign to the same key, or if neither assigns to any."""
    own_lines = set(ours.splitlines())
    keys = {_assigned(line)[0] for line in own_lines if _holds_one(line, known)}
    for line in theirs.splitlines():
        key, value = _assigned(line)
        if line not in own_lines and key in keys and not _holds_one(line, known):
            yield value


def _assigned(line: str) -> tuple[str | None, str]:
    label = re.match(_LABEL, line)
    assert label
    return label[1], line[label.end() :]
