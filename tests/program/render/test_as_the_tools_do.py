"""Repositories that are unusual, and that kustomize and helm take or refuse all the same."""

import json

import pytest

from capi_diff.render import globs
from support.objects import make
from support.programs import run
from support.repository import SOURCE, application, config, kustomization

KEY = "\N{KEY}"


def test_a_character_beyond_the_basic_plane_reaches_each_renderer(repo):
    repo.chart()
    repo.save("app/kustomization.yaml", f"configMapGenerator: [{{name: c, literals: [a={KEY}]}}]")
    repo.save("plain/a.yaml", config("d", a="${v}"))
    chart = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "git"}}}
    found = repo.followed(
        SOURCE,
        make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": {"chart": chart, "values": {"a": KEY}}}),
        application(f"{{path: chart, helm: {{valuesObject: {{a: {KEY}}}}}}}", "values"),
        application("{path: app, kustomize: {namePrefix: x}}", "edited"),
        kustomization(f"{{path: plain, postBuild: {{substitute: {{v: {KEY}}}}}}}"),
    )
    assert list(found.values()) == [{"a": KEY}] * 4


@pytest.mark.parametrize("value", ["x" * 300, "ops@example.com:1", "file://a", "cd /../../../.."])
def test_a_patch_on_one_line_is_no_path(repo, value):
    repo.save("app/a.yaml", config("a"))
    patches = [json.dumps(config("a", key=value))]
    repo.save("app/kustomization.yaml", {"resources": ["a.yaml"], "patchesStrategicMerge": patches})
    assert repo.rendered("app") == {"/a": {"key": value}}


@pytest.mark.parametrize("way", [["app"], ["--follow", "hosts"]])
def test_a_folder_with_two_kustomizations_is_refused(repo, way):
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    repo.save("app/a.yaml", config("a"))
    repo.save("app/kustomization.yaml", "resources: [a.yaml]")
    repo.save("app/kustomization.yml", "resources: [a.yaml]")
    assert "multiple kustomization files" in repo.run("render", *way, status=2).stderr


@pytest.mark.parametrize("form", ["folder", "archive", "namesake"])
def test_a_vendored_chart_is_known_by_its_own_name(repo, form):
    repo.chart(dependencies=[{"name": "part", "version": "1.0.0", "repository": "https://charts.example.com"}])
    place = {"folder": "chart/charts/upstream", "archive": "part", "namesake": "chart/charts/part"}[form]
    repo.chart(place, name="other" if form == "namesake" else "part")
    repo.save(f"{place}/templates/a.yaml", config("part"))
    if form == "archive":
        run("helm", "package", repo.root / place, "--destination", repo.root / "chart/charts", status=0)
        (repo.root / "chart/charts/part-1.0.0.tgz").rename(repo.root / "chart/charts/any.tgz")
    if form == "namesake":
        assert "--allow-remote" in repo.run("render", "chart", status=2).stderr
    else:
        assert set(repo.rendered("chart")) == {"/release", "/part"}


@pytest.mark.parametrize(("rule", "status"), [(".venv/", 0), ("pyth?n", 0), ("/.venv/bin", 0), ("python/", 2), ("", 2)])
def test_a_link_that_leads_out_may_be_under_helmignore(repo, tmp_path, rule, status):
    repo.chart()
    repo.save("chart/.helmignore", rule)
    (tmp_path / "python").touch()
    (repo.root / "chart/.venv/bin").mkdir(parents=True)
    (repo.root / "chart/.venv/bin/python").symlink_to(tmp_path / "python")
    done = repo.run("render", "chart", status=status)
    assert "leaves the repository" in done.stderr if status else "name: release" in done.stdout


@pytest.mark.parametrize(
    ("pattern", "path", "in_go", "in_doublestar", "in_git"),
    [
        ("a/*", "a/b/c", False, False, True),
        ("a/[^_]*", "a/b", True, True, True),
        ("a/[^_]*", "a/_b", False, False, False),
        ("a/[!_]*", "a/_b", True, False, False),
        ("a/**/c", "a/c", False, True, False),
        ("a/**/c", "a/b/b/c", False, True, True),
        ("a", "a/b", False, False, True),
        ("{a,b}/*", "b/c", False, True, False),
        ("a\\*", "a*", True, True, True),
        ("[z-a]", "b", False, False, False),
    ],
)
def test_each_kind_of_glob(pattern, path, in_go, in_doublestar, in_git):
    found = [match(pattern, path) for match in (globs.path_match, globs.doublestar_match, globs.pathspec_match)]
    assert found == [in_go, in_doublestar, in_git]
