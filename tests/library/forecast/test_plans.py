"""Plays the cases in tests/plans, as a plan and against a cluster that has settled at the base.

A case has an `edit` (see `support.fleet.edited`), and may have a `base` edit that both sides share. It states all
`groups`, `refused` and `stalled`, and may quote a part of a `because` or of what the report `warns` of. It may
name groups that are `waiting` for a stall to be mended, `gates` that must fail and those that it `passes`, and quote
a part of its `headline` or of what a cluster `stalls at`.
"""

import pytest

from capi_diff.reports import counts, forecast_wording
from capi_normalizers import Identity, compare, plan
from capi_normalizers.drift.compare import with_base
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.report import ByHosts, build
from support import fleet
from support.invented import CATALOG
from support.objects import applied_as, load_all
from support.places import ROOT

FILES = [file for path in sorted((ROOT / "tests/plans").glob("*.yaml")) for file in load_all(path.read_text())]
CASES = [case | {"objects": file.get("objects") or fleet.objects()} for file in FILES for case in file["cases"]]


def against_the_cluster(head, base, **options):
    return compare(head, [applied_as(obj, obj) for obj in base], prune=lambda obj: True, **options)


@pytest.mark.parametrize("forecast", [plan, against_the_cluster])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, forecast):
    base = fleet.edited(case["objects"], case.get("base", {}))
    report = forecast(fleet.edited(base, case["edit"]), base, namespace="fleet", catalog=CATALOG)
    groups = {f"{one.cluster}/{one.group}": f"{one.effect} {one.machines}" for one in report.groups}
    assert groups == case.get("groups", {})
    refused = {f"{one.identity.kind}/{one.identity.name}": one.reason for one in report.refused}
    assert refused.keys() == case.get("refused", {}).keys()
    assert {name: words for name, words in refused.items() if case["refused"][name] not in words} == {}
    assert [one.cluster for one in report.stalled] == case.get("stalled", [])
    waiting = {f"{one.cluster}/{one.group}": one.effect for stall in report.stalled for one in stall.waiting}
    assert case.get("waiting", {}).items() <= waiting.items()
    assert set(case.get("gates", ())) <= report.effects
    assert report.effects.isdisjoint(case.get("passes", ()))
    assert case.get("headline", "") in forecast_wording.total(report)
    assert case.get("stalls at", "") in " ".join(one.reason for one in report.stalled)
    assert case.get("because", "") in " ".join(reason for one in report.groups for reason in one.because)
    assert case.get("warns", "") in " ".join(report.warnings)
    check_agreement(report)


def check_agreement(report):
    """The findings, the groups, the headline and the gate tell one story."""
    headline, of_groups = forecast_wording.total(report), {one.effect for one in report.groups}
    findings = [found for result in report.objects for found in result.drift]
    rolled = sum(one.machines or 0 for one in report.groups if one.effect == "rollout")
    replaced = counts.of(report.groups).replaced
    assert (f"replaces {replaced} in" in headline) == ("rollout" in of_groups)
    assert all((found.effect.replicas or 0) <= rolled for found in findings if found.effect.name == "rollout")
    assert of_groups <= report.effects
    may_roll = any(found.effect.may_roll or found.effect.name == "rollout" for found in findings)
    may_roll |= any(one.effect == "rollout" for stall in report.stalled for one in stall.waiting)
    waits_unknown = any(one.effect == "unknown" for stall in report.stalled for one in stall.waiting)
    assert ("rollout" in report.effects) == ("rollout" in of_groups or may_roll or waits_unknown)
    assert not (may_roll and "replaces no machine" in headline)
    assert ("refused" in report.gated_effects(with_unknown=False)) == bool(report.refused or report.stalled)
    for result in report.objects:
        if result.identity in {one.identity for one in report.refused}:
            assert result.effects <= {"refused", "immutable"}
    changed = [str(result.identity) for result in report.objects if result.status != "in-sync" or result.explained]
    for group in report.groups:
        assert group.because and all(reason.startswith(tuple(changed)) for reason in group.because)
        if group.effect == "rollout":
            assert "rollout" in {found.effect.name for found in findings} or not findings


@pytest.mark.parametrize("forecast", [plan, against_the_cluster])
@pytest.mark.parametrize(
    ("on_both_sides", "at_the_base"),
    [
        ({}, {"Cluster/prod /spec/topology/variables/-": ["no variable"]}),
        (
            {
                "Cluster/prod /apiVersion": "cluster.x-k8s.io/v1beta1",
                "Cluster/prod /spec/topology/class": "standard",
                "Cluster/prod /spec/topology/classRef": [[]],
            },
            {"Cluster/prod /spec/topology/version": "v1.32.0"},
        ),
        (
            {
                "ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0": {
                    "op": "add",
                    "path": "/spec/template/spec/sshKeyName",
                    "valueFrom": {"template": "{{ .instanceType }}"},
                }
            },
            {"Cluster/prod /spec/topology/variables/0/value": "\ud800"},
        ),
    ],
    ids=["a list for a variable", "two spellings of the class", "half a pair in a template"],
)
def test_a_malformed_cluster_is_still_compared(forecast, on_both_sides, at_the_base):
    head = fleet.edited(fleet.objects(), on_both_sides)
    report = forecast(head, fleet.edited(head, at_the_base), namespace="fleet", catalog=CATALOG)
    assert [one.identity.name for one in report.objects if one.drift] == ["prod"]


@pytest.mark.parametrize(
    "template",
    [
        '{{/* 19" racks */}}{{ .instanceType }}-{{ "a" }}',
        "{{/* it's `odd */}}{{ .instanceType }}{{ `a` }}",
        """{{ if eq 34 '"' }}{{ .instanceType }}{{ "a" }}{{ end }}""",
        '{{ "/*" | len }}{{ .instanceType }}{{ "*/" | len }}',
        '{{range $name, $value := $}}{{if eq $name "instanceType"}}{{$value}}{{end}}{{end}}',
        '{{with.}}{{index . "instanceType"}}{{end}}',
    ],
)
def test_no_quote_hides_a_variable_that_a_template_reads(template):
    operation = {"op": "add", "path": "/spec/template/spec/sshKeyName", "valueFrom": {"template": template}}
    base = fleet.edited(
        fleet.objects(), {"ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0": operation}
    )
    head = fleet.edited(base, {"Cluster/prod /spec/topology/variables/0/value": "m7i.large"})
    assert {one.group: one.effect for one in plan(head, base, namespace="fleet").groups} == {
        "train": "rollout",
        "web": "rollout",
    }


@pytest.mark.parametrize("forecast", [plan, against_the_cluster])
def test_a_refused_new_class_refuses_a_cluster_that_moves_to_it_and_stalls_a_new_one(forecast):
    base = fleet.objects()
    owner = next(obj for obj in base if obj["kind"] == "ClusterClass")
    faulty = {"ClusterClass/standard /spec/patches/1/name": "audit", "ClusterClass/standard /metadata/name": "second"}
    head = fleet.edited(base, {"Cluster/stage /spec/topology/classRef/name": "second"})
    head += fleet.edited([owner], faulty) + fleet.edited(head[-1:], {"Cluster/stage /metadata/name": "new"})
    report = forecast(head, base, namespace="fleet", catalog=CATALOG)
    assert [one.identity.name for one in report.refused] == ["stage", "second"]
    assert "names ClusterClass fleet/second, which is refused" in report.refused[0].reason
    assert [one.cluster for one in report.stalled] == ["new"] and not report.groups


def test_what_a_host_holds_back_is_deferred_and_a_gate_still_sees_it():
    base = fleet.objects()
    head = fleet.edited(base, {"Cluster/prod /spec/topology/variables/0/value": "m6i.xlarge"})
    comparison = with_base(Knowledge.of(head, base, CATALOG), head, base, "fleet")
    held = {Identity("cluster.x-k8s.io", "Cluster", "fleet", "prod"): "Resume its HelmRelease to deliver this."}
    report = build(comparison, ByHosts(deferred=held))
    assert {one.effect for one in report.groups} == {"deferred"}
    assert all("Resume its HelmRelease to deliver this (then: rollout)" in one.because[0] for one in report.groups)
    assert [found.effect.name for result in report.objects for found in result.drift] == ["deferred"]
    assert forecast_wording.total(report).startswith("This change replaces no machine; does not yet reach")
    assert report.effects == {"deferred", "rollout"}
