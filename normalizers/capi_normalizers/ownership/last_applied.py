"""The manifest that a client-side apply leaves in an annotation."""

import json

from ..model import objects
from ..model.values import Object, text_at, too_deep


def read(live: Object) -> Object | None:
    """The annotation's manifest. One that a controller copied from another object says nothing of this one."""
    text = text_at(objects.annotations(live), objects.LAST_APPLIED)
    try:
        manifest = text and json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or too_deep(manifest):
        return None
    return manifest if text_at(manifest, "kind") in ("", text_at(live, "kind")) else None
