"""The two comparisons, each with its forecast: Git against the cluster, and Git against an earlier Git."""

from collections.abc import Callable, Collection, Iterable, Sequence

from .drift import compare as drift
from .drift.compare import Comparison
from .knowledge import Knowledge
from .model.batches import Map, in_turn
from .model.objects import Identity
from .model.values import Object
from .pairing import validation
from .results import Report
from .rules.catalog import Catalog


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
    validation.check_types(desired, "desired")
    validation.check_names(desired, "desired")
    validation.check_live(live)
    knowledge = Knowledge.of(desired, live, catalog, crds)
    return with_forecast(drift.compare_with(knowledge, desired, live, namespace, prune)).report


def plan(
    desired: Sequence[Object],
    base: Sequence[Object],
    *,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    namespace: str | None = None,
) -> Report:
    """Compare manifests with those of an earlier revision, at which the cluster is taken to have settled."""
    for side, given in (("desired", desired), ("base", base)):
        validation.check_types(given, side)
        validation.check_names(given, side)
    knowledge = Knowledge.of(desired, base, catalog, crds)
    return with_forecast(drift.compare_revisions(knowledge, desired, base, namespace)).report


def with_forecast(comparison: Comparison, forced: Collection[Identity] = (), each: Map = in_turn) -> Comparison:
    """A run that finds nothing does not load the forecast."""
    report = comparison.report
    if not (report.has_drift or report.has_overwrites or report.is_plan):
        return comparison
    from .forecast import run

    return run.with_forecast(comparison, forced, each)
