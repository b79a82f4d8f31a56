"""What Cluster API's conversion makes of an object's fields, for the forecast and for `migrate`."""

from typing import NamedTuple

from ..model.values import Location

NEW = "v1beta2"
MASK = "GoAction"
"""Starts the word that stands for an action, while the text of a Go template is read as YAML."""


class Step(NamedTuple):
    """Something to say about a place in the input. It never quotes a value, which may be a secret."""

    location: Location
    words: str


class Log:
    """What a conversion has done, and what it could not do."""

    def __init__(self) -> None:
        self.edits: list[Step] = []
        """Each one as an instruction, for a text that has to be edited by hand."""
        self.notes: list[Step] = []
        """What a user should know: a dropped field with where its meaning went, or a patch that was added."""
        self.obstacles: list[Step] = []
        """Each with the edit to make by hand. The result is of no use while there is one."""
