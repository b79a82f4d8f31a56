"""Why the API server or an admission webhook turns an object down."""

from typing import NamedTuple

from ..model import paths
from ..model.paths import Path
from ..rules import rule as engine_rules
from ..rules.rule import EffectName, Rule


class Refusal(NamedTuple):
    """The path is spelled as at v1beta2 where only a ClusterClass shows the fault, and otherwise as in Git."""

    path: Path
    complaint: str
    """It follows the path in a sentence, and never quotes a value."""
    rule: Rule = engine_rules.BY_CLASS
    effect: EffectName = EffectName.REFUSED
    """`unknown` for a check that could not be made."""

    @property
    def is_certain(self) -> bool:
        return self.effect is not EffectName.UNKNOWN

    def __str__(self) -> str:
        return f"{paths.show_named(self.path)} {self.complaint}".strip()

    def beneath(self, holder: Path, rule: Rule = engine_rules.BY_CLASS) -> "Refusal":
        return Refusal((*holder, *self.path), self.complaint, rule, self.effect)


def origin(release: str) -> str:
    return f" (by the CRD of {release}; if you run a later release, give its CRD with --crds)" if release else ""
