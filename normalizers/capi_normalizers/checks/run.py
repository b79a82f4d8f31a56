"""All checks, in one order."""

from ..drift.compare import Comparison
from . import feature_gates, operator, refused_edits, served_versions
from .inputs import Inputs
from .remarks import Remark, Unserved


def remarks(comparison: Comparison, unserved: Unserved | None = None) -> list[Remark]:
    inputs = Inputs.of(comparison, unserved)
    checks = (feature_gates.check, operator.check, served_versions.check, refused_edits.check)
    return [remark for check in checks for remark in check(inputs)]
