"""What a check says."""

from enum import StrEnum
from typing import NamedTuple

from ..model.objects import Identity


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
