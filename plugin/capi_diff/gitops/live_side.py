"""The live objects that hosts may refer to, where a run has a live side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, map_at


class LiveSide(NamedTuple):
    listed: Callable[[], Sequence[Object]] = tuple
    """Those of the live input. A cluster is never listed for a host."""
    fetch: Callable[[Identity], Object | None] = lambda identity: None
    """One of a cluster."""

    def find(self, identity: Identity) -> Object | None:
        """A Secret's values count as encrypted: a host could cut one into pieces that no masking would know."""
        found = next((obj for obj in self.listed() if objects.identify(obj) == identity), None) or self.fetch(identity)
        if not found or identity.group_kind != objects.SECRET:
            return found
        keys = (*map_at(found, "data"), *map_at(found, "stringData"))
        head = {key: found[key] for key in ("apiVersion", "kind", "type") if key in found}
        metadata = {"name": identity.name, "namespace": identity.namespace}
        return head | {"metadata": metadata, "data": dict.fromkeys(keys, f"{objects.ENCRYPTED}data:live]")}
