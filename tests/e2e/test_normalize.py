"""`normalize` with a real server, kustomize and Helm."""

import pytest

from support.objects import WORKERS, dump, load, make
from support.places import ROOT
from support.programs import capi_diff, older_tools, require, run, save


def test_cluster_takes_the_spelling_of_a_real_server(server):
    stored = make(WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 600s}}}}", "spelled")
    server.apply([stored])
    done = capi_diff("normalize", "--cluster", stdin=dump(stored).replace("600s", "10m"), env=server.env, status=0)
    assert done.stdout == dump(stored)


def machine(text):
    spec = load(text)["spec"]["template"]["spec"]
    return spec["version"], spec["nodeDrainTimeout"]


def test_it_is_a_krm_function_under_real_kustomize():
    require("kustomize")
    built = run("kustomize", "build", "--enable-alpha-plugins", "--enable-exec", ROOT / "examples/kustomize", status=0)
    assert machine(built.stdout) == ("v1.33.1", "10m0s")


def test_it_is_a_post_renderer_under_real_helm(server, tmp_path):
    require("helm")
    save(tmp_path / "chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    save(tmp_path / "chart/templates/a.yaml", (ROOT / "examples/kustomize/workers.yaml").read_text())
    env = server.env | {"HELM_DATA_HOME": str(tmp_path / "plugins")}
    run("helm", "plugin", "install", ROOT / "examples/helm-plugin", env=env, status=0)
    assert machine(
        run("helm", "template", tmp_path / "chart", "--post-renderer", "capi-diff", env=env, status=0).stdout
    ) == ("v1.33.1", "10m0s")


@pytest.mark.parametrize("annotations", ["{}", "{helm.sh/hook: test}"], ids=["plain", "only hooks"])
def test_it_is_a_post_renderer_under_helm_3(server, tmp_path, annotations):
    save(tmp_path / "Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    workers = make(WORKERS, "{spec: {template: {spec: {version: 1.33.1}}}}", annotations=load(annotations))
    save(tmp_path / "templates/a.yaml", workers)
    flags = ("--post-renderer=capi-diff", "--post-renderer-args=normalize", "--post-renderer-args=--allow-empty")
    done = run("sh", "-c", 'helm "$@"', "-", "template", tmp_path, *flags, env=server.env | older_tools(), status=0)
    assert ("v1.33.1" in done.stdout) == (annotations == "{}")
