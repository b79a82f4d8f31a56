"""What a verdict does not say: an object that is paused or being deleted, and what the input could not show."""

from collections.abc import Iterator

from ..knowledge import Knowledge
from ..model import objects
from ..model.values import ABSENT, Object, dig
from ..ownership import last_applied
from ..pairing.objects import Basis, Pair
from ..results import Result
from ..rules import absence
from ..rules import rule as engine_rules
from ..rules.rule import Rule


def notices(pair: Pair) -> Iterator[str]:
    live = {} if pair.basis is Basis.REVISION else pair.live or {}
    if dig(live, "metadata", "deletionTimestamp") is not ABSENT:
        yield "it is being deleted"
    if objects.is_cluster_api(pair.identity.group) and _is_paused(live):
        in_git = pair.desired if pair.basis is Basis.MANIFEST else last_applied.read(live)
        if in_git is None:
            yield "it is paused, so its controller acts on no change"
        elif not _is_paused(in_git):
            yield "it is paused by hand, so its controller acts on no change"


def _is_paused(obj: Object) -> bool:
    return objects.PAUSED in objects.annotations(obj) or dig(obj, "spec", "paused") is True


def used(result: Result, rule: Rule) -> bool:
    return rule in [finding.rule for finding in result.explained]


def warnings(result: Result, live_version: str, converted: bool, basis: Basis, knowledge: Knowledge) -> Iterator[str]:
    kind, wanted = result.identity.group_kind, result.api_version.rpartition("/")[2]
    if used(result, engine_rules.UNRECORDED):
        yield (
            "some live objects have neither managedFields nor a last-applied annotation, so fields removed from Git "
            "cannot be seen; fetch them with `kubectl get --show-managed-fields`"
        )
    if result.drift and used(result, engine_rules.WITHHELD):
        yield f"{result.identity}: its encrypted or withheld values were not compared"
    unmatched = any(finding.live is ABSENT for finding in result.drift)
    if wanted != live_version and basis is Basis.REVISION and not converted:
        yield f"{kind[1]} goes from {live_version} to {wanted}, so a field that only moved may show as a change"
    elif wanted != live_version and basis is not Basis.REVISION and (unmatched or not converted):
        resource = ".".join(filter(None, (kind[1].lower(), wanted, kind[0])))
        yield (
            f"{kind[1]} is {wanted} in Git and {live_version} in the live input, so a field that moved between them "
            f"may show as drift; for an exact answer use `kubectl get {resource} --show-managed-fields -o yaml`"
        )
    if any(f.positions or f.is_order for f in result.drift) and not knowledge.schemas.find(kind, wanted):
        yield (
            f"no schema is known for {kind[1]} {result.api_version}, so its lists were compared by "
            "position and without defaults; supply its CRD with --crds or CAPI_DIFF_CRDS"
        )
    if knowledge.catalog.packs:
        yield from _unchecked_conditions(result, wanted, knowledge)


def _unchecked_conditions(result: Result, version: str, knowledge: Knowledge) -> Iterator[str]:
    """Loading a pack can check a condition's path only for the bundled kinds."""
    kind, own_packs = result.identity.group_kind, {pack.name for pack in knowledge.catalog.packs}
    silencing = {finding.rule for finding in result.explained if finding.rule and finding.rule.pack in own_packs}
    schema = knowledge.schemas.find(kind, version)
    for typed in (typed for typed in knowledge.catalog.for_kind(kind) if typed.rule in silencing):
        for expectation in filter(absence.is_asked_by, typed.scope.expectations):
            places = absence.places(expectation, typed.scope, kind)
            if not any(absence.is_outside_schema(path) or (schema and schema.has(path)) for path in places):
                lack = f"{kind[1]} has no such field" if schema else f"no schema of {kind[1]} is known"
                yield f"the rule {typed.rule.id} holds where {expectation.path} is absent, and {lack}; is it misspelt?"
