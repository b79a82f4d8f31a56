"""Parting the rendered sources into *worlds*: sets that could stand in one cluster together.

A repository may serve two management clusters, or hold an example beside the real thing, so objects of one name are no
error. Each source makes claims, and sources whose claims agree share a world.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, same
from capi_normalizers.schemas import registry

from ..gitops import kinds
from ..gitops.lookup import nearness
from ..gitops.rendering import Rendering
from ..gitops.unhosted import Unhosted
from . import needs
from .pairing import Source

_Claims = dict[Hashable, Object | str]
_BASE, _HEAD = "base", "head"


@dataclass
class World:
    own: list[Source] = field(default_factory=list)
    borrowed: list[Source] = field(default_factory=list)
    """Those of other worlds that hold what its own refer to. Their changes are reported there."""
    claims: _Claims = field(default_factory=dict)

    @property
    def sources(self) -> list[Source]:
        return [*self.own, *self.borrowed]

    def admits(self, claims: _Claims) -> bool:
        return all(key not in self.claims or _agree(self.claims[key], value) for key, value in claims.items())


def _agree(one: Object | str, other: Object | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return one is other or same(kinds.without_marks(one), kinds.without_marks(other))


class Worlds:
    """`installations` is what `Pairing.installations` gives."""

    def __init__(
        self, rendered: Sequence[Source], installations: Mapping[str, Mapping[str, str]], namespace: str
    ) -> None:
        self._sources = sorted(rendered, key=lambda source: not source.is_touched)
        self._installations, self._namespace = installations, namespace
        self.before = {source: self._placed(source.base) for source in rendered}
        self.after = {source: self._placed(source.head) for source in rendered}
        self.holders: dict[Identity, list[Source]] = {}
        for source in self._sources:
            for identity in self.before[source] | self.after[source]:
                self.holders.setdefault(identity, []).append(source)

    def _place(self, identity: Identity) -> Identity:
        if not registry.bundled_facts(identity.group_kind).get("namespaced", True):
            return identity._replace(namespace="")
        return identity if identity.namespace else identity._replace(namespace=self._namespace)

    def _placed(self, side: Rendering | None) -> dict[Identity, Object]:
        return {self._place(objects.identify(obj)): obj for obj in (side.objects if side else ())}

    def parted(self, may_change: Callable[[Source], bool]) -> list[World]:
        """Those in which something may have changed, and at least one."""
        claims = {source: self._claims(source) for source in self._sources}
        worlds = [World()]
        for source in self._sources:
            if not (world := next((world for world in worlds if world.admits(claims[source])), None)):
                worlds.append(world := World())
            world.own.append(source)
            world.claims |= claims[source]
        for world in worlds if worlds[1:] else ():
            self._borrow(world, claims)
        return [world for world in worlds if world is worlds[0] or any(map(may_change, world.sources))]

    def may_share_a_cluster(self, one: Source, other: Source) -> bool:
        return World(claims=self._place_of(one)).admits(self._place_of(other))

    def _place_of(self, hosted: Source) -> _Claims:
        claims: _Claims = {"cluster": hosted.sides[0].host.cluster_of_its_objects()}
        return claims | {
            ("root of", name): root for name, root in self._installations.get(hosted.host.root.name, {}).items()
        }

    def _claims(self, source: Source) -> _Claims:
        before, after = self.before[source], self.after[source]
        claims = self._place_of(source) if source.is_hosted else {}
        for identity in before.keys() | after.keys():
            if len(self.holders[identity]) == 1:
                continue
            claims |= {
                (side, identity): held[identity] for side, held in ((_BASE, before), (_HEAD, after)) if identity in held
            }
            # A copy that stays elsewhere does not save an object that its own source drops.
            claims["fate", identity] = "stays" if identity in before and identity in after else "moves"
            if source.is_hosted and identity not in after:
                claims["taker", identity] = "a host"
            elif not source.is_hosted and identity not in before:
                claims["taker", identity] = "no host"
        for target in self._targets(source):
            if len(holders := self.holders.get(target, ())) > 1:
                nearest = _nearest(source, holders)
                for side, held in ((_BASE, self.before[nearest]), (_HEAD, self.after[nearest])):
                    claims |= {(side, target): held[target]} if target in held else {}
        return claims

    def _targets(self, source: Source) -> Iterator[Identity]:
        """What its objects refer to, and it does not hold."""
        own = self.before[source] | self.after[source]
        for obj in (*self.before[source].values(), *self.after[source].values()):
            yield from (target for target in map(self._place, needs.targets_of(obj)) if target not in own)

    def _borrow(self, world: World, claims: Mapping[Source, _Claims]) -> None:
        waiting, members = list(world.own), set(world.own)
        while waiting:
            source = waiting.pop()
            for target in self._targets(source):
                holders = self.holders.get(target, [])
                if members.isdisjoint(holders) and (fitting := [one for one in holders if world.admits(claims[one])]):
                    world.borrowed.append(lender := _nearest(source, fitting))
                    world.claims |= claims[lender]
                    members.add(lender)
                    waiting.append(lender)


def _nearest(source: Source, candidates: Sequence[Source]) -> Source:
    def closeness(other: Source) -> tuple[bool, bool, int, int]:
        has_the_same_root = other.host.root.name == source.host.root.name
        by_files = max((nearness(min(source.paths, default=""), path) for path in other.paths), default=0)
        return has_the_same_root, other.is_hosted == source.is_hosted, nearness(_home(source), _home(other)), by_files

    return max(candidates, key=closeness)


def _home(source: Source) -> str:
    root = source.host.root
    return source.in_head(root.marker) if isinstance(root, Unhosted) else ""
