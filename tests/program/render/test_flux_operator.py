"""The Flux Operator's FluxInstance and ResourceSet."""

import zlib

import pytest

from support.fleet import URL
from support.objects import load, make
from support.programs import commit
from support.repository import application, config, kustomization

GROUP = "fluxcd.controlplane.io"
TENANT = config("<< inputs.tenant >>", zone="<< inputs.zone | quote >>")


def resource_set(spec, resources=(TENANT,), **metadata):
    return make(f"{GROUP}/v1 ResourceSet", {"spec": {"resources": list(resources)} | load(spec)}, **metadata)


def provider(spec, name="the-zone"):
    return make(f"{GROUP}/v1 ResourceSetInputProvider", {"spec": load(spec)}, name, labels={"a": "b"})


def test_each_resource_is_made_for_each_input_and_the_first_of_a_name_counts(repo):
    inputs = "{inputs: [{tenant: a, zone: 1}, {tenant: b, zone: eu}, {tenant: a, zone: later}]}"
    assert repo.followed(resource_set(inputs)) == {"/a": {"zone": "1"}, "/b": {"zone": "eu"}}


def test_a_template_of_text_in_steps_with_a_resource_that_is_switched_off(repo):
    template = """<<- range $name := inputs.names >>
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: << $name | slugify >>
  annotations: {fluxcd.controlplane.io/reconcile: << if eq $name "off" >>disabled<< else >>enabled<< end >>}
data: << inputs.data | toYaml | nindent 2 >>
<<- end >>
"""
    own = resource_set("{inputs: [{names: [Team A, 'off'], data: {a: '{{ b }}'}}]}", [])
    own["spec"]["steps"] = [{"name": "one", "resourcesTemplate": template}]
    assert repo.followed(own) == {"/team-a": {"a": "{{ b }}"}}


@pytest.mark.parametrize("reference", ["{name: the-zone}", "{selector: {matchLabels: {a: b}}}"])
def test_inputs_are_permuted_with_those_of_a_static_provider(repo, reference):
    resource = config("<< inputs.shop.tenant >>", zone="<< inputs.the_zone.zone >>", id="<< inputs.id | quote >>")
    spec = f"{{inputStrategy: {{name: Permute}}, inputs: [{{tenant: a}}], inputsFrom: [{reference}]}}"
    found = repo.followed(resource_set(spec, [resource]), provider("{type: Static, defaultValues: {zone: eu}}"))
    assert found == {"/a": {"zone": "eu", "id": str(zlib.adler32(b"shop=0/the_zone=0"))}}


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        ("{inputs: [{tenant: a}]}", "its template"),
        ("{inputsFrom: [{name: the-zone}]}", "only a Static provider"),
        ("{inputsFrom: [{selector: {matchLabels: {a: c}}}]}", "no ResourceSetInputProvider in Git"),
    ],
)
def test_a_resource_set_that_cannot_be_followed_says_why(repo, spec, says):
    assert says in repo.refusal(resource_set(spec), provider("{type: GitHubPullRequest, url: 'https://a.example'}"))


def test_an_instance_leads_to_a_resource_set_and_that_to_its_kustomizations(repo):
    sync = {"kind": "GitRepository", "name": "git", "url": URL, "ref": "refs/heads/main", "path": "sets"}
    repo.save("hosts/all.yaml", make(f"{GROUP}/v1 FluxInstance", {"spec": {"sync": sync}}))
    each = kustomization("{path: 'tenants/<< inputs.tenant >>'}", "<< inputs.tenant >>")
    repo.save("sets/all.yaml", resource_set("{inputs: [{tenant: a}]}", [each]))
    repo.save("tenants/a/a.yaml", config("a"))
    commit(repo.root)
    repo.save("tenants/a/a.yaml", config("a", key="new"))
    for arguments in ([], ["--follow", "hosts"]):
        assert "(from Kustomization fleet/a)" in repo.run("plan", *arguments, status=1).stdout


@pytest.mark.parametrize(("annotations", "says"), [({}, "1 removed"), ({f"{GROUP}/prune": "disabled"}, "left behind")])
def test_a_dropped_input_is_pruned_unless_it_is_marked(repo, annotations, says):
    resource = make("v1 ConfigMap", "{}", "<< inputs.tenant >>", annotations=annotations)
    repo.save("hosts/all.yaml", resource_set("{inputs: [{tenant: a}, {tenant: b}]}", [resource]))
    commit(repo.root)
    repo.save("hosts/all.yaml", resource_set("{inputs: [{tenant: a}]}", [resource]))
    assert says in repo.run("plan", "--follow", "hosts").stdout


def test_a_copy_takes_the_data_of_its_original(repo):
    copy = make("v1 ConfigMap", "{}", "copy", annotations={f"{GROUP}/copyFrom": "fleet/shop"})
    found = repo.followed(resource_set("{}", [copy]), make("v1 ConfigMap", "{data: {a: b}}"))
    assert found == {"fleet/copy": {"a": "b"}}


def test_a_change_to_a_file_that_a_failing_resource_set_may_deliver_is_not_cleared(repo):
    each = kustomization("{path: './tenants/<< inputs.tenant >>'}")
    repo.save(
        "hosts/all.yaml", resource_set("{inputsFrom: [{name: the-zone}]}", [each]), provider("{type: GitHubBranch}")
    )
    repo.save("tenants/a/a.yaml", config("a"))
    commit(repo.root)
    repo.save("tenants/a/a.yaml", config("a", key="new"))
    assert "only a Static provider" in repo.run("plan", "--follow", "hosts", status=2).stderr


@pytest.mark.parametrize("kind", ["ResourceSet", "FluxInstance"])
def test_the_operators_hosts_are_suspended_by_an_annotation(repo, kind):
    host = make(f"{GROUP}/v1 {kind}", "{spec: {}}", annotations={f"{GROUP}/reconcile": "disabled"})
    repo.save("app/a.yaml", config("a"))
    repo.save("hosts/all.yaml", host, application("{path: app}"))
    assert f"{kind} fleet/shop is suspended" in repo.run("render", "--follow", "hosts", status=0).stderr
