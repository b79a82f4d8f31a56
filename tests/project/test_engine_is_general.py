"""Providers are data."""

import re

from capi_normalizers import Catalog
from support.places import ROOT


def test_no_python_file_names_a_providers_kind():
    groups = ("infrastructure.", "controlplane.", "bootstrap.", "operator.")
    named = (kind for typed in Catalog().typed_rules() for kind in typed.scope.kinds)
    kinds = {kind for group, kind in named if group.startswith(groups)}
    sources = [path for root in ("normalizers", "plugin") for path in (ROOT / root).rglob("*.py")]
    assert sources and [path.name for path in sources if kinds & set(re.findall(r"\w+", path.read_text()))] == []
