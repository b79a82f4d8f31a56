"""The checkout, its pages, and the recorded cases that may lie beside it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "cases").is_dir(), reason="the recorded cases are not beside the checkout"
)


def recorded_cases(ending=""):
    return sorted(SHARED.glob(f"cases/*{ending}"))
