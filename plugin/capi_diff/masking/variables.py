"""The secrets among the variables that a ClusterClass's patches read: by their names, or by where they are put."""

import bisect
import re
from collections.abc import Iterator

from capi_normalizers.clusterapi import references
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context
from capi_normalizers.model.values import ABSENT, Json, Location, Object, dig, leaves, list_at, text_at
from capi_normalizers.topology import patches, variables

from . import Span, shapes, texts, zones
from .zones import Zone

_MOST_ACTIONS = 1000
"""All that a longer template reads counts as secret, since the work grows with the square of this."""
_LONGEST_COMMAND = 200
_LITERAL = ("",)
"""Starts a location that stands for a string which the template itself gives to one of its variables."""
_SECRET = (Zone.NAMED, Zone.HIDDEN)
_OF_A_SECRET = ("Secret", "stringData")
_KIND_OF_A_VARIABLE = r"""(?<=kind: )["']?\{\{[^{}]*+\}\}["']?(?=[ \t]*+(?:\n|\\n))"""
"""Beside `data`, it may be a Secret."""
_THROUGH_A_LIST = r"/(?:[0-9]++|-)(?:/|$)"
_STRING = r'"((?:[^"\\]|\\.)*+)"?'
_LOOKS_UP = r"\b(?:index|get|dig|pluck)\b"
_STAND_IN = "xxxxxxxx"
_VARIABLE = r"\$\w++(?!\.)"
_DECLARATION = r"(?:\$\w++\s*+,\s*+)?(\$\w++)\s*+:?="
_PRINTS_NOTHING = rf"(?:if|else|end|with|range|define|break|continue)\b|/\*|{_DECLARATION}"


def secret_values(context: Context) -> Iterator[Json]:
    """As the Clusters on either side state them, and as the classes default them.

    Inside `with` or `range` a template names only the end of a way, so a secret is known by its last field's name.
    """
    sides = (context.desired, context.live)
    classes = [obj for side in sides for obj in side.all(objects.CLUSTER_CLASS).values()]
    clusters = [obj for side in sides for obj in side.all(objects.CLUSTER).values()]
    yield from _by_name(clusters, classes)
    read: set[str | int] = set()
    secret: set[str | int] = set()
    for operation, is_all_secret in (one for obj in classes for one in _writes(obj, context)):
        if is_all_secret:
            yield from _written_as_secrets(dig(operation, "value"))
        locations = list(_read_into_secrets(operation, is_all_secret))
        yield from (location[1] for location in locations if location[:1] == _LITERAL)
        locations = [location for location in locations if location[:1] != _LITERAL]
        if any("metadata" in location for location in locations if location[:1] == ("builtin",)):
            yield from _of_metadata(clusters, {step for location in locations for step in _last_name(location)})
        if into_secrets := [location for location in locations if location[:1] != ("builtin",)]:
            secret.update(step for location in into_secrets for step in _last_name(location))
            anywhere = (*into_secrets, *patches.ClassPatch("", "", (operation,)).reads())
            read.update(step for location in anywhere for step in location[:1])
    if not secret:
        return
    for name, location, value in (*_stated(clusters), *_defaults(classes)):
        if name in read and not secret.isdisjoint((name, *location)):
            yield value


def _of_metadata(clusters: list[Object], keys: set[str]) -> Iterator[Json]:
    """The labels and annotations of a Cluster and of its groups are built-in variables."""
    for location, value in (leaf for cluster in clusters for leaf in leaves(cluster)):
        if location[-2:-1] in (("labels",), ("annotations",)) and location[-1] in keys:
            yield value


def _by_name(clusters: list[Object], classes: list[Object]) -> Iterator[Json]:
    """A patch may make one the key of a list's item, which a sentence then names."""
    operations = tuple(operation for obj in classes for operation in _operations(obj))
    locations = patches.ClassPatch("", "", operations).reads()
    if any("metadata" in location for location in locations):  # Labels and annotations are built-in variables.
        yield from (value for cluster in clusters for value in _secrets_in(cluster))
    read = {location[:1] for location in locations}
    stated = (entry for cluster in clusters for listed in variables.lists_of(cluster).values() for entry in listed)
    defined = (definition for obj in classes for definition in list_at(obj, "spec", "variables"))
    for variable in (*stated, *defined):
        if patches.EVERYTHING in read or (text_at(variable, "name"),) in read:
            yield from _secrets_in(variable)


def _secrets_in(holder: Json) -> Iterator[Json]:
    return (value for zone, value in zones.scalars(Zone.CLUSTER_API, holder) if zones.is_secret(zone, value))


def _last_name(location: Location) -> list[str]:
    return [step for step in location if isinstance(step, str)][-1:]


def _operations(cluster_class: Object) -> Iterator[Object]:
    for patch in list_at(cluster_class, "spec", "patches"):
        for definition in list_at(patch, "definitions"):
            yield from (one for one in list_at(definition, "jsonPatches") if isinstance(one, dict))


def _writes(cluster_class: Object, context: Context) -> Iterator[tuple[Object, bool]]:
    """Each operation, and whether it writes into a secret field of any template of the class."""
    used = {reference.target for reference in references.of(cluster_class)}
    templates = [obj for identity in used for side in (context.desired, context.live) if (obj := side.get(identity))]
    for operation in _operations(cluster_class):
        pointer = text_at(operation, "path")
        reached = {zones.at_pointer(Zone.CLUSTER_API, pointer)}
        if reached.isdisjoint(_SECRET) and re.search(_THROUGH_A_LIST, pointer):
            reached.update(zones.written_by(pointer, template) for template in templates)
        yield operation, not reached.isdisjoint(_SECRET)


def _written_as_secrets(value: Json) -> Iterator[Json]:
    return (one for zone, one in zones.scalars(Zone.NAMED, value) if one is not ABSENT and zones.is_secret(zone, one))


def _read_into_secrets(operation: Object, is_all_secret: bool) -> Iterator[Location]:
    name, template = (text_at(operation, "valueFrom", field) for field in ("variable", "template"))
    if "data:" in template:
        template = re.sub(_KIND_OF_A_VARIABLE, "Secret", template)
    if is_all_secret and name:
        yield patches.variable_location(name)
    elif is_all_secret or shapes.has_a_sign(template) or "protectedSettings" in template:
        if template.count("{{") > _MOST_ACTIONS:
            yield from patches.read_by(template)
            return
        # A sketch takes every branch, so trimming may join lines that never meet. Both readings count.
        for output, printed in map(_sketch, {template, _trimmed(template)}):
            found = [(0, len(output))] if is_all_secret else texts.joined(texts.spans(output, Zone.CLUSTER_API))
            for (start, end), code, reads in printed:
                before = bisect.bisect_left(found, (end, 0))
                if (before and found[before - 1][1] > start) or _builds_a_secret(code):
                    yield from reads


def _trimmed(template: str) -> str:
    """Without the blanks that Go drops before `{{-` and after `-}}`."""
    return re.sub(r"(?<!\s)\s++(?=\{\{-\s)|(?<=\s-\}\})\s++", "", template)


def _builds_a_secret(code: str) -> bool:
    """As `dict "passwd" .hash` does, or `printf` with a Secret's text."""
    takes_keys = re.search(r"\b(?:dict|set)\b", code) is not None
    literals = re.findall(_STRING, code)
    for literal in (*literals, "\n".join(literals)):  # `join` and `cat` put lines together.
        is_a_key = takes_keys and (literal in _OF_A_SECRET or zones.inside(Zone.CLUSTER_API, literal) in _SECRET)
        if is_a_key or any(texts.spans(literal.replace(r"\n", "\n").replace("%", "x"), Zone.CLUSTER_API)):
            return True
    return False


def _sketch(template: str) -> tuple[str, list[tuple[Span, str, set[Location]]]]:
    """The template with a plain word for what each action prints; and each word's place, action and variables."""
    from . import embedded

    pieces, printed, position, length = [], [], 0, 0
    scope = _Scope()
    actions = [(action, action[0][2:-2].strip("-").strip()) for action in embedded.ACTION.finditer(template)]
    for _, code in actions:  # A named template may be called before or after it is defined.
        scope.read_by(code)
    scope.start_over()
    for action, code in actions:
        piece, reads = template[position : action.start()], scope.read_by(code)
        if re.match(_DECLARATION, code):  # It prints nothing, and may still build a secret.
            printed.append(((0, 0), code, reads))
        if not re.match(_PRINTS_NOTHING, code):
            if indent := re.search(r"\b(n?)indent\s++([0-9]{1,2})\b", code):
                piece += ("\n" if indent[1] else "") + " " * int(indent[2])
            piece += _STAND_IN
            printed.append(((length + len(piece) - len(_STAND_IN), length + len(piece)), code, reads))
        pieces.append(piece)
        position, length = action.end(), length + len(piece)
    return "".join(pieces) + template[position:], printed


class _Scope:
    """What a template's dot and its own variables stand for, as its actions are taken in order."""

    def __init__(self) -> None:
        self._dots: list[set[Location]] = [set()]
        self._variables: dict[str, set[Location]] = {}
        self._passed: set[Location] = set()
        """What any named template is called with."""
        self._read_in_named: set[Location] = set()
        self._depth_of_named = 0
        """That of the dot of the named template that is being defined, if one is."""

    def start_over(self) -> None:
        """It keeps what it has learnt of named templates."""
        self._dots, self._variables, self._depth_of_named = [set()], {}, 0

    def read_by(self, code: str) -> set[Location]:
        reads = patches.read_by(f"{{{{ {code} }}}}")
        if patches.EVERYTHING in reads:
            reads |= self._dots[-1]
        if re.search(_LOOKS_UP, code):
            reads.update((key,) for key in re.findall(r'"([^"]*+)"', code))
        for name in re.findall(_VARIABLE, code):
            reads |= self._variables.get(name, set())
        if declared := re.search(_DECLARATION, code):
            self._variables[declared[1]] = reads | {(*_LITERAL, own) for own in _own_values(code[declared.end() :])}
        if self._depth_of_named:
            self._read_in_named |= reads
        match re.findall(r"\w+", code)[:2]:
            case ["template", *_]:
                self._passed |= reads
                return reads | self._read_in_named
            case ["define", *_]:
                self._depth_of_named = len(self._dots)
                self._dots.append(self._passed)
            case ["with" | "range" | "block", *_]:
                self._dots.append(reads)
            case ["if", *_]:
                self._dots.append(self._dots[-1])
            case ["else", "with"]:
                self._dots[-1] = reads
            case ["end"] if self._dots[1:]:
                self._dots.pop()
                if len(self._dots) == self._depth_of_named:
                    self._depth_of_named = 0
        return reads


def _own_values(pipeline: str) -> Iterator[str]:
    """Its strings, but for formats and the keys that it looks up."""
    yield from re.findall(r"`([^`]*+)`", pipeline)
    for string in re.finditer(_STRING, pipeline):
        command = pipeline[max(string.start() - _LONGEST_COMMAND, 0) : string.start()]
        is_a_key = re.search(_LOOKS_UP, re.split(r"[|()]", command)[-1])
        if not is_a_key and not command.rstrip().endswith("printf"):
            yield string[1]


def _stated(clusters: list[Object]) -> Iterator[tuple[str, Location, Json]]:
    for cluster in clusters:
        for entry in (entry for listed in variables.lists_of(cluster).values() for entry in listed):
            yield from ((text_at(entry, "name"), location, value) for location, value in leaves(dig(entry, "value")))


def _defaults(classes: list[Object]) -> Iterator[tuple[str, Location, Json]]:
    for definition in (one for obj in classes for one in list_at(obj, "spec", "variables")):
        for location, value in leaves(dig(definition, "schema")):
            if "default" in location:
                yield text_at(definition, "name"), location, value
