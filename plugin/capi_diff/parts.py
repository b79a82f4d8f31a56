"""A comparison with its hosts, and the report that several of them make together.

A run has one such *part*, unless its sources cannot all stand in one cluster.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from capi_normalizers import Identity, Report
from capi_normalizers import report as reporting
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.machines import Group
from capi_normalizers.model.objects import CLUSTER
from capi_normalizers.pairing.objects import Basis
from capi_normalizers.results import Accounted, Deletion, Doubt, Result, Skipped, Stalled, Status

if TYPE_CHECKING:
    from capi_normalizers.forecast.tracing import Reveal

    from .gitops.delivery import Delivered, Delivery
    from .gitops.host import Host, Removal
    from .gitops.places import File


class Account(NamedTuple):
    """What a run knows beside its comparisons. `Report` says what each field means."""

    skipped: Sequence[Skipped] = ()
    ledger: Sequence[Accounted] = ()
    doubts: Sequence[Doubt] = ()
    identical: int = 0
    has_every_cluster: bool = True


class Part(NamedTuple):
    comparison: Comparison
    deliveries: Sequence["Delivery"] = ()
    """The head's, and under `plan` the base's."""
    deferred: Mapping[Identity, str] = {}
    deletions: Sequence[Deletion] = ()
    borrowed: Collection[Identity] = ()
    """Objects that another part reports."""
    names_every_source: bool = False
    changed_files: Mapping[str, Sequence["File"]] | None = None
    """Under `plan`, by the name of each source that reads them."""

    def forecast(self, reveal: "Reveal", folds: bool = False) -> Report:
        compared = self.comparison.compared
        hosts = {identity: self._host_of(one) for identity, one in compared.items()} if self.deliveries else {}
        forced = {identity for identity in hosts if self._is_forced(compared[identity], hosts[identity])}
        known = reporting.ByHosts(
            sources={identity: host.name for identity, host in hosts.items() if self._is_named(host)},
            tools={identity: host.tool for identity, host in hosts.items() if host.tool},
            forced=forced,
            forced_by_the_base={identity for identity in forced if not _forces(hosts[identity], compared[identity])},
            deferred=self.deferred,
            deletions=self.deletions,
        )
        report = reporting.build(self.comparison, known, reveal, folds)
        stopped, remedies = dict(self._stopped_by_refusals(report, hosts)), list(self._remedies(report, hosts))
        if stopped or remedies:
            known = known._replace(deferred={**stopped, **self.deferred}, deletions=[*self.deletions, *remedies])
            report = reporting.build(self.comparison, known, reveal, folds)
        return report._replace(
            objects=self._with_places([one for one in report.objects if one.identity not in self.borrowed]),
            refused=tuple(one for one in report.refused if one.identity not in self.borrowed),
        )

    def _is_named(self, host: "Host") -> bool:
        return bool(host.obj) or host.renders or self.names_every_source

    def _delivered(self, identity: Identity) -> "Delivered | None":
        """By the first side which has the object."""
        return next(filter(None, (delivery.find(identity) for delivery in self.deliveries)), None)

    def _host_of(self, one: Compared) -> "Host":
        delivered = self._delivered(one.identity)
        return delivered.made.host if delivered else self.deliveries[0].host_that_made(one.stored or {})

    def _with_places(self, results: list[Result]) -> tuple[Result, ...]:
        out_of_sync = [number for number, one in enumerate(results) if one.status is not Status.IN_SYNC]
        if out_of_sync and self.deliveries:
            from .gitops.places import Places

            places = Places(self.changed_files)
            for number in out_of_sync:
                if delivered := self._delivered(results[number].identity):
                    results[number] = places.added_to(results[number], *delivered)
        return tuple(results)

    def with_dashboards(self, report: Report) -> Report:
        """Says of each explained difference whether its host still shows it."""
        from capi_normalizers.drift import dashboards

        results = list(report.objects)
        for number, result in enumerate(results):
            one = self.comparison.compared[result.identity]
            if not result.explained or one.basis is not Basis.MANIFEST:
                continue
            host, explained = self._host_of(one), []
            for finding, verdict in zip(
                result.explained, self.comparison.judgement(one.identity).explained, strict=True
            ):
                is_hidden = host.overlooks(one.desired or {}, finding)
                explained.append(finding if is_hidden else finding._replace(red_under=dashboards.red_under(verdict)))
            results[number] = result._replace(explained=tuple(explained))
        return report._replace(objects=tuple(results))

    def _stopped_by_refusals(self, report: Report, hosts: Mapping[Identity, "Host"]) -> Iterator[tuple[Identity, str]]:
        refused: dict[str, list[Identity]] = {}
        for identity in (one.identity for one in report.refused if one.identity in hosts):
            refused.setdefault(hosts[identity].name, []).append(identity)
        for identity, host in hosts.items() if refused else ():
            own, one = refused.get(host.name, ()), self.comparison.compared[identity]
            for cause in own if one.is_changed and identity not in own else ():
                if host.stops_at(self.comparison.compared[cause].desired or {}, one.desired):
                    yield (
                        identity,
                        f"{host.name} stops at the refusal of {cause}, and applies this only once that is mended.",
                    )
                    break

    def _remedies(self, report: Report, hosts: Mapping[Identity, "Host"]) -> Iterator[Deletion]:
        """What a host deletes because one of its objects is refused."""
        failing = {hosts[one.identity]: one.identity for one in report.refused if one.identity in hosts}
        lost: dict[Removal, list[Identity]] = {}
        for identity, host in hosts.items() if failing else ():
            one = self.comparison.compared[identity]
            if (
                host in failing
                and one.stored
                and one.desired
                and (removal := host.remedies(failing[host], one.desired))
            ):
                lost.setdefault(removal, []).append(identity)
        return (Deletion(removal.cause, removal.safe_way, tuple(held)) for removal, held in lost.items())

    def _is_forced(self, one: Compared, host: "Host") -> bool:
        """The base's host may see the commit before it loses a setting."""
        if not one.is_changed:
            return False
        every = (host, *(delivery.host_of(one.identity) for delivery in self.deliveries))
        return any(_forces(applier, one) for applier in every)


def _forces(host: "Host", one: Compared) -> bool:
    return any(host.forces(obj) for obj in (one.desired, one.stored) if obj)


def merged(reports: Sequence[Report], parts: Sequence[Part]) -> Report:
    whole = reports[0]
    for report, part in zip(reports[1:], parts[1:], strict=True):
        whole = whole._replace(
            objects=tuple(sorted((*whole.objects, *report.objects), key=lambda one: one.identity)),
            groups=(*whole.groups, *(one for one in report.groups if _is_new(one, part, whole.groups))),
            stalled=(*whole.stalled, *(one for one in report.stalled if _is_new(one, part, whole.stalled))),
            refused=whole.refused + report.refused,
            deletions=whole.deletions + report.deletions,
            unchecked=whole.unchecked + report.unchecked,
            skipped=tuple(sorted({*whole.skipped, *report.skipped})),
            doubts=tuple(dict.fromkeys(whole.doubts + report.doubts)),
            warnings=tuple(dict.fromkeys(whole.warnings + report.warnings)),
        )
    return whole


def _is_new(one: Group | Stalled, part: Part, told: Sequence[Group | Stalled]) -> bool:
    return Identity(*CLUSTER, one.namespace, one.cluster) not in part.borrowed or one not in told
