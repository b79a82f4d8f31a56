"""Planning the migrated manifests against the original ones, and naming whatever is not quiet."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from capi_normalizers import Finding, Identity, Report, Result, format_path
from capi_normalizers.clusterapi import cluster_class, providers, references
from capi_normalizers.model import objects
from capi_normalizers.model.objects import CLUSTER, CLUSTER_CLASS, Inventory
from capi_normalizers.model.values import Object, list_at, map_at
from capi_normalizers.pairing.objects import in_namespace
from capi_normalizers.results import Status
from capi_normalizers.rules.rule import EffectName
from capi_normalizers.versions import NEW

from ..system.console import count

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

    before: list[Object]
    after: list[Object]


class Proof(NamedTuple):
    objections: list[Objection]
    clusters: int
    unused_classes: list[Identity]
    """Those that changed, and that no Cluster among the inputs uses."""


def of(units: Sequence[Unit], plan: Plan, namespace: str) -> Proof:
    """`namespace` is that of the objects which state none."""
    units = [Unit(*([in_namespace(obj, namespace) for obj in side] for side in unit)) for unit in units]
    objections: list[Objection] = []
    clusters, used = 0, set[Identity]()
    classes: dict[Identity, tuple[Result, Object]] = {}
    for before, after in _rounds(units):
        report = plan(list(after.values()), list(before.values()))
        objections += _too_old(before)
        objections += _of_forecast(report)
        clusters += len({result.cluster for result in report.objects if result.cluster})
        for result in report.objects:
            objections += _changes(result)
            if result.identity.group_kind == CLUSTER_CLASS and result.drift:
                classes[result.identity] = result, after[result.identity]
                used.update([result.identity] if result.reaches else [])
    unused = [identity for identity in classes if identity not in used]
    objections += (_untried(identity) for identity in unused if _needs_a_cluster(*classes[identity]))
    return Proof(list(dict.fromkeys(objections)), clusters, unused)


def _rounds(units: Sequence[Unit]) -> Iterator[tuple[dict[Identity, Object], dict[Identity, Object]]]:
    """Overlays for several management clusters may hold the same objects, which one plan cannot."""
    rounds: list[tuple[dict[Identity, Object], dict[Identity, Object]]] = []
    times_seen: dict[Identity, int] = {}
    for unit in units:
        sides = [{objects.identify(obj): obj for obj in side} for side in unit]
        own = sides[0].keys() | sides[1].keys()
        number = max((times_seen.get(identity, 0) for identity in own), default=0)
        times_seen |= dict.fromkeys(own, number + 1)
        if number == len(rounds):
            rounds.append(({}, {}))
        for side, added in zip(rounds[number], sides, strict=True):
            side.update(added)
    everything = [{objects.identify(obj): obj for unit in reversed(units) for obj in unit[side]} for side in (0, 1)]
    for before, after in rounds:
        yield _with_classes(before, everything[0]), _with_classes(after, everything[1])


def _with_classes(own: dict[Identity, Object], everything: dict[Identity, Object]) -> dict[Identity, Object]:
    """A round gets the classes and the templates that it lacks from wherever they are."""
    named = (cluster_class.class_identity(obj) for identity, obj in own.items() if identity.group_kind == CLUSTER)
    whole = {identity: everything[identity] for identity in named if identity in everything} | own
    targets = (
        one.target for key, obj in whole.items() if key.group_kind == CLUSTER_CLASS for one in references.of(obj)
    )
    return {identity: everything[identity] for identity in targets if identity in everything} | whole


def _too_old(given: dict[Identity, Object]) -> Iterator[Objection]:
    """Cluster API's own providers came to serve v1beta2 together with its contract."""
    core = providers.known(providers.CORE)
    for label, release in providers.releases_in(Inventory.of(given.values())).items():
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
