"""plugin.yaml's own command, with Argo CD's environment and working directory."""

import json

import pytest

from support.objects import CONFIG_MAP, WORKERS, load, load_all, make
from support.places import ROOT
from support.programs import require, run, save

PLUGIN = load((ROOT / "plugin.yaml").read_text())["spec"]


MANIFEST = make(WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 10m}}}}", "plugin")


TEMPLATE = """apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
data: {a: {{ .Values.a }}, b: {{ .Values.b }}, kube: {{ .Capabilities.KubeVersion.Version }}, has: "{{ .Capabilities.APIVersions.Has "a.io/v1" }}"}
"""


@pytest.fixture
def app(tmp_path):
    (folder := tmp_path / "repo/apps/shop").mkdir(parents=True)
    save(tmp_path / "outside/kustomization.yaml", "resources: [a.yaml]")
    save(tmp_path / "outside/a.yaml", make(CONFIG_MAP, "{data: {a: private}}"))
    return folder


@pytest.fixture
def chart(app):
    require("helm")
    save(app / "Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    save(app / "templates/a.yaml", TEMPLATE)
    return app


def generate(server, app, *parameters, status=0, **env):
    argo = {"ARGOCD_APP_NAME": "team_shop", "ARGOCD_APP_NAMESPACE": "fleet", "ARGOCD_APP_SOURCE_PATH": "apps/shop"}
    argo |= {
        "ARGOCD_APP_PARAMETERS": json.dumps(list(parameters) or None),
        "KUBE_VERSION": "1.31.2",
        "KUBE_API_VERSIONS": "a.io/v1,v1",
    }
    done = run(
        *PLUGIN["generate"]["command"], *PLUGIN["generate"]["args"], cwd=app, env=server.env | argo | env, status=status
    )
    assert (done.stdout == "") == bool(status)
    return done


def timeout(done):
    return load(done.stdout)["spec"]["template"]["spec"]["nodeDrainTimeout"]


def test_a_plain_folder_is_normalized(server, app):
    save(app / "deep/a.yaml", MANIFEST)
    assert timeout(generate(server, app)) == "10m0s"
    assert "renders no object" in generate(server, app, {"name": "recurse", "string": "false"}, status=2).stderr


def test_a_kustomization_may_use_a_base_inside_the_repository_only(server, app):
    require("kustomize")
    save(app / "../base/a.yaml", MANIFEST)
    save(app / "../base/kustomization.yaml", "resources: [a.yaml]")
    save(app / "kustomization.yaml", "resources: [../base]")
    assert timeout(generate(server, app)) == "10m0s"
    for text in (
        "resources: [../../../outside]",
        "Bases: [../../../outside]",
        f"resources: ['file://{app}/../../../outside']",
    ):
        save(app / "../base/kustomization.yaml", text)
        assert "leaves the repository" in generate(server, app, status=2).stderr
    save(app / "../base/kustomization.yaml", "resources: [none.yaml]")
    assert "kustomize failed" in generate(server, app, status=2).stderr


def test_a_chart_gets_its_parameters_and_the_clusters_capabilities(server, chart):
    save(chart / "../shared.yaml", "{a: file, b: file}")
    given = [{"name": "value-files", "array": ["../shared.yaml"]}, {"name": "values", "string": "b: $(inline)"}]
    rendered = load(generate(server, chart, *given).stdout)
    assert rendered["metadata"] == {"name": "shop", "namespace": "fleet"}
    assert rendered["data"] == {"a": "file", "b": "$(inline)", "kube": "v1.31.2", "has": "true"}
    named = [{"name": "release-name", "string": "r"}, {"name": "namespace", "string": "ns"}]
    assert load(generate(server, chart, *named).stdout)["metadata"] == {"name": "r", "namespace": "ns"}


@pytest.mark.parametrize(
    ("parameter", "says"),
    [
        ({"name": "release-name", "string": "--debug"}, "no valid release name"),
        ({"name": "namespace", "string": "a --debug"}, "no valid namespace"),
        ({"name": "value-files", "array": ["../../../outside/a.yaml"]}, "leaves the repository"),
        ({"name": "value-files", "array": ["/../outside/a.yaml"]}, "leaves the repository"),
        ({"name": "value-files", "array": ["--debug"]}, "does not exist"),
        ({"name": "value-files", "string": "a.yaml"}, "as `array`"),
        ({"name": "live", "string": "true"}, "no parameter 'live'"),
    ],
)
def test_parameters_are_untrusted(server, chart, parameter, says):
    assert says in generate(server, chart, parameter, status=2).stderr


def test_a_symlink_may_not_leave_the_repository(server, app):
    (app / "a.yaml").symlink_to("../../../outside/a.yaml")
    assert "leaves the repository" in generate(server, app, status=2).stderr


def test_only_the_sidecar_switches_live_reading_on_and_a_failed_read_falls_back(server, app, tmp_path):
    server.apply([make(WORKERS, "{spec: {template: {spec: {nodeDrainTimeout: 600s}}}}", "plugin")])
    save(app / "a.yaml", MANIFEST)
    assert (
        timeout(generate(server, app, ARGOCD_ENV_CAPI_DIFF_ARGOCD_LIVE="true", PARAM_CAPI_DIFF_ARGOCD_LIVE="true"))
        == "10m0s"
    )
    assert timeout(generate(server, app, CAPI_DIFF_ARGOCD_LIVE="true")) == "600s"
    denied = save(tmp_path / "config", json.loads(server.kubeconfig.read_text()) | {"current-context": "nobody"})
    done = generate(server, app, CAPI_DIFF_ARGOCD_LIVE="true", KUBECONFIG=denied)
    assert timeout(done) == "10m0s" and "normalized without live objects" in done.stderr
    save(app / "a.yaml", make(CONFIG_MAP))
    assert generate(server, app, CAPI_DIFF_ARGOCD_LIVE="true", KUBECONFIG=denied).stderr == ""


def test_the_patch_and_the_helm_values_add_the_same_valid_sidecar(server, tmp_path):
    require("kustomize")
    pod = {
        "containers": [{"name": "argocd-repo-server", "image": "a"}],
        "volumes": [{"name": n, "emptyDir": {}} for n in ("var-files", "plugins")],
    }
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}}
    save(tmp_path / "base.yaml", make("apps/v1 Deployment", {"spec": spec}, "argocd-repo-server", namespace="default"))
    save(tmp_path / "patch.yaml", (ROOT / "examples/argocd/repo-server-patch.yaml").read_text())
    save(tmp_path / "kustomization.yaml", "{resources: [base.yaml], patches: [{path: patch.yaml}]}")
    built = load_all(run("kustomize", "build", tmp_path, status=0).stdout)
    server.apply(built, "--dry-run=server")
    values = load((ROOT / "examples/argocd/helm-values.yaml").read_text())["repoServer"]
    patched = built[0]["spec"]["template"]["spec"]
    assert values["extraContainers"][0] in patched["containers"] and values["volumes"][0] in patched["volumes"]
