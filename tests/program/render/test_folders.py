"""Kustomizations and charts among the paths, without --follow."""

from pathlib import Path

import pytest

from support.objects import WORKERS, make
from support.programs import git, run, save
from support.repository import config


def test_a_chart_takes_values_a_release_name_and_a_namespace(repo):
    repo.chart()
    repo.save("one.yaml", "{a: one, b: one}")
    repo.save("two.yaml", "{b: two}")
    flags = ("--values", "one.yaml", "--values", "two.yaml", "--release-name", "shop")
    assert list(repo.rendered("chart", *flags).items()) == [("/shop", {"a": "one", "b": "two"})]


def test_a_repository_gives_its_overlays_charts_and_files_once_each(repo):
    repo.chart()
    repo.save("base/kustomization.yaml", "resources: [a.yaml]")
    repo.save("base/a.yaml", config("a"))
    repo.save("prod/kustomization.yaml", "{namespace: prod, resources: [../base]}")
    repo.save("plain.yaml", config("plain"))
    repo.save("mkdocs.yml", "site_name: docs")
    assert set(repo.rendered(".")) == {"/release", "prod/a", "/plain"}


@pytest.mark.parametrize(
    "command",
    [
        ["diff", "--live", "/dev/null"],
        ["check", "--live", "/dev/null"],
        ["ignore-rules", "--for", "argocd", "--live", "/dev/null"],
        ["render"],
    ],
)
def test_a_folder_that_fails_is_named_and_fails_the_run(repo, command):
    repo.save("good.yaml", config("a"))
    repo.save("bad/kustomization.yaml", "resources: [missing.yaml]")
    assert "the folder bad: kustomize failed" in repo.run(*command, ".", status=2).stderr
    repo.save(".capi-diff.yaml", "{version: 1, exclude: [bad]}")
    assert repo.run(*command, ".").returncode < 2


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ("resources: [../../outside.yaml]", "leaves the repository"),
        ("resources: [link.yaml]", "leaves the repository"),
        ("configMapGenerator: [{name: a, files: [a=../../outside.yaml]}]", "leaves the repository"),
        ("resources: [../other]", "cycle"),
    ],
)
def test_a_kustomization_stays_in_its_repository(repo, tmp_path, settings, says):
    save(tmp_path / "outside.yaml", config("a", key="private"))
    repo.save("app/kustomization.yaml", settings)
    repo.save("other/kustomization.yaml", "resources: [../app]")
    (repo.root / "app/link.yaml").symlink_to(tmp_path / "outside.yaml")
    assert says in repo.run("render", "app", status=2).stderr


def test_documents_that_kustomize_would_drop_are_an_error(repo):
    file = Path(repo.save("app/a.yaml", config("a"), config("b")))
    file.write_text(file.read_text(), encoding="utf-16")
    repo.save("app/kustomization.yaml", "resources: [a.yaml]")
    assert "app/a.yaml is UTF-16" in repo.run("render", "app", status=2).stderr


def test_a_kustomize_plugin_is_not_run(repo, tmp_path):
    repo.save("app/plugin.sh", f"#!/bin/sh\ntouch {tmp_path}/ran")
    (repo.root / "app/plugin.sh").chmod(0o755)
    marks = {"config.kubernetes.io/function": "exec: {path: ./plugin.sh}"}
    repo.save("app/generator.yaml", make("a.example/v1 Generator", annotations=marks))
    repo.save("app/kustomization.yaml", "generators: [generator.yaml]")
    repo.run("render", "app", status=2)
    assert not (tmp_path / "ran").exists()


def test_a_kustomization_may_use_a_local_chart_and_a_file_above_it(repo):
    repo.chart()
    repo.save("above.yaml", config("above"))
    repo.save(
        "app/kustomization.yaml",
        "{resources: [../above.yaml], helmGlobals: {chartHome: ..}, helmCharts: [{name: chart, releaseName: shop}]}",
    )
    assert set(repo.rendered("app")) == {"/above", "/shop"}


def test_a_remote_base_is_fetched_only_when_allowed(repo, site):
    save(site.folder / "a.yaml", config("remote"))
    repo.save("app/kustomization.yaml", {"resources": [f"{site.url}/a.yaml"]})
    assert "--allow-remote" in repo.run("render", "app", status=2).stderr and site.asked == []
    assert set(repo.rendered("app", "--allow-remote")) == {"/remote"}


def test_a_dependency_is_fetched_only_when_allowed_and_into_a_cache(repo, site):
    repo.chart("part")
    run("helm", "package", repo.root / "part", "--destination", site.folder, status=0)
    run("helm", "repo", "index", site.folder, status=0)
    repo.chart(dependencies=[{"name": "part", "version": "1.0.0", "repository": site.url}])
    (repo.root / "chart/templates/a.yaml").unlink()
    before = git(repo.root, "status", "--porcelain", "--untracked-files")
    assert "--allow-remote" in repo.run("render", "chart", status=2).stderr and site.asked == []
    assert repo.rendered("chart", "--allow-remote") == {"/release": {"a": "chart"}}
    site.asked.clear()
    assert repo.rendered("chart", "--allow-remote") and site.asked == []
    assert git(repo.root, "status", "--porcelain", "--untracked-files") == before


def test_a_charts_schema_is_not_followed_to_a_url(repo, site):
    repo.chart()
    repo.save("chart/values.schema.json", f'{{"$ref": "{site.url}/schema.json"}}')
    assert repo.rendered("chart") and site.asked == []


def test_normalize_works_on_a_whole_repository(repo):
    repo.chart()
    repo.save("mkdocs.yml", "site_name: docs")
    repo.save("overlay.yaml", '#@ load("@ytt:overlay", "overlay")\nkind: A\nmetadata: {}')
    repo.save("all.sops.yaml", "apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]")
    repo.save("kapp.yaml", "apiVersion: kapp.k14s.io/v1alpha1\nkind: Config")
    repo.save("app/kustomization.yaml", "resources: [a.yaml]")
    repo.save("app/a.yaml", make(WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 10m}}}}"))
    done = repo.run("normalize", "--check", ".", status=1)
    assert "app/a.yaml" in done.stdout and "10m0s" in done.stderr
    repo.run("normalize", "--write", ".", status=0)
    repo.run("normalize", "--check", ".", status=0)


def test_a_long_error_keeps_its_reason(repo):
    repo.chart()
    repo.save("chart/templates/a.yaml", '{{ define "r" }}{{ include "r" . }}{{ end }}{{ include "r" 0 }}')
    errors = repo.run("render", "chart", status=2).stderr
    assert "chart/templates/a.yaml" in errors and "nested reference" in errors
