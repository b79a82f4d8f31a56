"""All checks, in one order."""

from ..findings import Report
from ..stage import Knowledge
from . import edits, gates, providers, references
from .inputs import Inputs, Remark


def remarks(report: Report, knowledge: Knowledge) -> list[Remark]:
    inputs = Inputs(report, knowledge)
    return [remark for module in (gates, providers, references, edits) for remark in module.check(inputs)]
