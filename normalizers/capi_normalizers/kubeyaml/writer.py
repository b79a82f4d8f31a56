"""Values to YAML in which every string reads back the same in kubectl, kustomize and Helm."""

import json
import re
from collections.abc import Iterator

from ..model.values import Json
from . import scalars

_PLAIN = re.compile(r"(?:[A-Za-z0-9_/$.(]|-+[A-Za-z])[^\s]*(?: [^\s#][^\s]*)*")
_LONGEST_KEY = 1000


def quoted(text: str) -> str:
    """A double-quoted scalar with nothing in it that YAML or a terminal would act on."""
    body = json.dumps(text, ensure_ascii=False)
    if body.isprintable():
        return body
    return "".join(c if c.isprintable() else f"\\u{ord(c):04x}" if ord(c) < 2**16 else f"\\U{ord(c):08x}" for c in body)


def scalar(value: Json) -> str:
    """A scalar or an empty container, on one line, for block context."""
    if not isinstance(value, str):
        return json.dumps(value)
    bare = value.isprintable() and _PLAIN.fullmatch(value) and ": " not in value and not value.endswith(":")
    return value if bare and not value.startswith(("---", "...")) and not scalars.needs_quotes(value) else quoted(value)


def dump(value: Json) -> str:
    return "".join(f"{line}\n" for line in lines(value))


def lines(value: Json) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            name = scalar(key)
            if len(name) > _LONGEST_KEY:
                yield f"? {name}"
                name = ""
            if isinstance(item, dict | list) and item:
                yield f"{name}:"
                yield from _indented(lines(item), "  " if isinstance(item, dict) else "")
            else:
                first, *rest = lines(item)
                yield from (f"{name}: {first}", *rest)
    elif isinstance(value, list) and value:
        for item in value:
            first, *rest = lines(item)
            yield f"- {first}"
            yield from _indented(iter(rest), "  " if isinstance(item, dict | list) else "")
    elif isinstance(value, str) and _fits_a_block(value):
        yield "|" if value.endswith("\n") else "|-"
        yield from _indented(iter(value.removesuffix("\n").split("\n")), "  ")
    else:
        yield scalar(value)


def _indented(block: Iterator[str], indent: str) -> Iterator[str]:
    return (indent + line if line else line for line in block)


def _fits_a_block(text: str) -> bool:
    tidy = "\n" in text and not text[0].isspace() and not text.endswith("\n\n")
    return tidy and text.replace("\n", "").replace("\t", "").isprintable()
