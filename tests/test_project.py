"""The project as a whole: import direction, installing, and the commands in its docs."""

import ast
import graphlib
import re
import shutil
import sys

import pytest

import capi_normalizers
from capi_normalizers import Catalog
from support import ROOT, require, run

SOURCES = {"capi_normalizers": ROOT / "normalizers", "capi_diff": ROOT / "plugin"}
MODULES = {
    ".".join(path.relative_to(root).with_suffix("").parts): path
    for name, root in SOURCES.items()
    for path in (root / name).rglob("*.py")
}
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def imports(module):
    """What a module imports when it runs, at any depth, without what only a type checker sees."""
    tree = ast.parse(MODULES[module].read_text())
    tree.body = [
        node for node in tree.body if not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test))
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ".".join([*(module.split(".")[: -node.level] if node.level else []), *filter(None, [node.module])])
            yield from (f"{base}.{alias.name}" if f"{base}.{alias.name}" in MODULES else base for alias in node.names)


def test_the_library_knows_nothing_of_the_program():
    used = {
        name.partition(".")[0]
        for module in MODULES
        if module.startswith("capi_normalizers")
        for name in imports(module)
    }
    assert not used & {"capi_diff", "typer", "rich", "subprocess", "socket", "sys", "time"}


def test_imports_form_no_cycle():
    assert len(
        list(graphlib.TopologicalSorter({module: set(imports(module)) for module in MODULES}).static_order())
    ) > len(MODULES)


def test_no_python_file_names_a_providers_kind():
    groups = ("infrastructure.", "controlplane.", "bootstrap.", "operator.")
    kinds = {kind for rule in Catalog().rules() for group, kind in rule.kinds if group.startswith(groups)}
    assert [name for name, path in MODULES.items() if kinds & set(re.findall(r"\w+", path.read_text()))] == []


def test_the_public_api_is_documented():
    page = (ROOT / "docs/python-api.md").read_text()
    assert [name for name in capi_normalizers.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_hold_and_its_sessions_run(page, tmp_path):
    """A `console` block is a session: each `$` line runs in a copy of examples/, and prints what follows it."""
    text = page.read_text()
    assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (page.parent / link).exists()] == []
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    require(*re.findall(r"\| (jq) ", text))
    for session in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
            assert run("bash", "-c", command, cwd=tmp_path).stdout == expected, command
    for program in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        run(sys.executable, "-c", program, cwd=tmp_path, status=0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_cluster_commands_run(page, server, tmp_path):
    """In an `sh` block, each line that runs capi-diff does so against a real server, with `clusters/` as its Git."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    require("flux", "kustomize")
    for folder in ("clusters", "overlay"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.yaml").write_text(
            (ROOT / "examples/subnets/desired.yaml").read_text().replace("shop", "docs")
        )
    (tmp_path / "overlay/kustomization.yaml").write_text("resources: [a.yaml]")
    shutil.copy(ROOT / "examples/flux/fleet.yaml", tmp_path)
    server.kubectl("apply", "-f", str(tmp_path / "clusters"))
    if page.name == "flux.md":
        labels = ("kustomize.toolkit.fluxcd.io/name=fleet", "kustomize.toolkit.fluxcd.io/namespace=flux-system")
        server.kubectl("label", "-f", str(tmp_path / "clusters"), *labels)
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    for line in (line for block in blocks for line in block.replace("\\\n", "").splitlines()):
        if re.search(r"(^|\| |=)capi-diff\b", line) and "argocd app" not in line:
            done = run("bash", "-o", "pipefail", "-c", line, cwd=tmp_path, env=server.env)
            assert done.returncode == 0, (line, done.stderr)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of what the Dockerfile copies, which proves that list complete too."""
    require("git")
    home = tmp_path_factory.mktemp("checkout")
    for names in re.findall(r"^COPY (.*) /src", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        run("cp", "-R", *names.split(), home, cwd=ROOT, status=0)
    run(
        "sh",
        "-c",
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a",
        cwd=home,
        status=0,
    )
    return home


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_main_job(checkout, tmp_path, source):
    run(sys.executable, "-m", "venv", tmp_path / "env", status=0)
    pip, target = tmp_path / "env/bin/pip", f"git+file://{checkout}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", "-w", tmp_path, checkout, status=0)
        (target,) = tmp_path.glob("*.whl")
    run(pip, "install", target, status=0)
    example = (ROOT / "examples/subnets/desired.yaml", "--live", ROOT / "examples/subnets/live.yaml")
    done = run(tmp_path / "env/bin/capi-diff", "diff", *example, cwd=tmp_path, status=1)
    assert done.stdout == (ROOT / "tests/data/subnets.text.golden").read_text()
