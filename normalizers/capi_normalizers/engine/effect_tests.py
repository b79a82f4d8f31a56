"""The tests by which `impact` rules know what an admitted edit reaches."""

from collections.abc import Callable
from functools import cache
from itertools import product

from ..clusterapi import providers, references
from ..model import objects, paths, units
from ..model.objects import Context, Identity
from ..model.values import list_at, text_at
from ..rules.parser import parse_kinds
from .cursor import Cursor

_RESOURCE_SET = (f"addons.{objects.CORE_GROUP}", "ClusterResourceSet")
_OF_A_SCHEMA = ("properties", "items", "additionalProperties")
_WORDS_FOR_PEOPLE = ("description", "example", "x-metadata")


def _strategies(context: Context) -> dict[Identity, set[str]]:
    found: dict[Identity, set[str]] = {}
    for identity, resource_set in context.all(_RESOURCE_SET).items():
        for resource in list_at(resource_set, "spec", "resources"):
            target = Identity("", text_at(resource, "kind"), identity.namespace, text_at(resource, "name"))
            found.setdefault(target, set()).add(text_at(resource_set, "spec", "strategy") or "ApplyOnce")
    return found


def is_in_resource_set(cursor: Cursor, strategy: str) -> bool:
    return strategy in cursor.pair.context.index(_strategies).get(objects.identify(cursor.pair.desired), ())


def is_named_by(cursor: Cursor, kinds: str, path: str) -> bool:
    own = objects.identify(cursor.pair.desired)
    return (own.namespace, own.name) in cursor.pair.context.index(_names_at(kinds, path))


@cache
def _names_at(kinds: str, path: str) -> Callable[[Context], set[tuple[str, str]]]:
    """One function for each question, so that a context keeps its answer."""

    def names(context: Context) -> set[tuple[str, str]]:
        found = set[tuple[str, str]]()
        for kind, place in product(parse_kinds(kinds.split()), paths.parse_all(path)):
            for identity, obj in context.all(kind).items():
                found.update((identity.namespace, str(name)) for _, name in paths.find(obj, place))
        return found

    return names


def infrastructure_has(cursor: Cursor, path: str) -> bool:
    targets = (one.target for one in references.of(cursor.pair.desired) if one.location[-1] == "infrastructureRef")
    context = cursor.pair.context
    found = (context.desired.get(target) or context.live.get(target) for target in targets)
    return any(value is True for obj in found for _, value in paths.find(obj, paths.parse(path)))


def keeps_its_group(cursor: Cursor) -> bool:
    old, new = cursor.live, cursor.desired
    return isinstance(old, str) and isinstance(new, str) and objects.api_group(old) == objects.api_group(new)


def only_describes(cursor: Cursor) -> bool:
    """A property may be named `description` too, and so may a key of a default."""
    if "openAPIV3Schema" not in cursor.path:
        return False
    steps = iter(cursor.path[cursor.path.index("openAPIV3Schema") + 1 :])
    for step in steps:
        if step not in _OF_A_SCHEMA:
            return step in _WORDS_FOR_PEOPLE
        if step == "properties":
            next(steps, None)
    return False


def upgrades(cursor: Cursor, before: str, after: str) -> bool:
    target, current = units.release(cursor.desired), units.release(cursor.live)
    if not target or not current or target <= current:
        return False
    return providers.is_within(current, before) and providers.is_within(target, after)
