"""The main job: pair the objects, judge each pair, and say what the inputs could not show."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..knowledge import Knowledge
from ..model import objects
from ..model.errors import ManifestError
from ..model.objects import Identity
from ..model.values import ABSENT, Object, dig, same
from ..ownership import gitops_markers, managers
from ..pairing.objects import Basis, Pair, in_namespace, match
from ..results import Finding, Skipped, Status
from ..rules import rule as engine_rules
from ..rules import rule_types
from ..rules.rule import Rule
from . import impacts, judgement
from .impacts import Change
from .judgement import Judgement, judge

Prunes = Callable[[Object], bool | None]
"""Whether a sync deletes an object that Git no longer holds, or None if that object is none of this run's business."""


class Compared(NamedTuple):
    """One object's verdicts, beside what they were made from. A side that lacks the object is None."""

    identity: Identity
    status: Status
    desired: Object | None
    stored: Object | None
    """The live object as it was given."""
    basis: Basis = Basis.MANIFEST
    drift: tuple[Finding, ...] = ()
    explained: tuple[Finding, ...] = ()
    changes: tuple[Change, ...] = ()
    """What a sync writes: the drift, and those explained differences that are written all the same."""
    reshaped: Object | None = None
    """`live`, if a field had to be moved to make it."""
    converted: bool = False
    judged: Judgement | None = None
    """It is kept only if there is a change, which the forecast works out from it. Its cursors take much room."""

    @property
    def api_version(self) -> str:
        return str((self.desired or self.stored or {})["apiVersion"])

    @property
    def live(self) -> Object | None:
        """The live object without bookkeeping, in Git's shape."""
        return self.reshaped or (self.stored and objects.comparable(self.stored))

    @property
    def changes_version(self) -> bool:
        return bool(self.desired and self.stored and self.desired["apiVersion"] != self.stored["apiVersion"])

    @property
    def is_changed(self) -> bool:
        """Between revisions even an explained edit may count, such as dropping a variable whose default has changed."""
        is_edited = self.basis is Basis.REVISION and (bool(self.explained) or self.converted)
        may_be_unserved = self.changes_version and not self.converted
        return self.status is not Status.IN_SYNC or is_edited or may_be_unserved or bool(self.changes)

    def used(self, rule: Rule) -> bool:
        return any(finding.rule is rule for finding in self.explained)

    def notices(self) -> Iterator[str]:
        """What a reader must know even if there is no drift."""
        if not self.desired or not self.stored or self.basis is Basis.REVISION:
            return
        if dig(self.stored, "metadata", "deletionTimestamp") is not ABSENT:
            yield "it is being deleted"
        if objects.is_cluster_api(self.identity.group) and objects.is_paused(self.stored):
            in_git = self.desired if self.basis is Basis.MANIFEST else managers.last_applied(self.stored)
            if in_git is None:
                yield "it is paused, so its controller acts on no change"
            elif not objects.is_paused(in_git):
                yield "it is paused by hand, so its controller acts on no change"


class Comparison(NamedTuple):
    """Every object that was judged, in the order of their identities. Unlike a report, it holds whole objects."""

    compared: Mapping[Identity, Compared]
    knowledge: Knowledge
    skipped: Sequence[Skipped] = ()
    warnings: Sequence[str] = ()
    is_plan: bool = False

    def judgement(self, identity: Identity) -> Judgement:
        one = self.compared[identity]
        assert one.desired is not None and one.stored is not None
        return one.judged or judge(one.desired, one.stored, self.knowledge, one.basis)


def with_live(
    knowledge: Knowledge,
    desired: Sequence[Object],
    live: Sequence[Object],
    namespace: str | None,
    prunes: Prunes = lambda obj: None,
) -> Comparison:
    """Namespaces are resolved here, once, so that every lookup sees them."""
    if namespace:
        is_namespaced = knowledge.schemas.namespaced
        live = [in_namespace(obj, namespace) if is_namespaced(objects.group_kind(obj)) else obj for obj in live]
    matched, warnings = match(desired, live, knowledge.schemas, namespace)
    pairs = [Pair(one.identity, in_namespace(one.desired, one.identity.namespace), one.live) for one in matched]
    knowledge = knowledge.about([pair.desired for pair in pairs], live)
    pairs, skipped = _synced(pairs, knowledge)
    held = {pair.identity for pair in matched}
    extra, unattributed = [], []
    for obj in live:
        if objects.identify(obj) in held or (is_pruned := prunes(obj)) is None:
            continue
        if not gitops_markers.would_be_pruned(obj, knowledge.catalog.reputation_of):
            if gitops_markers.shows_no_writer(obj):
                unattributed.append(objects.identify(obj))
        elif is_pruned:
            extra.append(obj)
        else:
            skipped.append(_left_behind(obj))
    if unattributed:
        warnings.append(
            f"nothing shows who applied {len(unattributed):,} of the live objects that Git lacks, such as "
            f"{unattributed[0]}, so none of them counts as extra; fetch them with "
            "`kubectl get --show-managed-fields`, or compare two revisions of Git with `capi-diff plan`"
        )
    return of_pairs(knowledge, pairs, extra, skipped, warnings)


def with_base(
    knowledge: Knowledge,
    desired: Sequence[Object],
    base: Sequence[Object],
    namespace: str | None,
    prunes: Prunes = lambda obj: not gitops_markers.is_kept_by(obj, None),
) -> Comparison:
    """The base, an earlier revision of Git, stands in for the cluster. No mark takes an object out of this."""
    earlier, later = _placed(base, knowledge, namespace), _placed(desired, knowledge, namespace)
    knowledge = knowledge.about(later.values(), earlier.values())
    pairs, extra, skipped = [], [], []
    for identity in sorted(earlier.keys() | later.keys()):
        sides = [side[identity] for side in (later, earlier) if identity in side]
        if not objects.is_cluster_api(identity.group) and all(map(gitops_markers.is_hook, sides)):
            if len(sides) == 1 or not same(*sides):
                skipped.append(Skipped(identity, sides[0]["apiVersion"], gitops_markers.HOOK))
        elif identity in later:
            pairs.append(Pair(identity, later[identity], earlier.get(identity), Basis.REVISION))
        elif prunes(earlier[identity]):
            extra.append(earlier[identity])
        else:
            skipped.append(_left_behind(earlier[identity]))
    return of_pairs(knowledge, pairs, extra, skipped, is_plan=True)


def placed_identity(obj: Object, knowledge: Knowledge, namespace: str | None) -> Identity:
    """That under which a manifest of either revision is compared."""
    identity = objects.identify(obj)
    if knowledge.schemas.namespaced(identity.group_kind) is False:
        return identity._replace(namespace="")
    return identity if identity.namespace else identity._replace(namespace=namespace or "default")


def _placed(revision: Sequence[Object], knowledge: Knowledge, namespace: str | None) -> dict[Identity, Object]:
    placed = {}
    for obj in revision:
        if (identity := placed_identity(obj, knowledge, namespace)) in placed:
            raise ManifestError(f"{identity} stands twice in the desired input, perhaps once without its namespace")
        placed[identity] = in_namespace(obj, identity.namespace)
    return placed


def _synced(pairs: list[Pair], knowledge: Knowledge) -> tuple[list[Pair], list[Skipped]]:
    """The pairs that a sync would touch, and the others."""
    synced, skipped = [], []
    for pair in pairs:
        if reason := gitops_markers.skip_reason(pair.desired, pair.live, knowledge.catalog.reputation_of):
            skipped.append(Skipped(pair.identity, pair.desired["apiVersion"], reason))
        else:
            synced.append(pair)
    return synced, skipped


def _left_behind(obj: Object) -> Skipped:
    return Skipped(objects.identify(obj), obj["apiVersion"], "it is gone from Git, and is left behind in the cluster")


def of_pairs(
    knowledge: Knowledge,
    pairs: Iterable[Pair],
    extra: Iterable[Object] = (),
    skipped: Sequence[Skipped] = (),
    warnings: Sequence[str] = (),
    is_plan: bool = False,
) -> Comparison:
    """`extra` holds the live objects that a sync deletes."""
    compared = [compare_pair(pair, knowledge) for pair in pairs]
    compared += [Compared(objects.identify(obj), Status.EXTRA, None, obj) for obj in extra]
    compared.sort(key=lambda one: one.identity)
    caveats = [words for one in compared if one.drift or one.explained for words in _caveats(one, knowledge)]
    return Comparison({one.identity: one for one in compared}, knowledge, skipped, [*warnings, *caveats], is_plan)


def compare_pair(pair: Pair, knowledge: Knowledge) -> Compared:
    identity, desired, live, basis = pair
    if live is None:
        return Compared(identity, Status.MISSING, desired, None, basis)
    may_be_same = desired["apiVersion"] == live["apiVersion"] and desired.get("spec") == live.get("spec")
    if may_be_same and same(objects.comparable(desired), objects.comparable(live)):
        return Compared(identity, Status.IN_SYNC, desired, live, basis)  # Nothing asks for its rules or its history.
    judged = judge(desired, live, knowledge, basis)
    changes, root = tuple(impacts.changes(judged)), judged.root
    return Compared(
        identity,
        Status.DRIFTED if judged.drift else Status.IN_SYNC,
        desired,
        live,
        basis,
        drift=tuple(change.finding for change in changes if not change.finding.rule),
        explained=tuple(map(judgement.explained, judged.explained)),
        changes=changes,
        reshaped=None if root.live is root.pair.history.stored else root.live,
        converted=root.pair.converted,
        judged=judged if changes else None,
    )


def _caveats(one: Compared, knowledge: Knowledge) -> Iterator[str]:
    """What the inputs could not show."""
    kind, wanted = one.identity.group_kind, objects.version(one.desired or {})
    if one.used(engine_rules.UNRECORDED):
        yield (
            "some live objects have neither managedFields nor a last-applied annotation, so fields removed from Git "
            "cannot be seen; fetch them with `kubectl get --show-managed-fields`"
        )
    if one.drift and one.used(engine_rules.WITHHELD):
        yield f"{one.identity}: its encrypted or withheld values were not compared"
    if (stored := objects.version(one.stored or {})) != wanted:
        if one.basis is Basis.REVISION and not one.converted:
            yield f"{kind[1]} goes from {stored} to {wanted}, so a field that only moved may show as a change"
        elif one.basis is not Basis.REVISION and (not one.converted or any(f.live is ABSENT for f in one.drift)):
            resource = ".".join(filter(None, (kind[1].lower(), wanted, kind[0])))
            yield (
                f"{kind[1]} is {wanted} in Git and {stored} in the live input, so a field that moved between them "
                f"may show as drift; for an exact answer use `kubectl get {resource} --show-managed-fields -o yaml`"
            )
    if any(f.positions or f.is_order for f in one.drift) and not knowledge.schemas.find(kind, wanted):
        yield (
            f"no schema is known for {kind[1]} {one.api_version}, so its lists were compared by "
            "position and without defaults; supply its CRD with --crds or CAPI_DIFF_CRDS"
        )
    if knowledge.catalog.packs:
        yield from _unchecked_conditions(one, wanted, knowledge)


def _unchecked_conditions(one: Compared, version: str, knowledge: Knowledge) -> Iterator[str]:
    """Loading a pack can check a condition's path only for the bundled kinds."""
    kind, own_packs = one.identity.group_kind, {pack.name for pack in knowledge.catalog.packs}
    schema = knowledge.schemas.find(kind, version)
    for typed in knowledge.catalog.for_kind(kind):
        if typed.rule.pack not in own_packs or not one.used(typed.rule):
            continue
        for expectation in filter(rule_types.asks_for_absence, typed.scope.expectations):
            places = rule_types.places_read(expectation, typed.scope, kind)
            if not any(rule_types.is_outside_schema(path) or (schema and schema.has(path)) for path in places):
                lack = f"{kind[1]} has no such field" if schema else f"no schema of {kind[1]} is known"
                yield f"the rule {typed.rule.id} holds where {expectation.path} is absent, and {lack}; is it misspelt?"
