"""From a change to its comparisons, with an account of all that they leave out."""

from collections.abc import Callable, Sequence
from functools import partial

from capi_normalizers import Finding, Identity, InputError, Rule
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model.objects import Context, Inventory
from capi_normalizers.model.values import Object
from capi_normalizers.results import Doubt, Fate, Unseen
from capi_normalizers.rules.rule import RuleType

from ..gitops import reading
from ..gitops.delivery import Delivery
from ..gitops.places import File
from ..gitops.rendering import Rendering
from ..parts import Account, Part
from ..sources import manifests
from . import doubts, wrappers
from .base import Base, Change
from .consequences import Consequences
from .ledger import Ledger
from .pairing import Scope, Source
from .survey import Survey
from .worlds import World, Worlds

KnowledgeOf = Callable[[Context], Knowledge]


def scope_of(base: Base, follow: bool | None) -> Scope:
    """A change that says to follow hosts gets that too, and takes nothing out of the comparison by it."""
    if follow is not None:
        return Scope.HOSTED if follow else Scope.UNHOSTED
    is_asked_by_the_head = base.own_project.follow and not base.project.paths
    return Scope.HOSTED | Scope.UNHOSTED if base.is_bare or is_asked_by_the_head else Scope.UNHOSTED


def plan(change: Change, scope: Scope, is_bare: bool, knowledge_of: KnowledgeOf) -> tuple[list[Part], Account]:
    given, diagnostics = change.head.settings, change.head.reader.diagnostics
    with reading.pool() as pool:
        survey = Survey(change, scope, pool)
    diagnostics.unseen += dict.fromkeys(survey.failures())
    accounts = list(Ledger(change, survey.sources, scope, survey.blind()).accounts())
    diagnostics.unseen += [Unseen(f"the file {one.path}", one.reason) for one, is_untold in accounts if is_untold]
    ledger = [one for one, _ in accounts]
    diagnostics.warn(*(f"{one.path}: {one.reason}" for one in ledger if one.fate is Fate.UNUSED and one.sources))
    if not diagnostics.unseen and not is_bare and (error := _why_nothing_was_read(survey, change, scope)):
        raise error
    rendered = survey.rendered()
    touched = [source for source in rendered if source.is_touched]
    worlds = Worlds(rendered, survey.pairing.installations(), given.namespace or "default")
    found = [*survey.doubts(), *doubts.of_charts(touched, diagnostics), *doubts.of_new_copies(worlds)]
    found += doubts.of_released_edits(
        [source for source in survey.sources if not source.passed_over], survey.lives, change
    )
    if is_bare and not given.value_files:
        found += doubts.of_default_values(touched)
    parted, parts = worlds.parted(lambda source: source.is_touched or bool(survey.lives.interruption(source))), []
    changed_files = _changed_files(change, survey.sources)
    for world in parted:
        part, own_doubts = _part(world, survey, scope, given.namespace, knowledge_of)
        parts.append(part._replace(names_every_source=len(parted) > 1, changed_files=changed_files))
        found += own_doubts
    if not any(source.base for source in survey.sources) and any(
        source.head and source.head.entries for source in touched
    ):
        diagnostics.warn("the base holds no object, so every object counts as added")
    return parts, Account(list(survey.skipped()), ledger, list(dict.fromkeys(found)), 0, survey.has_every_cluster())


def _changed_files(change: Change, sources: Sequence[Source]) -> dict[str, list[File]]:
    """By the name of each source that reads them."""
    listed, files, found = {one.absolute for one in change.paths}, dict[str, File](), dict[str, list[File]]()
    for source in (source for source in sources if source.reads_other_files or not listed.isdisjoint(source.paths)):
        before = {source.in_head(path): data for path, data in _unpinned_files(source.base).items()}
        after = _unpinned_files(source.head)
        for path in sorted(before.keys() | after.keys()):
            if path in listed or (path in before and path in after and before[path] != after[path]):
                file = files.setdefault(path, File(path, b""))
                file.data, file.before = after.get(path, file.data), before.get(path, file.before)
                for name in {side.host.name for side in source.sides}:
                    found.setdefault(name, []).append(file)
    return found


def _unpinned_files(side: Rendering | None) -> dict[str, bytes]:
    return {name.path: data for name, data in side.usage.files.items() if not name.pin} if side else {}


def _why_nothing_was_read(survey: Survey, change: Change, scope: Scope) -> InputError | None:
    """A head with no object is more likely a renderer's failure than a deletion, unless its files show otherwise."""
    given = change.head.settings
    if scope is Scope.HOSTED:
        return None if any(source.is_hosted for source in survey.sources) else reading.no_hosts(given)
    heads = [source.head for source in survey.sources if source.head]
    has_lost_files = any(not one.after for one in change.paths if any(one.absolute in s.paths for s in survey.sources))
    if has_lost_files or any(head.entries or not head.is_rendered for head in heads):
        return None
    return manifests.no_objects(given.paths)


def _delivery(sides: Sequence[Rendering | None], place: Callable[[Object], Identity]) -> Delivery:
    """Within a world, two sources that hold an object agree on it."""
    delivery, holders = Delivery(side.host for side in sides if side and side.host.obj), dict[Identity, Rendering]()
    for side in filter(None, sides):
        for entry in side.entries:
            if holders.setdefault(place(entry.value), side) is side:
                delivery.add(entry, side)
    return delivery


def _part(
    world: World, survey: Survey, scope: Scope, namespace: str | None, knowledge_of: KnowledgeOf
) -> tuple[Part, list[Doubt]]:
    heads, bases = [source.head for source in world.sources], [source.base for source in world.sources]
    desired, earlier = ([obj for side in sides if side for obj in side.objects] for sides in (heads, bases))
    knowledge = knowledge_of(Context(Inventory.of(desired), Inventory.of(earlier)))
    place = partial(compare.placed_identity, knowledge=knowledge, namespace=namespace)
    head, base = _delivery(heads, place), _delivery(bases, place)
    consequences = Consequences(world.sources, survey.lives, place)
    never_applied: dict[Identity, str] = {}

    def ignoring_rule(obj: Object, finding: Finding) -> Rule | None:
        return None if place(obj) in never_applied else head.ignoring_rule(obj, finding)

    def compared() -> Comparison:
        excused = knowledge._replace(excuses=(ignoring_rule, *knowledge.excuses)) if head.hosts else knowledge
        return compare.with_base(
            excused, head.objects, base.objects, namespace, lambda obj: place(obj) in consequences.pruned
        )

    comparison, warnings = compared(), []
    for one in comparison.compared.values():
        rules = [finding.rule for finding in one.explained if finding.rule and finding.rule.type is RuleType.IGNORED]
        if rules and one.drift:
            warnings.append(f"{one.identity}: a part of its change never arrives. {rules[0].reason}")
        elif rules:
            never_applied[one.identity] = f"{rules[0].reason} Take the path out of that list to deliver the edit."
    if never_applied:
        comparison = compared()
    hosted = [side for source in survey.sources if source.is_hosted for side in source.sides]
    followed = {identity for side in hosted for identity in (side.host.identity, *side.usage.objects)}
    found = [*consequences.doubts, *wrappers.doubts(comparison, followed, Scope.HOSTED in scope)]
    found += doubts.of_mended_refusals(comparison, base)
    borrowed = _identities(world.borrowed, place) - _identities(world.own, place) if world.borrowed else set()
    comparison = comparison._replace(warnings=[*comparison.warnings, *warnings])
    return Part(
        comparison, [head, base], never_applied | consequences.deferred, consequences.deletions, borrowed
    ), found


def _identities(sources: Sequence[Source], place: Callable[[Object], Identity]) -> set[Identity]:
    return {place(obj) for source in sources for side in source.sides for obj in side.objects}
