"""A place in a pair of objects, with all that is known about it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from .objects import Context
from .paths import Path, Step
from .rules import State
from .schema import Node
from .values import ABSENT, Json, Location, Object

if TYPE_CHECKING:
    from .ownership import Record


class Scene(NamedTuple):
    """What holds for a whole pair of objects. `live` has been brought into Git's shape."""

    desired: Object
    live: Object
    context: Context
    record: "Record"
    prediction: str = ""
    """"client" or "server" when `desired` is the API server's prediction of an apply, and not a manifest."""
    converted: bool = False
    """Whether `moved` rules converted `live` from another API version."""
    bundled: bool = False
    """Whether the kind is one that the built-in packs describe."""


class Pairing(NamedTuple):
    """Which items of two lists are the same item: a desired index and a live index each, -1 where one lacks it."""

    pairs: list[tuple[int, int]]
    steps: list[Step]
    reordered: bool = False
    order_matters: bool = False


class Spot:
    """One field or item on both sides. A side that lacks it is ABSENT."""

    __slots__ = ("desired", "indexes", "live", "memo", "owners", "parent", "path", "scene", "schema", "state", "step")

    def __init__(
        self,
        scene: Scene,
        parent: "Spot | None",
        step: Step,
        desired: Json,
        live: Json,
        schema: Node,
        state: State,
        indexes: tuple[int, int] | None = None,
    ) -> None:
        self.scene = scene
        self.parent = parent
        self.step = step
        self.desired = desired
        self.live = live
        self.schema = schema
        self.state = state
        self.indexes = indexes
        self.memo: dict[Callable[..., object], object] | None = None
        self.owners: Json = None
        self.path: Path = (*parent.path, step) if parent else ()

    @property
    def in_list(self) -> bool:
        return any(spot.indexes for spot in self.lineage())

    @property
    def in_atomic_list(self) -> bool:
        """Whether a list above is replaced whole by any apply, as far as the schema tells."""
        return any(spot.indexes and spot.parent and not spot.parent.schema.merges for spot in self.lineage())

    def field(self, name: str) -> "Spot":
        """A null counts as absent, as it does for the server, except in a value that the schema leaves opaque."""
        schema = self.schema.fields.get(name) or self.schema.field(name)
        desired = self.desired.get(name, ABSENT) if type(self.desired) is dict else ABSENT
        live = self.live.get(name) if type(self.live) is dict else None
        if desired is None and not (schema.opaque and live is not None):
            desired = ABSENT
        state = self.state.fields.get(name) or self.state.field(name)
        return Spot(self.scene, self, name, desired, ABSENT if live is None else live, schema, state)

    def item(self, step: Step, indexes: tuple[int, int]) -> "Spot":
        desired = self.desired[indexes[0]] if indexes[0] >= 0 else ABSENT
        live = self.live[indexes[1]] if indexes[1] >= 0 else ABSENT
        state = self.state.item(indexes[1] if indexes[1] >= 0 else indexes[0], desired, live)
        return Spot(self.scene, self, step, desired, live, self.schema.item(), state, indexes)

    def with_desired(self, desired: Json) -> "Spot":
        return Spot(self.scene, self.parent, self.step, desired, self.live, self.schema, self.state, self.indexes)

    def lineage(self) -> Iterator["Spot"]:
        """This spot and its ancestors, without the object itself."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    @property
    def desired_location(self) -> Location:
        return self._location(0)

    @property
    def live_location(self) -> Location:
        return self._location(1)

    def _location(self, side: int) -> Location:
        return tuple(spot.indexes[side] if spot.indexes else str(spot.step) for spot in self.lineage())[::-1]

    @property
    def in_metadata(self) -> bool:
        return self.path[:1] == ("metadata",)


def remembered(compute: Callable[[Spot], Json]) -> Callable[[Spot], Json]:
    """Compute once per spot, so that the items of a long list share the work done for the list."""

    def recall(spot: Spot) -> Json:
        if spot.memo is None:
            spot.memo = {}
        if compute not in spot.memo:
            spot.memo[compute] = compute(spot)
        return spot.memo[compute]

    return recall
