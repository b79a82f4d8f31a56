"""What the hosts of one world do with a change: what they delete, leave behind, and hold back."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig
from capi_normalizers.results import Deletion, Doubt
from capi_normalizers.rules.rule import EffectName

from ..gitops.host import Host
from ..gitops.rendering import Rendering
from ..gitops.unhosted import Place, Unhosted
from .pairing import Source

ROLLING = frozenset((EffectName.ROLLOUT, EffectName.SCALE))
_WITHOUT_A_HOST = (
    "To keep it running, first merge a mark that spares it from pruning: Prune=false and Delete=false for Argo CD, "
    "or kustomize.toolkit.fluxcd.io/prune: disabled for Flux."
)


class Removal(NamedTuple):
    """Why an object is deleted."""

    cause: str
    safe_way: str
    is_certain: bool = True


class Hold(NamedTuple):
    """Why a source's change does not arrive."""

    reason: str
    is_whole: bool


class Lives:
    """What becomes of each host."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._of: dict[Host | None, Source] = {side.host: source for source in sources for side in source.sides}

    def source_of(self, host: Host) -> Source | None:
        return self._of.get(host)

    def deletion(self, source: Source) -> Removal | None:
        """Why a host of the base is deleted, if it is. That it still lies about in a file does not keep it."""
        if not source.base or not (parent := source.base.host.parent):
            return None
        host = source.base.host
        if source.head and not _is_adrift(source.head.host, parent):
            return None
        if not parent.obj:
            return Removal(f"{host.name} is removed from Git", "")
        if not (removal := self.dropped(self._of[parent], host.obj)):
            return None
        way = parent.way_to_orphan if parent.is_a_generator else ""
        return Removal(f"{host.name} is deleted by {parent.name}", way, removal.is_certain)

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
        """Why a host that both revisions have may be deleted on the way, and then made anew."""
        if not source.base or not source.head or not (parent := source.base.host.parent) or not parent.obj:
            return None
        host, above, later_parent = source.base.host, self._of[parent], source.head.host.parent
        if self._of.get(later_parent) is not above:
            waits = later_parent and above.head and above.head.host.waits_for(later_parent)
            is_at_risk = not waits and self.dropped(above, host.obj) is not None
        else:
            is_reinstalled = above.host.uninstalls(parent) and parent.prunes(host.obj)
            is_at_risk = bool(is_reinstalled or (self.interruption(above) and parent.cascades_to(host.obj)))
        way = parent.way_to_orphan if parent.is_a_generator else ""
        cause = f"{host.name} may be deleted by {parent.name} before it is delivered anew"
        return Removal(cause, way, is_certain=False) if is_at_risk else None

    def dropped(self, source: Source, obj: Object) -> Removal | None:
        """For an object that a source of the base no longer delivers. None if it is left behind."""
        assert source.base
        earlier = source.base.host
        if not source.is_hosted:
            return Removal("It is removed from Git.", _WITHOUT_A_HOST) if earlier.prunes(obj) else None
        if deletion := self.deletion(source):
            return _cascade(deletion, earlier, obj)
        if not source.head:
            return None
        host = source.head.host
        if not host.prunes(obj) and not earlier.prunes(obj):
            return None
        safe_way = f"In an earlier change, give each object {host.keep_mark}."
        if host.prunes(obj) != earlier.prunes(obj):
            cause = f"Whether {host.name} prunes it depends on which comes first: the commit, or its own new settings."
            return Removal(cause, safe_way, is_certain=False)
        if by_hand := host.prunes_only_by_hand(obj):
            return Removal(f"{host.name} prunes what it no longer delivers, once somebody {by_hand}.", safe_way)
        return Removal(f"{host.name} prunes what it no longer delivers.", safe_way)

    def holds(self, source: Source) -> Iterator[Hold]:
        old, new = source.base, source.head
        has_edited_files = bool(old and new and source.reads_other_files)
        # A host that the same commit suspends may still be the first to see that commit.
        if new and new.host.is_suspended and not (has_edited_files and old and not old.host.is_suspended):
            yield Hold(f"{new.host.name} is suspended. Resume it to deliver the change.", True)
        reason = old and new and (new.host.holds_back_files(old.host) or _suspended_source(old, new))
        if reason and has_edited_files:
            yield Hold(reason, not source.is_told_otherwise)
        parent = source.host.parent
        if source.is_told_otherwise and parent and parent.obj and (above := self._of.get(parent)):
            if old and new and (reason := parent.holds_back_edits()):
                yield Hold(reason, not has_edited_files)
            yield from (Hold(one.reason, one.is_whole and not has_edited_files) for one in self.holds(above))


def _cascade(deletion: Removal, host: Host, obj: Object) -> Removal | None:
    """`deletion` is that of the host."""
    if not host.cascades_to(obj):
        return None
    mark = f", or give each object {host.keep_mark}" if host.keep_mark else ""
    safe_way = f"In an earlier change, {deletion.safe_way or host.way_to_orphan}{mark}."
    return Removal(f"{deletion.cause}, and takes its objects with it.", safe_way, deletion.is_certain)


def _is_adrift(host: Host, earlier_parent: Host) -> bool:
    """Whether a host that something delivered now only lies in a file."""
    parent = host.parent
    if not isinstance(parent, Unhosted) or parent.name == earlier_parent.name:
        return False
    return bool(earlier_parent.obj) or parent.place in (Place.BESIDE_A_KUSTOMIZATION, Place.IN_A_NAMED_KUSTOMIZATION)


def _suspended_source(old: Rendering, new: Rendering) -> str:
    for identity, obj in new.usage.objects.items():
        if dig(obj, "spec", "suspend") is True and dig(old.usage.objects.get(identity), "spec", "suspend") is True:
            return f"{identity} is suspended, so it fetches no commit. Resume it to deliver the change."
    return ""


class Consequences:
    """Of one world. `place` gives the identity under which an object is compared."""

    def __init__(self, sources: Sequence[Source], lives: Lives, place: Callable[[Object], Identity]) -> None:
        self._lives, self._place = lives, place
        self.pruned: set[Identity] = set()
        self.deferred: dict[Identity, str] = {}
        self.doubts: list[Doubt] = []
        self._deleted: dict[Removal, list[Identity]] = {}
        touched = [source for source in sources if source.is_touched]
        self._takers = {identity: source for source in touched for identity in self._placed(source.head)}
        for source in touched:
            self._follow(source)
        for source in sources:
            if interruption := lives.interruption(source):
                for identity, obj in self._placed(source.base).items():
                    if removal := _cascade(interruption, source.sides[0].host, obj):
                        self._deleted.setdefault(removal, []).append(identity)

    @property
    def deletions(self) -> list[Deletion]:
        return [Deletion(one.cause, one.safe_way, tuple(held), one.is_certain) for one, held in self._deleted.items()]

    def _placed(self, side: Rendering | None) -> dict[Identity, Object]:
        return {self._place(obj): obj for obj in (side.objects if side else ())}

    def _follow(self, source: Source) -> None:
        before, after = self._placed(source.base), self._placed(source.head)
        has_clusters = any(objects.is_cluster_api(identity.group) for identity in before | after)
        if hold := self._hold(source, has_clusters):
            self.deferred |= dict.fromkeys(before | after, hold)
        earlier, host = source.sides[0].host, source.host
        uninstall = host.uninstalls(earlier)
        for identity, obj in before.items():
            if uninstall and host.prunes(obj):
                self._delete(identity, Removal(*uninstall, is_certain=not hold))
            elif identity not in after:
                self._leave(source, identity, obj)
            elif advice := host.recreates(after[identity]) or earlier.recreates(obj):
                self._delete(identity, Removal(*advice))
        if has_clusters:
            self.doubts += _doubts_about_the_host(earlier, host)

    def _hold(self, source: Source, has_clusters: bool) -> str:
        holds = list(self._lives.holds(source)) if source.is_hosted else []
        if whole := [one.reason for one in holds if one.is_whole]:
            return whole[0]
        if holds and has_clusters:
            reason = f"only a part of its change arrives now, and the forecast is that of the whole. {holds[0].reason}"
            self.doubts.append(Doubt(source.host.name, reason, ROLLING))
        return ""

    def _delete(self, identity: Identity, removal: Removal) -> None:
        self._deleted.setdefault(removal, []).append(identity)
        if identity not in self._takers:
            self.pruned.add(identity)

    def _leave(self, source: Source, identity: Identity, obj: Object) -> None:
        removal, taker = self._lives.dropped(source, obj), self._takers.get(identity)
        if not removal:
            return
        if not taker:
            self._delete(identity, removal)
        elif not source.is_hosted:
            if identity.group_kind == objects.CLUSTER and _folder(source) != _folder(taker):
                move = f"it moves from {source.host.name} to {taker.host.name}"
                self.doubts.append(Doubt(str(identity), f"{move}, and a host that prunes the first may delete it"))
        elif not (source.head and source.head.host.waits_for(taker.host)):
            cause = (
                f"{removal.cause} {taker.host.name} delivers the same objects, which saves them only if it is faster."
            )
            self._delete(identity, Removal(cause, removal.safe_way, is_certain=False))


def _folder(source: Source) -> str:
    return os.path.dirname(source.in_head(source.host.marker)) if isinstance(source.host, Unhosted) else ""


def _doubts_about_the_host(earlier: Host, host: Host) -> Iterator[Doubt]:
    if any(entry not in host.ignored_paths() for entry in earlier.ignored_paths()):
        reason = "it no longer ignores a path, so Git's value there is applied now, whatever the cluster has"
        yield Doubt(host.name, reason, ROLLING)
    if (old := earlier.cluster_of_its_objects()) != (new := host.cluster_of_its_objects()):
        reason = (
            f"its destination goes from {old or 'its own cluster'} to {new or 'its own cluster'}. Unless these are one "
            "cluster, its objects are created there anew, and the old ones are left behind; run `clusterctl move` first"
        )
        yield Doubt(host.name, reason, frozenset((EffectName.CREATE, EffectName.DELETE)))
