"""The one way through a run: read the head, read the other side, compare, forecast, mask and report.

The other side is a cluster or files of live objects, a base revision, or what `kubectl diff` predicts. Rendering and
the cluster are imported where they are used, since the external diff needs neither and must start fast.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from capi_normalizers import Catalog, Identity, Report, load_pack
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context, Inventory
from capi_normalizers.model.values import Object, text_at
from capi_normalizers.pairing.objects import Pair
from capi_normalizers.results import Unserved

from . import settings
from .diagnostics import Diagnostics
from .parts import Account, Part, merged
from .project_file import Waivers
from .reports import formats
from .reports.redact import Redactor
from .settings import STDIN, Format, Options, Settings
from .sources import manifests
from .system import watchdog
from .system.console import Outcome

if TYPE_CHECKING:
    from capi_normalizers.checks.remark import Remark

    from .gitops.delivery import Delivery
    from .gitops.pruning import Pruning
    from .render.chart_traits import ClusterFacts
    from .render.sandbox import Sandbox

_SAID_ELSEWHERE = ("duplicate-key", "edit-refused", "topology-stalled")
_SAID_ONCE_FOR_A_KIND = ("kind-not-installed", "version-not-served")


class Live(NamedTuple):
    objects: list[Object]
    namespace: str | None
    """That of the manifests which state none."""
    unserved: Unserved | None = None
    """None unless the objects come from a cluster."""


class Run:
    """What a run knows before it reads its manifests, and the reading of each side."""

    def __init__(self, given: Settings, diagnostics: Diagnostics) -> None:
        self.settings, self.diagnostics = given, diagnostics
        self.reader = manifests.Reader(given.max_input, diagnostics)
        self._live_input = cache(lambda: self.reader.live(given.live) if given.live else [])
        self.redactor = Redactor(diagnostics.secrets)
        self.waivers = Waivers(given.waivers)
        sources = (source for path in given.rules for source in self.reader.sources(path))
        self.catalog = Catalog([load_pack(source.text, source.name) for source in sources])
        self.crds = [crd for path in given.crds for crd in self.reader.definitions(path)]
        for rule in self.catalog.replacements():
            diagnostics.warn(f"{rule.pack}: the rule {rule.id} takes the place of the built-in rule with that id")

    def knowledge(self, context: Context, head: "Delivery | None" = None) -> Knowledge:
        self.redactor.follow_origins(context)
        excuses = [head.ignoring_rule] if head and head.hosts else []
        if self.settings.waivers:
            excuses.append(self.waivers.excuse)
        return Knowledge.within(context, self.catalog, self.crds, excuses)

    def head(self, asks_the_cluster: bool = False, is_masked: bool = True) -> "Delivery":
        """The manifests, as their hosts deliver them."""
        from .gitops import reading
        from .gitops.live_side import LiveSide
        from .gitops.revision import Revision
        from .sources.git import Checkout

        given = self.settings
        with watched(given.timeout, self.diagnostics), _sandbox(given, self.diagnostics) as sandbox:
            sandbox.cluster_facts = partial(self.cluster_facts, asks_the_cluster)
            sandbox.masks_output = is_masked
            checkout = Checkout.around(next((path for path in given.paths if path != STDIN), "."), sandbox.runner)
            paths = {path: path for path in given.paths}
            live = LiveSide(self._live_input, cache(self._fetched)) if asks_the_cluster else LiveSide(self._live_input)
            delivery = reading.delivery(Revision(given, self.reader, sandbox, paths, checkout, live=live))
        if given.paths_are_the_projects and manifests.is_piped_into():
            self.diagnostics.warn("standard input was not read, since the project names its paths; pass - to read it")
        if not delivery.objects and not (given.follow and delivery.unseen):
            raise reading.why_empty(delivery, given)
        self.diagnostics.unseen += delivery.unseen
        return delivery

    def _fetched(self, identity: Identity) -> Object | None:
        from .sources import cluster

        with cluster.connect(self.settings) as connection:
            return connection.if_allowed(identity)

    def cluster_facts(self, asks_the_cluster: bool = False) -> "ClusterFacts":
        from .render.chart_traits import ClusterFacts

        version, api_versions = self.settings.kube_version, ",".join(self.settings.api_versions)
        if asks_the_cluster and not (version and api_versions):
            from .sources import cluster

            with cluster.connect(self.settings) as connection:
                served_version, served = connection.capabilities()
            version, api_versions = version or served_version, api_versions or served
        return ClusterFacts(version, api_versions)

    def live(
        self, desired: Sequence[Object], offline: bool = False, for_check: bool = False, hosts: "Pruning | None" = None
    ) -> Live:
        given = self.settings
        if given.live or offline:
            return Live(self._live_input(), given.namespace)
        from .sources import cluster

        with cluster.connect(given) as connection:
            survey = cluster.Survey(connection, desired, self.diagnostics)
            survey.read(with_controllers=for_check or self._asks_for_controllers(desired))
            if given.prune_selector is not None:
                survey.read_prunable(given.prune_selector, given.namespace)
            elif hosts:
                hosts.read(survey)
        if not for_check:  # It has a finding for each of these.
            self.diagnostics.warn(*_unserved_warnings(survey.unserved))
        return Live(list(survey.found.values()), connection.namespace, survey.unserved)

    def _asks_for_controllers(self, desired: Sequence[Object]) -> bool:
        """For their releases, or their feature gates."""
        from capi_normalizers.refusals import by_gates

        if any(map(by_gates.concern, desired)):
            return True
        kinds = set(map(objects.group_kind, desired))
        has_providers = any(group == objects.OPERATOR_GROUP for group, _ in kinds)
        return has_providers or any(typed.scope.releases for kind in kinds for typed in self.catalog.for_kind(kind))

    def pruning(self) -> Callable[[Object], bool]:
        """Which live objects `--prune` looks at."""
        if self.settings.prune_selector is None:
            return lambda obj: False
        from .sources import label_selector

        selects, only = label_selector.parse(self.settings.prune_selector), self.settings.namespace
        return lambda obj: selects(obj) and (only is None or text_at(obj, "metadata", "namespace") in ("", only))


def _unserved_warnings(unserved: Unserved) -> Iterator[str]:
    for (kind, api_version), other in sorted(unserved.items()):
        if other:
            yield f"{kind[1]} is not served at {api_version}, so a sync will fail; read {other}"
        else:
            yield f"{kind[1]} ({api_version}) is not installed in the cluster"


def watched(seconds: float, diagnostics: Diagnostics) -> contextlib.AbstractContextManager[None]:
    """For work on a repository, which may be a stranger's."""
    return watchdog.watching(seconds, lambda: diagnostics.characters_parsed)


@contextlib.contextmanager
def _sandbox(given: Settings, diagnostics: Diagnostics) -> Iterator["Sandbox"]:
    from .render import sandbox

    with sandbox.opened(given.timeout, given.allow_remote, given.max_input, diagnostics) as opened:
        yield opened


def context_of(desired: Sequence[Object], live: Sequence[Object]) -> Context:
    return Context(Inventory.of(desired), Inventory.of(live))


def against_live(run: Run, for_check: bool = False) -> "Sides":
    from .gitops.pruning import Pruning
    from .sources import cluster

    is_offline = bool(run.settings.live)
    if for_check and not is_offline and not cluster.is_named(run.settings):
        run.diagnostics.warn(
            "kubectl knows no cluster and there is no --live input, so only the manifests were checked"
        )
        is_offline = True
    is_looked_at, head = run.pruning(), run.head(asks_the_cluster=not is_offline)
    hosts = Pruning(head, run.settings.destination)
    live = run.live(head.objects, is_offline or not head.objects, for_check, None if for_check else hosts)
    hosts.find_departing(live.objects)
    knowledge = run.knowledge(context_of(head.objects, live.objects), head)

    def prunes(obj: Object) -> bool | None:
        if run.settings.prune_selector is None:
            return hosts.prunes(obj)
        return head.prunes_live(obj) if is_looked_at(obj) else None

    comparison = compare.with_live(knowledge, head.objects, live.objects, live.namespace, prunes)
    return Sides(run, [Part(comparison, [head])], Account(skipped=head.skipped), live.unserved)


def against_nothing(run: Run, head: "Delivery") -> "Sides":
    """As if every manifest were new."""
    knowledge = run.knowledge(context_of(head.objects, ()))
    comparison = compare.with_live(knowledge, head.objects, [], run.settings.namespace, lambda _: None)
    return Sides(run, [Part(comparison, [head])], Account())


def against_base(options: Options, diagnostics: Diagnostics) -> "Sides":
    """The base's project file is the one in force, so that a change cannot loosen its own check."""
    from .changes import base, named_base, planning

    before_the_project = settings.resolve(options)
    with _sandbox(before_the_project, diagnostics) as sandbox:
        find = named_base.NamedBase if before_the_project.base else base.Commit
        earlier = find(options.get("paths") or (), before_the_project, sandbox)
        run = Run(settings.resolve({**options, "paths": earlier.head_paths}, earlier.project), diagnostics)
        sandbox.allows_remote, sandbox.cluster_facts, sandbox.steadies_charts = (
            run.settings.allow_remote,
            run.cluster_facts,
            True,
        )
        scope = planning.scope_of(earlier, run.settings.follow)
        parts, account = planning.plan(earlier.change(run.settings, run.reader), scope, earlier.is_bare, run.knowledge)
    return Sides(run, parts, account)


def against_prediction(run: Run, context: Context, pairs: list[Pair], extra: list[Object], identical: int) -> "Sides":
    """`identical` counts the objects that kubectl wrote alike on both sides, and that were never parsed."""
    return Sides(run, [Part(compare.of_pairs(run.knowledge(context), pairs, extra))], Account(identical=identical))


class Sides:
    """Both sides, read and compared. What is left is the same for every command."""

    def __init__(self, run: Run, parts: Sequence[Part], account: Account, unserved: Unserved | None = None) -> None:
        self._run, self._parts, self._account, self._unserved = run, parts, account, unserved
        self.comparison = parts[0].comparison
        """Only a plan has others."""
        for part in parts:
            run.diagnostics.warn(*part.comparison.warnings)
            run.redactor.follow_counterparts(part.comparison)

    def reported(self, mentions_checks: bool = False) -> Outcome:
        folds = self._run.settings.fold and self._run.settings.output is not Format.JSON
        reports = [part.forecast(self._run.redactor.template_changes, folds) for part in self._parts]
        if self._run.settings.explain:
            reports = [part.with_dashboards(report) for part, report in zip(self._parts, reports, strict=True)]
        for remark in self._remarks(reports[0], findings_only=True) if mentions_checks else ():
            if remark.id not in _SAID_ELSEWHERE and not (self._unserved and remark.id in _SAID_ONCE_FOR_A_KIND):
                self._run.diagnostics.warn(f"{remark.identity}: {remark.cause} [{remark.id}; see capi-diff check]")
        whole, own = self._masked(reports)
        return formats.outcome(whole, own, self._run.settings, self._run.redactor)

    def checked(self) -> tuple[Report, list["Remark"]]:
        report = self._parts[0].forecast(self._run.redactor.template_changes)
        return self._masked([report])[0], list(map(self._run.redactor.remark, self._remarks(report)))

    def _remarks(self, report: Report, findings_only: bool = False) -> list["Remark"]:
        from capi_normalizers.checks import run as checks
        from capi_normalizers.checks.remark import Level, Remark

        fix = "put `---` between two objects, or remove one of the keys"
        duplicates = self._run.diagnostics.duplicate_keys.items()
        in_the_text = [Remark(Level.FINDING, "duplicate-key", identity, str(one), fix) for identity, one in duplicates]
        return in_the_text + checks.remarks(self.comparison, report, self._unserved, findings_only)

    def _masked(self, reports: Sequence[Report]) -> tuple[Report, list[tuple[Report, Comparison]]]:
        """The whole, with what only the program knows, and each part by itself. Neither holds a secret."""
        run, account = self._run, self._account
        shows_explained = run.settings.explain or run.settings.output is Format.JSON
        comparisons = [part.comparison for part in self._parts]
        own = [run.redactor.results(*one, shows_explained) for one in zip(reports, comparisons, strict=True)]
        whole = merged(own, self._parts)
        whole = whole._replace(
            warnings=tuple(dict.fromkeys((*run.diagnostics.warnings, *whole.warnings))),
            unseen=tuple(run.diagnostics.unseen),
            waivers=run.waivers.account(one for comparison in comparisons for one in comparison.compared.values()),
            skipped=tuple(sorted({*whole.skipped, *account.skipped})),
            doubts=(*account.doubts, *whole.doubts),
            ledger=tuple(account.ledger),
            identical=account.identical,
            has_every_cluster=account.has_every_cluster,
        )
        return run.redactor.sentences(whole), list(zip(own, comparisons, strict=True))
