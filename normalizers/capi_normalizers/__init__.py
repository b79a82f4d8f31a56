"""Compare Kubernetes manifests with live objects, and explain what controllers and the API server wrote.

The names here are the public API (docs/python-api.md). Every module of the package is private.
"""

from .catalog import Catalog, Pack, load_pack
from .comparison import compare
from .errors import InputError
from .findings import Cause, Effect, Finding, Report, Result, Skipped
from .objects import Identity
from .paths import show as format_path
from .rewrite import normalize
from .rules import Rule
from .values import ABSENT

__all__ = [
    "ABSENT",
    "Catalog",
    "Cause",
    "Effect",
    "Finding",
    "Identity",
    "InputError",
    "Pack",
    "Report",
    "Result",
    "Rule",
    "Skipped",
    "compare",
    "format_path",
    "load_pack",
    "normalize",
]
