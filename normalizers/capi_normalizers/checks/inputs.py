"""What the checks work on: a comparison, the table of facts, and the controllers' Deployments."""

import os
from functools import cache
from typing import NamedTuple

from ..drift.compare import Compared, Comparison
from ..knowledge import Knowledge
from ..kubeyaml import reader
from ..model.objects import GroupKind, Identity
from ..model.values import Object
from ..results import Unserved


class Inputs(NamedTuple):
    compared: list[Compared]
    manifests: list[tuple[Identity, Object]]
    manifests_by_kind: dict[GroupKind, list[tuple[Identity, Object]]]
    knowledge: Knowledge
    unserved: Unserved | None
    """None if the live side came from files."""
    findings_only: bool

    @classmethod
    def of(cls, comparison: Comparison, unserved: Unserved | None, findings_only: bool) -> "Inputs":
        compared = list(comparison.compared.values())
        manifests = [(one.identity, one.desired) for one in compared if one.desired]
        by_kind: dict[GroupKind, list[tuple[Identity, Object]]] = {}
        for identity, obj in manifests:
            by_kind.setdefault(identity.group_kind, []).append((identity, obj))
        return cls(compared, manifests, by_kind, comparison.knowledge, unserved, findings_only)

    def how_to_supply(self, what: str) -> str:
        """Advice for the way in which the live side was given."""
        return (
            f"add {what} to --live"
            if self.unserved is None
            else f"check that the cluster has {what}, and that you may read them"
        )


@cache
def facts() -> Object:
    with open(os.path.join(os.path.dirname(__file__), "facts.yaml"), encoding="utf-8") as file:
        return reader.read(file.read(), "facts.yaml")[0].value  # type: ignore[no-any-return]
