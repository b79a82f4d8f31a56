"""Properties over the cases that were recorded on a real API server."""

import json
import re

import pytest

from capi_normalizers import compare
from capi_normalizers.model import objects
from support.invented import CATALOG
from support.objects import load_all
from support.places import needs_shared, recorded_cases
from support.promises import check_normalize, check_patch, hidden_edits

FORMS = [(case, file.name) for case in recorded_cases() for file in sorted(case.glob("live*.yaml"))]
pytestmark = needs_shared


def recorded(case, form):
    return load_all((case / "desired.yaml").read_text()), load_all((case / form).read_text())


def pairs(desired, live):
    """Each desired object that exists, its live object, and the other live ones."""
    stored = {objects.identify(obj): obj for obj in live}
    for obj in desired:
        if own := stored.get(objects.identify(obj)):
            yield obj, own, [one for one in live if one is not own]


def reported_places(report):
    """As the cases name them: `Kind/name path`, without list selectors."""
    for result in report.objects:
        name = f"{result.identity.kind}/{result.identity.name}"
        yield from [name] * (result.status == "missing")
        for finding in result.drift:
            yield f"{name} {'.'.join(step for step in finding.path if isinstance(step, str))}"


@pytest.mark.parametrize(("case", "form"), FORMS, ids=lambda value: getattr(value, "name", value))
def test_a_case_drifts_where_its_label_says_and_patch_and_normalize_keep_their_word(case, form):
    desired, live = recorded(case, form)
    expected = json.loads((case / "case.json").read_text())["drift"]
    found = list(reported_places(compare(desired, live, catalog=CATALOG)))
    assert [place for place in expected if not any(overlap(place, one) for one in found)] == []
    assert [one for one in found if not any(overlap(place, one) for place in expected)] == []
    for given in ([], live):
        check_normalize(desired, live, given)
    for obj, own, context in pairs(desired, live):
        if own["apiVersion"] == obj["apiVersion"] and obj["kind"] != "Secret":
            check_patch(obj, own, context)


def overlap(one, other):
    return one.startswith(other) or other.startswith(one)


def sweep(case, form):
    for obj, own, context in pairs(*recorded(case, form)):
        has_history = "managedFields" in own["metadata"] or objects.LAST_APPLIED in objects.annotations(own)
        for how, path, rules in hidden_edits(obj, own, context):
            if has_history or how == "change":
                yield f"{case.name} {form} {how} {obj['kind']} {path} {rules}"


# Removals that leave no trace. A controller has rewritten the value, or the atomic list around it, and so is its only
# owner in managedFields; or what Git dropped was the placeholder for a CA.
UNKNOWABLE = r"live\.yaml remove (AWSCluster .*\.(availabilityZone|isPublic)|ClusterClass .*ref\.apiVersion) | remove .*injected-ca"


def test_the_sweep_over_the_settled_cases_leaves_only_the_known_survivors():
    found = [line for case, form in FORMS if case.name.endswith("--settled") for line in sweep(case, form)]
    print(*found, sep="\n")
    assert [line for line in found if not re.search(UNKNOWABLE, line)] == []
