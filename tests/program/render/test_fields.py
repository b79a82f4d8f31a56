"""No field of a host is ignored by accident."""

import functools
from pathlib import Path

import pytest

import host_fields
from capi_diff.gitops import fields, kinds
from capi_diff.gitops.fields import Field, Verdict
from support.objects import load, make
from support.programs import commit, require, run
from support.repository import SOURCE, application, config, kustomization


def unlisted(lines):
    found = []
    for place, keys in (line.split(": ") for line in lines if not line.startswith("#")):
        kind, *path = place.split(".")
        field = functools.reduce(
            lambda at, key: at.child(key) if at.verdict is Verdict.DEPENDS else at, path, Field(kind)
        )
        if field.verdict is Verdict.DEPENDS:
            found += [f"{place}.{key}" for key in keys.split() if field.child(key).verdict is Verdict.UNLISTED]
    return found


def test_each_field_of_the_recorded_releases_is_listed():
    lines = Path(__file__).with_name("host-fields.txt").read_text().splitlines()
    assert {line.partition(":")[0] for line in lines} >= {host.kind[1] for host in kinds.HOSTS}
    assert unlisted(lines) == []
    assert unlisted(["Kustomization.postBuild: substitute later"]) == ["Kustomization.postBuild.later"]


def test_each_field_of_the_installed_flux_is_listed():
    require("flux")
    lines = host_fields.lines(run("flux", "install", "--export", status=0).stdout)
    assert {line.partition(":")[0] for line in lines} >= {"Kustomization", "HelmRelease", "GitRepository"}
    assert unlisted(lines) == []


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("{upgrade: {preserveValues: true}}", "spec.upgrade.preserveValues"),
        ("{upgrade: {preserveValues: false}}", None),
        ("{upgrade: {later: false}}", "spec.upgrade.later"),
        ("{valuesFrom: [{name: a}, {later: a}]}", "spec.valuesFrom.later"),
        ("{chart: {spec: {valuesFile: a}}}", "spec.chart.spec.valuesFile"),
        ("{values: {later: a}, test: {enable: true}, later: null}", None),
    ],
)
def test_which_fields_are_obstacles(spec, field):
    obstacle = fields.obstacle(make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": load(spec)}))
    assert obstacle.startswith(f"the field {field} is not understood") if field else not obstacle


def test_a_source_or_an_override_file_may_hold_the_unknown_field(repo):
    repo.chart()
    later = SOURCE | {"spec": SOURCE["spec"] | {"later": True}}
    assert "in GitRepository fleet/git, the field spec.later" in repo.refusal(later, kustomization("{path: hosts}"))
    repo.save("chart/.argocd-source.yaml", "helm: {later: true}")
    assert ".argocd-source.yaml: the field helm.later" in repo.refusal(application("{path: chart}"))


def test_a_host_that_is_not_understood_fails_only_the_changes_that_concern_it(repo):
    repo.save("odd/a.yaml", config("a"))
    repo.save("plain/b.yaml", config("b"))
    repo.save("hosts/all.yaml", application("{path: odd, later: a}", "odd"), application("{path: plain}", "plain"))
    commit(repo.root)
    repo.save("plain/b.yaml", config("b", key="new"))
    repo.run("plan", "--follow", "hosts", status=1)
    repo.save("odd/a.yaml", config("a", key="new"))
    assert "spec.source.later is not understood" in repo.run("plan", "--follow", "hosts", status=2).stderr


@pytest.mark.parametrize(
    ("of_release", "of_source", "status"),
    [("{interval: 1m, install: {remediation: {retries: 3}}}", "{interval: 1m}", 0), ("{values: {a: b}}", "{}", 2)],
)
def test_a_harmless_edit_needs_no_remote_chart(repo, of_release, of_source, status):
    def save(release, source):
        chart = {"chart": {"spec": {"chart": "a", "sourceRef": {"kind": "HelmRepository", "name": "shop"}}}}
        url = {"url": "https://charts.example.com"}
        repo.save(
            "hosts/all.yaml",
            make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": chart | load(release)}),
            make("source.toolkit.fluxcd.io/v1 HelmRepository", {"spec": url | load(source)}),
        )

    save("{}", "{}")
    commit(repo.root)
    save(of_release, of_source)
    assert ("--allow-remote" in repo.run("plan", "--follow", "hosts", status=status).stderr) == bool(status)
