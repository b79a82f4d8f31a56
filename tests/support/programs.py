"""Running programs as a user does."""

import os
import subprocess

import pytest

import apiserver
from support.objects import dump

FORMATS = ("text", "unified", "json", "patch", "markdown")


def require(*programs):
    if missing := apiserver.lacking(*programs):
        reason = f"needs {', '.join(missing)}: install micromamba or conda, or set KUBEBUILDER_ASSETS"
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
