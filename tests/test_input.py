"""Reading: Kubernetes' YAML, files as people save them, bad input and limits."""

import json
import resource
import subprocess

import pytest

import fuzz
from capi_diff import yaml_writer
from capi_normalizers import units, yaml_reader
from capi_normalizers.values import same
from support import CONFIG_MAP, SHARED, capi_diff, dump, load, make, needs_shared, require, run, save

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop, namespace: fleet}\n"
FIRST = make(CONFIG_MAP, {"data": {"text": "gr\u00fc\u00dfe \u2603\nline\n"}}, "first")
SECOND = make(CONFIG_MAP, {"data": {"a": "b"}}, "second")
CLEAN = f"{dump(FIRST)}---\n{dump(SECOND)}"
TRICKY = [
    "y",
    "No",
    "on",
    "089",
    "0o644",
    "0X1f",
    "1e3",
    "-.5",
    "012345678901",
    "<<",
    "=",
    "2024-01-02",
    "12:30:45",
    "~",
    "",
]
TRICKY += [
    "a\x85b",
    "a\u2028b",
    " a\nb",
    "a\n\n",
    "a: b",
    "a #b",
    "- a",
    "---",
    "a\n---\nb",
    "\x1b[2J",
    "\U0001f600",
    "a\r\nb",
    ".inf",
]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "[y, No, oN, ~, 0644, 089, 0x1F, 1_000, 1.0, 1.20, 12e03, 1e999]",
            [True, False, "oN", None, 420, 89, 31, 1000, 1, 1.2, 12000, "1e999"],
        ),
        (
            "[2024-01-02, 12:30:45, =, <<, '1', !!str 1, !!int '1', !x 1]",
            ["2024-01-02", "12:30:45", "=", "<<", "1", "1", 1, "1"],
        ),
        ("{on: a, 0644: b, 1e7: c}", {"true": "a", "420": "b", "1e+07": "c"}),
        ("{a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}], c: 4}", {"a": 2, "b": 2, "c": 4}),
        ("|\n  fieldsV1:\n    f:a: {}\n", "fieldsV1:\n  f:a: {}\n"),
        (
            "\n  fieldsV1:\n    f:a:\n      .: {}\n    f:b: {}\n  x: 1",
            {"fieldsV1": {"f:a": {".": {}}, "f:b": {}}, "x": 1},
        ),
    ],
)
def test_yaml_means_what_it_means_to_kubectl(text, value):
    assert same(load(f"v: {text}")["v"], value)


@needs_shared
def test_the_recorded_scalars():
    def agrees(row):
        try:
            value = load("kind: x\n" + row["yaml"]).get("v")
        except ValueError:
            return "error" in row
        return "kubectl" in row and (
            same(value, row["kubectl"]) or (type(value) is float and value == float(row["kubectl"]))
        )

    assert sum(map(agrees, json.loads((SHARED / "yaml-scalars.json").read_text()))) >= 233


def test_every_written_string_reads_back_the_same_in_kubectl(server):
    obj = make("acme.example/v1 Thing", {"values": TRICKY, "keys": dict.fromkeys(TRICKY, "a")})
    read = json.loads(server.kubectl("label", "--local", "-f", "-", "a-", "-o", "json", stdin=yaml_writer.dump(obj)))
    assert (read["values"], read["keys"]) == (obj["values"], obj["keys"])
    assert load(dump(obj)) == obj


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"---\n# only a comment\n---\n\n--- # Source: chart/a.yaml\n{CLEAN}---\nnull\n---".encode(),
        CLEAN.rstrip().encode(),
        f"{dump(FIRST)}...\n---\n{dump(SECOND)}...\n".encode(),
        (json.dumps(FIRST) + json.dumps(SECOND, indent="\t")).encode(),
        (json.dumps(FIRST) + "\n" + json.dumps(SECOND)).encode("utf-16"),
        f"{json.dumps(FIRST, ensure_ascii=False)}\n---\n{dump(SECOND)}".encode(),
        dump({"apiVersion": "v1", "kind": "List", "items": [FIRST, SECOND]}).encode(),
    ],
    ids=["crlf", "bom", "utf-16", "empty", "no-newline", "dots", "json", "json-utf-16", "mixed", "list"],
)
def test_a_file_as_people_save_it_gives_the_same_result(tmp_path, data):
    live = save(tmp_path / "live.yaml", CLEAN.replace("line", "other"))
    env = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    expected = capi_diff("diff", "--live", live, stdin=CLEAN, status=1).stdout
    assert capi_diff("diff", "--live", live, stdin=data, env=env, status=1).stdout == expected
    assert "\u2603" in expected


def test_folders_odd_names_and_process_substitution(tmp_path):
    folder = tmp_path / "my manifests"
    for name, content in {"a b.YAML": FIRST, "deep/b.yml": SECOND, "README.md": "# [", ".git/c.yaml": "["}.items():
        save(folder / name, content)
    (folder / "deep/loop").symlink_to(folder)
    live = save(tmp_path / "live.yaml", CLEAN)
    assert (
        "2 objects: no drift"
        in run("bash", "-c", 'capi-diff diff "$1" --live <(cat "$2")', "-", folder, live, status=0).stdout
    )


@pytest.mark.parametrize(
    ("name", "advice"), [("kustomization.yaml", "kustomize build"), ("Chart.yaml", "helm template")]
)
def test_a_folder_that_needs_rendering_says_so(tmp_path, name, advice):
    save(tmp_path / "app" / name, "a: b")
    assert advice in capi_diff("diff", tmp_path, "--live", "/dev/null", status=2).stderr


def test_real_kustomize_output_is_piped_in(tmp_path):
    require("kustomize")
    save(tmp_path / "app/kustomization.yaml", "resources: [all.yaml]")
    live = save(tmp_path / "app/all.yaml", CLEAN)
    run("bash", "-c", 'kustomize build "$1" | capi-diff diff --live "$2"', "-", tmp_path / "app", live, status=0)
    run("bash", "-c", 'kustomize build "$1" | capi-diff diff --live "$2"', "-", tmp_path / "none", live, status=2)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HEAD + "data: [a\nb: c\n", "desired.yaml:5: broken YAML"),
        (HEAD + "---\n" + HEAD, "desired.yaml:5: ConfigMap fleet/shop stands twice; the first is at"),
        (HEAD + "---\n\nreplicas: 1\n", "desired.yaml:6: not a Kubernetes object: it has no apiVersion"),
        ("Error: the chart is broken", "desired.yaml:1: not a Kubernetes object"),
        ("- a", "found a list"),
        (HEAD + "data:\n\ta: b", "indent with spaces"),
        (HEAD.replace(": ", ":\u00a0", 1), "no-break space"),
        (f"```yaml\n{HEAD}```", "Markdown fence"),
        (f"%YAML 1.1\n---\n{HEAD}", "%YAML directive"),
        (f"{HEAD}<<<<<<< HEAD\na: b\n=======\n", "merge conflict"),
        ("{}", "it has no apiVersion"),
        ("# nothing\n---\n", "no Kubernetes object in the input"),
        ("kind: List\nitems: []", "no Kubernetes object in the input"),
        (
            "kind: List\nitems:\n- {apiVersion: v1, kind: A, metadata: {name: a}}\n- {kind: B}",
            "desired.yaml:4 (item 2)",
        ),
        (HEAD.replace("shop", "123"), "metadata.name must be a string; quote it"),
        (HEAD + "a: .inf", "desired.yaml:4: JSON has no infinity"),
        (HEAD + "a: {{ .Values.a }}", "render any template first"),
        (HEAD + "a: \x00", "desired.yaml:4: broken YAML"),
        (HEAD + "--- a: b", "desired.yaml:4: only a comment may follow"),
        ('{"kind": "A",\n "b": }\n{', "desired.yaml:2: broken JSON"),
    ],
)
def test_bad_input_names_file_line_and_cause(diff, text, says):
    done = diff([text], [SECOND], status=2)
    assert says in done.stderr and done.stdout == ""


def test_a_missing_or_undecodable_file_is_named(tmp_path):
    assert (
        "none.yaml: No such file" in capi_diff("diff", tmp_path / "none.yaml", "--live", "/dev/null", status=2).stderr
    )
    assert (
        "<stdin>:4: the text is not valid utf-8"
        in capi_diff("diff", "--live", "/dev/null", stdin=HEAD.encode() + b"a: \xfc", status=2).stderr
    )


def test_json_integers_past_int64_are_floats_as_in_yaml():
    assert same(load('{"v": 99999999999999999999999}'), load("v: 99999999999999999999999"))


def test_a_forgotten_separator_is_a_warning(diff):
    assert "desired.yaml:10: the duplicate key" in diff([dump(FIRST) + dump(SECOND)], [SECOND], status=0).stderr


def test_an_unquoted_number_gets_a_hint(diff):
    assert "quote it" in diff([HEAD + "data: {a: 1.30}"], [HEAD + "data: {a: '1.30'}"], status=1).stdout


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


def bomb(first, step):
    return (
        HEAD
        + f"a0: &a0 {first}\n"
        + "".join(f"a{n + 1}: &a{n + 1} {step.replace('X', f'*a{n}')}\n" for n in range(250))
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HEAD + "a: " + "[" * 100_000, "nesting"),
        ('{"a":' * 100_000, "nesting"),
        ('{"a":' * 201 + "1" + "}" * 201, "nesting"),
        (bomb("[]", "[X]"), "nesting"),
        (bomb("[x]", "[X, X, X, X]"), "aliases expand"),
        (bomb("{x: 1}", "{<<: [X, X], b: X, c: X}"), "aliases expand"),
        (HEAD + f"a: &a {'x' * 2**20}\nb: [{'*a, ' * 5000}]", "aliases expand"),
        (HEAD + "a: &a [*a]", "no finished anchor"),
    ],
    ids=["flow", "json", "json-201", "alias-depth", "alias-nodes", "merge", "alias-characters", "cycle"],
)
def test_past_a_limit_is_a_failure_under_a_memory_cap(diff, text, says):
    assert says in diff([text], [SECOND], status=2, preexec_fn=cap_memory).stderr


def test_endless_input_stops_at_the_size_limit():
    done = capi_diff("diff", "/dev/zero", "--live", "/dev/null", status=2, preexec_fn=cap_memory)
    assert "past the limit of 536,870,912 bytes" in done.stderr
    assert "1,024 bytes" in capi_diff("diff", "/dev/zero", "--live", "/dev/null", "--max-input=1Ki", status=2).stderr


@pytest.mark.parametrize("output", ["text", "unified", "json", "patch", "markdown"])
def test_the_deepest_input_that_is_allowed_is_compared(diff, output):
    def nested(leaf):
        return [HEAD + "a: " + "{a: " * (yaml_reader.MAX_DEPTH - 1) + leaf + "}" * (yaml_reader.MAX_DEPTH - 1)]

    assert "deepest" in diff(nested("deepest"), nested("other"), "-o", output, status=1).stdout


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


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("1000m", "1"),
        (0.25, "250m"),
        ("1024Mi", "1Gi"),
        ("0.5Gi", "512Mi"),
        ("1.5Gi", "1536Mi"),
        (1000, "1k"),
        ("0.1Ki", "102400m"),
        ("1x", None),
    ],
)
def test_quantities_are_spelled_as_the_server_does(given, stored):
    assert units.spell_quantity(given) == stored


@pytest.mark.parametrize(
    ("given", "stored"), [("90s", "1m30s"), ("1h", "1h0m0s"), ("1.5s", "1.5s"), ("0.5s", "500ms"), ("0", "0s")]
)
def test_durations_are_spelled_as_go_does(given, stored):
    assert units.spell_duration(units.nanoseconds(given)) == stored


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_a_short_fuzz_run_finds_nothing(target):
    assert fuzz.fuzz(target, 1, lambda tried: tried < 1500)[1] == []
