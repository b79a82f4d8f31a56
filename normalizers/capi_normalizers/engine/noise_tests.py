"""The tests by which silencing rules know what a controller, a tool or the API server wrote."""

import itertools
from collections import Counter
from ipaddress import IPv4Network

from ..clusterapi import cluster_class, contracts, conversion
from ..model import objects, units
from ..model.values import ABSENT, dig, fingerprint, leaves, same, text_at
from ..ownership import gitops_markers
from ..ownership.managers import Role
from ..rules.parser import parse_kind
from ..rules.rule_types import Side
from . import history, origin, patterns
from .cursor import Cursor
from .origin import Origin


def class_default(cursor: Cursor) -> bool:
    variable = next((place for place in reversed(list(cursor.lineage())) if _is_variable(place)), None)
    if variable is None or cursor.desired is not ABSENT or not isinstance(variable.live, dict):
        return False
    context, cluster = cursor.pair.context, cursor.pair.live
    # A sync replaces a list inside a value whole, and its items then get the class's new defaults.
    inside = itertools.takewhile(lambda place: place is not variable, cursor.lineage())
    is_defaulted_anew = any(place.indexes and place.git_sets_parent for place in inside)
    schemas = cluster_class.variable_schemas(context, cluster, text_at(variable.live, "name"), is_defaulted_anew)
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


def rewritten(cursor: Cursor) -> bool:
    if cursor.pair.converted or history.has_owner(cursor, Role.PERSON):
        return False
    if history.has_last_applied(cursor):
        return not same(history.applied(cursor), cursor.live)
    return not history.has_owner(cursor, Role.APPLIER)


def cidr_within(cursor: Cursor, field: str, block: str) -> bool:
    try:
        inner = IPv4Network(text_at(cursor.live, field))
        return any(inner.subnet_of(IPv4Network(str(outer))) for outer in patterns.select(cursor, block, Side.LIVE))
    except ValueError:
        return False


def holds_reference(cursor: Cursor) -> bool:
    values = (value for side in (cursor.desired, cursor.live) for _, value in leaves(side))
    return any(isinstance(value, str) and "$(" in value for value in values)


def copied_from(cursor: Cursor, path: str) -> bool:
    return any(same(dig(source, str(cursor.step)), cursor.live) for source in patterns.select(cursor, path, Side.LIVE))


def follows(cursor: Cursor, argument: str) -> bool:
    if not cursor.parent or not cursor.indexes or min(cursor.indexes) < 1:
        return False
    return bool(cursor.parent.desired[cursor.indexes[0] - 1] == argument == cursor.parent.live[cursor.indexes[1] - 1])


def under_a_second(cursor: Cursor) -> bool:
    length = units.nanoseconds(cursor.desired)
    return length is not None and 0 <= length < units.SECOND


def applied_by(cursor: Cursor, prefix: str) -> bool:
    return any(m.role is Role.APPLIER and m.name.startswith(prefix) for m in cursor.pair.history.managers)


def names_application(cursor: Cursor) -> bool:
    """A label holds at most 63 characters, and must not end in a sign."""
    if name := gitops_markers.application_name(cursor.pair.live):
        return bool(cursor.live == name[:63].rstrip("-._"))
    return applied_by(cursor, "argocd-")


def stored_at(cursor: Cursor, version: str) -> bool:
    pair = cursor.pair
    is_written_at_it = any(manager.version == version for manager in pair.history.managers)
    is_older = objects.version(pair.desired) != version
    return pair.converted or (
        is_older and (is_written_at_it or conversion.is_stored_at(version, pair.live, pair.context))
    )


def items_lack(cursor: Cursor, field: str) -> bool:
    return isinstance(cursor.desired, list) and sum(dig(item, field) is ABSENT for item in cursor.desired) > 1


def pull_policy_of_image(cursor: Cursor) -> bool:
    holder = cursor.parent and cursor.parent.live
    name, _, digest = (text_at(holder, "image") or text_at(holder, "reference")).partition("@")
    tag = name.rpartition("/")[2].partition(":")[2] or ("latest" if name and not digest else "")
    return bool(cursor.live == ("Always" if tag == "latest" else "IfNotPresent"))


def default_request(cursor: Cursor) -> bool:
    sources = (one for name in ("..default", "..min") for one in patterns.select(cursor, name, Side.LIVE))
    return same(
        next((one[cursor.step] for one in sources if dig(one, str(cursor.step)) is not ABSENT), ABSENT), cursor.live
    )


def only_named(cursor: Cursor) -> bool:
    holder = cursor.parent and cursor.parent.desired
    return isinstance(holder, dict) and all(name == "name" or value is None for name, value in holder.items())


def lower_case_of(cursor: Cursor, path: str) -> bool:
    return any(str(source).lower() == cursor.live for source in patterns.select(cursor, path, Side.LIVE))


def used_by_class(cursor: Cursor) -> bool:
    return bool(cluster_class.classes_using(cursor.pair.context, objects.identify(cursor.pair.live)))


def meets_contract(cursor: Cursor, name: str) -> bool:
    return not contracts.met_by(objects.group_kind(cursor.pair.desired), cursor.pair.context).isdisjoint(
        name.split(",")
    )


def is_beside(cursor: Cursor, kind: str) -> bool:
    namespace = objects.identify(cursor.pair.desired).namespace
    return any(other.namespace == namespace for other in cursor.pair.context.all(parse_kind(kind)))


def has_same_items(cursor: Cursor) -> bool:
    if not isinstance(cursor.desired, list) or not isinstance(cursor.live, list):
        return False
    return Counter(map(fingerprint, cursor.desired)) == Counter(map(fingerprint, cursor.live))
