"""Failures of the program as a whole."""

import subprocess

import pytest
import typer

from capi_diff import cli, main
from support.objects import CONFIG_MAP, make
from support.programs import capi_diff, run, save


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


def test_main_knows_every_command():
    assert set(main.COMMANDS) == set(typer.main.get_command(cli.app).commands)
