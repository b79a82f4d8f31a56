"""Flux's `Kustomization.spec.ignore`: JSON Pointers, which know no key and no value."""

import re

from capi_normalizers import ABSENT, Identity
from capi_normalizers.drift.noise import Noise
from capi_normalizers.model import paths
from capi_normalizers.model.values import Object

from .ignore_rules import IgnoreEntry, Mendable, NoRule, Syntax


def _entry(noise: Noise) -> IgnoreEntry:
    finding = noise.finding
    if finding.desired is not ABSENT:
        raise Mendable("Git sets this path, and a change to an ignored path never arrives.")
    if noise.route[-1].indexes:
        raise NoRule(
            "an index would also hide an item that Git adds. Flux keeps the item if the list is "
            "keyed; else list it in Git."
        )
    if finding.desired_location != finding.live_location:
        raise NoRule("Git has the item at another index than the cluster. Sync first.")
    where = ", in any item that moves to this index." if finding.positions else "."
    return IgnoreEntry(paths.pointer(finding.live_location), f"whatever Git or a person later puts at this path{where}")


def _target(identity: Identity) -> Object:
    """Flux reads each of these as an anchored regular expression."""
    fields = identity._asdict()
    return {
        "target": {name: re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", value) for name, value in fields.items() if value}
    }


SYNTAX = Syntax(
    "For a Kustomization's spec, on Flux 2.9 or later. Make these again whenever a list changes, "
    "since they go by index.",
    "ignore",
    "paths",
    _target,
    _entry,
)
