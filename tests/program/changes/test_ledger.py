"""Each changed path is read, unused, excluded or not understood, and only then is there an all-clear."""

import json

import pytest

from support.changes import NEW, OLD, WORKERS_TEMPLATE, behind, chart, release, synced, workers
from support.objects import dump, make
from support.programs import git
from support.repository import SOURCE, config, kustomization

ALL_CLEAR = "This change replaces no machine."
ROLLS = ["rollout web"]
BROKEN = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: [\n"
REMOTE = synced(
    "", "remote", source={"repoURL": "https://charts.example.com", "chart": "dns", "targetRevision": "1.0.0"}
)


def test_each_path_has_a_fate(repo):
    base = {".capi-diff.yaml": {"version": 1, "exclude": ["play"]}, "clusters/web.yaml": workers()}
    head = {"clusters/web.yaml": workers(NEW), "README.md": "#", "play/a.yaml": BROKEN, "env/values.yaml": {"size": 1}}
    plan = repo.change(base, head).plan(status=2)
    assert plan.groups == ROLLS
    assert plan.fates == {
        "clusters/web.yaml": "read",
        "README.md": "unused",
        "play/a.yaml": "excluded",
        "env/values.yaml": "not-understood",
    }
    assert "4 changed files: 1 read, 1 unused, 1 excluded, 1 not understood." in repo.run("plan").stdout


@pytest.mark.parametrize(
    ("path", "contents"),
    [
        ("mkdocs.yml", {"site_name": "Fleet"}),
        (".github/workflows/ci.yaml", {"jobs": {"workers": 1}}),
        ("clusterctl.yaml", {"KUBERNETES_VERSION": NEW}),
        ("kind.yaml", {"apiVersion": "kind.x-k8s.io/v1alpha4", "kind": "Cluster", "nodes": []}),
        (
            "iam.yaml",
            {"apiVersion": "bootstrap.aws.infrastructure.cluster.x-k8s.io/v1beta1", "kind": "AWSIAMConfiguration"},
        ),
        ("web.yaml.bak", workers(NEW)),
        ("docs/notes.yaml", {"owner": "platform"}),
    ],
)
def test_another_tools_file_is_unused(repo, path, contents):
    assert repo.change({"web.yaml": workers()}, {path: contents}).plan(status=0).fates == {path: "unused"}
    assert repo.headline() == ALL_CLEAR


@pytest.mark.parametrize(
    ("base", "path", "contents"),
    [
        ({}, "prod.yaml", {"kubernetesVersion": NEW}),
        ({}, "web.yaml.j2", WORKERS_TEMPLATE),
        ({"web.jsonnet": "{apiVersion: 'cluster.x-k8s.io/v1beta2'}"}, "sizes.libsonnet", "{small: 2}"),
        (chart(), "edge.yaml", {"version": NEW}),
        ({}, "bundle/fleet.yaml", {"helm": {"chart": "x"}}),
        ({}, "web.yaml", BROKEN),
    ],
)
def test_what_may_reach_a_cluster_by_an_unknown_way_is_not_understood(repo, base, path, contents):
    assert repo.change({"a.yaml": config("a")} | base, {path: contents}).plan(status=2).fates == {
        path: "not-understood"
    }
    assert "no machine" not in repo.headline()


@pytest.mark.parametrize(
    ("path", "spelled"),
    [
        ("c/web.yaml", lambda obj: "---\n" + json.dumps(obj, indent=2).replace('"apiVersion"', "apiVersion")),
        ("c/web.yaml", lambda obj: "# Web\n" + "".join(f"  {key}: {json.dumps(obj[key])}\n" for key in obj)),
        ("c/web.yaml", lambda obj: "".join(f"{key}: {json.dumps(obj[key])}\r" for key in obj)),
        ("c/.web.yaml", json.dumps),
        (".c/web.yaml", json.dumps),
    ],
    ids=["flow style", "indented", "CR only", "hidden file", "hidden folder"],
)
@pytest.mark.parametrize("is_hosted", [False, True])
def test_a_manifest_is_known_by_parsing_it(repo, path, spelled, is_hosted):
    hosts = {"app.yaml": synced(path.partition("/")[0])} if is_hosted else {}
    assert repo.change(hosts | {path: spelled(workers())}, {path: spelled(workers(NEW))}).plan().groups == ROLLS


def test_an_untouched_source_that_cannot_be_rendered_does_not_matter(repo):
    base = {
        "apps/all.yaml": [synced("c"), REMOTE, synced("gone", "lost")],
        "old/a.yaml": BROKEN,
        "c/web.yaml": workers(),
    }
    plan = repo.change(base, {"c/web.yaml": workers(NEW)}).plan(status=1)
    assert (plan.groups, plan.doubts) == (ROLLS, "")


def test_a_touched_source_that_cannot_be_rendered_fails_the_run(repo):
    newer = REMOTE | {"spec": REMOTE["spec"] | {"source": REMOTE["spec"]["source"] | {"targetRevision": "2.0.0"}}}
    assert "--allow-remote" in repo.change({"app.yaml": REMOTE}, {"app.yaml": newer}).plan(status=2).errors


def test_only_the_sources_that_read_a_changed_file_are_rendered(repo):
    hosts = [synced("chart", name, source={"helm": {"valueFiles": [f"/{name}.yaml"]}}) for name in ("a", "b")]
    template = (
        WORKERS_TEMPLATE.replace("name: web,", "name: {{ .Release.Name }}-web,") + '{{ .Values.x | required "x" }}'
    )
    base = chart(template=template) | {"apps/all.yaml": hosts, "a.yaml": {"x": "#"}, "b.yaml": {}}
    plan = repo.change(base, {"a.yaml": {"x": "#", "version": NEW}}).plan(status=1)
    assert (plan.groups, plan.doubts) == (["rollout a-web"], "")


def test_a_host_of_an_unknown_address_may_read_this_repository(repo):
    fork = synced("c", source={"repoURL": "https://git.example.com/upstream/fleet.git"})
    repo.change({"app.yaml": fork, "c/web.yaml": workers()}, {"c/web.yaml": workers(NEW)})
    assert "--repo URL=FOLDER" in repo.plan(status=2).errors
    assert repo.plan("--repo", "https://git.example.com/upstream/fleet.git=.", status=1).groups == ROLLS


def test_a_file_that_only_a_plugin_reads_is_not_understood(repo):
    base = {"app.yaml": synced("c", source={"plugin": {"name": "cue"}}), "c/size.txt": "1"}
    assert repo.change(base, {"c/size.txt": "2"}).plan("--follow", ".", status=2).fates == {
        "c/size.txt": "not-understood"
    }


def test_an_edit_behind_a_pin_is_said_not_to_arrive(repo):
    repo.change({"app.yaml": synced("c", source={"targetRevision": "v1.0.0"}), "c/web.yaml": workers()}, {})
    git(repo.root, "tag", "v1.0.0")
    repo.write({"c/web.yaml": workers(NEW)})
    plan = repo.plan(status=0)
    assert plan.fates == {"c/web.yaml": "unused"} and "v1.0.0" in plan.errors


@pytest.mark.parametrize(
    "wrapper",
    [
        "k0rdent.mirantis.com/v1beta1 ClusterDeployment",
        "fleet.cattle.io/v1alpha1 GitRepo",
        "helm.toolkit.fluxcd.io/v2 HelmRelease",
    ],
)
def test_a_change_to_a_wrapper_could_be_anything(repo, wrapper):
    repo.change({"a.yaml": make(wrapper, "{spec: {size: 6}}")}, {"a.yaml": make(wrapper, "{spec: {size: 0}}")})
    assert "was not rendered" in repo.plan(".", "--fail-on", "delete", status=1).doubts
    assert "no machine" not in repo.headline(".")


def test_a_label_on_a_wrapper_is_harmless(repo):
    wrapper = "k0rdent.mirantis.com/v1beta1 ClusterDeployment"
    repo.change({"a.yaml": make(wrapper)}, {"a.yaml": make(wrapper, "{metadata: {labels: {team: a}}}")})
    assert repo.headline() == ALL_CLEAR


@pytest.mark.parametrize(("name", "is_doubted"), [("sizes", True), ("other", False)])
def test_the_values_of_a_wrapper_count_as_the_wrapper(repo, name, is_doubted):
    app = make("application.giantswarm.io/v1alpha1 App", "{spec: {userConfig: {configMap: {name: sizes}}}}")
    repo.change({"a/app.yaml": app, "b/map.yaml": config(name, size="s")}, {"b/map.yaml": config(name, size="l")})
    assert ("App" in repo.plan().doubts) is is_doubted


@pytest.mark.parametrize(
    ("condition", "key", "value"),
    [
        ('.Capabilities.APIVersions.Has "cluster.x-k8s.io/v1beta2"', "api-versions", ["cluster.x-k8s.io/v1beta2"]),
        ('eq .Capabilities.KubeVersion.Minor "21"', "kube-version", "v1.21.0"),
    ],
)
def test_a_chart_gets_the_clusters_facts_or_is_doubted(repo, condition, key, value):
    repo.change(
        chart(template=behind(condition)) | {"app.yaml": synced("chart")}, {"chart/values.yaml": {"version": NEW}}
    )
    assert f"--{key}" in repo.plan("--fail-on", "rollout", status=1).doubts
    repo.write({".capi-diff.yaml": {"version": 1, key: value}})
    plan = repo.plan()
    assert (plan.groups, plan.doubts) == (ROLLS, "")


@pytest.mark.parametrize(
    ("hosts", "is_doubted"), [([synced("chart")], False), ([SOURCE, release(reconcileStrategy="Revision")], True)]
)
def test_only_flux_lets_a_chart_look_into_the_cluster(repo, hosts, is_doubted):
    files = chart(template=behind('not (lookup "v1" "Secret" "a" "b")')) | {"hosts.yaml": hosts}
    assert ("lookup" in repo.change(files, {"chart/values.yaml": {"version": NEW}}).plan().doubts) is is_doubted


@pytest.mark.parametrize(
    "call", ["randAlphaNum 5 | lower", "5 | randNumeric", "uuidv4", '(genCA "a" 1).Cert | sha1sum', "now | unixEpoch"]
)
def test_a_random_value_is_not_blamed_on_the_change(repo, call):
    template = WORKERS_TEMPLATE.replace("name: small", f"name: small-{{{{ {call} }}}}")
    repo.change(chart(template=template), {"chart/README.md": "Now."})
    plan = repo.plan("chart", status=0)
    assert plan.groups == [] and "random" in plan.doubts
    repo.write({"chart/values.yaml": {"version": NEW}})
    assert repo.plan("chart").groups == ROLLS


def test_a_values_file_inside_a_chart_is_tried(repo):
    repo.change(chart() | {"chart/values-prod.yaml": {"version": OLD}}, {"chart/values-prod.yaml": {"version": NEW}})
    assert repo.plan().groups == ROLLS


def test_a_chart_that_no_host_delivers_has_only_its_defaults(repo):
    repo.change(chart(template=behind(".Values.enabled")), {"chart/values.yaml": {"version": NEW}})
    assert "default values" in repo.plan().doubts
    repo.write({"on.yaml": {"enabled": True}})
    git(repo.root, "add", "on.yaml")
    git(repo.root, "commit", "-m", "Switch it on", "on.yaml")
    repo.write({".capi-diff.yaml": {"version": 1, "values": ["on.yaml"]}})
    assert repo.plan().groups == ROLLS


@pytest.mark.parametrize(
    "own", [{"paths": ["docs"]}, {"follow": True}, {"exclude": ["c"]}, {"fail-on": ["delete"]}, {"destination": "x"}]
)
@pytest.mark.parametrize("base", [{}, {".capi-diff.yaml": {"version": 1}}])
def test_a_change_cannot_narrow_its_own_check(repo, base, own):
    head = {"c/web.yaml": workers(NEW), "docs/a.yaml": config("a"), ".capi-diff.yaml": {"version": 1} | own}
    assert repo.change(base | {"c/web.yaml": workers()}, head).plan(status=1).groups == ROLLS


def test_a_first_project_file_cannot_allow_fetching(repo):
    repo.change({"a.yaml": config("a")}, {"app.yaml": REMOTE, ".capi-diff.yaml": {"version": 1, "allow-remote": True}})
    assert "merge it first for allow-remote" in repo.plan(status=2).errors


def test_init_writes_what_a_repository_needs(repo):
    repo.change({"hosts/sync.yaml": kustomization("{path: c}"), "c/web.yaml": workers()}, {"c/web.yaml": workers(NEW)})
    repo.plan(status=2)
    repo.run("init", status=0)
    assert repo.plan(status=1).groups == ROLLS
    written = (repo.root / ".capi-diff.yaml").read_text()
    assert "exists already" in repo.run("init", status=2).stderr
    assert (repo.root / ".capi-diff.yaml").read_text() == written


def test_a_changed_host_that_reads_another_repository_could_do_anything(repo):
    before, after = (synced(path, source={"repoURL": "https://git.example.com/other.git"}) for path in ("a", "b"))
    repo.change({"app.yaml": before}, {"app.yaml": after})
    assert "--repo" in repo.plan("--fail-on", "delete", status=1).doubts
    assert "--repo" in repo.plan("--follow", ".", status=2).errors


@pytest.mark.parametrize(("target", "fate"), [("../../outside", "not-understood"), ("../README.md", "unused")])
def test_a_new_link_that_leaves_the_repository_is_not_understood(repo, target, fate):
    repo.change({"clusters/web.yaml": workers(), "README.md": "#"}, {})
    (repo.root.parent / "outside").mkdir(exist_ok=True)
    (repo.root / "clusters/more").symlink_to(target)
    assert repo.plan(status=0 if fate == "unused" else 2).fates == {"clusters/more": fate}


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ({"path": "c", "directory": {"exclude": "{a,b}" * 40}}, 2),
        ({"path": "a/" * 10_000}, 2),
        ({"path": ".", "repoURL": "https://git.example.com/another.git"}, 0),
    ],
    ids=["past a limit", "too deep", "elsewhere"],
)
def test_a_new_host_that_fails_is_excused_only_if_its_files_lie_elsewhere(repo, source, status):
    host = synced("c", "new")
    host["spec"]["source"] |= source
    plan = repo.change({"c/a.yaml": config("a")}, {"hosts/new.yaml": host}).plan("--fail-on", "delete", status=status)
    assert "internal error" not in plan.errors


@pytest.mark.parametrize("is_new", [True, False], ids=["a new link", "its target goes"])
def test_a_chart_with_a_link_to_nothing_cannot_be_rendered(repo, is_new):
    repo.chart()
    repo.save("chart/templates/a.yaml", config("a"))
    link = repo.root / "chart/templates/b.yaml"
    if not is_new:
        repo.save("shared/b.txt", config("b"))
        link.symlink_to("../../shared/b.txt")
    repo.change({"README.md": "#"}, {})
    if is_new:
        link.symlink_to("../../shared/b.txt")
    else:
        (repo.root / "shared/b.txt").unlink()
    assert "b.yaml leads to nothing" in repo.plan(status=2).errors


YTT = '#@ load("@ytt:data", "data")\n'


@pytest.mark.parametrize(
    "disguised",
    [
        lambda obj: YTT + dump(obj),
        lambda obj: {"apiVersion": "kind.x-k8s.io/v1", "kind": "List", "items": [obj]},
    ],
    ids=["ytt's comment", "a tool's list"],
)
def test_a_manifest_that_argo_cd_applies_is_read_in_any_disguise(repo, disguised):
    base = {"hosts/a.yaml": synced("c"), "c/web.yaml": disguised(workers())}
    assert repo.change(base, {"c/web.yaml": disguised(workers(NEW))}).plan().groups == ROLLS


def test_a_file_that_cannot_be_read_and_hides_its_keys_is_not_understood(repo):
    hidden = '"\\x6bind": A\n"\\x6detadata": {}\nb: ' + "[" * 300 + "]" * 300
    base = {"hosts/a.yaml": synced("c"), "c/a.yaml": config("a")}
    assert repo.change(base, {"c/b.yaml": hidden}).plan(status=2).fates == {"c/b.yaml": "not-understood"}


@pytest.mark.parametrize("hosts", [{}, {"hosts/a.yaml": synced("c")}], ids=["no host", "Argo CD"])
@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:N\nsize 12\n", "git lfs pull"),
        ("$ANSIBLE_VAULT;1.1;AES256\n6231N\n", "is encrypted"),
        ("-----BEGIN AGE ENCRYPTED FILE-----\nYWdlN\n", "is encrypted"),
        ('{\n"data": "ENC[AES256_GCM,data:N.]", "sops": {}}', "is encrypted"),
        ("../my base/N.yaml", "points to another file"),
    ],
)
def test_a_file_that_only_stands_for_a_manifest_is_not_understood(repo, hosts, text, says):
    base = hosts | {"c/a.yaml": config("a"), "c/b.yaml": text.replace("N\n", "1\n").replace("N.", "1.")}
    plan = repo.change(base, {"c/b.yaml": text}).plan(status=2)
    assert plan.fates == {"c/b.yaml": "not-understood"} and says in plan.errors


def test_an_overlay_for_ytt_is_not_understood(repo):
    overlay = YTT + '#@overlay/match by=overlay.subset({"kind": "MachineDeployment"})\n---\nspec: {replicas: %d}\n'
    plan = repo.change({"c/web.yaml": workers(), "c/o.yaml": overlay % 1}, {"c/o.yaml": overlay % 2}).plan(status=2)
    assert plan.fates == {"c/o.yaml": "not-understood"}


def test_a_template_with_the_name_of_a_tools_file_is_not_understood(repo):
    base = {"c/a.yaml": config("a"), "c/cr.yaml.j2": workers()}
    assert repo.change(base, {"c/cr.yaml.j2": workers(NEW)}).plan(status=2).fates == {"c/cr.yaml.j2": "not-understood"}


@pytest.mark.parametrize(("ignored", "status"), [("", 2), ("loop", 0)])
def test_a_cycle_of_links_breaks_a_chart_unless_helm_ignores_it(repo, ignored, status):
    repo.change(chart() | {"chart/.helmignore": ignored}, {})
    (repo.root / "chart/templates/loop").symlink_to(".")
    assert ("cycle" in repo.plan(status=status).errors) == bool(status)


def test_values_that_no_host_delivers_are_read_by_the_host_that_takes_them(repo):
    def values(name, version):
        return {f"hosts/{name}.yaml": config(name, **{"values.yaml": f"version: {version}"})}

    hosts = {"hosts/a.yaml": [SOURCE, release("{valuesFrom: [{kind: ConfigMap, name: sizes}]}")]}
    repo.change(chart() | hosts | values("sizes", OLD), values("sizes", NEW) | values("other", NEW))
    plan = repo.plan("--follow", "hosts")
    assert (plan.groups, plan.fates) == (ROLLS, {"hosts/sizes.yaml": "read", "hosts/other.yaml": "unused"})
