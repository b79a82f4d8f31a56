"""Flux's `Kustomization.spec.ignore`: JSON Pointers, which know no key and no value."""

import re

from capi_normalizers import ABSENT, Result, paths
from capi_normalizers.values import Object

from .ignore_rules import Host, Noise, Refusal


def _entry(noise: Noise) -> tuple[str, str]:
    spot = noise.spot
    if spot.desired is not ABSENT:
        advice = "Drop the field from Git." if noise.rule.type == "delegated" else "Run normalize before publishing."
        raise Refusal(f"Git sets this path, and a change to an ignored path never arrives. {advice}")
    if spot.indexes:
        raise Refusal(
            "an index would also hide an item that Git adds. Flux keeps the item if the list is "
            "keyed; else list it in Git."
        )
    if spot.desired_location != spot.live_location:
        raise Refusal("Git has the item at another index than the cluster. Sync first.")
    risk = "whatever Git or a person later puts at this path" + (
        ", in any item that moves to this index." if spot.in_list else "."
    )
    return paths.pointer(spot.live_location), risk


def _target(result: Result) -> Object:
    """Flux reads each of these as an anchored regular expression."""
    fields = result.identity._asdict()
    return {
        "target": {name: re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", value) for name, value in fields.items() if value}
    }


HOST = Host(
    "For a Kustomization's spec, on Flux 2.9 or later. Make these again whenever a list changes, "
    "since they go by index.",
    "ignore",
    "paths",
    _target,
    _entry,
)
