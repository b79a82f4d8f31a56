"""What Cluster API's webhook refuses in a ClusterClass by itself.

This restates clusterclass.go and patch_validation.go in cluster-api core/webhooks/admission.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..model import units
from ..model.errors import Unknowable
from ..model.paths import Path
from ..model.values import Json, Object, list_at, map_at, text_at
from ..rules.rule import EffectName
from ..topology import desired_state, patches, sections, variables
from ..topology.blueprint import Blueprint
from ..topology.sections import SLOTS, WORKERS, Section, Slot
from ..validation.misfits import is_placeholder
from . import Refusal, by_schema, in_variables

_EXTENSIONS = ("generatePatchesExtension", "validateTopologyExtension")
_OF_ANY_GROUP = r"name|replicas|version|metadata\.(labels|annotations)"
_BUILTIN = re.compile(
    r"builtin(\.cluster(\.(name|namespace|uid|metadata\.(labels|annotations)|network(\.(serviceDomain|services|pods))?"
    r"|topology(\.(class|classNamespace|version|classRef\.(name|namespace)))?))?"
    rf"|\.controlPlane(\.({_OF_ANY_GROUP}|machineTemplate\.infrastructureRef\.name))?"
    rf"|\.machine(Deployment|Pool)(\.({_OF_ANY_GROUP}|class|topologyName|(bootstrap\.config|infrastructure)Ref\.name))?)?"
)


def refusals(blueprint: Blueprint, before: Blueprint | None) -> Iterator[Refusal]:
    """What has not changed is trusted as far as checking it would need a slow import."""
    owner, earlier = blueprint.obj, before.obj if before else {}
    keyed = [(("spec", name), "name") for name in ("variables", "patches")]
    for path, field in [*keyed, *((("spec", "workers", section.value), "class") for section in WORKERS)]:
        uses = Counter(text_at(item, field) for item in list_at(owner, *path))
        yield from (Refusal(path, f"holds the {field} {name} twice") for name, count in uses.items() if count > 1)
    for (section, name), entry in blueprint.parts.items():
        if not before or entry != before.parts.get((section, name)):
            yield from _part_refusals(section, entry, sections.class_path(section, name))
    for name, variable in blueprint.definitions.inline.items():
        admitted = before.definitions.inline.get(name) if before else None
        if variable != admitted:
            known = set(in_variables.refusals(admitted)) if admitted else set()
            yield from (refusal for refusal in in_variables.refusals(variable) if refusal not in known)
    earlier_patches = sections.named(list_at(earlier, "spec", "patches"))
    for name, patch in sections.named(list_at(owner, "spec", "patches")).items():
        complaints = list(_patch_complaints(patch, blueprint))
        if patch != earlier_patches.get(name) and not _templates_parse(patch):
            complaints.append("has a template that cannot be parsed")
        yield from (Refusal(("spec", "patches", variables.key(name)), complaint) for complaint in complaints)
    for complaint in _version_complaints(list_at(owner, "spec", "kubernetesVersions")):
        yield Refusal(("spec", "kubernetesVersions"), complaint)


def _part_refusals(section: Section, entry: Object, path: Path) -> Iterator[Refusal]:
    for reference in filter(None, (sections.reference(entry, slot) for slot in SLOTS[section])):
        if not text_at(reference, "kind").endswith("Template"):
            yield Refusal(path, "refers to a kind that is no template")
    has_no_machines = section is Section.CONTROL_PLANE and not sections.reference(entry, Slot.MACHINES)
    if has_no_machines and desired_state.defined_health_check(entry):
        yield Refusal((*path, "healthCheck"), "needs machineInfrastructure")
    yield from (refusal.beneath(path) for refusal in by_schema.of_labels(entry))
    if (template := text_at(entry, "naming", "template")) and not is_placeholder(template):
        yield from (refusal.beneath((*path, "naming", "template")) for refusal in _naming_refusals(section, template))


def _naming_refusals(section: Section, template: str) -> Iterator[Refusal]:
    from ..validation import naming

    try:
        own = {section.singular: {"topologyName": "topology"}} if section in WORKERS else {}
        if complaint := naming.complaint(template, own):
            yield Refusal((), complaint)
    except Unknowable as doubt:
        yield Refusal((), f"was not checked: {doubt}", effect=EffectName.UNKNOWN)


def _version_complaints(listed: list[Json]) -> Iterator[str]:
    versions = [units.release(one) for one in listed if not is_placeholder(one)]
    if not all(versions):
        yield "holds something that is no version"
    for earlier, later in pairwise(filter(None, versions)):
        if later < earlier or (later == earlier and later.build == earlier.build):
            yield f"must rise, and {later} follows {earlier}"
        elif later.minor > earlier.minor + 1:
            yield f"lacks a minor version between {earlier} and {later}"


def _templates_parse(patch: Object) -> bool:
    operations = (one for definition in list_at(patch, "definitions") for one in list_at(definition, "jsonPatches"))
    texts = [text_at(patch, "enabledIf"), *(text_at(operation, "valueFrom", "template") for operation in operations)]
    if not any(texts):
        return True
    from ..gotemplate import go_templates

    return all(map(go_templates.parses, texts))


def _patch_complaints(patch: Object, blueprint: Blueprint) -> Iterator[str]:
    if text_at(patch, "name") in ("", "inline"):
        yield "needs another name"
    if bool(list_at(patch, "definitions")) == bool(map_at(patch, "external")):
        yield "needs either definitions or external"
    elif (external := map_at(patch, "external")) and not any(map(external.get, _EXTENSIONS)):
        yield f"needs {' or '.join(_EXTENSIONS)}"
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
        for name in list_at(resources, field, "names"):
            wishes[f"{field} {name}"] = {field: {"names": [name]}}
            if str(name).count("*") > 1 or "*" in str(name)[1:-1]:
                yield f"selects {field} {name}; a name may hold one `*`, at its start or its end"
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
    if any(op != "add" or step.strip("+-0") for step in path.split("/") if re.fullmatch("[+-]?[0-9]+", step)):
        yield f"has an index in {path}; a list can only be added to, at 0 or at -"


def _value_complaints(operation: Object, blueprint: Blueprint) -> Iterator[str]:
    name, template = (text_at(operation, "valueFrom", field) for field in ("variable", "template"))
    if (operation.get("value") is not None) + bool(name) + bool(template) != 1:
        yield "has an operation that needs exactly one of value, valueFrom.variable and valueFrom.template"
    if name and not _BUILTIN.fullmatch(name) and re.split(r"[.\[]", name)[0] not in blueprint.definitions.inline:
        yield f"reads the variable {name}, which is not defined"
