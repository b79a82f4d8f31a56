"""The Flux Operator's ResourceSet: templates of objects, filled in for each set of inputs.

This restates flux-operator internal/builder/resourceset.go and internal/inputs.
"""

import itertools
import json
import math
import re
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import NamedTuple, Self

import yaml

from capi_normalizers import Identity, InputError
from capi_normalizers.kubeyaml import reader, scalars, writer
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, leaves, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render.sandbox import Job, Output
from ...render.source_tree import NotAtHand, RenderError
from ...sources import label_selector
from ...system.texts import Source
from .. import templates
from ..context import HostContext, NotInGit
from ..host import Host
from ..template_paths import TemplatePaths
from .sources import FluxHost, with_common_metadata

GROUP = "fluxcd.controlplane.io"
_PROVIDER = (GROUP, "ResourceSetInputProvider")
_MOST_INPUTS = 10_000
_ACTION = re.compile(r"(?s)<<.*?(?:>>|\Z)")
_STRING_OR_CALL = re.compile(r'("(?:\\.|[^"\\])*+"?|`[^`]*`)|(?<![\w.$])inputs(?=\.)')
_INPUTS = ContextVar[Object]("inputs")


def is_disabled(host: Object) -> bool:
    """The operator's objects are suspended by an annotation."""
    return text_at(objects.annotations(host), f"{GROUP}/reconcile").lower() == "disabled"


def _has_mark(obj: Object, name: str, value: str) -> bool:
    holders = (objects.labels(obj), objects.annotations(obj))
    return any(text_at(holder, f"{GROUP}/{name}").lower() == value for holder in holders)


class Step(NamedTuple):
    """A ResourceSet without `steps` is one."""

    resources: list[str]
    resources_template: str

    @classmethod
    def parse(cls, stated: Object) -> Self:
        return cls(list(map(_as_template, list_at(stated, "resources"))), text_at(stated, "resourcesTemplate"))

    def built(self, inputs: list[Object], allowance: templates.Allowance) -> dict[Identity, Object]:
        """Of two objects with one name, the first counts."""
        made: dict[Identity, Object] = {}
        for template, one in itertools.product(filter(None, (*self.resources, self.resources_template)), inputs):
            allowance.spend(len(text := _filled(template, one)))
            for document in reader.read(text, "what its template makes"):
                for obj in map(map_at, list_at(document.value, "items") or [document.value]):
                    if objects.annotations(obj).get(f"{GROUP}/reconcile") != "disabled":
                        made.setdefault(objects.identify(obj), obj)
        return made


class ResourceSet(FluxHost):
    kind = (GROUP, "ResourceSet")
    tool = Tool.OTHER
    label_prefix = f"resourceset.{GROUP}"
    selector_of_marks = f"resourceset.{GROUP}/name"
    is_delivered_by_others = True
    spares_what_another_took = True
    keep_mark = f"the annotation {GROUP}/prune: disabled"
    way_to_orphan = f"give the ResourceSet the annotation {GROUP}/reconcile: disabled"

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec = map_at(obj, "spec")
        self.is_suspended = is_disabled(obj)
        self._steps = [Step.parse(map_at(step)) for step in list_at(spec, "steps") or [spec]]
        self._has_two_forms = bool(list_at(spec, "steps")) and any(Step.parse(spec))
        self._own_inputs = list(map(map_at, list_at(spec, "inputs")))
        self._inputs_from = list(map(map_at, list_at(spec, "inputsFrom")))
        self._permutes = text_at(spec, "inputStrategy", "name") == "Permute"
        self._includes_empty_providers = map_at(spec, "inputStrategy").get("includeEmptyProviders") is True
        self._common_metadata = map_at(spec, "commonMetadata")

    def prunes(self, obj: Object) -> bool:
        return not _has_mark(obj, "prune", "disabled")

    def cascades_to(self, obj: Object) -> bool:
        """As uninstall in flux-operator internal/controller/resourceset_controller.go."""
        return not self.is_suspended and self.prunes(obj)

    def forces(self, obj: Object) -> bool:
        return _has_mark(obj, "force", "enabled")

    def jobs(self, context: HostContext) -> Iterator[Job]:
        made = self.generated(context)
        name = f"<the templates of {self.name}>"
        yield Job(lambda: Output([Source(name, "---\n".join(map(writer.dump, made)), "utf-8")]), runs_a_program=False)

    def generated(self, context: HostContext) -> list[Object]:
        """All of its objects, since it takes no renderer to know the hosts and sources among them."""
        try:
            return self._objects(context)
        except InputError as error:
            if context.is_last_resort or not isinstance(error, NotInGit):
                texts = (text for step in self._steps for text in (*step.resources, step.resources_template))
                named = TemplatePaths()
                named.add_those_in(_ACTION.sub("*", "\n".join(texts)))
                named.read(context)
            raise

    def _objects(self, context: HostContext) -> list[Object]:
        if self._has_two_forms:
            raise RenderError("it has steps beside resources or a resourcesTemplate, which the operator refuses")
        inputs, made = self._inputs(context), dict[Identity, Object]()
        if self._inputs_from and not inputs:
            return []
        allowance = templates.Allowance(context)
        for step in self._steps:
            built = step.built(inputs or [{}], allowance)
            for identity in sorted(made.keys() & built.keys()):
                raise RenderError(f"two of its steps make {identity}")
            made |= built
        owner = {f"{self.label_prefix}/{key}": getattr(self.identity, key) for key in ("name", "namespace")}
        common = merged({"labels": owner}, self._common_metadata)
        return [with_common_metadata(_with_copied_data(obj, context, allowance), common) for obj in made.values()]

    def _inputs(self, context: HostContext) -> list[Object]:
        providers = [(self.obj, self._own_inputs), *((one, [_static_input(one)]) for one in self._providers(context))]
        named = [
            (text_at(obj, "metadata", "name"), [one | {"provider": self._described(obj)} for one in inputs])
            for obj, inputs in providers
            if inputs or self._includes_empty_providers
        ]
        return _permuted(named) if self._permutes else [one for _, inputs in named for one in inputs]

    def _described(self, provider: Object) -> Object:
        place = {"name": text_at(provider, "metadata", "name"), "namespace": self.identity.namespace}
        return {"apiVersion": provider["apiVersion"], "kind": provider["kind"]} | place

    def _providers(self, context: HostContext) -> list[Object]:
        namespace, names = self.identity.namespace, set()
        for reference in self._inputs_from:
            if name := text_at(reference, "name"):
                names.add(name)
                continue
            selector = map_at(reference, "selector")
            beside = (one for one in context.find_all(_PROVIDER) if objects.identify(one).namespace in ("", namespace))
            chosen = [one for one in beside if label_selector.admits(selector, objects.labels(one))]
            if not chosen:
                raise NotAtHand("no ResourceSetInputProvider in Git matches the selector of its inputsFrom")
            names |= {objects.identify(one).name for one in chosen}
        return [map_at(context.find(Identity(*_PROVIDER, namespace, name))) for name in sorted(names)]


def _static_input(provider: Object) -> Object:
    """It lacks `id`, which the operator makes of the provider's UID. A template that uses that fails."""
    if text_at(provider, "spec", "type") != "Static":
        raise NotAtHand(f"{objects.identify(provider)} asks a service, and only a Static provider is followed")
    return {key: value for key, value in map_at(provider, "spec", "defaultValues").items() if key != "id"}


def _permuted(providers: list[tuple[str, list[Object]]]) -> list[Object]:
    if math.prod(len(inputs) for _, inputs in providers) > _MOST_INPUTS:
        raise RenderError(f"its inputs give more than {_MOST_INPUTS:,} permutations")
    keys = ["_".join(re.findall("[a-z0-9]+", name)) for name, _ in providers]
    permutations = []
    for choice in itertools.product(*(enumerate(inputs) for _, inputs in providers)) if providers else ():
        places = "/".join(f"{key}={index}" for key, (index, _) in zip(keys, choice, strict=True))
        scoped = {key: one for key, (_, one) in zip(keys, choice, strict=True)}
        permutations.append(scoped | {"id": str(zlib.adler32(places.encode()))})
    return permutations


def _with_copied_data(obj: Object, context: HostContext, allowance: templates.Allowance) -> Object:
    """A Secret's original is seldom in Git, and the copy then has no data that is compared."""
    namespace, _, name = text_at(objects.annotations(obj), f"{GROUP}/copyFrom").partition("/")
    kind = objects.group_kind(obj)
    if not name or kind not in (objects.SECRET, ("", "ConfigMap")):
        return obj
    original = context.find(Identity(*kind, namespace, name), is_optional=kind == objects.SECRET) or {}
    data = _data_of(original)
    allowance.spend(sum(len(str(value)) for _, value in leaves(data)))
    return {key: original[key] for key in ("type",) if key in original} | obj | data


def _data_of(obj: Object) -> Object:
    return {key: obj[key] for key in ("data", "stringData", "binaryData") if key in obj}


def _slugify(name: str) -> str:
    return templates.slug(name, 63)


def _inputs() -> Object:
    return _INPUTS.get()


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "inputs": _inputs,
    "slugify": _slugify,
    "toYaml": templates.to_yaml,
    "mustToYaml": templates.to_yaml,
}


def _filled(template: str, inputs: Object) -> str:
    def with_parentheses(action: re.Match[str]) -> str:
        """gotpl takes a field of a function's result only so."""
        return _STRING_OR_CALL.sub(lambda found: found[1] or "(inputs)", action[0])

    _INPUTS.set(json.loads(json.dumps(inputs), parse_int=float))  # As Go decodes numbers.
    return templates.rendered(_ACTION.sub(with_parentheses, template), {}, _FUNCTIONS, True, ("<<", ">>"))


class _GoDumper(yaml.SafeDumper):
    """It quotes a string only where Go would. What a template puts into an unquoted one is read as YAML."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else '"' if scalars.needs_quotes(data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_GoDumper.add_representer(str, _GoDumper.represent_str)


def _as_template(resource: Json) -> str:
    return yaml.dump(resource, Dumper=_GoDumper, width=math.inf, allow_unicode=True)
