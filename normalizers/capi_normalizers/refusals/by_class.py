"""What Cluster API's webhooks refuse in a Cluster and in a ClusterClass, each in the light of the other.

This restates cluster.go, clusterclass.go and patch_validation.go in cluster-api core/webhooks/admission, and
internal/topology/check/compatibility.go. What needs no class is in the packs.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from weakref import WeakKeyDictionary

from ..model import objects
from ..model.objects import Identity
from ..model.paths import Path
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from ..topology import desired_state, patches, sections, variables
from ..topology.blueprint import Blueprint, ClusterScope
from ..topology.desired_state import GroupTopology
from ..topology.sections import SLOTS, TOPOLOGY, WORKERS, Section, Slot
from ..topology.variables import Definitions
from . import Refusal, by_schema

_NO_VERSION_CHECK = f"unsafe.topology.{objects.CORE_GROUP}/disable-update-version-check"
_CHECKED: WeakKeyDictionary[Definitions, dict[tuple[str, str], list[Refusal]]] = WeakKeyDictionary()
_OF_ANY_GROUP = r"name|replicas|version|metadata\.(labels|annotations)"
_BUILTIN = re.compile(
    r"builtin(\.cluster(\.(name|namespace|uid|metadata\.(labels|annotations)|network(\.(serviceDomain|services|pods))?"
    r"|topology(\.(class|classNamespace|version|classRef\.(name|namespace)))?))?"
    rf"|\.controlPlane(\.({_OF_ANY_GROUP}|machineTemplate\.infrastructureRef\.name))?"
    rf"|\.machine(Deployment|Pool)(\.({_OF_ANY_GROUP}|class|topologyName|(bootstrap\.config|infrastructure)Ref\.name))?)?"
)


def of_class(before: Blueprint | None, after: Blueprint | None, users: Mapping[Identity, Object]) -> Iterator[Refusal]:
    """`users` are the Clusters that name the class after the sync, at v1beta2."""
    if not after:
        if users:
            yield Refusal((), f"it cannot be deleted while {next(iter(users))} uses it")
        return
    known = set(_class_refusals(before, before)) if before else set()
    yield from (refusal for refusal in _class_refusals(after, before) if refusal not in known)
    if not before:
        return
    yield from _incompatibilities(before, after)
    if before.parts == after.parts and not list_at(after.obj, "spec", "kubernetesVersions"):
        return
    for user, cluster in users.items():
        for misfit in _misfits(cluster, after):
            if misfit not in _misfits(cluster, before):
                yield Refusal((), f"{user} uses it, and its {misfit}")


def of_cluster(before: ClusterScope | None, after: ClusterScope, live: Object | None) -> Iterator[Refusal]:
    """`live` is the Cluster with its status."""
    yield from _repeated_names(after.cluster)
    if before and desired_state.version_of(before.cluster) != desired_state.version_of(after.cluster):
        is_behind = any(desired_state.is_behind(live, one) for one in (Section.CONTROL_PLANE, Section.DEPLOYMENTS))
        if is_behind and _NO_VERSION_CHECK not in objects.annotations(after.cluster):
            yield Refusal((*TOPOLOGY, "version"), "cannot change before every machine has the present one")
    if not after.blueprint:
        return
    yield from _misfits(after.cluster, after.blueprint)
    yield from of_variables(after.cluster, after.blueprint.definitions, before.cluster if before else None)
    if before and before.blueprint and before.blueprint.identity != after.blueprint.identity:
        for misfit in _incompatibilities(before.blueprint, after.blueprint):
            yield Refusal((*TOPOLOGY, "classRef"), f"names a class that does not fit the old one: {misfit}")


def of_variables(cluster: Object, definitions: Definitions, before: Object | None = None) -> Iterator[Refusal]:
    """`cluster` has its defaults. `before` is for variables that may not change."""
    earlier = variables.lists_of(before) if before else {}
    for path, listed in variables.lists_of(cluster).items():
        stated, formerly = sections.named(listed), sections.named(earlier.get(path, []))
        if len(stated) < len(listed):
            yield Refusal(path, "holds a name twice")
        for name, entry in stated.items():
            place = (*path, variables.key(name))
            if name in definitions.by_name:
                for misfit in _value_misfits(definitions, name, entry.get("value"), dig(formerly, name, "value")):
                    yield misfit.beneath((*place, "value"))
            elif definitions.is_whole:
                yield Refusal(place, "is not defined in the class")
    stated = sections.named(list_at(cluster, *TOPOLOGY, "variables"))
    for name, definition in definitions.by_name.items():
        if definition.is_required and name not in stated:
            yield Refusal((*variables.VARIABLES, variables.key(name)), "is required by the class")


def _value_misfits(definitions: Definitions, name: str, value: Json, before: Json) -> list[Refusal]:
    """A fleet shares most of its values, so each is checked once."""
    checked = _CHECKED.setdefault(definitions, {})
    if (case := (name, repr((value, before)))) not in checked:
        checked[case] = list(by_schema.misfits(value, definitions.by_name[name].schema, before))
    return checked[case]


def _class_refusals(blueprint: Blueprint, before: Blueprint | None) -> Iterator[Refusal]:
    """A patch or a variable that has not changed is trusted as far as checking it would need a slow import."""
    owner, earlier = blueprint.obj, before.obj if before else {}
    keyed = [(("spec", name), "name") for name in ("variables", "patches")]
    for path, field in [*keyed, *((("spec", "workers", section.value), "class") for section in WORKERS)]:
        uses = Counter(text_at(item, field) for item in list_at(owner, *path))
        yield from (Refusal(path, f"holds the {field} {name} twice") for name, count in uses.items() if count > 1)
    for (section, name), entry in blueprint.parts.items():
        yield from _part_refusals(section, entry, sections.class_path(section, name))
    for variable in list_at(owner, "spec", "variables"):
        if variable not in list_at(earlier, "spec", "variables"):
            yield from _definition_refusals(variable)
    for name, patch in sections.named(list_at(owner, "spec", "patches")).items():
        complaints = list(_patch_complaints(patch, blueprint))
        if patch not in list_at(earlier, "spec", "patches") and not _templates_parse(patch):
            complaints.append("has a template that cannot be parsed")
        yield from (Refusal(("spec", "patches", variables.key(name)), complaint) for complaint in complaints)


def _incompatibilities(before: Blueprint, after: Blueprint) -> Iterator[Refusal]:
    """Only a bootstrap template may change its kind, be it in one class or from one class to another."""
    for (section, name), entry in after.parts.items():
        for slot in (slot for slot in SLOTS[section] if slot is not Slot.BOOTSTRAP and (section, name) in before.parts):
            old, new = (
                objects.group_kind(sections.reference(one, slot)) for one in (before.parts[section, name], entry)
            )
            if old != new:
                path = (*sections.class_path(section, name), *filter(None, [slot.value]))
                yield Refusal(path, f"cannot change its template's kind from {old[1] or 'none'} to {new[1] or 'none'}")


def _part_refusals(section: Section, entry: Object, path: Path) -> Iterator[Refusal]:
    for reference in filter(None, (sections.reference(entry, slot) for slot in SLOTS[section])):
        if not text_at(reference, "kind").endswith("Template"):
            yield Refusal(path, "refers to a kind that is no template")
    has_no_machines = section is Section.CONTROL_PLANE and not sections.reference(entry, Slot.MACHINES)
    if has_no_machines and desired_state.defined_health_check(entry):
        yield Refusal((*path, "healthCheck"), "needs machineInfrastructure")


def _definition_refusals(variable: Json) -> Iterator[Refusal]:
    name, schema = text_at(variable, "name"), map_at(variable, "schema", "openAPIV3Schema")
    path = ("spec", "variables", variables.key(name))
    if name == "builtin" or "." in name:
        yield Refusal(path, "has a name that is reserved, or holds a dot")
    if (default := dig(schema, "default")) is not ABSENT:
        for misfit in by_schema.misfits(default, schema):
            yield misfit.beneath((*path, "schema", "openAPIV3Schema", "default"))


def _templates_parse(patch: Object) -> bool:
    operations = (one for definition in list_at(patch, "definitions") for one in list_at(definition, "jsonPatches"))
    texts = [text_at(patch, "enabledIf"), *(text_at(operation, "valueFrom", "template") for operation in operations)]
    if not any(texts):
        return True
    from ..topology import go_templates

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


def _misfits(cluster: Object, blueprint: Blueprint) -> Iterator[Refusal]:
    """What the class's own webhook also checks, for each Cluster that uses it."""
    found = desired_state.groups_of(cluster, blueprint)
    offered = list_at(blueprint.obj, "spec", "kubernetesVersions")
    if offered and found[Section.INFRASTRUCTURE, ""].version not in offered:
        yield Refusal((*TOPOLOGY, "version"), "is not among the class's kubernetesVersions")
    for group in found.values():
        yield from _group_misfits(group, blueprint)


def _group_misfits(group: GroupTopology, blueprint: Blueprint) -> Iterator[Refusal]:
    if (group.section, group.worker_class) not in blueprint.parts:
        yield Refusal((*group.path, "class"), f"names the worker class {group.worker_class}, which the class lacks")
    if dig(group.entry, "healthCheck", "enabled") is True and not desired_state.health_check(group):
        yield Refusal((*group.path, "healthCheck"), "is enabled, and neither the Cluster nor the class defines one")
    has_no_machines = group.section is Section.CONTROL_PLANE and Slot.MACHINES not in group.templates
    if has_no_machines and desired_state.defined_health_check(group.entry):
        yield Refusal((*group.path, "healthCheck"), "needs a class whose control plane has machines")
    is_autoscaled = not map_at(group.metadata, "annotations").keys().isdisjoint(objects.AUTOSCALER_BOUNDS)
    if group.section is Section.DEPLOYMENTS and is_autoscaled and dig(group.entry, "replicas") is not ABSENT:
        yield Refusal((*group.path, "replicas"), "cannot be set on a group with the autoscaler's annotations")


def _repeated_names(cluster: Object) -> Iterator[Refusal]:
    for path in ((*TOPOLOGY, "workers", section.value) for section in WORKERS):
        if len(sections.named(list_at(cluster, *path))) < len(list_at(cluster, *path)):
            yield Refusal(path, "holds a name twice")
