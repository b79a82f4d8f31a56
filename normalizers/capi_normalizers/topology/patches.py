"""A class's inline patches: which of them a template gets, what they read, and what they make of it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..kubeyaml import reader
from ..model import paths
from ..model.errors import ManifestError, Stall, Unknowable
from ..model.values import ABSENT, Json, Location, Object, clone, dig, list_at, map_at, text_at
from .sections import Section

_NO_CODE = re.compile(r"""(?s:/\*.*?(?:\*/|$))|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|`[^`]*+`""")
"""A comment, a string or a character. Each may hold the others' quotes. An unclosed one is not searched again."""
_ACTION = re.compile(r"\{\{(?:" + _NO_CODE.pattern + r"""|[^}"'`]|\}(?!\}))*+""")
_CHAIN = re.compile(r"(?:\.[^\W\d]\w*)++")
_ALL_OF_THE_DATA = re.compile(r"(?<![0-9])\.(?!\w)|\$(?![\w.])")
EVERYTHING: Location = ()


class ClassPatch(NamedTuple):
    """What one patch of a class does to one template."""

    name: str
    enabled_if: str
    operations: tuple[Object, ...]

    def reads(self) -> set[Location]:
        """Every variable, or part of one, on which the outcome may depend."""
        sources = [map_at(operation, "valueFrom") for operation in self.operations]
        named = {variable_location(text) for source in sources if (text := text_at(source, "variable"))}
        return named.union(*map(read_by, (self.enabled_if, *(text_at(source, "template") for source in sources))))


class Write(NamedTuple):
    patch: str
    op: str
    location: tuple[str, ...]
    value: Json


class PatchResult(NamedTuple):
    template: Object
    writes: list[Write]
    failures: list[str]
    """What the controller would fail on. The template is what it would be if that were forgiven."""
    left_out: list[ClassPatch]
    """The patches that failed before they wrote anything."""


def read_by(template: str) -> set[Location]:
    return set(_read_by(template))


@lru_cache(maxsize=1024)
def _read_by(template: str) -> frozenset[Location]:
    """Inside `with` or `range` a chain of fields is relative to one that is already counted whole."""
    code = " ".join(_NO_CODE.sub('""', action) for action in _ACTION.findall(template))
    chains: frozenset[Location] = frozenset(tuple(chain.split(".")[1:]) for chain in _CHAIN.findall(code))
    return chains | {EVERYTHING} if _ALL_OF_THE_DATA.search(code) else chains


def variable_location(text: str) -> Location:
    return tuple(int(index) if index else name for name, index in re.findall(r"([^.\[\]]+)|\[([0-9]{1,9})\]", text))


def selects(selector: Object, reference: Object, section: Section, worker_class: str) -> bool:
    if any(text_at(selector, field) != text_at(reference, field) for field in ("apiVersion", "kind")):
        return False
    resources = map_at(selector, "matchResources")
    if section is Section.INFRASTRUCTURE:
        return resources.get("infrastructureCluster") is True
    if section is Section.CONTROL_PLANE:
        return resources.get("controlPlane") is True
    return any(paths.fits(str(name), worker_class) for name in list_at(resources, f"{section.singular}Class", "names"))


def for_template(owner: Object, reference: Object, section: Section, worker_class: str) -> Iterator[ClassPatch]:
    for patch in list_at(owner, "spec", "patches"):
        fitting = [
            definition
            for definition in list_at(patch, "definitions")
            if selects(map_at(definition, "selector"), reference, section, worker_class)
        ]
        if fitting:
            operations = (one for definition in fitting for one in list_at(definition, "jsonPatches"))
            yield ClassPatch(text_at(patch, "name"), text_at(patch, "enabledIf"), tuple(map(map_at, operations)))


class Patcher:
    """Applies patches. A fleet shares most of its values, so each template is rendered once for each set of them."""

    def __init__(self) -> None:
        self._reads: dict[str, list[Location]] = {}
        self._rendered: dict[tuple[str, str], Json] = {}
        self._runaways: dict[str, Unknowable] = {}
        self._parsed = cache(reader.read)

    def apply(self, template: Object, patches: tuple[ClassPatch, ...], variables: Object) -> PatchResult:
        """`template` is as the API server stores it. Raises Unknowable."""
        patched = PatchResult(clone(template), [], [], [])
        for patch in patches:
            try:
                for write in list(self._writes(patch, variables)):
                    patched.writes.append(write)
                    if not _make(write, patched.template):
                        patched.failures.append(f"the patch {patch.name} finds no {paths.pointer(write.location)}")
            except Stall as stall:
                patched.failures.append(f"the patch {patch.name} fails: {stall}")
                patched.left_out.append(patch)
            except Unknowable as doubt:
                raise Unknowable(f"the patch {patch.name} cannot be computed: {doubt}") from None
        if isinstance(spec := patched.template.get("spec"), dict):  # patch.go takes back only spec.template.
            patched.template["spec"] = map_at(template, "spec") | {
                name: spec[name] for name in spec.keys() & {"template"}
            }
        return patched

    def may_be_enabled(self, condition: str, variables: Object) -> bool:
        try:
            return not condition or self._evaluated(condition, variables) is True
        except (Stall, Unknowable):
            return True

    def _writes(self, patch: ClassPatch, variables: Object) -> Iterator[Write]:
        if patch.enabled_if and self._evaluated(patch.enabled_if, variables) is not True:
            return
        for operation in patch.operations:
            op, location = text_at(operation, "op"), _location(text_at(operation, "path"))
            yield Write(patch.name, op, location, None if op == "remove" else self._value(operation, variables))

    def _value(self, operation: Object, variables: Object) -> Json:
        if name := text_at(operation, "valueFrom", "variable"):
            if (value := dig(variables, *variable_location(name))) is ABSENT:
                raise Stall(f"the variable {name} is not set")
            return value
        template = text_at(operation, "valueFrom", "template")
        return self._evaluated(template, variables) if template else operation.get("value")

    def _evaluated(self, template: str, variables: Object) -> Json:
        if template in self._runaways:
            raise self._runaways[template]
        if template not in self._reads:
            self._reads[template] = sorted(read_by(template))
        key = template, digest(variables, self._reads[template])
        if key not in self._rendered:
            self._rendered[key] = self._render(template, _only_what_is_read(variables, self._reads[template]))
        return self._rendered[key]

    def _render(self, template: str, variables: Object) -> Json:
        from ..gotemplate import go_templates

        try:
            documents = self._parsed(go_templates.render(template, variables), "")
        except ManifestError:
            raise Stall("its template's output is no YAML") from None
        except Unknowable as doubt:
            if doubt.is_runaway:
                self._runaways[template] = doubt
            raise
        return documents[0].value if documents else None


@lru_cache(maxsize=1024)
def _location(pointer: str) -> tuple[str, ...]:
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])


def _only_what_is_read(variables: Object, locations: list[Location]) -> Object:
    """So that a template's time does not grow with the variables of the others."""
    if EVERYTHING in locations:
        return variables
    return {name: variables[name] for name in (str(location[0]) for location in locations) if name in variables}


def digest(variables: Object, locations: list[Location]) -> str:
    """Two sets of variables with the same digest agree at these places."""
    return repr([dig(variables, *location) for location in locations])


def _make(write: Write, document: Json) -> bool:
    """RFC 6902, but a missing path is made up, and the answer then says so."""
    is_found = bool(write.location)
    for step, following in zip(write.location, write.location[1:], strict=False):
        if isinstance(document, list) and step.isdecimal() and len(step) < 9 and int(step) < len(document):
            document = document[int(step)]
            continue
        if not isinstance(document, dict):
            return False
        if document.get(step) is None:
            is_found = False
            document[step] = [] if following in ("-", "0") else {}
        document = document[step]
    return bool(write.location) and _put(write, document) and is_found


def _put(write: Write, holder: Json) -> bool:
    step = write.location[-1]
    if isinstance(holder, list) and write.op == "add" and step in ("-", "0"):
        holder.insert(len(holder) if step == "-" else 0, clone(write.value))
        return True
    if not isinstance(holder, dict):
        return False
    was_there = holder.pop(step, ABSENT) is not ABSENT
    if write.op != "remove":
        holder[step] = clone(write.value)
    return was_there or write.op == "add"
