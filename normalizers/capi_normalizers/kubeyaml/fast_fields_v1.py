"""A short cut for reading `fieldsV1` blocks, which are half of a live object's YAML and of a trivial form.

The API server writes them as nested keys that end in `{}`. A block with any other line is left to libyaml.
"""

import re
from functools import lru_cache

from ..model.values import Object

TAG = "!capi-diff/field-set"
_BLOCK = re.compile(r"fieldsV1:\n(( +)(?:f:|\.:).*\n(?:\2.*\n)*)")
_LINE = re.compile(r"( +)(\.|[fkv]:[!-~]{1,200}?):( \{\})?")
_LEAF: Object = {}


@lru_cache(maxsize=8192)
def _line(text: str) -> tuple[int, str, bool]:
    found = _LINE.fullmatch(text)
    return (len(found[1]), found[2], bool(found[3])) if found else (-1, "", False)


@lru_cache(maxsize=256)  # Objects of one shape often have the same fields, and nothing ever changes a field set.
def _parse(block: str, indent: int) -> Object | None:
    root: Object = {}
    stack: list[tuple[int, Object]] = []
    holder = root
    opened: Object | None = None
    for depth, key, is_leaf in map(_line, block[:-1].split("\n")):
        if opened is not None:
            if depth <= indent or len(stack) > 100:
                return None
            stack.append((indent, holder))
            indent, holder, opened = depth, opened, None
        while depth < indent and stack:
            indent, holder = stack.pop()
        if depth != indent or key in holder:
            return None
        if is_leaf:
            holder[key] = _LEAF
        else:
            holder[key] = opened = {}
    return root if opened is None else None


def lift(text: str) -> tuple[str, list[Object]]:
    """The text with a tagged index in place of each block, on as many lines as before, and the blocks' values."""
    values: list[Object] = []

    def replace(found: re.Match[str]) -> str:
        own_indent = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_key = not own_indent.strip(" -") and len(own_indent) < len(found[2])
        if not is_key or (value := _parse(found[1], len(found[2]))) is None:
            return found[0]
        values.append(value)
        return f"fieldsV1: {TAG} '{len(values) - 1}'" + "\n" * found[0].count("\n")

    return (text if TAG in text else _BLOCK.sub(replace, text)), values
