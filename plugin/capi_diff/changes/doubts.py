"""What a rendering of both sides cannot show."""

import os
from collections.abc import Iterator, Sequence

from capi_normalizers.model import objects
from capi_normalizers.model.values import same
from capi_normalizers.results import Doubt
from capi_normalizers.rules.rule import EffectName

from ..diagnostics import Diagnostics
from ..gitops import kinds
from ..gitops.unhosted import File, Folder
from ..render.chart_traits import Asks, ChartTraits
from .lifecycle import ROLLING
from .pairing import Source
from .worlds import Worlds

_OPTIONS = {Asks.KUBE_VERSION: "--kube-version", Asks.API_VERSIONS: "--api-versions"}


def of_charts(touched: Sequence[Source], diagnostics: Diagnostics) -> Iterator[Doubt]:
    """A chart that makes nothing of Cluster API gets only a warning."""
    for source in touched:
        for chart in source.sides[-1].charts:
            for reason, could_be in _unknowns(chart, source):
                if chart.has_cluster_api:
                    yield Doubt(source.host.name, reason, could_be)
                else:
                    diagnostics.warn(f"{source.host.name}: {reason}")


def _unknowns(chart: ChartTraits, source: Source) -> Iterator[tuple[str, frozenset[EffectName]]]:
    if facts := sorted(chart.asks & _OPTIONS.keys()):
        advice = f"give the cluster's with {' and '.join(_OPTIONS[one] for one in facts)}"
        yield f"its chart asks for {' and '.join(facts)}, and got helm's default; {advice}", ROLLING
    if source.host.reads_release_history and (history := sorted(chart.asks - _OPTIONS.keys())):
        yield f"its chart uses {' and '.join(history)}, which only the cluster can answer", ROLLING
    if chart.is_random:
        yield "its chart makes random values, which were held still here, and may differ in each rendering", frozenset()


def of_default_values(touched: Sequence[Source]) -> Iterator[Doubt]:
    """For a run that looked for the host of each chart, and was given no values."""
    for source in touched:
        is_plain_chart = isinstance(source.host, Folder) and source.host.is_chart and not source.host.values
        if is_plain_chart and any(chart.has_cluster_api for side in source.sides for chart in side.charts):
            reason = "no host in this repository delivers this chart, so it got only its default values"
            yield Doubt(source.host.name, f"{reason}; give yours with --values")


def of_new_copies(worlds: Worlds) -> Iterator[Doubt]:
    """An object that a source gains while one beside it has another of that name. Either may win."""
    for identity, holders in worlds.holders.items():
        if len(holders) == 1 or not objects.is_cluster_api(identity.group):
            continue
        now = {
            source: kinds.without_marks(worlds.after[source][identity])
            for source in holders
            if identity in worlds.after[source]
        }
        for source in (source for source in now if identity not in worlds.before[source]):
            for other in (other for other in now if _are_related(source, other) and not same(now[source], now[other])):
                names = " and ".join(sorted((source.host.name, other.host.name)))
                yield Doubt(str(identity), f"it now stands twice, in {names}, and the two differ; keep one", ROLLING)


def _are_related(one: Source, other: Source) -> bool:
    """Whether they have one root, or roots that are files of one folder, and deliver to one cluster."""
    roots = (source.host.root for source in (one, other))
    places = {os.path.dirname(root.marker) if isinstance(root, File) else root.name for root in roots}
    return len(places) == 1 and one.host.cluster_of_its_objects() == other.host.cluster_of_its_objects()
