"""--follow, through Kustomizations and HelmReleases, with the real flux."""

import hashlib

import pytest

from support.objects import CONFIG_MAP, make
from support.programs import FORMATS, commit, run
from support.repository import SOURCE, config, kustomization, release

SECRET = make("v1 Secret", {"stringData": {"token": "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]"}}, "vault")
SECRET |= {"sops": {"mac": "ENC[AES256_GCM,data:Yg==,iv:YQ==,tag:YQ==,type:str]", "version": "3.9.0"}}


def test_a_kustomization_takes_its_namespace_patches_and_components(repo):
    repo.save("app/deep/a.yaml", config("a", key="old"))
    repo.save(
        "part/kustomization.yaml",
        "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [b.yaml]}",
    )
    repo.save("part/b.yaml", config("b", key="b"))
    patch = "{target: {name: a}, patch: '- {op: replace, path: /data/key, value: new}'}"
    sync = kustomization(f"{{path: ./app, targetNamespace: own, patches: [{patch}], components: [../part]}}")
    assert repo.followed(SOURCE, sync) == {"own/a": {"key": "new"}, "own/b": {"key": "b"}}


def test_variables_come_from_git_and_inline_ones_win(repo):
    repo.save("app/a.yaml", config("a", key="${ZONE}-${SIZE}-${TIER:=web}"))
    repo.save("settings/a.yaml", make(CONFIG_MAP, "{data: {ZONE: eu, SIZE: small}}", "settings"))
    sync = kustomization(
        "{path: app, postBuild: {substitute: {SIZE: big}, substituteFrom: [{kind: ConfigMap, name: settings}]}}"
    )
    assert "ConfigMap fleet/settings, which is not in Git" in repo.refusal(SOURCE, sync)
    assert repo.followed(SOURCE, sync, kustomization("{path: settings}", "settings"))["/a"] == {"key": "eu-big-web"}


def test_a_kustomization_may_deliver_itself(repo):
    repo.save("hosts/a.yaml", config("a"))
    assert set(repo.followed(SOURCE, kustomization("{path: hosts}"))) == {"/a"}


def test_what_the_source_ignores_is_left_out(repo):
    repo.save("app/a.yaml", config("a"))
    repo.save("app/draft.yaml", config("draft"))
    repo.save(".sourceignore", "draft.yaml")
    assert set(repo.followed(SOURCE, kustomization("{path: app}"))) == {"/a"}


def test_a_broken_pattern_of_the_source_is_named(repo):
    repo.save("app/a.yaml", config("a"))
    repo.save(".sourceignore", "!\\")
    assert ".sourceignore cannot be read" in repo.refusal(SOURCE, kustomization("{path: app}"))


def test_what_goes_through_a_kubeconfig_is_not_compared(repo):
    repo.save("here/a.yaml", config("here"))
    repo.save("there/a.yaml", config("there"))
    there = kustomization("{path: there, kubeConfig: {secretRef: {name: edge}}}", "there")
    assert set(repo.followed(SOURCE, kustomization("{path: here}"), there)) == {"/here"}
    assert "another cluster" in repo.run("diff", "--follow", "hosts", "--live", "/dev/null", status=1).stdout


def labelled(obj):
    labels = {"kustomize.toolkit.fluxcd.io/name": "sync", "kustomize.toolkit.fluxcd.io/namespace": "fleet"}
    return obj | {"metadata": obj["metadata"] | {"labels": labels, "namespace": "fleet"}}


def test_an_ignored_path_is_no_drift_and_its_neighbour_is(repo):
    repo.save("app/a.yaml", make(CONFIG_MAP, "{data: {a: git, ab: git}}"))
    repo.save(
        "hosts/all.yaml", SOURCE, kustomization("{path: app, ignore: [{paths: [/data/a], target: {kind: ConfigMap}}]}")
    )
    live = repo.save("live.yaml", labelled(make(CONFIG_MAP, "{data: {a: live, ab: live}}")))
    text = repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout
    assert "data.ab:" in text and "data.a:" not in text and "(from Kustomization fleet/sync)" in text


def test_encrypted_values_stay_unknown(repo):
    repo.save("app/secret.yaml", SECRET)
    repo.save("app/a.yaml", make(CONFIG_MAP, "{data: {key: '${token}'}}"))
    repo.save(
        "hosts/all.yaml",
        SOURCE,
        SECRET,
        kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: vault}]}}"),
    )
    stored = make("v1 Secret", "{data: {token: aHVudGVyMg==}}", "vault"), make(CONFIG_MAP, "{data: {key: hunter2}}")
    text = repo.run(
        "diff", "--follow", "hosts", "--live", repo.save("live.yaml", *map(labelled, stored)), status=0
    ).stdout
    assert text.count("encrypted or withheld") == 2


def vault(namespace, ciphertext="YQ=="):
    token = SECRET["stringData"]["token"].replace("data:YQ==", f"data:{ciphertext}")
    return SECRET | {"metadata": {"name": "vault", "namespace": namespace}, "stringData": {"token": token}}


@pytest.mark.parametrize("spec", ["", "namePrefix: edge-"])
@pytest.mark.parametrize("changed", ["east", "west"])
def test_a_new_ciphertext_is_a_change_of_that_secret_alone(repo, changed, spec):
    for namespace in ("east", "west"):
        repo.save(f"app/{namespace}.yaml", vault(namespace))
    repo.save("hosts/all.yaml", SOURCE, kustomization(f"{{path: app, {spec}}}"))
    commit(repo.root)
    repo.save(f"app/{changed}.yaml", vault(changed, "Yg=="))
    text = repo.run("plan", "--follow", "hosts", status=1).stdout
    assert f"Secret {changed}/" in text and "1 changed, 1 unchanged" in text


@pytest.mark.parametrize("name", ["key.yaml", "key.ini"])
def test_a_new_ciphertext_in_a_generators_file_is_a_change(repo, name):
    def encrypted(ciphertext):
        value = f"ENC[AES256_GCM,data:{ciphertext}]"
        return f"a: {value}\nsops:\n  mac: {value}\n" if name.endswith("yaml") else f"[a]\nb = {value}\n[sops]\n"

    generator = {"name": "key", "namespace": "fleet", "files": [name], "options": {"disableNameSuffixHash": True}}
    repo.save("app/kustomization.yaml", {"secretGenerator": [generator]})
    repo.save(f"app/{name}", encrypted("YQ=="))
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    commit(repo.root)
    repo.run("plan", "--follow", "hosts", status=0)
    repo.save(f"app/{name}", encrypted("Yg=="))
    assert "Secret fleet/key" in repo.run("plan", "--follow", "hosts", status=1).stdout


@pytest.mark.parametrize("output", FORMATS)
def test_what_is_copied_out_of_a_secret_stays_masked(repo, output):
    repo.save("app/a.yaml", make(CONFIG_MAP, "{data: {key: 'a ${word}'}}"))
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: shop}]}}")
    repo.save("hosts/all.yaml", SOURCE, make("v1 Secret", "{stringData: {word: hunter2hunter2}}"), sync)
    done = repo.run(
        "diff", "--follow", "hosts", "--live", repo.save("live.yaml", make(CONFIG_MAP)), "-o", output, status=1
    )
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize(("prune", "status", "says"), [("true", 1, "1 removed"), ("false", 0, "left behind")])
def test_prune_decides_what_becomes_of_a_removed_object(repo, prune, status, says):
    repo.save("app/a.yaml", config("a"), config("b"))
    repo.save("hosts/all.yaml", SOURCE, kustomization(f"{{path: app, prune: {prune}}}"))
    commit(repo.root)
    repo.save("app/a.yaml", config("a"))
    assert says in repo.run("plan", "--follow", "hosts", "--base-ref", "main", status=status).stdout


def test_a_release_takes_values_in_fluxs_order_and_is_post_rendered(repo):
    repo.chart()
    values = make(CONFIG_MAP, "{data: {values.yaml: '{b: map, c: map, d: map}', one: path}}", "values")
    sources = "[{kind: ConfigMap, name: values}, {kind: ConfigMap, name: values, valuesKey: one, targetPath: d}]"
    patches = "[{target: {kind: ConfigMap}, patch: '- {op: add, path: /data/e, value: patch}'}]"
    own = release(
        f"{{targetNamespace: own, valuesFrom: {sources}, values: {{c: inline}}, postRenderers: [{{kustomize: {{patches: {patches}}}}}]}}"
    )
    expected = {"a": "chart", "b": "map", "c": "inline", "d": "path", "e": "patch"}
    assert repo.followed(SOURCE, values, own) == {"own/own-shop": expected}


@pytest.mark.parametrize(
    ("files", "data"),
    [
        (["chart/prod.yaml"], {"b": "prod"}),
        (["chart/values.yaml", "chart/prod.yaml"], {"a": "chart", "b": "prod"}),
    ],
)
def test_values_files_take_the_place_of_the_charts_own(repo, files, data):
    repo.chart()
    repo.save("chart/prod.yaml", "b: prod")
    own = release("{}")
    own["spec"]["chart"]["spec"]["valuesFiles"] = files
    assert repo.followed(SOURCE, own) == {"fleet/shop": data}


def test_a_long_release_name_is_shortened_as_flux_does(repo):
    repo.chart()
    digest = hashlib.sha256(f"{'n' * 49}-shop".encode()).hexdigest()
    assert set(repo.followed(SOURCE, release(f"{{targetNamespace: {'n' * 48}}}"))) == {f"{'n' * 48}/{'n' * 48}-shop"}
    assert set(repo.followed(SOURCE, release(f"{{targetNamespace: {'n' * 49}}}"))) == {
        f"{'n' * 49}/{'n' * 40}-{digest[:12]}"
    }


def test_a_release_of_a_chart_repository_needs_leave(repo, site):
    repo.chart()
    run("helm", "package", repo.root / "chart", "--destination", site.folder, status=0)
    run("helm", "repo", "index", site.folder, status=0)
    source = make("source.toolkit.fluxcd.io/v1 HelmRepository", {"spec": {"url": site.url}})
    own = release("{chart: {spec: {chart: chart, version: 1.x, sourceRef: {kind: HelmRepository, name: shop}}}}")
    assert "--allow-remote" in repo.refusal(source, own) and site.asked == []
    assert repo.followed(source, own, flags=["--allow-remote"]) == {"fleet/shop": {"a": "chart"}}
