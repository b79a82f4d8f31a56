"""What the hosts of one world do with a change: what they delete, and what they hold back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.clusterapi import references
from capi_normalizers.model import objects
from capi_normalizers.model.values import dig
from capi_normalizers.results import Deletion, Doubt
from capi_normalizers.rules.rule import EffectName

from ..gitops.host import Host, Removal
from ..gitops.rendering import Rendering
from ..gitops.unhosted import Unhosted
from .lifecycle import Lives, Loss, Placing, placed, takers_among
from .pairing import Source
from .wrappers import ANYTHING, ROLLING

_HAS_AN_OWNER = (
    "But Argo CD leaves an object that has an owner, and Cluster API makes the Cluster the owner of these. "
    "So expect them to run on until somebody deletes them with kubectl."
)


class Hold(NamedTuple):
    """Why a source's change does not arrive."""

    reason: str
    is_whole: bool


class Consequences:
    def __init__(self, sources: Sequence[Source], lives: Lives, place: Placing) -> None:
        self._sources, self._lives, self._place = sources, lives, place
        self._takers = takers_among(sources, place)
        self.deferred: dict[Identity, str] = {}
        self.doubts: list[Doubt] = []
        losses: dict[Identity, Loss] = {}
        for source in sources:
            if source.is_touched:
                self._follow(source)
            if source.is_touched or lives.interruption(source):
                losses |= lives.losses(source, place, self._takers)
        self.pruned = {identity for identity, loss in losses.items() if self._is_gone_for_good(identity, loss)}
        self.deletions = self._deletions(losses)

    def _is_gone_for_good(self, identity: Identity, loss: Loss) -> bool:
        return loss.source.is_touched and identity not in self._takers

    def _deletions(self, losses: Mapping[Identity, Loss]) -> list[Deletion]:
        grouped: dict[Removal, list[Identity]] = {}
        owned = self._owned_by_a_cluster_that_stays(losses)
        for identity, (source, obj, removal) in losses.items():
            host, taker = source.sides[0].host, self._takers.get(identity)
            if host.is_a_generator:
                continue  # Its hosts are in no comparison, and each has its own losses.
            if identity in owned and host.spares_what_has_an_owner and not (taker and host.recreates(obj, taker.obj)):
                removal = removal._replace(cause=f"{removal.cause} {_HAS_AN_OWNER}", is_certain=False)
            if identity in self.deferred and taker:
                removal = removal._replace(is_certain=False)
            grouped.setdefault(removal, []).append(identity)
        return [Deletion(one.cause, one.safe_way, tuple(held), one.is_certain) for one, held in grouped.items()]

    def _owned_by_a_cluster_that_stays(self, losses: Mapping[Identity, Loss]) -> set[Identity]:
        if not any(loss.source.host.spares_what_has_an_owner for loss in losses.values()):
            return set()
        before = {key: obj for source in self._sources for key, obj in placed(source.base, self._place).items()}
        clusters = references.cluster_of_each(before.items())
        staying = {clusters[one] for one in before if one.group_kind == objects.CLUSTER and one not in losses}
        return {one for one in losses if objects.is_cluster_api(one.group) and clusters.get(one) in staying}

    def _follow(self, source: Source) -> None:
        before, after = placed(source.base, self._place), placed(source.head, self._place)
        has_clusters = any(objects.is_cluster_api(identity.group) for identity in before | after)
        if hold := self._hold(source, has_clusters):
            self.deferred |= dict.fromkeys(before | after, hold)
        earlier, host = source.sides[0].host, source.host
        if reason := host.catches_up(earlier):
            self.doubts.append(Doubt(host.name, reason, ANYTHING))
        if has_clusters:
            self.doubts += _doubts_about_the_host(earlier, host)
        if not source.is_hosted:
            self.doubts += self._doubts_about_moves(source, [one for one in before if one not in after])

    def _doubts_about_moves(self, unhosted: Source, leaving: Sequence[Identity]) -> Iterator[Doubt]:
        for identity in (one for one in leaving if one.group_kind == objects.CLUSTER and one in self._takers):
            taker, obj = self._takers[identity]
            if _folder(unhosted) != _folder(taker) and unhosted.host.prunes(obj):
                move = f"it moves from {unhosted.host.name} to {taker.host.name}"
                yield Doubt(str(identity), f"{move}, and a host that prunes the first may delete it")

    def _hold(self, source: Source, has_clusters: bool) -> str:
        holds = list(self._holds(source)) if source.is_hosted else []
        if whole := [one.reason for one in holds if one.is_whole]:
            return whole[0]
        if holds and has_clusters:
            reason = f"only a part of its change arrives now, and the forecast is that of the whole. {holds[0].reason}"
            self.doubts.append(Doubt(source.host.name, reason, ROLLING))
        return ""

    def _holds(self, source: Source) -> Iterator[Hold]:
        old, new = source.base, source.head
        has_edited_files = bool(old and new and source.reads_other_files)
        # A host that the same commit suspends may still be the first to see that commit.
        if new and new.host.is_suspended and not (has_edited_files and old and not old.host.is_suspended):
            yield Hold(f"{new.host.name} is suspended. {new.host.way_to_resume} to deliver the change.", True)
        for other in self._lives.suspended:
            if new and all(side.host.waits_for(other) for side in source.sides):
                yield Hold(f"{new.host.name} waits for {other.name}, which is suspended. Resume that one.", True)
        reason = old and new and (new.host.holds_back_files(old.host) or _suspended_source(old, new))
        if reason and has_edited_files:
            yield Hold(reason, not source.is_told_otherwise)
        parent = source.host.parent
        if source.is_told_otherwise and parent and parent.obj and (above := self._lives.source_of(parent)):
            if old and new and (reason := parent.holds_back_edits()):
                yield Hold(reason, not (has_edited_files and source.interim))
            yield from (Hold(one.reason, one.is_whole and not has_edited_files) for one in self._holds(above))


def _suspended_source(old: Rendering, new: Rendering) -> str:
    for identity, obj in new.usage.objects.items():
        if dig(obj, "spec", "suspend") is True and dig(old.usage.objects.get(identity), "spec", "suspend") is True:
            return f"{identity} is suspended, so it fetches no commit. Resume it to deliver the change."
    return ""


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
