"""sprig's regular expressions (regex.go) on RE2, which is Go's dialect and runs in linear time."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ..model import units
from ..model.errors import Stall

_GROUP_REFERENCE = re.compile(rb"\$(?:(\$)|(\w+)|\{(\w+)\})")


def _matches(pattern: str, text: bytes) -> Iterator[Any]:
    """An empty match right after another is none (allMatches in Go's src/regexp/regexp.go)."""
    if (compiled := units.regex(pattern)) is None:
        raise Stall("its template has a regular expression that is invalid, or past a limit such as 1,000 repeats")
    end = -1
    for match in compiled.finditer(text):
        is_inside_a_character = text[match.start() : match.start() + 1] >= b"\x80" and text[match.start()] < 0xC0
        if match.end() > end and not is_inside_a_character:
            yield match
        end = match.end()


def _must_match(pattern: str, text: str) -> bool:
    return next(_matches(pattern, text.encode()), None) is not None


def _match(pattern: str, text: str) -> bool:
    return units.regex_finds(pattern, text) is True


def _find_all(pattern: str, text: str, most: int) -> list[str]:
    found = [match[0].decode() for match in _matches(pattern, text.encode())]
    return found if most < 0 else found[:most]


def _find(pattern: str, text: str) -> str:
    return next((match[0].decode() for match in _matches(pattern, text.encode())), "")


def _replaced(pattern: str, text: bytes, replacement: Callable[[Any], bytes]) -> str:
    parts, end = [], 0
    for match in _matches(pattern, text):
        parts += [text[end : match.start()], replacement(match)]
        end = match.end()
    return b"".join([*parts, text[end:]]).decode()


def _expanded(template: bytes, match: Any) -> bytes:
    groups = {str(number).encode(): text for number, text in enumerate((match[0], *match.groups()))}
    groups |= match.groupdict()
    return _GROUP_REFERENCE.sub(lambda found: found[1] or groups.get(found[2] or found[3]) or b"", template)


def _replace_all(pattern: str, text: str, template: str) -> str:
    return _replaced(pattern, text.encode(), lambda match: _expanded(template.encode(), match))


def _replace_all_literal(pattern: str, text: str, replacement: str) -> str:
    return _replaced(pattern, text.encode(), lambda match: replacement.encode())


def _split(pattern: str, text: str, most: int) -> list[str]:
    data, parts, start, end = text.encode(), list[bytes](), 0, 0
    for match in _matches(pattern, data):
        if 0 < most <= len(parts) + 1:
            break
        end = match.start()
        if match.end():
            parts.append(data[start:end])
        start = match.end()
    if end != len(data) or (pattern and not data):
        parts.append(data[start:])
    return [part.decode() for part in parts] if most else []


_FAILING_ALIKE: dict[str, Callable[..., object]] = {
    "Find": _find,
    "FindAll": _find_all,
    "ReplaceAll": _replace_all,
    "ReplaceAllLiteral": _replace_all_literal,
    "Split": _split,
}
FUNCTIONS: dict[str, Callable[..., object]] = {
    "regexMatch": _match,
    "mustRegexMatch": _must_match,
    **{prefix + name: one for name, one in _FAILING_ALIKE.items() for prefix in ("regex", "mustRegex")},
}
