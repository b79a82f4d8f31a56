"""`capi-diff render --topology`, and `check` where there is no cluster."""

import json
import shutil

from support import fleet
from support.objects import load_all
from support.places import ROOT
from support.programs import capi_diff, require, save

*CLASS, PROD, _ = fleet.objects()


def test_it_prints_what_a_class_makes_of_a_cluster(tmp_path):
    made = load_all(
        capi_diff("render", "--topology", "-n", "fleet", save(tmp_path / "all.yaml", *CLASS, PROD), status=0).stdout
    )
    assert {obj["kind"] for obj in made} >= {"Cluster", "AWSCluster", "KubeadmControlPlane", "MachineDeployment"}
    sizes = {
        obj["metadata"]["name"]: obj["spec"]["template"]["spec"]["instanceType"]
        for obj in made
        if obj["kind"] == "AWSMachineTemplate"
    }
    assert sizes["prod-web-xxxxx"].startswith("m6i")


def test_without_the_class_it_prints_nothing(tmp_path):
    done = capi_diff("render", "--topology", save(tmp_path / "all.yaml", PROD), status=2)
    assert done.stdout == "" and "its class is not among the inputs" in done.stderr


def test_check_needs_no_cluster_for_what_the_manifests_show(tmp_path):
    (unquoted,) = fleet.edited([PROD], {"Cluster/prod /spec/topology/version": 1.3})
    file, env = save(tmp_path / "all.yaml", *CLASS, unquoted), {"KUBECONFIG": tmp_path / "none"}
    report = json.loads(capi_diff("check", file, "-o", "json", env=env, status=1).stdout)
    assert "unquoted-string" in {one["id"] for one in report["findings"]} and report["unchecked"]
    assert "kubectl" in capi_diff("diff", file, env=env, status=2).stderr


def test_a_copy_of_a_project_outside_git_renders_by_its_project_file(tmp_path):
    require("helm", "kustomize")
    folder = shutil.copytree(ROOT / "examples/fleet", tmp_path / "fleet")
    assert "# From Application argocd/prod" in capi_diff("render", cwd=folder, status=0).stdout


def test_a_topology_that_would_be_refused_is_printed_with_a_warning(tmp_path):
    (prod,) = fleet.edited([PROD], {"Cluster/prod /spec/topology/variables/-": {"name": "nope", "value": 1}})
    done = capi_diff("render", "--topology", "-n", "fleet", save(tmp_path / "all.yaml", *CLASS, prod), status=0)
    assert "Cluster fleet/prod would be refused: " in done.stderr and "kind: MachineDeployment" in done.stdout
