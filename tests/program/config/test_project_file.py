import json

import pytest

from support.objects import WORKERS, make
from support.programs import FORMATS, capi_diff, save

WAIVER = {"kind": "MachineDeployment", "name": "shop", "path": "spec.replicas", "desired": 3, "live": 8}
WAIVER |= {"until": "2999-01-31", "owner": "platform", "reason": "winter sale"}


@pytest.fixture
def project(tmp_path):
    """Write a project file, and run a bare `diff` from a folder beneath it."""
    (tmp_path / ".git").mkdir()
    save(tmp_path / "clusters/a.yaml", make(WORKERS, "{spec: {replicas: 3}}"))
    live = save(tmp_path / "live.yaml", make(WORKERS, "{spec: {replicas: 8}}"))

    def diff(settings, *flags, **options):
        save(
            tmp_path / ".capi-diff.yaml",
            settings if isinstance(settings, str) else {"version": 1, "paths": ["clusters"]} | settings,
        )
        return capi_diff("diff", "--live", live, *flags, cwd=tmp_path / "clusters", **options)

    return diff


def test_an_option_or_a_variable_wins_over_the_file(project):
    project({}, status=1)
    project({"fail-on": ["delete"]}, status=0)
    project({"fail-on": ["delete"]}, "--fail-on", "scale", status=1)
    project({"fail-on": ["delete"]}, "--fail-on", "any", status=1)
    project({"fail-on": ["delete"]}, env={"CAPI_DIFF_FAIL_ON": "scale"}, status=1)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("version: 1\n\npath: [a]", ".capi-diff.yaml:3:"),
        ("version: 2", ".capi-diff.yaml:1:"),
        ("version: 1\nfail-on: [rolout]", ".capi-diff.yaml:2:"),
        ("version: 1\npaths: [../other]", ".capi-diff.yaml:2: each of `paths`"),
        ("version: 1\nfollow: true\nfollow: false", "stands twice"),
        ("version: 1\naccept:\n  - " + json.dumps(WAIVER | {"until": "2027-02-30"}), ".capi-diff.yaml:3: `until`"),
    ],
)
def test_a_fault_is_named_with_its_line(project, text, says):
    assert says in project(text, status=2).stderr


def test_a_file_saved_on_windows_reads_the_same(project):
    project("\ufeffversion: 1\r\npaths: [clusters]\r\nfail-on: [delete]\r\n", status=0)


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({}, 0, "waiver in force"),
        ({"namespace": "fleet"}, 0, "waiver in force"),
        ({"namespace": "other"}, 1, "waiver that matches nothing"),
        ({"live": 9}, 1, "waiver that matches nothing"),
        ({"desired": 2}, 1, "waiver that matches nothing"),
        ({"until": "2020-01-31"}, 1, "expired waiver"),
    ],
)
def test_a_waiver_holds_for_two_values_and_until_its_day(project, change, status, words):
    assert f"{words}: MachineDeployment" in project({"accept": [WAIVER | change]}, status=status).stdout


@pytest.mark.parametrize("output", FORMATS)
def test_every_format_lists_the_waivers(project, output):
    done = project({"accept": [WAIVER]}, "-o", output, status=0)
    assert "winter sale" in done.stdout + done.stderr
