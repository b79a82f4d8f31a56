"""The main job: pair the objects, judge each pair, and say what could not be seen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..clusterapi import cluster_class, membership
from ..knowledge import Knowledge
from ..model import objects
from ..model.batches import Map, in_turn
from ..model.objects import Identity
from ..model.values import Object, same
from ..ownership import gitops_markers
from ..pairing import bookkeeping
from ..pairing.objects import Basis, Pair, in_namespace, match
from ..results import Report, Result, Skipped, Status
from ..rules import rule as engine_rules
from . import caveats, findings, overwrites
from .judgement import Judgement, judge


class Compared(NamedTuple):
    """One object's result, beside what it was made from. A side that lacks the object is None."""

    result: Result
    desired: Object | None = None
    stored: Object | None = None
    """The live object as it was given."""
    basis: Basis = Basis.MANIFEST
    reshaped: Object | None = None
    """`live`, if a field had to be moved to make it."""
    converted: bool = False

    @property
    def live(self) -> Object | None:
        """The live object without bookkeeping, in Git's shape."""
        return self.reshaped or (self.stored and bookkeeping.comparable(self.stored))


class _Judged(NamedTuple):
    """What a `Compared` adds to its pair."""

    result: Result
    reshaped: Object | None = None
    converted: bool = False

    def beside(self, pair: Pair) -> Compared:
        return Compared(self.result, pair.desired, pair.live, pair.basis, self.reshaped, self.converted)


class Comparison(NamedTuple):
    """A report, with the inputs that the other views of it need. Unlike the report, it holds whole objects."""

    report: Report
    compared: Mapping[Identity, Compared]
    knowledge: Knowledge

    def in_order(self) -> list[Compared]:
        """Every object that was judged, also one that the report lists as not compared in full."""
        return [self.compared[identity] for identity in sorted(self.compared)]

    def judgement(self, identity: Identity) -> Judgement:
        """Judge a pair again. Keeping every cursor would cost each run more than this costs the few that need it."""
        one = self.compared[identity]
        assert one.desired is not None and one.stored is not None
        return judge(one.desired, one.stored, self.knowledge, one.basis)

    def warning(self, *first: str, then: Iterable[str] = ()) -> "Comparison":
        """This comparison with more warnings, before and after its own."""
        return self._replace(report=self.report._replace(warnings=(*first, *self.report.warnings, *then)))


def compare_with(
    knowledge: Knowledge,
    desired: Sequence[Object],
    live: Sequence[Object],
    namespace: str | None,
    prune: Callable[[Object], bool] | None = None,
    each: Map = in_turn,
) -> Comparison:
    pairs, live, warnings = placed_pairs(desired, live, knowledge, namespace)
    knowledge, reputation_of = knowledge.about([pair.desired for pair in pairs], live), knowledge.catalog.reputation_of
    compared, skipped = _compared(pairs, knowledge, each)
    if prune:
        held = {pair.identity for pair in pairs}
        gone = [obj for obj in live if objects.identify(obj) not in held and prune(obj)]
        compared += [extra(obj) for obj in gone if gitops_markers.would_be_pruned(obj, reputation_of)]
        if unknown := [obj for obj in gone if gitops_markers.shows_no_writer(obj)]:
            warnings.append(
                f"nothing shows who applied {len(unknown):,} of the live objects that Git lacks, such as "
                f"{objects.identify(unknown[0])}, so none of them counts as extra; fetch them with "
                "`kubectl get --show-managed-fields`, or compare two revisions of Git with `capi-diff plan`"
            )
    return conclude(compared, knowledge, skipped, warnings)


def compare_revisions(
    knowledge: Knowledge,
    desired: Sequence[Object],
    base: Sequence[Object],
    namespace: str | None,
    is_pruned: Callable[[Object], bool] = lambda obj: not gitops_markers.is_kept_by(obj, None),
) -> Comparison:
    """The base stands in for the cluster. `is_pruned` says whether an object's host deletes what Git drops."""

    def placed(side: Sequence[Object]) -> list[Pair]:
        is_namespaced = knowledge.schemas.namespaced
        own = (
            in_namespace(obj, "" if is_namespaced(objects.group_kind(obj)) is False else namespace or "default")
            for obj in side
        )
        return match(own, (), knowledge.schemas, namespace)[0]

    earlier = {pair.identity: pair.desired for pair in placed(base)}
    pairs = [Pair(pair.identity, pair.desired, earlier.get(pair.identity), Basis.REVISION) for pair in placed(desired)]
    knowledge = knowledge.about([pair.desired for pair in pairs], earlier.values())
    compared, skipped = _compared(pairs, knowledge)
    for identity in sorted(earlier.keys() - {pair.identity for pair in pairs}):
        if reason := gitops_markers.skip_reason(earlier[identity], None, knowledge.catalog.reputation_of):
            skipped.append(Skipped(identity, earlier[identity]["apiVersion"], reason))
        elif is_pruned(earlier[identity]):
            compared.append(extra(earlier[identity]))
        else:
            skipped.append(left_behind(earlier[identity]))
    comparison = conclude(compared, knowledge, skipped)
    return comparison._replace(report=comparison.report._replace(is_plan=True))


def _compared(pairs: list[Pair], knowledge: Knowledge, each: Map = in_turn) -> tuple[list[Compared], list[Skipped]]:
    reputation_of = knowledge.catalog.reputation_of
    reasons = [(pair, gitops_markers.skip_reason(pair.desired, pair.live, reputation_of)) for pair in pairs]
    skipped = [Skipped(pair.identity, pair.desired["apiVersion"], reason) for pair, reason in reasons if reason]
    synced = [pair for pair, reason in reasons if not reason]
    return list(map(_Judged.beside, each(lambda pair: _judged(pair, knowledge), synced), synced)), skipped


def placed_pairs(
    desired: Sequence[Object], live: Sequence[Object], knowledge: Knowledge, namespace: str | None
) -> tuple[list[Pair], Sequence[Object], list[str]]:
    """The pairs, the live objects and warnings. Namespaces are resolved here, once, so that every lookup sees them."""
    if namespace:
        is_namespaced = knowledge.schemas.namespaced
        live = [in_namespace(obj, namespace) if is_namespaced(objects.group_kind(obj)) else obj for obj in live]
    pairs, warnings = match(desired, live, knowledge.schemas, namespace)
    placed = [Pair(identity, in_namespace(obj, identity.namespace), stored) for identity, obj, stored, _ in pairs]
    return placed, live, warnings


def left_behind(obj: Object) -> Skipped:
    return Skipped(objects.identify(obj), obj["apiVersion"], "it is gone from Git, and is left behind by its host")


def extra(live: Object) -> Compared:
    result = Result(objects.identify(live), live["apiVersion"], Status.EXTRA)
    return Compared(result, stored=live)


def compare_pair(pair: Pair, knowledge: Knowledge) -> Compared:
    """The verdict on one object."""
    return _judged(pair, knowledge).beside(pair)


def _judged(pair: Pair, knowledge: Knowledge) -> _Judged:
    api_version, notices = pair.desired["apiVersion"], tuple(caveats.notices(pair))
    if pair.live is None:
        return _Judged(Result(pair.identity, api_version, Status.MISSING))
    if api_version == pair.live["apiVersion"] and same(*map(bookkeeping.comparable, (pair.desired, pair.live))):
        # Nothing then asks for its rules or its history.
        return _Judged(Result(pair.identity, api_version, Status.IN_SYNC, notices=notices))
    judged = judge(pair.desired, pair.live, knowledge, pair.basis)
    result = Result(
        pair.identity,
        api_version,
        Status.DRIFTED if judged.drift else Status.IN_SYNC,
        drift=tuple(map(findings.drift, judged.drift)),
        explained=tuple(map(findings.explained, judged.explained)),
        reaches=tuple(cluster_class.clusters_reached(knowledge.context, pair.identity)) if judged.drift else (),
        notices=notices,
        overwrites=tuple(overwrites.of(judged)) if pair.basis.is_prediction else (),
    )
    root = judged.root
    return _Judged(result, None if root.live is root.pair.history.stored else root.live, root.pair.converted)


def conclude(
    compared: list[Compared], knowledge: Knowledge, skipped: Sequence[Skipped] = (), warnings: Sequence[str] = ()
) -> Comparison:
    """Put the verdicts in order, place each object in its cluster, and say what could not be seen."""
    homes = membership.clusters(
        (one.result.identity, obj) for one in compared for obj in (one.desired, one.stored) if obj
    )
    results, left_out, notes = [], list(skipped), list(warnings)
    for one in sorted(compared, key=lambda one: one.result.identity):
        result = one.result
        notes += (f"{result.identity}: {notice}" for notice in result.notices)
        if one.stored and (result.drift or result.explained):
            notes += caveats.warnings(result, objects.version(one.stored), one.converted, one.basis, knowledge)
        if result.status is Status.IN_SYNC and caveats.used(result, engine_rules.WITHHELD):
            reason = "its secret values are encrypted or withheld; the rest shows no drift"
            left_out.append(Skipped(result.identity, result.api_version, reason))
        else:
            results.append(result._replace(cluster=homes[result.identity]) if result.identity in homes else result)
    report = Report(tuple(results), tuple(sorted(left_out)), tuple(dict.fromkeys(notes)))
    return Comparison(report, {one.result.identity: one for one in compared}, knowledge)
