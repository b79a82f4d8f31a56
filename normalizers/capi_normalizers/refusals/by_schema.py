"""What a schema does not allow, as the API server judges an object and Cluster API's webhook a variable."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..knowledge import Knowledge
from ..model import objects, paths, units
from ..model.objects import GroupKind
from ..model.values import ABSENT, Json, Location, Object, dig, map_at, text_at
from ..rules import rule as engine_rules
from ..rules.comparators import COMPARATORS
from ..rules.rule import EffectName
from ..rules.rule_types import Equivalent, Filled
from ..schemas import registry, storage
from ..schemas.registry import Defaulting, Node, Served
from ..validation import metadata
from ..validation.misfits import Fault, Misfit, Validator, is_placeholder, repetitions
from . import Refusal, by_discovery, by_gates, origin

_NOT_VALIDATED = ("apiVersion", "kind", "status")
_MAY_BE_OUR_MISREADING = (Fault.MISSING_FIELD, Fault.UNKNOWN_FIELD, Fault.COMBINATION)
_EMPTIED = "becomes empty, which a server-side apply refuses; leave it out instead"
_LEFT_OUT = (
    "loses its last field, which a server-side apply refuses at this API version; "
    "keep one field in it, or move to the version that is stored"
)
_OF_VARIABLES = Validator(ratchets=False, closes_bare_objects=True)


class Validation(NamedTuple):
    """Validates objects by the CRDs that are in force after a sync."""

    knowledge: Knowledge

    def of_kind(self, kind: GroupKind, version: str) -> Iterator[Refusal]:
        return by_discovery.refusals(kind, version, self.knowledge)

    def of_manifest(self, new: Object, old: Object | None, is_server_side: bool = False) -> list[Refusal]:
        """Appliers take a null for a removal. `old` is at the same API version if a rule converts it."""
        return self.of_write(storage.without_nulls(new, self._root(new)), old, is_server_side)

    def of_write(
        self, new: Object, old: Object | None, is_server_side: bool = True, supplied: Collection[str] = ()
    ) -> list[Refusal]:
        """A refusal whose effect is `unknown` stands for a check that could not be made.

        Beneath the fields of `spec` that are `supplied` by the writer, nothing counts as missing.
        """
        found = [_refusal(misfit) for misfit in metadata.of_object(new, old)]
        if objects.is_cluster_api(objects.group_kind(new)[0]):
            found += by_gates.refusals(new, self.knowledge.context)
        served = self.knowledge.schemas.served(objects.group_kind(new), objects.version(new))
        if not served:
            is_custom = registry.is_custom(objects.group_kind(new))
            return found + list(map(_refusal, _by_types(new, self._root(new), (), is_custom)))
        is_comparable = old is not None and old["apiVersion"] == new["apiVersion"]
        emptied = list(storage.emptied(new, old, served))
        # Some mutating webhooks drop the null that stands for an emptied mapping.
        drops_nulls = served.defaulting is Defaulting.DROPS
        if dropped := [location for location in emptied if drops_nulls or dig(new, *location) == []]:
            new, emptied = storage.without(new, dropped), [one for one in emptied if one not in dropped]
        misfits = list(_misfits(new, served, old if is_comparable else None))
        misfits = [one for one in misfits if not _is_supplied(one, supplied)]
        for location in emptied if is_comparable else ():
            complaint = _LEFT_OUT if dig(new, *location) is ABSENT else _EMPTIED
            misfits.append(Misfit(location, complaint, Fault.NULL if is_server_side else Fault.NOT_CHECKED))
        if served.defaulting or served.storage:
            misfits += self._bad_durations(new, old if is_comparable else None)
        if any(misfit.fault in _MAY_BE_OUR_MISREADING for misfit in misfits):
            misfits = self._without_misreadings(misfits, new, old, served)
        return found + [_refusal(misfit, served.release) for misfit in misfits]

    def _root(self, obj: Object) -> Node:
        return self.knowledge.schemas.root(objects.group_kind(obj), objects.version(obj))

    def _bad_durations(self, new: Object, old: Object | None) -> Iterator[Misfit]:
        """A CRD calls a metav1.Duration a string. The webhook that then decodes the object fails."""
        for place in self._durations(objects.group_kind(new), objects.version(new)):
            for location, value in paths.find(new, place):
                is_new = isinstance(value, str) and value != dig(old, *location) and not is_placeholder(value)
                if is_new and units.nanoseconds(value) is None:
                    yield Misfit(location, "is no duration of Go's, such as 90s, 5m or 24h")

    def _durations(self, kind: GroupKind, version: str) -> Iterator[paths.Path]:
        for typed in self.knowledge.catalog.for_kind(kind):
            is_of_durations = isinstance(typed, Equivalent) and typed.comparator is COMPARATORS["duration"]
            if is_of_durations and typed.scope.covers(version) and not (typed.scope.test or typed.scope.expectations):
                yield from typed.scope.places(kind)

    def _without_misreadings(
        self, found: list[Misfit], new: Object, old: Object | None, served: Served
    ) -> list[Misfit]:
        """The old object was admitted. Where it has the same fault, a webhook, a writer or a newer CRD mends that."""
        earlier = old and self.knowledge.schemas.served(objects.group_kind(old), objects.version(old))
        known = {_in_any_item(misfit) for misfit in _misfits(old, earlier, None)} if old and earlier else set()
        kept = []
        for misfit in found:
            is_known = misfit.fault in _MAY_BE_OUR_MISREADING and _in_any_item(misfit) in known
            is_filled = misfit.fault is Fault.MISSING_FIELD and served.defaulting and self._is_filled(new, misfit)
            if not is_known and not is_filled:
                kept.append(misfit)
        return kept

    def _is_filled(self, obj: Object, misfit: Misfit) -> bool:
        """Whether a pack knows that a webhook supplies the field that is missing."""
        kind = objects.group_kind(obj)
        for typed in self.knowledge.catalog.for_kind(kind):
            if isinstance(typed, Filled):
                places = typed.scope.places(kind)
                if any(
                    len(place) >= len(misfit.location) and paths.overlap(place, misfit.location) for place in places
                ):
                    return True
        return False


def _misfits(new: Object, served: Served, old: Object | None) -> Iterator[Misfit]:
    def validated(obj: Object) -> Object:
        body = {name: value for name, value in obj.items() if name not in _NOT_VALIDATED}
        names = {"name": text_at(obj, "metadata", "name"), "namespace": text_at(obj, "metadata", "namespace")}
        own = {part: given for part in ("labels", "annotations") if (given := map_at(obj, "metadata", part))}
        return storage.as_validated(body, served) | {"metadata": names | own}

    found = Validator().misfits(validated(new), served.root, validated(old) if old else ABSENT)
    for misfit in found:
        if misfit.location[:1] == ("metadata",):
            is_certain = misfit.fault is Fault.UNQUOTED
        else:  # What a webhook writes into a struct that the object leaves out is not known.
            holder = misfit.location if misfit.fault is Fault.COMBINATION else misfit.location[:-1]
            is_certain = not served.defaulting or dig(new, *holder) is not ABSENT
        if is_certain:
            yield misfit


def _is_supplied(misfit: Misfit, supplied: Collection[str]) -> bool:
    return misfit.fault is Fault.MISSING_FIELD and len(misfit.location) > 1 and misfit.location[1] in supplied


def _in_any_item(misfit: Misfit) -> Misfit:
    return misfit._replace(location=tuple(step for step in misfit.location if isinstance(step, str)))


def _by_types(value: Json, node: Node, location: Location, has_strict_keys: bool) -> Iterator[Misfit]:
    """For a kind of which only the types and the list keys are known."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _by_types(inner, node.field(name), (*location, name), has_strict_keys)
    elif isinstance(value, list):
        if has_strict_keys:
            yield from (Misfit(location, complaint) for complaint in repetitions(value, node))
        for index, inner in enumerate(value):
            yield from _by_types(inner, node.item(), (*location, index), has_strict_keys)
    elif isinstance(value, int | float) and node.type == "string":
        yield from Validator().misfits(value, node, location=location)


def _refusal(misfit: Misfit, release: str = "") -> Refusal:
    if misfit.fault is Fault.UNQUOTED:
        return Refusal(misfit.location, misfit.complaint, engine_rules.UNQUOTED)
    if misfit.fault is Fault.NOT_CHECKED:
        return Refusal(misfit.location, misfit.complaint, engine_rules.OUTSIDE_SCHEMA, EffectName.UNKNOWN)
    return Refusal(misfit.location, misfit.complaint + origin(release), engine_rules.OUTSIDE_SCHEMA)


def of_variable(value: Json, schema: Node, before: Json = ABSENT) -> Iterator[Refusal]:
    """As in cluster-api internal/topology/variables/cluster_variable_validation.go, which forgives no old value."""
    return map(_refusal, _OF_VARIABLES.misfits(value, schema, before))


def of_labels(holder: Json, before: Json = ABSENT) -> Iterable[Refusal]:
    """For the `metadata` that Cluster API passes on to the objects that it makes."""
    return map(_refusal, metadata.of_labels(dig(holder, "metadata"), dig(before, "metadata"), ("metadata",)))
