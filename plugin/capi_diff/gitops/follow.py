"""Finding the sources of one revision: those in its paths, and what the hosts among them deliver, recursively."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Sequence

from capi_normalizers import Identity
from capi_normalizers.model.values import Object
from capi_normalizers.results import Unseen

from ..render.source_tree import NotAtHand, RenderError
from ..system.parallel import Pool
from . import kinds
from .context import HostContext, NotInGit
from .host import Host
from .lookup import Lookup
from .rendering import Rendering, kind_pattern, word_pattern
from .repositories import Repositories
from .revision import Revision
from .unhosted import Folder, Place, Unhosted

EXCLUDED_HOST, EXCLUDED_FILES = "the project file excludes it", "the project file excludes its files"
_DEEPEST = 12
_MOST_HOSTS = 10_000
_HOST_GROUP = re.compile("|".join(rf"{re.escape(group)}/v\d" for group, _ in kinds.BY_KIND).encode())
_GENERATOR = re.compile(rb"(configMap|secret)Generator")
_HOST_KIND = kind_pattern(*(kind for _, kind in kinds.BY_KIND))


class Follower:
    """If it is lazy, a source is rendered only when `render` asks for it, or when it may lead to other sources.

    `switched` names the hosts whose branch is read from Git, since it is not the same in the two revisions.
    """

    def __init__(self, revision: Revision, pool: Pool, is_lazy: bool = False, switched: Collection[str] = ()) -> None:
        self.revision, self._pool, self._is_lazy, self._switched = revision, pool, is_lazy, switched
        self.found: dict[Unhosted, Rendering] = {}
        """What lies in the paths, but for what another of these uses."""
        self.used: dict[Unhosted, Rendering] = {}
        """The rest of what lies there."""
        self._by_host: dict[Host | None, Rendering] = {}
        self.roots: list[Rendering] = []
        """Those of `found` whose hosts were followed."""
        self.taken_as_written: set[Rendering] = set()
        """The roots that failed, and whose hosts were followed as they stand in their files."""
        self.faults: list[Unseen] = []
        self.consumed: set[str] = set()
        """The files that hosts read."""
        self._repositories = functools.cache(lambda: Repositories(revision))
        self._lookup = Lookup(lambda: [*self.found.values(), *self.used.values()])
        self._tried: dict[tuple[Host | None, str], Rendering] = {}
        """Hosts that were prepared to see what they read. One that refers to no object need not be prepared again."""
        self._followed: set[tuple[str, str, str]] = set()

    @property
    def hosted(self) -> list[Rendering]:
        return list(self._by_host.values())

    def take(self, lying_there: Iterable[Unhosted]) -> None:
        prepared = {one: self.prepared(one) for one in lying_there}
        used = {path for one, made in prepared.items() for path in made.paths if path != one.marker}
        for one, made in prepared.items():
            is_a_part = one.marker in used or (isinstance(one, Folder) and one.is_a_part())
            (self.used if is_a_part and one.place is not Place.NAMED else self.found)[one] = made

    def prepared(self, host: Host, is_last_resort: bool = True) -> Rendering:
        tried = self._tried.pop((host.parent, host.name), None)
        if tried and not tried.usage.objects and not tried.error and tried.host.obj == host.obj:
            return tried
        lookup = functools.partial(self._lookup.find, host, is_last_resort)
        return Rendering.prepared(host, self._context(host, lookup, is_last_resort))

    def prepared_as_before(self, earlier: Rendering, parent: Host | None) -> Rendering:
        """This revision's files, for a host that still has the settings and values of an earlier revision."""
        host, referred = type(earlier.host)(earlier.host.obj, parent), earlier.usage.objects

        def lookup(identity: Identity, is_optional: bool) -> Object | None:
            return referred[identity] if identity in referred else self._lookup.find(host, True, identity, is_optional)

        return Rendering.prepared(host, self._context(host, lookup, is_last_resort=True))

    def _context(
        self, host: Host, lookup: Callable[[Identity, bool], Object | None], is_last_resort: bool
    ) -> HostContext:
        is_switched = any(one.name in self._switched for one in host.lineage())
        return HostContext(self._repositories, self.revision, lookup, self._lookup.search, is_last_resort, is_switched)

    def may_hold_hosts(self, made: Rendering) -> bool:
        """A remote chart can make hosts that read this repository only if it is told the address."""
        if made.is_remote and made.mentions(self._own_address):
            return True
        return made.mentions(_HOST_GROUP) and made.mentions(_HOST_KIND)

    @functools.cached_property
    def _own_address(self) -> re.Pattern[bytes]:
        paths = [address.partition("/")[2] for address in self._repositories().own_addresses()]
        return re.compile(word_pattern(*filter(None, paths)).pattern, re.IGNORECASE)

    def hides_hosts(self, failed: Rendering) -> bool:
        """Whether a source that failed may deliver hosts which its files do not show."""
        return self.may_hold_hosts(failed) and not self._written_in(failed)

    def forget(self, hosts: Collection[Rendering]) -> None:
        """These hosts, and all that they lead to. Their files stay consumed."""
        gone = {made.host for made in hosts}
        self._by_host = {host: made for host, made in self._by_host.items() if gone.isdisjoint(made.host.lineage())}

    def keep(self, host: Host) -> None:
        """Follow a host that is no longer in Git and stays in the cluster, if it can still read its files."""
        if not self.prepared(host).error:
            self._expand([host])

    def follow(self, searches_charts: bool) -> None:
        """Follow the hosts that no other host delivers. The rest are taken as delivered, as they may be patched."""
        self._repositories()
        waiting = {one: made for one, made in self.found.items() if self._is_searched(one, made, searches_charts)}
        while waiting:
            roots = [waiting.pop(one) for one in self._undelivered(waiting)]
            self.roots += roots
            self.run(roots)
            self._expand([host for root in roots for host in self._hosts_in_root(root)])
            waiting = {one: made for one, made in waiting.items() if one.marker not in self.consumed}

    def _is_searched(self, one: Unhosted, made: Rendering, searches_charts: bool) -> bool:
        if isinstance(one, Folder) and one.place is Place.NAMED:
            return not self._is_lazy or self.may_hold_hosts(made)
        is_a_chart = isinstance(one, Folder) and one.is_chart
        return (searches_charts or not is_a_chart) and self.may_hold_hosts(made)

    def _hosts_in_root(self, root: Rendering) -> list[Host]:
        if not root.error:
            return kinds.hosts_among(root.objects, root.host)
        if isinstance(root.host, Folder) and root.host.place is not Place.NAMED and (hosts := self._written_in(root)):
            self.revision.reader.diagnostics.warn(f"the hosts in {root.host.name} were taken as written: {root.error}")
            self.taken_as_written.add(root)
            return hosts
        return []

    def _written_in(self, made: Rendering) -> list[Host]:
        return kinds.hosts_among((obj for obj, _ in made.written(_HOST_GROUP) if "spec" in obj), made.host)

    def _undelivered(self, waiting: dict[Unhosted, Rendering]) -> list[Unhosted]:
        if len(waiting) == 1:
            return list(waiting)
        hosts = {one: self._written_in(made) for one, made in waiting.items()}
        first = [one for one in waiting if not hosts[one] or not all(h.is_delivered_by_others for h in hosts[one])]
        readers: dict[str, set[Unhosted]] = {}
        for one in first:
            for path in self._paths_read_by(hosts[one]):
                readers.setdefault(path, set()).add(one)
        candidates = first or list(waiting)
        undelivered = [one for one in candidates if readers.get(one.marker, set()) <= {one}]
        # A chart's hosts cannot be seen before it is rendered, and a host that is still unknown may deliver it.
        return [one for one in undelivered if hosts[one]] or undelivered or candidates[:1]

    def _paths_read_by(self, hosts: Sequence[Host]) -> set[str]:
        paths: set[str] = set()
        for made in map(self.prepared, hosts):
            self._tried[made.host.parent, made.host.name] = made
            paths |= made.paths | self._paths_read_by(kinds.hosts_among(made.generated, made.host))
        return paths

    def render(self, wanted: Iterable[Rendering]) -> None:
        """Render these, and follow the hosts that they turn out to deliver."""
        self._expand(self._deliver([made for made in dict.fromkeys(wanted) if made.is_waiting]))

    def run(self, wanted: Sequence[Rendering]) -> None:
        """Render these, and follow nothing."""
        reader, wanted = self.revision.reader, [made for made in wanted if made.is_waiting]
        with_programs = {made: any(job.runs_a_program for job in made.jobs) for made in wanted}
        self._pool.map(lambda made: made.render(reader), filter(with_programs.get, wanted))
        for made in wanted:
            if not with_programs[made]:
                made.render(reader)

    def _deliver(self, wanted: Sequence[Rendering]) -> list[Host]:
        """Gives back the hosts among their objects."""
        self.run(wanted)
        children = []
        for made in wanted:
            if made.host.obj:
                self._lookup.add(made.host, made.objects)
                children += self._unreachable_hosts(made) if made.error else kinds.hosts_among(made.objects, made.host)
        return children

    def _unreachable_hosts(self, failed: Rendering) -> list[Host]:
        """Those that a source would deliver if it could. Their files show whether a change concerns them."""
        return self._written_in(failed) if self._is_lazy else []

    def _expand(self, hosts: list[Host]) -> None:
        """A host that lacks an object waits for the others to deliver it."""
        batch = list(filter(self._is_new, hosts))
        while batch:
            prepared = [self.prepared(host, is_last_resort=False) for host in batch]
            lacking = [made for made in prepared if isinstance(made.error, NotInGit)]
            children = []
            if len(lacking) == len(batch):
                prepared = list(map(self.prepared, batch))
                if providers := self._providers([*lacking, *prepared]):
                    children, lacking = self._deliver(providers), prepared
                else:
                    lacking = [made for made in prepared if isinstance(made.error, NotInGit)]
                    lacking = [] if len(lacking) == len(batch) else lacking
            children += self._admit([made for made in prepared if made not in lacking])
            batch = [*filter(self._is_new, children), *(made.host for made in lacking)]

    def _providers(self, prepared: Sequence[Rendering]) -> list[Rendering]:
        """The sources not yet rendered that may deliver the objects which these hosts refer to."""
        referred = {identity for made in prepared for identity in made.usage.objects}
        lacking = {identity for made in prepared for identity, obj in made.usage.objects.items() if not obj}
        awaited = {made.error.identity for made in prepared if isinstance(made.error, NotInGit)}
        lacking |= awaited - referred
        waiting = [made for made in self.hosted if made.is_waiting and made.usage.files]
        any_name = word_pattern(*{one.name for one in referred | lacking})
        if found := [made for made in waiting if made.mentions(any_name)]:
            return found
        if not lacking:
            return []
        of_the_kind, named = kind_pattern(*{one.kind for one in lacking}), word_pattern(*{one.name for one in lacking})
        free = (made for one, made in self.found.items() if isinstance(one, Folder) and one.marker not in self.consumed)
        generators = [made for made in free if made.is_waiting and made.mentions(_GENERATOR) and made.mentions(named)]
        return [made for made in waiting if made.mentions(of_the_kind)] or generators

    def _admit(self, prepared: Sequence[Rendering]) -> list[Host]:
        """Gives back the hosts that these lead to."""
        children = []
        for made in prepared:
            self._by_host[made.host] = made
            self.consumed |= made.paths
            made.passed_over = self._why_passed_over(made)
            if made.passed_over:
                self.consumed |= self._paths_read_by(kinds.hosts_among(made.generated, made.host))
                continue
            made.error = made.error or self._failure_above(made.host)
            self._lookup.add(made.host, made.generated)
            children += kinds.hosts_among(made.generated, made.host)
            if made.error:
                children += self._unreachable_hosts(made)
        wanted = [made for made in prepared if made.is_waiting]
        return children + self._deliver([made for made in wanted if not self._is_lazy or self.may_hold_hosts(made)])

    def _failure_above(self, host: Host) -> RenderError | None:
        above = self._by_host.get(host.parent)
        if not above or not above.error:
            return None
        return NotAtHand(f"{above.host.name} delivers it, and that cannot be rendered: {above.error}")

    def _why_passed_over(self, made: Rendering) -> str:
        given = self.revision.settings
        if given.exclusions.has_host(made.host.identity):
            return EXCLUDED_HOST
        # With no destination named, any cluster may be a management cluster, and only the objects can show that.
        if (cluster := made.host.other_cluster(given.destination)) and (given.destination or not self._is_lazy):
            return f"it delivers to another cluster: {cluster}"
        if given.exclusions.patterns and made.paths and all(map(self.revision.excludes, made.paths)):
            return EXCLUDED_FILES
        return ""

    def _is_new(self, host: Host) -> bool:
        """A host may deliver itself, as Flux's own Kustomization does."""
        chain = [one.name for one in host.lineage() if one.obj]
        key = (host.root.name, host.cluster_that_holds_it(), host.name)
        if host.name in chain[2:] and host.name != chain[1] and not self._is_lazy and not host.starts_flux:
            self.faults.append(Unseen(f"the cycle at {host.name}", " delivers ".join(reversed(chain))))
        elif key in self._followed or any(fault.what == chain[-1] for fault in self.faults):
            pass
        elif len(chain) > _DEEPEST or len(self._followed) >= _MOST_HOSTS:
            limits = f"{_DEEPEST} levels or {_MOST_HOSTS:,} sources"
            self.faults.append(
                Unseen(chain[-1], f"it leads to more than {limits}; is there a cycle or a runaway generator?")
            )
        else:
            self._followed.add(key)
            return True
        return False
