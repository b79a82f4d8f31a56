"""Rendering as much of both revisions as a change concerns, and no more."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from capi_normalizers import Skipped
from capi_normalizers.model.values import same, text_at
from capi_normalizers.results import Doubt, Unseen
from capi_normalizers.rules.rule import EffectName

from ..gitops import reading, unhosted
from ..gitops.follow import Follower
from ..gitops.rendering import Rendering
from ..render.source_tree import NotAtHand
from ..system.console import count
from ..system.parallel import Pool
from . import destinations, needs, own_values
from .base import Change
from .lifecycle import Lives
from .needs import CLUSTER_API, Needs
from .pairing import Pairing, Scope, Source
from .wrappers import ANYTHING, ROLLING


class Survey:
    """When it has been made, `sources` holds every source, and each that matters is rendered or has failed."""

    def __init__(self, change: Change, scope: Scope, pool: Pool) -> None:
        self._change, self._scope, self._pool = change, scope, pool
        self._start(switched=())
        if switched := _with_another_branch(self.sources):
            self._start(switched)
        self._keep_hosts_that_are_left_behind()
        for chart, file in own_values.files_to_try(change, self.pairing, self.sources, scope):
            self.pairing.add_with_values(chart, file)
        self._pair()
        self._tried: set[Source] = set()
        self._render_interims()
        while wanted := self._wanted():
            self._render(wanted)
            self._render_interims()

    def _start(self, switched: Collection[str]) -> None:
        base, head = (Follower(side, self._pool, True, switched) for side in (self._change.base, self._change.head))
        for follower in (head, base):
            follower.take(unhosted.search(follower.revision, is_for_a_change=True))
            for made in follower.found.values():
                reading.raise_if_named(made)
            if Scope.HOSTED in self._scope:
                follower.follow(searches_charts=Scope.UNHOSTED in self._scope)
        self.pairing = Pairing(base, head, self._scope)
        self._pair()

    def _pair(self) -> None:
        """A host that is deleted delivers nothing, even if its file still lies somewhere."""
        lives = Lives(sources := self.pairing.sources(), self.pairing.are_two_clusters)
        while adrift := [source.head for source in sources if source.head and lives.deletion(source)]:
            self.pairing.head.forget(adrift)
            lives = Lives(sources := self.pairing.sources(), self.pairing.are_two_clusters)
        for source, cluster in destinations.only_for_workload_clusters(sources):
            for side in source.sides:
                side.passed_over = side.passed_over or f"it delivers to another cluster: {cluster}"
        self.lives = lives
        self.sources = [source for source in sources if not self._is_beneath_a_failure(source)]

    def _is_beneath_a_failure(self, source: Source) -> bool:
        """A host that only one side shows may be in what the other could not render. It is neither new nor gone."""
        if source.base and source.head:
            return False
        above = (self.lives.source_of(host) for host in source.host.lineage() if host is not source.host)
        return any(
            one and one.is_touched and (self._hides_its_hosts(one) or _leaves_the_comparison(one)) for one in above
        )

    def _hides_its_hosts(self, source: Source) -> bool:
        """The hosts in a kustomization that cannot be built are taken as they are written."""
        failed = [side for side in source.sides if side.error and not side.passed_over]
        as_written = self.pairing.base.taken_as_written | self.pairing.head.taken_as_written
        return not as_written.issuperset(failed)

    def _keep_hosts_that_are_left_behind(self) -> None:
        """Such a host goes on applying its files, and pruning."""
        for source in self.sources:
            if source.base and not source.head and (parent := self.lives.keeper_of(source)):
                self.pairing.head.keep(type(source.host)(source.host.obj, parent))
        self._pair()

    def _wanted(self) -> list[Source]:
        waiting = [source for source in self.sources if source.is_waiting and source.is_compared]
        if touched := [one for one in waiting if one.is_touched or self._is_at_risk(one) or self._is_read_anyway(one)]:
            return touched
        for need in self._needs():
            if wanted := [source for source in need.sources if source.is_waiting]:
                return wanted
        return []

    def _needs(self) -> Needs:
        lost = [(loss.source, loss.obj) for loss in self.lives.every_loss()]
        return Needs(self.sources, Scope.HOSTED in self._scope, lost)

    def _is_at_risk(self, source: Source) -> bool:
        return self.lives.interruption(source) is not None

    def _is_read_anyway(self, source: Source) -> bool:
        """Plain files that were asked for need no renderer, and with them the report can count every cluster."""
        jobs = (job for side in source.sides for job in side.jobs)
        return self._scope is Scope.UNHOSTED and not any(job.runs_a_program for job in jobs)

    def _render(self, wanted: Sequence[Source]) -> None:
        self.pairing.head.render(source.head for source in wanted if source.head)
        self.pairing.base.render(source.base for source in wanted if source.base)
        for source in wanted:
            for side in reversed(source.sides):
                reading.raise_if_named(side)
        self._pair()

    def _render_interims(self) -> None:
        """If an interim fails, so does the host that has it, and that deletes nothing."""
        interims = {}
        for source in self.sources:
            if source.base and source.is_hosted and source.is_rendered and source not in self._tried:
                self._tried.add(source)
                if source.is_told_otherwise and (interim := self._interim(source, source.base)):
                    interims[source] = interim
        self.pairing.head.run(list(interims.values()))
        for source, interim in interims.items():
            source.interim = interim if interim.is_rendered else None
        if interims:
            self._pair()

    def _interim(self, source: Source, base: Rendering) -> Rendering | None:
        """None where the base's host would deliver what it has delivered."""
        earlier = base.host
        if earlier.is_suspended or (earlier.parent and earlier.waits_for(earlier.parent)):
            return None
        interim = self.pairing.head.prepared_as_before(base, source.host.parent)
        differs = source.differs_in_files(interim) or not same(interim.generated, base.generated)
        return interim if differs and not interim.host.holds_back_files(earlier) else None

    def rendered(self) -> list[Source]:
        return [one for one in self.sources if one.is_compared and one.is_rendered and not _leaves_the_comparison(one)]

    def has_every_cluster(self) -> bool:
        unrendered = (source for source in self.sources if source.is_compared and not source.is_rendered)
        return not any(needs.mentions(source, CLUSTER_API) for source in unrendered)

    def failures(self) -> Iterator[Unseen]:
        for source in (source for source in self.sources if source.is_touched):
            if _leaves_the_comparison(source) and source.head:
                yield Unseen(source.host.name, f"the change takes it out of the comparison: {source.head.passed_over}")
            elif source.error and not self._lies_elsewhere(source):
                is_only_at_the_base = not (source.head and source.head.error)
                yield Unseen(source.host.name + (" at the base" if is_only_at_the_base else ""), str(source.error))
        yield from (fault for fault in self.pairing.head.faults if fault not in self.pairing.base.faults)
        if overflow := self._change.head.reader.overflow:
            yield Unseen("the rest of the repository", str(overflow))

    def _lies_elsewhere(self, source: Source) -> bool:
        """Whether a host that nobody asked to follow has no file here. It is then a wrapper that was not rendered."""
        was_asked_for = Scope.UNHOSTED not in self._scope or not source.is_hosted
        if was_asked_for or any(side.usage.files or side.jobs for side in source.sides):
            return False
        return all(isinstance(side.error, NotAtHand) for side in source.sides)

    def skipped(self) -> Iterator[Skipped]:
        for source in self.sources:
            if source.passed_over and source.is_hosted and source.is_touched:
                yield Skipped(source.host.identity, text_at(source.host.obj, "apiVersion"), source.passed_over)

    def blind(self) -> list[str]:
        """The untouched sources that failed, and may lead to hosts."""
        if Scope.HOSTED not in self._scope:
            return []
        head = self.pairing.head
        failed = (source.head for source in self.sources if source.error and not source.is_touched and source.head)
        return [*(made.host.name for made in failed if head.hides_hosts(made)), *(one.what for one in head.faults)]

    def doubts(self) -> Iterator[Doubt]:
        for source in self.sources:
            if source.is_touched and source.error and self._lies_elsewhere(source):
                could_be = ANYTHING if source.base else frozenset([EffectName.CREATE])
                yield Doubt(source.host.name, f"what it delivers was not rendered: {source.error}", could_be)
            elif source.error and (removal := self.lives.interruption(source)) and source.host.cascades_to({}):
                reason = f"what it may take along was not rendered: {source.error}. {removal.cause}"
                yield Doubt(source.host.name, reason, frozenset([EffectName.DELETE]))
        yield from self._doubts_about_needs()

    def _doubts_about_needs(self) -> Iterator[Doubt]:
        """About the untouched sources that the forecast needs and that failed. Those with no sign of it share one."""
        failed: dict[Source, str] = {}
        for need in self._needs():
            failed = {source: need.what for source in need.sources if need.what and source.error} | failed
        unlikely = []
        for source, what in failed.items():
            if destinations.shows_clusters(source):
                yield Doubt(source.host.name, f"it may hold {what}, and was not read: {source.error}", ROLLING)
            else:
                unlikely.append(source)
        if unlikely:
            first, more = unlikely[0], f" and {count(len(unlikely) - 1, 'other source')}" if unlikely[1:] else ""
            reason = f"there is no sign of {failed[first]} there, but it was not read: {first.error}"
            yield Doubt(first.host.name + more, reason)


def _with_another_branch(sources: Sequence[Source]) -> list[str]:
    """The hosts whose branch changes, also where the change renames them. HEAD may be any default branch."""

    def revisions(sides: Iterable[Rendering | None]) -> set[str]:
        return {name for side in sides if side for name in side.usage.revisions}

    pairs = [(source.host.name, revisions([source.base]), revisions([source.head])) for source in sources]
    gone = [source for source in sources if not source.head]
    before = revisions(source.base for source in gone)
    pairs += [(source.host.name, before, revisions([source.head])) for source in sources if gone and not source.base]
    switches = ((name, old ^ new) for name, old, new in pairs if old and new and not new <= old)
    return [name for name, differing in switches if differing not in ({"", "main"}, {"", "master"})]


def _leaves_the_comparison(source: Source) -> bool:
    return bool(source.base and source.head and source.head.passed_over and not source.base.passed_over)
