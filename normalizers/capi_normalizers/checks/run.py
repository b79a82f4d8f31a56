"""All checks, in one order."""

from ..drift.compare import Comparison
from . import feature_gates, operator, refused_edits, served_versions, unguarded
from .inputs import Inputs
from .remarks import Level, Remark, Unserved


def remarks(comparison: Comparison, unserved: Unserved | None = None, findings_only: bool = False) -> list[Remark]:
    inputs = Inputs.of(comparison, unserved, findings_only)
    checks = (feature_gates.check, operator.check, served_versions.check, refused_edits.check, unguarded.check)
    found = (remark for check in checks for remark in check(inputs))
    return [remark for remark in found if remark.level is Level.FINDING or not findings_only]
