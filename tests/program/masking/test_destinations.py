"""Credentials in the address of a host's cluster."""

import pytest

from support.changes import Changing, workers
from support.programs import FORMATS
from support.repository import config

APPLICATION = {
    "apiVersion": "argoproj.io/v1alpha1",
    "kind": "Application",
    "metadata": {"name": "far", "namespace": "argocd"},
    "spec": {
        "source": {"repoURL": "git@git.example.com:platform/fleet", "path": "app"},
        "destination": {"server": "https://bot:Canary7@far.example.com"},
    },
}


@pytest.mark.parametrize("output", FORMATS)
def test_they_are_masked_where_a_report_says_what_it_left_out(tmp_path, output):
    repo = Changing(tmp_path / "repo")
    repo.change({"far.yaml": APPLICATION, "app/a.yaml": config("a")}, {"app/a.yaml": config("b")})
    done = repo.run("plan", "--base-ref", "main", "--output", output, status=0)
    assert "Canary7" not in done.stdout + done.stderr
    assert "far.example.com" in done.stdout or output in ("unified", "patch")


def test_init_does_not_copy_them(tmp_path):
    repo = Changing(tmp_path / "repo")
    repo.change({"far.yaml": APPLICATION, "app/web.yaml": workers()}, {})
    repo.run("init", status=0)
    assert "bot:***@far.example.com" in (repo.root / ".capi-diff.yaml").read_text()
