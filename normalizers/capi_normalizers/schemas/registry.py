"""What a kind's schema says: list keys, sets, defaults and types. Bundled facts load per kind, on demand."""

import json
import os
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from ..model import paths
from ..model.objects import CRD, Context, GroupKind
from ..model.values import ABSENT, Json, Object, dig, fingerprint
from . import from_openapi

FOLDER = os.path.join(os.path.dirname(__file__), "data")
METADATA = ("meta", "ObjectMeta")


class Node:
    """The facts about one place in an object.

    `plain` names the fields whose Go type is no pointer, so that a zero there means the same as absence.
    `dropped` names those of them that Go also leaves out when it writes the object back, and `omitzero` the
    structs that it leaves out when they are empty. `limits` holds OpenAPI's keywords of validation.
    """

    def __init__(self, facts: Object) -> None:
        self.type: str = facts.get("type", "")
        self.keys: tuple[str, ...] = tuple(facts.get("keys", ()))
        self.is_set: bool = facts.get("set", False)
        self.merges = bool(self.keys) or self.is_set
        self.atomic: bool = facts.get("atomic", self.type == "array" and not self.merges)
        self.opaque: bool = facts.get("opaque", False)
        self.quantity: bool = facts.get("quantity", False)
        self.default: Json = facts.get("default", ABSENT)
        self.dropped: frozenset[str] = frozenset(facts.get("dropped", ()))
        self.plain: frozenset[str] = self.dropped.union(facts.get("plain", ()))
        self.omitzero: Sequence[str] = facts.get("omitzero", ())
        self.limits: Object = facts.get("limits", {})
        self.fields: dict[str, Node] = {}
        self.values: Node | None = None
        self.items: Node | None = None

    @cached_property
    def defaulted(self) -> dict[str, "Node"]:
        return {name: node for name, node in self.fields.items() if node.default is not ABSENT}

    @cached_property
    def holds_defaults(self) -> bool:
        """Whether any field beneath has a default. Only for a CRD's schema, which cannot refer to itself."""
        inner = filter(None, (*self.fields.values(), self.values, self.items))
        return any(node.default is not ABSENT or node.holds_defaults for node in inner)

    @cached_property
    def holds_always_written(self) -> bool:
        inner = filter(None, (*self.fields.values(), self.values, self.items))
        return bool(self.always_written) or any(node.holds_always_written for node in inner)

    @cached_property
    def always_written(self) -> frozenset[str]:
        """The fields that Go writes even if they are not set."""
        return self.plain.difference(self.dropped, self.omitzero)

    def key_of(self, item: Json) -> Hashable:
        """What tells one item of this keyed list from the others."""
        return fingerprint([dig(item, name) for name in self.keys])

    def field(self, name: str) -> "Node":
        return self.fields.get(name) or self.values or self._unknown()

    def item(self) -> "Node":
        return self.items or self._unknown()

    def has(self, path: paths.Path) -> bool:
        """Whether a rule's path, from here, selects anything that the schema knows."""
        if not path or path[0] == paths.BENEATH or self.opaque:
            return True
        step = path[0]
        if isinstance(step, str):
            inner = [self.fields.get(step) or self.values]
        elif isinstance(step, paths.Wild) and step != paths.ANY_ITEM:
            inner = [self.values, *(child for name, child in self.fields.items() if paths.fits(step.text, name))]
        else:
            inner = [self.items]
        return any(child and child.has(path[1:]) for child in inner)

    def _unknown(self) -> "Node":
        return OPAQUE if self.opaque else UNKNOWN


UNKNOWN = Node({})
OPAQUE = Node({"opaque": True})


class Defaulting(StrEnum):
    """What a kind's mutating webhook does beside its defaults (controller-runtime pkg/webhook/admission)."""

    NONE = ""
    """It has no such webhook."""
    SPARES = "spares"
    """It leaves an object as it was written, unless it sets a default."""
    ADDS = "adds"
    """It adds the fields that Go always writes."""
    DROPS = "drops"
    """It also drops those that Go leaves out."""


class Served(NamedTuple):
    """A kind at one API version, as the API server takes it in."""

    root: Node
    release: str
    """The release whose CRD this is, or the empty string for a CRD among the inputs."""
    storage: Node | None
    """The version that it is converted to and stored at, if that is another."""
    defaulting: Defaulting

    @property
    def passes_through_go(self) -> bool:
        """Whether every object is stored as Go's types write it."""
        return self.storage is not None or self.defaulting in (Defaulting.ADDS, Defaulting.DROPS)


def file_name(kind: GroupKind) -> str:
    return f"{kind[1]}.{kind[0] or 'core'}.json"


@cache
def _bundled_files() -> frozenset[str]:
    return frozenset(os.listdir(FOLDER))


@cache
def bundled_kinds() -> list[GroupKind]:
    names = (name.removesuffix(".json").partition(".") for name in sorted(_bundled_files()))
    return [("" if group == "core" else group, kind) for kind, _, group in names]


def bundled_facts(kind: GroupKind) -> Object:
    """The generated facts of a kind, or an empty mapping."""
    return _read(name) if (name := file_name(kind)) in _bundled_files() else {}


def is_custom(kind: GroupKind) -> bool:
    """Whether a CRD defines the kind, and not Kubernetes itself."""
    origins = bundled_facts(kind).get("from", {}).values()
    return "." in kind[0] and not any(origin.startswith("kubernetes-") for origin in origins)


@cache
def _read(name: str) -> Object:
    with open(os.path.join(FOLDER, name), "rb") as file:
        return json.load(file)  # type: ignore[no-any-return]


def _link(table: list[Object], root: int, share: bool) -> Node:
    made: dict[tuple[int, bool], Node] = {}

    def build(index: int, is_named: bool = True) -> Node:
        """Nothing adds a key to a map, so an entry has no default, although Kubernetes' OpenAPI gives it Go's zero."""
        if share and (index, is_named) in made:
            return made[index, is_named]
        facts = table[index]
        node = made[index, is_named] = Node(facts if is_named else facts | {"default": ABSENT})
        node.fields = {name: build(inner) for name, inner in facts.get("fields", {}).items()}
        node.values = build(facts["values"], is_named=False) if "values" in facts else None
        node.items = build(facts["items"]) if "items" in facts else None
        return node

    return build(root)


def of_schema(schema: Object) -> Node:
    """The facts of a bare OpenAPI schema, such as a variable's."""
    table = from_openapi.NodeList()
    return _link(table.nodes, table.add(schema), share=True)


def _with_metadata(root: Node) -> Node:
    root.fields["metadata"] = bundled(METADATA, "v1") or UNKNOWN
    return root


def bundled(kind: GroupKind, version: str) -> Node | None:
    return _linked(kind, version) if version in bundled_facts(kind).get("versions", ()) else None


@cache
def _linked(kind: GroupKind, version: str) -> Node:
    facts = bundled_facts(kind)
    root = _link(facts["nodes"], facts["versions"][version], share=True)
    return root if kind == METADATA else _with_metadata(root)


def _keep_go_facts(node: Node, known: Node) -> None:
    """A CRD cannot say which fields are pointers, so that part of the bundled facts outlives an override."""
    node.plain, node.dropped, node.omitzero = known.plain, known.dropped, known.omitzero
    for name in node.fields.keys() & known.fields.keys():
        _keep_go_facts(node.fields[name], known.fields[name])
    for inner, known_inner in ((node.values, known.values), (node.items, known.items)):
        if inner and known_inner:
            _keep_go_facts(inner, known_inner)


class Schemas:
    """Bundled facts, overridden by CRDs. `crds` is called once, when a custom kind is first looked up."""

    def __init__(self, crds: Callable[[], list[Object]] = list) -> None:
        self._crds = cache(lambda: {from_openapi.crd_kind(crd): crd for crd in crds()})
        self._facts = cache(lambda kind: from_openapi.crd_facts(self._crds()[kind]))
        self._from_crds: dict[tuple[GroupKind, str], Node] = {}

    @classmethod
    def of(cls, context: Context, crds: list[Object]) -> "Schemas":
        """The cluster's CRD wins over Git's, since it is the one in force; one given outright wins over both."""
        return cls(lambda: [*context.desired.all(CRD).values(), *context.live.all(CRD).values(), *crds])

    def definitions(self) -> list[Object]:
        """The CRD in force for each kind that has one among the inputs."""
        return list(self._crds().values())

    def definition(self, kind: GroupKind) -> Object | None:
        return self._crds().get(kind) if "." in kind[0] else None

    def after_sync(self, context: Context) -> "Schemas":
        """The same, but Git's CRD of a kind wins, since a sync brings that along."""
        return Schemas(lambda: [*self.definitions(), *context.desired.all(CRD).values()])

    def served(self, kind: GroupKind, version: str) -> Served | None:
        """None unless the facts hold all that the API server validates by."""
        given, known = self._facts_of(kind), bundled_facts(kind)
        facts = given or known
        if "storage" not in facts or version not in facts["versions"]:
            return None
        release = "" if given else known["from"][version]
        is_of_another_release = not given and release != known["from"][facts["storage"]]
        storage = None if facts["storage"] == version or is_of_another_release else self.find(kind, facts["storage"])
        return Served(self.root(kind, version), release, storage, Defaulting(known.get("defaulting", "")))

    def _facts_of(self, kind: GroupKind) -> Object:
        return self._facts(kind) if self.definition(kind) else {}

    def find(self, kind: GroupKind, version: str) -> Node | None:
        facts = self._facts_of(kind)
        if version not in facts.get("versions", ()):
            return bundled(kind, version)
        if (kind, version) not in self._from_crds:
            root = _link(facts["nodes"], facts["versions"][version], share=False)
            _keep_go_facts(root, bundled(kind, version) or UNKNOWN)
            self._from_crds[kind, version] = _with_metadata(root)
        return self._from_crds[kind, version]

    def describes(self, kind: GroupKind) -> bool:
        return bool(bundled_facts(kind) or self._facts_of(kind))

    def root(self, kind: GroupKind, version: str) -> Node:
        return self.find(kind, version) or _with_metadata(Node({}))

    def namespaced(self, kind: GroupKind) -> bool | None:
        """Whether objects of the kind live in a namespace, or None if nothing says."""
        return (self._facts_of(kind) or bundled_facts(kind)).get("namespaced")
