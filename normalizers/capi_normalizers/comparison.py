"""The main job: pair the objects, walk, judge, and label the drift."""

from collections.abc import Callable, Iterable, Sequence

from . import causes, fleet, impact, judge, marks, matching, objects, reshape, rules, stage, topology
from .catalog import Catalog
from .findings import DRIFTED, EXTRA, IN_SYNC, MISSING, Finding, Report, Result, Skipped
from .matching import Pair
from .objects import Inventory
from .stage import Knowledge, Stage
from .values import ABSENT, Object, dig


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
    knowledge = stage.gather(Inventory.of(desired), Inventory.of(live), catalog, crds)
    return compare_with(knowledge, desired, live, namespace, prune)


def compare_with(
    knowledge: Knowledge,
    desired: Sequence[Object],
    live: Sequence[Object],
    namespace: str | None,
    prune: Callable[[Object], bool] | None = None,
) -> Report:
    pairs, warnings = matching.match(desired, live, knowledge.schemas, namespace)
    reasons = [(pair, marks.skip_reason(pair.desired, pair.live)) for pair in pairs]
    skipped = [Skipped(pair.identity, pair.desired["apiVersion"], reason) for pair, reason in reasons if reason]
    results = [compare_pair(pair, knowledge) for pair, reason in reasons if not reason]
    if prune:
        held = {pair.identity for pair in pairs}
        gone = (obj for obj in live if objects.identify(obj) not in held and prune(obj))
        results += [extra(obj) for obj in gone if marks.would_be_pruned(obj, knowledge.catalog.role_of)]
    return conclude(results, knowledge, skipped, warnings)


def extra(live: Object) -> Result:
    return Result(objects.identify(live), live["apiVersion"], EXTRA, live=reshape.comparable(live), stored=live)


def compare_pair(pair: Pair, knowledge: Knowledge, prediction: str = "") -> Result:
    """The verdict on one object. `prediction` is "client" or "server" if the desired side is a dry run's answer."""
    result = Result(pair.identity, pair.desired["apiVersion"], MISSING, desired=pair.desired)
    if pair.live is None:
        return result
    staged = stage.prepare(pair.desired, pair.live, knowledge, prediction)
    found = _with_moves(judge.findings(staged.root), staged)
    drift = tuple(_labelled(finding) for finding in found if finding.rule is None)
    return result._replace(
        status=DRIFTED if drift else IN_SYNC,
        drift=drift,
        explained=tuple(finding for finding in found if finding.rule),
        live=staged.root.live,
        stored=pair.live,
        reaches=tuple(topology.clusters_reached(knowledge.context, pair.identity)) if drift else (),
    )


def _with_moves(found: list[Finding], staged: Stage) -> list[Finding]:
    """A value that a webhook moved is told once, at Git's path."""
    for move in staged.webhook_moves:
        spot = staged.root
        for step in move.target:
            spot = spot.field(step) if isinstance(step, str) else spot.item(step, (step, step))
        own = [finding for finding in found if finding.spot.live_location == move.target]
        if spot.desired is ABSENT and (spot.scene.prediction or all(finding.rule for finding in own)):
            found = [finding for finding in found if not any(finding is other for other in own)]
        elif not own:
            found.append(Finding(spot.path, spot.desired, ABSENT, move.rule, spot))
        else:
            found = [f._replace(stored_at=move.source) if any(f is o for o in own) else f for f in found]
    return found


def _labelled(finding: Finding) -> Finding:
    hint = ""
    wants_text = isinstance(finding.live, str) or finding.spot.schema.type == "string"
    is_flexible = finding.spot.schema.quantity or (finding.spot.scene.bundled and not finding.spot.schema.type)
    if type(finding.desired) in (int, float, bool) and wants_text and not is_flexible:
        read_as = "a boolean" if type(finding.desired) is bool else "a number"
        hint = f"YAML reads Git's value as {read_as}, but this field holds a string: quote it"
    return finding._replace(effect=impact.effect(finding.spot), cause=causes.cause(finding), hint=hint)


def conclude(
    results: list[Result], knowledge: Knowledge, skipped: Sequence[Skipped] = (), warnings: Sequence[str] = ()
) -> Report:
    """Put the verdicts in order, place each object in its cluster, and say what could not be seen."""
    sides = ((r.identity, obj) for r in results for obj in (r.desired, r.stored) if obj)
    homes = fleet.clusters(sides)
    compared, left_out, notes = [], list(skipped), list(warnings)
    for result in sorted(results, key=lambda result: result.identity):
        notes += _warnings(result, knowledge)
        if result.status == IN_SYNC and _used(result, rules.WITHHELD):
            reason = "its secret values are encrypted or withheld; the rest shows no drift"
            left_out.append(Skipped(result.identity, result.api_version, reason))
        else:
            compared.append(result._replace(cluster=homes.get(result.identity, "")))
    return Report(tuple(compared), tuple(sorted(left_out)), tuple(dict.fromkeys(notes)))


def _used(result: Result, rule: rules.Rule) -> bool:
    return bool([finding for finding in result.explained if finding.rule is rule])


def _warnings(result: Result, knowledge: Knowledge) -> Iterable[str]:
    found = (*result.drift, *result.explained)
    if not result.desired or not result.stored:
        return
    kind, wanted, given = result.identity.group_kind, objects.version(result.desired), objects.version(result.stored)
    scene = found[0].spot.scene if found else None
    if _used(result, rules.UNRECORDED):
        yield (
            "some live objects have neither managedFields nor a last-applied annotation, so fields removed from Git "
            "cannot be seen; fetch them with `kubectl get --show-managed-fields`"
        )
    if result.drift and _used(result, rules.WITHHELD):
        yield f"{result.identity}: its encrypted or withheld values were not compared"
    unmatched = any(finding.live is ABSENT for finding in result.drift)
    if wanted != given and scene and (unmatched or not scene.converted):
        resource = ".".join(filter(None, (kind[1].lower(), wanted, kind[0])))
        yield (
            f"{kind[1]} is {wanted} in Git and {given} in the live input, so a field that moved between them may show "
            f"as drift; for an exact answer use `kubectl get {resource} --show-managed-fields -o yaml`"
        )
    if any(f.spot.in_list or f.is_order for f in result.drift) and not knowledge.schemas.find(kind, wanted):
        yield (
            f"no schema is known for {kind[1]} {dig(result.desired, 'apiVersion')}, so its lists were compared by "
            "position and without defaults; supply its CRD with --crds or CAPI_DIFF_CRDS"
        )
