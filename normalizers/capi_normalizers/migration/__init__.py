"""Converting manifests to v1beta2: an object's fields, a class's patches, and the patches of kustomize."""

from typing import NamedTuple

from ..model.values import Location

OLD, NEW = "v1beta1", "v1beta2"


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
