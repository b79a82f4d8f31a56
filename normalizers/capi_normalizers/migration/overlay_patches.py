"""Converting a patch of kustomize, given the objects that it is applied to.

A converted patch must make of each converted object what the conversion makes of the patched one. The patch's own
fields are moved first, and whatever then differs is taken from that result, such as the whole of an argument list.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import jsonpatch

from ..model.drafts import Draft
from ..model.values import ABSENT, Json, Location, Object, clone, dig, map_at, merged, same, text_at
from ..versions import Log
from ..versions.fields import Fields
from . import operations
from .operations import APPEND

_DIRECTIVE = "$patch"
_FAILURES = (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError, LookupError)


class Target(NamedTuple):
    """An object just before the patch. `convert` gives None where it takes an edit by hand."""

    obj: Object
    fields: Fields | None
    convert: Callable[[Object], Object | None]


def applied(patch: Json, obj: Object) -> Object | None:
    """None if the patch deletes the object. An operation that fails is passed over; kustomize will say why."""
    if isinstance(patch, dict):
        names = {name: value for name, value in map_at(obj, "metadata").items() if name in ("name", "namespace")}
        own = {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": names}
        return None if patch.get(_DIRECTIVE) == "delete" else map_at(merged(_merge(obj, patch), own))
    for operation in patch:
        obj = _operated([operation], obj) or obj
    return obj


def _merge(value: Json, patch: Json) -> Json:
    """kustomize knows no list keys of a custom kind, so a list is replaced whole."""
    if not isinstance(patch, dict):
        return patch
    result = dict(value) if isinstance(value, dict) and patch.get(_DIRECTIVE) != "replace" else {}
    for name, inner in patch.items():
        if inner is None or text_at(inner, _DIRECTIVE) == "delete":
            result.pop(name, None)
        elif name != _DIRECTIVE:
            result[name] = _merge(result.get(name), inner)
    return result


def _operated(listed: list[Json], obj: Object) -> Object | None:
    with contextlib.suppress(*_FAILURES):
        return map_at(jsonpatch.apply_patch(clone(obj), clone(listed), in_place=True))
    return None


def convert(patch: Draft, targets: Sequence[Target]) -> bool:
    """Whether one patch could be found that fits all its targets."""
    if isinstance(patch.content, list):
        return _convert_operations(patch, targets)
    stated = patch.value()
    if stated.get(_DIRECTIVE) == "delete":
        return True
    pairs = _converted_pairs(targets, [applied(stated, target.obj) for target in targets])
    if pairs is None:
        return False

    def fits() -> bool:
        return all(same(applied(patch.value(), before), after) for before, after in pairs)

    if fields := next((target.fields for target in targets if target.fields), None):
        fields.convert(patch, Log())
    for before, after in pairs:
        if not same(result := applied(patch.value(), before), after):
            patch.become(merged(patch.value(), _merge_between(result, after)))
    return fits()


def _converted_pairs(targets: Sequence[Target], results: Sequence[Object | None]) -> list[tuple[Object, Object]] | None:
    pairs = []
    for target, result in zip(targets, results, strict=True):
        before, after = target.convert(target.obj), result and target.convert(result)
        if not before or not after:
            return None
        pairs.append((before, after))
    return pairs


def _merge_between(old: Json, new: Json) -> Json:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    changed = {name: _merge_between(old.get(name), one) for name, one in new.items() if not same(old.get(name), one)}
    return changed | {name: None for name in old if name not in new}


def _convert_operations(patch: Draft, targets: Sequence[Target]) -> bool:
    converted: list[Draft] = []
    for draft in patch.content:
        stated = draft.value()
        results = [applied([stated], target.obj) or target.obj for target in targets]
        pairs = _converted_pairs(targets, results)
        if pairs is None:
            return False
        choices = _choices(stated, targets[0].fields, pairs)
        chosen = next((one for one in choices if all(same(_operated(one, old), new) for old, new in pairs)), None)
        if chosen is None:
            return False
        for operation in chosen[:1]:
            _give_value(draft, operation)
            converted.append(draft)
        converted += map(Draft.of, chosen[1:])
        targets = [target._replace(obj=result) for target, result in zip(targets, results, strict=True)]
    # kustomize refuses a patch that is empty.
    patch.content = converted or [Draft.of({"op": "test", "path": "/kind", "value": targets[0].obj["kind"]})]
    return True


def _give_value(draft: Draft, operation: Object) -> None:
    """A value that ends up inside a new one keeps its text, since quotes around `${VAR}` mean something."""
    old = draft.at("value")
    was = old and Draft(old.content, old.origin)
    draft.become(operation)
    new = draft.at("value")
    if was and new and new.children() and not was.children():
        inner = next((part for _, part in new.walk() if same(part.content, was.content)), None)
        if inner:
            inner.origin, new.origin = was.origin, None


def _choices(stated: Json, fields: Fields | None, pairs: list[tuple[Object, Object]]) -> Iterator[list[Json]]:
    """The smallest edit first."""
    if fields:
        location = operations.location_of(text_at(stated, "path"))
        target = fields.new_location(location)
        moved = map_at(stated) | {"path": operations.pointer(target)}
        yield [moved]
        value = dig(pairs[0][1], *target)
        if value is not ABSENT and "value" in moved:
            yield [moved | {"value": value}]
            yield [moved | {"op": "add", "value": value}]
    yield [stated]
    for before, after in pairs[:1]:
        yield list(_operations_between(before, after, ()))


def _operations_between(old: Json, new: Json, location: Location) -> Iterator[Object]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in (name for name in old if name not in new):
            yield {"op": "remove", "path": operations.pointer((*location, name))}
        for name, value in new.items():
            if name in old:
                yield from _operations_between(old[name], value, (*location, name))
            else:
                yield {"op": "add", "path": operations.pointer((*location, name)), "value": value}
    elif isinstance(old, list) and isinstance(new, list) and abs(len(old) - len(new)) <= 1:
        yield from _operations_between_lists(old, new, location)
    elif not same(old, new):
        yield {"op": "replace", "path": operations.pointer(location), "value": new}


def _operations_between_lists(old: list[Json], new: list[Json], location: Location) -> Iterator[Object]:
    pairs = list(zip(old, new, strict=False))
    at = next((index for index, pair in enumerate(pairs) if not same(*pair)), len(pairs))
    if len(old) > len(new):
        yield {"op": "remove", "path": operations.pointer((*location, at))}
        old = old[:at] + old[at + 1 :]
    elif len(old) < len(new):
        yield {"op": "add", "path": operations.pointer((*location, APPEND if at == len(old) else at)), "value": new[at]}
        old = [*old[:at], new[at], *old[at:]]
    for index, pair in enumerate(zip(old, new, strict=True)):
        yield from _operations_between(*pair, (*location, index))


def edits_by_hand(patch: Json, fields: Fields) -> list[str]:
    """What has to change in a patch whose targets are not known."""
    log = Log()
    if isinstance(patch, dict):
        fields.convert(Draft.of(patch, ()), log)
        return [step.words for step in (*log.edits, *log.obstacles)]
    edits = []
    for operation in patch if isinstance(patch, list) else ():
        location = operations.location_of(text_at(operation, "path"))
        listed = fields.argument_list_around(location)
        operations.converted_at(location, Draft.of(dig(operation, "value") or "value"), fields, log := Log())
        edits += fields.edits_within(listed) if listed else [step.words for step in log.edits]
    return edits
