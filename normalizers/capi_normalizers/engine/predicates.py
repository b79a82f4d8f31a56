"""The named tests that a rule's `when.test` may ask for: what data cannot say cleanly."""

from collections import Counter
from collections.abc import Callable
from ipaddress import IPv4Network
from typing import NamedTuple

from ..clusterapi import cluster_class, contracts, conversion
from ..model import objects, units
from ..model.values import ABSENT, dig, fingerprint, leaves, same, text_at
from ..ownership import gitops_markers
from ..ownership.managers import Role
from ..rules.parser import parse_kind
from ..rules.rule_types import Delegation, Side
from . import autoscaling, effect_tests, history, origin, patterns, refusal_tests
from .cursor import Cursor
from .origin import Origin


class Predicate(NamedTuple):
    """Both functions take a cursor, and the `arguments` by name."""

    about: str
    holds: Callable[..., bool]
    arguments: tuple[str, ...] = ()
    delegation: Callable[..., Delegation | None] | None = None


def _delegating(about: str, terms: Callable[..., Delegation | None], *arguments: str) -> Predicate:
    def holds(cursor: Cursor, **given: str) -> bool:
        found = terms(cursor, **given)
        if found is None or not found.covers(cursor.desired, cursor.live, history.has_owner(cursor, Role.CONTROLLER)):
            return False
        # Until the other actor has set a count, a different one in Git is an edit.
        return cursor.desired is ABSENT or not history.is_gits_last_value(cursor)

    return Predicate(about, holds, arguments, terms)


def _class_default(cursor: Cursor) -> bool:
    variable = next((place for place in reversed(list(cursor.lineage())) if _is_variable(place)), None)
    if variable is None or cursor.desired is not ABSENT or not isinstance(variable.live, dict):
        return False
    context, cluster = cursor.pair.context, cursor.pair.live
    schemas = cluster_class.variable_schemas(context, cluster, text_at(variable.live, "name"))
    if cursor is not variable:
        inner = cursor.live_location[len(variable.live_location) :]
        return inner[0] == "value" and any(same(cluster_class.default_at(s, inner[1:]), cursor.live) for s in schemas)
    if cursor.path[-2] != "variables" or cursor.live.keys() - {"name", "value", "definitionFrom"}:
        return False
    defaults = [value for schema in schemas if (value := cluster_class.default_at(schema, ())) is not ABSENT]
    if any(same(value, dig(cursor.live, "value")) for value in defaults):
        return True
    # A value stays when the class's default changes, and only managedFields can tell that from an edit.
    known_class = cluster_class.class_of(context, cluster) is not None
    written = origin.of(cursor)
    unclaimed = written in (Origin.NOBODY, Origin.CONTROLLER)
    unclaimed |= written is Origin.NEVER_APPLIED and not cursor.git_sets_parent and not known_class
    return unclaimed and (bool(defaults) or not known_class)


def _is_variable(cursor: Cursor) -> bool:
    return bool(cursor.indexes and cursor.parent and cursor.parent.step in ("variables", "overrides"))


def _rewritten(cursor: Cursor) -> bool:
    if cursor.pair.converted or history.has_owner(cursor, Role.PERSON):
        return False
    if history.has_last_applied(cursor):
        return not same(history.applied(cursor), cursor.live)
    return not history.has_owner(cursor, Role.APPLIER)


def _cidr_within(cursor: Cursor, field: str, block: str) -> bool:
    try:
        inner = IPv4Network(text_at(cursor.live, field))
        return any(inner.subnet_of(IPv4Network(str(outer))) for outer in patterns.select(cursor, block, Side.LIVE))
    except ValueError:
        return False


def _holds_reference(cursor: Cursor) -> bool:
    values = (value for side in (cursor.desired, cursor.live) for _, value in leaves(side))
    return any(isinstance(value, str) and "$(" in value for value in values)


def _copied_from(cursor: Cursor, path: str) -> bool:
    return any(same(dig(source, str(cursor.step)), cursor.live) for source in patterns.select(cursor, path, Side.LIVE))


def _follows(cursor: Cursor, argument: str) -> bool:
    if not cursor.parent or not cursor.indexes or min(cursor.indexes) < 1:
        return False
    return bool(cursor.parent.desired[cursor.indexes[0] - 1] == argument == cursor.parent.live[cursor.indexes[1] - 1])


def _under_a_second(cursor: Cursor) -> bool:
    length = units.nanoseconds(cursor.desired)
    return length is not None and 0 <= length < units.SECOND


def _applied_by(cursor: Cursor, prefix: str) -> bool:
    return any(m.role is Role.APPLIER and m.name.startswith(prefix) for m in cursor.pair.history.managers)


def _names_application(cursor: Cursor) -> bool:
    """A label holds at most 63 characters, and must not end in a sign."""
    if name := gitops_markers.application_name(cursor.pair.live):
        return bool(cursor.live == name[:63].rstrip("-._"))
    return _applied_by(cursor, "argocd-")


def _stored_at(cursor: Cursor, version: str) -> bool:
    pair = cursor.pair
    is_written_at_it = any(manager.version == version for manager in pair.history.managers)
    is_older = objects.version(pair.desired) != version
    return pair.converted or (
        is_older and (is_written_at_it or conversion.is_stored_at(version, pair.live, pair.context))
    )


def _items_lack(cursor: Cursor, field: str) -> bool:
    return isinstance(cursor.desired, list) and sum(dig(item, field) is ABSENT for item in cursor.desired) > 1


def _pull_policy_of_image(cursor: Cursor) -> bool:
    holder = cursor.parent and cursor.parent.live
    name, _, digest = (text_at(holder, "image") or text_at(holder, "reference")).partition("@")
    tag = name.rpartition("/")[2].partition(":")[2] or ("latest" if name and not digest else "")
    return bool(cursor.live == ("Always" if tag == "latest" else "IfNotPresent"))


def _default_request(cursor: Cursor) -> bool:
    sources = (one for name in ("..default", "..min") for one in patterns.select(cursor, name, Side.LIVE))
    return same(
        next((one[cursor.step] for one in sources if dig(one, str(cursor.step)) is not ABSENT), ABSENT), cursor.live
    )


def _only_named(cursor: Cursor) -> bool:
    holder = cursor.parent and cursor.parent.desired
    return isinstance(holder, dict) and all(name == "name" or value is None for name, value in holder.items())


def _lower_case_of(cursor: Cursor, path: str) -> bool:
    return any(str(source).lower() == cursor.live for source in patterns.select(cursor, path, Side.LIVE))


def _used_by_class(cursor: Cursor) -> bool:
    return bool(cluster_class.classes_using(cursor.pair.context, objects.identify(cursor.pair.live)))


def _meets_contract(cursor: Cursor, name: str) -> bool:
    return not contracts.met_by(objects.group_kind(cursor.pair.desired), cursor.pair.context).isdisjoint(
        name.split(",")
    )


def _is_beside(cursor: Cursor, kind: str) -> bool:
    namespace = objects.identify(cursor.pair.desired).namespace
    return any(other.namespace == namespace for other in cursor.pair.context.all(parse_kind(kind)))


def _has_same_items(cursor: Cursor) -> bool:
    if not isinstance(cursor.desired, list) or not isinstance(cursor.live, list):
        return False
    return Counter(map(fingerprint, cursor.desired)) == Counter(map(fingerprint, cursor.live))


PREDICATES = {
    "annotated": _delegating(
        "the live object has the annotation `key`, will keep it after a sync, and its value is not `unless`",
        autoscaling.by_annotation,
        "key",
        "unless",
    ),
    "applied-by": Predicate(
        "an applier in managedFields has a name that starts with `prefix`", _applied_by, ("prefix",)
    ),
    "autoscaled": _delegating(
        "a HorizontalPodAutoscaler among the inputs targets the object, and both values are within its bounds",
        autoscaling.by_autoscaler,
    ),
    "cidr-within": Predicate(
        "the item's `field` is a CIDR inside the one at the live path `block`", _cidr_within, ("field", "block")
    ),
    "class-default": Predicate(
        "the topology variable, or the key in one, is the ClusterClass's default", _class_default
    ),
    "converted": Predicate(
        "the live object was converted from another API version", lambda cursor: cursor.pair.converted
    ),
    "converted-struct": Predicate(
        "the live object was converted, and the schema has a struct here",
        lambda cursor: cursor.pair.converted and bool(cursor.schema.fields),
    ),
    "copied-from": Predicate("the live map at `path` has the same key with the same value", _copied_from, ("path",)),
    "follows": Predicate("on both sides, the item before this one is `argument`", _follows, ("argument",)),
    "has-last-applied": Predicate(
        "the live object has a last-applied annotation and no person owns the value",
        lambda cursor: history.has_last_applied(cursor) and not history.has_owner(cursor, Role.PERSON),
    ),
    "holds-reference": Predicate("a string inside holds `$(`", _holds_reference),
    "items-lack": Predicate("two or more of Git's items have no `field`", _items_lack, ("field",)),
    "lower-case-of": Predicate("the live value is the one at `path`, in lower case", _lower_case_of, ("path",)),
    "names-application": Predicate(
        "the value names the Application in Argo CD's tracking id, or there is no id and Argo CD is an applier",
        _names_application,
    ),
    "default-request": Predicate("the value is its resource's default limit, or else its minimum", _default_request),
    "only-named": Predicate("Git gives the mapping around the value nothing but a name", _only_named),
    "pull-policy-of-image": Predicate("the value is the pull policy that the image implies", _pull_policy_of_image),
    "stored-at": Predicate(
        "the live object was converted, or the cluster stores it at `version` and Git has another",
        _stored_at,
        ("version",),
    ),
    "struct-stored-at": Predicate(
        "as `stored-at`, and the schema has a struct here",
        lambda cursor, version: bool(cursor.schema.fields) and _stored_at(cursor, version),
        ("version",),
    ),
    "unconverted": Predicate(
        "both sides have one API version, or both are Git's",
        lambda cursor: not cursor.pair.converted or cursor.pair.is_between_revisions,
    ),
    "contract": Predicate(
        "the kind meets one of the Cluster API contracts in `name`, joined by commas: "
        + ", ".join(f"`{name}`" for name in contracts.Contract),
        _meets_contract,
        ("name",),
    ),
    "same-items": Predicate("both lists hold the very same items", _has_same_items),
    "scaled-by": _delegating(
        "an object of `kind` among the inputs has the object as its `scaleTargetRef`, and both values lie between "
        "its fields `low` and `high`, each given as `field:-default`",
        autoscaling.by_scaler,
        "kind",
        "low",
        "high",
    ),
    "beside": Predicate("an object of `kind` in the same namespace is among the inputs", _is_beside, ("kind",)),
    "below": Predicate("Git gives a number below `least`", refusal_tests.is_below, ("least",)),
    "bounds-no-numbers": Predicate(
        "Git leaves the count to be defaulted from the annotations `low` and `high`, and one is no number",
        refusal_tests.has_no_bounds_to_default,
        ("low", "high"),
    ),
    "comes-or-goes": Predicate(
        "just one side of an object that exists has something at `path`", refusal_tests.comes_or_goes, ("path",)
    ),
    "even": Predicate("Git gives an even number", refusal_tests.is_even),
    "item-has-both": Predicate(
        "an item of Git's list has the fields `one` and `other`", refusal_tests.has_both, ("one", "other")
    ),
    "items-repeat": Predicate("two items of Git's list agree in `field`", refusal_tests.repeats, ("field",)),
    "lowers-version": Predicate("Git's version is below the live one", refusal_tests.lowers_version),
    "no-cidr": Predicate("Git gives a string that is no CIDR", refusal_tests.is_no_cidr),
    "no-full-version": Predicate("Git gives no version of three numbers", refusal_tests.is_no_full_version),
    "selector-misses-template": Predicate(
        "Git's selector asks for a label that its template lacks", refusal_tests.misses_template
    ),
    "skips-minor": Predicate(
        "Git's version is two or more minor versions ahead, and no ClusterClass plans the steps",
        refusal_tests.skips_minor,
    ),
    "bad-label": Predicate(
        "the `metadata` around the value gains a label or an annotation that Kubernetes does not allow",
        refusal_tests.has_bad_label,
    ),
    "differ": Predicate("Git's values at the paths `one` and `other` differ", refusal_tests.differ, ("one", "other")),
    "exceeds": Predicate(
        "Git's number at the path `one` is above that at `other`", refusal_tests.exceeds, ("one", "other")
    ),
    "reaches": Predicate(
        "Git's number at the path `one` is no less than that at `other`, which is above 0",
        refusal_tests.reaches,
        ("one", "other"),
    ),
    "adds-up-beyond": Predicate(
        "in an item of Git's list, the numbers at `path` add up to more than `most`",
        refusal_tests.adds_up_beyond,
        ("path", "most"),
    ),
    "field-like": Predicate(
        "a `field` in Git's value matches the regular expression `pattern`, and is not `unless`",
        refusal_tests.has_field_like,
        ("field", "pattern", "unless"),
    ),
    "key-unlike": Predicate(
        "Git adds a key that does not match the regular expression `pattern`",
        refusal_tests.has_key_unlike,
        ("pattern",),
    ),
    "goes": Predicate("only the live side has something at `path`", refusal_tests.goes, ("path",)),
    "lowers-minor": Predicate("Git's minor version is below the live one", refusal_tests.lowers_minor),
    "lowers-release": Predicate("Git's tag has a lower version than the live one", refusal_tests.lowers_release),
    "outside": Predicate(
        "Git gives a number below `least` or above `most`", refusal_tests.is_outside, ("least", "most")
    ),
    "turned-off": Predicate("the live value is true, and Git's is not", refusal_tests.is_turned_off),
    "unlike": Predicate(
        "Git gives a string or a number that does not match the regular expression `pattern`",
        refusal_tests.is_unlike,
        ("pattern",),
    ),
    "minors-ahead": Predicate(
        "Git's version is at least `least` minor versions ahead", refusal_tests.is_minors_ahead, ("least",)
    ),
    "upgrades": Predicate(
        "Git's version is higher, and lies in the releases `after`, as the live one does in `before`",
        effect_tests.upgrades,
        ("before", "after"),
    ),
    "was-set": Predicate("the live side has a value that is no zero", refusal_tests.was_set),
    "in-resource-set": Predicate(
        "a ClusterResourceSet among the inputs lists the object, and has that `strategy`",
        effect_tests.is_in_resource_set,
        ("strategy",),
    ),
    "named-by": Predicate(
        "an object of one of `kinds`, joined by spaces, is in the same namespace and has the object's name at `path`",
        effect_tests.is_named_by,
        ("kinds", "path"),
    ),
    "infrastructure-has": Predicate(
        "the object that `infrastructureRef` names is among the inputs, and is true at `path`",
        effect_tests.infrastructure_has,
        ("path",),
    ),
    "only-describes": Predicate(
        "the value is a description, an example or metadata in a variable's schema", effect_tests.only_describes
    ),
    "same-group": Predicate("both values are API versions of one group", effect_tests.keeps_its_group),
    "rewritten": Predicate(
        "both sides have one API version, and nothing shows that Git or a person wrote the live value", _rewritten
    ),
    "predicted": Predicate("the desired side is a dry run's answer", lambda cursor: cursor.pair.is_prediction),
    "removed": Predicate("only the live side has the value", lambda cursor: cursor.desired is ABSENT),
    "under-a-second": Predicate("Git gives a duration shorter than a second", _under_a_second),
    "unused-by-class": Predicate("no ClusterClass among the inputs refers to it", lambda c: not _used_by_class(c)),
    "used-by-class": Predicate("a ClusterClass among the inputs refers to the object", _used_by_class),
    "within-annotations": _delegating(
        "both values lie between those of the annotations `low` and `high`, which both outlive a sync",
        autoscaling.by_annotated_bounds,
        "low",
        "high",
    ),
}
