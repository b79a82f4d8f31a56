"""Installing from a wheel and from Git."""

import os
import re
import sys

import pytest

from support import sessions
from support.places import ROOT
from support.programs import commit, require, run


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of what the Dockerfile copies, which proves that list complete too."""
    require("git")
    home = tmp_path_factory.mktemp("checkout")
    for names in re.findall(r"^COPY (.*) /src", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        run("cp", "-R", *names.split(), home, cwd=ROOT, status=0)
    commit(home)
    return home


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Both installs share it, so that the dependencies are fetched once."""
    home = tmp_path_factory.mktemp("env")
    run(sys.executable, "-m", "venv", "--without-pip", home, status=0)
    return home


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_tutorial(checkout, environment, tmp_path, source):
    pip, target = (sys.executable, "-m", "pip"), f"git+file://{checkout}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, checkout, status=0)
        (target,) = tmp_path.glob("*.whl")
    run(*pip, "--python", environment, "install", "--no-compile", target, status=0)
    path = f"{environment}/bin{os.pathsep}{os.environ['PATH']}"
    try:
        sessions.play((ROOT / "docs/tutorial.md").read_text(), tmp_path, PATH=path, PYTHONDONTWRITEBYTECODE="")
    finally:
        run(*pip, "--python", environment, "uninstall", "--yes", "capi-diff", status=0)
