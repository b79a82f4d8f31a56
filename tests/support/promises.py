"""What must hold of any pair of objects, be it invented or recorded."""

import json

import jsonpatch

from capi_normalizers import ABSENT, compare, format_path, normalize
from capi_normalizers.drift import json_patch
from capi_normalizers.drift.judgement import judge
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model.values import clone, leaves, same
from support.invented import CATALOG, edited, other, settable

# The only rules that may excuse an edit to Git, each with the edit that changes nothing under it.
_REFERENCE_VERSIONS = {"core/reference-version", "core/class-reference-version", "kubeadm/reference-version"}
_OVERWRITTEN = {"rules": "kubernetes/aggregated-rules", "destination": "oci/service-destination"}
_COUNTS = {"core/autoscaled-replicas", "core/externally-managed-replicas", "kubernetes/autoscaled-replicas"}


_DEFAULTS = {"schema/default", "schema/own-namespace"}
_DEFAULTS |= {typed.rule.id for typed in CATALOG.typed_rules() if getattr(typed, "defaults", None)}


def _changes_nothing(how, location, value, rules):
    if how == "remove" and (not value or (rules and rules <= _DEFAULTS)):
        return True
    if field := next((step for step in location if step in _OVERWRITTEN), None):
        return rules == {_OVERWRITTEN[field]}
    if location[-1] == "apiVersion":
        return bool(rules) and rules <= _REFERENCE_VERSIONS
    return type(value) is int and bool(rules) and rules <= _COUNTS


def hidden_edits(desired, live, context=()):
    """Each single change or removal that means something and is not reported, with the rules that explain it."""

    def result(one):
        return compare([one], [live, *context], catalog=CATALOG).objects[0]

    def explained(one):
        return {(format_path(f.path), repr(f.desired), f.rule.id) for f in one.explained}

    usual = explained(result(desired))
    for location, value in settable(desired):
        for how, new in (("change", other(value)), ("remove", ABSENT)):
            after = result(edited(desired, location, new))
            rules = {rule for _, _, rule in explained(after) - usual}
            if not after.drift and not _changes_nothing(how, location, value, rules):
                yield how, format_path(location), sorted(rules)


def verdicts(report):
    return [
        (result.identity, format_path(finding.path), finding.rule and finding.rule.id)
        for result in report.objects
        for finding in (*result.drift, *result.explained)
    ]


def check_patch(desired, live, context=()):
    """The patch removes all drift, and keeps what others wrote."""
    judged = judge(desired, live, Knowledge.of([desired], [live, *context], CATALOG))
    mended = jsonpatch.apply_patch(clone(live), clone([op.as_json() for op in json_patch.operations(judged)]))
    assert compare([desired], [mended, *context], catalog=CATALOG).objects[0].drift == ()
    drifted = [verdict.cursor for verdict in judged.drift]
    removed = [cursor.live_location for cursor in drifted if cursor.desired is ABSENT]
    removed += [at[:-2] for cursor in drifted if (at := judged.stored_at.get(cursor.live_location))]
    kept = {json.dumps(value) for _, value in leaves(mended)}
    for cursor, _, _ in (verdict for verdict in judged.explained if verdict.rule.id not in _DEFAULTS):
        if cursor.desired is ABSENT and not any(cursor.live_location[: len(at)] == at for at in removed):
            assert {json.dumps(value) for _, value in leaves(cursor.live) if value} <= kept


def check_normalize(desired, live, given):
    """Normalizing with the live objects `given` is idempotent, and changes no object's verdict."""
    once = normalize(desired, given, catalog=CATALOG)
    assert same(normalize(once, given, catalog=CATALOG), once)
    before, after = (compare(side, live, catalog=CATALOG) for side in (desired, once))
    assert [result.status for result in before.objects] == [result.status for result in after.objects]
