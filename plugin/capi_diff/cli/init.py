"""`capi-diff init`: a first project file, with a comment on each thing that the repository turned out to need."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers import UsageError
from capi_normalizers.kubeyaml import writer

from .. import project_file
from ..changes.needs import CLUSTER_API
from ..gitops import reading, unhosted
from ..gitops.follow import Follower
from ..gitops.host import Host
from ..gitops.rendering import Rendering
from ..gitops.revision import Revision
from ..gitops.unhosted import Folder, Unhosted
from ..pipeline import Run
from ..render import sandbox
from ..render.chart_traits import Asks
from ..render.source_tree import SourceTree
from ..reports.redact import Redactor
from ..sources.git import Checkout
from ..sources.revisions import Revisions
from ..system import console
from ..system.console import Outcome, count

_MOST_LISTED = 10


def execute(run: Run) -> Outcome:
    if os.path.lexists(project_file.NAME):
        raise UsageError(f"{project_file.NAME} exists already; edit it, or remove it to start anew")
    given = run.settings
    with sandbox.opened(given.timeout, False, given.max_input, run.diagnostics) as opened, reading.pool() as pool:
        checkout = Checkout.around(os.curdir, opened.runner)
        listed = SourceTree(Revisions(checkout, opened).work_tree(), run.reader) if checkout else None
        follower = Follower(Revision(given, run.reader, opened, {os.curdir: os.curdir}, checkout, listed), pool, True)
        follower.take(unhosted.search(follower.revision, is_for_a_change=True))
        follower.follow(searches_charts=True)
        free = [made for one, made in follower.found.items() if one.marker not in follower.consumed]
        with_clusters = [made for made in (*follower.hosted, *free) if made.mentions(CLUSTER_API)]
        follower.render(with_clusters)
    text = "\n\n".join("\n".join(section) for section in _sections(follower, with_clusters, run.redactor)) + "\n"
    with open(project_file.NAME, "x", encoding="utf-8") as file:
        file.write(text)
    return Outcome(f"Wrote {project_file.NAME}. Read its comments, and then run `capi-diff plan`.\n")


def _comment(*lines: str) -> list[str]:
    return [f"# {console.inert(line)}" for line in lines]


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"  and {len(lines) - _MOST_LISTED:,} more"] if lines[_MOST_LISTED:] else []
    return [*(f"  {line[:200]}" for line in lines[:_MOST_LISTED]), *more]


def _sections(follower: Follower, with_clusters: Sequence[Rendering], redactor: Redactor) -> Iterator[list[str]]:
    """Only what cannot make a plan miss anything is switched on."""
    hosted = follower.hosted
    yield ["version: 1"]
    yield _what_is_read(follower, with_clusters)
    yield from _repositories(hosted)
    if remote := [made.host.name for made in (*hosted, *with_clusters) if made.is_remote]:
        yield _comment(
            "These need a remote chart or base. Without fetching, a change to one of them exits 2.",
            *_listed(list(dict.fromkeys(remote))),
            "A pull request chooses what is fetched, so allow it only on a runner that can reach nothing private.",
            "allow-remote: true",
        )
    if charts := [made.host.name for made in with_clusters if isinstance(made.host, Folder) and made.host.is_chart]:
        yield _comment(
            "No Application or HelmRelease delivers these charts, so they get only their default values.",
            *_listed(charts),
            "values: [values.yaml]",
        )
    asked = {one for made in with_clusters for chart in made.charts for one in chart.asks}
    if asked & {Asks.KUBE_VERSION, Asks.API_VERSIONS}:
        yield _comment(
            "A chart asks what the management cluster serves. `kubectl version` and `kubectl api-versions` tell you.",
            "kube-version: v1.34.1",
            "api-versions: [cluster.x-k8s.io/v1beta2]",
        )
    if others := sorted({made.host.other_cluster("") for made in with_clusters} - {""}):
        yield _comment(
            "Cluster API objects go to these other clusters. `diff` compares one: name the management cluster.",
            *(f"destination: {writer.scalar(redactor.text(name))}" for name in others[:_MOST_LISTED]),
        )
    if failed := [f"{made.host.name}: {made.error}" for made in with_clusters if made.error and not made.is_remote]:
        yield _comment(
            "These cannot be rendered. Mend each, or leave out its folder or its Kind/name.",
            *_listed(list(map(redactor.text, failed))),
            "exclude: []",
        )
    yield _comment("Without a gate, `plan` exits 1 for any change.", "fail-on: [delete, rollout, scale-down, refused]")


def _repositories(hosted: Sequence[Rendering]) -> Iterator[list[str]]:
    """Where no host names a remote of this repository, an address whose hosts find all their files here is its own."""
    has_files: dict[str, bool] = {}
    for made in hosted:
        for url in made.usage.unknown_repositories:
            has_files[url] = has_files.get(url, True) and bool(made.usage.files)
    is_known = any(made.usage.revisions for made in hosted)
    own = sorted(url for url, is_here in has_files.items() if is_here and not is_known)
    others = [f"  {writer.scalar(url)}: ../its-checkout" for url in sorted(has_files.keys() - set(own))]
    if has_files:
        yield [
            *_comment("Hosts read these, and none is a remote of this repository. `.` says that it is this one."),
            "repositories:" if own else "# repositories:",
            *(f"  {json.dumps(url)}: ." for url in own),
            *_comment(*others[:_MOST_LISTED]),
        ]


def _what_is_read(follower: Follower, with_clusters: Sequence[Rendering]) -> list[str]:
    places = _folders_of(made.host.root for made in follower.hosted)
    paths = places or _folders_of(made.host for made in with_clusters) or [os.curdir]
    hosts, sources = count(len(follower.hosted), "Argo CD or Flux object"), count(len(with_clusters), "source")
    lines = [
        f"There are {hosts}, and {sources} with objects of Cluster API. A bare `plan` finds all of them.",
        "`diff` compares one cluster, and needs the paths of that one.",
        f"paths: [{', '.join(map(writer.scalar, paths))}]",
    ]
    return _comment(*lines, "follow: true") if places else _comment(*lines)


def _folders_of(sources: Iterable[Host]) -> list[str]:
    return sorted({os.path.relpath(os.path.dirname(one.marker)) for one in sources if isinstance(one, Unhosted)})
