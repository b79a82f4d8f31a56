"""A manifest's text is never a command to a CI runner, nor to the service that shows a comment."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from support.objects import CONFIG_MAP, WORKERS, load_all, make
from support.programs import FORMATS, capi_diff, save

LINES = ["::error::a", "\t ::stop-commands::a", "a ###[error]a", "/merge", "```", "/close", "@someone", "\r::error::a"]


def side(word):
    """Each line as a name, a key, a value, and the unchanged and changed lines of a longer value."""
    objects = []
    for line in LINES:
        data = {line: word, "value": line + word, "text": f"{line}\n{word}\n{line}{word}\n", "same": line}
        objects.append(make(CONFIG_MAP, {"data": data}, line))
        spec = {"clusterName": line, "replicas": len(word), "template": {"spec": {"version": line + word}}}
        workers = make(WORKERS, {"spec": spec}, line, labels={"cluster.x-k8s.io/cluster-name": line})
        objects.append(workers | {"metadata": workers["metadata"] | {"namespace": line}})
    return objects


def commands_in(done):
    lines = re.split(r"[\r\n]", done.stdout + done.stderr)
    return [line for line in lines if line.strip().startswith("::") or "##[" in line]


@pytest.mark.parametrize("output", FORMATS)
def test_no_line_of_a_report_is_a_workflow_command(diff, output):
    done = diff(side("new"), side("older"), "--explain", "-o", output, status=1)
    assert commands_in(done) == [] and "error" in done.stdout


def test_no_error_is_a_workflow_command(tmp_path):
    done = capi_diff("render", save(tmp_path / "##[error]\n::error::a.yaml", "a: ["), status=2)
    assert commands_in(done) == [] and "a.yaml" in done.stderr


def test_json_is_the_same_when_parsed(diff):
    report = json.loads(diff(side("new"), side("older"), "-o", "json").stdout)
    assert {one["name"] for one in report["objects"]} == set(LINES)


def test_a_comment_holds_no_quick_action_and_no_mention(diff):
    """GitLab obeys a line that starts with a slash. Neither service looks for a mention inside code."""
    text = diff(side("new"), side("older"), "--explain", "-o", "markdown").stdout
    assert [line for line in re.split(r"[\r\n]", text) if line.startswith("/")] == []
    page = MarkdownIt().enable("table").render(text)
    assert "@someone" in page and "@" not in re.sub(r"(?s)<code.*?</code>", "", page).replace("&#64;", "@")


WRITTEN = """# é ##[error]
apiVersion: v1
kind: ConfigMap
metadata: {name: a, annotations: {a: 'é##[error]'}}
data:
  ::error::key: a##[error]
  kept: &kept |+
    ::error::a

  folded: >-
    a
    ::error::a
  plain: a
    ::error::a
  quoted: "a\\\\##[error]
    ::error::a" # why
  alias: *kept
  address: |
    ::1 localhost
"""
AS_JSON = json.dumps(make(CONFIG_MAP, {"data": {"a": "\U0001f600", "b": "##[error]\n::error::a"}}), indent="\t")


@pytest.mark.parametrize("command", ["render", "normalize"])
@pytest.mark.parametrize(
    "text",
    [WRITTEN, "\ufeff" + WRITTEN, WRITTEN.replace("\n", "\r\n"), WRITTEN.replace("\n    ::e", "\r    ::e"), AS_JSON],
    ids=["yaml", "bom", "crlf", "cr", "json"],
)
def test_printed_manifests_hold_no_command_and_are_the_same(command, text):
    done = capi_diff(command, "-", stdin=text, status=0)
    assert [line.strip() for line in commands_in(done)] in ([], ["::1 localhost"])
    assert load_all(done.stdout) == load_all(text)
