"""The text of a Go template that prints YAML: reading it as YAML, and writing parts of one."""

import json
import re
from collections.abc import Callable

from ..kubeyaml import writer
from ..model.values import Json, Location
from ..versions import MASK

_ACTION = r"\{\{(?:\"(?:[^\"\\\n]|\\.)*+\"|`[^`]*+`|[^}]|\}(?!\}))*+\}\}"
_PRINTS_NOTHING = re.compile(r"\{\{-?\s*(?:(?:if|else|end|range|with|define)\b|/\*|\$\w*\s*:?=)")
_PIPELINE = r"((?:\"(?:[^\"\\\n]|\\.)*+\"|[^}\"])+?)"
_OPEN, _CLOSE = r"\{\{-?\s*", r"\s*-?\}\}"
_IF = re.compile(
    rf"{_OPEN}if\s+{_PIPELINE}{_CLOSE}\s*(true|false)\s*(?:{_OPEN}else{_CLOSE}\s*(true|false|)\s*)?{_OPEN}end{_CLOSE}"
)
_PRINTED = re.compile(rf"{_OPEN}{_PIPELINE}{_CLOSE}")


class Masked:
    """A template with a word in the place of each action, and a comment in that of a line which prints nothing."""

    def __init__(self, template: str) -> None:
        self._actions: list[str] = []
        self.has_control_lines = False
        self.text = re.sub(rf"(?m)(^[ \t]*+(?:{_ACTION}[ \t]*+)++(?=\r?$))|{_ACTION}", self._mask, template)

    def _mask(self, found: re.Match[str]) -> str:
        stated = found[0].lstrip()
        is_control = bool(found[1]) and all(map(_PRINTS_NOTHING.match, re.findall(_ACTION, stated)))
        self.has_control_lines |= is_control
        self._actions.append(stated)
        word = f"{MASK}{len(self._actions) - 1}_"
        return found[0].removesuffix(stated) + (f"#{word}#" if is_control else word)

    def unmasked(self, text: str) -> str:
        def action(found: re.Match[str]) -> str:
            number = int(found[1] or found[2])
            return self._actions[number] if number < len(self._actions) else found[0]

        return re.sub(rf"#{MASK}([0-9]{{1,9}})_#|{MASK}([0-9]{{1,9}})_", action, text)


def with_actions(template: str, edit: Callable[[str], str]) -> str:
    """The template with each of its actions edited. The text around them is printed, and so it stays."""
    return re.sub(_ACTION, lambda found: edit(found[0]), template)


def condition(enabled_if: str) -> str | None:
    """An operand that is true when a patch's `enabledIf` is, or None if that has none of the usual forms."""
    if found := _IF.fullmatch(enabled_if.strip()):
        pipeline, then, otherwise = found[1], found[2] == "true", found[3] == "true"
        if then != otherwise:
            return _operand(pipeline) if then else f"(not {_operand(pipeline)})"
    elif found := _PRINTED.fullmatch(enabled_if.strip()):
        return f'(eq (toString {_operand(found[1])}) "true")'
    return None


def _operand(pipeline: str) -> str:
    return pipeline if re.fullmatch(r"[\w.]+", pipeline) else f"({pipeline})"


def any_of(enabled_ifs: list[str]) -> str | None:
    """The `enabledIf` that holds when one of these does. The empty one always holds."""
    distinct = list(dict.fromkeys(enabled_ifs))
    if "" in distinct or len(distinct) == 1:
        return min(distinct)
    operands = [operand for one in distinct if (operand := condition(one))]
    return f"{{{{ if or {' '.join(operands)} }}}}true{{{{ end }}}}" if len(operands) == len(distinct) else None


def variable(location: Location) -> str:
    """The operand that reads a variable."""
    if all(isinstance(step, str) and step.isidentifier() for step in location):
        return "".join(f".{step}" for step in location)
    return f"(index . {' '.join(map(json.dumps, location))})"


def literal(value: Json) -> str:
    """Text that prints a scalar. Arguments often hold the braces of cloud-init's own templates."""
    if isinstance(value, str) and "{{" in value:
        return f"{{{{ {writer.quoted(value)} | toJson }}}}"
    return writer.quoted(value) if isinstance(value, str) and "${" in value else writer.scalar(value)


def embedded(template: str, indent: str) -> str:
    """A template of a scalar, as it can stand after a key. Its ends must no longer trim the text around them."""
    text = re.sub(r" -\}\}$", " }}", re.sub(r"^\{\{- ", "{{ ", template.strip()))
    return text.replace("\n", f"\n{indent}")
