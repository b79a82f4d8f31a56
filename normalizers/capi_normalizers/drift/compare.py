"""The main job: pair the objects, judge each pair, and say what could not be seen."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..clusterapi import cluster_class, membership
from ..knowledge import Knowledge
from ..model import objects
from ..model.objects import Identity
from ..model.values import ABSENT, Object
from ..ownership import gitops_markers
from ..pairing import bookkeeping
from ..pairing.objects import Basis, Pair, match
from ..results import Report, Result, Skipped, Status
from ..rules import rule as engine_rules
from ..rules.catalog import Catalog
from ..rules.rule import Rule
from . import findings
from .judgement import Judgement, judge


class Compared(NamedTuple):
    """One object's result, beside what it was made from. A side that lacks the object is None."""

    result: Result
    desired: Object | None = None
    stored: Object | None = None
    """The live object as it was given."""
    live: Object | None = None
    """The live object without bookkeeping, in Git's shape."""
    basis: Basis = Basis.MANIFEST
    converted: bool = False


class Comparison(NamedTuple):
    """A report, with the inputs that the other views of it need. Unlike the report, it holds whole objects."""

    report: Report
    compared: Mapping[Identity, Compared]
    knowledge: Knowledge

    def judgement(self, identity: Identity) -> Judgement:
        """Judge a pair again. Keeping every cursor would cost each run more than this costs the few that need it."""
        one = self.compared[identity]
        assert one.desired is not None and one.stored is not None
        return judge(one.desired, one.stored, self.knowledge, one.basis)

    def warning(self, *first: str, then: Iterable[str] = ()) -> "Comparison":
        """This comparison with more warnings, before and after its own."""
        return self._replace(report=self.report._replace(warnings=(*first, *self.report.warnings, *then)))


def compare(
    desired: Sequence[Object],
    live: Sequence[Object],
    *,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    namespace: str | None = None,
    prune: Callable[[Object], bool] | None = None,
) -> Report:
    """Compare manifests with live objects. Neither is changed.

    CRDs, ClusterClasses and autoscalers on either side serve as context. With `prune`, a live object that it
    accepts, that an applier owns and that `desired` lacks is reported as extra.
    """
    return compare_with(Knowledge.of(desired, live, catalog, crds), desired, live, namespace, prune).report


def compare_with(
    knowledge: Knowledge,
    desired: Sequence[Object],
    live: Sequence[Object],
    namespace: str | None,
    prune: Callable[[Object], bool] | None = None,
) -> Comparison:
    pairs, warnings = match(desired, live, knowledge.schemas, namespace)
    reasons = [(pair, gitops_markers.skip_reason(pair.desired, pair.live)) for pair in pairs]
    skipped = [Skipped(pair.identity, pair.desired["apiVersion"], reason) for pair, reason in reasons if reason]
    compared = [compare_pair(pair, knowledge) for pair, reason in reasons if not reason]
    if prune:
        held = {pair.identity for pair in pairs}
        gone = (obj for obj in live if objects.identify(obj) not in held and prune(obj))
        compared += [extra(obj) for obj in gone if gitops_markers.would_be_pruned(obj, knowledge.catalog.role_of)]
    return conclude(compared, knowledge, skipped, warnings)


def extra(live: Object) -> Compared:
    result = Result(objects.identify(live), live["apiVersion"], Status.EXTRA)
    return Compared(result, stored=live, live=bookkeeping.comparable(live))


def compare_pair(pair: Pair, knowledge: Knowledge) -> Compared:
    """The verdict on one object."""
    if pair.live is None:
        return Compared(Result(pair.identity, pair.desired["apiVersion"], Status.MISSING), pair.desired)
    judged = judge(pair.desired, pair.live, knowledge, pair.basis)
    result = Result(
        pair.identity,
        pair.desired["apiVersion"],
        Status.DRIFTED if judged.drift else Status.IN_SYNC,
        drift=tuple(map(findings.drift, judged.drift)),
        explained=tuple(map(findings.explained, judged.explained)),
        reaches=tuple(cluster_class.clusters_reached(knowledge.context, pair.identity)) if judged.drift else (),
    )
    return Compared(result, pair.desired, pair.live, judged.root.live, pair.basis, judged.root.pair.converted)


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
        notes += _warnings(one, knowledge)
        if result.status is Status.IN_SYNC and _used(result, engine_rules.WITHHELD):
            reason = "its secret values are encrypted or withheld; the rest shows no drift"
            left_out.append(Skipped(result.identity, result.api_version, reason))
        else:
            results.append(result._replace(cluster=homes.get(result.identity, "")))
    report = Report(tuple(results), tuple(sorted(left_out)), tuple(dict.fromkeys(notes)))
    return Comparison(report, {one.result.identity: one for one in compared}, knowledge)


def _used(result: Result, rule: Rule) -> bool:
    return bool([finding for finding in result.explained if finding.rule is rule])


def _warnings(one: Compared, knowledge: Knowledge) -> Iterator[str]:
    result = one.result
    if not one.desired or not one.stored or not (result.drift or result.explained):
        return
    kind, wanted, given = result.identity.group_kind, objects.version(one.desired), objects.version(one.stored)
    if _used(result, engine_rules.UNRECORDED):
        yield (
            "some live objects have neither managedFields nor a last-applied annotation, so fields removed from Git "
            "cannot be seen; fetch them with `kubectl get --show-managed-fields`"
        )
    if result.drift and _used(result, engine_rules.WITHHELD):
        yield f"{result.identity}: its encrypted or withheld values were not compared"
    unmatched = any(finding.live is ABSENT for finding in result.drift)
    if wanted != given and (unmatched or not one.converted):
        resource = ".".join(filter(None, (kind[1].lower(), wanted, kind[0])))
        yield (
            f"{kind[1]} is {wanted} in Git and {given} in the live input, so a field that moved between them may show "
            f"as drift; for an exact answer use `kubectl get {resource} --show-managed-fields -o yaml`"
        )
    if any(f.positions or f.is_order for f in result.drift) and not knowledge.schemas.find(kind, wanted):
        yield (
            f"no schema is known for {kind[1]} {result.api_version}, so its lists were compared by "
            "position and without defaults; supply its CRD with --crds or CAPI_DIFF_CRDS"
        )
