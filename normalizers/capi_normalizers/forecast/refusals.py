"""What the API server or a webhook will turn down in one object, as far as that needs no other object."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..clusterapi.cluster_class import inner_schema
from ..drift.compare import Compared
from ..model import objects
from ..model.paths import Path
from ..model.values import ABSENT, Json, Location, Object, dig, fingerprint, list_at, map_at, text_at
from ..results import Finding
from ..rules import rule as engine_rules
from ..rules.rule import REFUSALS, EffectName, Rule
from ..schemas import registry
from ..schemas.registry import Node
from ..topology import openapi
from . import reasons
from .worlds import Worlds


class Objection(NamedTuple):
    path: Path
    words: str
    rule: Rule


def objections(one: Compared, worlds: Worlds) -> list[Objection]:
    if not one.desired:
        return []
    found = list(_by_rules(one, one.desired, worlds))
    if not one.basis.is_prediction:  # A dry run has been through the server's own checks.
        found += [*_by_schema_facts(one.desired, worlds), *_by_definition(one, one.desired, worlds)]
    return list({objection.path: objection for objection in reversed(found)}.values())[::-1]


def _by_rules(one: Compared, desired: Object, worlds: Worlds) -> Iterator[Objection]:
    found: list[Finding] = [finding for finding in one.result.drift if finding.effect.name in REFUSALS]
    if not one.stored and objects.is_cluster_api(one.result.identity.group):
        found = [finding for finding in worlds.differences(None, desired) if finding.effect.name is EffectName.REFUSED]
    for path, (name, rule, _) in ((finding.path, finding.effect) for finding in found):
        if rule:
            verdict = "is immutable" if name is EffectName.IMMUTABLE else "is refused"
            yield Objection(path, f"{reasons.shown(path)} {verdict}. {rule.reason}", rule)


def _by_schema_facts(desired: Object, worlds: Worlds) -> Iterator[Objection]:
    kind, version = objects.group_kind(desired), objects.version(desired)
    for root in {worlds.knowledge.schemas.root(kind, version), registry.bundled(kind, version) or registry.UNKNOWN}:
        yield from _misfits(desired, root, (), registry.is_custom(kind))


def _misfits(value: Json, node: Node, location: Location, has_strict_keys: bool) -> Iterator[Objection]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _misfits(inner, node.field(name), (*location, name), has_strict_keys)
    elif isinstance(value, list):
        if has_strict_keys and node.keys and _repeats_a_key(value, node.keys):
            words = f"{reasons.shown(location)} holds two items of the same {' and '.join(node.keys)}"
            yield Objection(location, words, engine_rules.OUTSIDE_SCHEMA)
        for index, inner in enumerate(value):
            yield from _misfits(inner, node.item(), (*location, index), has_strict_keys)
    elif isinstance(value, int | float) and node.type == "string":
        words = f"{reasons.shown(location)} takes a string, and YAML reads it as a number or a boolean (1.30 is 1.3)"
        yield Objection(location, words, engine_rules.UNQUOTED)


def _repeats_a_key(items: list[Json], names: tuple[str, ...]) -> bool:
    keys = ([dig(item, name) for name in names] for item in items)
    return any(count > 1 for count in Counter(fingerprint(key) for key in keys if ABSENT not in key).values())


def _by_definition(one: Compared, desired: Object, worlds: Worlds) -> Iterator[Objection]:
    """By the CRD among the inputs, and only at what changes: the server forgives what an object already holds."""
    crd = worlds.knowledge.schemas.definition_after_sync(one.result.identity.group_kind, worlds.knowledge.context)
    versions = (
        entry for entry in list_at(crd, "spec", "versions") if text_at(entry, "name") == objects.version(desired)
    )
    schema = map_at(next(versions, {}), "schema", "openAPIV3Schema", "properties", "spec")
    places = [finding.desired_location for finding in one.result.drift] if one.stored else [("spec",)]
    for location in dict.fromkeys(
        _checkable(place, desired, schema) for place in places if schema and place[0] == "spec"
    ):
        inner, before = schema, dig(one.live, *location) if all(type(step) is str for step in location) else ABSENT
        for step in location[1:]:
            inner = inner_schema(inner, step)
        for misfit in (
            openapi.misfits(dig(desired, *location), inner, before) if dig(desired, *location) is not ABSENT else ()
        ):
            if not one.stored or not _is_met_by_live(misfit, location, one):
                at = (*location, *misfit.location)
                yield Objection(at, f"{reasons.shown(at)} {misfit.complaint}", engine_rules.OUTSIDE_SCHEMA)


def _checkable(location: Location, desired: Object, schema: Object) -> Location:
    """A changed value itself; but its holder if it is gone or unknown, or the first one around it that is frozen."""
    for depth, step in enumerate(location[1:], 1):
        inner = inner_schema(schema, step)
        if not inner or openapi.is_unchangeable(schema) or dig(desired, *location[: depth + 1]) is ABSENT:
            return location[:depth]
        schema = inner
    return location


def _is_met_by_live(misfit: openapi.Misfit, location: Location, one: Compared) -> bool:
    """A required field may be another writer's, and a value that stays is not checked again."""
    at = (*location, *misfit.location)
    return not any(reasons.overlap(at, finding.desired_location) for finding in one.result.drift)
