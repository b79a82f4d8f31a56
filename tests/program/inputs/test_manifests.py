"""Files as people save them, and bad input."""

import json

import pytest

from support.objects import CONFIG_MAP, dump, make
from support.programs import capi_diff, require, run, save

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop, namespace: fleet}\n"


FIRST = make(CONFIG_MAP, {"data": {"text": "gr\u00fc\u00dfe \u2603\nline\n"}}, "first")


SECOND = make(CONFIG_MAP, {"data": {"a": "b"}}, "second")


CLEAN = f"{dump(FIRST)}---\n{dump(SECOND)}"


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


def test_a_forgotten_separator_is_a_warning(diff):
    assert "desired.yaml:10: the duplicate key" in diff([dump(FIRST) + dump(SECOND)], [SECOND], status=0).stderr


def test_an_unquoted_number_gets_a_hint(diff):
    assert "quote it" in diff([HEAD + "data: {a: 1.30}"], [HEAD + "data: {a: '1.30'}"], status=1).stdout


def test_a_duplicate_json_key_is_named_with_its_line(diff):
    text = json.dumps(SECOND).removesuffix("}") + ',\n"a": 1,\n"b": 1,\n"a": 1,\n"c": 1}'
    assert "desired.yaml:4: the duplicate key 'a'" in diff([text], [SECOND]).stderr


def test_a_field_of_the_wrong_type_is_named_with_its_line(diff):
    text = f"{dump(SECOND)}---\napiVersion: v1\nkind: A\nmetadata:\n  name: a\n  namespace: 1\n"
    assert "desired.yaml:13: metadata.namespace must be a string" in diff([text], [SECOND], status=2).stderr
