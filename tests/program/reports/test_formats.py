"""The output formats: their shape, and what they keep inert."""

import os
import pty
import subprocess
from collections import Counter
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from capi_diff.reports import line_diff, markdown
from support import large_fleet
from support.objects import (
    CLUSTER,
    CONFIG_MAP,
    THING,
    make,
)
from support.places import ROOT
from support.programs import FORMATS, capi_diff

EXAMPLE = ("diff", "examples/subnets/desired.yaml", "--live", "examples/subnets/live.yaml")


each_format = pytest.mark.parametrize("output", FORMATS)


@each_format
def test_the_example_matches_its_golden_file(output):
    expected = (ROOT / f"tests/golden/subnets.{output}.golden").read_text()
    assert capi_diff(*EXAMPLE, "-o", output, status=1, cwd=ROOT).stdout == expected


@pytest.mark.parametrize("output", ["text", "unified", "json", "markdown"])
def test_explain_gives_value_rule_reason_and_source(output):
    text = capi_diff(*EXAMPLE, "-o", output, "--explain", cwd=ROOT).stdout
    assert all(
        part in text for part in ("rtb-a1", "aws/subnet-fields", "CAPA looks each subnet up", "network/subnets.go")
    )


@pytest.mark.parametrize(
    ("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"CAPI_DIFF_COLOR": "never"}, False)]
)
def test_colour_on_a_terminal(env, coloured):
    ours, theirs = pty.openpty()
    subprocess.run(["capi-diff", *EXAMPLE], stdout=theirs, cwd=ROOT, env=os.environ | {"TERM": "xterm"} | env)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured


def test_a_multi_line_string_gets_a_line_diff(diff):
    def config(word):
        return [make(CONFIG_MAP, {"data": {"init": "".join(f"line {word if n == 50 else n}\n" for n in range(100))}})]

    text = diff(config("new"), config("old")).stdout
    assert "-line old" in text and "+line new" in text and "line 49" in text and "line 10" not in text


@pytest.mark.parametrize("changed", [lambda n: n % 2, lambda n: n == 10_000, lambda n: True])
@pytest.mark.parametrize("line", [str, lambda n: "same"])
def test_a_line_diff_of_20000_lines_marks_each_change(changed, line):
    live = [line(n) for n in range(20_000)]
    desired = [f"new {n}" if changed(n) else text for n, text in enumerate(live)]
    rows = list(line_diff.hunks(live, desired))
    added, removed = (Counter(row[1:] for row in rows if row[0] == sign) for sign in "+-")
    assert Counter(live) - removed + added == Counter(desired)
    assert removed.keys() - {"same"} == set(live) - set(desired) - {"same"}


HOSTILE = "\x1b[2J\x9b\u202e\x7f\r\n</code></summary><img src=x>```\n````|[a](b) @all `x` **b** \\"


def hostile(value):
    return [make(CLUSTER, {"spec": {HOSTILE: value, "one": value.replace("\n", "")}}, HOSTILE, namespace=HOSTILE)]


@each_format
def test_nothing_in_the_input_acts_on_a_terminal(diff, output):
    done = diff(hostile(HOSTILE), hostile("old"), "-o", output, "--explain", status=1)
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


class _OutsideCode(HTMLParser):
    """GitHub makes a link, a mention or an emoji of any text that is not code."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self._depth = set(), "", 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._depth += tag == "code"

    def handle_endtag(self, tag):
        self._depth -= tag == "code"

    def handle_data(self, data):
        self.text += "" if self._depth else data


@pytest.mark.parametrize("text", [HOSTILE, "`@all", "`` @all `", "a` <b>@all</b> `b`", "#1 :tada: www.a.io (@all)"])
def test_users_text_stays_text_in_markdown(diff, text):
    paused = make(CLUSTER, name=text, annotations={"cluster.x-k8s.io/paused": ""})
    done = diff(
        [*hostile(text), make(CLUSTER, name=text)], [*hostile("old"), paused][text == HOSTILE :], "-o", "markdown"
    )
    page = _OutsideCode(MarkdownIt("commonmark").enable("table").render(done.stdout))
    assert page.tags <= {"h3", "h4", "ul", "li", "p", "br", "code", "pre", "details", "summary"}
    assert not [sign for sign in ("@", "#", ":tada:", "www.", "<", "[") if sign in page.text]


def test_a_fleet_with_one_upgrade_is_folded(diff):
    text = diff(*large_fleet.sides(), status=1).stdout
    lines = text.splitlines()
    assert len(lines) <= 25 and lines[0] == "A sync replaces 1,200 machines in 200 of 200 clusters."
    assert lines[2].startswith("200 clusters: ")
    assert lines[3:6] == [
        "  rollout: control-plane (600 machines), md-0 (600 machines)",
        "    197 Cluster objects",
        "      ~ spec.topology.version: v1.32.4 -> v1.33.1",
    ]
    assert "Cluster fleet/edge-088\n      ~ spec.topology.version: v1.32.4 -> v1.33.0" in text
    assert diff(*large_fleet.sides(), "--no-fold").stdout.count("spec.topology.version:") == 200


def test_markdown_fits_a_comment_and_keeps_its_summary(diff):
    def side(word):
        return [
            make(
                CLUSTER, {"metadata": {"annotations": {f"f{k}": f"{word}-{n}-\u2603" * 20 for k in range(5)}}}, f"c{n}"
            )
            for n in range(300)
        ]

    text = diff(side("new"), side("old"), "-o", "markdown").stdout
    assert len(text.encode()) <= markdown.LIMIT and text.startswith("### capi-diff: 300 objects: 300 drifted")
    assert "did not fit" in text and text.count("<details>") == text.count("</details>") > 0


def test_fail_on_gates_by_effect(diff):
    diff(*large_fleet.sides(), "--fail-on", "rollout,delete", status=1)
    diff(*large_fleet.sides(), "--fail-on", "delete", status=0)
    diff(*large_fleet.sides(), "--fail-on", "rolout", status=2)
    unheard_of = [make(THING, "{spec: {a: 1}}")], [make(THING, "{spec: {a: 2}}")]
    diff(*unheard_of, "--fail-on=delete", status=0)
    diff(*unheard_of, "--fail-on=delete,unknown", status=1)


def test_a_changed_class_lists_the_clusters_that_it_reaches(diff):
    def used(name):
        body = f"{{spec: {{controlPlane: {{machineInfrastructure: {{templateRef: {{name: {name}}}}}}}}}}}"
        return make("cluster.x-k8s.io/v1beta2 ClusterClass", body, "big")

    users = [
        make(CLUSTER, f"{{spec: {{topology: {{classRef: {{name: {c}}}}}}}}}", name)
        for name, c in (("a", "big"), ("b", "small"))
    ]
    assert "reaches 1 Cluster: fleet/a" in diff([used("new")], [used("old"), *users]).stdout


@each_format
def test_every_format_says_that_a_cluster_is_paused_or_being_deleted(diff, output):
    live = make(CLUSTER, annotations={"cluster.x-k8s.io/paused": ""}, deletionTimestamp="2026-01-01T00:00:00Z")
    done = diff([make(CLUSTER)], [live], "-o", output, status=0)
    said = done.stderr if output == "patch" else done.stdout
    assert "paused by hand" in said and "being deleted" in said


def test_a_long_path_is_cut(diff):
    done = diff(
        [make(CONFIG_MAP, {"data": {"k" * 5000: "a"}})], [make(CONFIG_MAP, {"data": {"j" * 5000: "a"}})], "--explain"
    )
    assert max(map(len, done.stdout.splitlines())) < 2100


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_a_long_name_is_cut_and_crowds_out_no_other_change(diff, output):
    def side(value):
        return [make(CLUSTER, {"spec": {"paused": value}}, name) for name in ("a" * 70_000, "shop")]

    text = diff(side(True), side(False), "-o", output).stdout
    assert "fleet/shop" in text and "(70,006 characters)" in text and max(map(len, text.splitlines())) < 2200


def test_a_gate_on_deletion_without_prune_is_a_warning(diff):
    assert "without --prune" in diff([make(CLUSTER)], [make(CLUSTER)], "--fail-on=delete", status=0).stderr
