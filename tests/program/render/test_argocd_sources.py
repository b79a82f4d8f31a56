"""The settings of an Application's source."""

import pytest

from capi_diff.gitops.argocd.application import FINALIZER, Application
from capi_diff.gitops.argocd.build_environment import BuildEnvironment
from support.fleet import URL
from support.objects import load_all, make
from support.programs import run
from support.repository import application, config

DEPLOYMENT = make("apps/v1 Deployment", "{spec: {template: {spec: {containers: [{name: a, image: 'nginx:1'}]}}}}")


def built(repo, app):
    repo.save("hosts/all.yaml", app)
    return load_all(repo.run("render", "--follow", "hosts", status=0).stdout)


@pytest.mark.parametrize(
    ("stated", "own", "edit"),
    [
        ("", "images: ['nginx=*:2']", "set image nginx=*:2"),
        ("images: [{name: nginx, newName: own}]", "images: ['nginx=*:2']", "set image nginx=*:2"),
        ("images: [{name: nginx, newTag: '3'}]", "images: ['nginx=h:5000/b:*']", "set image nginx=h:5000/b:*"),
        ("images: [{name: nginx, newName: own}]", "images: ['nginx:$ARGOCD_APP_NAME']", "set image nginx:app"),
        ("", "commonLabels: {a: $ARGOCD_APP_NAME}", "add label a:app"),
        ("commonLabels: {a: old}", "commonLabels: {a: new}", "add label a:new"),
        ("commonLabels: {a: old}", "commonLabels: {a: new}, forceCommonLabels: true", "add label --force a:new"),
        ("labels: [{pairs: {a: old}}]", "commonLabels: {a: new}", "add label a:new"),
        (
            "labels: [{pairs: {a: old}}]",
            "commonLabels: {a: new}, labelWithoutSelector: true",
            "add label --without-selector a:new",
        ),
        (
            "labels: [{pairs: {a: old}}]",
            "commonLabels: {a: new}, labelWithoutSelector: true, labelIncludeTemplates: true",
            "add label --without-selector --include-templates a:new",
        ),
        ("", "commonLabels: {a: new}, labelIncludeTemplates: true", "add label --include-templates a:new"),
        ("commonAnnotations: {a: old}", "commonAnnotations: {a: new}", "add annotation a:new"),
        ("", "commonAnnotations: {a: $ARGOCD_APP_NAME}", "add annotation a:$ARGOCD_APP_NAME"),
        ("", "components: [absent], ignoreMissingComponents: true", "set namespace fleet"),
    ],
)
def test_a_kustomization_is_edited_as_kustomize_edits_it(repo, stated, own, edit):
    for folder in ("app", "real"):
        repo.save(f"{folder}/a.yaml", DEPLOYMENT)
        repo.save(f"{folder}/kustomization.yaml", f"resources: [a.yaml]\n{stated}")
    app = application(f"{{path: app, kustomize: {{{own}}}}}")
    if run("kustomize", "edit", *edit.split(), cwd=repo.root / "real").returncode:
        assert "not seen: Application fleet/app" in repo.refusal(app)
    else:
        assert built(repo, app) == load_all(run("kustomize", "build", repo.root / "real", status=0).stdout)


@pytest.mark.parametrize(
    ("text", "expanded"),
    [("$1abc", "abc"), ("${ARGOCD_APP_NAME}-$$x", "app-$x"), ("a$", "a$"), ("$.a${a.b}", "$.a"), ("${a", "a")],
)
def test_variables_are_expanded_as_in_go(text, expanded):
    assert BuildEnvironment("app", "", "").expanded(text) == expanded


@pytest.mark.parametrize(
    ("section", "name"),
    [("", "x-a"), ("directory: {recurse: false}, helm: {}", "x-a"), ("helm: {releaseName: own}", "own")],
)
def test_a_kustomization_goes_before_a_chart_unless_a_section_says(repo, section, name):
    repo.chart()
    repo.save("chart/kustomization.yaml", "{namePrefix: x-, resources: [a.yaml]}")
    repo.save("chart/a.yaml", config("a"))
    assert list(repo.followed(application(f"{{path: chart, {section}}}"))) == [f"apps/{name}"]


def test_two_sections_are_refused(repo):
    repo.chart()
    app = application("{path: chart, helm: {releaseName: a}, directory: {recurse: true}}")
    assert "both helm and directory" in repo.refusal(app)


@pytest.mark.parametrize(
    ("files", "winner"),
    [
        ("'env/*.yaml'", "2"),
        ("'env/**/*.yaml'", "0"),
        ("env/2.yaml, 'env/*.yaml'", "1"),
        ("env/1.yaml, env/2.yaml, /chart/env/1.yaml", "2"),
        ("env/1.yaml, 'none/*.yaml'", "1"),
    ],
)
def test_value_files_by_glob_and_each_once(repo, files, winner):
    repo.chart()
    for path in ("1", "2", "0/0"):
        repo.save(f"chart/env/{path}.yaml", {"a": path[0]})
    app = application(f"{{path: chart, helm: {{valueFiles: [{files}], ignoreMissingValueFiles: true}}}}")
    assert repo.followed(app) == {"apps/app": {"a": winner}}


def test_tests_and_the_schema_may_be_skipped(repo):
    repo.chart()
    repo.save("chart/values.schema.json", '{"required": ["zone"]}')
    repo.save("chart/templates/test.yaml", make("v1 ConfigMap", "{}", "test", annotations={"helm.sh/hook": "test"}))
    assert "zone" in repo.refusal(application("{path: chart}"))
    assert len(repo.followed(application("{path: chart, helm: {skipSchemaValidation: true}}"))) == 2
    assert len(repo.followed(application("{path: chart, helm: {skipSchemaValidation: true, skipTests: true}}"))) == 1


def test_a_null_in_an_override_file_only_takes_a_setting_back(repo):
    repo.chart()
    repo.save("chart/.argocd-source.yaml", "helm: {valuesObject: {a: null}}")
    assert repo.followed(application("{path: chart, helm: {valuesObject: {a: own}}}")) == {"apps/app": {"a": "chart"}}


@pytest.mark.parametrize("text", ['{"a": ', "[1]", "{} {}"])
def test_a_json_file_that_argo_cd_cannot_read_fails(repo, text):
    repo.save("app/a.yaml", config("a"))
    repo.save("app/b.json", text)
    assert "Argo CD fails on it" in repo.refusal(application("{path: app}"))


def test_the_last_of_two_copies_counts(repo):
    repo.save("app/a.yaml", config("a", key="first"))
    repo.save("app/b.yaml", config("a", key="last"))
    assert repo.followed(application("{path: app}")) == {"apps/a": {"key": "last"}}
    assert "stands twice" in repo.run("render", "--follow", "hosts").stderr


@pytest.mark.parametrize(("scope", "namespace"), [("Cluster", None), ("Namespaced", "apps")])
def test_a_crd_in_the_same_source_says_whether_an_object_gets_a_namespace(repo, scope, namespace):
    spec = {"group": "acme.example", "names": {"kind": "Thing"}, "scope": scope}
    thing = {"apiVersion": "acme.example/v1", "kind": "Thing", "metadata": {"name": "a"}}
    repo.save("app/a.yaml", thing, make("apiextensions.k8s.io/v1 CustomResourceDefinition", {"spec": spec}))
    assert built(repo, application("{path: app}"))[0]["metadata"].get("namespace") == namespace


def test_the_hydrators_dry_source_is_rendered(repo):
    repo.chart()
    dry = {"repoURL": URL, "path": "chart", "helm": {"valuesObject": {"a": "dry"}}}
    app = application("{path: unused}", sourceHydrator={"drySource": dry, "syncSource": {"targetBranch": "prod"}})
    assert repo.followed(app) == {"apps/app": {"a": "dry"}}


@pytest.mark.parametrize(("policy", "is_deleted"), [("keep", False), ("Keep", True)])
def test_argo_cd_honours_helms_keep_only_in_lower_case(policy, is_deleted):
    app = application()
    app["metadata"]["finalizers"] = [FINALIZER]
    marked = make("v1 ConfigMap", annotations={"helm.sh/resource-policy": policy})
    assert Application(app, None).cascades_to(marked) is is_deleted
