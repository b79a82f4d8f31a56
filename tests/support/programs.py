"""Running programs as a user does."""

import os
import subprocess

import pytest

import apiserver
from support.objects import dump

FORMATS = ("text", "unified", "json", "patch", "markdown")


def require(*programs):
    if missing := apiserver.lacking(*programs):
        _cannot_run(f"needs {', '.join(missing)}: install micromamba or conda, or set KUBEBUILDER_ASSETS")


def older_tools():
    """An environment in which kubectl is 1.33 and helm is 3."""
    if not os.environ.get("OLDER_TOOLS"):
        _cannot_run("needs kubectl 1.33 and Helm 3: install micromamba or conda, or set OLDER_TOOLS")
    return {"PATH": os.environ["OLDER_TOOLS"] + os.pathsep + os.environ["PATH"]}


def _cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run(*command, stdin="", env=None, status=None, **options):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(
        list(map(str, command)), input=data, env=os.environ | (env or {}), capture_output=True, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def capi_diff(*arguments, **options):
    return run("capi-diff", *arguments, **options)


def save(path, *contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("---\n".join(part if isinstance(part, str) else dump(part) for part in contents).encode())
    return str(path)


def git(folder, *arguments):
    who = ("-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "init.defaultBranch=main")
    return run("git", *who, *arguments, cwd=folder, status=0).stdout.strip()


def commit(folder):
    """Commit all that a folder holds, in a repository that is made if need be."""
    for arguments in (["init"], ["add", "--all"], ["commit", "--allow-empty", "--message=a"]):
        git(folder, *arguments)
    return git(folder, "rev-parse", "HEAD")
