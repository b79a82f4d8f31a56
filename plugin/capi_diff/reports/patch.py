"""One RFC 6902 patch per drifted object, for `kubectl patch --type json`."""

from capi_normalizers.model import paths
from capi_normalizers.model.values import Object

from . import json_report
from .shown import Patch


def render(patches: list[Patch]) -> tuple[str, list[str]]:
    """The patches, and notes on what they leave out."""
    notes = [
        f"the patch for {patch.identity.kind} {patch.identity.name} is withheld, since it would hold a secret; "
        "apply its manifest instead"
        for patch in patches
        if patch.withheld
    ]
    return json_report.dumps(list(map(_entry, patches))), notes


def _entry(patch: Patch) -> Object:
    entry = json_report.named(patch.identity, patch.api_version) | {"status": patch.status}
    entry["patch"] = [operation.as_json() for operation in patch.operations]
    return entry | {"withheld": list(map(paths.pointer, patch.withheld))} if patch.withheld else entry
