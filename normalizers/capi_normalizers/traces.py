"""What lies behind a group's fate: the edits in Git, and what they make of the group's templates."""

from typing import NamedTuple

from .model.objects import Identity
from .model.paths import Path
from .model.values import Json


class Edit(NamedTuple):
    """A place in Git that touches a group."""

    identity: Identity
    source: str
    """That of the object's result, which tells it from a namesake in another management cluster."""
    path: Path
    findings: tuple[Path, ...]
    """The paths of the drift at that place. There is none for a whole object, or for an edit that is explained."""
    caveat: str = ""


class TemplateChange(NamedTuple):
    """A field of what machines are made from, before and after."""

    kind: str
    path: Path
    live: Json
    desired: Json
    is_order: bool = False


class Trace(NamedTuple):
    edits: tuple[Edit, ...] = ()
    template_changes: tuple[TemplateChange, ...] = ()
    more_template_changes: int = 0
    """How many are left out."""
