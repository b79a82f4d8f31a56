"""What Cluster API's webhook refuses in a ClusterClass."""

import re
from collections import Counter
from collections.abc import Iterator

from ..model import objects
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from . import generated, openapi, patches, sections, variables
from .blueprint import Blueprint
from .sections import SLOTS, WORKERS, Section, Slot
from .variables import Fault

_OF_ANY_GROUP = r"name|replicas|version|metadata\.(labels|annotations)"
_BUILTIN = re.compile(
    r"builtin(\.cluster(\.(name|namespace|uid|metadata\.(labels|annotations)|network(\.(serviceDomain|services|pods))?"
    r"|topology(\.(class|classNamespace|version|classRef\.(name|namespace)))?))?"
    rf"|\.controlPlane(\.({_OF_ANY_GROUP}|machineTemplate\.infrastructureRef\.name))?"
    rf"|\.machine(Deployment|Pool)(\.({_OF_ANY_GROUP}|class|topologyName|(bootstrap\.config|infrastructure)Ref\.name))?)?"
)


def faults(blueprint: Blueprint, before: Blueprint | None) -> Iterator[Fault]:
    """A patch or a variable that has not changed is trusted as far as checking it would need a slow import."""
    owner, earlier = blueprint.obj, before.obj if before else {}
    keyed = [(("spec", name), "name") for name in ("variables", "patches")]
    for path, field in [*keyed, *((("spec", "workers", section.value), "class") for section in WORKERS)]:
        uses = Counter(text_at(item, field) for item in list_at(owner, *path))
        yield from (Fault(path, f"holds the {field} {name} twice") for name, count in uses.items() if count > 1)
    for (section, name), entry in blueprint.parts.items():
        yield from _part_faults(section, entry, sections.class_path(section, name))
    for variable in list_at(owner, "spec", "variables"):
        if variable not in list_at(earlier, "spec", "variables"):
            yield from _variable_faults(variable)
    for name, patch in sections.named(list_at(owner, "spec", "patches")).items():
        complaints = list(_patch_complaints(patch, blueprint))
        if patch not in list_at(earlier, "spec", "patches") and not _templates_parse(patch):
            complaints.append("has a template that cannot be parsed")
        yield from (Fault(("spec", "patches", variables.key(name)), complaint) for complaint in complaints)


def incompatibilities(before: Blueprint, after: Blueprint) -> Iterator[Fault]:
    """Only a bootstrap template may change its kind, be it in one class or from one class to another."""
    for (section, name), entry in after.parts.items():
        for slot in (slot for slot in SLOTS[section] if slot is not Slot.BOOTSTRAP and (section, name) in before.parts):
            old, new = (
                objects.group_kind(sections.reference(one, slot)) for one in (before.parts[section, name], entry)
            )
            if old != new:
                path = (*sections.class_path(section, name), *filter(None, [slot.value]))
                yield Fault(path, f"cannot change its template's kind from {old[1] or 'none'} to {new[1] or 'none'}")


def _part_faults(section: Section, entry: Object, path: Path) -> Iterator[Fault]:
    for reference in filter(None, (sections.reference(entry, slot) for slot in SLOTS[section])):
        if not text_at(reference, "kind").endswith("Template"):
            yield Fault(path, "refers to a kind that is no template")
    has_no_machines = section is Section.CONTROL_PLANE and not sections.reference(entry, Slot.MACHINES)
    if has_no_machines and generated.defined_health_check(entry):
        yield Fault((*path, "healthCheck"), "needs machineInfrastructure")


def _variable_faults(variable: Json) -> Iterator[Fault]:
    name, schema = text_at(variable, "name"), map_at(variable, "schema", "openAPIV3Schema")
    path = ("spec", "variables", variables.key(name))
    if name == "builtin" or "." in name:
        yield Fault(path, "has a name that is reserved, or holds a dot")
    if (default := dig(schema, "default")) is not ABSENT:
        for misfit in openapi.misfits(default, schema):
            yield Fault((*path, "schema", "openAPIV3Schema", "default", *misfit.location), misfit.complaint)


def _templates_parse(patch: Object) -> bool:
    operations = (one for definition in list_at(patch, "definitions") for one in list_at(definition, "jsonPatches"))
    texts = [text_at(patch, "enabledIf"), *(text_at(operation, "valueFrom", "template") for operation in operations)]
    if not any(texts):
        return True
    from . import go_templates

    return all(map(go_templates.parses, texts))


def _patch_complaints(patch: Object, blueprint: Blueprint) -> Iterator[str]:
    if text_at(patch, "name") in ("", "inline"):
        yield "needs another name"
    if bool(list_at(patch, "definitions")) == bool(map_at(patch, "external")):
        yield "needs either definitions or external"
    for definition in list_at(patch, "definitions"):
        yield from _selector_complaints(map_at(definition, "selector"), blueprint)
        for operation in list_at(definition, "jsonPatches"):
            yield from _path_complaints(text_at(operation, "op"), text_at(operation, "path"))
            if text_at(operation, "op") in ("add", "replace"):
                yield from _value_complaints(operation, blueprint)


def _selector_complaints(selector: Object, blueprint: Blueprint) -> Iterator[str]:
    """Each thing that a selector names must match a template by itself."""
    resources = map_at(selector, "matchResources")
    wishes: dict[str, Object] = {
        name: {name: True} for name in ("infrastructureCluster", "controlPlane") if resources.get(name) is True
    }
    for field in (f"{section.singular}Class" for section in WORKERS):
        wishes |= {f"{field} {name}": {field: {"names": [name]}} for name in list_at(resources, field, "names")}
    if not wishes:
        yield "has a selector that names nothing"
    for words, wish in wishes.items():
        if not any(
            patches.selects(selector | {"matchResources": wish}, sections.reference(entry, slot), section, name)
            for (section, name), entry in blueprint.parts.items()
            for slot in SLOTS[section]
        ):
            yield f"selects {words}, which has no template of the selector's kind and API version"


def _path_complaints(op: str, path: str) -> Iterator[str]:
    if op not in ("add", "replace", "remove"):
        yield "has an operation other than add, replace and remove"
    if not path.startswith("/spec"):
        yield f"has the path {path}, which is outside /spec"
    if any(op != "add" or step.strip("0") for step in path.split("/") if step.isdecimal()):
        yield f"has an index in {path}; a list can only be added to, at 0 or at -"


def _value_complaints(operation: Object, blueprint: Blueprint) -> Iterator[str]:
    name, template = (text_at(operation, "valueFrom", field) for field in ("variable", "template"))
    if ("value" in operation) + bool(name) + bool(template) != 1:
        yield "has an operation that needs exactly one of value, valueFrom.variable and valueFrom.template"
    defined = sections.named(list_at(blueprint.obj, "spec", "variables"))
    if name and not _BUILTIN.fullmatch(name) and re.split(r"[.\[]", name)[0] not in defined:
        yield f"reads the variable {name}, which is not defined"
