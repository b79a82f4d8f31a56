"""Where a value does not fit its schema, as in apiextensions-apiserver pkg/apiserver/validation."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..model import objects, units
from ..model.values import ABSENT, Json, Location, Object, dig, fingerprint, leaves, map_at, same, text_at
from ..schemas import registry
from ..schemas.registry import Node
from . import formats

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("Length", "is shorter than {} characters", "is longer than {} characters"),
    list: ("Items", "has fewer than {} items", "has more than {} items"),
    dict: ("Properties", "has fewer than {} fields", "has more than {} fields"),
}
_OF_ANY_OBJECT = ("apiVersion", "kind", "metadata")
_ALTERNATIVES = ("allOf", "anyOf", "oneOf", "not")
_RULES = "x-kubernetes-validations"
_LONGEST_RULE_TOLD = 200


class Fault(Enum):
    VALUE = auto()
    UNQUOTED = auto()
    """A number or a boolean where a string belongs."""
    NULL = auto()
    UNKNOWN_FIELD = auto()
    MISSING_FIELD = auto()
    COMBINATION = auto()
    """Of several fields, which may have several writers."""
    NOT_CHECKED = auto()


_NO_BAR_TO_RULES = (Fault.NOT_CHECKED, Fault.NULL, Fault.UNKNOWN_FIELD)


class Misfit(NamedTuple):
    location: Location
    complaint: str
    """It follows the location in a sentence, and never quotes the value."""
    fault: Fault = Fault.VALUE


class Validator(NamedTuple):
    ratchets: bool = True
    """Whether a value that stays as it was is admitted, fit or not."""
    is_update: bool = True
    """Whether the old value is that of the same object, so that transition rules apply."""
    closes_bare_objects: bool = False
    """Whether an object for which the schema lists no field may hold none."""
    knows_every_field: bool = True

    def misfits(self, value: Json, node: Node, old: Json = ABSENT, location: Location = ()) -> Iterator[Misfit]:
        if is_placeholder(value) or (self.ratchets and old is not ABSENT and same(value, old)):
            return
        if value is None:
            if node.type and not node.limits.get("nullable"):
                yield Misfit(location, "must not be null", Fault.NULL)
        elif wrong_type := of_type(value, node, location):
            yield wrong_type
        else:
            found = list(_of_limits(value, node, location)) if node.limits or node.merges else []
            if type(value) in (dict, list):
                found += self._of_parts(value, node, old, location)
            yield from found
            if not node.limits.keys().isdisjoint(_ALTERNATIVES):
                yield from _of_alternatives(value, node, location)
            if _RULES in node.limits and all(one.fault in _NO_BAR_TO_RULES for one in found):
                yield from _of_rules(value, node, old if self.is_update else ABSENT, location)

    def _of_parts(self, value: Json, node: Node, old: Json, location: Location) -> Iterator[Misfit]:
        if type(value) is list:
            earlier = {node.key_of(item): item for item in old} if node.keys and type(old) is list else {}
            for index, item in enumerate(value):
                yield from self.misfits(item, node.item(), earlier.get(node.key_of(item), ABSENT), (*location, index))
        elif type(value) is dict:
            for name in node.limits.get("required", ()):
                if isinstance(name, str) and value.get(name) is None and not node.field(name).limits.get("nullable"):
                    yield Misfit((*location, name), "is required", Fault.MISSING_FIELD)
            for name, item in value.items():
                if name in node.fields or node.values:
                    yield from self.misfits(item, node.field(name), dig(old, name), (*location, name))
                elif self._is_closed(node, name) and not (self.ratchets and name in map_at(old)):
                    yield Misfit((*location, name), "is no field of its schema", Fault.UNKNOWN_FIELD)

    def _is_closed(self, node: Node, name: str) -> bool:
        if node.opaque or node.limits.get("additionalProperties") or is_placeholder(name):
            return False
        if node.limits.get("x-kubernetes-embedded-resource") and name in _OF_ANY_OBJECT:
            return False
        return self.knows_every_field and bool(node.fields or (self.closes_bare_objects and node.type))


def is_placeholder(value: Json) -> bool:
    """Whether something else will stand here when the object is applied."""
    if not isinstance(value, str):
        return False
    return "${" in value or objects.WITHHELD in value or objects.is_placeholder_for(value, "")


def of_type(value: Json, node: Node, location: Location) -> Misfit | None:
    is_either = node.limits.get("x-kubernetes-int-or-string")
    wanted = (int, str) if is_either else _TYPES.get(node.type)
    if not wanted or type(value) in wanted or (int in wanted and type(value) is float and value.is_integer()):
        return None
    if node.type == "string" and isinstance(value, int | float):
        words = "takes a string, and YAML reads it as a number or a boolean (1.30 is 1.3)"
        return Misfit(location, words, Fault.UNQUOTED)
    return Misfit(location, f"must be of type {'integer or string' if is_either else node.type}")


def _of_limits(value: Json, node: Node, location: Location) -> Iterator[Misfit]:
    limits = node.limits
    if "enum" in limits and not any(same(value, one) for one in limits["enum"]):
        yield Misfit(location, "must be one of the values that its schema lists")
    if type(value) in _SIZES:
        suffix, too_small, too_large = _SIZES[type(value)]
        if len(value) < limits.get(f"min{suffix}", 0):
            fault = Fault.COMBINATION if type(value) is dict and value else Fault.VALUE
            yield Misfit(location, too_small.format(limits[f"min{suffix}"]), fault)
        if len(value) > limits.get(f"max{suffix}", len(value)):
            yield Misfit(location, too_large.format(limits[f"max{suffix}"]))
    if type(value) is str:
        yield from _of_text(value, limits, location)
    elif type(value) is list:
        yield from (Misfit(location, complaint) for complaint in repetitions(value, node))
    elif type(value) in (int, float):
        yield from (Misfit(location, complaint) for complaint in _of_number(value, limits))


def _of_text(text: str, limits: Object, location: Location) -> Iterator[Misfit]:
    if "pattern" in limits and (finds := units.regex_finds(limits["pattern"], text)) is not True:
        if finds is None:
            yield Misfit(location, "was not checked against its pattern, which cannot be read", Fault.NOT_CHECKED)
        else:
            yield Misfit(location, "does not match the pattern of its schema")
    if "format" in limits and (fits := formats.fits(limits["format"], text)) is not True:
        if fits is None:
            yield Misfit(location, f"was not checked against its format {limits['format']}", Fault.NOT_CHECKED)
        else:
            yield Misfit(location, f"must be of format {limits['format']}")


def repetitions(items: list[Json], node: Node) -> Iterator[str]:
    if node.keys:
        keys = [node.key_of(item) for item in items if all(dig(item, name) is not ABSENT for name in node.keys)]
        if len(set(keys)) < len(keys):
            yield f"holds two items of the same {' and '.join(node.keys)}"
    elif (node.is_set or node.limits.get("uniqueItems")) and len(set(map(fingerprint, items))) < len(items):
        yield "holds an item twice"


def _of_number(number: float, limits: Object) -> Iterator[str]:
    least, most = limits.get("minimum"), limits.get("maximum")
    if least is not None and (number < least or (number == least and limits.get("exclusiveMinimum"))):
        yield f"is below its minimum of {least}" if number < least else f"must be above {least}"
    if most is not None and (number > most or (number == most and limits.get("exclusiveMaximum"))):
        yield f"is above its maximum of {most}" if number > most else f"must be below {most}"
    if type(step := limits.get("multipleOf")) is int and step > 0 and number % step:
        yield f"must be a multiple of {step}"


def _of_alternatives(value: Json, node: Node, location: Location) -> Iterator[Misfit]:
    for keyword in _ALTERNATIVES:
        if keyword not in node.limits or _holds_a_placeholder(value):
            continue
        schemas = [node.limits[keyword]] if keyword == "not" else node.limits[keyword]
        fitting = sum(_fits(value, map_at(schema)) for schema in schemas)
        admitted = {"allOf": fitting == len(schemas), "anyOf": fitting > 0, "oneOf": fitting == 1, "not": not fitting}
        if not admitted[keyword]:
            yield Misfit(location, f"breaks the `{keyword}` of its schema", Fault.COMBINATION)


def _fits(value: Json, schema: Object) -> bool:
    found = Validator(ratchets=False, knows_every_field=False).misfits(value, registry.of_schema(schema))
    return all(one.fault is Fault.NOT_CHECKED for one in found)


def _of_rules(value: Json, node: Node, old: Json, location: Location) -> Iterator[Misfit]:
    for rule in node.limits[_RULES]:
        from . import cel_rules  # Few runs need it.

        passes = cel_rules.passes(map_at(rule), value, old, node)
        text = " ".join(text_at(rule, "rule").split())[:_LONGEST_RULE_TOLD]
        if passes is None or (not passes and _holds_a_placeholder(value)):
            yield Misfit(location, f"was not checked against the rule `{text}`", Fault.NOT_CHECKED)
        elif not passes:
            words = text_at(rule, "message") or f"`{text}`"
            yield Misfit(location, f"breaks a rule of its schema: {words}", Fault.COMBINATION)


def _holds_a_placeholder(value: Json) -> bool:
    """A script has variables of its own."""
    return any(is_placeholder(leaf) and " " not in leaf for _, leaf in leaves(value))
