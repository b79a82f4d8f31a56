"""Each cluster's groups, with the edits that touch them and what those make of their templates."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Finding, Group, Identity, format_path
from capi_normalizers.machines import NO_MACHINES
from capi_normalizers.model.objects import CLUSTER
from capi_normalizers.model.paths import Key
from capi_normalizers.results import Status
from capi_normalizers.rules.rule import EffectName
from capi_normalizers.traces import Edit, TemplateChange

from ..system.console import count
from . import counts, folding, lines, telling, values, wording
from .folding import Change
from .lines import Line, Name, Strong, Words
from .telling import Teller

_MOST_GROUPS = 8
_MOST_VARIANTS = 3
_WHOLE = {EffectName.DELETE: Status.EXTRA, EffectName.CREATE: Status.MISSING}


class Block(NamedTuple):
    """The groups of one cluster, or of several that differ only in their names and values."""

    clusters: list[str]
    groups: list[Group]

    @property
    def gravest(self) -> EffectName:
        return min((group.effect for group in self.groups), key=lambda effect: effect.rank)


def cluster_of(group: Group) -> str:
    return f"{group.namespace}/{group.cluster}".removeprefix("/")


def blocks(groups: Sequence[Group], fold: bool) -> list[Block]:
    """The gravest first, and then the largest."""
    by_cluster: dict[str, list[Group]] = {}
    for group in groups:
        if group.effect is not EffectName.IN_PLACE:
            by_cluster.setdefault(cluster_of(group), []).append(group)
    alike: dict[Hashable, Block] = {}
    for cluster, own in by_cluster.items():
        shape = tuple((_general_name(group), _shape(group)) for group in own) if fold else cluster
        block = alike.setdefault(shape, Block([], []))
        block.clusters.append(cluster)
        block.groups.extend(own)
    return sorted(alike.values(), key=lambda block: (block.gravest.rank, -len(block.clusters)))


def _general_name(group: Group) -> str:
    return str(folding.in_any_cluster(group.group, group.cluster))


def _shape(group: Group) -> Hashable:
    """Groups of one shape are told together. One that shrinks is apart from one that grows, since sizes are summed."""
    if group.effect in _WHOLE:
        return group.effect, group.waived
    edits = frozenset(_shape_of_edit(edit, group) for edit in group.trace.edits)
    return group.effect, group.waived, group.removed == NO_MACHINES, edits


def _shape_of_edit(edit: Edit, group: Group) -> Hashable:
    name = edit.identity.name
    is_its_own = name in (group.cluster, group.group) or name.startswith(f"{group.cluster}-")
    return edit.identity.kind, "" if is_its_own else name, edit.path, edit.caveat


def tell(block: Block, teller: Teller) -> Line:
    teller.has_folded |= bool(block.clusters[1:])
    return Line(telling.cluster_words(block.clusters), "cyan", parts(block.groups, teller))


def parts(groups: Sequence[Group], teller: Teller) -> list[Line]:
    alike: dict[Hashable, list[Group]] = {}
    for group in sorted(groups, key=lambda group: group.effect.rank):
        if group.effect is not EffectName.IN_PLACE:
            alike.setdefault(_shape(group), []).append(group)
    return [_part(own, teller) for own in alike.values()]


def _part(groups: Sequence[Group], teller: Teller) -> Line:
    effect, beneath = groups[0].effect, [*_edits(groups, teller), *_templates(groups, teller)]
    if groups[0].waived:
        beneath.append(Line(("A waiver accepts this, so no gate sees it.",), "yellow"))
    is_grave = effect in (EffectName.DELETE, EffectName.ROLLOUT)
    return Line((Strong(effect), ": ", *_sizes(groups, teller.fold)), "bold" if is_grave else "", beneath)


def _sizes(groups: Sequence[Group], fold: bool) -> Words:
    is_one_cluster = len(set(map(cluster_of, groups))) == 1
    by_name: dict[str, list[Group]] = {}
    for group in groups:
        by_name.setdefault(group.group if is_one_cluster else _general_name(group), []).append(group)
    each: list[Words] = []
    for name, alike in by_name.items():
        size = counts.before_and_after(alike)
        each.append((Name(name), " (", *size, ")") if size else (Name(name),))
    return lines.listed(each, _MOST_GROUPS if fold else len(each))


def _edits(groups: Sequence[Group], teller: Teller) -> Iterator[Line]:
    effect = groups[0].effect
    edits = {edit: teller.behind(edit) for edit in dict.fromkeys(one for group in groups for one in group.trace.edits)}
    changes = [change for behind in edits.values() for change in behind]
    untold = {change.key for change in teller.untold(changes)}
    changes += _with_its_cluster(groups, teller)
    yield from teller.tell(changes, lambda one: one.effect.name is effect, with_reach=False)
    told_above = [edit for edit, behind in edits.items() if behind and untold.isdisjoint(one.key for one in behind)]
    if told_above:
        yield Line((*lines.listed(dict.fromkeys(map(_edit_words, told_above))), ", as above"), "dim")
    if no_drift := [edit for edit, behind in edits.items() if not behind and effect not in _WHOLE]:
        yield Line(("because of ", *lines.listed(dict.fromkeys(map(_edit_words, no_drift)))), "dim")
    for caveat in dict.fromkeys(edit.caveat for edit in edits if edit.caveat not in ("", "added", "removed")):
        yield Line((wording.sentence(values.cut(caveat[0].upper() + caveat[1:])),), "yellow")


def _edit_words(edit: Edit) -> Words:
    path = (" ", Name(values.cut(format_path(edit.path)))) if edit.path else ()
    return *telling.identity_words(edit.identity), *path


def _with_its_cluster(groups: Sequence[Group], teller: Teller) -> list[Change]:
    """The other objects that come or go with a whole Cluster."""
    if not (status := _WHOLE.get(groups[0].effect)):
        return []
    clusters = {Identity(*CLUSTER, group.namespace, group.cluster): cluster_of(group) for group in groups}
    whole = (name for one, name in clusters.items() if any(result.status is status for result in teller.results(one)))
    return [Change(result) for name in whole for result in teller.members(name) if result.status is status]


def _templates(groups: Sequence[Group], teller: Teller) -> Iterator[Line]:
    edits = dict.fromkeys(edit for group in groups for edit in group.trace.edits)
    edited = (change for edit in edits for change in teller.behind(edit))
    as_edited = {_what_changes(result.identity.kind, finding) for result, finding in edited if finding}
    by_kind: dict[str, dict[Hashable, dict[Hashable, list[tuple[Group, TemplateChange]]]]] = {}
    for group in groups:
        for change in group.trace.template_changes:
            if _what_changes(change.kind, change) in as_edited:
                continue
            variants = by_kind.setdefault(change.kind, {}).setdefault(change.path, {})
            variants.setdefault(folding.sides_mark(change.desired, change.live), []).append((group, change))
    for kind, fields in by_kind.items():
        beneath = [line for variants in fields.values() for line in _field(list(variants.values()), len(groups))]
        yield Line((*_through(groups), f", the {kind} changes:"), "", beneath)
    if more := max((group.trace.more_template_changes for group in groups if group.trace.template_changes), default=0):
        yield Line((f"and {count(more, 'more field')} of the templates",), "dim")
    if others := [group for group in groups if group.trace.more_template_changes and not group.trace.template_changes]:
        yield Line((f"and other changes to the templates of {count(len(others), 'more group')}",), "dim")


def _what_changes(kind: str, change: Finding | TemplateChange) -> Hashable:
    """An edit to a template reaches what is made from it as it is, and need not be told again."""
    return kind.removesuffix("Template"), change.path[-1:], folding.sides_mark(change.desired, change.live)


def _through(groups: Sequence[Group]) -> Words:
    """The path of a finding in a class tells only the number of its patch."""
    steps = (edit.path[2:3] for group in groups for edit in group.trace.edits if edit.path[:2] == ("spec", "patches"))
    patches = dict.fromkeys(key.fields[0][1] for step in steps for key in step if isinstance(key, Key))
    if not patches:
        return ("As a result",)
    return "Through the patches " if len(patches) > 1 else "Through the patch ", *lines.names(patches)


def _field(variants: list[list[tuple[Group, TemplateChange]]], groups: int) -> Iterator[Line]:
    """One field may get another value in each group, or change in only some of them."""
    for variant in sorted(variants, key=lambda one: -len(one))[:_MOST_VARIANTS]:
        line = values.line(variant[0][1])
        if variants[1:] or len(variant) < groups:
            each = ((Name(group.group), " of ", Name(cluster_of(group))) for group, _ in variant)
            line = line._replace(notes=[Line(("for ", *lines.listed(each)), "dim")])
        yield line
    if rest := len(variants[_MOST_VARIANTS:]):
        yield Line((f"and {count(rest, 'other value')} of that field",), "dim")
