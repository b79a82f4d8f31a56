"""What a rendering of both sides cannot show."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers.drift.compare import Comparison
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Identity
from capi_normalizers.model.values import Json, Object, dig, leaves, same
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.results import Doubt
from capi_normalizers.rules.rule import EffectName

from ..diagnostics import Diagnostics
from ..gitops import kinds
from ..gitops.delivery import Delivery
from ..gitops.host import Host
from ..gitops.rendering import Rendering
from ..gitops.unhosted import File, Folder
from ..render.chart_traits import Asks, ChartTraits
from ..system.checkouts import is_beneath
from . import destinations, needs
from .base import Change
from .lifecycle import Lives
from .pairing import Source
from .worlds import Worlds
from .wrappers import ANYTHING, ROLLING

_CLUSTER_API = r"cluster\.x-k8s\.io/"
_OWN_API_VERSION = re.compile(rb"(?m)^apiVersion: [\w./]++\s")
_ABOUT_A_CHART = ("/Chart.yaml", "/Chart.lock", "/NOTES.txt", "/.helmignore", ".md", ".md.gotmpl")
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


def of_released_edits(sources: Sequence[Source], lives: Lives, change: Change) -> Iterator[Doubt]:
    """The base is taken to have been applied. That is not so where its edits were held back."""
    resumed = {source.sides[-1].host: name for source in sources if (name := _what_is_resumed(source))}
    for host, name in resumed.items():
        waiting = [one for one in sources if host in one.host.lineage() or one.host.waits_for(host)]
        has_clusters = any(
            needs.mentions(one, needs.CLUSTER_API) or destinations.shows_clusters(one) for one in waiting
        )
        reason = "it is resumed, so every edit and removal that was merged while it was suspended arrives now"
        # A cluster that left Git meanwhile is in neither revision.
        pruning = frozenset(EffectName.DELETE for one in waiting if one.host.prunes({}))
        yield Doubt(name, reason, ANYTHING if has_clusters else pruning)
    for source in sources:
        if source.base and (source.is_touched or lives.interruption(source)):
            yield from _of_unreleased_files(source, source.base, lives, change)


def of_mended_refusals(comparison: Comparison, base: Delivery) -> Iterator[Doubt]:
    """A host that stops at a manifest of the base has applied nothing that was merged with it or since."""
    if not any(one.is_changed for one in comparison.compared.values()):
        return
    of_host: dict[Host, dict[Identity, Object]] = {}
    for identity, one in comparison.compared.items():
        host = base.host_of(identity)
        if one.stored and host.obj and not gitops_markers.skipped_by(one.stored, host.tool):
            of_host.setdefault(host, {})[identity] = one.stored
    if not of_host:
        return
    from capi_normalizers.forecast import mending  # A run without hosts does not pay for loading it.

    for identity in sorted(mending.mended(comparison)):
        host = base.host_of(identity)
        applied = of_host.get(host, {})
        if identity in applied and _stops(host, applied[identity], applied.values()):
            reason = f"the base's {identity} is refused, so every edit and removal that waited behind it arrives now"
            yield Doubt(host.name, reason, ANYTHING)


def _stops(host: Host, refused: Object, applied: Iterable[Object]) -> bool:
    return host.stops_at(refused, None) or any(host.stops_at(refused, other) for other in applied)


def _of_unreleased_files(source: Source, base: Rendering, lives: Lives, change: Change) -> Iterator[Doubt]:
    earlier, host = base.host, source.host
    if not (marker := earlier.file_that_releases()):
        return
    is_released = source.head and not host.holds_back_files(earlier)
    if is_released and (edited := _waiting_files(source, marker, change)):
        has_clusters = needs.mentions(source, needs.CLUSTER_API) or _waiting_files(source, marker, change, _CLUSTER_API)
        reason = f"it also gets the earlier edits to {edited[0]}, which have waited for this release"
        yield Doubt(host.name, reason, ANYTHING if has_clusters else frozenset())
    is_deleted = (lives.deletion(source) or lives.interruption(source)) and earlier.cascades_to({})
    relies_on_marks = any(not earlier.prunes(obj) for obj in base.objects)
    if (is_deleted or host.uninstalls(earlier, {})) and relies_on_marks:
        for path in _waiting_files(source, marker, change)[:1]:
            reason = f"it is uninstalled, and a mark in the earlier edits to {path} has never been released"
            yield Doubt(host.name, f"{reason}; first raise the version in {marker}", frozenset([EffectName.DELETE]))


def _what_is_resumed(source: Source) -> str:
    if not source.base or not source.head or not source.is_touched:
        return ""
    if source.base.host.is_suspended and not source.host.is_suspended:
        return source.host.name
    for identity, obj in source.base.usage.objects.items():
        if (
            dig(obj, "spec", "suspend") is True
            and dig(source.head.usage.objects.get(identity), "spec", "suspend") is not True
        ):
            return str(identity)
    return ""


def _waiting_files(source: Source, marker: str, change: Change, line: str = "") -> list[str]:
    """Only Git's history shows them."""
    checkout, commit, paths = change.base.checkout, change.base.base_commit, source.sides[0].paths
    own = min((path for path in paths if os.path.basename(path) == marker), key=len, default="")
    if not checkout or not commit or not own or not is_beneath(own, checkout.root):
        return []
    edited = checkout.edited_since_version(commit, os.path.relpath(own, checkout.root), line)
    templates = os.path.join(os.path.dirname(own), "templates")
    edited = {path for path in edited if path in paths or is_beneath(path, templates)}  # One may have been removed.
    return sorted(os.path.relpath(path, checkout.root) for path in edited if not path.endswith(".md"))


def of_default_values(touched: Sequence[Source]) -> Iterator[Doubt]:
    """For a run that looked for the host of each chart, and was given no values."""
    for source in touched:
        is_plain_chart = isinstance(source.host, Folder) and source.host.is_chart and not source.host.values
        if is_plain_chart and any(chart.has_cluster_api for side in source.sides for chart in side.charts):
            reason = "no Application or HelmRelease here delivers this chart, so it got only its default values"
            could_be = ROLLING if _hides_its_edit(source) else frozenset()
            yield Doubt(source.host.name, f"{reason}; give yours with --values", could_be)


def _hides_its_edit(chart: Source) -> bool:
    """Whether a file changes that may make Cluster API objects, and the default values show no such change."""
    if not chart.base or not chart.head:
        return False
    before, after = (
        {data for name, data in side.usage.files.items() if _may_make_clusters(name.path, data)} for side in chart.sides
    )
    return before != after and same(_specs_of_cluster_api(chart.base), _specs_of_cluster_api(chart.head))


def _may_make_clusters(path: str, data: bytes) -> bool:
    if path.endswith(_ABOUT_A_CHART):
        return False
    makes_other_kinds = "/templates/" in path and _OWN_API_VERSION.search(data) and b"cluster.x-k8s.io" not in data
    return not makes_other_kinds or b"define" in data


def _specs_of_cluster_api(side: Rendering) -> list[Json]:
    """Without labels and annotations, which each new version of a chart changes."""
    ours = (obj for obj in side.objects if objects.is_cluster_api(objects.group_kind(obj)[0]))
    return [[str(at), value] for obj in ours for at, value in leaves(obj) if "metadata" not in at]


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
            for other in (
                other for other in now if _are_related(source, other, worlds) and not same(now[source], now[other])
            ):
                names = " and ".join(sorted((source.host.name, other.host.name)))
                yield Doubt(str(identity), f"it now stands twice, in {names}, and the two differ; keep one", ROLLING)


def _are_related(gainer: Source, other: Source, worlds: Worlds) -> bool:
    """Whether the two may well deliver to one cluster."""
    if gainer.is_hosted and other.is_hosted:
        return worlds.may_share_a_cluster(gainer, other)
    if gainer.is_hosted:
        return not gainer.paths.isdisjoint(other.paths)
    files = [source.host.marker for source in (gainer, other) if isinstance(source.host, File)]
    return len(files) == 2 and os.path.dirname(files[0]) == os.path.dirname(files[1])
