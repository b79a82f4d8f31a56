"""The parts of a script or a template that may be YAML or JSON, while the whole is none or reads as other YAML."""

import re
from collections.abc import Iterator

_DEEPEST = 3
_STARTS_A_DOCUMENT = r"""(?=\s*+(?:---(?:\s|\\n)++)?(?:- )?[\w./-]++:(?:\s|\\n)|\s*+[{\[][\s{]*+")"""
# What is never closed reaches to the end, so that no stretch is searched twice.
_HERE_DOCUMENT = (
    r"""(?s)(?<!<)<<[-~]?[ \t]*+["'\\]?([A-Za-z_][\w-]*+)[^\n]*+\n?"""
    r"(?P<inside>.*?)(?:(?<=\n)[ \t]*+\1(?![\w:-])|\Z)"
)
_IN_QUOTES = rf"""(?s)(?<![\w\\])(["'`]){_STARTS_A_DOCUMENT}(?P<inside>(?:\\.|(?!\1).)*+)"""
_TEMPLATE_COMMENT = r"(?s)\{\{-?\s*+/\*(?P<inside>.*?)(?:\*/\s*+-?\}\}|\Z)"


def of(text: str) -> Iterator[tuple[int, str]]:
    """Each part after its position. Its characters stand where they do in the text."""
    yield from _here_documents(text, 1)
    for found in (*re.finditer(_IN_QUOTES, text), *re.finditer(_TEMPLATE_COMMENT, text)):
        start, inside = found.start("inside"), found["inside"]
        if "\n" in inside:  # Its first line starts late, and the others are indented like the script.
            line = text[text.rfind("\n", 0, start) + 1 : start]
            indent = len(line) - len(line.lstrip(" "))
            yield start - indent, " " * indent + inside
        elif inside.lstrip().startswith(("{", "[")):
            yield start, inside
        else:
            yield start, inside.replace(r"\n", " \n")  # As printf takes it.


def _here_documents(text: str, depth: int) -> Iterator[tuple[int, str]]:
    for found in re.finditer(_HERE_DOCUMENT, text):
        start, inside = found.start("inside"), found["inside"]
        yield start, inside
        if depth < _DEEPEST:
            yield from ((start + inner_start, inner) for inner_start, inner in _here_documents(inside, depth + 1))
