"""Compare Kubernetes manifests with live objects, and explain what controllers and the API server wrote.

The names here are the public API (docs/python-api.md). Every module of the package is private.
"""

from .admission import Admission, admit
from .authoring.load import load_pack
from .drift.compare import compare
from .model.errors import InputError, ManifestError, PackError, UsageError
from .model.objects import Identity
from .model.paths import show as format_path
from .model.values import ABSENT
from .normalization import normalize
from .results import Cause, Effect, Finding, Report, Result, Skipped
from .rules.catalog import Catalog, Pack
from .rules.rule import Rule

__all__ = [
    "ABSENT",
    "Admission",
    "Catalog",
    "Cause",
    "Effect",
    "Finding",
    "Identity",
    "InputError",
    "ManifestError",
    "Pack",
    "PackError",
    "Report",
    "Result",
    "Rule",
    "Skipped",
    "UsageError",
    "admit",
    "compare",
    "format_path",
    "load_pack",
    "normalize",
]
