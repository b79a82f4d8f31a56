"""The manifests that one cluster is given, and who applies each."""

from collections.abc import Iterable
from typing import NamedTuple

from capi_normalizers import Finding, Identity, Rule, Skipped
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object
from capi_normalizers.results import Unseen

from ..sources.manifests import Entry
from . import kinds
from .host import NO_HOST, Host
from .rendering import Rendering


class Delivered(NamedTuple):
    made: Rendering
    entry: Entry


class Delivery:
    def __init__(self, hosts: Iterable[Host] = ()) -> None:
        self.objects: list[Object] = []
        self.hosts = {host.name: host for host in hosts}
        self.unread: set[str] = set()
        """The names of the sources whose objects are not known, for whatever reason."""
        self.unseen: list[Unseen] = []
        self.skipped: list[Skipped] = []
        self._by_name: dict[Identity, dict[str, Delivered]] = {}
        self._by_mark = {(type(host), host.mark): host for host in reversed(self.hosts.values())}

    def add(self, entry: Entry, made: Rendering) -> None:
        group, kind, namespace, name = entry.identity
        self.objects.append(entry.value)
        self._by_name.setdefault(Identity(group, kind, "", name), {})[namespace] = Delivered(made, entry)

    def fail(self, name: str, reason: str) -> None:
        self.unread.add(name)
        self.unseen.append(Unseen(name, reason))

    def host_of(self, identity: Identity) -> Host:
        found = self.find(identity)
        return found.made.host if found else NO_HOST

    def find(self, identity: Identity) -> Delivered | None:
        """A comparison may have given the object a namespace, or taken it away."""
        by_namespace = self._by_name.get(Identity(identity.group, identity.kind, "", identity.name), {})
        if not identity.namespace and len(by_namespace) == 1:
            return next(iter(by_namespace.values()))
        return by_namespace.get(identity.namespace) or by_namespace.get("")

    def host_that_made(self, live: Object) -> Host:
        found = kinds.mark_on(live)
        return self.host_with_mark(*found) if found else NO_HOST

    def host_with_mark(self, kind: type[Host], mark: str) -> Host:
        """A host in Git may state no namespace."""
        return self._by_mark.get((kind, mark)) or self._by_mark.get((kind, "/" + mark.rpartition("/")[2]), NO_HOST)

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        return self.host_of(objects.identify(desired)).ignoring_rule(desired, finding)

    def prunes_live(self, live: Object) -> bool | None:
        """Whether a sync deletes a live object that is not here. None if what was not rendered may hold it."""
        host = self.host_that_made(live)
        may_be_unread = bool(self.unread) if host is NO_HOST else host.name in self.unread
        return None if may_be_unread else host is NO_HOST or host.prunes(live)
