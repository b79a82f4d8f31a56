"""The links and the examples of the docs."""

import re
import shutil
import sys

import pytest

import capi_normalizers
from support.places import PAGES, ROOT
from support.programs import require, run

AUTHOR = {f"GIT_{role}_{key}": "a@example.com" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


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
    """A `console` block is a session: each `$` line runs in a copy of examples/, and prints what follows it."""
    text = page.read_text()
    assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (page.parent / link).exists()] == []
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    require(*re.findall(r"\| (jq) ", text), *["git", "helm", "kustomize", "flux"] * ("examples/fleet" in text))
    folder = tmp_path
    for session in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
            assert run("bash", "-c", command, cwd=folder, env=AUTHOR).stdout == expected, command
            folder /= "".join(re.findall(r"^cd (\S+)$", command))
    for program in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        run(sys.executable, "-c", program, cwd=tmp_path, status=0)
