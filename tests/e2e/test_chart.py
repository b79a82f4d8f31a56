"""The Helm chart, rendered by the real helm and checked by a real API server."""

import json
import socket

import pytest
import trustme

import apiserver
import generate_example
from capi_diff import __version__
from capi_normalizers import Catalog, load_pack
from capi_normalizers.model.objects import identify
from support.objects import WORKERS, load, load_all, make
from support.places import ROOT
from support.programs import older_tools, require, run, save
from webhook_process import until

CHART = ROOT / "chart"
AUTHORITY = trustme.CA().cert_pem.bytes().decode()
PACK = {"format": 1, "managers": {"controllers": ["acme"]}}
EVERYTHING = {
    "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "alerts": {"enabled": True},
    "rules": {"acme": PACK, "text": "format: 1 # {{ .Values }}\n"},
    "extraAppliers": ["our pipeline"],
    "podLabels": {"team": "a"},
    "tolerations": [{"operator": "Exists"}],
    "networkPolicy": {"from": [{"ipBlock": {"cidr": "10.0.0.0/8"}}]},
}


@pytest.fixture
def helm(server, tmp_path):
    require("helm")

    def call(*arguments, values=None, status=0, env=None):
        given = ("--values", save(tmp_path / "values.yaml", json.dumps(values))) if values else ()
        return run("helm", *arguments, *given, env=server.env | (env or {}), status=status)

    return call


@pytest.fixture
def rendered(helm):
    def by_kind(values=None):
        return {obj["kind"]: obj for obj in load_all(helm("template", "a", CHART, values=values).stdout)}

    return by_kind


def test_the_example_is_what_the_chart_renders():
    require("helm")
    assert [path.name for path, text in generate_example.files().items() if path.read_text() != text] == []


def test_the_chart_has_the_programs_version():
    about = load((CHART / "Chart.yaml").read_text())
    assert about["version"] == about["appVersion"] == __version__


def test_both_helms_render_the_same_and_find_no_fault(helm):
    helm("lint", "--strict", CHART, values=EVERYTHING)
    new, old = (helm("template", "a", CHART, values=EVERYTHING, env=env).stdout for env in ({}, older_tools()))
    assert sorted(load_all(new), key=identify) == sorted(load_all(old), key=identify)


def test_releases_of_any_name_in_any_namespace_are_valid_and_share_no_object(server, helm):
    kinds = {
        "cert-manager.io": ("Issuer", "Certificate"),
        "monitoring.coreos.com": ("ServiceMonitor", "PrometheusRule"),
    }
    server.install([apiserver.open_crd(group, kind) for group in kinds for kind in kinds[group]])
    everything = []
    for name, namespace in [("1.a", "123"), ("1-a", "123"), ("1-a", "no"), ("x" * 53, "no"), ("x" * 52, "no")]:
        server.apply([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}])
        text = helm("template", name, CHART, f"--namespace={namespace}", values=EVERYTHING).stdout
        strict = ("--dry-run=server", "--validate=strict", "--warnings-as-errors")
        server.kubectl("apply", "-f", "-", *strict, stdin=text)
        everything += load_all(text)
    assert len(set(map(identify, everything))) == len(everything)


def test_an_outage_spares_other_namespaces_and_the_webhooks_own_objects(server, helm):
    selector = {"matchLabels": {"kubernetes.io/metadata.name": "guarded"}}
    values = {"tls": {"secretName": "ours", "caBundle": AUTHORITY}, "namespaceSelector": selector}
    values |= {"extraApiGroups": ["apps"], "extraAppliers": ["our pipeline"]}

    def waits(namespace, manager):
        pool = json.dumps(make(WORKERS, name="charted", namespace=namespace))
        apply = ("kubectl", "apply", "--server-side", f"--field-manager={manager}", "-f", "-")
        return "failed calling webhook" in run(*apply, stdin=pool, env=server.env).stderr

    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))

        def release(values):
            objects = load_all(helm("template", "a", CHART, "--namespace=guarded", values=values).stdout)
            for webhook in (webhook for obj in objects for webhook in obj.get("webhooks", [])):
                webhook["clientConfig"] = {"url": f"https://127.0.0.1:{dead.getsockname()[1]}/mutate"}
            return objects

        server.kubectl("create", "namespace", "guarded")
        server.apply(release(values))
        try:
            until(lambda: waits("guarded", "our pipeline"))
            assert not any(waits(*request) for request in [("fleet", "our pipeline"), ("guarded", "stranger")] * 2)
            server.apply(release(values | {"replicaCount": 3}))
        finally:
            server.kubectl("delete", "-f", "-", stdin="\n".join(map(json.dumps, release(values))))
            server.kubectl("delete", "machinedeployment", "charted", "--namespace=fleet", "--ignore-not-found")


@pytest.mark.parametrize(("mode", "policy"), [(None, "Fail"), ("dry-run", "Fail"), ("observe", "Ignore")])
def test_only_observe_mode_lets_a_sync_go_on_without_it(rendered, mode, policy):
    objects = rendered({"mode": mode} if mode else None)
    assert objects["MutatingWebhookConfiguration"]["webhooks"][0]["failurePolicy"] == policy
    assert f"--mode={mode or 'apply'}" in objects["Deployment"]["spec"]["template"]["spec"]["containers"][0]["args"]


def test_packs_reach_the_program_and_a_changed_one_restarts_it(rendered):
    objects = rendered(EVERYTHING)
    packs, pod = objects["ConfigMap"]["data"], objects["Deployment"]["spec"]["template"]
    catalog = Catalog([load_pack(text, name) for name, text in packs.items()])
    assert (catalog.reputation_of("our pipeline"), catalog.reputation_of("acme")) == ("appliers", "controllers")
    assert packs["text.yaml"] == EVERYTHING["rules"]["text"]
    assert {f"--rules=/rules/{name}" for name in packs} <= set(pod["spec"]["containers"][0]["args"])
    changed = rendered(EVERYTHING | {"rules": {"acme": PACK, "text": "format: 1"}})
    assert changed["Deployment"]["spec"]["template"]["metadata"] != pod["metadata"]


def test_a_secret_of_ones_own_needs_no_cert_manager(rendered):
    objects = rendered({"tls": {"secretName": "ours", "caBundle": AUTHORITY}})
    assert "cert-manager" not in str(objects) and "'secretName': 'ours'" in str(objects["Deployment"])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"mode": "deny"}, "mode"),
        ({"replicas": 3}, "replicas"),
        ({"extraAppliers": ["*"]}, "extraAppliers"),
        ({"extraApiGroups": ["*"]}, "extraApiGroups"),
        ({"tls": {"secretName": "ours"}}, "needs tls.caBundle"),
        ({"tls": {"secretName": "ours"}, "registrationAnnotations": {"team": "a"}}, "needs tls.caBundle"),
        ({"tls": {"secretName": "ours", "caBundle": "LS0tLS1CRUdJTg=="}}, "caBundle"),
        ({"alerts": {"enabled": True}}, "needs serviceMonitor.enabled"),
    ],
)
def test_values_that_cannot_work_are_refused(helm, values, message):
    assert message in helm("template", "a", CHART, values=values, status=1).stderr


def test_the_placeholder_image_is_never_installed(helm):
    assert "still the placeholder" in helm("install", "a", CHART, "--dry-run=server", status=1).stderr
