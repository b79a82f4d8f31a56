"""Live objects as a file that holds no secret, for a later run without credentials."""

import json
from collections.abc import Iterable

from capi_normalizers import objects
from capi_normalizers.objects import WITHHELD
from capi_normalizers.values import Object, map_at, text_at

from .. import redact


def render(live: Iterable[Object]) -> str:
    """A JSON List with one object a line, in order of identity, so that two snapshots diff well."""
    items = (json.dumps(_without_secrets(obj), sort_keys=True) for obj in sorted(live, key=objects.identify))
    return '{"apiVersion": "v1", "kind": "List", "items": [\n' + ",\n".join(items) + "\n]}\n"


def _without_secrets(obj: Object) -> Object:
    kind = objects.group_kind(obj)
    safe: Object = redact.masked(kind, (), obj, mask=WITHHELD)
    if applied := text_at(objects.annotations(obj), objects.LAST_APPLIED):
        # The annotation's keys are what shows a removal from Git, so they stay.
        try:
            manifest = json.dumps(redact.masked(kind, (), json.loads(applied), mask=WITHHELD))
        except ValueError:
            manifest = WITHHELD
        map_at(safe, "metadata", "annotations")[objects.LAST_APPLIED] = manifest
    return safe
