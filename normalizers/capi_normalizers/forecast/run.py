"""The forecast as a whole: first what is refused, then what the rest does to each group, then each change's effect."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ..drift.compare import Compared, Comparison
from ..machines import Group
from ..model import objects
from ..model.objects import Identity
from ..ownership import gitops_markers
from ..refusals import Refusal, by_rules
from ..results import Forecast, Refused, Stalled
from . import groups, notices, standalone
from .effects import Effects
from .groups import EditedField, GroupForecast, StalledCluster
from .states import States
from .tracing import Reveal, Tracer

_MOST_REFUSALS_TOLD = 3


def forecast(
    comparison: Comparison,
    forced: Collection[Identity],
    deferred: Mapping[Identity, str],
    sources: Mapping[Identity, str] = {},
    reveal: Reveal | None = None,
    folds: bool = False,
) -> Forecast:
    """`forced` holds objects that Flux recreates when a change is refused, beside those that say so themselves.

    `deferred` holds those whose changes a host holds back, each with what would deliver them.
    """
    states = States(comparison, forced)
    refuse_each_alone(states)
    managed = groups.ManagedTopologies([], [], [], [], set())
    if any(map(states.concerns_a_topology, states.changed)):
        from . import managed_topology  # Only a run that needs it pays for loading it.

        managed = managed_topology.forecast(states)
    touched = groups.merged([*managed.groups, *standalone.forecast(states)])
    effects = Effects(states, touched, managed)
    tracer = Tracer(states, effects, sources, reveal, folds)
    told: dict[Identity, list[str]] = {}
    unchecked = {one: doubts for one, doubts in states.unchecked.items() if one not in states.refusals}
    not_checked = ((one, str(doubt)) for one, doubts in unchecked.items() for doubt in dict.fromkeys(doubts))
    for identity, words in (*managed.notices, *notices.of(states, touched), *not_checked):
        told.setdefault(identity, []).append(words)
    return Forecast(
        groups=_reported([group.deferring(deferred) for group in touched], effects, tracer),
        refused={one.identity: one for one in (*_unserved(comparison, states), *_refused(states, effects))},
        stalled=tuple(_stalled(one, states, effects, tracer) for one in managed.stalled),
        effects={identity: effects.of(one, deferred.get(identity)) for identity, one in states.changed.items()},
        notices=told,
        unchecked=tuple(sorted(unchecked)),
        recreated=tuple(sorted(states.recreated)),
    )


def refuse_each_alone(states: States) -> None:
    states.refuse({identity: _refusals(one, states) for identity, one in states.changed.items()})


def _unserved(comparison: Comparison, states: States) -> Iterator[Refused]:
    providers = [one for one in states.changed.values() if one.identity.group == objects.OPERATOR_GROUP]
    if admitted := [one for one in providers if states.is_changed(one.identity)]:
        from . import upgrades

        yield from upgrades.unserved(admitted, comparison.compared, states.knowledge.context)


def _reported(touched: Sequence[GroupForecast], effects: Effects, tracer: Tracer) -> tuple[Group, ...]:
    found = []
    for group in touched:
        is_waived = effects.is_waived(reason.edit for reason in group.deciding_reasons)
        found.append(group.as_group(is_waived, tracer.of(group)))
    return tuple(found)


def _stalled(one: StalledCluster, states: States, effects: Effects, tracer: Tracer) -> Stalled:
    edits = [EditedField(identity) for identity in states.changes_reaching(one.identity)]
    waiting = _reported(groups.merged(one.waiting), effects, tracer)
    return Stalled(one.identity.namespace, one.identity.name, one.reason, waiting, effects.is_waived(edits))


def _refusals(one: Compared, states: States) -> list[Refusal]:
    """Those that need no other object, and only the first at each path."""
    if not one.desired:
        return []
    found = list(by_rules.of_update(one.changes))
    if one.identity.group == objects.OPERATOR_GROUP:
        from . import upgrades

        found += upgrades.refusals(one, states.knowledge.context)
    if not one.stored and objects.is_cluster_api(one.identity.group):
        found += by_rules.of_creation(states.changes_between(None, one.desired))
    if not one.basis.is_prediction:  # A dry run has been through the server's own checks.
        if not one.stored or one.changes_version:
            found += states.validation.of_kind(one.identity.group_kind, objects.version(one.desired))
        old = one.stored and states.in_version(one.stored, objects.version(one.desired))
        reputation_of = states.knowledge.catalog.reputation_of
        is_server_side = gitops_markers.is_applied_server_side(one.desired, one.stored or {}, reputation_of)
        found += states.validation.of_manifest(states.after(one.identity) or one.desired, old, is_server_side)
    first_at_each_path = {refusal.path: refusal for refusal in reversed(found) if refusal.is_certain}
    return [refusal for refusal in found if first_at_each_path.get(refusal.path, refusal) is refusal]


def _refused(states: States, effects: Effects) -> Iterator[Refused]:
    for identity in sorted(states.refusals.keys() - states.recreated):
        refusals = states.refusals[identity]
        is_waived = effects.is_waived(EditedField(identity, refusal.path) for refusal in refusals)
        rules = tuple(dict.fromkeys(refusal.rule.id for refusal in refusals))
        yield Refused(identity, _reason(refusals, rules), rules, is_waived)


def _reason(refusals: Sequence[Refusal], rules: Sequence[str]) -> str:
    told: list[Refusal] = []
    for rule in rules:
        told += [refusal for refusal in refusals if refusal.rule.id == rule][:_MOST_REFUSALS_TOLD]
    return "; ".join(str(refusal).removesuffix(".") for refusal in told)
