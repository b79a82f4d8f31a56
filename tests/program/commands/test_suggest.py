import pytest

from support.objects import THING, load, make, owned
from support.programs import capi_diff, save


@pytest.fixture
def suggest(tmp_path):
    def go(desired, live, *owners, status):
        stored = owned(make(THING, live), *owners) if owners else make(THING, live)
        inputs = save(tmp_path / "desired.yaml", make(THING, desired)), "--live", save(tmp_path / "live.yaml", stored)
        done = capi_diff("rules", "suggest", *inputs, status=status)
        pack = save(tmp_path / "pack.yaml", done.stdout)
        if load(done.stdout)["rules"]:
            capi_diff("rules", "test", pack, status=0)
        capi_diff("diff", *inputs, "--rules", pack, status=status)
        return done

    return go


@pytest.mark.parametrize(
    ("desired", "live", "rule"),
    [
        ("{version: 1.31.4}", "{version: v1.31.4}", {"type": "equivalent", "comparator": "version-prefix"}),
        ("{mode: fast}", "{mode: Fast}", {"type": "equivalent", "aliases": {"fast": "Fast"}}),
        ("{a: b, spot: false}", "{a: b}", {"type": "omitted", "paths": ["spec.spot"]}),
        ("{zone: ''}", "{zone: eu-1}", {"type": "filled", "value": ["eu-1"], "blanks": [""]}),
        ("{disks: [{name: a}, {name: b}]}", "{disks: [{name: b}, {name: a}]}", {"type": "keyed", "keys": [["name"]]}),
        ("{disks: [{name: a}]}", "{disks: [{name: a}, {name: swap}]}", {"type": "added", "items": [{"name": "swap"}]}),
        (
            "{disks: [{size: 1024Mi}]}",
            "{disks: [{size: 1Gi}]}",
            {"comparator": "quantity", "paths": ["spec.disks[*].size"]},
        ),
    ],
)
def test_a_draft_makes_the_pair_quiet_and_passes_its_cases(suggest, desired, live, rule):
    (drafted,) = load(suggest(f"{{spec: {desired}}}", f"{{spec: {live}}}", status=0).stdout)["rules"]
    assert drafted | rule == drafted


@pytest.mark.parametrize(
    ("desired", "live", "owners", "says"),
    [
        ("{zone: ''}", "{zone: eu-1}", ["kubectl-edit Update {f:spec: {f:zone: {}}}"], "a person may have written it"),
        ("{size: small}", "{size: large}", [], "a real difference"),
        ("{password: ''}", "{password: hunter2}", [], "secret"),
        ("{zone: ''}", "{zone: '${*}'}", [], "as a pattern"),
    ],
)
def test_what_gets_no_rule(suggest, desired, live, owners, says):
    done = suggest(f"{{spec: {desired}}}", f"{{spec: {live}}}", *owners, status=1)
    assert load(done.stdout)["rules"] == [] and says in done.stderr and "hunter2" not in done.stdout + done.stderr
