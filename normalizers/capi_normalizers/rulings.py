"""What the webhook's review of one apply comes to."""

from enum import StrEnum
from typing import NamedTuple

from .model.values import Object
from .results import Finding


class Ruling(StrEnum):
    KEPT = "kept"
    """The apply would have undone something that is no drift, and the answer keeps that."""
    NOTHING_TO_KEEP = "nothing-to-keep"
    NOT_AN_APPLY = "not-an-apply"
    DOUBT = "doubt"


class Admission(NamedTuple):
    """Unless the ruling is `kept`, `object` is the requested object itself."""

    ruling: Ruling
    object: Object
    kept: tuple[Finding, ...] = ()
    doubt: str = ""
