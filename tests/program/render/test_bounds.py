"""What a few bytes in a repository can ask for is refused by name, under a cap on memory and time."""

import contextlib
import gzip
import os
import pathlib
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest

from support.objects import make
from support.programs import commit, git, run
from support.repository import SOURCE, application, application_set, config, kustomization, release
from webhook_process import until

ENDLESS = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusal(repo, *arguments):
    return run("capi-diff", "render", *arguments, cwd=repo.root, preexec_fn=capped, status=2).stderr


def maze(repo, top):
    for level in range(30):
        repo.save(f"{top}/level{level + 1}/note.txt", "")
        (repo.root / f"{top}/level{level}").mkdir(exist_ok=True)
        for name in "ab":
            (repo.root / f"{top}/level{level}/{name}").symlink_to(f"../level{level + 1}")


def test_a_renderers_output_counts_as_input(repo):
    repo.chart()
    repo.save("chart/templates/a.yaml", 'a: {{ repeat 3000000 "x" }}')
    assert "the output of helm: the input is past the limit" in refusal(repo, "chart", "--max-input=1Mi")


def test_a_sourceignore_takes_linear_time(repo):
    repo.save(f"app/{'a' * 80}.yaml", config("kept"))
    repo.save(f"app/{'a' * 80}b c.yaml", config("ignored"))
    repo.save(".sourceignore", "*a" * 30 + "b c.yaml")
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    printed = run("capi-diff", "render", "--follow", "hosts", cwd=repo.root, preexec_fn=capped, status=0).stdout
    assert "kept" in printed and "ignored" not in printed


def test_an_index_in_a_target_path_has_a_limit(repo):
    def hosts(path):
        values = config("values", one="a") | {"metadata": {"name": "values", "namespace": "fleet"}}
        taken = f"{{kind: ConfigMap, name: values, valuesKey: one, targetPath: '{path}'}}"
        return SOURCE, values, release(f"{{valuesFrom: [{taken}]}}")

    repo.chart()
    assert "past the limit of 100" in repo.refusal(*hosts("b" + "[65000]" * 25))
    assert [data["b"] for data in repo.followed(*hosts("b[2]")).values() if "b" in data] == [[None, None, "a"]]


def test_a_renderers_memory_has_a_limit(repo):
    repo.chart()
    repo.save("chart/templates/a.yaml", 'a: {{ repeat 2500000000 "x" }}')
    assert "limit of 2 GiB of memory" in refusal(repo, "chart")


def test_links_in_a_chart_have_a_limit(repo):
    repo.chart()
    maze(repo, "chart")
    assert "limit of 10,000 files and folders" in refusal(repo, "chart")


@pytest.mark.parametrize("command", ["render", "normalize"])
def test_a_search_visits_each_folder_once(repo, command):
    maze(repo, "fleet")
    repo.save("fleet/level30/a.yaml", config("deep"))
    done = run("capi-diff", command, "fleet", cwd=repo.root, preexec_fn=capped, status=0)
    assert done.stdout.count("name: deep") == 1


def test_dependencies_that_multiply_have_a_limit(repo):
    for level in range(9):
        dependencies = [{"name": name, "repository": f"file://../c{level + 1}"} for name in "abcdef"]
        repo.chart(f"c{level}", dependencies=dependencies if level < 8 else [])
    assert "limit of 200 dependencies" in refusal(repo, "c0")


def test_bases_inside_each_other_have_a_limit(repo):
    for level in range(102):
        repo.save(f"b{level}/kustomization.yaml", {"resources": [f"../b{level + 1}"]})
    assert "limit of 100 bases" in refusal(repo, "b0")


def test_an_archive_has_a_limit(repo):
    repo.chart()
    (repo.root / "chart/charts").mkdir()
    (repo.root / "chart/charts/part-1.0.0.tgz").write_bytes(gzip.compress(bytes(101 << 20), 1))
    assert "limit of 100 MiB" in refusal(repo, "chart")


def test_a_charts_archives_share_that_limit(repo):
    repo.chart(dependencies=[{"name": "part", "repository": "https://charts.example.com"}])
    (repo.root / "chart/charts").mkdir()
    (repo.root / "part.tgz").write_bytes(gzip.compress(bytes(60 << 20), 1))
    for number in range(1000):
        (repo.root / f"chart/charts/{number}.tgz").symlink_to("../../part.tgz")
    assert "limit of 100 MiB" in refusal(repo, "chart")


@pytest.mark.parametrize("folder", ["chart", "app"])
def test_a_file_counts_for_each_link_in_a_copy(repo, folder):
    names = [f"link{number}" for number in range(20)]
    repo.chart()
    repo.save("app/kustomization.yaml", {"configMapGenerator": [{"name": "a", "files": names}]})
    repo.save("large", "a" * 100_000)
    for name in names:
        (repo.root / folder / name).symlink_to("../large")
    assert re.search("the copy .* past the limit", refusal(repo, folder, "--max-input=1Mi"))


@pytest.mark.parametrize(
    ("file", "start", "repeated"),
    [
        ("chart/templates/_a.tpl", "", "{{ a "),
        ("chart/templates/_a.tpl", "{{ ", r"\""),
        ("chart/.helmignore", "", "[a"),
        ("chart/kustomization.yaml", "components:\n- a", "@"),
    ],
)
def test_what_is_opened_many_times_and_never_closed_takes_linear_time(repo, tmp_path, file, start, repeated):
    repo.chart()
    repo.save(file, start + repeated * 200_000)
    if file.endswith(".helmignore"):  # It is matched only against a link that leads out.
        (repo.root / "chart/link").symlink_to(tmp_path)
    assert "error" in refusal(repo, "chart")


def test_a_patchs_unclosed_string_takes_linear_time():
    code = r"""from capi_normalizers.topology import patches; patches.read_by('{{ "' + '\\"{{' * 200_000)"""
    run(sys.executable, "-c", code, preexec_fn=capped, status=0)


def working_in(folder):
    """The command lines of the processes whose working directory lies in a folder."""
    found = []
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.readlink(process / "cwd").startswith(str(folder)):
                found.append((process / "cmdline").read_bytes())
    return found


@pytest.mark.skipif(not os.path.isdir("/proc"), reason="it finds processes in /proc")
@pytest.mark.parametrize("ending", [None, signal.SIGKILL, signal.SIGQUIT, signal.SIGTERM], ids=str)
def test_neither_a_time_out_nor_a_signal_leaves_the_helm_of_a_kustomization(repo, tmp_path, ending):
    repo.chart("app/charts/slow", name="slow")
    repo.save("app/charts/slow/templates/a.yaml", ENDLESS)
    repo.save("app/kustomization.yaml", "helmCharts: [{name: slow}]")
    (scratch := tmp_path / "tmp").mkdir()

    def as_from_a_shell():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGQUIT, signal.SIG_DFL)

    with contextlib.ExitStack() as stack:
        _, terminal = (stack.enter_context(open(end, "wb")) for end in os.openpty())
        command = ["capi-diff", "render", "app", f"--timeout={100 if ending else 2}"]
        env = os.environ | {"TMPDIR": str(scratch)}
        options = {"stdin": terminal, "stderr": subprocess.DEVNULL, "preexec_fn": as_from_a_shell}
        process = stack.enter_context(subprocess.Popen(command, cwd=repo.root, env=env, **options))
        if ending:
            until(lambda: any(b"template" in line for line in working_in(scratch)))
            process.send_signal(ending)
        assert process.wait(30)
    until(lambda: not working_in(scratch) and not list(scratch.iterdir()))


def test_a_signal_in_the_midst_of_tidying_up_leaves_no_copy(repo, tmp_path, monkeypatch):
    def interrupted(path, **_):
        if os.path.dirname(path) == str(scratch):
            raise KeyboardInterrupt

    repo.chart()
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(shutil, "rmtree", interrupted)
    assert "interrupted" in repo.run("render", "chart", status=2).stderr and not list(scratch.iterdir())


def listed(count, key="id"):
    return "{list: {elements: [" + ", ".join(f"{{{key}: a{number}}}" for number in range(count)) + "]}}"


def test_what_an_inner_selector_drops_counts_too(repo):
    inner = f"{{matrix: {{generators: [{listed(70, 'a')}, {listed(70, 'b')}]}}, selector: {{matchLabels: {{c: d}}}}}}"
    repo.save("hosts/a.yaml", application_set(f"matrix: {{generators: [{listed(70)}, {inner}]}}", "app", "{path: a}"))
    assert "more than 200,000 sets of parameters" in refusal(repo, "--follow", "hosts")


def test_the_templates_of_an_applicationset_have_one_limit(repo):
    source = """{path: '{{ repeat 300000 "x" }}'}"""
    repo.save("hosts/a.yaml", application_set(listed(1000)[1:-1], "{{.id}}", source, goTemplate=True))
    assert "its templates make more than the limit of 64 MiB" in refusal(repo, "--follow", "hosts")


@pytest.mark.parametrize(
    ("action", "option", "words"),
    [
        ('<< repeat 90000 "x" >>', "--max-input=1Mi", "what its templates make: the input is past the limit"),
        ("<< range until 20000 >><< end >>", "--timeout=1", "past the limit of 5 s of processor time"),
    ],
)
def test_the_templates_of_a_resourceset_have_one_limit(repo, action, option, words):
    spec = {"inputs": [{"id": number} for number in range(3000)], "resourcesTemplate": f"# {action}"}
    repo.save("hosts/a.yaml", make("fluxcd.controlplane.io/v1 ResourceSet", {"spec": spec}))
    assert words in refusal(repo, "--follow", "hosts", option)


def test_a_templates_error_quotes_only_its_actions(repo):
    template = 'kind: Secret\nstringData: {a: canary-one, b: << inputs.typo | default "canary-two" >>}'
    spec = {"inputs": [{"id": "a"}], "resourcesTemplate": template}
    repo.save("hosts/a.yaml", make("fluxcd.controlplane.io/v1 ResourceSet", {"spec": spec}))
    error = refusal(repo, "--follow", "hosts")
    assert "typo | default" in error and "canary" not in error


def pin(repo, tree):
    pinned = git(repo.root, "commit-tree", "-m", "a", tree)
    repo.save("hosts/a.yaml", application(f"{{path: app, targetRevision: {pinned}}}"))


def tree_of(repo, mode_and_kind, member, count):
    entries = "".join(f"{mode_and_kind} {member}\tname{number}\n" for number in range(count))
    return subprocess.check_output(["git", "mktree"], cwd=repo.root, input=entries, text=True).strip()


def blob_of(repo, text):
    commit(repo.root)
    return git(repo.root, "hash-object", "-w", str(repo.save("blob.txt", text)))


def test_a_pinned_commit_whose_trees_multiply(repo):
    tree = tree_of(repo, "100644 blob", blob_of(repo, "a"), 10)
    for _ in range(8):
        tree = tree_of(repo, "040000 tree", tree, 10)
    pin(repo, tree)
    assert "is past the limit of 64 MiB" in refusal(repo, "--follow", "hosts")


def test_a_pinned_commit_with_many_names_for_one_file(repo):
    pin(repo, tree_of(repo, "100644 blob", blob_of(repo, "a" * 100_000), 100))
    assert "the files of another revision" in refusal(repo, "--follow", "hosts", "--max-input=1Mi")
