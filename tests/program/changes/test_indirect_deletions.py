"""Deletions that pass through several hosts, or that no recording in tests/recorded/hosts covers."""

import pytest

from support import registry
from support.changes import NEW, chart, marked, release, synced, workers
from support.objects import load, make
from support.programs import run
from support.repository import SOURCE, config, kustomization

OPTIONS = "argocd.argoproj.io/sync-options"


def told(plan):
    return sorted((one["certain"], one["machines"]) for one in plan.deletions if one["clusters"])


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def definition(kind, group):
    spec = {"group": group, "names": {"kind": kind}, "scope": "Namespaced"}
    metadata = {"name": f"{kind.lower()}s.{group}"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": metadata,
        "spec": spec,
    }


@pytest.mark.parametrize(
    ("dropped", "deleted"),
    [
        (definition("HelmRelease", "helm.toolkit.fluxcd.io"), [(True, 5)]),
        (definition("MachineDeployment", "cluster.x-k8s.io"), [(True, 5)]),
        (definition("Receiver", "notification.toolkit.fluxcd.io"), []),
    ],
)
def test_a_crd_takes_the_hosts_of_its_kind_and_these_their_machines(repo, dropped, deleted):
    hosts = {"hosts/all.yaml": [SOURCE, release(), kustomization("{path: crds}")]}
    repo.change(chart() | hosts | {"crds/a.yaml": dropped, "crds/b.yaml": config("b")}, {"crds/a.yaml": None})
    assert told(repo.plan()) == deleted


def test_a_namespace_takes_no_host_of_another_management_cluster(repo):
    def installation(name):
        return {f"{name}/all.yaml": [SOURCE, kustomization(f"{{path: for-{name}}}")]}

    files = {"for-a/ns.yaml": namespace("fleet"), "for-a/a.yaml": config("a"), "for-b/web.yaml": workers(namespace="b")}
    plan = repo.change(installation("a") | installation("b") | files, {"for-a/ns.yaml": None}).plan()
    assert plan.status < 2 and told(plan) == []


@pytest.mark.parametrize(("spec", "doubted"), [("{}", True), ("{suspend: true}", False)])
def test_a_chart_that_cannot_be_fetched_is_not_spared_by_that(repo, spec, doubted):
    charts = make("source.toolkit.fluxcd.io/v1 HelmRepository", {"spec": {"url": "oci://127.0.0.1:1/team"}}, "charts")
    remote = release(spec, chart="shop", sourceRef={"kind": "HelmRepository", "name": "charts"})
    base = {"hosts/all.yaml": [SOURCE, kustomization("{path: c}", "one")], "c/all.yaml": [charts, remote]}
    plan = repo.change(base, {"hosts/all.yaml": [SOURCE, kustomization("{path: c}", "two")]}).plan()
    assert ("what it may take along was not rendered" in plan.doubts) is doubted


@pytest.mark.parametrize(("address", "name", "deleted"), [("first", "other", [(True, 5)]), ("second", "chart", [])])
def test_the_name_of_a_chart_in_a_registry_is_the_one_inside_it(repo, tmp_path, address, name, deleted):
    with registry.running() as server:

        def pushed(place, chart_name, version):
            repo.write(chart("../charts", name=chart_name, version=version))
            run("helm", "package", tmp_path / "charts", "--destination", tmp_path, status=0)
            run("helm", "push", tmp_path / f"{chart_name}-{version}.tgz", server.url, "--plain-http", status=0)
            server.held |= {key.replace(f"/{chart_name}/", f"/{place}/"): held for key, held in server.held.items()}
            source = registry.oci_repository(f"{server.url}/{place}", f"{{tag: {version}}}")
            by_reference = load("{spec: {chartRef: {kind: OCIRepository, name: oci}}}")
            return {"hosts/all.yaml": [source, make("helm.toolkit.fluxcd.io/v2 HelmRelease", by_reference)]}

        plan = repo.change(pushed("first", "chart", "1.0.0"), pushed(address, name, "1.1.0")).plan("--allow-remote")
    assert plan.status < 2 and told(plan) == deleted


@pytest.mark.parametrize("mark", [{OPTIONS: "Force=true,Replace=true"}, {"argocd.argoproj.io/hook": "PreSync"}])
def test_a_job_that_each_sync_makes_anew_fails_no_gate(repo, mark):
    base = {
        "hosts/all.yaml": synced("c"),
        "c/job.yaml": make("batch/v1 Job", annotations=mark),
        "c/web.yaml": workers(),
    }
    plan = repo.change(base, {"c/web.yaml": workers(NEW)}).plan("--fail-on", "delete", status=0)
    assert plan.groups == ["rollout web"] and not plan.deletions


@pytest.mark.parametrize(
    ("hook", "deleted"),
    [
        ({"helm.sh/hook": "pre-install"}, [(True, 5)]),
        ({"argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/hook-delete-policy": "HookFailed"}, []),
    ],
)
def test_a_namespace_that_is_a_hook_goes_with_each_sync(repo, hook, deleted):
    base = {"hosts/all.yaml": [synced("c"), synced("d", "other")], "c/web.yaml": workers(), "d/a.yaml": config("a")}
    base["d/ns.yaml"] = namespace("fleet") | {"metadata": {"name": "fleet", "annotations": hook}}
    assert told(repo.change(base, {"d/a.yaml": config("a", text="b")}).plan()) == deleted


def test_a_mark_counts_for_nothing_where_flux_ignores_annotations(repo):
    host = kustomization("{path: c, ignore: [{paths: [/metadata/annotations]}]}")
    base = {"hosts/all.yaml": [SOURCE, host], "c/a.yaml": config("a")}
    base["c/web.yaml"] = marked("kustomize.toolkit.fluxcd.io/prune", "disabled")
    assert told(repo.change(base, {"c/web.yaml": None}).plan()) == [(False, 5)]


def test_a_host_that_somebody_syncs_by_hand_is_not_ahead_of_its_settings(repo):
    base = {"hosts/all.yaml": synced("c", syncPolicy={}), "c/a.yaml": config("a"), "c/web.yaml": workers()}
    head = {"hosts/all.yaml": synced("e", syncPolicy={}), "e/a.yaml": config("a"), "e/web.yaml": workers()}
    assert not repo.change(base, head | {"c/web.yaml": None}).plan().deletions
