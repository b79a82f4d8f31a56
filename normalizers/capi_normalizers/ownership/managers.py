"""The writers of a live object, as its `metadata.managedFields` and its last-applied annotation record them."""

import json
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from ..model import objects
from ..model.values import Object, dig, list_at, map_at, text_at, too_deep


class Role(StrEnum):
    """What a field manager is. One that is not known as anything else counts as a person."""

    APPLIER = "applier"
    CONTROLLER = "controller"
    PERSON = "person"


class Reputation(StrEnum):
    """What a manager's name says. The values are the keys of a pack's `managers`, in order of precedence."""

    APPLIER = "appliers"
    CONTROLLER = "controllers"
    PERSON = "people"
    LIKELY_CONTROLLER = "likely_controllers"
    UNKNOWN = "unknown"


ReputationOf = Callable[[str], Reputation]
_CERTAIN = {Reputation.APPLIER: Role.APPLIER, Reputation.CONTROLLER: Role.CONTROLLER, Reputation.PERSON: Role.PERSON}


class Manager(NamedTuple):
    """One managedFields entry."""

    name: str
    role: Role
    applies: bool
    """Whether it wrote by server-side apply, and not by an update."""
    time: str
    version: str
    fields: Object
    subresource: str = ""

    @property
    def applies_git(self) -> bool:
        """Whether it owns just what Git gave it. An applier that updates also owns the defaults that it set off."""
        return self.applies and self.role is Role.APPLIER

    @property
    def writes_last_applied(self) -> bool:
        return f"f:{objects.LAST_APPLIED}" in map_at(self.fields, "f:metadata", "f:annotations")

    @property
    def stands_in_for_all(self) -> bool:
        """The API server gives this name all that an object without managedFields held at its first apply."""
        return self.name == "before-first-apply"


def read(live: Object, reputation_of: ReputationOf) -> list[Manager]:
    """The managers of a live object, each with its role."""
    managers = [_by_name(entry, live, reputation_of) for entry in list_at(live, "metadata", "managedFields")]
    uncertain = {m.name for m in managers if reputation_of(m.name) not in _CERTAIN}
    if not uncertain:
        return managers
    reporters = {m.name for m in managers if m.subresource == "status"} & uncertain
    managers = [m._replace(role=Role.CONTROLLER) if m.name in reporters else m for m in managers]
    uncertain -= reporters
    if not any(m.role is Role.APPLIER for m in managers):
        # `--field-manager` takes any name, so with no known applier, whoever applies may be the one.
        managers = [m._replace(role=Role.APPLIER) if m.name in uncertain and _may_apply(m) else m for m in managers]
    appliers = {m.name for m in managers if m.role is Role.APPLIER}
    if not appliers:
        return managers  # Whoever created the object may have given it a finalizer.
    keepers = {m.name for m in managers if _acts_as_controller(m)} & uncertain - appliers
    return [m._replace(role=Role.CONTROLLER) if m.name in keepers else m for m in managers]


def _by_name(entry: Object, live: Object, reputation_of: ReputationOf) -> Manager:
    name, subresource, fields = text_at(entry, "manager"), text_at(entry, "subresource"), map_at(entry, "fieldsV1")
    reputation = reputation_of(name)
    role = _CERTAIN.get(reputation, Role.PERSON)
    if subresource == "status" or reputation is Reputation.LIKELY_CONTROLLER:
        role = Role.CONTROLLER
    elif subresource and role is Role.APPLIER:
        role = Role.PERSON  # `kubectl scale` writes under the same name as `kubectl apply --server-side`.
    if "f:stringData" in fields and objects.group_kind(live) == objects.SECRET:
        # managedFields still say `stringData` for what is stored under `data`.
        fields = fields | {"f:data": map_at(fields, "f:data") | map_at(fields, "f:stringData")}
    applies = dig(entry, "operation") == "Apply"
    return Manager(name, role, applies, text_at(entry, "time"), objects.version(entry), fields, subresource)


def _may_apply(manager: Manager) -> bool:
    applies_manifest = manager.applies and not manager.subresource and not map_at(manager.fields, "f:status")
    return applies_manifest or manager.writes_last_applied


def _acts_as_controller(manager: Manager) -> bool:
    return bool(map_at(manager.fields, "f:status") or map_at(manager.fields, "f:metadata", "f:finalizers"))


def last_applied(live: Object) -> Object | None:
    """The manifest of a client-side apply. One that a controller copied from another object says nothing of this."""
    text = text_at(objects.annotations(live), objects.LAST_APPLIED)
    try:
        manifest = text and json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or too_deep(manifest):
        return None
    return manifest if text_at(manifest, "kind") in ("", text_at(live, "kind")) else None
