"""The JSON patches of a class that reach a template which is being converted, and converting each by itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..kubeyaml import editor, reader, reshaping, writer
from ..model import paths
from ..model.drafts import Draft
from ..model.errors import ManifestError
from ..model.values import ABSENT, Json, Location, Object, dig, is_zero, same, text_at
from ..topology import patches
from ..versions import Log, Step
from ..versions.fields import Fields
from . import template_text
from .template_text import Masked

APPEND = 2**31
"""Stands for the `-` of a JSON Pointer."""


@dataclass(eq=False)
class Use:
    """One template in one part of a class. `stored` is the template at v1beta2, or None if no input holds it."""

    fields: Fields
    name: str
    selector: Object
    stored: Object | None


@dataclass(eq=False)
class Operation:
    draft: Draft
    definition: Draft
    patch: Draft
    uses: list[Use]
    where: Location
    """The place in the class that messages about it name."""

    def text(self, *location: str) -> str:
        return text_at(self.draft.value(), *location)

    @property
    def fields(self) -> Fields:
        return self.uses[0].fields

    @property
    def location(self) -> Location:
        return location_of(self.text("path"))

    @property
    def enabled_if(self) -> str:
        found = self.patch.at("enabledIf")
        return found.content if found and isinstance(found.content, str) else ""

    def set(self, name: str, text: str) -> None:
        self.draft.content.setdefault(name, Draft(None)).content = text

    def set_template(self, template: str) -> None:
        self.draft.content.pop("value", None)
        self.draft.content.setdefault("valueFrom", Draft({})).become({"template": template})

    def replace_by(self, drafts: list[Draft]) -> None:
        listed = self.definition.items_at("jsonPatches")
        at = listed.index(self.draft)
        listed[at : at + 1] = drafts


def location_of(pointer: str) -> Location:
    names = (step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])
    return tuple(APPEND if name == "-" else int(name) if name.isdecimal() and len(name) < 9 else name for name in names)


def pointer(location: Location) -> str:
    return paths.pointer(tuple("-" if step == APPEND else step for step in location))


def adding(location: Location, source: Object) -> Draft:
    return Draft.of({"op": "add", "path": pointer(location), **source})


def is_beneath(location: Location, top: Location) -> bool:
    return len(location) > len(top) and location[: len(top)] == top


class Parts(NamedTuple):
    """A converted value: what belongs at its new location, and what has left it for other places."""

    main: Draft | None
    others: list[tuple[Location, Draft]]


def _in_an_object(location: Location, part: Draft) -> Draft:
    for step in reversed(location):
        part = Draft({step: part} if isinstance(step, str) else [part])
    return part


def converted_at(location: Location, part: Draft, fields: Fields, log: Log) -> Parts:
    """A list on the way to the value is stood for by its only item."""
    whole, target = _in_an_object(location, part), fields.new_location(location)
    fields.convert(whole, log)
    inner = tuple(step if isinstance(step, str) else 0 for step in target)

    def others(holder: Draft, at: Location) -> Iterator[tuple[Location, Draft]]:
        for step, child in holder.children():
            if (*at, step) == inner:
                continue
            if isinstance(child.content, dict) or is_beneath(inner, (*at, step)):
                yield from others(child, (*at, step))
            else:
                yield (*at, step), child

    return Parts(whole.at(*inner), list(others(whole, ())))


class Parsed(NamedTuple):
    masked: Masked
    value: Json

    def text_at(self, location: Location) -> str:
        """The template of one scalar, on one line."""
        span = editor.route(editor.parse(self.masked.text, is_json=False), location)[-1]
        stated = self.masked.text[span.start : span.end]
        return self.masked.unmasked(
            writer.scalar(dig(self.value, *location)) if "\n" in stated or span.shared else stated
        )


def parsed(template: str) -> Parsed | None:
    """None unless the template has the shape of one YAML document."""
    masked = Masked(template)
    try:
        documents = reader.read(masked.text, "")
    except ManifestError:
        return None
    is_plain = len(documents) == 1 and not documents[0].duplicates and "---" not in masked.text[: documents[0].start]
    return Parsed(masked, documents[0].value) if is_plain else None


def clears_another(operation: Operation, every: list[Operation]) -> bool:
    """Whether it writes a zero that v1beta2 must not be given, where an earlier operation may have written a value."""
    location, value = operation.location, operation.draft.at("value")
    if not value or converted_at(location, Draft.of(value.value()), operation.fields, Log()).main:
        return False
    earlier = (one for one in every[: every.index(operation)] if set(one.uses) & set(operation.uses))
    return any(_may_write(one, location) for one in earlier)


def _may_write(operation: Operation, location: Location) -> bool:
    if operation.text("op") == "remove" or not paths.overlap(operation.location, location):
        return False
    if not (value := operation.draft.at("value")):
        shape = parsed(operation.text("valueFrom", "template"))
        if not shape or not isinstance(shape.value, dict | list):
            return True
        value = Draft.of(shape.value)
    written = value.at(*location[len(operation.location) :])
    return written is not None and not is_zero(written.value())


def convert(operation: Operation, log: Log, clears_another: bool = False) -> None:
    """For any operation but one on a single argument."""
    location, fields = operation.location, operation.fields
    if reason := fields.why_gone(location):
        log.notes.append(Step(operation.where, f"dropped the patch of {pointer(location)}. {reason}"))
        operation.replace_by([])
        return
    own = Log()
    if operation.text("op") == "remove":
        _convert_removal(operation, own)
    elif template := operation.text("valueFrom", "template"):
        _convert_template(operation, template, own)
    elif name := operation.text("valueFrom", "variable"):
        _convert_variable(operation, name, own)
    elif value := operation.draft.at("value"):
        parts = converted_at(location, value, fields, own)
        others = [adding(at, {"value": part.value()}) for at, part in parts.others]
        operation.draft.content["value"] = parts.main or value
        if clears_another:
            # A removal fails where there is nothing to remove, so the zero is written first.
            operation.set("op", "add")
            others.insert(0, Draft.of({"op": "remove", "path": pointer(fields.new_location(location))}))
        _place(operation, parts.main is not None or clears_another, others)
    log.notes += (Step(operation.where, note.words) for note in own.notes)
    log.obstacles += (Step(operation.where, f"in this patch, {one.words}") for one in own.obstacles)


def _by_hand(operation: Operation, log: Log) -> None:
    log.obstacles += (Step((), edit) for edit in operation.fields.edits_within(operation.location))


def _place(operation: Operation, has_value: bool, others: list[Draft]) -> None:
    """Give it its new path. If nothing is left of its value, it still clears what the template has there."""
    target = operation.fields.new_location(operation.location)
    is_stored = [dig(use.stored, *target) is not ABSENT for use in operation.uses]
    operation.set("path", pointer(target))
    if has_value and operation.text("op") == "replace" and not all(is_stored):
        operation.set("op", "add")
    if not has_value and any(is_stored):
        operation.draft.become({"op": "remove", "path": pointer(target)})
    operation.replace_by([operation.draft, *others] if has_value or any(is_stored) else others)


def _convert_removal(operation: Operation, log: Log) -> None:
    target = operation.fields.new_location(operation.location)
    if not operation.fields.exists(target):
        _by_hand(operation, log)
    operation.set("path", pointer(target))


def _convert_variable(operation: Operation, name: str, log: Log) -> None:
    if operation.fields.argument_list_around(operation.location):
        # Go ranges over a map in the order of its keys, which is the order that the conversion gives.
        entries = template_text.variable(patches.variable_location(name))
        item = "- name: {{ $name | toJson }}\n  value: {{ $value | toJson }}"
        operation.set_template(f"{{{{- range $name, $value := {entries} }}}}\n{item}\n{{{{- end }}}}\n")
    else:
        _by_hand(operation, log)
    _place(operation, True, [])


def _convert_template(operation: Operation, template: str, log: Log) -> None:
    shape = parsed(template)
    if not shape:
        _by_hand(operation, log)
        _place(operation, True, [])
        return
    draft = Draft.of(shape.value, ())
    order = [part.origin for _, part in draft.walk()]
    main, others = converted_at(operation.location, draft, operation.fields, log)
    if shape.masked.has_control_lines and (others or not main or not _keeps_order(main, order)):
        _by_hand(operation, log)
    elif main and not same(main.value(), shape.value):
        if (text := _rewritten(shape, main)) is None:
            log.obstacles.append(Step((), "convert the template's text, whose layout is in the way"))
        operation.set_template(text or template)
    sources = ((at, {"template": shape.masked.unmasked(writer.dump(part.value()))}) for at, part in others)
    _place(operation, main is not None, [adding(at, {"valueFrom": source}) for at, source in sources])


def _keeps_order(draft: Draft, order: list[Location | None]) -> bool:
    """An `if` or a `range` must still enclose the same lines."""
    kept = [order.index(part.origin) for _, part in draft.walk() if part.origin is not None]
    return kept == sorted(kept)


def _rewritten(shape: Parsed, draft: Draft) -> str | None:
    try:
        text = reshaping.rewritten(shape.masked.text, shape.value, draft)
        is_faithful = same([document.value for document in reader.read(text, "")], [draft.value()])
    except (editor.YAMLError, ManifestError):
        return None
    return shape.masked.unmasked(text) if is_faithful else None
