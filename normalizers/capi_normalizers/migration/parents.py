"""Parents that v1beta2 does not store.

Read at v1beta1, a template has structs such as `apiServer: {}` although Git states none, and patches count on them.
At v1beta2 a patch has to make them, and only when something fills them, since an empty one is refused.
"""

from ..model.values import ABSENT, Json, Location, dig
from ..versions import Log, Step
from . import operations, template_text
from .argument_lists import Addition
from .operations import Operation, Use


def convert(every: list[Operation], log: Log) -> list[Addition]:
    """`every` is at v1beta2. Gives back the patches to add before all others, outer parents first."""
    needs: dict[tuple[Use, Location], list[Operation]] = {}
    for number, operation in enumerate(every):
        location = operation.location
        for use in operation.uses if operation.text("op") == "add" else ():
            earlier = [one for one in every[:number] if use in one.uses]
            for parent in (location[:end] for end in range(1, len(location))):
                if isinstance(parent[-1], int):
                    break
                if not _is_there(parent, use, earlier, operation):
                    needs.setdefault((use, parent), []).append(operation)
    additions = []
    for (use, parent), needing in sorted(needs.items(), key=lambda need: len(need[0][1])):
        enabled_if = template_text.any_of([operation.enabled_if for operation in needing])
        if enabled_if is None:
            edit = f"add {operations.pointer(parent)}, which v1beta2 does not store, in a patch before this one"
            log.obstacles.append(Step(needing[0].where, edit))
        additions.append(Addition("parents", enabled_if or "", use, operations.adding(parent, _empty(parent, use))))
    return additions


def _empty(parent: Location, use: Use) -> dict[str, Json]:
    return {"value": [] if use.fields.is_list(parent) else {}}


def _is_there(parent: Location, use: Use, earlier: list[Operation], operation: Operation) -> bool:
    """Whether the template has it, or a patch that runs whenever this one does. Such a patch is mended if need be."""
    for one in reversed(earlier):
        covers = one.location == parent or operations.is_beneath(parent, one.location)
        if covers and one.enabled_if in ("", operation.enabled_if):
            if one.text("op") == "remove" or _lacks(one, parent[len(one.location) :]):
                _make_before(operation, parent, use)
            return True
    return dig(use.stored, *parent) is not ABSENT


def _lacks(operation: Operation, inner: Location) -> bool:
    shape = operations.parsed(operation.text("valueFrom", "template"))
    value = shape.value if shape else dig(operation.draft.value(), "value")
    return isinstance(value, dict) and dig(value, *inner) is ABSENT


def _make_before(operation: Operation, parent: Location, use: Use) -> None:
    making = operations.adding(parent, _empty(parent, use))
    if all(one.value() != making.value() for one in operation.definition.items_at("jsonPatches")):
        operation.replace_by([making, operation.draft])
