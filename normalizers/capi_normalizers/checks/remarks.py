"""What the checks give back."""

from enum import StrEnum
from typing import NamedTuple

from ..model.objects import GroupKind, Identity

Unserved = dict[tuple[GroupKind, str], str | None]
"""For each kind and API version in Git that a cluster does not serve: one that it does, or None."""


class Level(StrEnum):
    FINDING = "finding"
    """Something that no sync will cure. Only this changes the exit status."""
    NOTICE = "notice"
    UNCHECKED = "unchecked"


class Remark(NamedTuple):
    """One line of `check`'s report. `id` is stable."""

    level: Level
    id: str
    identity: Identity | None
    cause: str
    fix: str
