"""Paths into an object: typed steps, parsed on loading and formatted on printing.

A finding's path holds fields (`str`), indexes (`int`), list keys and set members. A rule's path may also hold
wildcards: `*` in a field's name, `[*]` for any item, and a final `**` for everything beneath.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .errors import PackError
from .values import ABSENT, Json, Location, dig, same


class Key(NamedTuple):
    """The list item that has these fields."""

    fields: tuple[tuple[str, Json], ...]

    def selects(self, item: Json) -> bool:
        return all(same(dig(item, name), value) for name, value in self.fields)


class Member(NamedTuple):
    """The set member with this value."""

    value: Json


class Wild(NamedTuple):
    """A wildcard: `[*]`, `**`, or a field name that holds `*`."""

    text: str


ANY_ITEM = Wild("[*]")
BENEATH = Wild("**")
Step = str | int | Key | Member | Wild
Path = tuple[Step, ...]

_STRING = r'"(?:[^"\\]|\\.)*"'
_NAME = r"[A-Za-z0-9_*$@-]+"
_PAIR = rf'({_NAME})=({_STRING}|[^],"]+)'
_STEP = re.compile(rf"(?:^|\.)({_NAME})|\[({_STRING})\]|\[(\*|[0-9]{{1,9}})\]|\[({_PAIR}(?:,{_PAIR})*)\]")
_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_ALTERNATIVES = 2000


def alternatives(text: str) -> list[str]:
    """Expand braces as a shell does: `a.{b,c}` is `a.b` and `a.c`."""
    done: dict[str, None] = {}
    pending = [text]
    for _ in range(_MOST_ALTERNATIVES):
        if not pending:
            return list(done)
        text = pending.pop()
        if found := _BRACES.search(text):
            pending += [text[: found.start()] + part + text[found.end() :] for part in reversed(found[1].split(","))]
        else:
            done[text] = None
    raise PackError(
        f"the braces stand for too many paths, past the limit of {_MOST_ALTERNATIVES:,} steps; split them up"
    )


@lru_cache(maxsize=4096)
def parse(text: str) -> Path:
    """Parse one path of a rule."""
    steps: list[Step] = []
    position = 0
    while position < len(text) or not steps:
        found = _STEP.match(text, position)
        if not found or text.startswith("."):
            raise PackError(
                f"cannot read the path {text!r} at character {position + 1}; "
                'write a.b, a["x.y/z"], list[*] or list[name=x]'
            )
        steps.append(_step(found))
        position = found.end()
    if BENEATH in steps[:-1]:
        raise PackError(f"the path {text!r} goes on after **, which can only end a path")
    return tuple(steps)


@lru_cache(maxsize=4096)
def parse_all(text: str) -> tuple[Path, ...]:
    """Every path that a text with braces stands for."""
    return tuple(map(parse, alternatives(text)))


def _step(found: re.Match[str]) -> Step:
    name, quoted, index, pairs = found.group(1, 2, 3, 4)
    if index:
        return ANY_ITEM if index == "*" else int(index)
    if pairs:
        return Key(tuple((field, _scalar(value)) for field, value in re.findall(_PAIR, pairs)))
    name = name or _scalar(quoted)
    if quoted and name in (ANY_ITEM.text, BENEATH.text):
        raise PackError(f"{quoted} is no field name; drop the quotes")
    return Wild(name) if "*" in name else str(name)


def _scalar(text: str) -> Json:
    if not text.startswith('"') and not re.fullmatch(r"true|false|0|-?[1-9][0-9]{0,18}", text):
        return text
    try:
        return json.loads(text)
    except ValueError:
        raise PackError(f"cannot read {text} in a path; escape it as in JSON") from None


def fits(glob: str, text: str) -> bool:
    """Whether the text fits a pattern in which `*` is any text and nothing else is special."""
    return joins(glob.split("*"), text)


def joins(parts: list[str], text: str) -> bool:
    """Whether the text is these parts, in order, with any text between them."""
    if len(parts) == 1:
        return text == parts[0]
    position, end = len(parts[0]), len(text) - len(parts[-1])
    for part in parts[1:-1]:
        position = text.find(part, position, end)
        if position < 0:
            return False
        position += len(part)
    return position <= end and text.startswith(parts[0]) and text.endswith(parts[-1])


def show(path: Path) -> str:
    """Format a path in the rule syntax."""
    return "".join(map(_show_step, path)).removeprefix(".")


def _show_step(step: Step) -> str:
    if isinstance(step, str):
        return _show_name(step)
    if isinstance(step, Key):
        return "[" + ",".join(f"{name}={_show_scalar(value)}" for name, value in step.fields) + "]"
    if isinstance(step, Member):
        return f"[={_show_scalar(step.value)}]"
    if isinstance(step, int):
        return f"[{step}]"
    return ANY_ITEM.text if step == ANY_ITEM else _show_name(step.text)


@lru_cache(maxsize=4096)
def _show_name(name: str) -> str:
    return f".{name}" if re.fullmatch(_NAME, name) else f"[{_quote(name)}]"


def _show_scalar(value: Json) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    return value if re.fullmatch(r"[A-Za-z0-9_./:@+-]+", value) and _scalar(value) == value else _quote(value)


def _quote(text: str) -> str:
    # With brackets and quotes escaped, a selector always ends at the first `]`, which keeps reports easy to parse.
    inner = json.dumps(text, ensure_ascii=False)[1:-1]
    return '"' + re.sub(r'\\\\|\\"|\]', lambda m: m[0] if m[0] == "\\\\" else f"\\u{ord(m[0][-1]):04x}", inner) + '"'


def pointer(location: Location) -> str:
    """A location as an RFC 6901 JSON Pointer."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in location)


def find(value: Json, path: Path, location: Location = ()) -> Iterator[tuple[Location, Json]]:
    """Every value that a rule's path selects, with its location."""
    while path and type(path[0]) is str:
        value, location, path = dig(value, path[0]), (*location, path[0]), path[1:]
    if value is ABSENT:
        return
    if not path or path[0] == BENEATH:
        yield location, value
        return
    step = path[0]
    keys: list[str | int] = []
    if isinstance(step, str | int):
        keys = [step]
    elif isinstance(value, list):
        keys = [i for i, item in enumerate(value) if step == ANY_ITEM or (isinstance(step, Key) and step.selects(item))]
    elif isinstance(value, dict) and isinstance(step, Wild) and step != ANY_ITEM:
        keys = [name for name in value if fits(step.text, name)]
    for key in keys:
        yield from find(dig(value, key), path[1:], (*location, key))


def show_named(path: Path) -> str:
    """A list's key may hold a secret beside the item's name, so only its first field is told."""
    steps = (Key(step.fields[:1]) if isinstance(step, Key) else step for step in path if not isinstance(step, Member))
    return show(tuple(steps))


def overlap(one: Path, other: Path) -> bool:
    """Whether one path leads to the other. An index may be any item."""
    return all(a == b for a, b in zip(one, other, strict=False) if type(a) is type(b) and not isinstance(a, int))
