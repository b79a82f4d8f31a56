"""A report tells what a change makes of a group's templates, and no secret that way."""

import pytest

from support import fleet
from support.objects import WORKERS, load, make
from support.programs import capi_diff, save
from support.repository import SOURCE, Repository, kustomization

BOOTSTRAP = "bootstrap.cluster.x-k8s.io/v1beta1 KubeadmConfigTemplate"


@pytest.mark.parametrize(("name", "is_shown"), [("apiToken", False), ("flag", True)])
def test_a_secret_variable_is_masked_as_the_key_of_an_item(tmp_path, name, is_shown):
    def side(word):
        template = '{name: "{{ .' + name + ' }}", value: a}'
        edits = {
            "ClusterClass/standard /spec/variables/-": {"name": name, "required": False}
            | load("schema: {openAPIV3Schema: {type: string}}"),
            "ClusterClass/standard /spec/patches/2/enabledIf": "true",
            "ClusterClass/standard /spec/patches/2/definitions/0/jsonPatches/0/valueFrom": {"template": template},
            "Cluster/prod /spec/topology/variables/-": {"name": name, "value": f"canary-{word}"},
        }
        return save(tmp_path / f"{word}.yaml", *fleet.edited(fleet.objects(), edits))

    report = capi_diff("plan", side("new"), "--base", side("old"), "-n", "fleet", "-o", "json", status=1).stdout
    assert "extraArgs[name=" in report and ("canary" in report) == is_shown


@pytest.mark.parametrize("value", ["canary-new", "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]"])
def test_the_template_that_a_group_used_before_holds_the_earlier_secret(tmp_path, value):
    def group(name, word):
        commands = [f"echo {name}", f"join {word}"]
        template = make(BOOTSTRAP, {"spec": {"template": {"spec": {"preKubeadmCommands": commands}}}}, name)
        reference = {"apiVersion": template["apiVersion"], "kind": template["kind"], "name": name}
        machine = {"clusterName": "shop", "bootstrap": {"configRef": reference}}
        return template, make(WORKERS, {"spec": {"clusterName": "shop", "template": {"spec": machine}}})

    repo = Repository(tmp_path / "repo")
    repo.save("app/a.yaml", *group("second", "${cloud}"))
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: shop}]}}")
    repo.save("hosts/all.yaml", SOURCE, sync, make("v1 Secret", {"stringData": {"cloud": value}}))
    live = repo.save("live.yaml", *group("first", "canary-old"))
    report = repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout
    assert "echo first -> echo second" in report and "canary" not in report


def test_an_annotation_with_a_telling_name_is_masked_as_the_key_of_an_item(tmp_path):
    def side(word):
        template = '{name: "{{ .builtin.cluster.metadata.annotations.token }}", value: a}'
        edits = {
            "ClusterClass/standard /spec/patches/2/enabledIf": "true",
            "ClusterClass/standard /spec/patches/2/definitions/0/jsonPatches/0/valueFrom": {"template": template},
            "Cluster/prod /metadata/annotations": {"token": f"canary-{word}"},
        }
        return save(tmp_path / f"{word}.yaml", *fleet.edited(fleet.objects(), edits))

    report = capi_diff("plan", side("new"), "--base", side("old"), "-n", "fleet", "-o", "json", status=1).stdout
    assert "extraArgs[name=" in report and "canary" not in report


def test_the_earlier_secret_is_masked_although_its_command_has_moved(tmp_path):
    def template(*commands):
        return make(BOOTSTRAP, {"spec": {"template": {"spec": {"preKubeadmCommands": list(commands)}}}})

    repo = Repository(tmp_path / "repo")
    repo.save("app/a.yaml", template("echo added", "join ${cloud}", "sleep 2"))
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: shop}]}}")
    repo.save("hosts/all.yaml", SOURCE, sync, make("v1 Secret", {"stringData": {"cloud": "canary-new"}}))
    live = repo.save("live.yaml", template("join canary-old", "sleep 1"))
    report = repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout
    assert "echo added" in report and "canary" not in report


@pytest.mark.parametrize(
    ("value", "is_shown"), [("eu-central-1", True), ("vpc-0a1b2c3d4e5f60718", True), ("q7Rw2xLp9Zk4", False)]
)
def test_a_setting_that_a_secret_holds_too_is_still_shown(tmp_path, value, is_shown):
    repo = Repository(tmp_path / "repo")
    secret = make("v1 Secret", {"stringData": {"a": value}})
    base = repo.save("base.yaml", secret, make("v1 ConfigMap", {"data": {"a": "b"}}))
    head = repo.save("head.yaml", secret, make("v1 ConfigMap", {"data": {"a": value}}))
    assert (value in repo.run("plan", head, "--base", base, status=1).stdout) is is_shown


def test_a_secret_that_kustomize_keeps_to_itself_is_masked_where_it_is_copied(tmp_path):
    kept = {"annotations": {"config.kubernetes.io/local-config": "true"}}
    source = {"kind": "Secret", "name": "shop", "fieldPath": "data.cloud"}
    settings = {
        "resources": ["a.yaml"],
        "secretGenerator": [{"name": "shop", "envs": ["a.env"], "options": kept | {"disableNameSuffixHash": True}}],
        "replacements": [{"source": source, "targets": [{"select": {"kind": "ConfigMap"}, "fieldPaths": ["data.a"]}]}],
    }
    repo = Repository(tmp_path / "repo")
    repo.save("app/kustomization.yaml", settings)
    repo.save("app/a.env", "cloud=q7Rw2xLp9Zk4\n")
    live = repo.save("app/a.yaml", make("v1 ConfigMap", {"data": {"a": "b"}}))
    assert "data.a: b -> ***" in repo.run("diff", "app", "--live", live, status=1).stdout


@pytest.mark.parametrize(("flag", "is_shown"), [("oidc-client-secret", False), ("oidc-client-id", True)])
@pytest.mark.parametrize("way", ["variable", "value", "item of another patch"])
def test_a_patch_is_judged_by_the_item_that_it_lands_in(tmp_path, flag, is_shown, way):
    arguments = "/spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs"
    item = {"name": flag, "value": "unset"}

    def side(word):
        given = {"value": f"canary-{word}"} if way == "value" else {"valueFrom": {"variable": "x"}}
        operations = [{"op": "replace", "path": f"{arguments}/0/value", **given}]
        edits = {
            "ClusterClass/standard /spec/variables/-": load("{name: x, required: false}")
            | load("schema: {openAPIV3Schema: {type: string}}"),
            "Cluster/prod /spec/topology/variables/-": {"name": "x", "value": f"canary-{word}"},
            "ClusterClass/standard /spec/patches/2/enabledIf": "true",
            "ClusterClass/standard /spec/patches/2/definitions/0/jsonPatches": operations,
        }
        if way == "item of another patch":
            operations.insert(0, {"op": "add", "path": arguments, "value": [item]})
        else:
            edits[f"KubeadmControlPlaneTemplate/standard {arguments}"] = [item]
        return save(tmp_path / f"{word}.yaml", *fleet.edited(fleet.objects(), edits))

    report = capi_diff("plan", side("new"), "--base", side("old"), "-n", "fleet", "-o", "json", status=1).stdout
    assert ("canary" in report) == is_shown
