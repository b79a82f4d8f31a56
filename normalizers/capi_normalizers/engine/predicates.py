"""The named tests that a rule's `when.test` may ask for: what data cannot say cleanly."""

from collections.abc import Callable
from typing import NamedTuple

from ..clusterapi import contracts
from ..model.values import ABSENT
from ..ownership.managers import Role
from ..rules.rule_types import Delegation
from . import autoscaling, effect_tests, history, noise_tests, refusal_tests
from .cursor import Cursor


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


PREDICATES = {
    "annotated": _delegating(
        "the live object has the annotation `key`, will keep it after a sync, and its value is not `unless`",
        autoscaling.by_annotation,
        "key",
        "unless",
    ),
    "applied-by": Predicate(
        "an applier in managedFields has a name that starts with `prefix`", noise_tests.applied_by, ("prefix",)
    ),
    "autoscaled": _delegating(
        "a HorizontalPodAutoscaler among the inputs targets the object, and both values are within its bounds",
        autoscaling.by_autoscaler,
    ),
    "cidr-within": Predicate(
        "the item's `field` is a CIDR inside the one at the live path `block`",
        noise_tests.cidr_within,
        ("field", "block"),
    ),
    "class-default": Predicate(
        "the topology variable, or the key in one, is the ClusterClass's default", noise_tests.class_default
    ),
    "converted": Predicate(
        "the live object was converted from another API version", lambda cursor: cursor.pair.converted
    ),
    "converted-struct": Predicate(
        "the live object was converted, and the schema has a struct here",
        lambda cursor: cursor.pair.converted and bool(cursor.schema.fields),
    ),
    "copied-from": Predicate(
        "the live map at `path` has the same key with the same value", noise_tests.copied_from, ("path",)
    ),
    "follows": Predicate("on both sides, the item before this one is `argument`", noise_tests.follows, ("argument",)),
    "has-last-applied": Predicate(
        "the live object has a last-applied annotation and no person owns the value",
        lambda cursor: history.has_last_applied(cursor) and not history.has_owner(cursor, Role.PERSON),
    ),
    "holds-reference": Predicate("a string inside holds `$(`", noise_tests.holds_reference),
    "items-lack": Predicate("two or more of Git's items have no `field`", noise_tests.items_lack, ("field",)),
    "lower-case-of": Predicate(
        "the live value is the one at `path`, in lower case", noise_tests.lower_case_of, ("path",)
    ),
    "names-application": Predicate(
        "the value names the Application in Argo CD's tracking id, or there is no id and Argo CD is an applier",
        noise_tests.names_application,
    ),
    "default-request": Predicate(
        "the value is its resource's default limit, or else its minimum", noise_tests.default_request
    ),
    "only-named": Predicate("Git gives the mapping around the value nothing but a name", noise_tests.only_named),
    "pull-policy-of-image": Predicate(
        "the value is the pull policy that the image implies", noise_tests.pull_policy_of_image
    ),
    "stored-at": Predicate(
        "the live object was converted, or the cluster stores it at `version` and Git has another",
        noise_tests.stored_at,
        ("version",),
    ),
    "struct-stored-at": Predicate(
        "as `stored-at`, and the schema has a struct here",
        lambda cursor, version: bool(cursor.schema.fields) and noise_tests.stored_at(cursor, version),
        ("version",),
    ),
    "unconverted": Predicate(
        "both sides have one API version, or both are Git's",
        lambda cursor: not cursor.pair.converted or cursor.pair.is_between_revisions,
    ),
    "contract": Predicate(
        "the kind meets one of the Cluster API contracts in `name`, joined by commas: "
        + ", ".join(f"`{name}`" for name in contracts.Contract),
        noise_tests.meets_contract,
        ("name",),
    ),
    "same-items": Predicate("both lists hold the very same items", noise_tests.has_same_items),
    "scaled-by": _delegating(
        "an object of `kind` among the inputs has the object as its `scaleTargetRef`, and both values lie between "
        "its fields `low` and `high`, each given as `field:-default`",
        autoscaling.by_scaler,
        "kind",
        "low",
        "high",
    ),
    "beside": Predicate(
        "an object of `kind` in the same namespace is among the inputs", noise_tests.is_beside, ("kind",)
    ),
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
    "bad-machine-name": Predicate(
        "Git's template, which may read `holder`.name, fails or gives an invalid name",
        refusal_tests.gives_a_bad_name,
        ("holder",),
    ),
    "empty-or-absent": Predicate(
        "neither side has anything in it",
        lambda cursor: all(side in (ABSENT, {}) for side in (cursor.desired, cursor.live)),
    ),
    "no-count": Predicate("Git gives a string that is no percentage", refusal_tests.is_no_count),
    "shorter-than": Predicate(
        "Git gives a duration that is not 0, and shorter than `seconds`", refusal_tests.is_shorter_than, ("seconds",)
    ),
    "release-unlike": Predicate(
        "the tags are of two releases, and one does not match the regular expression `pattern`",
        refusal_tests.has_a_release_unlike,
        ("pattern",),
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
        "both sides have one API version, and nothing shows that Git or a person wrote the live value",
        noise_tests.rewritten,
    ),
    "predicted": Predicate("the desired side is a dry run's answer", lambda cursor: cursor.pair.is_prediction),
    "removed": Predicate("only the live side has the value", lambda cursor: cursor.desired is ABSENT),
    "under-a-second": Predicate("Git gives a duration shorter than a second", noise_tests.under_a_second),
    "unused-by-class": Predicate(
        "no ClusterClass among the inputs refers to it", lambda c: not noise_tests.used_by_class(c)
    ),
    "used-by-class": Predicate("a ClusterClass among the inputs refers to the object", noise_tests.used_by_class),
    "within-annotations": _delegating(
        "both values lie between those of the annotations `low` and `high`, which both outlive a sync",
        autoscaling.by_annotated_bounds,
        "low",
        "high",
    ),
}
