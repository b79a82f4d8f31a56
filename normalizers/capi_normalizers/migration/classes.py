"""Moving a ClusterClass on to its templates at v1beta2: references, selectors, patches and builtin variables.

No webhook does this. The controller reads a template at the version in the class's reference, so a class that keeps
v1beta1 there stops working when that version is no longer served.
"""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import partial

from ..clusterapi import conversion
from ..model import objects, paths
from ..model.drafts import Draft
from ..model.objects import Identity
from ..model.values import Location, Object, map_at, text_at
from ..topology import patches, sections
from ..topology.sections import WORKERS, Section
from ..versions import NEW, Log, Step
from ..versions.fields import Fields
from . import argument_lists, operations, parents, template_text
from .argument_lists import Addition
from .operations import Operation, Use

FindFields = Callable[[Object], Fields | None]
"""Takes an object or a reference. None for one that needs no conversion."""
FindTemplate = Callable[[Identity], Object | None]
"""Gives a template at v1beta2."""
_PATCHES = ("spec", "patches")
_BUILTIN = re.compile(r"\bbuiltin(?:\.\w+)+")


def convert(owner: Draft, fields_of: FindFields, find: FindTemplate, log: Log) -> None:
    """The class's own fields are at v1beta2 already."""
    uses = _uses(owner.value(), fields_of, find)
    reaching = _operations(owner, uses, fields_of)
    for use in {use: one for one in reaching for use in one.uses if use.stored is None}:
        where = next(one.where for one in reaching if use in one.uses)
        log.obstacles.append(Step(where, f"name the file that holds {use.name} too; this patch depends on it"))
    if log.obstacles:
        return
    _rename_builtins(owner, log)
    single = [one for one in reaching if one.fields.argument_list_around(one.location) not in (None, one.location)]
    last = argument_lists.convert(reaching, log)
    whole = [one for one in reaching if one not in single and one.draft in one.definition.items_at("jsonPatches")]
    cleared = [one for one in whole if operations.clears_another(one, reaching)]
    for operation in cleared:
        if any(operations.is_beneath(one.location, operation.location) for one in _after(operation, reaching)):
            edit = f"{operation.text('path')} is emptied here and filled again later; write it once, in one patch"
            log.obstacles.append(Step(operation.where, edit))
    for operation in whole:
        operations.convert(operation, log, clears_another=operation in cleared)
    _drop_emptied(owner, reaching, log)
    _add(owner, last, len(owner.items_at(*_PATCHES)), log)
    _add(owner, parents.convert(_operations(owner, uses, fields_of), log), 0, log)
    for location, part in owner.walk():
        is_naming = location[-1:] in (("templateRef",), ("selector",)) and "variables" not in location[:2]
        if is_naming and (fields := fields_of(map_at(part.value()))):
            version = part.content["apiVersion"]
            version.content = fields.api_version
            log.edits.append(
                Step(version.origin or (), f"set {paths.show(location)}.apiVersion to {fields.api_version}")
            )


def _after(operation: Operation, every: list[Operation]) -> list[Operation]:
    return [one for one in every[every.index(operation) + 1 :] if set(one.uses) & set(operation.uses)]


def _uses(owner: Object, fields_of: FindFields, find: FindTemplate) -> list[tuple[Use, Section, str]]:
    uses = []
    for (section, worker_class), entry in sections.of_class(owner).items():
        for reference in (sections.reference(entry, slot) for slot in sections.SLOTS[section]):
            if fields := fields_of(reference):
                identity = Identity(*fields.kind, objects.identify(owner).namespace, text_at(reference, "name"))
                resources: Object = {"controlPlane": True}
                if section in WORKERS:
                    resources = {f"{section.singular}Class": {"names": [worker_class]}}
                selector = {"apiVersion": reference["apiVersion"], "kind": identity.kind, "matchResources": resources}
                uses.append((Use(fields, str(identity), selector, find(identity)), section, worker_class))
    return uses


def _operations(owner: Draft, uses: list[tuple[Use, Section, str]], fields_of: FindFields) -> list[Operation]:
    """A definition that selects no template is converted too, as if for an empty one."""
    found = []
    for patch in owner.items_at(*_PATCHES):
        for definition in patch.items_at("definitions"):
            selector = map_at(definition.value(), "selector")
            selected = [use for use, *part in uses if patches.selects(selector, use.selector, *part)]  # type: ignore[arg-type]
            if not selected and (fields := fields_of(selector)):
                selected = [Use(fields, "", selector, {})]
            for draft in definition.items_at("jsonPatches") if selected else ():
                if isinstance(draft.content, dict):
                    found.append(Operation(draft, definition, patch, selected, draft.origin or patch.origin or ()))
    return found


def _texts_of_patches(owner: Draft) -> Iterator[tuple[Draft, bool]]:
    """Each with whether it is a template, and not the name of a variable."""
    for patch in owner.items_at(*_PATCHES):
        for location, part in patch.walk():
            is_code = location == ("enabledIf",) or (location[-2:-1] == ("valueFrom",) and "value" not in location)
            if is_code and isinstance(part.content, str):
                yield part, location[-1] != "variable"


def _rename_builtins(owner: Draft, log: Log) -> None:
    for part, is_template in _texts_of_patches(owner):
        rename = partial(_renamed, where=part.origin or (), log=log)
        part.content = template_text.with_actions(part.content, rename) if is_template else rename(part.content)


def _renamed(code: str, where: Location, log: Log) -> str:
    for name in dict.fromkeys(_BUILTIN.findall(code)):
        if name in conversion.RENAMED_BUILTINS:
            log.edits.append(Step(where, f"write {conversion.RENAMED_BUILTINS[name]} for {name}"))
        if name in conversion.REMOVED_BUILTINS:
            advice = conversion.REMOVED_BUILTINS[name]
            log.obstacles.append(Step(where, f"no release that serves {NEW} has {name}; {advice}"))
    return _BUILTIN.sub(lambda found: conversion.RENAMED_BUILTINS.get(found[0], found[0]), code)


def _drop_emptied(owner: Draft, reaching: list[Operation], log: Log) -> None:
    for definition, patch in {one.definition: one.patch for one in reaching}.items():
        if not definition.items_at("jsonPatches"):
            patch.items_at("definitions").remove(definition)
            if not patch.items_at("definitions"):
                owner.items_at(*_PATCHES).remove(patch)
                name = text_at(patch.value(), "name")
                log.notes.append(Step(patch.origin or (), f"dropped the patch {name}, of which nothing is left"))
    if reaching and not owner.items_at(*_PATCHES):
        del owner.content["spec"].content["patches"]


def _add(owner: Draft, additions: list[Addition], at: int, log: Log) -> None:
    """Neighbours with one name and one condition share a patch."""
    taken = {text_at(patch.value(), "name") for patch in owner.items_at(*_PATCHES)}
    added = []
    for (stem, enabled_if), alike in itertools.groupby(additions, lambda one: (one.name, one.enabled_if)):
        names = (f"{NEW}-{stem}" + (f"-{number}" if number > 1 else "") for number in itertools.count(1))
        taken.add(name := next(name for name in names if name not in taken))
        by_use: dict[Use, list[Object]] = {}
        for addition in alike:
            by_use.setdefault(addition.use, []).append(addition.operation.value())
        definitions = [{"selector": use.selector, "jsonPatches": listed} for use, listed in by_use.items()]
        condition = {"enabledIf": enabled_if} if enabled_if else {}
        added.append(Draft.of({"name": name, **condition, "definitions": definitions}))
        written = ", ".join(dict.fromkeys(one["path"] for listed in by_use.values() for one in listed))
        log.notes.append(Step(_PATCHES, f"added the patch {name}, which writes {written}"))
    if added:
        owner.content["spec"].content.setdefault("patches", Draft([], _PATCHES)).content[at:at] = added
