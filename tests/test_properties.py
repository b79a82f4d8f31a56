"""No edit is hidden: properties over objects made from the bundled schemas, and over the recorded cases."""

import json
import random
import re

import jsonpatch
import pytest

from capi_diff import normalizing, settings, yaml_writer
from capi_diff.manifests import Source
from capi_normalizers import (
    ABSENT,
    Catalog,
    Pack,
    compare,
    format_path,
    normalize,
    objects,
    repair,
    rewrite,
    rule_cases,
    schema,
    stage,
)
from capi_normalizers.values import clone, dig, leaves, same
from support import applied_as, drift, load, load_all, make, needs_shared, recorded_cases

CATALOG = Catalog()
KINDS = sorted({kind for rule in CATALOG.rules() for kind in rule.kinds if schema.bundled_facts(kind)})
SEEDS = pytest.mark.parametrize("seed", range(len(KINDS) * 2))
WORDS = ["a", "b", "10m", "1.33.1", "", "y", "1000m", "0644"]


def invent(node, chance, depth=0):
    if node.fields:
        names = chance.sample(sorted(node.fields), min(len(node.fields), max(0, 5 - depth // 2)))
        return {name: invent(node.fields[name], chance, depth + 1) for name in names}
    if node.items:
        items = [invent(node.items, chance, depth + 2) for _ in range(chance.randint(0, 3))]
        return [item | dict.fromkeys(node.keys, f"key-{n}") if node.keys else item for n, item in enumerate(items)]
    if node.values:
        return {word: invent(node.values, chance, depth + 1) for word in chance.sample("abc", chance.randint(0, 2))}
    return chance.choice({"integer": [0, 1, 7], "boolean": [False, True]}.get(node.type, WORDS))


def sample(seed):
    chance, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    version = sorted(schema.bundled_facts(kind)["versions"])[-2:][-1 if seed < len(KINDS) else 0]
    body = {
        name: invent(node, chance)
        for name, node in schema.bundled(kind, version).fields.items()
        if name not in ("metadata", "stringData")
    }
    return make(f"{kind[0]}/{version} {kind[1]}".removeprefix("/"), body), chance


def edited(obj, location, value):
    return rewrite.apply(obj, [rewrite.Edit(location, value)])


def other(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int | float) else f"{value}x" if isinstance(value, str) else "x"


def settable(obj):
    skipped = (
        ("apiVersion",),
        ("kind",),
        ("metadata", "name"),
        ("metadata", "namespace"),
        ("metadata", "creationTimestamp"),
    )
    return [(at, value) for at, value in leaves(obj) if at not in skipped and at[0] != "status"]


def survivors(desired, live, context=()):
    """Each single change or removal that is not reported, with the rules that newly explain it."""

    def result(one):
        return compare([one], [live, *context], catalog=CATALOG).objects[0]

    usual = {(format_path(f.path), repr(f.desired), f.rule.id) for f in result(desired).explained}
    for location, value in settable(desired):
        for how, new in (("change", other(value)), ("remove", ABSENT)):
            after = result(edited(desired, location, new))
            if not after.drift:
                yield (
                    how,
                    location,
                    value,
                    {
                        (f.rule.type, f.rule.id)
                        for f in after.explained
                        if (format_path(f.path), repr(f.desired), f.rule.id) not in usual
                    },
                )


def excused(how, value, rules):
    """Only a named equivalence or delegation excuses a change; a removal also goes where it changes nothing."""
    named = rules and all(kind in ("equivalent", "delegated") or name == "schema/quantity" for kind, name in rules)
    return named or (how == "remove" and (not value or rules == {("engine", "schema/default")}))


@SEEDS
def test_an_object_equals_itself_and_no_single_edit_is_hidden(seed):
    obj, _ = sample(seed)
    live = applied_as(obj, obj)
    (result,) = compare([obj], [live], catalog=CATALOG).objects
    assert (result.drift, result.explained) == ((), ())
    assert [(how, at) for how, at, value, rules in survivors(obj, live) if not excused(how, value, rules)] == []


def scrambled(obj, chance):
    """The object after a few changes, removals and swaps."""
    for _ in range(4):
        if places := settable(obj):
            location, value = chance.choice(places)
            cut = location[: chance.randint(1, len(location))]
            found = dig(obj, *cut)
            swaps = [(cut, found[::-1])] * 3 if isinstance(found, list) else []
            choices = [(location, other(value)), (cut, ABSENT), *swaps]
            obj = edited(obj, *chance.choice(choices))
    return obj


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


def verdicts(report):
    return [
        (r.identity, format_path(f.path), f.rule and f.rule.id.removeprefix("z"))
        for r in report.objects
        for f in (*r.drift, *r.explained)
    ]


def check_patch(desired, live, context=()):
    for result in compare([desired], [live, *context], catalog=CATALOG).objects:
        operations = [operation.as_json() for operation in repair.operations(result)]
        mended = jsonpatch.apply_patch(clone(live), clone(operations))
        (after,) = compare([desired], [mended, *context], catalog=CATALOG).objects
        assert after.drift == ()
        kept = {json.dumps(value) for _, value in leaves(mended)}
        removed = [f.spot.live_location for f in result.drift if f.desired is ABSENT]
        removed += [f.stored_at[:-2] for f in result.drift if f.stored_at]
        theirs = [
            f
            for f in result.explained
            if f.desired is ABSENT and not any(f.spot.live_location[: len(at)] == at for at in removed)
        ]
        assert all(json.dumps(value) in kept for f in theirs for _, value in leaves(f.live) if value)


def check_normalize(desired, live):
    for given in ([], live):
        once = normalize(desired, given, catalog=CATALOG)
        assert same(normalize(once, given, catalog=CATALOG), once)
        before, after = (compare(side, live, catalog=CATALOG) for side in (desired, once))
        assert [result.status for result in before.objects] == [result.status for result in after.objects]


@SEEDS
def test_orders_change_nothing_and_patch_and_normalize_keep_their_word(seed):
    obj, chance = sample(seed)
    desired, live, extra = scrambled(obj, chance), applied_as(obj, obj), make("a.io/v1 A", "{spec: {a: 1}}")
    before = clone([desired, live])
    expected = verdicts(compare([desired, extra], [live, extra], catalog=CATALOG))
    assert (
        verdicts(compare([extra, shuffled(desired, chance)], [extra, shuffled(live, chance)], catalog=CATALOG))
        == expected
    )
    check_patch(desired, live)
    once = normalize([desired], [live], catalog=CATALOG)
    assert same(normalize(once, [live], catalog=CATALOG), once)
    assert compare(once, [live], catalog=CATALOG).has_drift == compare([desired], [live], catalog=CATALOG).has_drift
    assert same([desired, live], before)


@SEEDS
def test_every_edit_of_normalize_can_be_made_in_the_text(seed):
    obj, chance = sample(seed)
    live = [scrambled(obj, chance)]
    for text in (yaml_writer.dump(obj), json.dumps(obj, indent=1), "#\n" + json.dumps(obj)):
        (file,) = normalizing.parse(settings.setup().reader, [Source("/a", text, "utf-8")])
        desired = normalizing.objects_of([file])
        knowledge = stage.gather(objects.Inventory.of(desired), objects.Inventory.of(live), CATALOG, [])
        result, notes = normalizing.in_place(file, normalizing.plan(desired, live, knowledge, None, []))
        assert notes == [] and same([load(result)], normalize(desired, live, catalog=CATALOG))


def test_the_order_of_rules_changes_nothing():
    entries = [dict(rule.data) | {"id": f"z{rule.id}"} for rule in CATALOG.rules()]
    random.Random(0).shuffle(entries)
    reordered = Catalog([Pack("shuffled", {"disable": [rule.id for rule in CATALOG.rules()], "rules": entries})])
    for rule in CATALOG.rules():
        for case in rule.option("cases"):
            for which in {"noise", "real"} & case.keys():
                desired, live = rule_cases.sides(rule, case, which)
                assert verdicts(compare([desired], [live], catalog=reordered)) == verdicts(
                    compare([desired], [live], catalog=CATALOG)
                )


@pytest.mark.parametrize(
    "path",
    [
        "preKubeadmCommands",
        "postKubeadmCommands",
        "bootCommands",
        "files",
        "mounts",
        "diskSetup.partitions",
        "clusterConfiguration.apiServer.extraEnvs",
    ],
)
def test_swapping_items_of_an_ordered_list_is_reported(path):
    def config(items):
        for name in reversed(path.split(".")):
            items = {name: items}
        return [make("bootstrap.cluster.x-k8s.io/v1beta2 KubeadmConfig", {"spec": items})]

    assert drift(compare(config([{"name": "a"}, {"name": "b"}]), config([{"name": "b"}, {"name": "a"}])))


def recorded(case, form):
    return load_all((case / "desired.yaml").read_text()), load_all((case / form).read_text())


FORMS = [(case, file.name) for case in recorded_cases() for file in sorted(case.glob("live*.yaml"))]


@needs_shared
@pytest.mark.parametrize(("case", "form"), FORMS, ids=lambda value: getattr(value, "name", value))
def test_a_recorded_case_keeps_its_verdict_under_normalize_and_loses_it_under_patch(case, form):
    desired, live = recorded(case, form)
    assert compare(desired, live, catalog=CATALOG).has_drift == bool(
        json.loads((case / "case.json").read_text())["drift"]
    )
    check_normalize(desired, live)
    stored = {objects.identify(obj): obj for obj in live}
    for obj in desired:
        own = stored.get(objects.identify(obj))
        if own and own["apiVersion"] == obj["apiVersion"] and obj["kind"] != "Secret":
            check_patch(obj, own, [one for one in live if one is not own])


def sweep(case, form):
    desired, live = recorded(case, form)
    stored = {objects.identify(obj): obj for obj in live}
    for obj in desired:
        own = stored[objects.identify(obj)]
        known = "managedFields" in own["metadata"] or objects.LAST_APPLIED in objects.annotations(own)
        for how, at, value, rules in survivors(obj, own, [one for one in live if one is not own]):
            if (known or how == "change") and not excused(how, value, rules):
                yield f"{case.name} {form} {how} {obj['kind']} {format_path(at)} {sorted(name for _, name in rules)}"


# Removals that leave no trace. A controller has rewritten the value, or the atomic list around it, and so is its only
# owner in managedFields; or what Git dropped was the placeholder for a CA.
UNKNOWABLE = r"live\.yaml remove (AWSCluster .*\.(availabilityZone|isPublic)|ClusterClass .*ref\.apiVersion) | remove .*injected-ca"


@needs_shared
def test_the_sweep_over_the_settled_cases_leaves_only_the_known_survivors():
    found = [line for case, form in FORMS if case.name.endswith("--settled") for line in sweep(case, form)]
    print(*found, sep="\n")
    assert [line for line in found if not re.search(UNKNOWABLE, line)] == []
