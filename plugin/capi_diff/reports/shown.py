"""What `redact` hands to the formats, besides a masked report."""

from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.drift.json_patch import Operation
from capi_normalizers.model.values import Json, Location
from capi_normalizers.results import Status

MASK = "***"


class Patch(NamedTuple):
    identity: Identity
    api_version: str
    status: Status
    operations: list[Operation]
    withheld: list[Location]
    """Every place that it would change, if one of them would have to quote a secret. It then has no operations."""


class Bodies(NamedTuple):
    """A live object, and that object without its drift. A side that lacks the object is ABSENT."""

    live: Json
    desired: Json
