"""Changes to a value, as data."""

from collections.abc import Iterable
from typing import NamedTuple

from .values import ABSENT, Json, Location, Object, clone, dig


class Edit(NamedTuple):
    """Put `value` at a location, drop the field if `value` is ABSENT, or give a list's items the `order`."""

    location: Location
    value: Json = ABSENT
    order: tuple[int, ...] = ()


def apply(document: Object, edits: Iterable[Edit]) -> Object:
    """A copy of the document with the edits made, in their order."""
    result: Object = clone(document)
    for edit in edits:
        holder, step = dig(result, *edit.location[:-1]), edit.location[-1]
        if edit.order:
            holder[step] = [holder[step][index] for index in edit.order]
        elif edit.value is ABSENT:
            del holder[step]
        else:
            holder[step] = edit.value
    return result
