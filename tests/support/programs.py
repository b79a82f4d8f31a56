"""Running programs as a user does."""

import contextlib
import os
import subprocess
import sys
import tempfile
from unittest import mock

import pytest

import apiserver
from capi_diff import cli, main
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
    done = subprocess.run(
        list(map(str, command)), input=_bytes(stdin), env=os.environ | (env or {}), capture_output=True, **options
    )
    return _checked(done, status)


def capi_diff(*arguments, stdin="", env=None, status=None, cwd="."):
    """In this process, with its three streams in files. A test of a pipe, a terminal or a signal uses `run`."""
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
        files[0].write(_bytes(stdin))
        files[0].seek(0)
        with (
            contextlib.chdir(cwd),
            mock.patch.dict(os.environ, {k: str(v) for k, v in (env or {}).items()}),
            _streams(files),
        ):
            returned = cli.run(list(map(str, arguments)))
        for file in files:
            file.seek(0)
        return _checked(subprocess.CompletedProcess(arguments, returned, files[1].read(), files[2].read()), status)


@contextlib.contextmanager
def _streams(files):
    with contextlib.ExitStack() as stack:
        for descriptor, file in enumerate(files):
            original = os.dup(descriptor)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, descriptor)
            os.dup2(file.fileno(), descriptor)
        stack.enter_context(contextlib.redirect_stdout(stack.enter_context(open(1, "w", closefd=False))))
        stack.enter_context(contextlib.redirect_stderr(stack.enter_context(open(2, "w", closefd=False))))
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(main.RECURSION_LIMIT)
        yield


def _bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def _checked(done, status):
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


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
