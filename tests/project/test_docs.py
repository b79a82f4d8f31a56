"""The links and the examples of the docs."""

import re
import sys

import pytest

import capi_normalizers
from support import sessions
from support.places import PAGES, ROOT
from support.programs import run


def test_the_public_api_is_documented():
    page = (ROOT / "docs/python-api.md").read_text()
    assert [name for name in capi_normalizers.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_to_a_heading_finds_it(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], file


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_hold_and_its_sessions_run(page, tmp_path):
    text = page.read_text()
    assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (page.parent / link).exists()] == []
    sessions.play(text, tmp_path)
    for program in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        run(sys.executable, "-c", program, cwd=tmp_path, status=0)
