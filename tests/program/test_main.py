"""Failures of the program as a whole."""

import os
import signal
import subprocess
from functools import partial

import pytest
import typer

from capi_diff.cli import app
from support.objects import CONFIG_MAP, make
from support.programs import capi_diff, run, save
from webhook_process import until


def test_a_closed_pipe_and_a_full_disk_are_failures(tmp_path):
    files = [save(tmp_path / name, make(CONFIG_MAP, {"data": {f"k{n}": name for n in range(9000)}})) for name in "ab"]
    command = ["capi-diff", "diff", files[0], "--live", files[1]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 2)
    for words in (command, [*command[:4], files[0]], ["capi-diff", "--help"]):
        assert "No space left" in run("sh", "-c", '"$@" > /dev/full', "-", *words, status=2).stderr


@pytest.mark.parametrize(
    "arguments", [[], ["nonsense"], ["diff", "--nonsense"], ["diff", "-o", "xml"], ["diff", "--prune"]]
)
def test_a_usage_error_is_a_failure(arguments):
    assert capi_diff(*arguments).returncode == 2


@pytest.mark.parametrize(("typed", "meant"), [("dif", "diff"), ("normalise", "normalize"), ("chekc", "check")])
def test_a_mistyped_command_gets_a_suggestion(tmp_path, typed, meant):
    done = capi_diff(typed, save(tmp_path / "a.yaml", make(CONFIG_MAP)), status=2)
    assert f"Did you mean '{meant}'" in done.stderr and "No such file" not in done.stderr


@pytest.mark.parametrize("command", typer.main.get_command(app.app).commands)
def test_a_folder_with_a_commands_name_does_not_make_it_the_external_diff(tmp_path, command):
    (tmp_path / command).mkdir()
    assert f"Usage: capi-diff {command}" in capi_diff(command, ".", "--nonsense", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT], ids=lambda one: one.name)
def test_a_signal_ends_the_renderer_and_removes_its_files(tmp_path, ending):
    helm = save(tmp_path / "bin/helm", f"#!/bin/sh\necho $$ > {tmp_path}/pid\nexec sleep 100\n")
    os.chmod(helm, 0o755)
    save(tmp_path / "chart/Chart.yaml", "name: a")
    (tmp_path / "tmp").mkdir()
    env = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "TMPDIR": str(tmp_path / "tmp")}
    quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    reset = partial(signal.signal, ending, signal.SIG_DFL)  # The test run itself may be under nohup.
    with subprocess.Popen(["capi-diff", "render", tmp_path / "chart"], env=env, preexec_fn=reset, **quiet) as process:
        until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        process.send_signal(ending)
        assert process.wait(30) == 2
    assert not list((tmp_path / "tmp").iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_project_that_names_its_paths_takes_nothing_from_standard_input(tmp_path):
    save(tmp_path / ".capi-diff.yaml", "{version: 1, paths: [a.yaml]}")
    save(tmp_path / "a.yaml", make(CONFIG_MAP))
    done = run("sh", "-c", "read first; capi-diff render > /dev/null; cat", stdin="east\nwest\n", cwd=tmp_path)
    assert done.stdout == "west\n" and "standard input was not read" in done.stderr
