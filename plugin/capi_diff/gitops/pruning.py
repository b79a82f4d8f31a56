"""What the hosts that were followed would delete of a cluster's objects."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

from . import kinds
from .delivery import Delivery
from .host import NO_HOST, Host

if TYPE_CHECKING:
    from ..sources.cluster import Survey


class Pruning:
    """A host is *departing* if it is in the cluster alone, and a sync deletes it. It may take its objects along."""

    def __init__(self, head: Delivery, destination: str) -> None:
        self._head, self._destination = head, destination
        self._departing: dict[tuple[type[Host], str], Host] = {}

    def read(self, survey: "Survey") -> None:
        """Have the survey read all that a host has applied: by its inventory, or else by the marks of its kind."""
        waiting = [host for name, host in self._head.hosts.items() if name not in self._head.unread and host.mark]
        searched: set[str] = set()
        while waiting:
            live = survey.read_hosts([host.identity for host in waiting])
            inventories = [host.inventory(live.get(host.identity, {})) for host in waiting]
            survey.read_applied(identity for inventory in inventories for identity in inventory or ())
            for host, inventory in zip(waiting, inventories, strict=True):
                if inventory is None and host.selector_of_marks is not None and host.selector_of_marks not in searched:
                    searched.add(host.selector_of_marks)
                    survey.read_prunable(host.selector_of_marks, None, [kind.kind for kind in kinds.HOSTS])
            waiting = self.find_departing(survey.found.values())

    def find_departing(self, live: Iterable[Object]) -> list[Host]:
        """Gives back those that were not known to be."""
        hosts = kinds.hosts_among(live, NO_HOST)
        known = len(self._departing)
        while more := [host for host in hosts if self._is_newly_departing(host)]:
            self._departing |= {(type(host), host.mark): host for host in more}
        return [host for host in list(self._departing.values())[known:] if host.mark]

    def _is_newly_departing(self, host: Host) -> bool:
        is_in_git = self._head.host_with_mark(type(host), host.mark) is not NO_HOST or self._head.find(host.identity)
        is_known = is_in_git or (type(host), host.mark) in self._departing
        return not is_known and not host.other_cluster(self._destination) and bool(self.prunes(host.obj))

    def prunes(self, live: Object) -> bool | None:
        """For an object that Git does not hold. None if no host that is known applied it."""
        if self._head.host_that_made(live) is not NO_HOST:
            return self._head.prunes_live(live)
        host = self._departing.get(kinds.mark_on(live) or (Host, ""))
        if not host or objects.identify(live) == host.identity:
            return None
        above = self._departing.get(kinds.mark_on(host.obj) or (Host, ""))
        how = above.propagation_of_cascade if above else self._head.host_that_made(host.obj).propagation_of_pruning
        return host.cascades_under(how, live)
