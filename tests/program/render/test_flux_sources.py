"""What Flux packs for a source, and the values and variables of its hosts."""

import json

import pytest

from capi_diff.gitops.flux import strvals
from capi_diff.gitops.flux.helm_release import HelmRelease
from capi_diff.render.source_tree import RenderError
from capi_normalizers.model.objects import identify
from support.objects import CONFIG_MAP, load, load_all, make
from support.programs import commit, run, save
from support.repository import SOURCE, config, kustomization, release


def source(spec, name="git"):
    return make("source.toolkit.fluxcd.io/v1 GitRepository", {"spec": SOURCE["spec"] | load(spec)}, name)


@pytest.mark.parametrize(
    ("top", "inner", "own", "names"),
    [
        ("", "", "", "a"),
        ("other", "", "", "a ci"),
        ("a.yaml", "!a.yaml", "", "a ci"),
        ("", "!a.yaml", "a.yaml", "ci"),
        ("/*", "", "!/app", "a ci"),
    ],
)
def test_all_patterns_are_one_list_that_replaces_the_defaults(repo, top, inner, own, names):
    repo.save("app/a.yaml", config("a"))
    repo.save("app/cloudbuild.yaml", config("ci"))
    repo.save(".sourceignore", top)
    repo.save("app/.sourceignore", inner)
    found = repo.followed(source(f"{{ignore: '{own}'}}"), kustomization("{path: app}"))
    assert set(found) == {f"/{name}" for name in names.split()}


def test_a_sparse_checkout_holds_only_its_folders(repo):
    repo.save("app/in/a.yaml", config("a"))
    repo.save("app/out/b.yaml", config("b"))
    sparse = source("{sparseCheckout: [./app/in]}")
    assert set(repo.followed(sparse, kustomization("{path: app}"))) == {"/a"}
    assert "outside its source's sparseCheckout" in repo.refusal(sparse, kustomization("{path: app/out}"))


def test_an_included_repository_is_copied_in_without_what_it_ignores(repo, tmp_path):
    save(tmp_path / "other/deploy/a.yaml", config("a"))
    save(tmp_path / "other/deploy/draft.yaml", config("draft"))
    repo.save("app/b.yaml", config("b"))
    hosts = (
        source("{include: [{repository: {name: other}, fromPath: deploy, toPath: app/base/other}]}"),
        source("{url: 'https://git.example.com/other', ignore: draft.yaml}", "other"),
        kustomization("{path: app}"),
    )
    assert "--repo" in repo.refusal(*hosts)
    assert set(repo.followed(*hosts, flags=["--repo", f"GitRepository/other={tmp_path}/other"])) == {"/a", "/b"}


def test_an_edit_to_an_included_file_is_a_change(repo):
    repo.save("shared/a.yaml", config("a"))
    repo.save("app/kustomization.yaml", "resources: [../copy/a.yaml]")
    including = source("{include: [{repository: {name: copy}, fromPath: shared}]}")
    repo.save("hosts/all.yaml", including, source("{}", "copy"), kustomization("{path: app}"))
    commit(repo.root)
    repo.save("shared/a.yaml", config("a", key="new"))
    assert "ConfigMap default/a" in repo.run("plan", "--follow", "hosts", status=1).stdout


def test_a_source_may_not_include_itself(repo):
    assert "cycle of includes" in repo.refusal(source("{include: [{repository: {name: git}}]}"), kustomization("{}"))


@pytest.mark.parametrize("has_kustomization", [False, True])
def test_build_metadata(repo, has_kustomization):
    repo.save("app/a.yaml", config("a"))
    if has_kustomization:
        repo.save("app/kustomization.yaml", "resources: [a.yaml]")
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app, buildMetadata: [originAnnotations]}"))
    (obj,) = load_all(repo.run("render", "--follow", "hosts", status=0).stdout)
    assert obj["metadata"]["annotations"] == {"config.kubernetes.io/origin": "path: a.yaml\n"}


@pytest.mark.parametrize(
    ("post_build", "text", "result"),
    [
        ("{}", "${a:=b}", "${a:=b}"),
        ("{substituteStrategy: Always}", "${a:=b}", "b"),
        ("{substitute: {c: d}}", "echo $${NODE} $NODE", "echo ${NODE} $NODE"),
        ("{substitute: {c: d}}", "echo ${NODE}", "its variable NODE is not set. kustomize-controller"),
        ("{substituteFrom: [{kind: ConfigMap, name: x, optional: true}]}", "${a}", "its variable a is not set, unless"),
    ],
)
def test_substitution_is_strict(repo, post_build, text, result):
    repo.save("app/a.yaml", config("a", key=text))
    hosts = SOURCE, kustomization(f"{{path: app, postBuild: {post_build}}}")
    assert result in repo.refusal(*hosts) if "not set" in result else repo.followed(*hosts) == {"/a": {"key": result}}


def test_diff_takes_variables_from_the_live_side_and_no_value_of_a_secret(repo):
    repo.save("app/a.yaml", make(CONFIG_MAP, "{data: {zone: '${zone}', part: 'x${token:0:3}'}}"))
    sync = kustomization(
        "{path: app, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: vars}]}}"
    )
    repo.save("hosts/all.yaml", SOURCE, sync)
    held = make(CONFIG_MAP, "{data: {zone: west}}", "vars"), make("v1 Secret", "{data: {token: enp6enp6}}", "vars")
    live = repo.save("live.yaml", *held, make(CONFIG_MAP, "{data: {zone: east, part: a}}"))
    text = repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout
    assert "west" in text and "zzz" not in text


@pytest.mark.parametrize(
    "text", ["a.b=1", "a=007", "a=-3,b=TRUE", r"a\.b=x\,y", "a[1].b=c", "a={1,b}", "a=", "a=b=c", "a=1.5", "a=b,c"]
)
def test_a_target_path_is_read_as_helm_reads_it(repo, text):
    repo.chart()
    repo.save("chart/values.yaml", "")
    real, values = run("helm", "template", repo.root / "chart", "--set", text), {}
    if real.returncode:
        with pytest.raises(RenderError):
            strvals.parse_into(values, text, as_strings=False)
    else:
        strvals.parse_into(values, text, as_strings=False)
        assert json.dumps(values, sort_keys=True) == json.dumps(load_all(real.stdout)[0]["data"], sort_keys=True)


@pytest.mark.parametrize(
    ("references", "inline", "value"),
    [
        ("{valuesKey: quoted, targetPath: b.c}", "{}", "0123"),
        ("{valuesKey: list, targetPath: b.c, literal: true}", "{}", "{x,z}"),
        ("{valuesKey: quoted, targetPath: b.c}, {}", "{}", "file"),
        ("{valuesKey: quoted, targetPath: b.c}, {}", "{b: {c: inline}}", "0123"),
        ("{}, {valuesKey: quoted, targetPath: b.c}", "{b: {c: inline}}", "inline"),
        ("{}, {valuesKey: absent, optional: true}", "{}", "file"),
    ],
)
def test_the_order_of_a_releases_values(repo, references, inline, value):
    repo.chart()
    data = {"values.yaml": "b: {c: file}", "quoted": "'0123'", "list": "{x,z}"}
    own = release(f"{{values: {inline}}}")
    own["spec"]["valuesFrom"] = [{"kind": "ConfigMap", "name": "v"} | one for one in load(f"a: [{references}]")["a"]]
    assert repo.followed(SOURCE, make(CONFIG_MAP, {"data": data}, "v"), own)["fleet/shop"]["b"] == {"c": value}


def test_a_packaged_chart_has_its_values_files_inside(repo):
    repo.chart()
    repo.save("chart/prod.yaml", "b: prod")
    run("helm", "package", "chart", cwd=repo.root, status=0)
    own = release("{}")
    own["spec"]["chart"]["spec"] |= {"chart": "chart-1.0.0.tgz", "valuesFiles": ["prod.yaml"]}
    assert repo.followed(SOURCE, own) == {"fleet/shop": {"b": "prod"}}


def test_common_metadata_stays_off_a_pod_template(repo):
    repo.chart()
    repo.save("chart/templates/a.yaml", make("apps/v1 Deployment", "{spec: {template: {metadata: {}}}}"))
    repo.save("hosts/all.yaml", SOURCE, release("{commonMetadata: {annotations: {team: a}}}"))
    (obj,) = load_all(repo.run("render", "--follow", "hosts", status=0).stdout)
    assert (obj["metadata"]["annotations"], obj["spec"]["template"]) == ({"team": "a"}, {"metadata": {}})


@pytest.mark.parametrize(
    ("remediation", "uninstalls"),
    [("{strategy: uninstall, retries: 1}", True), ("{strategy: uninstall}", False), ("{retries: 1}", False)],
)
def test_a_release_may_be_uninstalled_when_its_upgrade_is_refused(remediation, uninstalls):
    host = HelmRelease(release(f"{{upgrade: {{remediation: {remediation}}}}}"), None)
    assert bool(host.remedies(identify(config("a")), config("b"))) is uninstalls
