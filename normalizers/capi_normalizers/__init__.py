"""Compare Kubernetes manifests with live objects, and explain what controllers and the API server wrote.

The names here are the public API (docs/python-api.md). Every module of the package is private.
"""

from .api import admit, compare, load_pack, normalize, plan
from .machines import Group, Size
from .model.errors import InputError, ManifestError, PackError, UsageError
from .model.objects import Identity
from .model.paths import show as format_path
from .model.values import ABSENT
from .results import Cause, Effect, Finding, Refused, Report, Result, Skipped, Stalled
from .rules.catalog import Catalog, Pack
from .rules.rule import Rule
from .rulings import Admission

__all__ = [
    "ABSENT",
    "Admission",
    "Catalog",
    "Cause",
    "Effect",
    "Finding",
    "Group",
    "Identity",
    "InputError",
    "ManifestError",
    "Pack",
    "PackError",
    "Refused",
    "Report",
    "Result",
    "Rule",
    "Size",
    "Skipped",
    "Stalled",
    "UsageError",
    "admit",
    "compare",
    "format_path",
    "load_pack",
    "normalize",
    "plan",
]
