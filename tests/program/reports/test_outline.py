"""What a reviewer reads: each fact once, the gravest first."""

import base64
import gzip
import json
import subprocess

import pytest

from capi_diff.reports import folding
from capi_normalizers import Finding, Identity, Result
from capi_normalizers.results import Status
from support import fleet
from support.objects import CLUSTER, CONFIG_MAP, THING, WORKERS, make
from support.places import ROOT
from support.programs import FORMATS, capi_diff, commit, require, save

MACHINES = "infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate"
INSTANCE_TYPE = "Cluster/prod /spec/topology/variables/0/value"
GPU_SIZE = "ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0"


@pytest.fixture
def plan(tmp_path):
    def go(head, base, *flags):
        save(tmp_path / "head.yaml", *head), save(tmp_path / "base.yaml", *base)
        done = capi_diff("plan", "head.yaml", "--base", "base.yaml", "-n", "fleet", *flags, cwd=tmp_path)
        return done.stdout + done.stderr

    return go


def one_edit(repo):
    fleet.replace(repo / "clusters/prod.yaml", "m6i", "m7i")


def deletion(repo):
    (repo / "clusters/stage.yaml").unlink()


def many_clusters(repo):
    """The class gets another size for GPU machines, and one cluster an upgrade that is refused."""
    (repo / ".capi-diff.yaml").unlink()
    *others, prod, _ = fleet.objects()
    for number in range(200):
        name = f"edge-{number:03d}"
        save(repo / f"edge/{name}.yaml", prod | {"metadata": prod["metadata"] | {"name": name}})
    save(repo / "edge/class.yaml", *(obj | {"metadata": obj["metadata"] | {"namespace": "fleet"}} for obj in others))
    commit(repo)
    fleet.replace(repo / "edge/class.yaml", "g5.xlarge", "g6.xlarge")
    fleet.replace(repo / "edge/edge-017.yaml", "v1.33.4", "v1.35.0")
    return ["edge"]


@pytest.mark.parametrize("change", [one_edit, deletion, many_clusters])
def test_a_comment_matches_its_golden_file(tmp_path, change):
    require("git", "helm", "kustomize")
    repo = fleet.repository(tmp_path / "fleet")
    paths = change(repo) or []
    comment = capi_diff("plan", *paths, "--base-ref", "main", "-o", "markdown", cwd=repo).stdout
    assert comment == (ROOT / f"tests/golden/{change.__name__}.markdown.golden").read_text()


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_an_edit_is_told_once_however_many_groups_it_touches(plan, output):
    edits = {"Cluster/prod /spec/topology/version": "v1.34.1", INSTANCE_TYPE: "m7i.large"}
    text = plan(fleet.edited(fleet.objects(), edits), fleet.objects(), "-o", output)
    assert text.count("v1.34.1") == 1 and "as above" in text


def test_the_gravest_comes_first(plan):
    base = [*fleet.objects(), make(CONFIG_MAP, name="gone"), make(CONFIG_MAP, "{data: {a: b}}")]
    edits = {INSTANCE_TYPE: "m7i.large", "Cluster/stage /spec/topology/version": "v1.35.0"}
    text = plan(fleet.edited(base, edits | {"ConfigMap/shop /data/a": "c", "ConfigMap/gone": None}), base)
    order = ["This change", "refused: Cluster fleet/stage", "ConfigMap fleet/gone", "rollout: web", "data.a"]
    assert sorted(order, key=text.index) == order


def test_a_size_beside_a_rollout_is_told_with_its_group(plan):
    edits = {INSTANCE_TYPE: "m7i.large", "Cluster/prod /spec/topology/workers/machineDeployments/0/replicas": 2}
    text = plan(fleet.edited(fleet.objects(), edits), fleet.objects())
    assert "rollout: web (6 -> 2 machines)" in text and "replicas: 6 -> 2" in text and "other changes" not in text


def test_each_patch_is_told_with_the_group_that_it_reaches(plan):
    general = {"op": "replace", "path": "/spec/template/spec/instanceType", "value": "m7i.large"}
    edits = {f"{GPU_SIZE}/value": "g6.xlarge", GPU_SIZE.replace("patches/1", "patches/0"): general}
    text = plan(fleet.edited(fleet.objects(), edits), fleet.objects(), "--no-fold")
    order = ["rollout: train", "spec.patches[1]", "Through the patch gpu-size", "rollout: web", "spec.patches[0]"]
    assert sorted(order, key=text.index) == order


def test_a_moved_reference_shows_how_the_two_templates_differ(plan):
    def side(name, size):
        reference = {"apiVersion": MACHINES.split()[0], "kind": "AWSMachineTemplate", "name": name}
        spec = {"clusterName": "shop", "replicas": 3, "template": {"spec": {"infrastructureRef": reference}}}
        return [make(WORKERS, {"spec": spec}), make(MACHINES, {"spec": {"template": {"spec": size}}}, name)]

    text = plan(side("two", {"instanceType": "m7i.large"}), side("one", {"instanceType": "m6i.large"}))
    assert "AWSMachineTemplate changes:\n      ~ spec.template.spec.instanceType: m6i.large -> m7i.large" in text
    assert text.index("As a result") < text.index("AWSMachineTemplate fleet/one: removed")


def test_clusters_whose_templates_get_different_values_are_told_apart(plan):
    operation = {"op": "replace", "path": "/spec/template/spec/instanceType"}
    edit = {GPU_SIZE: operation | {"valueFrom": {"template": "size-of-{{ .builtin.cluster.name }}"}}}
    base = fleet.objects()
    base.append(base[-2] | {"metadata": {"name": "twin", "namespace": "fleet"}})
    text = plan(fleet.edited(base, edit), base)
    assert "-> size-of-prod\n          for train of fleet/prod" in text and "-> size-of-twin" in text


@pytest.mark.parametrize("output", FORMATS)
@pytest.mark.parametrize(
    "template", ["{{ .apiToken | upper | trunc 9 }}-{{ .instanceType }}", "{{ toJson . | quote }}"]
)
def test_what_a_patch_makes_of_a_secret_variable_is_masked_though_that_did_not_change(plan, output, template):
    definition = {"name": "apiToken", "required": False, "schema": {"openAPIV3Schema": {"type": "string"}}}
    edits = {
        "ClusterClass/standard /spec/variables/-": definition,
        "ClusterClass/standard /spec/patches/0/definitions/0/jsonPatches/0/valueFrom": {"template": template},
        "Cluster/prod /spec/topology/variables/-": {"name": "apiToken", "value": "canary-1234567"},
    }
    base = fleet.edited(fleet.objects(), edits)
    text = plan(fleet.edited(base, {INSTANCE_TYPE: "m7i.large"}), base, "-o", output)
    assert "canary" not in text.lower() and "m7i.large" in text


def charted(version, team="a"):
    labels = {"helm.sh/chart": f"shop-{version}", "app.kubernetes.io/version": version, "acme.example/release": version}
    return [make(THING, name=f"t{number}", labels=labels | {"team": team}) for number in range(40)]


def test_the_labels_of_a_chart_bump_take_one_line(plan):
    head, base = charted("1.1.0"), charted("1.0.0")
    head[7]["metadata"]["labels"] = head[7]["metadata"]["labels"] | {"team": "b"}
    text = plan(head, base)
    assert len(text.splitlines()) < 12 and "Thing fleet/t7\n  ~ metadata.labels.team: a -> b" in text
    assert "The chart's labels change in 40 objects: " in text and "helm.sh/chart: shop-1.0.0 -> shop-1.1.0" in text
    assert plan(head, base, "--no-fold").count("shop-1.0.0 -> shop-1.1.0") == 40


def test_a_charts_label_in_a_selector_is_not_folded(plan):
    def side(version):
        labels = {"helm.sh/chart": f"shop-{version}"}
        spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}
        return [*charted(version), make("apps/v1 Deployment", {"spec": spec})]

    assert 'spec.selector.matchLabels["helm.sh/chart"]' in plan(side("1.1.0"), side("1.0.0"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_encoded_file_is_shown_as_a_diff_of_its_text(plan, pack):
    def side(text):
        return [make(THING, {"spec": {"content": base64.b64encode(pack(text.encode())).decode()}})]

    text = plan(side("set -e\nswapoff -a\n"), side("set -e\nswapon -a\n"))
    assert "with its base64 decoded" in text and "-swapon -a\n" in text and "+swapoff -a\n" in text
    assert "canary" not in plan(side("set -e\npassword=canary-1234\n"), side("set -e\n"))


def test_a_digest_is_not_decoded(plan):
    assert "decoded" not in plan([make(THING, {"spec": {"a": "0f" * 32}})], [make(THING, {"spec": {"a": "1f" * 32}})])


def test_an_input_that_was_not_read_is_named_once_to_a_reader(tmp_path):
    require("git", "helm", "kustomize")
    repo = fleet.repository(tmp_path / "fleet")
    save(repo / "clusters/prod.yaml", 'workers: []\nversion: "a: b: c"')
    command = ["capi-diff", "plan", "--base-ref", "main"]
    together = subprocess.run(command, cwd=repo, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    assert together.count("not seen: Application argocd/prod") == 1
    assert "This answer is incomplete, since " in together.splitlines()[0]
    assert "not seen: Application argocd/prod" in capi_diff(*command[1:], cwd=repo, status=2).stderr


def test_the_json_report_has_the_templates_values(plan):
    report = json.loads(
        plan(fleet.edited(fleet.objects(), {INSTANCE_TYPE: "m7i.large"}), fleet.objects(), "-o", "json")
    )
    change = {"kind": "AWSMachineTemplate", "path": "spec.template.spec.instanceType"}
    assert report["groups"][0]["templateChanges"] == [change | {"desired": "m7i.large", "live": "m6i.large"}]


def test_only_a_folded_report_leaves_out_the_later_outcomes_of_one_edit(plan):
    *base, prod, _ = fleet.objects()
    for number in range(30):
        own = {"Cluster/prod /spec/topology/variables/-": {"name": "auditDays", "value": number + 1}}
        base += fleet.edited([prod], own | {"Cluster/prod /metadata/name": f"prod-{number:02d}"})
    template = "ClusterClass/standard /spec/patches/2/definitions/0/jsonPatches/0/valueFrom/template"
    head = fleet.edited(base, {template: '{name: audit-log-maxbackup, value: "{{ .auditDays }}"}'})
    folded = plan(head, base)
    assert "and other changes to the templates of 10 more groups" in folded and 'value="30"' not in folded
    assert 'value="30"' in plan(head, base, "--no-fold")
    assert [len(group["templateChanges"]) for group in json.loads(plan(head, base, "-o", "json"))["groups"]] == [2] * 30


def test_a_removed_cluster_is_told_with_its_objects(plan):
    base = [make(CLUSTER), make(WORKERS, "{spec: {clusterName: shop, replicas: 3}}", "web"), make(CONFIG_MAP)]
    told = plan(base[2:], base).split("\n\n")[1].splitlines()
    assert [line.strip() for line in told[-3:-1]] == ["Cluster fleet/shop", "MachineDeployment fleet/web"]


def test_a_deleted_cluster_with_a_hosted_control_plane_is_counted_as_a_cluster(plan):
    kind = "controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane"
    text = plan([make(CONFIG_MAP)], [make(CONFIG_MAP), make(kind, "{spec: {region: a}}")])
    assert text.startswith("This change deletes 1 cluster with a hosted control plane.")


def test_the_labels_of_many_different_bumps_are_matched_in_one_pass():
    result = Result(Identity("", "Thing", "fleet", "a"), "v1", Status.DRIFTED)

    def label(name, old, new):
        return folding.Change(result, Finding(("metadata", "labels", name), new, old, None))

    changes = [label("helm.sh/chart", f"my-shop-1-{n}", f"my-shop-2-{n}") for n in range(3_000)]
    changes += [label(name, f"1-{n}", f"{to}-{n}") for name, to in (("same", 2), ("other", 3)) for n in range(3_000)]
    _, rest = folding.chart_labels(changes * 2)
    assert {one.finding.path[-1] for one in rest} == {"other"}


def pool(cluster, name="web", replicas=3, template="one"):
    reference = {"apiVersion": MACHINES.split()[0], "kind": "AWSMachineTemplate", "name": template}
    spec = {"clusterName": cluster, "replicas": replicas, "template": {"spec": {"infrastructureRef": reference}}}
    return make(WORKERS, {"spec": spec}, f"{cluster}-{name}")


def test_a_cluster_that_loses_one_pool_is_not_called_deleted(plan):
    kept, lost = [make(CLUSTER, name="a"), pool("a")], [make(CLUSTER, name="b"), pool("b")]
    assert "deleted: part of cluster fleet/a\n" in plan(kept, [*kept, pool("a", "old")])
    text = plan(kept, [*kept, pool("a", "old"), *lost])
    assert "deleted: cluster fleet/b, and part of cluster fleet/a\n" in text
    assert "of cluster fleet/a\n    delete: a-old" in text


def test_a_templates_change_in_one_of_several_groups_names_that_group(plan):
    def sized(name, size):
        return make(MACHINES, {"spec": {"template": {"spec": {"instanceType": size}}}}, name)

    templates = [sized("one", "small"), sized("same", "small"), sized("larger", "large")]
    head = [*templates, pool("a", template="larger"), pool("b", template="same")]
    assert "small -> large\n          for a-web of fleet/a\n" in plan(head, [*templates, pool("a"), pool("b")])


def test_a_group_that_shrinks_is_not_summed_with_one_that_grows(plan):
    text = plan([pool("a", replicas=0), pool("b", replicas=6)], [pool("a"), pool("b")])
    assert "(3 -> 0 machines)" in text and "(3 -> 6 machines)" in text


def test_a_direct_edit_of_a_template_is_told_once(plan):
    edit = {"KubeadmConfigTemplate/standard /spec/template/spec/preKubeadmCommands": ["swapoff"]}
    assert plan(fleet.edited(fleet.objects(), edit), fleet.objects()).count("swapoff") == 1


@pytest.mark.parametrize(
    ("label", "old", "new"), [("cni-version", "1.0.0", "1.1.0"), ("chart", "calico", "cilium"), ("chart", "a-b", "a-c")]
)
def test_an_objects_own_label_is_not_taken_for_the_charts(plan, label, old, new):
    head, base = charted("1.1.0"), charted("1.0.0")
    for side, value in ((head, new), (base, old)):
        side[7]["metadata"]["labels"] = side[7]["metadata"]["labels"] | {label: value}
    assert f"Thing fleet/t7\n  ~ metadata.labels.{label}: {old} -> {new}" in plan(head, base)


def test_without_a_chart_bump_no_label_is_the_charts(plan):
    head, base = ([make(THING, name=n, labels={"app.kubernetes.io/version": v}) for n in "abc"] for v in ("v2", "v1"))
    assert "chart" not in plan(head, base)


def test_a_charts_label_on_a_pod_template_is_not_folded(plan):
    def side(version):
        template = {"metadata": {"labels": {"helm.sh/chart": f"shop-{version}"}}}
        return [*charted(version), make("apps/v1 Deployment", {"spec": {"template": template}})]

    assert "Pods are replaced" in plan(side("1.1.0"), side("1.0.0"))
