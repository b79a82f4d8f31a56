"""A ClusterClass made ready for use: each of its templates, with the patches that it gets.

Upstream builds this in cluster-api core/reconcilers/topology/cluster/blueprint.go.
"""

import json
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from ..clusterapi import references
from ..model import objects
from ..model.objects import GroupKind, Identity
from ..model.values import Location, Object, list_at, map_at, text_at
from . import patches, sections
from .sections import Section, Slot
from .variables import Definitions

FindTemplate = Callable[[Identity, str], Object | None]
"""Takes an identity, and the API version to bring the template into."""


class PatchedTemplate:
    """One template of a class, and the patches that it gets in one place. `template` is None if no input holds it."""

    def __init__(self, identity: Identity, template: Object | None, applicable: tuple[patches.ClassPatch, ...]) -> None:
        self.identity = identity
        self.template = template
        self.patches = applicable
        self.reads: list[Location] = sorted({place for patch in applicable for place in patch.reads()}, key=str)
        content = {name: template.get(name) for name in ("apiVersion", "kind", "spec")} if template else identity
        self.digest = json.dumps([content, applicable], sort_keys=True)
        """Equal for two templates that make the same of the same variables, whatever their names."""


class Blueprint:
    """`obj` is a ClusterClass at v1beta2, and `status` that of the live one, if there is one."""

    def __init__(self, obj: Object, status: Object, find: FindTemplate) -> None:
        self.obj = obj
        self.identity = objects.identify(obj)
        self.parts = sections.of_class(obj)
        self.definitions = Definitions(obj, status)
        self._find = find
        self._templates: dict[tuple[Section, str], dict[Slot, PatchedTemplate]] = {}

    @cached_property
    def external_patches(self) -> list[Object]:
        listed = list_at(self.obj, "spec", "patches")
        return [patch for patch in listed if text_at(patch, "external", "generatePatchesExtension")]

    @cached_property
    def validating_extensions(self) -> list[str]:
        listed = list_at(self.obj, "spec", "patches")
        return [name for patch in listed if (name := text_at(patch, "external", "validateTopologyExtension"))]

    @cached_property
    def missing_templates(self) -> list[Identity]:
        used = (one for part in self.parts for one in self.templates(*part).values())
        return sorted({one.identity for one in used if one.template is None})

    @cached_property
    def template_versions(self) -> set[tuple[GroupKind, str]]:
        """The kinds of its templates, each with the API version at which the controller asks for it."""
        return {(one.target.group_kind, one.version) for one in references.of(self.obj) if one.version}

    def templates(self, section: Section, worker_class: str) -> dict[Slot, PatchedTemplate]:
        if (part := (section, worker_class)) not in self._templates:
            entry = self.parts.get(part, {})
            named = {slot: sections.reference(entry, slot) for slot in sections.SLOTS[section]}
            self._templates[part] = {slot: self._template(one, *part) for slot, one in named.items() if one}
        return self._templates[part]

    def _template(self, reference: Object, section: Section, worker_class: str) -> PatchedTemplate:
        identity = Identity(*objects.group_kind(reference), self.identity.namespace, text_at(reference, "name"))
        found = self._find(identity, objects.version(reference))
        template = found and {"apiVersion": found["apiVersion"], "kind": found["kind"], "spec": map_at(found, "spec")}
        return PatchedTemplate(
            identity, template, tuple(patches.for_template(self.obj, reference, section, worker_class))
        )


class ClusterScope(NamedTuple):
    """What the controller works from (cluster-api exp/topology/scope)."""

    cluster: Object
    """At v1beta2, with its variables defaulted."""
    blueprint: Blueprint | None
    """None if its class is not among the inputs."""
