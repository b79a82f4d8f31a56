"""What Argo CD and Flux delete, leave behind and hold back. Each deletion stands beside its safe way."""

import pytest

from support import fleet
from support.changes import FINALIZER, NEW, chart, marked, release, synced, workers
from support.fleet import URL
from support.objects import load, make
from support.repository import SOURCE, config, kustomization

OPTIONS, KEEP = "argocd.argoproj.io/sync-options", "helm.sh/resource-policy"
FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune"
DELETES, MAY_DELETE, KEEPS = "deletes", "may delete", "keeps"
WEB = {"c/a.yaml": config("a"), "c/web.yaml": workers(), "d/b.yaml": config("b")}
REMOVED, MOVED = {"c/web.yaml": None}, {"c/web.yaml": None, "d/web.yaml": workers()}


def hosts(*objects):
    return {"hosts/all.yaml": [config("hosts"), *objects]}


def flux(*specs, names=("one", "two")):
    return hosts(SOURCE, *(kustomization(spec, name) for spec, name in zip(specs, names, strict=False)))


def helm(spec="{}", **settings):
    return hosts(SOURCE, release(spec, **{"reconcileStrategy": "Revision"} | settings))


def with_options(*options, **policy):
    return synced("c", syncPolicy={"automated": {"prune": True}, "syncOptions": list(options)} | policy)


def generator(name="shop", finalizers=(), **spec):
    template = {"metadata": {"name": "{{name}}"}, "spec": synced("c")["spec"]}
    spec = {"generators": [{"list": {"elements": [{"name": name}] if name else []}}], "template": template} | spec
    return hosts(
        make("argoproj.io/v1alpha1 ApplicationSet", {"metadata": {"finalizers": list(finalizers)}, "spec": spec})
    )


PRESERVING = {"syncPolicy": {"preserveResourcesOnDeletion": True}}
CREATE_ONLY = {"syncPolicy": {"applicationsSync": "create-only"}}
ROOT = {"root.yaml": synced("hosts", "root")}
NAMESPACE = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "fleet"}}
CASES = {
    "Argo CD prunes": (hosts(synced("c")), REMOVED, DELETES),
    "Argo CD prunes when synced by hand": (hosts(synced("c", syncPolicy={})), REMOVED, DELETES),
    "Prune=false on the object": (hosts(synced("c")) | {"c/web.yaml": marked(OPTIONS, "Prune=false")}, REMOVED, KEEPS),
    "Prune=false on the Application": (hosts(with_options("Prune=false")), REMOVED, KEEPS),
    "Prune=false comes with the removal": (hosts(synced("c")), hosts(with_options("Prune=false")) | REMOVED, MAY_DELETE),
    "Delete=false does not stop pruning": (hosts(with_options("Delete=false")), REMOVED, DELETES),
    "an Application goes with its finalizer": (hosts(synced("c")), hosts(), DELETES),
    "an Application goes without it": (hosts(synced("c", finalizers=())), hosts(), KEEPS),
    "Prune=false does not stop a cascade": (hosts(with_options("Prune=false")), hosts(), DELETES),
    "Delete=false stops a cascade": (hosts(with_options("Delete=false")), hosts(), KEEPS),
    "Helm's keep stops a cascade": (hosts(synced("c")) | {"c/web.yaml": marked(KEEP, "keep")}, hosts(), KEEPS),
    "Delete=false comes with the removal": (hosts(synced("c")), hosts() | {"c/web.yaml": marked(OPTIONS, "Delete=false")}, MAY_DELETE),
    "an Application is renamed": (hosts(synced("c")), hosts(synced("c", "other")), MAY_DELETE),
    "an Application moves to another file": (hosts(synced("c")), hosts() | {"hosts/new.yaml": synced("c")}, KEEPS),
    "an Application leaves its parent's folder": (ROOT | hosts(synced("c")), hosts() | {"old/a.yaml": synced("c")}, DELETES),
    "the parent is renamed": (ROOT | hosts(synced("c")), {"root.yaml": synced("hosts", "top")}, MAY_DELETE),
    "it had no finalizer": ({"root.yaml": synced("hosts", "root", ())} | hosts(synced("c")), {"root.yaml": synced("hosts", "top")}, KEEPS),
    "the parent goes": (ROOT | hosts(synced("c")), {"root.yaml": None}, DELETES),
    "an object passes to another Application": (hosts(synced("c"), synced("d", "other")), MOVED, MAY_DELETE),
    "Force and Replace recreate": (hosts(synced("c")), {"c/web.yaml": marked(OPTIONS, "Force=true,Replace=true")}, DELETES),
    "Replace alone updates": (hosts(synced("c")), {"c/web.yaml": marked(OPTIONS, "Replace=true")}, KEEPS),
    "the last element goes": (generator(), generator(""), DELETES),
    "an element is renamed": (generator(), generator("other"), MAY_DELETE),
    "resources are preserved": (generator(**PRESERVING), generator("other", **PRESERVING), KEEPS),
    "they are preserved too late": (generator(), generator("", **PRESERVING), DELETES),
    "create-only keeps an Application": (generator(**CREATE_ONLY), generator("", **CREATE_ONLY), KEEPS),
    "create-only does not outlive its set": (generator(**CREATE_ONLY), hosts(), DELETES),
    "it does with a finalizer": (generator(finalizers=[FINALIZER], **CREATE_ONLY), hosts(), KEEPS),
    "Flux prunes": (flux("{path: c}"), REMOVED, DELETES),
    "prune is off": (flux("{path: c, prune: false}"), REMOVED, KEEPS),
    "Flux's mark spares": (flux("{path: c}") | {"c/web.yaml": marked(FLUX_PRUNE, "disabled")}, REMOVED, KEEPS),
    "a Kustomization goes": (flux("{path: c}", "{path: d}"), flux("{path: d}", names=["two"]), DELETES),
    "it orphans": (flux("{path: c, deletionPolicy: Orphan}"), flux(), KEEPS),
    "it deletes although prune is off": (flux("{path: c, prune: false, deletionPolicy: Delete}"), flux(), DELETES),
    "it is suspended": (flux("{path: c, suspend: true}"), flux(), KEEPS),
    "a Kustomization is renamed": (flux("{path: c}"), flux("{path: c}", names=["two"]), MAY_DELETE),
    "an object passes to another Kustomization": (flux("{path: c}", "{path: d}"), MOVED, MAY_DELETE),
    "the first waits for the second": (flux("{path: c, dependsOn: [{name: two}]}", "{path: d}"), MOVED, KEEPS),
    "a HelmRelease goes": (chart() | helm(), hosts(SOURCE), DELETES),
    "a suspended one goes": (chart() | helm("{suspend: true}"), hosts(SOURCE), KEEPS),
    "a new release name": (chart() | helm(), helm("{releaseName: other}"), DELETES),
    "the release name is spelled out": (chart() | helm(), helm("{releaseName: shop}"), KEEPS),
    "a new storage namespace": (chart() | helm(), helm("{storageNamespace: other}"), DELETES),
    "a new target namespace": (chart() | helm(), helm("{targetNamespace: other, releaseName: shop}"), DELETES),
    "Helm keeps through a reinstall": (chart(values={"annotations": {KEEP: "keep"}}) | helm(), helm("{releaseName: b}"), KEEPS),
    "a new chart name": (chart() | helm(), chart(name="other"), DELETES),
    "InPlaceUpdate comes with that name": (chart() | helm(), chart(name="b") | helm("{upgrade: {chartNameChangeStrategy: InPlaceUpdate}}"), MAY_DELETE),
    "the Namespace goes": (hosts(synced("c"), synced("d", "other")) | {"d/ns.yaml": NAMESPACE}, {"d/ns.yaml": None}, DELETES),
}  # fmt: skip


@pytest.mark.parametrize(("base", "head", "outcome"), CASES.values(), ids=CASES)
def test_what_becomes_of_the_machines(repo, base, head, outcome):
    files = base if "chart/Chart.yaml" in base else WEB | base
    plan = repo.change(files, head).plan()
    assert plan.status < 2, plan.errors
    told = [(DELETES if one["certain"] else MAY_DELETE, one["machines"]) for one in plan.deletions if one["clusters"]]
    assert told == ([] if outcome == KEEPS else [(outcome, 5)])
    assert ("delete web" in plan.groups) is (outcome != KEEPS)
    assert all(one["safeWay"] for one in plan.deletions)


def test_a_race_is_told_as_one_and_fails_the_gate(repo):
    repo.change(WEB | hosts(synced("c")), hosts(synced("c", "other")))
    assert repo.headline().startswith("This change may delete 5 machines")
    assert (
        f"The safe way: In an earlier change, take the finalizer {FINALIZER}"
        in repo.run("plan", "--fail-on", "delete", status=1).stdout
    )


UPGRADE, NEW_VALUES = {"c/web.yaml": workers(NEW)}, {"chart/values.yaml": {"version": NEW}}
SUSPENDED_SOURCE = SOURCE | {"spec": {"url": URL, "suspend": True}}
IGNORING = {"ignoreDifferences": [{"group": "cluster.x-k8s.io", "kind": "*", "jsonPointers": ["/spec/template"]}]}
RESPECTING = {"syncPolicy": {"syncOptions": ["RespectIgnoreDifferences=true"]}}
DISABLED = "kustomize.toolkit.fluxcd.io/reconcile", "disabled"
HELD = {
    "a suspended Kustomization": (flux("{path: c, suspend: true}"), UPGRADE, "Resume it"),
    "one that the same commit suspends": (flux("{path: c}"), flux("{path: c, suspend: true}") | UPGRADE, ""),
    "a suspended source": (hosts(SUSPENDED_SOURCE, kustomization("{path: c}")), UPGRADE, "fetches no commit"),
    "Flux's mark": (flux("{path: c}"), {"c/web.yaml": marked(*DISABLED, NEW)}, "Remove that mark"),
    "Flux's ignore": (flux("{path: c, ignore: [{paths: [/spec/template]}]}"), UPGRADE, "spec.ignore"),
    "a chart of the same version": (chart() | helm(reconcileStrategy="ChartVersion"), NEW_VALUES, "Raise the version"),
    "a chart of a new version": (chart() | helm(reconcileStrategy="ChartVersion"), chart(version="1.0.1") | NEW_VALUES, ""),
    "a chart by revision": (chart() | helm(), NEW_VALUES, ""),
    "ignoreDifferences, respected": (hosts(synced("c", **IGNORING, **RESPECTING)), UPGRADE, "ignoreDifferences"),
    "ignoreDifferences alone": (hosts(synced("c", **IGNORING)), UPGRADE, ""),
}  # fmt: skip


@pytest.mark.parametrize(("base", "head", "advice"), HELD.values(), ids=HELD)
def test_an_edit_that_does_not_arrive_says_what_would_deliver_it(repo, base, head, advice):
    files = base if "chart/Chart.yaml" in base else WEB | base
    plan = repo.change(files, head).plan("--fail-on", "deferred", status=1 if advice else 0)
    assert plan.groups == ["deferred web" if advice else "rollout web"]
    assert advice in " ".join(plan.report["groups"][0]["because"])


def test_resuming_delivers_edits_that_no_plan_shows(repo):
    repo.change(WEB | flux("{path: c, suspend: true}"), flux("{path: c}"))
    assert "it is resumed" in repo.plan("--fail-on", "rollout", status=1).doubts


@pytest.mark.parametrize(("prune", "status"), [("true", 1), ("false", 0)])
def test_resuming_may_prune_a_cluster_that_neither_revision_has(repo, prune, status):
    spec = f"path: d, prune: {prune}"
    repo.change({"d/b.yaml": config("b")} | flux(f"{{{spec}, suspend: true}}"), flux(f"{{{spec}}}"))
    assert "it is resumed" in repo.plan("--fail-on", "delete", status=status).doubts


def test_another_destination_is_never_no_change(repo):
    repo.change(WEB | hosts(synced("c")), hosts(synced("c", destination={"name": "other", "namespace": "fleet"})))
    assert "clusterctl move" in repo.plan("--fail-on", "delete", status=1).doubts


def machine_template(size, wave="0"):
    body = load(f"{{spec: {{template: {{spec: {{instanceType: {size}}}}}}}}}")
    body["metadata"] = {"annotations": {"argocd.argoproj.io/sync-wave": wave}}
    return make("infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate", body)


@pytest.mark.parametrize(
    ("base", "wave", "effect"),
    [
        (flux("{path: c}"), "0", "deferred"),
        (hosts(synced("c")), "0", "rollout"),
        (hosts(synced("c")), "-1", "deferred"),
    ],
)
def test_a_refusal_stops_what_its_host_applies_with_it_or_later(repo, base, wave, effect):
    repo.change(
        WEB | base | {"c/t.yaml": machine_template("small", wave)},
        UPGRADE | {"c/t.yaml": machine_template("large", wave)},
    )
    plan = repo.plan()
    assert plan.groups == [f"{effect} web"] and len(plan.report["refused"]) == 1


@pytest.mark.parametrize(
    ("base", "wave", "before", "is_released"),
    [
        (flux("{path: c}"), "0", "instanceTyp", True),
        (flux("{path: c}"), "0", "sshKeyName", False),
        (hosts(synced("c")), "-1", "instanceTyp", True),
        (hosts(synced("c")), "0", "instanceTyp", False),
    ],
)
def test_mending_an_invalid_manifest_releases_what_waited_behind_it(repo, base, wave, before, is_released):
    earlier = machine_template("small", wave)
    earlier["spec"]["template"]["spec"][before] = "small"
    repo.change(WEB | base | {"c/t.yaml": earlier}, {"c/t.yaml": machine_template("small", wave)})
    assert ("waited behind it" in repo.plan().doubts) is is_released


@pytest.mark.parametrize(("before", "is_released"), [("five", True), (4, False)])
def test_mending_a_variable_releases_what_waited_behind_it(repo, before, is_released):
    def files(days):
        edit = {"Cluster/prod /spec/topology/variables": [{"name": "auditDays", "value": days}]}
        return {"c/all.yaml": fleet.edited(fleet.objects(), edit)}

    repo.change(files(before) | flux("{path: c, targetNamespace: fleet}"), files(5))
    assert ("waited behind it" in repo.plan().doubts) is is_released


def widget_definition(field):
    schema = f"{{type: object, properties: {{spec: {{type: object, properties: {{{field}: {{type: string}}}}}}}}}}"
    version = f"{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}"
    spec = f"{{group: example.com, scope: Namespaced, names: {{kind: Widget, plural: widgets}}, versions: [{version}]}}"
    return make("apiextensions.k8s.io/v1 CustomResourceDefinition", f"{{spec: {spec}}}", "widgets.example.com")


@pytest.mark.parametrize(("before", "is_released"), [("size", True), ("colour", False)])
def test_each_revision_is_held_to_its_own_crd(repo, before, is_released):
    def files(defined, used):
        return {"c/all.yaml": [widget_definition(defined), make("example.com/v1 Widget", {"spec": {used: "a"}})]}

    repo.change(files("colour", before) | flux("{path: c}"), files("size", "size"))
    assert ("waited behind it" in repo.plan().doubts) is is_released


def test_an_invalid_manifest_that_flux_passes_over_stops_nothing(repo):
    invalid = marked("kustomize.toolkit.fluxcd.io/ssa", "Ignore", "newest")
    repo.change(WEB | {"c/web.yaml": invalid} | flux("{path: c}"), REMOVED)
    assert "waited behind it" not in repo.plan().doubts


@pytest.mark.parametrize(
    ("before", "is_released"),
    [
        ("cluster.x-k8s.io/v1beta9 MachineDrainRule keep", True),
        ("cluster.x-k8s.io/v1beta2 MachineDrianRule keep", True),
        ("v1 ConfigMap No_te", True),
        ("v1 ConfigMap note", False),
    ],
)
def test_removing_what_no_server_takes_releases_what_waited_behind_it(repo, before, is_released):
    kind, _, name = before.rpartition(" ")
    repo.change(WEB | flux("{path: c}") | {"c/x.yaml": make(kind, "{}", name)}, {"c/x.yaml": None})
    assert ("waited behind it" in repo.plan().doubts) is is_released


def test_replacing_a_template_of_a_later_release_mends_nothing(repo):
    def files(name):
        return {"c/t.yaml": make("infrastructure.cluster.x-k8s.io/v1beta3 AWSMachineTemplate", "{}", name)}

    repo.change(WEB | flux("{path: c}") | files("first"), files("second"))
    plan = repo.plan()
    assert not plan.doubts and not plan.report["refused"]
