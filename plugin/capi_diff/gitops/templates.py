"""What the hosts that generate objects from templates have in common."""

import os
import re
from collections.abc import Callable, Mapping

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.errors import Stall, Unknowable
from capi_normalizers.model.values import Json, Object

from ..render.source_tree import RenderError, SourceTree
from ..sources import storage
from .context import HostContext

_STRING = r"""(?s)"(?:[^"\\]|\\.)*+"?|`[^`]*+`?"""
_MOST_BYTES = 64 << 20


class Allowance:
    """What the templates and generators of one host may make. They run in this process, whose memory has no limit."""

    def __init__(self, context: HostContext) -> None:
        self._sandbox, self._room = context.sandbox, _MOST_BYTES

    def spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise PastItsAllowance(f"its templates make more than the limit of {_MOST_BYTES >> 20} MiB")
        self._sandbox.budget.spend(size, "what its templates make")


class PastItsAllowance(InputError):
    """It is no RenderError, which a caller may take for a template that cannot be filled yet."""


def rendered(
    template: str,
    data: Object,
    functions: Mapping[str, Callable[..., object]],
    missing_key_fails: bool,
    delimiters: tuple[str, str] = ("{{", "}}"),
) -> str:
    """`functions` come on top of sprig's."""
    from capi_normalizers.gotemplate import go_templates

    try:
        dialect = go_templates.Dialect(tuple(functions.items()), missing_key_fails, delimiters)
        return go_templates.render(template, data, dialect)
    except (Stall, Unknowable) as error:
        raise RenderError(f"{error}: {_actions_of(template, delimiters)[:120]}") from None


def _actions_of(template: str, delimiters: tuple[str, str]) -> str:
    """Without their strings and the text around them, either of which may be a secret."""
    left, right = delimiters
    closed = (part.partition(right) for part in template.split(left)[1:])
    return " ".join(left + re.sub(_STRING, '"..."', code) + right for code, end, _ in closed if end)


def all_files(tree: SourceTree) -> list[str]:
    return sorted(path for path, _ in storage.files_beneath(tree.storage, os.curdir))


def slug(name: str, longest: int, keeps_words_whole: bool = True) -> str:
    """As gosimple/slug makes it of ASCII."""
    spelled = re.sub("['\"]", "", name.lower()).replace("&", "and").replace("@", "at")
    whole = re.sub(r"[^a-z0-9_]+", "-", spelled).strip("-_")
    if len(whole) > longest and keeps_words_whole:
        return whole[: longest + 1].rpartition("-")[0] or whole[:longest]
    return whole[:longest].strip("-_")


def to_yaml(value: object) -> str:
    return writer.dump(_whole_numbers(value))


def _whole_numbers(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _whole_numbers(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
