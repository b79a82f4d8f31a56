"""What the commands share: the project, packs and CRDs of a run, and reading both sides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from capi_normalizers import Catalog, Report, UsageError, load_pack
from capi_normalizers.checks.remarks import Unserved
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.knowledge import Excuse, Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, text_at

from ..cluster.scope import Scope, Target
from ..config import settings
from ..config.project_file import Project
from ..config.settings import Extras, Rendering
from ..config.waivers import Waivers
from ..inputs import label_selector, manifests
from ..system.console import FAILURE, Outcome

_NO_EXTRAS, _NO_PROJECT = Extras(), Project()


class Setup(NamedTuple):
    """What a run knows before it reads its manifests."""

    reader: manifests.Reader
    catalog: Catalog
    crds: list[Object]
    project: Project
    waivers: Waivers

    @property
    def excuses(self) -> tuple[Excuse, ...]:
        return (self.waivers.excuse,) if self.project.waivers else ()

    def accounted(self, comparison: Comparison) -> Report:
        """The report with what reading its inputs brought up, and with the waivers."""
        report, waivers = comparison.report, self.waivers.account(comparison.compared.values())
        warnings = tuple(dict.fromkeys((*self.reader.warnings, *report.warnings)))
        return report._replace(warnings=warnings, unseen=tuple(self.reader.unseen), waivers=waivers)


def setup(extras: Extras = _NO_EXTRAS, project: Project = _NO_PROJECT) -> Setup:
    reader = manifests.Reader(settings.input_limit(extras.max_input))
    pack_paths = settings.paths("RULES", extras.rules) or project.resolved(project.rules)
    crd_paths = settings.paths("CRDS", extras.crds) or project.resolved(project.crds)
    packs = [load_pack(source.text, source.name) for path in pack_paths for source in reader.sources(path)]
    definitions = [crd for path in crd_paths for crd in _definitions(path, reader)]
    return Setup(reader, Catalog(packs), definitions, project, Waivers(project.waivers))


def _definitions(path: str, reader: manifests.Reader) -> list[Object]:
    found = [entry.value for entry in reader.entries([path]) if objects.group_kind(entry.value) == objects.CRD]
    if not found:
        raise UsageError(f"{path} holds no CustomResourceDefinition; --crds takes files or folders of them")
    return found


class Request(NamedTuple):
    """The inputs of a command. With no `live` paths, the live side is the cluster."""

    paths: Sequence[str]
    live: Sequence[str]
    setup: Setup
    target: Target
    rendering: Rendering = Rendering()
    scope: Scope = Scope()

    @property
    def manifest_paths(self) -> list[str]:
        project = self.setup.project
        return (
            list(self.paths) or project.resolved(project.paths) or [project.folder if self.follows else manifests.STDIN]
        )

    @property
    def follows(self) -> bool:
        return self.setup.project.follow if self.rendering.follow is None else self.rendering.follow


class Sides(NamedTuple):
    desired: list[Object]
    live: list[Object]
    namespace: str | None
    knowledge: Knowledge
    unserved: Unserved | None
    """None unless the live side is a cluster."""


def with_live(request: Request, desired: list[Object], offline: bool = False) -> Sides:
    reader, namespace = request.setup.reader, request.target.namespace
    unserved = None
    if request.live or offline:
        live = reader.live(request.live) if request.live else []
    else:
        from ..cluster import client, live_objects

        with client.connect(request.target) as connection:
            survey = live_objects.Survey(connection, desired)
            live, namespace = survey.read(request.scope), connection.namespace
        reader.warnings += sorted(survey.warnings)
        reader.unseen += sorted(survey.unseen)
        unserved = survey.unserved
    knowledge = Knowledge.of(desired, live, request.setup.catalog, request.setup.crds)
    return Sides(desired, live, namespace, knowledge, unserved)


def unserved_warnings(unserved: Unserved | None) -> list[str]:
    return [
        f"{kind[1]} is not served at {api_version}, so a sync will fail; read {other}"
        if other
        else f"{kind[1]} ({api_version}) is not installed in the cluster"
        for (kind, api_version), other in sorted((unserved or {}).items())
    ]


def concluded(outcome: Outcome, reader: manifests.Reader) -> Outcome:
    """For a command that prints no report: what could not be read is a failure."""
    errors = [f"error: not seen: {what}: {reason}" for what, reason in reader.unseen]
    return Outcome(outcome.output, FAILURE, [*outcome.notes, *errors]) if errors else outcome


def pruning(scope: Scope) -> Callable[[Object], bool] | None:
    """Which live objects `--prune` looks at."""
    if scope.prune_selector is None:
        return None
    selects = label_selector.parse(scope.prune_selector)

    def is_looked_at(obj: Object) -> bool:
        in_scope = scope.only_namespace is None or text_at(obj, "metadata", "namespace") in ("", scope.only_namespace)
        return in_scope and selects(obj)

    return is_looked_at
