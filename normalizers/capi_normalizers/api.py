"""The library's functions, as docs/python-api.md gives them."""

from collections.abc import Callable, Collection, Iterable, Sequence

from . import report
from .drift import compare as drift
from .knowledge import Knowledge
from .kubeyaml import reader
from .model import objects, values
from .model.errors import ManifestError, PackError
from .model.objects import Identity
from .model.values import Object, same, text_at
from .results import Report
from .rules.catalog import Catalog, Pack
from .rulings import Admission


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
    _check_types(desired, "desired")
    _check_names(desired, "desired")
    _check_live(live)
    knowledge = Knowledge.of(desired, live, catalog, crds)
    return report.build(
        drift.with_live(knowledge, desired, live, namespace, lambda obj: (prune and prune(obj)) or None)
    )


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
        _check_types(given, side)
        _check_names(given, side)
    knowledge = Knowledge.of(desired, base, catalog, crds)
    return report.build(drift.with_base(knowledge, desired, base, namespace))


def admit(
    requested: Object,
    live: Object,
    *,
    manager: str,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    context: Iterable[Object] = (),
) -> Admission:
    """Decide on an update. `requested` and `live` are a review's `object` and `oldObject`; neither is changed.

    `manager` is the request's field manager. `context` holds the cluster's CRDs, ClusterClasses and autoscalers.
    """
    from . import admission

    _check_types([requested], "requested")
    _check_types([live], "live")
    return admission.admit_with(Knowledge.of((), context, catalog, crds), requested, live, manager)


def normalize(
    desired: Sequence[Object],
    live: Sequence[Object] = (),
    *,
    catalog: Catalog | None = None,
    crds: Iterable[Object] = (),
    namespace: str | None = None,
    enable: Collection[str] = (),
) -> list[Object]:
    """New manifests, in the same order. `enable` holds the ids of rules whose rewrite is opt-in."""
    from . import normalization

    _check_types(desired, "desired")
    _check_live(live)
    knowledge = Knowledge.of(desired, live, catalog, crds)
    return list(map(values.apply, desired, normalization.edits_for(desired, live, knowledge, namespace, enable)))


def _check_types(given: Sequence[Object], side: str) -> None:
    for number, obj in enumerate(given, 1):
        for field in ("apiVersion", "kind"):
            if not text_at(obj, field):
                raise ManifestError(f"{side} object {number} is no Kubernetes object: it has no {field}")


def _check_names(given: Sequence[Object], side: str) -> None:
    for number, obj in enumerate(given, 1):
        if not text_at(obj, "metadata", "name") and not text_at(obj, "metadata", "generateName"):
            raise ManifestError(f"{side} object {number} is no Kubernetes object: it has no metadata.name")


def _check_live(live: Sequence[Object]) -> None:
    """Copies may overlap, as long as they agree."""
    _check_types(live, "live")
    seen: dict[Identity, Object] = {}
    for obj in live:
        first = seen.setdefault(objects.identify(obj), obj)
        if first is not obj and not same(first, obj):
            raise ManifestError(f"{objects.identify(obj)} stands twice in the live input, and the two differ")


def load_pack(text: str, name: str) -> Pack:
    """Read and check a pack. Raises PackError with the file, the rule and the fix."""
    from .authoring import lint

    try:
        documents = reader.read(text, name)
    except ManifestError as error:
        raise PackError(str(error)) from None
    if len(documents) != 1:
        raise PackError(f"{name}: a pack is one YAML document that starts with `format: 1`")
    for line, key in documents[0].duplicates:
        raise PackError(f"{name}:{line}: the key {key!r} stands twice, and the first would be lost; merge them")
    lint.check_pack(documents[0].value, name)
    return Pack(name, documents[0].value)
