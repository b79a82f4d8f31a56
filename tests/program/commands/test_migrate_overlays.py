"""What kustomize builds of a migrated repository must be the migration of what it built before."""

import json
import shutil
from pathlib import Path

import pytest

import support
from support.objects import dump, load_all
from support.programs import capi_diff, run
from support.repository import Repository, kustomization

STANDALONE = (Path(support.__file__).with_name("v1beta1") / "standalone.yaml").read_text()
BASE = STANDALONE.replace("&kubelet", "").replace("nodeRegistration: *node", "nodeRegistration: {name: a}")
PLANE = "target: {group: controlplane.cluster.x-k8s.io, version: v1beta1, kind: KubeadmControlPlane}"
SERVER = "/spec/kubeadmConfigSpec/clusterConfiguration/apiServer"
MERGE = """apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: mill-control, namespace: plain}
spec:
  machineTemplate:
    nodeDrainTimeout: 1h # production is slower
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          oidc-issuer-url: https://login.example.com
          profiling: null
"""
OPERATIONS = f"""# Sign-in.
- op: add
  path: {SERVER}/extraArgs/oidc-client-id
  value: mill
- {{op: replace, path: {SERVER}/extraArgs/profiling, value: "true"}}
- {{op: remove, path: {SERVER}/extraArgs/audit-log-maxage}}
- {{op: replace, path: {SERVER}/timeoutForControlPlane, value: 5m}}
- {{op: add, path: /spec/kubeadmConfigSpec/clusterConfiguration/scheduler/extraArgs/v, value: "4"}}
- {{op: add, path: /spec/kubeadmConfigSpec/preKubeadmCommands/-, value: swapoff -a}}
- {{op: add, path: /spec/kubeadmConfigSpec/preKubeadmCommands/-, value: sync}}
- {{op: replace, path: /spec/kubeadmConfigSpec/clusterConfiguration/clusterName, value: other}}
"""
OVERLAYS = {
    "a merge": "patches: [{path: merge.yaml}]",
    "a merge in the older field": "patchesStrategicMerge: [merge.yaml]",
    "operations": f"patches: [{{path: operations.yaml, {PLANE}}}]",
    "inline": """patches:
  - target: {kind: Cluster}
    patch: |-
      # Hold it.
      - op: replace
        path: /spec/paused
        value: true
  - target: {kind: MachineDeployment, name: mill-.*}
    patch: '[{"op": "replace", "path": "/spec/strategy/rollingUpdate/deletePolicy", "value": "Newest"}]'
  - target: {labelSelector: "!none"}
    patch: '[{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]'
""",
    "a deletion": """patches:
  - patch: |
      $patch: delete
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachineHealthCheck
      metadata: {name: mill-web, namespace: plain}
""",
    "replacements": """replacements:
  - source: {kind: Cluster, version: v1beta1, fieldPath: metadata.name}
    targets:
      - select: {kind: KubeadmControlPlane}
        fieldPaths:
          - spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.profiling
  - source: {kind: Cluster, fieldPath: metadata.namespace}
    targets: [{select: {kind: KubeadmControlPlane}, fieldPaths: [spec.machineTemplate.infrastructureRef.name]}]
""",
    "name references": "nameSuffix: -b\nconfigurations: [names.yaml]",
    "a component": "components: [../component]",
}
NAMES = """nameReference:
  - kind: DevMachineTemplate
    fieldSpecs: [{kind: KubeadmControlPlane, path: spec/machineTemplate/infrastructureRef/name}]
"""


@pytest.fixture
def repository(tmp_path):
    made = Repository(tmp_path / "fleet")
    made.save("base/kustomization.yaml", "resources: [cluster.yaml]\n")
    made.save("base/cluster.yaml", BASE)
    return made


def overlay(repository, folder, settings):
    repository.save(f"{folder}/kustomization.yaml", f"resources: [../base]\n{settings}\n")
    for name, text in (("merge", MERGE), ("operations", OPERATIONS), ("names", NAMES)):
        if f"[{name}.yaml" in settings or f" {name}.yaml" in settings:
            repository.save(f"{folder}/{name}.yaml", text)


def built(repository, folder):
    return run(
        "kustomize", "build", "--load-restrictor=LoadRestrictionsNone", repository.root / folder, status=0
    ).stdout


def by_kind(text):
    return {obj["kind"]: obj for obj in load_all(text)}


def texts(repository):
    return {file: file.read_text() for file in repository.root.rglob("*.yaml")}


def assert_migrates(repository, *folders):
    wanted = [by_kind(capi_diff("migrate", stdin=built(repository, folder), status=0).stdout) for folder in folders]
    assert "replaces no machine" in repository.run("migrate", "--write", ".", status=0).stderr
    assert [by_kind(built(repository, folder)) for folder in folders] == wanted
    assert not any("v1beta1" in text for text in texts(repository).values())
    assert repository.run("migrate", "--check", ".", status=0).stdout == ""


@pytest.mark.parametrize("name", OVERLAYS)
def test_an_overlay_builds_the_same_clusters(repository, name):
    overlay(repository, "prod", OVERLAYS[name])
    if name == "a component":
        head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
        repository.save("component/kustomization.yaml", head + OVERLAYS["a merge"])
        repository.save("component/merge.yaml", MERGE)
    comments = [line.split("# ")[1] for text in texts(repository).values() for line in text.split("\n") if "# " in line]
    assert_migrates(repository, "prod")
    assert all(comment in "".join(texts(repository).values()) for comment in comments)


@pytest.mark.parametrize(
    "entry",
    [
        "patches: [{path: ../shared/merge.yaml}]",
        "patchesStrategicMerge: [../shared/merge.yaml]",
        f"patches: [{{path: ../shared/operations.yaml, {PLANE}}}]",
    ],
)
def test_a_patch_that_targets_with_different_arguments_share(repository, entry):
    repository.save("shared/merge.yaml", MERGE)
    repository.save("shared/operations.yaml", OPERATIONS)
    overlay(repository, "a", entry)
    first = f"- {{op: add, path: {SERVER}/extraArgs/anonymous-auth, value: none}}"
    first += "\n\n- {op: add, path: /spec/kubeadmConfigSpec/preKubeadmCommands/-, value: date}"
    overlay(repository, "middle", f"patches: [{{{PLANE}, patch: '{first}'}}]")
    repository.save("b/kustomization.yaml", f"resources: [../middle]\n{entry}\n")
    assert_migrates(repository, "a", "b")


def test_the_patches_of_a_flux_kustomization(repository):
    host = kustomization("{path: ./base}")
    host["spec"]["patches"] = [{"patch": MERGE, "target": {"kind": "KubeadmControlPlane", "version": "v1beta1"}}]
    file = Path(repository.save("hosts/sync.yaml", host))
    repository.run("migrate", "--write", ".", status=0)
    (patch,) = load_all(file.read_text())[0]["spec"]["patches"]
    assert patch["target"]["version"] == "v1beta2"
    assert "nodeDrainTimeoutSeconds: 3600 # production is slower" in patch["patch"]
    assert "name: audit-log-maxage" in patch["patch"]


def test_a_host_whose_source_is_elsewhere_stops_it(repository):
    host = kustomization("{path: ./elsewhere}")
    host["spec"]["patches"] = [{"patch": OPERATIONS, "target": {"kind": "KubeadmControlPlane"}}]
    repository.save("hosts/sync.yaml", host)
    before = texts(repository)
    assert "unconverted: hosts/sync.yaml:" in repository.run("migrate", "--write", ".", status=2).stderr
    assert texts(repository) == before


@pytest.mark.parametrize("is_in_git", [True, False])
def test_an_overlay_outside_the_named_paths_stops_it(repository, is_in_git):
    if not is_in_git:
        shutil.rmtree(repository.root / ".git")
    overlay(repository, "prod", OVERLAYS["operations"])
    before = texts(repository)
    done = repository.run("migrate", "--write", "base", status=2)
    assert "prod/operations.yaml:2: this depends on what is being converted" in done.stderr
    assert texts(repository) == before
    assert repository.run("migrate", "--write", "prod").stdout == ""


def test_a_patch_that_was_not_followed_is_caught_by_the_build(repository):
    overlay(repository, "prod", "transformers: [patch.yaml]")
    patch = '[{"op": "replace", "path": "/spec/machineTemplate/nodeDrainTimeout", "value": "1h"}]'
    repository.save(
        "prod/patch.yaml",
        f"apiVersion: builtin\nkind: PatchTransformer\nmetadata: {{name: a}}\n{PLANE}\npatch: '{patch}'\n",
    )
    before = texts(repository)
    assert "nodeDrainTimeout is no field" in repository.run("migrate", "--write", ".", status=2).stderr
    assert texts(repository) == before


COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
ADDING = f'[{{"op": "add", "path": "{SERVER}/extraArgs/b", "value": "x"}}]'
TO_THE_PLANE = {"patch": ADDING, "target": {"kind": "KubeadmControlPlane", "version": "v1beta1"}}


def host_with(path, **spec):
    host = kustomization(f"{{path: {path}}}")
    host["spec"] |= spec
    return host


@pytest.mark.parametrize("folder", ["prod", "plain"])
def test_the_components_of_a_host_are_converted(repository, folder):
    overlay(repository, "prod", OVERLAYS["inline"])
    repository.save("plain/cluster.yaml", BASE)
    component = Path(repository.save("component/kustomization.yaml", COMPONENT + dump({"patches": [TO_THE_PLANE]})))
    repository.save("hosts/sync.yaml", host_with(folder, components=["../component"]))
    assert "replaces no machine" in repository.run("migrate", "--write", ".", status=0).stderr
    assert "v1beta1" not in component.read_text()


NESTED = dump([{"op": "add", "path": "/spec/patches", "value": [TO_THE_PLANE]}])
UNFOLLOWED = {
    "a host": {"hosts/sync.yaml": host_with("base", patches=[TO_THE_PLANE])},
    "a component of no known overlay": {"component/kustomization.yaml": COMPONENT + dump({"patches": [TO_THE_PLANE]})},
    "a hidden overlay": {".prod/kustomization.yaml": dump({"resources": ["../base"], "patches": [TO_THE_PLANE]})},
    "a patch that a host gets from another": {
        "hosts/sync.yaml": host_with("base"),
        "hosts/kustomization.yaml": dump(
            {"resources": ["sync.yaml"], "patches": [{"patch": NESTED, "target": {"kind": "Kustomization"}}]}
        ),
    },
    "an older field of Flux": {
        "hosts/sync.yaml": host_with("base", patchesJson6902=[TO_THE_PLANE | {"patch": json.loads(ADDING)}])
    },
}


@pytest.mark.parametrize("name", UNFOLLOWED)
def test_a_patch_that_would_silently_lose_its_target_stops_it(repository, name):
    for path, content in UNFOLLOWED[name].items():
        repository.save(path, content)
    before = texts(repository)
    assert "unconverted: " in repository.run("migrate", "--write", "base", status=2).stderr
    assert texts(repository) == before


def test_a_file_that_kustomize_reads_may_have_any_ending(repository):
    repository.save("base/kustomization.yaml", "resources: [cluster.manifest]\n")
    (repository.root / "base/cluster.yaml").rename(repository.root / "base/cluster.manifest")
    overlay(repository, "prod", f"patches: [{{path: plane.patch, {PLANE}}}]")
    repository.save("prod/plane.patch", OPERATIONS)
    assert_migrates(repository, "prod")


def test_a_kustomization_with_keys_in_upper_case_is_built_too(repository):
    repository.save("prod/kustomization.yaml", dump({"Resources": ["../base"], "Patches": [TO_THE_PLANE]}))
    assert "rollout: plain/mill control-plane" in repository.run("migrate", "--write", ".", status=2).stderr
