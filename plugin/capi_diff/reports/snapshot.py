"""Live objects as a file, for a later run without credentials."""

import json
from collections.abc import Iterable

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object


def render(live: Iterable[Object]) -> str:
    """A JSON List with one object a line, in order of identity, so that two snapshots diff well."""
    items = (json.dumps(obj, sort_keys=True) for obj in sorted(live, key=objects.identify))
    return '{"apiVersion": "v1", "kind": "List", "items": [\n' + ",\n".join(items) + "\n]}\n"
