"""Any YAML document's value, built from libyaml's events by kubectl's rules and within fixed limits."""

import re
from typing import Any

import yaml
from yaml._yaml import CParser
from yaml.events import AliasEvent, MappingStartEvent, ScalarEvent, SequenceStartEvent, StreamEndEvent

from ..model.values import MAX_DEPTH, Json
from . import TOO_DEEP, Document, Problem, scalars

_CHARACTERS_OF_A_NODE = 16
"""Its indentation and punctuation."""
MAX_ALIAS_NODES = 1_000_000
MAX_ALIAS_CHARACTERS = 64 * 2**20
_SLIPS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    ("\u00a0", "replace the no-break space with a plain one"),
    (r"^```", "remove the Markdown fence"),
    (r"^%", "kubectl does not accept a %YAML directive"),
    (r"^(<<<<<<<|=======)", "resolve the merge conflict"),
)
_MERGE = object()
_NO_KEY = object()


class Builder:
    """One builder serves a stream, so alias limits hold for all of it."""

    def __init__(self, max_depth: int = MAX_DEPTH, max_alias_nodes: int = MAX_ALIAS_NODES) -> None:
        self._max_depth, self._max_alias_nodes = max_depth, max_alias_nodes
        self._resolved: dict[str, Json] = {}
        self._alias_nodes = self._alias_characters = 0

    @property
    def _aliased(self) -> int:
        return self._alias_characters + _CHARACTERS_OF_A_NODE * self._alias_nodes

    def document(self, text: str, line: int) -> Document:
        try:
            parser = CParser(text if text.endswith("\n") else text + "\n")
            parser.get_event()
            if type(parser.get_event()) is StreamEndEvent:
                return Document(None, line, 0, 0)
            before = self._aliased
            document = self._build(parser, line)._replace(aliased=self._aliased - before)
            end: Any = parser.get_event()
            if end.explicit:
                tail = text.splitlines()[end.start_mark.line + 1 :]
                return document._replace(dropped_tail=any(row.strip()[:1] not in ("", "#") for row in tail))
            if type(following := parser.get_event()) is not StreamEndEvent:
                raise Problem(line + _line(following), "a second document starts here; put `---` on its own line")
            return document
        except yaml.MarkedYAMLError as error:
            at = min(error.problem_mark.line if error.problem_mark else 0, max(text.rstrip().count("\n"), 0))
            if error.problem == "exceeded maximum nesting depth":  # libyaml's own limit lies beyond ours.
                raise Problem(line + at, TOO_DEEP) from None
            cause = " ".join(filter(None, (error.problem, error.context)))
            nearby = "\n".join(text.split("\n", at + 1)[max(at - 1, 0) : at + 1])
            cause += "".join(f"; {advice}" for sign, advice in _SLIPS if re.search(sign, nearby, re.MULTILINE))
            raise Problem(line + at, f"broken YAML: {cause}") from None
        except UnicodeEncodeError as error:
            raise Problem(line + text.count("\n", 0, error.start), "broken YAML: half a surrogate pair") from None
        except yaml.reader.ReaderError as error:
            at = text.encode().count(b"\n", 0, error.position)
            raise Problem(line + at, f"broken YAML: {error.reason}") from None

    def _build(self, parser: CParser, line: int) -> Document:
        # This loop runs for every event, which is why it is flat and keeps its state in locals.
        next_event: Any = parser.get_event
        resolved = self._resolved
        anchors: dict[str, Json] = {}
        stack: list[tuple[Any, Any, str | None]] = []
        item_lines: list[int] = []
        duplicates: list[tuple[int, str]] = []
        merged: dict[int, set[str]] = {}
        container: Any = None
        key: Any = _NO_KEY
        value: Json
        event = next_event()
        first_line = line + event.start_mark.line
        try:
            while True:
                kind = type(event)
                if kind is ScalarEvent:
                    value = event.value
                    if event.tag is not None:
                        value = scalars.resolve_tagged(event.tag, value)
                    elif not event.style:
                        try:
                            value = resolved[value]
                        except KeyError:
                            if value != "<<":
                                value = resolved.setdefault(value, scalars.resolve(value))
                            elif key is _NO_KEY and type(container) is dict:
                                value = _MERGE
                    if event.anchor is not None:
                        anchors[event.anchor] = event.value if value is _MERGE else value
                elif kind is MappingStartEvent or kind is SequenceStartEvent:
                    depth, anchor = len(stack), event.anchor
                    if depth == 2 and stack[1][1] == "items":
                        item_lines.append(line + event.start_mark.line)
                    elif depth >= self._max_depth:
                        raise ValueError(TOO_DEEP)
                    if anchor is not None:
                        anchors.pop(anchor, None)
                    stack.append((container, key, anchor))
                    container, key = {} if kind is MappingStartEvent else [], _NO_KEY
                    event = next_event()
                    continue
                elif kind is AliasEvent:
                    if event.anchor not in anchors:
                        raise ValueError("an alias names no finished anchor; quote a value that starts with *")
                    value = anchors[event.anchor]
                    self._charge(value, len(stack))
                else:
                    value = container
                    container, key, anchor = stack.pop()
                    if anchor is not None:
                        anchors[anchor] = value

                if type(container) is dict:
                    if key is _NO_KEY:
                        key = value
                        if type(key) is not str and key is not _MERGE:
                            key = scalars.as_key(value, getattr(event, "value", "0"))
                        if key in container and key not in merged.get(id(container), ()):
                            duplicates.append((line + event.start_mark.line, key))
                    else:
                        if key is _MERGE:
                            merged.setdefault(id(container), set()).update(_merge(container, value))
                        else:
                            container[key] = value
                        key = _NO_KEY
                elif container is None:
                    return Document(value, first_line, 0, 0, False, tuple(item_lines), tuple(duplicates))
                else:
                    container.append(value)
                event = next_event()
        except ValueError as error:
            raise Problem(line + _line(event), str(error)) from None

    def _charge(self, value: Json, depth: int) -> None:
        """An alias costs its expanded size, since whoever walks the result pays that."""
        pending = [(value, depth)]
        while pending:
            value, depth = pending.pop()
            self._alias_nodes += 1
            if isinstance(value, str):
                self._alias_characters += len(value)
            elif isinstance(value, dict | list):
                if depth >= self._max_depth:
                    raise ValueError(TOO_DEEP)
                children = [*value, *value.values()] if isinstance(value, dict) else value
                pending += [(child, depth + 1) for child in children]
            if self._alias_nodes > self._max_alias_nodes or self._alias_characters > MAX_ALIAS_CHARACTERS:
                raise ValueError(
                    f"aliases expand past the limit of {MAX_ALIAS_NODES:,} nodes or {MAX_ALIAS_CHARACTERS:,} characters"
                )


def _line(event: Any) -> int:
    return int(event.start_mark.line)


def _merge(target: dict[str, Json], value: Json) -> list[str]:
    """`<<` applies where it stands, and in a list of merges the first wins. Returns the keys that it set."""
    sources = value if isinstance(value, list) else [value]
    if not all(isinstance(source, dict) for source in sources):
        raise ValueError("`<<` takes a mapping or a list of mappings")
    for source in reversed(sources):
        target.update(source)
    return [key for source in sources for key in source]
