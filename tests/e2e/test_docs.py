"""The docs' commands that need a cluster."""

import re
import shutil

import pytest

from support.places import PAGES, ROOT
from support.programs import require, run


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = (line for block in blocks for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if re.search(r"(^|\| |=)capi-diff\b", line) and "argocd app" not in line]


@pytest.mark.parametrize("page", list(filter(commands_in, PAGES)), ids=lambda page: page.name)
def test_a_pages_cluster_commands_run(page, server, tmp_path):
    """In an `sh` block, each line that runs capi-diff does so against a real server, with `clusters/` as its Git."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    require("flux", "kustomize")
    for folder in ("clusters", "overlay"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.yaml").write_text(
            (ROOT / "examples/subnets/desired.yaml").read_text().replace("shop", "docs")
        )
    (tmp_path / "overlay/kustomization.yaml").write_text("resources: [a.yaml]")
    shutil.copy(ROOT / "examples/flux/fleet.yaml", tmp_path)
    server.kubectl("apply", "-f", str(tmp_path / "clusters"))
    if page.name == "flux.md":
        labels = ("kustomize.toolkit.fluxcd.io/name=fleet", "kustomize.toolkit.fluxcd.io/namespace=flux-system")
        server.kubectl("label", "-f", str(tmp_path / "clusters"), *labels)
    for line in commands_in(page):
        done = run("bash", "-o", "pipefail", "-c", line, cwd=tmp_path, env=server.env)
        assert done.returncode == 0, (line, done.stderr)
