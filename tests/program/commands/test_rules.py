"""Users' packs, and providers that have none."""

import json

import pytest

from support.objects import make
from support.places import ROOT
from support.programs import capi_diff, save

ACME = ROOT / "examples/rules"


RULE = "{id: acme/r, type: filled, kinds: [acme.example/Machine], paths: [spec.a], reason: r, source: s}"


MACHINE = "acme.example/v1 Machine"


def pack(rule=RULE):
    return f"format: 1\nrules: [{rule}]\n"


def plus(extra, rule_type="filled"):
    return pack(RULE.replace("source: s", f"source: s, {extra}").replace("filled", rule_type))


def test_a_pack_comes_from_the_option_or_the_variable():
    arguments = ("diff", ACME / "desired.yaml", "--live", ACME / "live.yaml")
    capi_diff(*arguments, status=1)
    capi_diff(*arguments, "--rules", ACME / "acme.yaml", status=0)
    capi_diff(*arguments, env={"CAPI_DIFF_RULES": str(ACME / "acme.yaml")}, status=0)


def test_a_pack_can_switch_a_built_in_rule_off(diff, tmp_path):
    kind = "controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane"
    sides = [make(kind, "{spec: {version: v1.22.10}}")], [make(kind, "{spec: {version: v1.22}}")]
    off = ("--rules", save(tmp_path / "off.yaml", "format: 1\ndisable: [aws/eks-version]\n"))
    diff(*sides, status=0)
    diff(*sides, *off, status=1)
    assert "aws/eks-version" not in capi_diff("rules", "list", *off).stdout


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("rules: []", "lacks `format`"),
        ("format: 2", "upgrade capi-diff"),
        ("format: 1\nformat: 1", "stands twice"),
        ("format: 1\ndisable: [aws/eks-versoin]", "did you mean aws/eks-"),
        (plus("wen: {versions: [v1]}"), "rule acme/r: the rule has the unknown key 'wen'; did you mean when"),
        (plus("when: {version: [v1]}"), "did you mean versions"),
        (plus("when: {}"), "is empty"),
        (plus("when: "), "must be a mapping"),
        (plus("when: {test: autoscalde}"), "did you mean autoscaled"),
        (plus("when: {test: {annotated: {key: a}}}"), "lacks `unless`"),
        (plus("when: {test: {beside: {kind: Service}}}"), "`kind` must look like apps/Deployment"),
        (plus("when: {test: {below: {least: many}}}"), '`least` must look like "3"'),
        (
            plus("when: {test: {contract: {name: 'machine,contol-plane'}}}"),
            "`name` must look like cluster,control-plane",
        ),
        (plus("value: '${a..b}'"), "cannot read the path"),
        (plus("comparator: durations", "equivalent"), "did you mean duration"),
        (pack(RULE.replace("filled", "ignore")), "`type` cannot be 'ignore'"),
        (pack(RULE.replace("filled", "equivalent")), "either `comparator` or `aliases`"),
        (pack(RULE.replace("filled", "delegated")), "bound it"),
        (pack(RULE.replace("filled", "added")), "any extra item"),
        (pack(RULE.replace("spec.a", "spec")), "too wide"),
        (pack(RULE.replace("spec.a", "'spec.**'")), "too wide"),
        (pack(RULE.replace("spec.a", "'spec.a['")), "cannot read the path"),
        (pack(RULE.replace("spec.a", "'{a,}'")), "cannot read the path"),
        (pack(RULE.replace("acme.example/", "")), "needs its group"),
        (pack(RULE.replace(", reason: r", "")), "lacks `reason`"),
        (pack(RULE.replace("acme/r", "schema/default")), "engine has that id"),
        (
            plus("when: {unless_desired: {spec.replicsa: 1}}").replace("acme.example/Machine", "apps/Deployment"),
            "never hold it back",
        ),
    ],
)
def test_a_bad_pack_fails_with_file_and_fix(tmp_path, text, says):
    done = capi_diff("rules", "list", "--rules", save(tmp_path / "mine.yaml", text), status=2)
    assert "mine.yaml" in done.stderr and says in done.stderr and done.stdout == ""


def test_a_test_names_a_core_kind_as_a_rule_does(diff, tmp_path):
    rules = ("--rules", save(tmp_path / "mine.yaml", plus("when: {test: {beside: {kind: core/Service}}}")))
    desired, live = (make("acme.example/v1 Machine", {"spec": {"a": value}}) for value in ("", "filled"))
    diff([desired], [live], *rules, status=1)
    diff([desired], [live, make("v1 Service")], *rules, status=0)


def test_the_runner_fails_a_rule_whose_cases_do_not_hold(tmp_path):
    assert "2 rules: 2 passed" in capi_diff("rules", "test", ACME / "acme.yaml", status=0).stdout
    for text, says in (
        (pack(), "needs a case"),
        (plus("cases: [{at: spec.a, live: x, noise: z, real: z}]"), "the noise is reported at spec.a"),
        (plus("cases: [{at: spec.a, live: x, noise: '', real: ''}]"), "the real change is not reported"),
        (plus("cases: [{at: spec.a, live: x, noise: x, real: z}]"), "the same without this rule"),
        (plus("cases: [{at: spec.a, live: x, noise: '', real: x, both: {spec: {b: 1}}}]"), "is not reported"),
    ):
        assert says in capi_diff("rules", "test", save(tmp_path / "mine.yaml", text), status=1).stdout


def test_a_shown_rule_is_a_rule_to_copy(tmp_path):
    shown = json.loads(capi_diff("rules", "show", "aws/eks-version", "-o", "json").stdout) | {"id": "mine/eks"}
    copy = save(tmp_path / "mine.yaml", {"format": 1, "disable": ["aws/eks-version"], "rules": [shown]})
    assert "1 rule: 1 passed" in capi_diff("rules", "test", copy, status=0).stdout
    assert "did you mean aws/eks-" in capi_diff("rules", "show", "aws/eks", status=2).stderr


def crd(group, kind, version, spec):
    versions = f"[{{name: {version}, schema: {{openAPIV3Schema: {{properties: {{spec: {{properties: {spec}}}}}}}}}}}]"
    return make(
        "apiextensions.k8s.io/v1 CustomResourceDefinition",
        f"{{spec: {{group: {group}, names: {{kind: {kind}}}, versions: {versions}}}}}",
    )


def test_a_provider_with_no_pack_works_from_its_crd(diff, tmp_path):
    ports = "{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, proto], items: {properties: {proto: {default: TCP}}}}"
    definition = save(
        tmp_path / "crd.yaml",
        crd("acme.example", "Machine", "v1", f"{{ports: {ports}, zones: {{x-kubernetes-list-type: set}}}}"),
    )
    desired = [make(MACHINE, "{spec: {zones: [a, b], ports: [{port: 1}, {port: 1, proto: UDP}]}}")]
    live = "{spec: {zones: [b, a], ports: [{port: 1, proto: UDP}, {port: 1, proto: TCP}]}}"
    assert "supply its CRD with --crds" in diff(desired, [make(MACHINE, live)], status=1).stderr
    for flag in ("--crds", "--live"):
        diff(desired, [make(MACHINE, live)], flag, definition, status=0)
        diff(desired, [make(MACHINE, live.replace("TCP", "SCTP"))], flag, definition, status=1)


def test_a_crd_overrides_the_bundled_facts_but_not_which_zeros_are_dropped(diff):
    kind = "infrastructure.cluster.x-k8s.io/v1beta2 AWSMachinePool"
    desired, live = (
        make(kind, "{spec: {availabilityZones: [a, b], capacityRebalance: false}}"),
        make(kind, "{spec: {availabilityZones: [b, a]}}"),
    )
    definition = crd(
        "infrastructure.cluster.x-k8s.io",
        "AWSMachinePool",
        "v1beta2",
        "{availabilityZones: {x-kubernetes-list-type: set}}",
    )
    diff([desired], [live], status=1)
    diff([desired], [live, definition], status=0)
