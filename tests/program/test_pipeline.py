"""What every command shares: one base, one log and one forecast."""

import json
import shutil

import pytest

from support.objects import CONFIG_MAP, dump, make
from support.places import ROOT
from support.programs import capi_diff, commit, git, require, save


def workers(version, kind="MachineDeployment", replicas=3):
    spec = {"clusterName": "shop", "replicas": replicas, "template": {"spec": {"version": version}}}
    return make(f"cluster.x-k8s.io/v1beta2 {kind}", {"spec": spec}, "web")


def planned(folder, base, head, *flags, status):
    save(folder / "old.yaml", *base), save(folder / "new.yaml", *head)
    return capi_diff("plan", "new.yaml", "--base", "old.yaml", *flags, cwd=folder, status=status).stdout


def test_a_pool_and_a_deployment_of_one_name_are_two_groups(tmp_path):
    base, head = ([workers(version), workers(version, "MachinePool", 20)] for version in ("v1.33.0", "v1.33.1"))
    assert "replaces 23 machines" in planned(tmp_path, base, head, status=1)


@pytest.mark.parametrize(("replicas", "status"), [(3, 0), (4, 1)])
def test_a_waiver_opens_the_gate_for_its_own_change_and_the_machines_still_count(tmp_path, replicas, status):
    waiver = {"kind": "MachineDeployment", "name": "web", "path": "spec.template.spec.version", "reason": "Planned."}
    waiver |= {"live": "v1.33.0", "desired": "v1.33.1", "until": "2999-01-01"}
    save(tmp_path / ".capi-diff.yaml", {"version": 1, "accept": [waiver]})
    sides = [workers("v1.33.0")], [workers("v1.33.1", replicas=replicas)]
    assert "replaces 3 machines" in planned(tmp_path, *sides, "--fail-on=rollout,scale", status=status)


@pytest.mark.parametrize("command", ["render", "normalize", "plan --base a.yaml", "diff --live b.yaml"])
def test_every_command_tells_of_a_duplicate_key_once(tmp_path, command):
    save(tmp_path / "a.yaml", dump(make(CONFIG_MAP, name="lost")) + dump(make(CONFIG_MAP)))
    save(tmp_path / "b.yaml", make(CONFIG_MAP))
    assert capi_diff(*command.split(), "a.yaml", cwd=tmp_path, status=0).stderr.count("duplicate key 'kind'") == 1


@pytest.fixture
def chart(tmp_path):
    """A repository with a chart and its values, and a copy of its first commit beside it."""
    require("helm")
    save(tmp_path / "head/chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    save(tmp_path / "head/chart/templates/a.yaml", dump(workers("VERSION")).replace("VERSION", "{{ .Values.version }}"))
    save(tmp_path / "head/prod.yaml", "version: v1.33.0")
    save(tmp_path / "head/.gitignore", "local.yaml")
    commit(tmp_path / "head")
    shutil.copytree(tmp_path / "head", tmp_path / "base")
    return tmp_path / "head"


EACH_BASE = pytest.mark.parametrize("base", ["--base-ref=main", "--base=../base/chart"])


@EACH_BASE
def test_each_side_is_rendered_with_its_own_values(chart, base):
    save(chart / "prod.yaml", "version: v1.33.1")
    report = json.loads(capi_diff("plan", "chart", "--values=prod.yaml", base, "-ojson", cwd=chart, status=1).stdout)
    assert [(group["effect"], group["machines"]) for group in report["groups"]] == [("rollout", 3)]


@EACH_BASE
def test_values_that_the_base_lacks_are_no_all_clear_unless_git_ignores_them(chart, base):
    git(chart, "mv", "prod.yaml", "live.yaml")
    done = capi_diff("plan", "chart", "--values=live.yaml", base, cwd=chart, status=2)
    assert "the base has no values file live.yaml" in done.stderr and "replaces no machine" not in done.stdout
    save(chart / "local.yaml", "version: v1.33.1")
    capi_diff("plan", "chart", "--values=local.yaml", base, cwd=chart, status=0)


def test_a_rule_with_a_built_in_id_takes_its_place_with_a_warning(tmp_path):
    rule = {"id": "core/machine-rollout", "type": "impact", "effect": "in-place", "reason": "Ours.", "source": "a"}
    rule |= {"kinds": ["cluster.x-k8s.io/MachineDeployment"], "paths": ["spec.template.spec.version"]}
    save(tmp_path / "pack.yaml", {"format": 1, "rules": [rule]})
    report = planned(tmp_path, [workers("v1.33.0")], [workers("v1.33.1")], "--rules=pack.yaml", "-ojson", status=1)
    assert "takes the place of the built-in rule" in report and json.loads(report)["summary"]["effects"] == {
        "in-place": 1
    }


@EACH_BASE
def test_a_link_that_is_pointed_elsewhere_is_a_change(chart, base):
    save(chart / "next.yaml", "version: v1.33.1")
    for root in (chart, chart.with_name("base")):
        (root / "current.yaml").symlink_to("prod.yaml")
    commit(chart)
    (chart / "current.yaml").unlink(), (chart / "current.yaml").symlink_to("next.yaml")
    assert (
        "replaces 3 machines" in capi_diff("plan", "chart", "--values=current.yaml", base, cwd=chart, status=1).stdout
    )


def test_the_bases_paths_may_come_in_any_order_and_under_any_name(chart):
    for root in (chart, chart.with_name("base")):
        save(root / "more/a.yaml", make(CONFIG_MAP))
    (chart.with_name("base") / "chart").rename(chart.with_name("base") / "earlier")
    save(chart / "prod.yaml", "version: v1.33.1")
    arguments = ("more", "chart", "--values=prod.yaml", "--base=../base/earlier", "--base=../base/more")
    assert "replaces 3 machines" in capi_diff("plan", *arguments, cwd=chart, status=1).stdout


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("path", ["argocd", "argocd/clusters.yaml"])
def test_the_bases_hosts_read_the_bases_files(tmp_path, path, in_git):
    require("helm", "kustomize")
    for side in ("head", "base"):
        shutil.copytree(ROOT / "examples/fleet", tmp_path / side)
        if in_git:
            commit(tmp_path / side)
    values = tmp_path / "head/clusters/prod.yaml"
    values.write_text(values.read_text().replace("m6i.large", "m6i.xlarge"))
    capi_diff("plan", path, "--base=../base", "--fail-on=rollout", cwd=tmp_path / "head", status=1)


def test_a_waived_change_that_cannot_be_computed_is_no_all_clear(tmp_path):
    def cluster(after):
        topology = {"classRef": {"name": "a"}, "version": "v1.33.0", "rolloutAfter": after}
        return make("cluster.x-k8s.io/v1beta2 Cluster", {"spec": {"topology": topology}}, "shop")

    waiver = {"kind": "Cluster", "name": "shop", "path": "spec.topology.rolloutAfter", "reason": "Planned."}
    save(
        tmp_path / ".capi-diff.yaml",
        {"version": 1, "accept": [waiver | {"live": "a", "desired": "b", "until": "2999-01-01"}]},
    )
    assert "replaces no machine" not in planned(tmp_path, [cluster("a")], [cluster("b")], "--fail-on=rollout", status=0)
