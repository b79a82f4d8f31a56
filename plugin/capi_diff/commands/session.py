"""What the commands share: the packs and CRDs of a run, and reading both sides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from capi_normalizers import Catalog, UsageError, load_pack
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, text_at

from ..cluster.scope import Scope, Target
from ..config import settings
from ..inputs import label_selector, manifests


class Setup(NamedTuple):
    """What a run knows before it reads its manifests."""

    reader: manifests.Reader
    catalog: Catalog
    crds: list[Object]


def setup(rules: Sequence[str] | None = None, crds: Sequence[str] | None = None, max_input: str | None = None) -> Setup:
    reader = manifests.Reader(settings.input_limit(max_input))
    sources = (source for path in settings.paths("RULES", rules) for source in reader.sources(path))
    packs = [load_pack(source.text, source.name) for source in sources]
    definitions = [crd for path in settings.paths("CRDS", crds) for crd in _definitions(path, reader)]
    return Setup(reader, Catalog(packs), definitions)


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
    scope: Scope = Scope()


class Sides(NamedTuple):
    desired: list[Object]
    live: list[Object]
    namespace: str | None
    knowledge: Knowledge


def with_live(request: Request, desired: list[Object], offline: bool = False) -> Sides:
    reader, namespace = request.setup.reader, request.target.namespace
    if request.live or offline:
        live = reader.live(request.live) if request.live else []
    else:
        from ..cluster import client, live_objects

        with client.connect(request.target) as connection:
            survey = live_objects.Survey(connection, desired)
            live, namespace = survey.read(request.scope), connection.namespace
        reader.warnings += sorted(survey.warnings)
    return Sides(desired, live, namespace, Knowledge.of(desired, live, request.setup.catalog, request.setup.crds))


def pruning(scope: Scope) -> Callable[[Object], bool] | None:
    """Which live objects `--prune` looks at."""
    if scope.prune_selector is None:
        return None
    selects = label_selector.parse(scope.prune_selector)

    def is_looked_at(obj: Object) -> bool:
        in_scope = scope.only_namespace is None or text_at(obj, "metadata", "namespace") in ("", scope.only_namespace)
        return in_scope and selects(obj)

    return is_looked_at


def compared(request: Request) -> Comparison:
    prune, reader = pruning(request.scope), request.setup.reader
    sides = with_live(request, reader.desired(request.paths))
    comparison = compare.compare_with(sides.knowledge, sides.desired, sides.live, sides.namespace, prune)
    return comparison.warning(*reader.warnings)
