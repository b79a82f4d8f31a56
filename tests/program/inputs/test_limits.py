"""Input that is too large or too deep."""

import resource

import pytest

from capi_normalizers.model.values import MAX_DEPTH
from support.objects import CONFIG_MAP, make
from support.programs import capi_diff, run, save

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop, namespace: fleet}\n"


SECOND = make(CONFIG_MAP, {"data": {"a": "b"}}, "second")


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
        (HEAD + "a: " + "[" * 100_000, "limit of 200 levels"),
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
def test_past_a_limit_is_a_failure_under_a_memory_cap(tmp_path, text, says):
    files = (save(tmp_path / "desired.yaml", text), "--live", save(tmp_path / "live.yaml", SECOND))
    assert says in run("capi-diff", "diff", *files, status=2, preexec_fn=cap_memory).stderr


def test_endless_input_stops_at_the_size_limit():
    done = run("capi-diff", "diff", "/dev/zero", "--live", "/dev/null", status=2, preexec_fn=cap_memory)
    assert "past the limit of 536,870,912 bytes" in done.stderr
    assert "1,024 bytes" in capi_diff("diff", "/dev/zero", "--live", "/dev/null", "--max-input=1Ki", status=2).stderr


@pytest.mark.parametrize("output", ["text", "unified", "json", "patch", "markdown"])
def test_the_deepest_input_that_is_allowed_is_compared(diff, output):
    def nested(leaf):
        return [HEAD + "a: " + "{a: " * (MAX_DEPTH - 1) + leaf + "}" * (MAX_DEPTH - 1)]

    assert "deepest" in diff(nested("deepest"), nested("other"), "-o", output, status=1).stdout


def test_what_aliases_add_counts_as_input(tmp_path):
    for name in "abc":
        text = f"apiVersion: v1\nkind: Thing\nmetadata: {{name: {name}}}\na: &a {'x' * 1000}\nb: [{'*a, ' * 400}]\n"
        (tmp_path / f"{name}.yaml").write_text(text)
    assert capi_diff("render", tmp_path / "a.yaml", "--max-input", "1Mi", status=0).stdout
    assert "with its aliases written out" in capi_diff("render", tmp_path, "--max-input", "1Mi", status=2).stderr


def test_a_text_of_empty_mappings_is_refused_before_it_fills_the_memory(tmp_path):
    dense = save(tmp_path / "dense.yaml", HEAD + "a: [" + "{}," * 17_000_000 + "]")
    assert "16,777,216 opening brackets" in run("capi-diff", "render", dense, status=2, preexec_fn=cap_memory).stderr
