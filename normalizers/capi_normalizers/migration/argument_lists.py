"""Patches that set one argument of a map, such as `extraArgs`, which v1beta2 holds as a list.

The cluster stores the list sorted by name, and another order replaces machines. A class's patch can only prepend and
append. So unless appending keeps the order, one template has to write the whole list, the template's own items too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model import paths
from ..model.drafts import Draft
from ..model.values import ABSENT, Json, Location, dig, list_at, text_at
from ..topology import patches
from ..versions import Log, Step, fields
from . import operations, template_text
from .operations import APPEND, Operation, Use


class Addition(NamedTuple):
    """An operation for a patch that the class does not have yet."""

    name: str
    enabled_if: str
    use: Use
    operation: Draft


class _Setting(NamedTuple):
    """What a patch does to one argument, or to all if it has no name. `text` prints the value; None removes it."""

    enabled_if: str
    name: str | None
    text: str | None


class _ByHand(Exception):
    pass


def convert(every: list[Operation], log: Log) -> list[Addition]:
    """Convert or take out each operation on a single argument. Gives back the patches to add after all others."""
    lists: dict[tuple[fields.Fields, Location], None] = {}
    for operation in every:
        if (place := operation.fields.argument_list_around(operation.location)) and place != operation.location:
            lists[operation.fields, place] = None
    additions = []
    for kind, place in lists:
        touching = [one for one in every if one.fields is kind and paths.overlap(one.location, place)]
        single = [one for one in touching if operations.is_beneath(one.location, place)]
        try:
            if len(single) == len(touching) and _appending_keeps_the_order(place, single):
                for operation in single:
                    _append(operation, place)
            else:
                additions += _write_whole(place, touching, log)
        except _ByHand as cause:
            edit = f"write {operations.pointer(place)} as one list of `name` and `value`, sorted by name; {cause}"
            log.obstacles.append(Step(single[0].where, edit))
    return additions


def _uses(touching: list[Operation]) -> list[Use]:
    return list(dict.fromkeys(use for operation in touching for use in operation.uses))


def _stored(use: Use, place: Location) -> dict[str, Json]:
    return {text_at(item, "name"): dig(item, "value") for item in list_at(use.stored, *place)}


def _appending_keeps_the_order(place: Location, single: list[Operation]) -> bool:
    for use in _uses(single):
        names = [*_stored(use, place), *(str(one.location[-1]) for one in single if use in one.uses)]
        if names != sorted(set(names)) or any(map(fields.is_placeholder, names)):
            return False
    return all(operation.text("op") == "add" for operation in single)


def _append(operation: Operation, place: Location) -> None:
    name = str(operation.location[-1])
    if value := operation.draft.at("value"):
        operation.draft.content["value"] = Draft({"name": Draft(name), "value": value})
    else:
        operation.set_template(f"name: {template_text.literal(name)}\nvalue: {_printing(operation, '  ')}\n")
    operation.set("path", operations.pointer((*place, APPEND)))


def _printing(operation: Operation, indent: str = "    ") -> str:
    if name := operation.text("valueFrom", "variable"):
        return f"{{{{ {template_text.variable(patches.variable_location(name))} | toJson }}}}"
    if template := operation.text("valueFrom", "template"):
        return template_text.embedded(template, indent)
    return template_text.literal(operation.draft.value().get("value"))


def _write_whole(place: Location, touching: list[Operation], log: Log) -> list[Addition]:
    replaced = [one for one in touching if len(one.location) >= len(place)]
    is_in_one_definition = len({one.definition for one in touching}) == 1
    texts = {}
    for use in _uses(replaced):
        settings = [_Setting("", name, template_text.literal(value)) for name, value in _stored(use, place).items()]
        for operation in touching:
            if use in operation.uses:
                settings += _settings(operation, place, "" if is_in_one_definition else operation.enabled_if)
        texts[use] = _whole_list(settings)
    for use in texts:
        if _stored(use, place):
            words = f"a patch now writes all of {operations.pointer(place)}, to keep it sorted"
            log.notes.append(Step(replaced[0].where, f"{words}; change the arguments of {use.name} there from now on"))
    if is_in_one_definition and len(set(texts.values())) == 1 and replaced[-1] is touching[-1]:
        last = replaced.pop()
        last.set("op", "add")
        last.set("path", operations.pointer(place))
        if text := texts[last.uses[0]]:
            last.set_template(text)
        else:
            last.replace_by(_removal(place))
        texts = {}
    additions = [_addition(place, use, text, touching) for use, text in texts.items() if text]
    for operation in replaced:
        operation.replace_by([])
    return additions


def _removal(place: Location) -> list[Draft]:
    """A removal fails where there is nothing to remove."""
    return [operations.adding(place, {"value": []}), Draft.of({"op": "remove", "path": operations.pointer(place)})]


def _addition(place: Location, use: Use, text: str, touching: list[Operation]) -> Addition:
    changing = [one for one in touching if use in one.uses and (_stored(use, place) or _sets_any(one, place))]
    enabled_if = template_text.any_of([one.enabled_if for one in changing])
    name = "-".join(str(step) for step in place[-3:] if step != "clusterConfiguration")
    return Addition(name, enabled_if or "", use, operations.adding(place, {"valueFrom": {"template": text}}))


def _sets_any(operation: Operation, place: Location) -> bool:
    return any(setting.text is not None for setting in _settings(operation, place, ""))


def _settings(operation: Operation, place: Location, enabled_if: str) -> Iterator[_Setting]:
    location, is_removal = operation.location, operation.text("op") == "remove"
    if len(location) > len(place):
        yield _Setting(enabled_if, str(location[-1]), None if is_removal else _printing(operation))
        return
    yield _Setting(enabled_if, None, None)
    if not is_removal:
        for name, text in _entries(operation, place[len(location) :]).items():
            yield _Setting(enabled_if, name, text)


def _entries(operation: Operation, inner: Location) -> dict[str, str]:
    """Those of the map inside a value that an operation writes."""
    shape = operations.parsed(operation.text("valueFrom", "template"))
    if not operation.draft.at("value") and (not shape or shape.masked.has_control_lines):
        raise _ByHand("another patch writes all of it, with names that are not known until it runs")
    entries = dig(shape.value if shape else operation.draft.value()["value"], *inner)
    if entries is not ABSENT and not isinstance(entries, dict):
        raise _ByHand("another patch writes all of it, with names that are not known until it runs")
    if shape:
        return {name: shape.text_at((*inner, name)) for name in (entries if entries is not ABSENT else ())}
    return {name: template_text.literal(entries[name]) for name in (entries if entries is not ABSENT else ())}


def _whole_list(settings: list[_Setting]) -> str:
    names = sorted({setting.name for setting in settings if setting.name is not None})
    if len(names) > 1 and any(map(fields.is_placeholder, names)):
        raise _ByHand("a name is not known until it is filled in")
    return "".join(f"{line}\n" for name in names for line in _item(name, settings))


def _item(name: str, settings: list[_Setting]) -> Iterator[str]:
    """The last patch that is enabled wins, so the branches stand in reverse."""
    branches: dict[str, str | None] = {}
    for setting in reversed(settings):
        if setting.name in (name, None) and "" not in branches:
            branches.setdefault(setting.enabled_if, setting.text)
    while branches and branches[next(reversed(branches))] is None:
        branches.popitem()
    for number, (enabled_if, text) in enumerate(branches.items()):
        if enabled_if:
            if not (condition := template_text.condition(enabled_if)):
                raise _ByHand("an enabledIf among its patches is too complex to be repeated in a template")
            yield f"{{{{- {'else if' if number else 'if'} {condition} }}}}"
        elif number:
            yield "{{- else }}"
        if text is not None:
            yield f"- name: {template_text.literal(name)}\n  value: {text}"
    if any(branches):
        yield "{{- end }}"
