"""Field managers: the writers that an object's `metadata.managedFields` records."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from ..model import objects
from ..model.values import Object, dig, list_at, map_at, text_at


class Role(StrEnum):
    """What a field manager is. One that is not known as anything else counts as a person."""

    APPLIER = "applier"
    CONTROLLER = "controller"
    PERSON = "person"


RoleOf = Callable[[str], Role]
"""The role that a manager's name suggests."""


class Manager(NamedTuple):
    """One managedFields entry."""

    name: str
    role: Role
    applies: bool
    """Whether it wrote by server-side apply, and not by an update."""
    time: str
    version: str
    fields: Object

    @property
    def applies_git(self) -> bool:
        """Whether it owns just what Git gave it. An applier that updates also owns the defaults that it set off."""
        return self.applies and self.role is Role.APPLIER

    @property
    def writes_last_applied(self) -> bool:
        return f"f:{objects.LAST_APPLIED}" in map_at(self.fields, "f:metadata", "f:annotations")


def read(live: Object, role_of: RoleOf) -> list[Manager]:
    """The managers of a live object, each with its role."""
    managers = []
    for entry in list_at(live, "metadata", "managedFields"):
        name, applies = text_at(entry, "manager"), dig(entry, "operation") == "Apply"
        role, subresource = role_of(name), text_at(entry, "subresource")
        if subresource == "status":
            role = Role.CONTROLLER
        elif subresource and role is Role.APPLIER:
            role = Role.PERSON  # `kubectl scale` writes under the same name as `kubectl apply --server-side`.
        fields = map_at(entry, "fieldsV1")
        if "f:stringData" in fields and objects.group_kind(live) == objects.SECRET:
            # managedFields still say `stringData` for what is stored under `data`.
            fields = fields | {"f:data": map_at(fields, "f:data") | map_at(fields, "f:stringData")}
        managers.append(Manager(name, role, applies, text_at(entry, "time"), objects.version(entry), fields))
    if not any(manager.role is Role.APPLIER for manager in managers):
        # `--field-manager` takes any name, so with no known applier, whoever applies may be the one.
        return [m._replace(role=Role.APPLIER) if m.applies and "f:status" not in m.fields else m for m in managers]
    return managers
