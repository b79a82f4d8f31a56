"""Respelling output so that no CI runner takes a manifest's text in its log for a command.

GitHub's runner obeys `::name::` at the start of a line, after any blanks, and `##[name]` anywhere
(src/Runner.Common/ActionCommand.cs in actions/runner).
"""

import contextlib
import re
from typing import Any

_ANYWHERE = "##["
_AT_THE_START = r"(?<![^\r\n])([^\S\r\n]*+):(?=:[A-Za-z])"


def _has_one(text: str) -> bool:
    return _ANYWHERE in text or ("::" in text and re.search(_AT_THE_START, text) is not None)


def out_of_text(text: str) -> str:
    if not _has_one(text):
        return text
    return re.sub(_AT_THE_START, r"\1\\x3a", text).replace(_ANYWHERE, r"#\x23[")


def out_of_json(text: str) -> str:
    """It parses the same. Only a string can hold a `#`, and no line starts inside one."""
    return text.replace(_ANYWHERE, r"#\u0023[")


def out_of_yaml(text: str) -> str:
    """It parses the same: a string that holds a command is put in double quotes, where JSON's escape works."""
    if not _has_one(text):
        return text
    import yaml  # It is slow to load, and hardly any output comes this far.

    from capi_normalizers.kubeyaml import writer

    pieces, position = [], 0
    token: Any
    with contextlib.suppress(yaml.YAMLError):  # Of what is printed, libyaml fails only on some escapes in JSON.
        for token in yaml.scan(text, yaml.CSafeLoader):
            start, written = token.start_mark.index, text[token.start_mark.index : token.end_mark.index]
            takes_escapes = written.startswith('"') and not re.search(r"[\r\n]", written)
            if isinstance(token, yaml.ScalarToken) and _has_one(written) and not takes_escapes:
                pieces += [text[position:start], writer.quoted(token.value)]
                position = start + len(written.rstrip())
    return out_of_json("".join(pieces) + text[position:])
