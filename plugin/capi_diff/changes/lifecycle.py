"""What the hosts delete in a change: what they prune, and what goes when a host itself goes."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object
from capi_normalizers.ownership import gitops_markers

from ..gitops import kinds
from ..gitops.host import Host, Removal, UnsureMarks
from ..gitops.rendering import Rendering
from ..gitops.unhosted import Place, Unhosted
from .pairing import Source

Placing = Callable[[Object], Identity]
"""Gives the identity under which an object is compared."""
_NAMESPACE = ("", "Namespace")
_WITHOUT_A_HOST = (
    "To keep it running, first merge a mark that spares it from pruning: Prune=false and Delete=false for Argo CD, "
    "or kustomize.toolkit.fluxcd.io/prune: disabled for Flux."
)


class Loss(NamedTuple):
    """An object of the base that is deleted, whether or not the head has it."""

    source: Source
    obj: Object
    removal: Removal


class Taker(NamedTuple):
    """Who delivers an object at the head."""

    source: Source
    obj: Object


def placed(side: Rendering | None, place: Placing) -> dict[Identity, Object]:
    return {place(obj): obj for obj in (side.delivered if side else ())}


def takers_among(sources: Iterable[Source], place: Placing) -> dict[Identity, Taker]:
    touched = (source for source in sources if source.is_touched)
    return {identity: Taker(one, obj) for one in touched for identity, obj in placed(one.head, place).items()}


class Lives:
    """What becomes of each host. `are_two_clusters` takes the names of two roots."""

    def __init__(self, sources: Sequence[Source], are_two_clusters: Callable[[str, str], bool]) -> None:
        self._sources, self._are_two_clusters = sources, functools.cache(are_two_clusters)
        self._of: dict[Host | None, Source] = {side.host: source for source in sources for side in source.sides}

    def source_of(self, host: Host) -> Source | None:
        return self._of.get(host)

    @functools.cached_property
    def suspended(self) -> list[Host]:
        """The hosts that are suspended in both revisions."""
        staying = (source for source in self._sources if source.base and source.head)
        return [source.host for source in staying if all(side.host.is_suspended for side in source.sides)]

    def deletion(self, source: Source) -> Removal | None:
        """Why a host of the base is deleted for good, if it is. That it still lies about in a file does not keep it."""
        if not source.base or not (parent := source.base.host.parent):
            return None
        host = source.base.host
        if source.head and not _is_adrift(source.head.host, parent):
            return None
        if not parent.obj:
            return Removal(f"{host.name} is removed from Git", "")
        removal = self._dropped(self._of[parent], host.obj)
        return removal and removal._replace(cause=_deleted_by(host, parent, removal))

    def keeper_of(self, source: Source) -> Host | None:
        """For a host that leaves Git and stays in the cluster for now: the nearest one above it that stays."""
        host = source.host
        if not host.parent or not host.parent.obj:
            return None
        above = self._of[host.parent]
        waits_for_somebody = above.head and above.head.host.prunes_only_by_hand(host.obj) and not host.cascades_to({})
        if above.error or (self.deletion(source) and not waits_for_somebody):
            return None
        staying = (one.head.host for one in map(self._of.get, host.parent.lineage()) if one and one.head)
        return next(staying, host.root)

    def interruption(self, source: Source) -> Removal | None:
        """Why a host is deleted, or may be, although it does not leave its parent for good."""
        return self._interruptions.get(source)

    def every_loss(self) -> Iterator[Loss]:
        for source in self._sources:
            if source.is_rendered and (source.is_touched or self.interruption(source)):
                yield from self.losses(source, objects.identify, self._takers).values()

    def losses(self, source: Source, place: Placing, takers: Mapping[Identity, Taker]) -> dict[Identity, Loss]:
        return self._losses(source, place, takers, self.interruption(source))

    @functools.cached_property
    def _takers(self) -> dict[Identity, Taker]:
        return takers_among(self._sources, objects.identify)

    @functools.cached_property
    def _interruptions(self) -> dict[Source, Removal]:
        """A host is an object too, so whatever deletes objects can delete hosts, and these delete more."""
        found: dict[Source, Removal] = {}
        waiting = [source for source in self._sources if source.is_touched and source.is_compared]
        while waiting:
            source = waiting.pop()
            losses = (
                self._losses(source, objects.identify, self._takers, found.get(source)) if source.is_rendered else {}
            )
            for loss in losses.values():
                for victim, cause in self._hosts_that_go_with(loss):
                    if victim not in found and not self.deletion(victim):
                        found[victim] = loss.removal._replace(cause=cause)
                        waiting.append(victim)
        return found

    def _hosts_that_go_with(self, loss: Loss) -> Iterator[tuple[Source, str]]:
        deleter, lost = loss.source.sides[0].host, objects.identify(loss.obj)
        for victim in self._hosts_by_dependency.get(lost, ()):
            host = victim.sides[0].host
            if host.cluster_that_holds_it() != deleter.cluster_of_its_objects():
                continue
            if lost != host.identity:
                if not self._are_two_clusters(host.root.name, deleter.root.name):
                    yield victim, f"{host.name} goes with {lost}"
            elif deleter.obj and host.root.name == deleter.root.name:
                yield victim, _deleted_by(host, deleter, loss.removal)

    @functools.cached_property
    def _hosts_by_dependency(self) -> dict[Identity, list[Source]]:
        """Each host of the base under its own identity, its Namespace's and its CRD's."""
        found: dict[Identity, list[Source]] = {}
        for source in (source for source in self._sources if source.base and source.is_hosted):
            own = source.sides[0].host.identity
            definition = Identity(*objects.CRD, "", f"{own.kind.lower()}s.{own.group}")
            for identity in (own, Identity(*_NAMESPACE, "", own.namespace), definition):
                found.setdefault(identity, []).append(source)
        return found

    def _losses(
        self, source: Source, place: Placing, takers: Mapping[Identity, Taker], interruption: Removal | None
    ) -> dict[Identity, Loss]:
        found, after, interim = {}, placed(source.head, place), placed(source.interim, place)
        for identity, obj in placed(source.base, place).items():
            removals = [interruption and _cascade(interruption, source, obj)]
            if source.is_touched:
                leaving = None if identity in after else self._dropped(source, obj)
                if not leaving and source.interim and identity not in interim:
                    leaving = _pruned_on_the_way(source, obj)
                if leaving and identity not in after and identity in takers:
                    leaving = _beside_a_taker(leaving, source, takers[identity])
                removals = [_for_a_new_start(source, obj, after.get(identity)), leaving, *removals]
            if removal := max(filter(None, removals), key=lambda one: one.is_certain, default=None):
                if removal.is_certain and self._may_be_marked_in_time(source, obj, interim.get(identity, obj)):
                    cause = f"{removal.cause} A mark that comes with the same change saves them only if it is faster."
                    removal = removal._replace(cause=cause, is_certain=False)
                found[identity] = Loss(source, obj, removal)
        return found

    def _may_be_marked_in_time(self, source: Source, obj: Object, interim: Object) -> bool:
        """`interim` is the object as the host applies it if it sees the commit with its old settings."""
        earlier = source.sides[0].host
        gains_a_mark = earlier.cascades_to(obj) and not earlier.cascades_to(interim)
        return gains_a_mark and bool(self.deletion(source) or source.host.uninstalls(earlier, obj))

    def _dropped(self, source: Source, obj: Object) -> Removal | None:
        """For an object that a source of the base no longer delivers. None if it is left behind."""
        earlier = source.sides[0].host
        if not source.is_hosted:
            return Removal("It is removed from Git.", _WITHOUT_A_HOST) if earlier.prunes(obj) else None
        if deletion := self.deletion(source):
            return _cascade(deletion, source, obj)
        if not source.head:
            return None
        host = source.head.host
        by_hand = host.prunes_only_by_hand(obj)
        cause = f"{host.name} prunes what it no longer delivers{f', once somebody {by_hand}' if by_hand else ''}."
        removal = _pruned(cause, host, obj)
        if removal and host.prunes(obj) and not earlier.prunes(obj):
            cause = f"Whether {host.name} prunes it depends on which comes first: the commit, or its own new settings."
            return removal._replace(cause=cause, is_certain=False)
        is_emptied = source.head.is_rendered and not source.head.delivered
        if removal and is_emptied and not by_hand and not host.prunes_its_last_object:
            cause = f"{host.name} has nothing left, so it prunes once somebody syncs it, or it gets any object again."
            return removal._replace(cause=cause, is_certain=False)
        return removal


def _deleted_by(host: Host, deleter: Host, removal: Removal) -> str:
    return f"{host.name} {'is' if removal.is_certain else 'may be'} deleted by {deleter.name}"


def _for_a_new_start(source: Source, obj: Object, later: Object | None) -> Removal | None:
    """A Job that is made anew at each sync is none of a forecast's business, and a Namespace is."""
    earlier, host, kind = source.sides[0].host, source.host, objects.group_kind(obj)
    if uninstall := host.uninstalls(earlier, obj):
        return uninstall
    holds_more = objects.is_cluster_api(kind[0]) or kind in (_NAMESPACE, objects.CRD, *kinds.BY_KIND)
    if not later or not holds_more:
        return None
    old, new = earlier.recreates(obj, later), host.recreates(obj, later)
    removal = new or old
    if removal and not (old and new):
        cause = f"{removal.cause} That depends on whether a sync starts before or after its settings change."
        return removal._replace(cause=cause, is_certain=False)
    return removal


def _pruned_on_the_way(source: Source, obj: Object) -> Removal | None:
    earlier = source.sides[0].host
    has_nothing_left = not (source.interim and source.interim.delivered)
    if earlier.prunes_only_by_hand(obj) or (has_nothing_left and not earlier.prunes_its_last_object):
        return None
    event = "its new settings arrive" if source.head else "it is deleted"
    removal = _pruned(f"{earlier.name} prunes it, if it sees the commit before {event}.", earlier, obj)
    return removal and removal._replace(is_certain=False)


def _beside_a_taker(removal: Removal, source: Source, taker: Taker) -> Removal | None:
    """For an object that passes to another source. Without a host, nothing shows that it is deleted."""
    host, other = source.sides[0].host, taker.source.host
    if not source.is_hosted:
        return None
    is_taken_over = host.spares_what_another_took and (type(other) is type(host) or not other.obj)
    if not is_taken_over or gitops_markers.skipped_by(taker.obj, other.tool):
        return removal._replace(
            cause=f"{removal.cause} That {other.name} delivers the same objects does not save them."
        )
    # A taker with new settings may be ready at the commit while it still has the old ones.
    is_awaited = source.head and all(side.host.waits_for(other) for side in source.sides)
    if is_awaited and not (taker.source.base and taker.source.is_told_otherwise):
        return None
    cause = f"{removal.cause} {other.name} delivers the same objects, which saves them only if it is faster."
    return removal._replace(cause=cause, is_certain=False)


def _pruned(cause: str, host: Host, obj: Object) -> Removal | None:
    safe_way = host.keep_mark and f"In an earlier change, give each object {host.keep_mark}."
    removal = Removal(cause, safe_way, propagation=host.propagation_of_pruning)
    return _if_it_deletes(removal, host, obj, lambda one, stored: one.prunes(stored))


def _cascade(deletion: Removal, source: Source, obj: Object) -> Removal | None:
    """`deletion` is that of the source's host."""
    host = source.sides[0].host
    way = host.parent.way_to_orphan if host.parent and host.parent.is_a_generator else host.way_to_orphan
    mark = f", or give each object {host.keep_mark}" if host.keep_mark else ""
    removal = Removal(
        f"{deletion.cause}, and takes its objects with it.",
        f"In an earlier change, {way}{mark}.",
        deletion.is_certain and not host.may_disown_in_time(deletion.propagation),
        host.propagation_of_cascade,
    )
    if host.waits_for_its_own_deletion and source.delivered_its_own_host:
        cause = f"{removal.cause} But it delivers itself, so that can hang until somebody steps in."
        removal = removal._replace(cause=cause, is_certain=False)
    return _if_it_deletes(removal, host, obj, lambda one, stored: one.cascades_under(deletion.propagation, stored))


def _if_it_deletes(
    removal: Removal, host: Host, obj: Object, deletes: Callable[[Host, Object], bool]
) -> Removal | None:
    """What spares an object, be it on the object or on its host, counts only if it is sure to be in the cluster."""
    if deletes(host, obj):
        return removal
    unsure: UnsureMarks | None = host.unsure_marks(obj)
    if not unsure or not deletes(host, unsure.stored):
        unsure = host.parent.unsure_marks(host.obj) if host.parent else None
        if not unsure or not deletes(type(host)(unsure.stored, host.parent), obj):
            return None
    return removal._replace(cause=f"{removal.cause} {unsure.reason}", safe_way=unsure.safe_way, is_certain=False)


def _is_adrift(host: Host, earlier_parent: Host) -> bool:
    """Whether a host that something delivered now only lies in a file."""
    parent = host.parent
    if not isinstance(parent, Unhosted) or parent.name == earlier_parent.name:
        return False
    return bool(earlier_parent.obj) or parent.place in (Place.BESIDE_A_KUSTOMIZATION, Place.IN_A_NAMED_KUSTOMIZATION)
