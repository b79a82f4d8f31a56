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


class Rest(NamedTuple):
    """What a converted patch makes of one target, and what it should."""

    made: Object
    wanted: Object

    def as_operations(self) -> list[Object]:
        return list(_operations_between(self.made, self.wanted, ()))

    def as_merge(self) -> Object:
        names = {name: value for name, value in self.made["metadata"].items() if name in ("name", "namespace")}
        own = {"apiVersion": self.made["apiVersion"], "kind": self.made["kind"], "metadata": names}
        return map_at(merged(own, _merge_between(self.made, self.wanted)))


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


def convert(patch: Draft, targets: Sequence[Target]) -> list[Rest] | None:
    """Gives back what each target needs beyond the patch, or None if that takes an edit by hand.

    Targets that share a patch may differ in an argument list, and then no one patch keeps each of them sorted.
    """
    stated = patch.value()
    if dig(stated, _DIRECTIVE) == "delete":
        return [Rest(target.obj, target.obj) for target in targets]
    pairs = _converted_pairs(targets, [applied(stated, target.obj) for target in targets])
    if pairs is None:
        return None
    if isinstance(patch.content, list):
        _convert_operations(patch, targets, [before for before, _ in pairs])
        results = [_operated(patch.value(), before) for before, _ in pairs]
    else:
        _convert_merge(patch, targets[0].fields, pairs)
        results = [applied(patch.value(), before) for before, _ in pairs]
    rests = [Rest(result, after) for result, (_, after) in zip(results, pairs, strict=True) if result]
    return rests if len(rests) == len(targets) else None


def _convert_merge(patch: Draft, fields: Fields | None, pairs: list[tuple[Object, Object]]) -> None:
    if fields:
        fields.convert(patch, Log())
    lacking = [_merge_between(applied(patch.value(), before), after) for before, after in pairs]
    if all(same(one, lacking[0]) for one in lacking):
        patch.become(merged(patch.value(), lacking[0]))
        return
    for one in lacking:
        _take_out(patch, one)


def _take_out(patch: Draft, lacking: Json) -> None:
    """What some target gets wrong goes to the targets' own patches."""
    for name, inner in lacking.items():
        if part := patch.at(name):
            if isinstance(inner, dict) and isinstance(part.content, dict):
                _take_out(part, inner)
            if not isinstance(inner, dict) or not part.content:
                del patch.content[name]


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


def _convert_operations(patch: Draft, targets: Sequence[Target], made: list[Object]) -> None:
    """An operation for which no form fits every target is left out, and so is one that then fails on what is `made`."""
    converted: list[Draft] = []
    for draft in patch.content:
        stated = draft.value()
        results = [applied([stated], target.obj) or target.obj for target in targets]
        pairs = _converted_pairs(targets, results) or []
        choices = _choices(stated, targets[0].fields, pairs) if pairs else ()
        chosen = next((one for one in choices if all(same(_operated(one, old), new) for old, new in pairs)), [])
        further = [result for obj in made if (result := _operated(chosen, obj))]
        if chosen and len(further) == len(made):
            made = further
            draft.become(chosen[0])
            converted += [draft, *map(Draft.of, chosen[1:])]
        targets = [target._replace(obj=result) for target, result in zip(targets, results, strict=True)]
    # kustomize refuses a patch that is empty.
    patch.content = converted or [Draft.of({"op": "test", "path": "/kind", "value": targets[0].obj["kind"]})]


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
