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
    """The places whose change would have to quote a secret."""


class Bodies(NamedTuple):
    """A live object, and that object without its drift. A side that lacks the object is ABSENT."""

    live: Json
    desired: Json
