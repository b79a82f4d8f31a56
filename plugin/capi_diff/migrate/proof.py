"""Planning the migrated manifests against the original ones, and naming whatever is not quiet."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from capi_normalizers import Finding, Identity, Report, Result, format_path
from capi_normalizers.clusterapi import cluster_class, providers, references
from capi_normalizers.model import objects
from capi_normalizers.model.objects import CLUSTER_CLASS, Inventory
from capi_normalizers.model.values import Object, list_at, map_at
from capi_normalizers.pairing.objects import in_namespace
from capi_normalizers.results import Status
from capi_normalizers.rules.rule import EffectName
from capi_normalizers.versions import NEW

from ..system.console import count
from . import workspace

_MOST_REASONS = 3
Plan = Callable[[Sequence[Object], Sequence[Object]], Report]


class Risk(StrEnum):
    """What stops a migration, unless `--allow` names it."""

    ROLLOUT = "rollout"
    REFUSED = "refused"
    STALLED = "stalled"
    CHANGE = "change"
    UNKNOWN = "unknown"
    UNCONVERTED = "unconverted"


class Objection(NamedTuple):
    risk: Risk
    words: str


class Unit(NamedTuple):
    """What one file or one kustomization gives, before the migration and after it."""

    path: str
    before: list[Object]
    after: list[Object]


class _Sides(NamedTuple):
    before: Object | None
    after: Object | None


_Round = dict[Identity, _Sides]


class Proof(NamedTuple):
    objections: list[Objection]
    clusters: int
    unused_classes: list[Identity]
    """Those that changed, and that no Cluster among the inputs uses."""


def of(units: Sequence[Unit], plan: Plan, namespace: str) -> Proof:
    """`namespace` is that of the objects which state none."""
    objections: list[Objection] = []
    clusters, used = 0, set[int]()
    classes: dict[int, tuple[Result, Object]] = {}
    for one in _rounds([(unit.path, _paired(unit, namespace)) for unit in units]):
        before, after = ([obj for sides in one.values() if (obj := sides[side])] for side in (0, 1))
        report = plan(after, before)
        objections += (*_too_old(before), *_of_forecast(report))
        clusters += len({result.cluster for result in report.objects if result.cluster})
        for result in report.objects:
            objections += _changes(result)
            if result.identity.group_kind == CLUSTER_CLASS and result.drift and (owner := one[result.identity].after):
                classes[id(owner)] = result, owner
                used.update([id(owner)] if result.reaches else [])
    unused = [classes[key] for key in classes if key not in used]
    objections += (_untried(result.identity) for result, owner in unused if _needs_a_cluster(result, owner))
    return Proof(list(dict.fromkeys(objections)), clusters, list(dict.fromkeys(one.identity for one, _ in unused)))


def _paired(unit: Unit, namespace: str) -> _Round:
    placed = ([in_namespace(obj, namespace) for obj in side] for side in (unit.before, unit.after))
    before, after = ({objects.identify(obj): obj for obj in side} for side in placed)
    return {identity: _Sides(before.get(identity), after.get(identity)) for identity in before | after}


def _rounds(units: list[tuple[str, _Round]]) -> list[_Round]:
    """Folders for several management clusters may hold objects of one name, which one plan cannot."""
    holders: dict[Identity, list[tuple[str, _Round]]] = {}
    for path, own in units:
        for identity in own:
            holders.setdefault(identity, []).append((path, own))
    rounds: list[_Round] = []
    for path, own in units:
        whole = _with_classes(path, own, holders)
        fitting = (one for one in rounds if all(one.get(key, sides) is sides for key, sides in whole.items()))
        if (chosen := next(fitting, None)) is None:
            rounds.append(chosen := {})
        chosen |= whole
    return rounds


def _with_classes(path: str, own: _Round, holders: dict[Identity, list[tuple[str, _Round]]]) -> _Round:
    """A Cluster gets the nearest class of its name, and a class the nearest templates."""
    whole, waiting = dict(own), [(path, identity) for identity in own]
    for home, identity in waiting:
        obj = whole[identity].before or {}
        needs = [cluster_class.class_identity(obj)]
        if identity.group_kind == CLUSTER_CLASS:
            needs = [reference.target for reference in references.of(obj)]
        for needed in needs:
            if needed and needed not in whole and needed in holders:
                found, holder = max(holders[needed], key=lambda one: workspace.nearness(one[0], home))
                whole[needed] = holder[needed]
                waiting.append((found, needed))
    return whole


def _too_old(given: list[Object]) -> Iterator[Objection]:
    """Cluster API's own providers came to serve v1beta2 together with its contract."""
    core = providers.known(providers.CORE)
    for label, release in providers.releases_in(Inventory.of(given)).items():
        own = providers.known(label)
        if core and own and own.source == core.source and providers.is_within(release, f"<{own.contracts[NEW]}"):
            yield Objection(Risk.REFUSED, f"{label} v{release} lacks {NEW}; upgrade it to {own.contracts[NEW]} first")


def _of_forecast(report: Report) -> Iterator[Objection]:
    for refused in report.refused:
        yield Objection(Risk.REFUSED, f"{refused.identity}: {refused.reason}")
    for stalled in report.stalled:
        yield Objection(Risk.STALLED, f"{stalled.namespace}/{stalled.cluster}: {stalled.reason}")
    for group in report.groups:
        risk = {EffectName.ROLLOUT: Risk.ROLLOUT, EffectName.UNKNOWN: Risk.UNKNOWN}.get(group.effect, Risk.CHANGE)
        machines = f" ({count(group.machines, 'machine')})" if group.machines is not None else ""
        effect = f", {group.effect}" if risk is Risk.CHANGE else ""
        because = "; ".join(group.because[:_MOST_REASONS])
        yield Objection(risk, f"{group.namespace}/{group.cluster} {group.group}{machines}{effect}: {because}")


def _is_the_migrations_own(result: Result, finding: Finding) -> bool:
    """What a class's new patches and references do shows in its Clusters' groups."""
    is_of_templates = finding.path[:2] == ("spec", "patches") or finding.path[-2:] == ("templateRef", "apiVersion")
    return result.identity.group_kind == CLUSTER_CLASS and is_of_templates


def _changes(result: Result) -> Iterator[Objection]:
    """A migration changes no meaning, so any other difference is a patch that no longer does what it did."""
    if result.status in (Status.MISSING, Status.EXTRA):
        yield Objection(
            Risk.CHANGE, f"{result.identity} would be {'new' if result.status is Status.MISSING else 'gone'}"
        )
    elif objects.is_cluster_api(result.identity.group):
        paths = [format_path(finding.path) for finding in result.drift if not _is_the_migrations_own(result, finding)]
        if paths:
            yield Objection(Risk.CHANGE, f"{result.identity} would differ at {', '.join(paths[:_MOST_REASONS])}")


def _needs_a_cluster(result: Result, owner: Object) -> bool:
    """Whether more than API versions changed in a class's patches, or an extension will be sent another version."""
    is_rewritten = any(one.path[1] == "patches" and one.path[-1] != "apiVersion" for one in result.drift)
    return is_rewritten or any(map_at(patch, "external") for patch in list_at(owner, "spec", "patches"))


def _untried(identity: Identity) -> Objection:
    return Objection(Risk.UNKNOWN, f"{identity}: its patches could not be tried; name a Cluster that uses it too")
