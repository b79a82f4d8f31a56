"""Ignore rules, applied with the real jq."""

import json

import jsonschema
import pytest

from capi_normalizers.model import objects
from capi_normalizers.model.objects import identify
from capi_normalizers.model.values import dig
from support.objects import AWS_CLUSTER, WORKERS, applied_as, load, load_all, make
from support.places import SHARED, needs_shared, recorded_cases
from support.programs import capi_diff, require, run, save

OLD_CLUSTER = AWS_CLUSTER.replace("v1beta2", "v1beta1")


GIT = "{spec: {network: {subnets: [{id: a, tags: {}}]}}}"


STORED = "{spec: {network: {subnets: [{id: a, routeTableId: r}]}}}"


def rules_for(host, tmp_path, desired, live):
    return capi_diff(
        "ignore-rules", "--for", host, save(tmp_path / "a", desired), "--live", save(tmp_path / "b", live), status=0
    )


def stripped(obj, rules):
    """An object after Argo CD's rules for it, without what Argo never compares."""
    require("jq")
    own = (r for r in rules if (r["group"], r["kind"], r.get("namespace", ""), r["name"]) == identify(obj))
    program = " | ".join([".", *(f"del({expression})" for rule in own for expression in rule["jqPathExpressions"])])
    return objects.comparable(
        json.loads(run("jq", program, stdin=json.dumps(obj), status=0).stdout) if program != "." else obj
    )


def test_argocd_rules_are_pinned_by_key_and_value(tmp_path):
    key = json.dumps("a\"\\(halt) '| .\n#")
    git, stored = (text.replace("id: a", f"id: {key}") for text in (GIT, STORED))
    rules = load(rules_for("argocd", tmp_path, make(OLD_CLUSTER, git), make(OLD_CLUSTER, stored)).stdout)[
        "ignoreDifferences"
    ]

    def quiet(desired, live):
        return stripped(make(OLD_CLUSTER, desired), rules) == stripped(make(OLD_CLUSTER, live), rules)

    assert quiet(git, stored)
    assert not quiet(git.replace("tags: {}", "tags: {a: b}"), stored)
    assert not quiet(git, stored.replace(": r}", ": s}"))
    assert not quiet(GIT, STORED)


def test_a_delegated_count_is_ignored_within_its_bounds_only(tmp_path):
    bounds = {
        f"cluster.x-k8s.io/cluster-api-autoscaler-node-group-{end}-size": n for end, n in (("min", "2"), ("max", "8"))
    }
    two, five, nine = (make(WORKERS, {"spec": {"replicas": n}}, annotations=bounds) for n in (2, 5, 9))
    rules = load(rules_for("argocd", tmp_path, two, five).stdout)["ignoreDifferences"]
    assert [stripped(one, rules)["spec"] for one in (five, nine, make(WORKERS, "{spec: {replicas: 5}}"))] == [
        {},
        {"replicas": 9},
        {"replicas": 5},
    ]
    assert "Drop the field from Git" in rules_for("flux", tmp_path, two, five).stderr


def test_flux_rules_name_only_what_git_does_not_set(tmp_path):
    done = rules_for("flux", tmp_path, make(OLD_CLUSTER, GIT, "a.b"), make(OLD_CLUSTER, STORED, "a.b"))
    (rule,) = load(done.stdout)["ignore"]
    assert (rule["paths"], rule["target"]["name"]) == (["/spec/network/subnets/0/routeTableId"], r"a\.b")
    assert "# Why:" in done.stdout and "# Could hide:" in done.stdout and "tags: Git sets this path" in done.stderr


def test_a_rule_that_would_hide_real_drift_is_refused(tmp_path):
    before = make(OLD_CLUSTER, GIT.replace("[{", "[{id: gone}, {"))
    live = applied_as(make(OLD_CLUSTER, STORED.replace("[{", "[{id: gone}, {")), before)
    done = rules_for("flux", tmp_path, make(OLD_CLUSTER, GIT), live)
    assert load(done.stdout) == {"ignore": []} and "Sync first" in done.stderr


def settled_rules(host, settled):
    return load(
        capi_diff(
            "ignore-rules", "--for", host, settled / "desired.yaml", "--live", settled / "live.yaml", status=0
        ).stdout
    )


def under(value, steps):
    if isinstance(value, list) and steps:
        return [found for item in value for found in under(item, steps)]
    return (
        under(value[steps[0]], steps[1:])
        if steps and isinstance(value, dict) and steps[0] in value
        else [value] * (not steps)
    )


@needs_shared
def test_on_the_recorded_cases_no_real_drift_vanishes_and_most_noise_does():
    noisy, quieted, kept = [], [], 0
    for settled in recorded_cases("--settled"):
        rules = settled_rules("argocd", settled)["ignoreDifferences"]
        for folder in SHARED.glob(f"cases/{settled.name.removesuffix('settled')}*/kubectl-server-side"):
            raw = [
                [obj for file in sorted((folder / side).iterdir()) for obj in load_all(file.read_text())]
                for side in ("LIVE", "MERGED")
            ]
            live, merged = ({f"{o['kind']}/{o['metadata']['name']}": stripped(o, rules) for o in side} for side in raw)
            if folder.parent == settled and [*map(objects.comparable, raw[0])] != [*map(objects.comparable, raw[1])]:
                noisy.append(settled.name)
                quieted += [settled.name] * (live == merged)
            before = [{f"{o['kind']}/{o['metadata']['name']}": o for o in side} for side in raw]
            for name, _, path in (
                entry.partition(" ") for entry in json.loads((folder.parent / "case.json").read_text())["drift"]
            ):
                steps = path.split(".") if path else []
                if under(before[0].get(name), steps) != under(before[1].get(name), steps):
                    assert under(live.get(name), steps) != under(merged.get(name), steps), folder
                    kept += 1
    print(
        f"{len(quieted)} of {len(noisy)} noisy cases go quiet; {kept} real differences stay; loud: {set(noisy) - set(quieted)}"
    )
    assert len(quieted) >= 0.8 * len(noisy) > 0


@needs_shared
@pytest.mark.parametrize("name", ["aws-byo-subnets", "gcp-gke", "core-autoscaled-workers"])
def test_flux_rules_are_valid_against_the_crd(name):
    crd = load((SHARED / "crds/flux-kustomize-v1.9.4.yaml").read_text())
    shape = dig(crd, "spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "spec", "properties", "ignore")
    rules = settled_rules("flux", SHARED / f"cases/{name}--settled")["ignore"]
    jsonschema.validate(rules, shape)
    assert rules and all(
        rule["target"].keys() <= shape["items"]["properties"]["target"]["properties"].keys() for rule in rules
    )


@pytest.mark.parametrize(
    ("desired", "live", "advice"),
    [
        ("{paused: false}", "{}", "Drop the field from Git."),
        ("{template: {spec: {version: 1.33.0}}}", "{template: {spec: {version: v1.33.0}}}", "Run normalize."),
    ],
)
def test_normalize_is_advised_only_where_it_would_help(tmp_path, desired, live, advice):
    sides = (make(WORKERS, f"{{spec: {spec}}}") for spec in (desired, live))
    assert rules_for("flux", tmp_path, *sides).stderr.endswith(f"{advice}\n")
