"""Which fields of an API's Go structs are pointers, and which kinds a webhook mutates: what no CRD says about zeros.

A schema's struct is recognised by the names of its fields, so no import needs resolving. Where several structs
fit, a field counts as plain only if it is plain in all of them.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from capi_normalizers.schemas.registry import Defaulting

_GROUP = re.compile(r"^type \(\n(.*?)^\)", re.MULTILINE | re.DOTALL)
_STRUCT = re.compile(r"^type (\w+) struct \{[^}\n]*\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r'^\t(?:(\w+)\s+)?([^\s/]\S*)\s+`[^`]*json:"([^"]*)"', re.MULTILINE)
_BASIC = re.compile(r"^type (\w+) (?:string|bool|u?int\d*|\[\]\S+|map\[\S+)\s*$", re.MULTILINE)
_POINTER = re.compile(r"^type (\w+) \*", re.MULTILINE)
_BUILT_IN = re.compile(r"string|bool|u?int\d*|\[\].*|map\[.*")
_MUTATING = re.compile(r"kubebuilder:webhook:(?=.*mutating=true).*\bresources=([a-z0-9;]+)")
_RUNTIME = re.compile(r"sigs.k8s.io/controller-runtime v0\.([0-9]+)")
_LAST_RUNTIME_THAT_DROPS = 19
_FIRST_RUNTIME_THAT_SPARES = 23
_ZERO_IS_A_VALUE = ("JSON", "RawExtension", "IntOrString", "Quantity")
_CLOSE_ENOUGH = 0.8


class Field(NamedTuple):
    type: str
    options: tuple[str, ...]


class Struct(NamedTuple):
    name: str
    folder: Path
    fields: dict[str, Field]


def _ungroup(group: re.Match[str]) -> str:
    return re.sub(r"^(?=\w)", "type ", re.sub(r"^\t", "", group[1], flags=re.MULTILINE), flags=re.MULTILINE)


def _by_runtime(minor: int) -> Defaulting:
    """As in controller-runtime pkg/webhook/admission/defaulter_custom.go."""
    if minor <= _LAST_RUNTIME_THAT_DROPS:
        return Defaulting.DROPS
    return Defaulting.SPARES if minor >= _FIRST_RUNTIME_THAT_SPARES else Defaulting.ADDS


class Source:
    """The structs of one source tree."""

    def __init__(self, root: Path) -> None:
        self._bodies: dict[str, dict[Path, str]] = defaultdict(dict)
        self.basic: set[str] = set()
        self._pointers: set[str] = set()
        """Each named type that is a pointer, as `package.Name`."""
        self.defaulting: dict[str, Defaulting] = {}
        """For each resource that has a mutating webhook."""
        runtime = _RUNTIME.search((root / "go.mod").read_text()) if (root / "go.mod").exists() else None
        usual = _by_runtime(int(runtime[1])) if runtime else Defaulting.ADDS
        for file in sorted(root.rglob("*.go")):
            if file.name.endswith(("_test.go", ".pb.go")) or "vendor" in file.relative_to(root).parts:
                continue
            text = _GROUP.sub(_ungroup, file.read_text())
            self.basic.update(_BASIC.findall(text))
            self._pointers.update(f"{file.parent.name}.{name}" for name in _POINTER.findall(text))
            drops = "DefaulterRemoveUnknownOrOmitableFields" in text
            for resources in _MUTATING.findall(text):
                self.defaulting |= dict.fromkeys(resources.split(";"), Defaulting.DROPS if drops else usual)
            for name, body in _STRUCT.findall(text):
                self._bodies[name][file.parent] = body
        self.structs = [
            Struct(name, folder, fields)
            for name, bodies in self._bodies.items()
            for folder, body in bodies.items()
            if (fields := self._fields(folder, body, depth=0))
        ]

    def _fields(self, folder: Path, body: str, depth: int) -> dict[str, Field]:
        fields: dict[str, Field] = {}
        for go_name, go_type, tag in _FIELD.findall(body):
            name, *options = tag.split(",")
            embedded = go_type.lstrip("*").rpartition(".")[2]
            if name and name != "-":
                is_pointer = not self._pointers.isdisjoint((go_type, f"{folder.name}.{go_type}"))
                fields[name] = Field("*" if is_pointer else go_type, tuple(options))
            elif embedded == "TypeMeta":
                fields |= dict.fromkeys(("apiVersion", "kind"), Field("string", ("omitempty",)))
            elif not name and (not go_name or "inline" in options) and depth < 5:
                bodies = self._bodies.get(embedded, {})
                for home in sorted(bodies, key=lambda other: (other != folder, other.name != folder.name))[:1]:
                    fields |= self._fields(home, bodies[home], depth + 1)
        return fields


def zero_facts(
    names: tuple[str, ...], go_type: str, version: str, own: Source, others: list[Source]
) -> dict[str, list[str]]:
    """The `plain`, `dropped` and `omitzero` facts of the struct that has these fields."""
    wanted = set(names)
    near = [struct for struct in own.structs if struct.folder.name == version]
    fitting: list[Struct] = []
    for pool in (near, own.structs, *(source.structs for source in others)):
        fitting = fitting or [struct for struct in pool if struct.fields.keys() == wanted]
    fitting = fitting or [
        struct
        for struct in near
        if len(wanted & set(struct.fields)) >= _CLOSE_ENOUGH * len(wanted | set(struct.fields))
    ]
    fitting = [struct for struct in fitting if struct.name == go_type] or fitting
    facts: dict[str, list[str]] = defaultdict(list)
    for name in names:
        fields = [struct.fields.get(name, Field("*", ())) for struct in fitting]
        if fields and all(map(_plain, fields)):
            facts["dropped" if all(_dropped(field, [own, *others]) for field in fields) else "plain"].append(name)
            if any("omitzero" in field.options for field in fields):
                facts["omitzero"].append(name)
    return dict(facts)


def _plain(field: Field) -> bool:
    if _BUILT_IN.fullmatch(field.type):
        return True
    return not field.type.startswith("*") and field.type.rpartition(".")[2] not in _ZERO_IS_A_VALUE


def _dropped(field: Field, sources: list[Source]) -> bool:
    name = field.type.rpartition(".")[2]
    basic = bool(_BUILT_IN.fullmatch(field.type)) or any(name in source.basic for source in sources)
    return basic and "omitempty" in field.options
