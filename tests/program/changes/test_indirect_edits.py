"""Edits that reach machines by a way which is easy to miss. None gets an all-clear, or passes a gate."""

import pytest

from support.changes import NEW, OLD, WORKERS_TEMPLATE, behind, chart, release, synced, workers
from support.fleet import URL
from support.objects import dump, make
from support.programs import capi_diff, commit, git
from support.repository import SOURCE, application_set, config, kustomization

ELSEWHERE = "https://git.example.com/acme/charts.git"
FOREIGN = make("source.toolkit.fluxcd.io/v1 GitRepository", {"spec": {"url": ELSEWHERE}}, "charts")
NAMED = {"name": "management", "namespace": "fleet"}
NAMESPACE = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "fleet"}}
HOOKED = NAMESPACE | {"metadata": {"name": "fleet", "annotations": {"argocd.argoproj.io/hook": "PreSync"}}}
OVERLAY = {"o/a/kustomization.yaml": {"resources": ["../../b"]}, "b/kustomization.yaml": {"resources": ["web.yaml"]}}
MAP, ABSENT_SECRET = "{kind: ConfigMap, name: sizes}", "{kind: Secret, name: absent}"
GENERATOR = {"namespace": "fleet", "configMapGenerator": [{"name": "sizes", "envs": ["a.env"]}]}
GENERATOR |= {"generatorOptions": {"disableNameSuffixHash": True}}


def with_map(*hosts):
    """A root that delivers these hosts, and a ConfigMap with values and a variable."""

    def files(version):
        sizes = make("v1 ConfigMap", {"data": {"version": version, "values.yaml": f"version: {version}"}}, "sizes")
        own = {
            "root.yaml": [SOURCE, kustomization("{path: c}", "root")],
            "c/all.yaml": [*hosts, FOREIGN],
            "c/map.yaml": sizes,
        }
        return own | chart() | {"w/web.yaml": workers("${version}")}

    return files


def substituting(references, more="path: w"):
    return kustomization(f"{{{more}, postBuild: {{substituteFrom: [{references}]}}}}")


def with_own_values():
    app = synced("")
    own = {"repoURL": ELSEWHERE, "path": "cluster", "helm": {"valueFiles": ["$own/prod.yaml"]}}
    return app | {"spec": {"destination": app["spec"]["destination"], "sources": [own, {"repoURL": URL, "ref": "own"}]}}


def remote(size):
    source = {"repoURL": "https://charts.example.com", "chart": "k8s", "helm": {"valuesObject": {"instanceType": size}}}
    return synced("", destination=NAMED, source=source)


def wrapper(kind, **spec):
    return make(kind, {"spec": spec}, "aws")


def generated(version, *hosts):
    optional = substituting("{kind: ConfigMap, name: sizes, optional: true}")
    files = {"hosts.yaml": [SOURCE, optional, *hosts], "w/web.yaml": workers("${version:=v1.33.0}")}
    return files | {"v/kustomization.yaml": GENERATOR, "v/a.env": f"version={version}\n"}


BY_VERSION = {
    "values after a Secret that Git lacks": with_map(release(f"{{valuesFrom: [{ABSENT_SECRET}, {MAP}]}}")),
    "variables after such a Secret": with_map(substituting(f"{ABSENT_SECRET}, {MAP}")),
    "values for a chart in another repository": with_map(release(f"{{valuesFrom: [{MAP}]}}", chart="x", sourceRef={"kind": "GitRepository", "name": "charts"})),
    "values for a chart whose source Git lacks": with_map(release(f"{{valuesFrom: [{MAP}]}}", sourceRef={"kind": "HelmRepository", "name": "absent"})),
    "variables for another repository": with_map(substituting(MAP, "path: x, sourceRef: {kind: GitRepository, name: charts}")),
    "a values file for another repository": lambda v: {"app.yaml": with_own_values(), "prod.yaml": {"release": v}},
    "an optional ConfigMap that a host generates": lambda v: generated(v, kustomization("{path: v}", "sizes")),
    "one that no host delivers": generated,
    "the base of a plugin's overlay": lambda v: OVERLAY | {"app.yaml": synced("o/a", source={"plugin": {"name": "x"}}), "b/web.yaml": workers(v)},
    "the base of an unknown Application's": lambda v: OVERLAY | {"set.yaml": application_set("{clusters: {}}", "{{name}}", "{path: 'o/{{name}}'}"), "b/web.yaml": workers(v)},
    "a Jsonnet library": lambda v: {"app.yaml": synced("c"), "c/main.jsonnet": "import '../v.libsonnet'", "v.libsonnet": v},
    "a wrapper in a named cluster": lambda v: {"app.yaml": synced("c", destination=NAMED), "c/a.yaml": wrapper("k0rdent.mirantis.com/v1beta1 ClusterDeployment", template=v)},
    "a remote chart in a named cluster": lambda v: {"app.yaml": remote(v)},
    "a templated API version there": lambda v: chart(template=WORKERS_TEMPLATE.replace("/v1beta2", '/{{ "v1beta2" }}'), values={"version": v}) | {"app.yaml": synced("chart", destination=NAMED)},
    "an instance of kro": lambda v: {"a.yaml": wrapper("kro.run/v1alpha1 Shop", version=v)},
    "an object that holds a manifest": lambda v: {"a.yaml": wrapper("example.com/v1 Work", manifests=[workers(v)])},
    "a wrapper's chart": lambda v: {"a.yaml": wrapper("source.toolkit.fluxcd.io/v1 HelmChart", version=v), "b.yaml": wrapper("k0rdent.mirantis.com/v1beta1 ClusterTemplate", chartRef={"name": "aws"})},
    "templated values": lambda v: {"prod/values.yaml.gotmpl": f"release: {v}\n"},
    "values that do not parse": lambda v: {"prod.yaml": f"kubernetesVersion: {v}\na: {{{{ if x }}}}\n b: ["},
    "a template's variables": lambda v: {"prod.env": f"export KUBERNETES_VERSION={v}\n"},
    "values in a hidden folder": lambda v: {".deploy/values.yaml": {"release": v}},
    "a manifest with no ending": lambda v: {"cluster": workers(v)},
    "values that a chart's host is not given": lambda v: chart() | {"app.yaml": synced("chart"), "chart/prod/a.yaml": {"version": v}},
    "a template that default values switch off": lambda v: chart(template=f"{{{{ if .Values.on }}}}{dump(workers(v))}{{{{ end }}}}"),
    "such a template, with the chart's version": lambda v: chart(template=f"{{{{ if .Values.on }}}}{dump(workers(v))}{{{{ end }}}}", version=v[1:]) | {"chart/templates/a.yaml": config("a", b="{{ .Chart.Version }}")},
    "a value that such a template takes": lambda v: chart(template=behind(".Values.on"), values={"version": v}),
    "capabilities in a variable": lambda v: chart(template="{{ $c := .Capabilities }}" + behind('$c.APIVersions.Has "a/v1"'), values={"version": v}) | {"app.yaml": synced("chart")},
    "capabilities that tpl asks for": lambda v: chart(template=behind("tpl .Values.on ."), values={"version": v}) | {"app.yaml": synced("chart", source={"helm": {"valuesObject": {"on": '{{ if .Capabilities.APIVersions.Has "a/v1" }}y{{ end }}'}}})},
    "objects among the values": lambda v: chart(template='{{ if .Capabilities.APIVersions.Has "a/v1" }}{{ toYaml .Values.a }}{{ end }}') | {"app.yaml": synced("chart", source={"helm": {"valuesObject": {"a": workers(v)}}})},
    "a part of a helmfile": lambda v: {"helmfile.d/prod.yaml": {"releases": [{"set": [{"name": "a", "value": v}]}]}},
    "a file that a helmfile names": lambda v: chart() | {"helmfile.yaml": {"releases": []}, "env/prod.yaml.gotmpl": f"a: {v}"},
    "variables for one stage": lambda v: {".env.prod": f"KUBERNETES_VERSION={v}\n"},
    "clusterctl's variables": lambda v: {"clusterctl.yaml": {"KUBERNETES_VERSION": v}, "template.yaml": workers("${KUBERNETES_VERSION}")},
    "values with a kind": lambda v: {"values-prod.yaml": {"apiVersion": "v1beta2", "kind": "AWSMachineTemplate", "a": v}},
    "manifests beside the spec": lambda v: {"a.yaml": make("template.openshift.io/v1 Template", {"objects": [workers(v)]})},
    "a manifest held as text": lambda v: {"a.yaml": wrapper("example.com/v1 Policy", raw=dump(workers(v)))},
}  # fmt: skip
UNPRUNED = {"root.yaml": [SOURCE, kustomization("{path: h, prune: false}", "root")], "h/a.yaml": config("a")}
UNPRUNED |= {"h/c.yaml": kustomization("{path: c}"), "c/web.yaml": workers(), "c/b.yaml": config("b")}
IGNORING = {"ignoreDifferences": [{"group": "*", "kind": "*", "jsonPointers": ["/spec/replicas"]}]}
IGNORING |= {"syncPolicy": {"syncOptions": ["RespectIgnoreDifferences=true"]}}
WEB = {"c/web.yaml": workers(), "c/ns.yaml": NAMESPACE}
CHANGES = {name: (files(OLD), files(NEW)) for name, files in BY_VERSION.items()} | {
    "a host that is left behind applies": (UNPRUNED, {"h/c.yaml": None, "c/web.yaml": workers(NEW)}),
    "and it prunes": (UNPRUNED, {"h/c.yaml": None, "c/web.yaml": None}),
    "a Namespace becomes a hook": (WEB | {"app.yaml": synced("c")}, {"c/ns.yaml": HOOKED}),
    "a Namespace leaves a named cluster": ({"apps.yaml": [synced(name, name, destination=NAMED) for name in "cn"], "c/web.yaml": workers(), "n/ns.yaml": NAMESPACE, "n/a.yaml": config("a")}, {"n/ns.yaml": None}),
    "a path is no longer ignored": (WEB | {"app.yaml": synced("c", **IGNORING)}, {"app.yaml": synced("c")}),
    "a source is resumed": (WEB | {"s.yaml": SOURCE | {"spec": {"url": URL, "suspend": True}}, "k.yaml": kustomization("{path: c}")}, {"s.yaml": SOURCE}),
    "a parent is resumed": (chart() | {"h/r.yaml": release(), "k.yaml": [SOURCE, kustomization("{path: h, suspend: true}")]}, {"k.yaml": [SOURCE, kustomization("{path: h}")]}),
    "a new host patches what it adopts": ({"c/kustomization.yaml": {"resources": ["web.yaml"]}} | WEB, {"app.yaml": synced("c", source={"kustomize": {"patches": [{"patch": dump(workers(NEW))}]}})}),
    "a new host takes an object over": (WEB | {"a/app.yaml": synced("c")}, {"b/app.yaml": synced("d", "other"), "d/web.yaml": workers(NEW)}),
}  # fmt: skip


def is_stopped(repo, base="main", cwd="."):
    done = capi_diff("plan", "--base-ref", base, "--fail-on", "rollout,delete", cwd=repo.root / cwd)
    return done.returncode > 0 and "replaces no machine" not in done.stdout and "internal error" not in done.stderr


@pytest.mark.parametrize(("base", "head"), CHANGES.values(), ids=CHANGES)
def test_it_is_stopped(repo, base, head):
    assert is_stopped(repo.change(base, head))


@pytest.mark.parametrize("has_waited", [True, False])
def test_a_new_chart_version_releases_the_edits_that_waited(repo, has_waited):
    repo.change(chart() | {"hosts.yaml": [SOURCE, release()]}, {})
    waiting = {"chart/values.yaml": {"version": NEW}} if has_waited else {"README.md": "#"}
    repo.change(waiting, {"chart/Chart.yaml": chart(version="1.0.1")["chart/Chart.yaml"]})
    assert is_stopped(repo) is has_waited


def on(branch, path="c", name="app"):
    return synced(path, name, finalizers=(), source={"targetRevision": branch})


def test_a_branch_may_be_named_like_a_version(repo):
    git(repo.change(WEB | {"app.yaml": on("v1.33")}, {"c/web.yaml": workers(NEW)}).root, "branch", "v1.33")
    assert is_stopped(repo, "v1.33")


def test_master_is_not_main(repo):
    git(repo.change(WEB | {"app.yaml": on("master")}, {}).root, "branch", "master")
    assert is_stopped(repo.change({"c/web.yaml": workers(NEW)}, {"app.yaml": on("main")}))


@pytest.mark.parametrize("name", ["root", "renamed"])
def test_another_branch_reaches_the_hosts_beneath(repo, name):
    repo.change(WEB | {"root.yaml": on("main", "h", "root"), "h/app.yaml": on("main")}, {})
    git(repo.root, "checkout", "-b", "next")
    repo.change({"h/app.yaml": on("next"), "c/web.yaml": workers(NEW)}, {})
    git(repo.root, "checkout", "main")
    repo.write({"root.yaml": on("next", "h", name)})
    assert "rollout web" in repo.plan().groups


def test_a_bare_plan_in_a_folder_still_knows_the_hosts_above(repo):
    base = chart() | {"app.yaml": synced("chart", source={"helm": {"valueFiles": ["/env/a.yaml"]}}), "env/a.yaml": {}}
    assert is_stopped(repo.change(base, {"env/a.yaml": {"version": NEW}}), cwd="env")


def test_a_link_matters_only_if_it_changes(repo, tmp_path):
    (repo.root / "out").symlink_to(tmp_path)
    (link := repo.root / "prod").symlink_to("a")
    repo.write({"a/web.yaml": workers(), "b/web.yaml": workers(NEW)})
    commit(repo.root)
    repo.plan(status=0)
    link.unlink()
    link.symlink_to("b")
    assert is_stopped(repo)
