"""A repository may be a stranger's pull request. Canary files lie outside it, and a server counts its requests."""

import io
import json
import os
import shutil
import socket
import sys
import tarfile

import pytest

from capi_diff.render import confinement
from support.fleet import URL
from support.objects import dump
from support.programs import commit, git, older_tools, run, save
from support.repository import SOURCE, application, config, kustomization

CANARY = "from-the-runner"
BY_KUSTOMIZE, BY_FLUX = ["app"], ["--follow", "hosts"]


def generator(file, api_version="builtin"):
    return {"apiVersion": api_version, "kind": "ConfigMapGenerator", "metadata": {"name": "a"}, "files": [f"a={file}"]}


def in_a_list(repo, file):
    repo.save("app/plugin.yaml", {"apiVersion": "v1", "kind": "List", "items": [generator(file)]})
    repo.save("app/kustomization.yaml", "generators: [plugin.yaml]")


def with_an_empty_group(repo, file):
    repo.save("app/plugin.yaml", generator(file, "/builtin"))
    repo.save("app/kustomization.yaml", "generators: [plugin.yaml]")


def patched(repo, file):
    patch = json.dumps([{"op": "replace", "path": "/files/0", "value": f"a={file}"}])
    repo.save("app/plugins/plugin.yaml", generator("own.txt"))
    repo.save(
        "app/plugins/kustomization.yaml",
        {"resources": ["plugin.yaml"], "patches": [{"target": {"name": "a"}, "patch": patch}]},
    )
    repo.save("app/kustomization.yaml", "generators: [plugins]")


def packed(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return data.getvalue()


def published(repo, site):
    repo.chart("part")
    run("helm", "package", repo.root / "part", "--destination", site.folder, status=0)
    run("helm", "repo", "index", site.folder, status=0)
    shutil.rmtree(repo.root / "part")


@pytest.mark.parametrize("is_confined", [True, False])
@pytest.mark.parametrize("way", [BY_KUSTOMIZE, BY_FLUX], ids=["kustomize", "flux"])
@pytest.mark.parametrize("arrange", [in_a_list, with_an_empty_group, patched])
def test_a_plugins_settings_reach_no_file_and_no_server(repo, site, tmp_path, monkeypatch, arrange, way, is_confined):
    if not is_confined:
        monkeypatch.setattr(confinement, "obstacle", lambda programs: "this system cannot")
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    save(site.folder / "text", CANARY)
    for file in (save(tmp_path / "canary", CANARY), f"{site.url}/text"):
        arrange(repo, file)
        done = repo.run("render", *way, status=2)
        assert CANARY not in done.stdout + done.stderr and site.asked == []


def test_allowing_remote_sources_opens_no_file(repo, site, tmp_path):
    patched(repo, save(tmp_path / "canary", CANARY))
    assert "permission denied" in repo.run("render", "app", "--allow-remote", status=2).stderr


def test_a_plugin_reads_the_repositorys_own_file(repo):
    in_a_list(repo, "own.txt")
    repo.save("app/own.txt", "text")
    assert list(repo.rendered("app").values()) == [{"a": "text"}]


def test_a_wrapper_cannot_be_confined_and_gets_only_plain_kustomizations(repo, tmp_path, monkeypatch):
    os.chmod(save(tmp_path / "bin/kustomize", f'#!/bin/sh\nexec {shutil.which("kustomize")} "$@"\n'), 0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    repo.save("plain/kustomization.yaml", "configMapGenerator: [{name: a, literals: [a=b]}]")
    assert list(repo.rendered("plain").values()) == [{"a": "b"}]
    in_a_list(repo, "own.txt")
    assert "put the real one first on PATH" in repo.run("render", "app", status=2).stderr


@pytest.mark.parametrize("is_older", [False, True], ids=["helm4", "helm3"])
@pytest.mark.parametrize("folder", ["app", "app/charts/shop"], ids=["kustomize", "helm"])
def test_a_packed_dependency_renders_without_its_remote_schema(repo, site, monkeypatch, folder, is_older):
    if is_older:
        monkeypatch.setenv("PATH", older_tools()["PATH"])
    repo.chart("app/charts/shop", name="shop")
    part = {"part/Chart.yaml": b"{apiVersion: v2, name: part, version: 1.0.0}"}
    part["part/values.schema.json"] = json.dumps({"$ref": f"{site.url}/schema.json"}).encode()
    (repo.root / "app/charts/shop/charts").mkdir()
    (repo.root / "app/charts/shop/charts/part-1.0.0.tgz").write_bytes(packed(part))
    repo.save("app/kustomization.yaml", "helmCharts: [{name: shop, releaseName: release}]")
    assert list(repo.rendered(folder)) == ["/release"] and site.asked == []


@pytest.mark.parametrize(
    "settings",
    [
        "helmCharts: [{name: part, repo: URL, version: 1.0.0, releaseName: shop}]",
        "helmCharts: [{name: part, repo: URL, releaseName: shop}]",
        "helmChartInflationGenerator: [{chartName: part, chartRepoUrl: URL, chartVersion: 1.0.0, releaseName: shop}]",
    ],
)
def test_a_kustomizations_chart_is_fetched_only_when_allowed(repo, site, settings):
    published(repo, site)
    repo.save("app/kustomization.yaml", settings.replace("URL", f'"{site.url}"'))
    assert "--allow-remote" in repo.run("render", "app", status=2).stderr and site.asked == []
    assert repo.rendered("app", "--allow-remote") == {"/shop": {"a": "chart"}}


def test_remote_files_are_fetched_for_kustomize_and_helm(repo, site):
    save(site.folder / "patch.yaml", config("a", key="patched"))
    save(site.folder / "note.txt", "text")
    save(site.folder / "values.yaml", "a: remote")
    repo.chart()
    repo.save("app/a.yaml", config("a"))
    settings = {"resources": ["a.yaml"], "patches": [{"path": f"{site.url}/patch.yaml"}]}
    settings["configMapGenerator"] = [
        {"name": "b", "files": [f"{site.url}/note.txt"], "options": {"disableNameSuffixHash": True}}
    ]
    repo.save("app/kustomization.yaml", settings)
    assert repo.rendered("app", "--allow-remote") == {"/a": {"key": "patched"}, "/b": {"note.txt": "text"}}
    host = application(f"{{path: chart, helm: {{valueFiles: ['{site.url}/values.yaml']}}}}")
    assert repo.followed(host, flags=["--allow-remote"]) == {"apps/app": {"a": "remote"}}


@pytest.mark.parametrize("way", [BY_KUSTOMIZE, BY_FLUX], ids=["kustomize", "flux"])
def test_a_remote_base_is_cloned_with_the_bases_that_it_names(repo, tmp_path, monkeypatch, way):
    # This stands in for ssh, and runs Git's server side on this machine.
    os.chmod(save(tmp_path / "ssh", f'#!/bin/sh\ncd {tmp_path}; exec sh -c "$2"\n'), 0o755)
    monkeypatch.setenv("GIT_SSH", str(tmp_path / "ssh"))
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    save(tmp_path / "team/inner/kustomization.yaml", "resources: [a.yaml]")
    save(tmp_path / "team/inner/a.yaml", config("inner"))
    save(
        tmp_path / "team/outer/deep/base/kustomization.yaml", "resources: ['git@git.example.com:team/inner', ../a.yaml]"
    )
    save(tmp_path / "team/outer/deep/a.yaml", config("outer"))
    commit(tmp_path / "team/inner")
    commit(tmp_path / "team/outer")
    git(tmp_path / "team/outer", "tag", "v1")
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    repo.save("app/kustomization.yaml", "resources: ['git@git.example.com:team/outer//deep/base?ref=v1']")
    assert "--allow-remote" in repo.run("render", *way, status=2).stderr
    assert set(repo.rendered(*way, "--allow-remote")) == {"/inner", "/outer"}


@pytest.mark.parametrize("entry", ["../.git/config", "../.GIT/config", "link", "folder/config"])
def test_gits_own_files_are_no_part_of_the_repository(repo, entry):
    repo.save("app/kustomization.yaml", {"configMapGenerator": [{"name": "a", "files": [f"a={entry}"]}]})
    (repo.root / "app/link").symlink_to("../.git/config")
    (repo.root / "app/folder").symlink_to("../.git")
    assert "leaves the repository" in repo.run("render", "app", status=2).stderr


@pytest.mark.parametrize(
    "command", [["render"], ["normalize"], ["plan", "--base", "own.yaml"], ["diff", "own.yaml", "--live"]]
)
@pytest.mark.parametrize("path", ["file.yaml", "folder", "folder/a.yaml", "."])
def test_a_path_that_became_a_link_does_not_lead_out(repo, tmp_path, command, path):
    save(tmp_path / "outside/a.yaml", config(CANARY))
    repo.save("own.yaml", config("own"))
    repo.save("a-plain-file-first.yaml", config("first"))
    (repo.root / "file.yaml").symlink_to(tmp_path / "outside/a.yaml")
    (repo.root / "folder").symlink_to(tmp_path / "outside")
    done = repo.run(*command, path, status=2)
    assert "leaves the repository" in done.stderr and CANARY not in done.stdout + done.stderr


def test_a_linked_base_finds_its_files_beside_its_real_folder(repo):
    repo.save("shared/base/kustomization.yaml", "resources: [../a.yaml]")
    repo.save("shared/a.yaml", config("real"))
    repo.save("app/a.yaml", config("decoy"))
    repo.save("app/kustomization.yaml", "resources: [base]")
    (repo.root / "app/base").symlink_to("../shared/base")
    assert list(repo.rendered("app")) == ["/real"]


def test_a_project_file_names_an_outside_folder_only_if_it_is_a_clone_of_that_repository(repo, tmp_path):
    url = "https://git.example.com/other.git"
    save(tmp_path / "other/app/a.yaml", config("a"))
    repo.save(".capi-diff.yaml", {"version": 1, "repositories": {url: "../other"}})
    host = application(f"{{repoURL: '{url}', path: app}}")
    assert "give it with --repo" in repo.refusal(host)
    commit(tmp_path / "other")
    git(tmp_path / "other", "remote", "add", "origin", url)
    assert list(repo.followed(host)) == ["apps/a"]


def test_a_project_file_names_no_outside_pack(repo):
    repo.save(".capi-diff.yaml", dump({"version": 1, "rules": ["../outside.yaml"]}))
    assert "give it with --rules" in repo.run("diff", ".", status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="on macOS a command is confined, and not a thread")
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_what_is_confined_opens_no_socket_of_any_kind(tmp_path, family):
    with pytest.raises(PermissionError):
        confinement.Confinement([], str(tmp_path)).launch(lambda: socket.socket(family, socket.SOCK_DGRAM))
    socket.socket(family, socket.SOCK_DGRAM).close()


@pytest.mark.parametrize(
    "settings", [{"paths": [".git/job.yaml"]}, {"paths": ["hosts"], "repositories": {URL: ".git"}}]
)
def test_a_project_file_names_nothing_of_gits_own(repo, settings):
    repo.save(".git/job.yaml", config(CANARY))
    repo.save("hosts/all.yaml", application("{path: .}"))
    repo.save(".capi-diff.yaml", {"version": 1, "follow": "repositories" in settings} | settings)
    assert "no part of the repository" in repo.run("render", status=2).stderr


@pytest.mark.parametrize("way", [BY_KUSTOMIZE, BY_FLUX], ids=["kustomize", "flux"])
@pytest.mark.parametrize("start", ["x\n", "{"], ids=["newline", "brace"])
@pytest.mark.parametrize(
    "settings",
    [
        '{"resources": ["PATH"]}',
        '{"configMapGenerator": [{"name": "b", "files": ["k=PATH"]}]}',
        '{"configMapGenerator": [{"name": "b", "envs": ["PATH"]}]}',
        '{"resources": ["a.yaml"], "patches": [{"path": "PATH"}]}',
        '{"resources": ["a.yaml"], "patchesStrategicMerge": ["PATH"]}',
    ],
)
def test_an_entry_that_looks_like_yaml_is_checked_as_a_path_too(repo, tmp_path, monkeypatch, settings, start, way):
    monkeypatch.setattr(confinement, "obstacle", lambda programs: "this system cannot")
    canary = save(tmp_path / "canary", f"key={CANARY}" if "envs" in settings else config("a", key=CANARY))
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    repo.save("app/a.yaml", config("a"))
    repo.save("app/kustomization.yaml", settings.replace("PATH", json.dumps(f"{start}{'/..' * 20}{canary}")[1:-1]))
    done = repo.run("render", *way, status=2)
    assert CANARY not in done.stdout + done.stderr and "the repository" in done.stdout + done.stderr
