"""--follow, through Applications and ApplicationSets."""

import pytest

from support.fleet import URL
from support.programs import commit, git, run, save
from support.repository import application, application_set, config


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ("{}", "a dot"),
        ("{recurse: true}", "a dot b c"),
        ("{recurse: true, include: '{a,sub/b}.yaml'}", "a b"),
        ("{recurse: true, exclude: 'sub/*'}", "a dot"),
    ],
)
def test_a_directory_gives_the_files_that_argo_cd_picks(repo, settings, names):
    for name, file in {
        "a": "a.yaml",
        "dot": ".dot.yml",
        "b": "sub/b.yaml",
        "c": "sub/.deep/c.yaml",
        "upper": "d.YAML",
    }.items():
        repo.save(f"app/{file}", config(name))
    repo.save("app/skipped.yaml", "# +argocd:skip-file-rendering\n", config("skipped"))
    repo.save("app/values.yaml", "replicas: 3")
    repo.save("elsewhere/e.yaml", config("linked"))
    (repo.root / "app/link").symlink_to("../elsewhere")
    found = repo.followed(application(f"{{path: app, directory: {settings}}}"))
    assert set(found) == {f"apps/{name}" for name in names.split()}


def test_a_kustomization_takes_the_applications_own_settings(repo):
    repo.save("app/kustomization.yaml", "resources: [a.yaml]")
    repo.save("app/a.yaml", config("a", key="old"))
    patch = "{target: {kind: ConfigMap}, patch: '- {op: replace, path: /data/key, value: new}'}"
    found = repo.followed(
        application(f"{{path: app, kustomize: {{namePrefix: my-, namespace: own, patches: [{patch}]}}}}")
    )
    assert found == {"own/my-a": {"key": "new"}}


def test_helms_values_have_argo_cds_precedence(repo):
    repo.chart()
    repo.save("chart/own.yaml", "{b: file, c: file, d: file}")
    settings = "{valueFiles: [own.yaml], valuesObject: {c: inline, d: inline}, parameters: [{name: d, value: 'x,$ARGOCD_APP_NAME'}]}"
    found = repo.followed(application(f"{{path: chart, helm: {settings}}}"))
    assert found == {"apps/app": {"a": "chart", "b": "file", "c": "inline", "d": "x,app"}}


def test_a_remote_chart_takes_values_from_another_source(repo, site):
    repo.chart()
    run("helm", "package", repo.root / "chart", "--destination", site.folder, status=0)
    run("helm", "repo", "index", site.folder, status=0)
    repo.save("prod.yaml", "{a: prod}")
    chart = {
        "repoURL": site.url,
        "chart": "chart",
        "targetRevision": "1.0.0",
        "helm": {"valueFiles": ["$values/prod.yaml"]},
    }
    app = application(sources=[chart, {"repoURL": URL, "ref": "values"}])
    assert "--allow-remote" in repo.refusal(app) and site.asked == []
    assert repo.followed(app, flags=["--allow-remote"]) == {"apps/app": {"a": "prod"}}


def test_our_own_plugin_is_followed_and_no_other(repo):
    repo.chart()
    ours = "{name: capi-diff, parameters: [{name: values, string: 'a: own'}]}"
    assert repo.followed(application(f"{{path: chart, plugin: {ours}}}")) == {"apps/app": {"a": "own"}}
    assert "needs the plugin vault" in repo.refusal(application("{path: chart, plugin: {name: vault}}"))


def test_an_application_of_applications_is_followed_once(repo):
    repo.save("leaf/a.yaml", config("a"))
    repo.save("apps/leaf.yaml", application("{path: leaf}", "leaf"))
    repo.save("root.yaml", application("{path: apps}", "root"))
    repo.save("unused.yaml", config("unused"))
    assert repo.run("render", "--follow", ".").stdout.count("# From Application fleet/leaf\n") == 1
    assert set(repo.rendered("--follow", ".")) == {"apps/a"}


def test_a_cycle_is_refused(repo):
    repo.save("one/a.yaml", application("{path: two}", "two"))
    repo.save("two/a.yaml", application("{path: one}", "one"))
    assert "cycle" in repo.refusal(application("{path: one}", "one"))


def test_another_clusters_objects_are_left_out(repo):
    repo.save("here/a.yaml", config("here"))
    repo.save("there/a.yaml", config("there"))
    apps = application("{path: here}", "here"), application("{path: there}", "there", destination={"name": "edge"})
    assert set(repo.followed(*apps)) == {"apps/here"}
    assert set(repo.followed(*apps, flags=["--destination", "edge"])) == {"/there"}


def test_another_repository_needs_its_checkout(repo, tmp_path):
    save(tmp_path / "other/app/a.yaml", config("a"))
    app = application("{path: app, repoURL: 'https://me:hunter2@git.example.com/other.git'}")
    refusal = repo.refusal(app)
    assert "--repo" in refusal and "hunter2" not in refusal
    assert repo.followed(app, flags=["--repo", f"https://git.example.com/other={tmp_path}/other"]) == {"apps/a": {}}


def test_a_source_that_is_pinned_is_read_at_its_tag(repo):
    repo.save("app/a.yaml", config("a", key="tagged"))
    git(repo.root, "tag", "v1.0.0", commit(repo.root))
    repo.save("app/a.yaml", config("a", key="later"))
    assert repo.followed(application("{path: app, targetRevision: v1.0.0}")) == {"apps/a": {"key": "tagged"}}
    assert "pinned to v2.0.0" in repo.refusal(application("{path: app, targetRevision: v2.0.0}"))


@pytest.mark.parametrize("source", ["{path: ..}", "{path: chart, helm: {valueFiles: [../../outside.yaml]}}"])
def test_no_path_leaves_the_repository(repo, tmp_path, source):
    repo.chart()
    save(tmp_path / "outside.yaml", config("private"))
    assert "leaves the repository" in repo.refusal(application(source))


@pytest.mark.parametrize("is_go", [False, True])
@pytest.mark.parametrize(
    ("generator", "name", "names"),
    [
        ("list: {elements: [{id: a}, {id: b}]}", "{{.id}}", "a b"),
        (
            "git: {repoURL: URL, directories: [{path: 'envs/*'}, {path: envs/b, exclude: true}]}",
            "{{.path.basename}}",
            "a",
        ),
        (
            "git: {repoURL: URL, files: [{path: 'envs/**/env.json'}]}",
            "{{.path.basename}}-{{.cluster.zone}}",
            "a-eu b-us",
        ),
        (
            "matrix: {generators: [{git: {repoURL: URL, directories: [{path: 'envs/*'}]}}, {list: {elements: [{id: x}, {id: z}]}}]}",
            "{{.path.basename}}-{{.id}}",
            "a-x a-z b-x b-z",
        ),
    ],
)
def test_generators_in_both_template_styles(repo, generator, name, names, is_go):
    repo.chart()
    repo.save("envs/a/env.json", '{"cluster": {"zone": "eu"}}')
    repo.save("envs/b/env.json", '{"cluster": {"zone": "us"}}')
    owner = application_set(generator, name if is_go else name.replace("{{.", "{{"), "{path: chart}", goTemplate=is_go)
    assert set(repo.followed(owner)) == {f"apps/{one}" for one in names.split()}


@pytest.mark.parametrize(
    ("generator", "name", "says"),
    [
        ("pullRequest: {github: {}}", "a", "generator needs more than Git"),
        ("list: {elements: [{a: b}, {a: c}]}", "same", "two Applications of one name"),
        ("list: {elements: [{a: b}]}", "{{ range 2000000000 }}{{ end }}", "too much work"),
        ("matrix: {generators: [&l {list: {elements: [" + "{}, " * 100 + "]}}, *l]}", "a", "more than 5,000"),
    ],
    ids=["needs a service", "repeats", "loops", "multiplies"],
)
def test_a_generator_that_cannot_be_followed_says_why(repo, generator, name, says):
    assert says in repo.refusal(application_set(generator, name, "{path: chart}", goTemplate=True))


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("{repoURL: 'https://[x'}", "no remote of this repository"),
        ('{path: chart, targetRevision: "a\\0b"}', "an argument for git"),
        ('{path: chart, helm: {parameters: [{name: a, value: "a\\0b"}]}}', "an argument for helm"),
        ("{path: base, kustomize: {replicas: [{name: absent}]}}", "kustomize failed"),
    ],
)
def test_an_odd_value_in_a_source_fails_that_source(repo, source, says):
    repo.chart()
    repo.save("base/kustomization.yaml", "resources: [a.yaml]")
    repo.save("base/a.yaml", config("a"))
    errors = repo.refusal(application(source))
    assert "not seen: Application fleet/app" in errors and says in errors
