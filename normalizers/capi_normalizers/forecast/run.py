"""The forecast as a whole: first what is refused, then what the rest does to each group."""

from collections.abc import Collection, Iterator

from ..clusterapi import cluster_class
from ..drift.compare import Comparison
from ..model import objects
from ..model.batches import Map
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.values import dig
from ..ownership import gitops_markers
from ..results import Refused, Result, Stalled
from ..rules.rule import EffectName
from . import cautions, classless, labels, refusals
from .cautions import Caution
from .reasons import Outlook
from .refusals import Objection
from .worlds import Worlds

_MOST_OBJECTIONS_TOLD = 3


def with_forecast(comparison: Comparison, forced: Collection[Identity], each: Map) -> Comparison:
    """`forced` holds objects that Flux recreates when a change is refused, beside those that say so themselves."""
    forecast = _Forecast(Worlds(comparison), forced)
    if not forecast.worlds.changed:
        return comparison
    forecast.turn_down(
        {one: refusals.objections(change, forecast.worlds) for one, change in forecast.worlds.changed.items()}
    )
    if any(_concerns_a_topology(identity, forecast.worlds) for identity in forecast.worlds.changed):
        forecast.follow_topologies(each)
    return forecast.concluded()


def _concerns_a_topology(identity: Identity, worlds: Worlds) -> bool:
    is_used = cluster_class.classes_using(worlds.knowledge.context, identity)
    return identity.group_kind in (CLUSTER, CLUSTER_CLASS) or bool(is_used)


class _Forecast:
    def __init__(self, worlds: Worlds, forced: Collection[Identity]) -> None:
        self.worlds, self._forced = worlds, forced
        self._objections: dict[Identity, list[Objection]] = {}
        self._recreated: set[Identity] = set()
        self._outlooks: list[Outlook] = []
        self._stalled: list[Stalled] = []
        self._notices: list[Caution] = []
        self._computed: set[Identity] = set()
        """The Clusters with a class of which every group's fate is known."""

    def turn_down(self, objections: dict[Identity, list[Objection]]) -> bool:
        """Whether any of these is news."""
        new = {identity: found for identity, found in objections.items() if found and identity not in self._objections}
        self._objections |= new
        self._recreated |= set(filter(self._is_forced, new))
        self.worlds.turned_down |= new.keys() - self._recreated
        return bool(new)

    def _is_forced(self, identity: Identity) -> bool:
        _, desired, stored, *_ = self.worlds.changed[identity]
        reputation_of = self.worlds.knowledge.catalog.reputation_of
        return bool(
            desired
            and stored
            and (identity in self._forced or gitops_markers.is_forced(desired, stored, reputation_of))
        )

    def follow_topologies(self, each: Map) -> None:
        from . import class_refusals, classed  # Only a run that needs them pays for loading them.
        from .topologies import Topologies

        topologies = Topologies(self.worlds)
        while self.turn_down(class_refusals.next_round(self.worlds, topologies, self._objections.keys())):
            topologies.forget_what_follows()
        forecaster = classed.Forecaster(self.worlds)

        def outlook_of(identity: Identity) -> classed.ClusterOutlook:
            if identity in self._recreated:
                return forecaster.outlook(topologies.before(identity), None, "Flux deletes and recreates it")
            return forecaster.outlook(topologies.before(identity), topologies.after(identity))

        touched = topologies.touched()
        for identity, found in zip(touched, each(outlook_of, touched), strict=True):
            self._outlooks += found.outlooks
            self._stalled += [Stalled(identity.namespace, identity.name, reason) for reason in found.stalls[:1]]
            self._notices += [(identity, notice) for notice in found.notices]
            has_doubt = any(reason.effect is EffectName.UNKNOWN for one in found.outlooks for reason in one.reasons)
            if found.had_its_class and not has_doubt and not found.stalls:
                self._computed.add(identity)

    def concluded(self) -> Comparison:
        comparison, rolled = self.worlds.comparison, labels.rolled_by(self._outlooks)
        outlooks = _merged([*self._outlooks, *classless.outlooks(self.worlds, self._recreated)])
        notices: dict[Identity, list[str]] = {}
        for identity, words in (*self._notices, *cautions.of(self.worlds), *self._paused(outlooks)):
            notices.setdefault(identity, []).append(words)

        def finished(result: Result) -> Result:
            identity = result.identity
            if identity in self._objections:
                result = labels.as_refused(result, self._objections[identity], identity in self._recreated)
            elif result.drift and _concerns_a_topology(identity, self.worlds):
                reached = result.reaches or (identity,)
                result = labels.by_topologies(result, rolled, self._computed.issuperset(reached))
            return result._replace(notices=(*result.notices, *notices[identity])) if identity in notices else result

        warnings = (f"{identity}: {words}" for identity, told in notices.items() for words in told)
        report = comparison.report._replace(
            objects=tuple(map(finished, comparison.report.objects)),
            groups=tuple(outlook.as_group() for outlook in outlooks),
            refused=tuple(self._refused()),
            stalled=tuple(self._stalled),
            warnings=tuple(dict.fromkeys((*comparison.report.warnings, *warnings))),
        )
        return comparison._replace(report=report)

    def _refused(self) -> Iterator[Refused]:
        for identity in sorted(self.worlds.turned_down):
            objections = self._objections[identity]
            by_rule = {
                one.rule.id: [other.words for other in objections if other.rule == one.rule] for one in objections
            }
            told = [words for own in by_rule.values() for words in own[:_MOST_OBJECTIONS_TOLD]]
            yield Refused(identity, "; ".join(words.removesuffix(".") for words in told), tuple(by_rule))

    def _paused(self, outlooks: list[Outlook]) -> Iterator[Caution]:
        for identity in dict.fromkeys(outlook.cluster for outlook in outlooks):
            cluster = self.worlds.after(identity) or {}
            if dig(cluster, "spec", "paused") is True or objects.PAUSED in objects.annotations(cluster):
                yield identity, "it is paused, so its machines change only once it is resumed"


def _merged(outlooks: list[Outlook]) -> list[Outlook]:
    """A control plane that gives way to another is one group with the reasons of both."""
    merged: dict[tuple[Identity, str], Outlook] = {}
    for outlook in outlooks:
        if first := merged.get(key := (outlook.cluster, outlook.name)):
            machines = first.machines or outlook.machines
            outlook = outlook._replace(machines=machines, reasons=[*first.reasons, *outlook.reasons])
        merged[key] = outlook
    return [merged[key] for key in sorted(merged, key=lambda key: (key[0], key[1] != "control-plane", key[1]))]
