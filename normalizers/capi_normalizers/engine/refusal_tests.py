"""The tests by which `impact` rules know a value that a webhook turns down."""

import contextlib
import re
from collections import Counter
from ipaddress import ip_interface

from ..clusterapi import cluster_class
from ..model import objects, paths, units
from ..model.errors import Unknowable
from ..model.values import ABSENT, Json, Object, dig, is_zero, leaves, list_at, map_at, text_at
from ..rules.rule_types import Side
from . import patterns
from .cursor import Cursor


def skips_minor(cursor: Cursor) -> bool:
    """From v1.12 a class may plan the steps in between."""
    target, current = units.minor_release(cursor.desired), units.minor_release(cursor.live)
    if not target or not current or target <= (current[0], current[1] + 1):
        return False
    plan = cluster_class.class_of(cursor.pair.context, cursor.pair.desired)
    return map_at(plan, "spec").keys().isdisjoint(("kubernetesVersions", "upgrade"))


def lowers_version(cursor: Cursor) -> bool:
    target, current = units.release(cursor.desired), units.release(cursor.live)
    return bool(target and current and target < current)


def is_no_full_version(cursor: Cursor) -> bool:
    import semver

    text = cursor.desired
    return isinstance(text, str) and _is_plain(text) and not semver.Version.is_valid(text.removeprefix("v"))


def _is_plain(text: str) -> bool:
    return bool(text) and "${" not in text and not objects.is_placeholder_for(text, "")


def is_even(cursor: Cursor) -> bool:
    return type(cursor.desired) is int and cursor.desired % 2 == 0


def is_below(cursor: Cursor, least: str) -> bool:
    return type(cursor.desired) is int and cursor.desired < int(least)


def has_no_bounds_to_default(cursor: Cursor, low: str, high: str) -> bool:
    """A count that was defaulted once stays, so the bounds are read only for a new object, or when Git's count goes."""
    annotations = objects.annotations(cursor.pair.desired)
    if dig(cursor.pair.desired, "spec", "replicas") is not ABSENT or not {low, high} <= annotations.keys():
        return False
    if cursor.in_metadata and "spec" in cursor.pair.live:
        return False
    bounds = (text_at(annotations, name) for name in (low, high))
    return any(not text or (_is_plain(text) and not re.fullmatch("[+-]?0*[0-9]{1,9}", text)) for text in bounds)


def comes_or_goes(cursor: Cursor, path: str) -> bool:
    has_it = [any(patterns.select(cursor, path, side)) for side in Side]
    return has_it[0] != has_it[1] and "spec" in cursor.pair.live


def is_no_cidr(cursor: Cursor) -> bool:
    for text in cursor.desired if isinstance(cursor.desired, list) else [cursor.desired]:
        try:
            if isinstance(text, str) and _is_plain(text):
                ip_interface(text if re.search(r"/[0-9]+$", text) else "")
        except ValueError:
            return True
    return False


def _items_around(cursor: Cursor) -> list[object]:
    """Git's items of the outermost list at or above a cursor."""
    lists = [place.desired for place in cursor.lineage() if isinstance(place.desired, list)]
    return lists[-1] if lists else []


def repeats(cursor: Cursor, field: str) -> bool:
    uses = Counter(text_at(item, field) for item in _items_around(cursor))
    return any(value and count > 1 for value, count in uses.items())


def has_both(cursor: Cursor, one: str, other: str) -> bool:
    return any(all(dig(item, name) not in (ABSENT, "", {}) for name in (one, other)) for item in _items_around(cursor))


def misses_template(cursor: Cursor) -> bool:
    spec = map_at(cursor.pair.desired, "spec")
    labels = {f"{objects.CORE_GROUP}/cluster-name": spec.get("clusterName")} | map_at(
        spec, "template", "metadata", "labels"
    )
    if any(labels.get(name) != value for name, value in map_at(spec, "selector", "matchLabels").items()):
        return True
    return not all(_meets(labels, one) for one in list_at(spec, "selector", "matchExpressions"))


def _meets(labels: Object, requirement: Json) -> bool:
    key = text_at(requirement, "key")
    is_listed = key in labels and labels[key] in list_at(requirement, "values")
    by_operator = {"In": is_listed, "NotIn": not is_listed, "Exists": key in labels, "DoesNotExist": key not in labels}
    return by_operator.get(text_at(requirement, "operator"), False)


def was_set(cursor: Cursor) -> bool:
    return cursor.live is not ABSENT and not is_zero(cursor.live)


def is_turned_off(cursor: Cursor) -> bool:
    return cursor.live is True and cursor.desired is not True


def goes(cursor: Cursor, path: str) -> bool:
    """Go leaves out a mapping that holds nothing but empty ones."""

    def has_it(side: Side) -> bool:
        return _holds_a_value(patterns.select(cursor, path, side))

    return not has_it(Side.DESIRED) and has_it(Side.LIVE)


def _holds_a_value(value: Json) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_a_value, value.values() if isinstance(value, dict) else value))
    return value is not None


def is_unlike(cursor: Cursor, pattern: str) -> bool:
    text = str(cursor.desired) if type(cursor.desired) in (int, str) else ""
    return _is_plain(text) and units.regex_finds(f"^(?:{pattern})$", text) is False


def has_field_like(cursor: Cursor, field: str, pattern: str, unless: str) -> bool:
    texts = (text for place, text in leaves(cursor.desired, (str(cursor.step),)) if place[-1] == field)
    return any(text != unless and units.regex_finds(f"^(?:{pattern})$", str(text)) for text in texts)


def has_key_unlike(cursor: Cursor, pattern: str) -> bool:
    keys = cursor.desired if isinstance(cursor.desired, dict) else [str(cursor.step)]
    is_new = cursor.live is ABSENT
    return is_new and any(_is_plain(key) and not units.regex_finds(f"^(?:{pattern})$", key) for key in keys)


def adds_up_beyond(cursor: Cursor, path: str, most: str) -> bool:
    for item in _items_around(cursor):
        if sum(one for _, one in paths.find(item, paths.parse(path)) if type(one) is int) > int(most):
            return True
    return False


def is_outside(cursor: Cursor, least: str, most: str) -> bool:
    return type(cursor.desired) is int and not int(least) <= cursor.desired <= int(most)


def differ(cursor: Cursor, one: str, other: str) -> bool:
    return patterns.select(cursor, one, Side.DESIRED) != patterns.select(cursor, other, Side.DESIRED)


def exceeds(cursor: Cursor, one: str, other: str) -> bool:
    larger, smaller = (patterns.select(cursor, path, Side.DESIRED) for path in (one, other))
    return any(type(a) is type(b) is int and a > b for a in larger for b in smaller)


def reaches(cursor: Cursor, one: str, other: str) -> bool:
    larger, smaller = (patterns.select(cursor, path, Side.DESIRED) for path in (one, other))
    return any(type(a) is type(b) is int and a >= b > 0 for a in larger for b in smaller)


def is_minors_ahead(cursor: Cursor, least: str) -> bool:
    target, current = units.minor_release(cursor.desired), units.minor_release(cursor.live)
    return bool(target and current and target >= (current[0], current[1] + int(least)))


def lowers_minor(cursor: Cursor) -> bool:
    target, current = units.minor_release(cursor.desired), units.minor_release(cursor.live)
    return bool(target and current and target < current)


def _releases(cursor: Cursor) -> list[tuple[int, ...]]:
    """Git's and the live one, if both are an image's tag. Its suffix does not count."""
    tags = (re.match(r"v?([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})", str(tag)) for tag in (cursor.desired, cursor.live))
    numbers = [tuple(map(int, tag.groups())) for tag in tags if tag]
    return numbers if len(numbers) == 2 else []


def lowers_release(cursor: Cursor) -> bool:
    releases = _releases(cursor)
    return bool(releases) and releases[0] < releases[1]


def has_a_release_unlike(cursor: Cursor, pattern: str) -> bool:
    releases = {".".join(map(str, numbers)) for numbers in _releases(cursor)}
    return len(releases) == 2 and any(units.regex_finds(f"^(?:{pattern})$", one) is False for one in releases)


def is_no_count(cursor: Cursor) -> bool:
    """As intstr.GetScaledValueFromIntOrPercent, which takes no number in quotes."""
    return isinstance(cursor.desired, str) and is_unlike(cursor, "[+-]?[0-9]+%")


def is_shorter_than(cursor: Cursor, seconds: str) -> bool:
    length = units.nanoseconds(cursor.desired)
    return length is not None and length != 0 and length < int(seconds) * units.SECOND


def gives_a_bad_name(cursor: Cursor, holder: str) -> bool:
    from ..validation import naming  # Go templates are slow to load.

    template = cursor.desired
    with contextlib.suppress(Unknowable):
        if isinstance(template, str) and _is_plain(template):
            return bool(naming.complaint(template, {holder: {"name": holder.lower()}}))
    return False


def has_bad_label(cursor: Cursor) -> bool:
    from ..validation import metadata  # Only the rules that name this test need it.

    holder = next((place for place in cursor.lineage() if place.step == "metadata"), None)
    return holder is not None and any(metadata.of_labels(holder.desired, holder.live, ()))
