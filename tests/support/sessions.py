"""A `console` block of the docs is a session: each `$` line runs in a copy of examples/, and prints what follows it."""

import re
import shutil

from support.places import ROOT
from support.programs import require, run

_AUTHOR = {f"GIT_{role}_{key}": "a@example.com" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def play(text, folder, **env):
    shutil.copytree(ROOT / "examples", folder / "examples")
    require(*re.findall(r"\| (jq) ", text), *["git", "helm", "kustomize", "flux"] * ("examples/fleet" in text))
    for session in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
            done = run("bash", "-c", command, cwd=folder, env=_AUTHOR | env)
            assert done.stdout == expected and "capi-diff: error" not in done.stderr, command
            folder /= "".join(re.findall(r"^cd (\S+)$", command))
