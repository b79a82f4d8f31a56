"""Edits that a splice cannot make, by ruamel.yaml. It keeps most comments, and may lay the document out anew.

It reads scalars by other rules than Kubernetes, so the caller reads the result back.
"""

import io
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedBase
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, PlainScalarString

from ..model.values import ABSENT, Edit, Json
from . import writer


def apply(text: str, edits: Sequence[Edit]) -> str | None:
    """The edited document, or None if ruamel.yaml cannot take it."""
    codec, output = YAML(), io.StringIO()
    codec.preserve_quotes, codec.width = True, 2**16
    try:
        document = codec.load(text.replace("\r\n", "\n"))
        _keep_each_comment_once(document, set())
        for edit in edits:
            _make(document, edit)
        codec.dump(document, output)
    except (YAMLError, LookupError, TypeError, NotImplementedError):
        return None
    return output.getvalue().replace("\n", "\r\n") if "\r\n" in text else output.getvalue()


def _keep_each_comment_once(node: Any, seen: set[int]) -> None:
    """ruamel.yaml gives an alias the comment of its anchor."""
    if not isinstance(node, CommentedBase) or id(node) in seen:
        return
    seen.add(id(node))
    for tokens in node.ca.items.values():
        tokens[:] = [None if id(token) in seen else token for token in tokens]
        seen.update(id(token) for token in tokens if token)
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        _keep_each_comment_once(child, seen)


def _make(holder: Any, edit: Edit) -> None:
    *way, last = edit.location
    for step in way:
        holder = holder[step]
    if edit.order:
        items = list(holder[last])
        for position, index in enumerate(edit.order):
            holder[last][position] = items[index]
    elif edit.value is ABSENT:
        del holder[last]
    else:
        holder[last] = _styled(edit.value)


def _styled(value: Json) -> Any:
    if not isinstance(value, str):
        return value
    return PlainScalarString(value) if writer.scalar(value) == value else DoubleQuotedScalarString(value)
