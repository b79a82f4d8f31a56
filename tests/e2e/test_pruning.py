"""Under --follow, `diff` finds what each host would prune. The test writes what the hosts' controllers would."""

import json

import pytest

import apiserver
from support.objects import CLUSTER, CONFIG_MAP, THING, make
from support.programs import capi_diff, require
from support.repository import SOURCE, Repository, application, application_set, kustomization

FLUX, ARGO_CD = "kustomize.toolkit.fluxcd.io", "argoproj.io"
FINALIZER = "resources-finalizer.argocd.argoproj.io"


@pytest.fixture(scope="module")
def server():
    require("etcd", "kube-apiserver", "kubectl")
    with apiserver.running() as running:
        kinds = [
            (FLUX, "Kustomization"),
            (ARGO_CD, "Application"),
            (ARGO_CD, "ApplicationSet"),
            ("acme.example", "Thing"),
        ]
        crds = [apiserver.open_crd(*kind) for kind in kinds]
        for crd in crds:
            version = crd["spec"]["versions"][0]
            version.pop("subresources", None)
            version["name"] = "v1alpha1" if crd["spec"]["group"] == ARGO_CD else "v1"
        running.install([*crds, apiserver.crd_from_facts(("cluster.x-k8s.io", "Cluster"), "v1beta2")])
        running.kubectl("create", "namespace", "fleet")
        yield running


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def by_flux(server, host, *objects):
    labels = {f"{FLUX}/name": host, f"{FLUX}/namespace": "fleet"}
    marked = [obj | {"metadata": obj["metadata"] | {"labels": labels}} for obj in objects]
    server.apply(marked, "--server-side", "--field-manager=kustomize-controller")
    ids = ["fleet_{}_{}_{}".format(*named(obj)) for obj in objects]
    return {"status": {"inventory": {"entries": [{"id": one} for one in ids]}}}


def by_argo_cd(server, host, *objects):
    for obj in objects:
        tracking = {"argocd.argoproj.io/tracking-id": "{0}:{2}/{3}:fleet/{1}".format(host, *named(obj))}
        marked = obj | {"metadata": obj["metadata"] | {"annotations": tracking}}
        server.apply([marked], "--server-side", "--field-manager=argocd-controller")
    return resources(*objects)


def resources(*objects):
    keys = ("namespace", "name", "group", "kind")
    return {"status": {"resources": [dict(zip(keys, ("fleet", *named(obj)), strict=True)) for obj in objects]}}


def named(obj):
    return obj["metadata"]["name"], obj["apiVersion"].rpartition("/")[0], obj["kind"]


def extra(server, repo, status, *flags):
    done = capi_diff("diff", "--follow", "hosts", "-o", "json", *flags, cwd=repo.root, env=server.env, status=status)
    return {one["name"] for one in json.loads(done.stdout)["objects"] if one["status"] == "extra"}


def test_fluxs_inventory_shows_objects_of_any_kind(server, repo):
    kept = make(CONFIG_MAP, "{}", "kept")
    spared = make(CONFIG_MAP, "{}", "spared", annotations={f"{FLUX}/prune": "disabled"})
    status = by_flux(server, "sync", kept, spared, make(THING, "{}", "thing"), make("v1 Secret", "{}", "secret"))
    by_flux(server, "another", make(CONFIG_MAP, "{}", "anothers"))
    server.apply([kustomization("{path: app}") | status])
    repo.save("app/a.yaml", kept)
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    assert extra(server, repo, 1) == {"thing", "secret"}
    snapshot = capi_diff("snapshot", "--follow", "hosts", cwd=repo.root, env=server.env, status=0).stdout
    assert extra(server, repo, 1, "--live", repo.save("live.json", snapshot)) == {"thing", "secret"}
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app, prune: false}"))
    assert extra(server, repo, 0) == set()


@pytest.mark.parametrize("apply", [by_flux, by_argo_cd])
def test_without_an_inventory_the_marks_are_searched(server, repo, apply):
    name = apply.__name__.replace("_", "-")
    kept = make(CONFIG_MAP, "{}", f"{name}-kept")
    apply(server, name, kept, make(CLUSTER, "{spec: {paused: true}}", name))
    repo.save("app/a.yaml", kept)
    host = kustomization("{path: app}", name) if apply is by_flux else application("{path: app}", name)
    repo.save("hosts/all.yaml", SOURCE, host)
    assert extra(server, repo, 1) == {name}


@pytest.mark.parametrize("finalizers", [[FINALIZER], []])
def test_a_pruned_application_takes_its_objects_along_if_it_has_the_finalizer(server, repo, finalizers):
    root, child = f"root-{len(finalizers)}", f"child-{len(finalizers)}"
    kept, dropped = make(CONFIG_MAP, "{}", root), application("{path: gone}", child)
    dropped["metadata"]["finalizers"] = finalizers
    dropped |= by_argo_cd(server, child, make(THING, "{}", f"of-{child}"))
    server.apply([application("{path: app}", root) | by_argo_cd(server, root, kept, dropped)])
    repo.save("app/a.yaml", kept)
    repo.save("hosts/all.yaml", application("{path: app}", root))
    assert extra(server, repo, 1) == ({child, f"of-{child}"} if finalizers else {child})


def test_an_application_that_is_no_longer_generated_takes_its_objects_along(server, repo):
    owner = application_set("list: {elements: [{id: stays}]}", "{{id}}", "{path: app}")
    kept, dropped = make(CONFIG_MAP, "{}", "of-stays"), application("{path: gone}", "goes")
    reference = {"apiVersion": owner["apiVersion"], "kind": "ApplicationSet", "name": "shop", "uid": "1"}
    dropped["metadata"] |= {"finalizers": [FINALIZER], "ownerReferences": [reference]}
    dropped |= by_argo_cd(server, "goes", make(THING, "{}", "of-goes"))
    stays = application("{path: app}", "stays") | by_argo_cd(server, "stays", kept)
    server.apply([stays, dropped, owner | resources(stays, dropped)], "--server-side")
    repo.save("app/a.yaml", kept)
    repo.save("hosts/all.yaml", owner)
    assert "of-goes" in extra(server, repo, 1)


def test_variables_that_git_lacks_come_from_the_cluster(server, repo):
    server.apply([make(CONFIG_MAP, "{data: {zone: eu}}", "variables")])
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: ConfigMap, name: variables}]}}", "zoned")
    server.apply([sync | by_flux(server, "zoned", make(CONFIG_MAP, "{data: {zone: eu}}", "zoned"))])
    repo.save("app/a.yaml", make(CONFIG_MAP, "{data: {zone: '${zone}'}}", "zoned"))
    repo.save("hosts/all.yaml", SOURCE, sync)
    assert extra(server, repo, 0) == set()
