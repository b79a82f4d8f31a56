"""The one way through a run: read the head, read the other side, compare, forecast, mask and report.

The other side is a cluster or files of live objects, a base revision, or what `kubectl diff` predicts. Rendering and
the cluster are imported where they are used, since the external diff needs neither and must start fast.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from capi_normalizers import Catalog, Report, load_pack
from capi_normalizers import report as reporting
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model.objects import Context, Inventory
from capi_normalizers.model.values import Object, text_at
from capi_normalizers.pairing.objects import Pair
from capi_normalizers.results import Level, Remark, Unseen, Unserved
from capi_normalizers.rules.rule import RuleType

from . import settings
from .diagnostics import Diagnostics
from .project_file import Waivers
from .reports import formats
from .reports.redact import Redactor
from .settings import Format, Options, Settings
from .sources import manifests
from .system.console import Outcome

if TYPE_CHECKING:
    from .gitops.delivery import Delivery, Host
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
        self.redactor = Redactor(diagnostics.secrets)
        self.waivers = Waivers(given.waivers)
        sources = (source for path in given.rules for source in self.reader.sources(path))
        self.catalog = Catalog([load_pack(source.text, source.name) for source in sources])
        self.crds = [crd for path in given.crds for crd in self.reader.definitions(path)]
        for rule in self.catalog.replacements():
            diagnostics.warn(f"{rule.pack}: the rule {rule.id} takes the place of the built-in rule with that id")

    def knowledge(self, context: Context, head: "Delivery | None" = None) -> Knowledge:
        self.redactor.follow_variables(context)
        excuses = [head.ignoring_rule] if head and head.hosts else []
        if self.settings.waivers:
            excuses.append(self.waivers.excuse)
        return Knowledge.within(context, self.catalog, self.crds, excuses)

    def head(self) -> "Delivery":
        """The manifests, as their hosts deliver them."""
        from .gitops.reading import Reading

        given = self.settings
        with _sandbox(given, self.diagnostics) as sandbox:
            delivery = Reading(given, self.reader, sandbox).delivery({path: path for path in given.paths})
        if given.paths_are_the_projects and manifests.is_piped_into():
            self.diagnostics.warn("standard input was not read, since the project names its paths; pass - to read it")
        if not delivery.objects and not (given.follow and delivery.unseen):
            raise delivery.why_empty(given)
        self.diagnostics.unseen += delivery.unseen
        return delivery

    def live(self, desired: Sequence[Object], offline: bool = False, for_check: bool = False) -> Live:
        given = self.settings
        if given.live or offline:
            return Live(self.reader.live(given.live) if given.live else [], given.namespace)
        from .sources import cluster

        with cluster.connect(given) as connection:
            survey = cluster.Survey(connection, desired, self.diagnostics)
            found = survey.read(with_controllers=for_check)
            if given.prune_selector is not None:
                found = survey.read_prunable(given.prune_selector, given.namespace)
        if not for_check:  # It has a finding for each of these.
            self.diagnostics.warn(*_unserved_warnings(survey.unserved))
        return Live(found, connection.namespace, survey.unserved)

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


@contextlib.contextmanager
def _sandbox(given: Settings, diagnostics: Diagnostics) -> Iterator["Sandbox"]:
    from .render import sandbox

    with sandbox.opened(given.timeout, given.allow_remote, given.max_input, diagnostics) as opened:
        yield opened


def context_of(desired: Sequence[Object], live: Sequence[Object]) -> Context:
    return Context(Inventory.of(desired), Inventory.of(live))


def against_live(run: Run, for_check: bool = False) -> "Sides":
    is_looked_at, head = run.pruning(), run.head()
    live = run.live(head.objects, not head.objects, for_check)
    knowledge = run.knowledge(context_of(head.objects, live.objects), head)

    def prunes(obj: Object) -> bool | None:
        return head.prunes_live(obj) if is_looked_at(obj) else None

    comparison = compare.with_live(knowledge, head.objects, live.objects, live.namespace, prunes)
    return Sides(run, comparison, [head], live.unserved)


def against_base(options: Options, diagnostics: Diagnostics) -> "Sides":
    """The base's project file is the one in force, so that a change cannot loosen its own check."""
    from .gitops.reading import Reading
    from .sources import changes

    before_the_project = settings.resolve(options)
    with _sandbox(before_the_project, diagnostics) as sandbox:
        tree = changes.find_base(
            options.get("paths") or (), before_the_project, sandbox.runner, sandbox.new_folder, diagnostics
        )
        run = Run(settings.resolve({**options, "paths": tree.head_paths}, tree.project), diagnostics)
        head_paths, base_paths = tree.paths_on_each_side(run.settings.paths)
        reading = Reading(run.settings, run.reader, sandbox)
        head = reading.delivery({path: path for path in head_paths})
        if not head.objects and not head.unseen and not tree.has_lost_files(run.settings.paths):
            raise head.why_empty(run.settings)
        base = reading.at(tree).delivery(base_paths)
    if not base.objects and not base.unseen and not tree.commit:
        diagnostics.warn("the base holds no object, so every object counts as added")
    diagnostics.unseen += [*head.unseen, *(Unseen(f"{what} at the base", reason) for what, reason in base.unseen)]
    # What one side could not render is left out of both, so that it never reads as added or deleted.
    unread = head.unread_beside(base) | base.unread_beside(head)
    desired, earlier = head.without(unread), base.without(unread)
    knowledge = run.knowledge(context_of(desired, earlier), head)
    comparison = compare.with_base(
        knowledge, desired, earlier, run.settings.namespace, lambda obj: head.prunes_from(base, obj)
    )
    for one in comparison.compared.values():
        if any(finding.rule and finding.rule.type is RuleType.IGNORED for finding in one.explained):
            diagnostics.warn(f"{one.identity}: a change at a path in its Kustomization's spec.ignore never arrives")
    return Sides(run, comparison, [head, base])


def against_prediction(run: Run, context: Context, pairs: list[Pair], extra: list[Object], identical: int) -> "Sides":
    """`identical` counts the objects that kubectl wrote alike on both sides, and that were never parsed."""
    return Sides(run, compare.of_pairs(run.knowledge(context), pairs, extra), identical=identical)


class Sides:
    """Both sides, read and compared. What is left is the same for every command."""

    def __init__(
        self,
        run: Run,
        comparison: Comparison,
        deliveries: Sequence["Delivery"] = (),
        unserved: Unserved | None = None,
        identical: int = 0,
    ) -> None:
        self._run, self._deliveries, self._unserved, self._identical = run, deliveries, unserved, identical
        self.comparison = comparison
        run.diagnostics.warn(*comparison.warnings)
        run.redactor.follow_counterparts(comparison)

    def reported(self, mentions_checks: bool = False) -> Outcome:
        report = self._forecast()
        for remark in self._remarks(report, findings_only=True) if mentions_checks else ():
            if remark.id not in _SAID_ELSEWHERE and not (self._unserved and remark.id in _SAID_ONCE_FOR_A_KIND):
                self._run.diagnostics.warn(f"{remark.identity}: {remark.cause} [{remark.id}; see capi-diff check]")
        return formats.outcome(self._masked(report), self.comparison, self._run.settings, self._run.redactor)

    def checked(self) -> tuple[Report, list[Remark]]:
        report = self._forecast()
        return self._masked(report), list(map(self._run.redactor.remark, self._remarks(report)))

    def _forecast(self) -> Report:
        hosts = {}
        if self._deliveries:
            hosts = {identity: self._host_of(one) for identity, one in self.comparison.compared.items()}
        forced = {identity for identity, host in hosts.items() if host.forces}
        sources = {identity: host.name for identity, host in hosts.items() if host.obj}
        skipped = {one for delivery in self._deliveries for one in delivery.skipped}
        return reporting.build(self.comparison, forced, sources, skipped)

    def _host_of(self, one: Compared) -> "Host":
        """That of the first side which has the object, or else the one whose mark is on it."""
        for delivery in self._deliveries:
            if delivery.holds(one.identity):
                return delivery.host_of(one.identity)
        return self._deliveries[0].host_that_made(one.stored or {})

    def _remarks(self, report: Report, findings_only: bool = False) -> list[Remark]:
        from capi_normalizers.checks import run as checks

        fix = "put `---` between two objects, or remove one of the keys"
        duplicates = self._run.diagnostics.duplicate_keys.items()
        in_the_text = [Remark(Level.FINDING, "duplicate-key", identity, str(one), fix) for identity, one in duplicates]
        return in_the_text + checks.remarks(self.comparison, report, self._unserved, findings_only)

    def _masked(self, report: Report) -> Report:
        """With what only the program knows, and without any secret."""
        run = self._run
        whole = report._replace(
            warnings=tuple(dict.fromkeys((*run.diagnostics.warnings, *report.warnings))),
            unseen=tuple(run.diagnostics.unseen),
            identical=self._identical,
            waivers=run.waivers.account(self.comparison.compared.values()),
        )
        shows_explained = run.settings.explain or run.settings.output is Format.JSON
        return run.redactor.report(whole, self.comparison, shows_explained)
