"""The generators of an ApplicationSet, at their edges, and the clusters generator."""

import pytest

from support.objects import make
from support.programs import commit
from support.repository import application_set

SOURCE = "{path: chart, helm: {valuesObject: {a: 'VALUE'}}}"


def owner(generator, name="app", value="", **spec):
    return application_set(generator, name, SOURCE.replace("VALUE", value), **spec)


def cluster(name, **labels):
    body = {"stringData": {"name": name, "server": f"https://{name}.example.com", "config": "hunter2hunter2"}}
    return make("v1 Secret", body, name, labels={"argocd.argoproj.io/secret-type": "cluster"} | labels)


@pytest.fixture(autouse=True)
def files(repo):
    repo.chart()
    repo.save("envs/a/env.yaml", "{account: 123456789012, size: 3, values: {own: file}}")
    repo.save("envs/_b/env.yaml", "{}")


@pytest.mark.parametrize(
    ("generator", "template", "value"),
    [
        ("git: {repoURL: URL, files: [{path: envs/a}]}", "{{account}} {{size}}", "1.23456789012e+11 3"),
        ("git: {repoURL: URL, directories: [{path: 'envs/[^_]*'}]}", "{{path}}", "envs/a"),
        ("git: {repoURL: URL, files: [{path: envs/a}], values: {b: c}}", "{{.values}}", "map[b:c]"),
        ("git: {repoURL: URL, files: [{path: envs/a}], values: {b: c}}", "{{values.own}} {{values.b}}", "file c"),
        (
            "matrix: {generators: [{list: {elements: [{id: a}]}}, {git: {repoURL: URL, files: [{path: 'envs/{{.id}}'}],"
            " values: {first: '{{.id}}', own: '{{.size}}'}}}]}",
            "{{.values.first}} {{.values.own}}",
            "a 3",
        ),
        (
            "merge: {mergeKeys: [id], generators: [{list: {elements: [{id: a, b: old}]}},"
            " {list: {elements: [{id: a, b: new}, {id: other}]}}]}",
            "{{b}}",
            "new",
        ),
    ],
)
def test_parameters(repo, generator, template, value):
    assert repo.followed(owner(generator, value=template, goTemplate="{{." in template)) == {"apps/app": {"a": value}}


@pytest.mark.parametrize(
    ("generator", "says"),
    [
        ("list: {elements: [{size: 3}]}", "size in its list is no string"),
        ("matrix: {generators: [{list: {elements: [{a: b}]}}, {list: {elements: [{a: c}]}}]}", "both generators"),
        ("merge: {mergeKeys: [a], generators: [&l {list: {elements: [{a: b}, {a: b}]}}, *l]}", "the same a twice"),
        ("clusters: {}", "--cluster-secrets"),
    ],
)
def test_what_argo_cd_refuses_or_git_lacks(repo, generator, says):
    assert says in repo.refusal(owner(generator))


def test_a_null_in_the_template_does_not_reach_helm(repo):
    nulled = application_set("list: {elements: [{id: a}]}", "app", "{path: chart, helm: {valuesObject: {a: null}}}")
    assert repo.followed(nulled) == {"apps/app": {"a": "chart"}}


@pytest.mark.parametrize("is_go", [False, True])
def test_clusters_come_from_the_secrets_in_git(repo, is_go):
    dot = "." * is_go
    generator = f"clusters: {{selector: {{matchLabels: {{tier: prod}}}}, values: {{at: '{{{{{dot}server}}}}'}}}}"
    value = f"{{{{{dot}values.at}}}} {{{{{dot}metadata.labels.tier}}}}"
    hosts = owner(generator, f"{{{{{dot}name}}}}", value, goTemplate=is_go), cluster("a", tier="prod"), cluster("b")
    assert repo.followed(*hosts) == {"apps/a": {"a": "https://a.example.com prod"}}


def test_without_a_selector_argo_cds_own_cluster_counts_too(repo):
    assert set(repo.followed(owner("clusters: {}", "{{name}}"), cluster("a"))) == {"apps/a", "apps/in-cluster"}
    flat = owner("clusters: {flatList: true}", value="{{range .clusters}}{{.name}} {{end}}", goTemplate=True)
    assert repo.followed(flat, cluster("a")) == {"apps/app": {"a": "a in-cluster "}}


def test_clusters_that_another_host_delivers_are_waited_for(repo):
    repo.save("secrets/a.yaml", cluster("a", tier="prod"))
    deliverer = application_set("list: {elements: [{id: a}]}", "secrets", "{path: secrets}")
    deliverer["metadata"]["name"] = "secrets"
    repo.save("hosts/all.yaml", owner("clusters: {selector: {matchLabels: {tier: prod}}}", "{{name}}"), deliverer)
    commit(repo.root)
    repo.save("secrets/a.yaml", cluster("a", tier="test"))
    assert "ConfigMap apps/a" in repo.run("plan", "--follow", "hosts", status=1).stdout


def test_clusters_come_from_the_live_input_or_from_a_file(repo):
    repo.save("hosts/all.yaml", owner("clusters: {}", "{{name}}"))
    file = repo.save("clusters.yaml", cluster("edge"))
    text = repo.run("diff", "--follow", "hosts", "--live", file, status=1).stdout
    assert "ConfigMap apps/edge" in text and "hunter2" not in text
    assert "apps/edge" in repo.rendered("--follow", "hosts", "--cluster-secrets", file)


def test_the_projects_file_of_clusters_may_be_new_and_may_change(repo):
    repo.save("hosts/all.yaml", owner("clusters: {}", "{{name}}"))
    commit(repo.root)
    repo.save("clusters.yaml", cluster("edge"))
    repo.save(".capi-diff.yaml", "{version: 1, cluster-secrets: [clusters.yaml]}")
    repo.run("plan", "--follow", "hosts", status=0)
    commit(repo.root)
    repo.save("clusters.yaml", cluster("edge"), cluster("new"))
    assert "ConfigMap apps/new" in repo.run("plan", "--follow", "hosts", status=1).stdout


def test_an_encrypted_cluster_is_never_left_out(repo):
    secret = cluster("a") | {"stringData": {"name": "ENC[AES256_GCM,data:YQ==]"}}
    assert "which is encrypted" in repo.refusal(owner("clusters: {}", "{{name}}"), secret)
    flags = ["--cluster-secrets", repo.save("clusters.yaml", cluster("a"))]
    assert "apps/a" in repo.followed(owner("clusters: {}", "{{name}}"), secret, flags=flags)
