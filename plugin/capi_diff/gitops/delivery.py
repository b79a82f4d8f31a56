"""Hosts, and what they deliver: the rendered manifests, who applies each, and what could not be rendered."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from capi_normalizers import Finding, Identity, InputError, Rule, Skipped, UsageError
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Object
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool
from capi_normalizers.results import Unseen

from ..render.sandbox import Job
from ..settings import Settings
from ..sources import manifests
from .context import HostContext


class Host:
    """What applies manifests. This class stands for a plain folder, and each kind of host has a subclass.

    A subclass parses its object once, in `__init__`, and is listed in `follow.HOSTS`.
    """

    kind: ClassVar[GroupKind]
    tool: ClassVar[Tool | None] = None
    label_prefix: ClassVar[str | None] = None
    """That of the labels which rendering for this host adds."""
    refers_to: ClassVar[tuple[str, ...]] = ()
    """Words of which a file holds one, if it has an object that this kind of host may refer to."""
    is_delivered_by_others: ClassVar[bool] = False
    """Whether one that lies in the paths is followed only after the other hosts, which are likely to deliver it."""

    def __init__(self, obj: Object | None = None, parent: "Host | None" = None, name: str = "") -> None:
        self.obj, self.parent = obj or {}, parent
        self.identity = objects.identify(self.obj)
        self.name = str(self.identity) if obj else name
        self.mark = ""
        """What `mark_on` finds on the objects that it has applied."""
        self.namespace = ""
        """That of its objects which state none."""
        self.prunes = True
        self.cascades = True
        """Whether deleting the host deletes what it delivered."""
        self.forces = False
        """Whether it deletes and recreates an object whose change is refused."""
        self.is_suspended = False

    @classmethod
    def mark_on(cls, live: Object) -> str:
        """The mark of the host of this kind that applied a live object, if one did."""
        return ""

    def other_cluster(self, destination: str) -> str:
        """The cluster that it delivers to, if that is not the one that `destination` names."""
        return ""

    def jobs(self, context: HostContext) -> Iterable[Job]:
        return ()

    def generated(self, context: HostContext) -> list[Object]:
        """The hosts that it makes without applying any manifest."""
        return []

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        """The rule by which it never applies this difference."""
        return None

    def lineage(self) -> Iterator["Host"]:
        yield self
        yield from self.parent.lineage() if self.parent else ()


NO_HOST = Host()


class Delivery:
    def __init__(self, kinds: Sequence[type[Host]] = ()) -> None:
        self.objects: list[Object] = []
        self.hosts: dict[str, Host] = {}
        self.unread: set[str] = set()
        """The names of the hosts whose objects are not known, for whatever reason."""
        self.may_lack_hosts = False
        """Whether something that may hold hosts could not be searched."""
        self.unseen: list[Unseen] = []
        self.skipped: list[Skipped] = []
        self._kinds = kinds
        self._by_name: dict[Identity, dict[str, Host]] = {}
        self._by_mark: dict[tuple[type[Host], str], Host] = {}

    def add(self, obj: Object, host: Host) -> None:
        group, kind, namespace, name = objects.identify(obj)
        self.objects.append(obj)
        self._by_name.setdefault(Identity(group, kind, "", name), {})[namespace] = host

    def add_host(self, host: Host) -> None:
        self.hosts[host.name] = host
        self._by_mark.setdefault((type(host), host.mark), host)

    def fail(self, name: str, reason: str) -> None:
        self.unread.add(name)
        self.unseen.append(Unseen(name, reason))

    def fail_to_search(self, name: str, reason: str) -> None:
        self.may_lack_hosts = True
        self.fail(name, reason)

    def why_empty(self, given: Settings) -> InputError:
        where = ", ".join(given.paths)
        if self.unseen:
            return UsageError("; ".join(f"{what}: {reason}" for what, reason in self.unseen[:3]))
        if self.skipped:
            first, advice = self.skipped[0], "--destination names the one that is the management cluster"
            return UsageError(
                f"{where}: nothing is delivered to this cluster ({first.identity}: {first.reason}); {advice}"
            )
        if given.follow and not self.hosts:
            *most, last = sorted(host.kind[1] for host in self._kinds)
            return UsageError(f"{where}: there is no {', '.join(most)} or {last} to follow")
        return manifests.no_objects(given.paths)

    def holds(self, identity: Identity) -> bool:
        return self._lookup(identity) is not None

    def host_of(self, identity: Identity) -> Host:
        return self._lookup(identity) or NO_HOST

    def _lookup(self, identity: Identity) -> Host | None:
        """A comparison may have given the object a namespace, or taken it away."""
        by_namespace = self._by_name.get(Identity(identity.group, identity.kind, "", identity.name), {})
        if not identity.namespace and len(by_namespace) == 1:
            return next(iter(by_namespace.values()))
        return by_namespace.get(identity.namespace) or by_namespace.get("")

    def host_that_made(self, live: Object) -> Host:
        for kind in self._kinds:
            if mark := kind.mark_on(live):
                return self._by_mark.get((kind, mark), NO_HOST)
        return NO_HOST

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        return self.host_of(objects.identify(desired)).ignoring_rule(desired, finding)

    def unread_beside(self, other: "Delivery") -> set[str]:
        """`unread`, and the hosts of another revision that may lie in what could not be searched in this one."""
        return self.unread | (other.hosts.keys() - self.hosts.keys() if self.may_lack_hosts else set())

    def without(self, unread: set[str]) -> list[Object]:
        """The objects that none of these hosts has a hand in."""
        if not unread:
            return self.objects
        hosts = (self.host_of(objects.identify(obj)).lineage() for obj in self.objects)
        return [obj for obj, own in zip(self.objects, hosts, strict=True) if unread.isdisjoint(one.name for one in own)]

    def prunes_live(self, live: Object) -> bool | None:
        """Whether a sync deletes a live object that is not here. None if what was not rendered may hold it."""
        host = self.host_that_made(live)
        may_be_unread = bool(self.unread) if host is NO_HOST else host.name in self.unread
        return None if may_be_unread else host.prunes

    def prunes_from(self, base: "Delivery", obj: Object) -> bool:
        """Whether a sync to this revision deletes an object that only the base holds."""
        host = base.host_of(objects.identify(obj))
        return not gitops_markers.is_kept_by(obj, host.tool) and self._drops_objects_of(host)

    def _drops_objects_of(self, host: Host) -> bool:
        """`host` is the base's."""
        if host.name in self.hosts:
            return self.hosts[host.name].prunes
        if not host.parent:
            return host.cascades
        is_kept = gitops_markers.is_kept_by(host.obj, host.parent.tool)
        return host.cascades and not is_kept and self._drops_objects_of(host.parent)
