"""Which live object each desired object is."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..model import objects
from ..model.errors import ManifestError
from ..model.objects import Identity
from ..model.values import Object, map_at, text_at
from ..schemas.registry import Schemas


class Basis(StrEnum):
    """What the desired side is: Git's manifest, or the API server's prediction of applying that."""

    MANIFEST = "manifest"
    CLIENT_SIDE_PREDICTION = "client"
    SERVER_SIDE_PREDICTION = "server"
    REVISION = "revision"
    """A manifest, against an earlier manifest in place of the live object."""

    @property
    def is_prediction(self) -> bool:
        return self in _PREDICTIONS


_PREDICTIONS = (Basis.CLIENT_SIDE_PREDICTION, Basis.SERVER_SIDE_PREDICTION)


class Pair(NamedTuple):
    identity: Identity
    desired: Object
    live: Object | None
    basis: Basis = Basis.MANIFEST


def in_namespace(obj: Object, namespace: str) -> Object:
    """The object itself if it states a namespace, or else a shallow copy that states this one."""
    if not namespace or text_at(obj, "metadata", "namespace"):
        return obj
    return obj | {"metadata": map_at(obj, "metadata") | {"namespace": namespace}}


def match(
    desired: Iterable[Object], live: Iterable[Object], schemas: Schemas, namespace: str | None
) -> tuple[list[Pair], list[str]]:
    """The pairs in order of identity, and warnings.

    An object that states no namespace is in `namespace`. If that is None it is in `default`, or failing that in
    the one namespace where the live input has an object of its kind and name.
    """
    stored = {objects.identify(obj): obj for obj in live}
    stated = [(objects.identify(obj), obj) for obj in desired]
    homes: dict[Identity, list[Identity]] = {}
    for identity in stored.keys() - {identity for identity, _ in stated}:
        homes.setdefault(identity._replace(namespace=""), []).append(identity)
    pairs: dict[Identity, Pair] = {}
    guessed: set[str] = set()

    def placed(identity: Identity) -> Identity:
        """For an object that the live side does not hold under the identity that it states."""
        bare = identity._replace(namespace="")
        if bare in stored or schemas.namespaced(identity.group_kind) is False:
            return bare
        if identity.namespace:
            return identity
        assumed = identity._replace(namespace=namespace or "default")
        if namespace is not None or assumed in stored or len(homes.get(bare, ())) != 1:
            return assumed
        guessed.add(homes[bare][0].namespace)
        return homes[bare][0]

    for own, obj in stated:
        identity = own if own in stored else placed(own)
        if identity in pairs:
            raise ManifestError(f"{identity} stands twice in the desired input, perhaps once without its namespace")
        pairs[identity] = Pair(identity, obj, stored.get(identity))
    warnings = [
        f"objects that state no namespace were matched by name with those in {name}; pass --namespace to be sure"
        for name in sorted(guessed)
    ]
    return [pairs[identity] for identity in sorted(pairs)], warnings
